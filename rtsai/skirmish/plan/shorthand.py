"""The nodes that a plan's fields stand for. The functions here read like the picture."""

from collections.abc import Callable, Container, Iterator
from functools import partial
from typing import Any, get_args

from attrs import evolve, frozen

from rtsai.core.located import Located, locate
from rtsai.core.settings import OFF, fields_of, plain
from rtsai.skirmish.army.tactics import Tactic
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Stage
from rtsai.skirmish.tree.document import STYLE
from rtsai.skirmish.tree.registry import BUILT_IN, OURS

BREACH_SECONDS = 4
ECONOMY, SQUADS, ARMY = "EconomyBranch", "SquadsBranch", "ArmyBranch"
_FIELDS = {field.key: field for field in fields_of(Plan)}

Nodes = Iterator[Located]
Line = str | tuple[str | int, ...]
"""The field at whose line a node is shown."""


@frozen
class Writer:
    """Writes the nodes of one plan, or of one of its variants."""

    plan: Plan
    taken: Container[str] = ()
    """The names of the game's own nodes."""
    varied: bool = False
    """Whether the tree has versions of its nodes for several variants."""
    skipped: int = 0
    """How many of the first squads are left out."""

    def field(self, key: str, *path: str | int) -> Located | None:
        """A field, or a part of it, as a document. None if it is at its default."""
        value, origin = getattr(self.plan, _FIELDS[key].name), self.plan.origin.at(key)
        if value == _FIELDS[key].default:
            return None
        if path and isinstance(path[0], int):
            value, origin, path = value[path[0]], origin.at(path[0]), path[1:]
        found = locate(plain(value), origin).at(*path)
        return None if found.value is None else found

    def fields(self, *keys: str, **renamed: str) -> dict[str, Located | None]:
        named = dict(zip(keys, keys, strict=True)) | renamed
        return {name: self.field(key) for name, key in named.items()}

    def entries(self, key: str, start: int = 0) -> list[Located]:
        """Each with its path, by which the faults in it are told."""
        indexes = range(start, len(getattr(self.plan, key)))
        return [evolve(self.field(key, n) or Located({}), path=(key, n)) for n in indexes]

    def node(self, line: Line, /, **keys: Any) -> Located:
        """Keys with no value are left out."""
        place = self.plan.origin.place_of(*[line] if isinstance(line, str) else line)

        def document(data: Any) -> Located:
            if isinstance(data, dict):
                data = {key: document(each) for key, each in data.items() if each is not None}
            elif isinstance(data, list):
                data = [*map(document, data)]
            return data if isinstance(data, Located) else Located(data, place)

        return document(keys)

    def use(self, line: Line, name: str, keys: Any = (), /, **settings: Any) -> Located:
        """A built-in node, with `keys` beside its `use`."""
        hidden = name in self.taken or (name in self.plan.trees and BUILT_IN[name].make is not None)
        given = {key: value for key, value in settings.items() if value is not None}
        return self.node(line, **dict(keys), use=OURS * hidden + name, **{"with": given or None})

    def squad(self, line: Line, name: str, muster: Located, do: str, **settings: Any) -> Located:
        squad = {"name": name, "muster": muster, "do": self.use(line, do, **settings)}
        return self.node(line, squad=squad)

    def id(self, slot: str) -> dict[str, str]:
        """The key by which a node's versions share what they remember."""
        return {"id": slot} if self.varied else {}

    @property
    def saving(self) -> dict[str, bool | None]:
        return {"saveUp": _unless(self.plan.save_up)}

    @property
    def careful(self) -> dict[str, bool | None]:
        return {"wary": _unless(self.plan.guard), "spareAllies": _unless(self.plan.allies)}


Part = Callable[[Plan, Writer], Nodes]


def parts(w: Writer, of: Callable[[Part], list[Located]]) -> Iterator[tuple[str, list[Located]]]:
    """The whole tree, in parts that an entry of `trees` with the same name replaces.

    `of` gives the nodes of one function, in as many versions as they need.
    """

    def then(name: str, *parts: Part) -> tuple[str, list[Located]]:
        if name in w.plan.trees:
            kept = of(rebuilding) if name == ECONOMY else []
            return name, [*kept, w.node("id", use=name)]
        nodes = [node for part in parts for node in of(part)]
        return name, [w.node("id", name=name, each=nodes)] if name == ECONOMY else nodes

    def own(stage: Stage) -> Part:
        return partial(_games_nodes, stage)

    yield then("FirstBranch", _rally_point, _spare_workers, _allow_crossings)
    yield then("DefenceBranch", own("defence"), _defence, partial(_help, "defend", "Relief"))
    yield then("UrgentBranch", own("economy"), _soldiers_first)
    yield then(ECONOMY, _rebuild, _supply, _workers, _overseas, _gathering, _upkeep)
    yield then("BuildBranch", own("build"), _build_order)
    yield then(SQUADS, own("army"), _squads, _games_squads)
    yield then(ARMY, _army)
    yield then("ScoutBranch", own("waves"), _scouts)
    yield then("WavesBranch", partial(_waves, of(_gates)), _finish)
    support = partial(_help, "join", "Support")
    yield then("LastBranch", support, _produce, _rally, _mechanics, own("end"))


def choosing(plan: Plan, w: Writer) -> Nodes:
    """What comes before the tree: a handicap, the triggers, and the choice of the variants."""
    if plan.skill < 1 or plan.never:
        yield w.use("never" if plan.never else "skill", "Handicap", **w.fields("skill", "never"))
    for name in sorted(plan.triggers):
        when = locate(plain(plan.triggers[name]), plan.origin.at("triggers", name))
        yield w.use(("triggers", name), "Trigger", name=name, when=when)
    if choices := [each.without("set", "scale", "add") for each in w.entries("openings")]:
        yield w.use("openings", "ChooseOpening", openings=choices)
    stances = []
    for index, stance in enumerate(plan.stances):
        keys = {"when": w.field("stances", index, "when")}
        settings = {"name": stance.name, "layer": stance.layer or None}
        stances.append(w.use(("stances", index), "TakeStance", keys, **settings))
    if stances:
        yield w.node("stances", name="Stances", selector=[*stances, w.use("stances", "TakeStance")])
    elif plan.openings:
        yield w.use("openings", "TakeStance")


def _unless(truth: object) -> bool | None:
    """For a setting that is on by default."""
    return None if truth else False


def _games_nodes(stage: Stage, plan: Plan, w: Writer) -> Nodes:
    """The wants before them are granted first, so that they cannot spend what those are saving."""
    names = [each.use for each in plan.nodes]
    placed = [index for index, each in enumerate(plan.nodes) if each.before == stage]
    if placed and stage in ("build", "army", "waves"):
        yield from _produce(plan, w)
    for index in placed:
        name, entry = names[index], w.entries("nodes")[index]
        if w.varied or names.count(name) > 1:
            entry = entry.with_key("id", Located(f"{name} {names[:index].count(name)}"))
        yield evolve(entry, value=entry.without("before").value)


def _rally_point(plan: Plan, w: Writer) -> Nodes:
    if plan.rally is not None:
        yield w.use("rally", "RallyPoint", at={"forward": plan.rally})


def _spare_workers(plan: Plan, w: Writer) -> Nodes:
    if army := [troop.unit for troop in plan.army]:
        yield w.use("army", "EnlistSpareWorkers", keep=plan.workers, army=army)


def _allow_crossings(plan: Plan, w: Writer) -> Nodes:
    if plan.transport:
        yield w.use("transport", "AllowCrossings", type=plan.transport.type)


def _defence(plan: Plan, w: Writer) -> Nodes:
    if not plan.defend:
        off = {"name": "defend is off", "each": []}
        yield w.node("defend", name="DefendReaction", sequence=[off])
    elif guard := w.field("guard"):
        yield w.squad("guard", "Defence", w.use("guard", "DefendReaction", **guard.value), "Defend")
    else:
        yield w.squad("defend", "Defence", w.use("defend", "DefendReaction", watch=False), "Defend")


def _help(field: str, name: str, plan: Plan, w: Writer) -> Nodes:
    if getattr(plan.allies, field, False):
        line = "allies", field
        yield w.squad(line, name, w.use(line, f"{name}Gate"), "HelpAlly")


def _soldiers_first(plan: Plan, w: Writer) -> Nodes:
    if plan.soldiers_first:
        keys = {"name": "SoldiersFirst", "when": w.field("soldiersFirst")}
        yield w.use("soldiersFirst", "ArmyWeights", keys, **_mixing(w), urgent=True)


def _mixing(w: Writer) -> dict[str, Any]:
    given = w.fields("army", "counter", "holdMix", "adapt", cap="armyCap")
    return given | {"prerequisites": False}


def _rebuild(plan: Plan, w: Writer) -> Nodes:
    lost = {True: None, None: "vital", False: "none"}[plan.rebuild]
    line, saving = "id" if plan.rebuild is None else "rebuild", {} if plan.tree else w.saving
    yield w.use(line, "Rebuild", w.id("Rebuild 0"), lost=lost, **saving)


def rebuilding(plan: Plan, w: Writer) -> Nodes:
    """For a tree that is written by hand, which otherwise has what the frame gives it."""
    return _rebuild(plan, w) if plan.rebuild is not None else iter(())


def _supply(plan: Plan, w: Writer) -> Nodes:
    settings = w.fields("house", margin="supplyMargin")
    yield w.use("supplyMargin", "SupplyGuard", **settings)


def _workers(plan: Plan, w: Writer) -> Nodes:
    settings = w.fields("armySupply", "adapt", count="workers", mix="workerMix")
    yield w.use("workers", "TrainWorkers", **settings, saveUp=False, prerequisites=False)


def _overseas(plan: Plan, w: Writer) -> Nodes:
    if plan.transport:
        yield w.use("transport", "WantTransports", most=w.field("transport", "most"))
        types = w.field("dropSites", "types")
        yield w.use("transport", "Settle", items=list(plan.gather) or None, types=types)


def _gathering(plan: Plan, w: Writer) -> Nodes:
    farms = w.field("farms")
    yield w.use(
        "gather",
        "Gather",
        shares=w.field("gather") or {},
        rebalance=w.field("rebalance") if plan.gather else None,
        **w.fields("perNode", soldiers="soldiersGather"),
        farms=farms and farms.without("when"),
        shortHauls=_unless(plan.drop_sites),
        **w.careful,
    )
    yield w.use("guard" if plan.guard else "gather", "Evacuate")
    if plan.breach:
        yield w.use("breach", "Breach", {"cooldown": BREACH_SECONDS})


def _upkeep(plan: Plan, w: Writer) -> Nodes:
    if plan.farms:
        keys = {"when": w.field("farms", "when")}
        yield w.use("farms", "Farms", keys, type=w.field("farms", "type"), **w.saving)
    if sites := w.field("dropSites"):
        keys = {"when": sites.get("when")}
        yield w.use("dropSites", "DropSites", keys, **sites.without("when").value, **w.saving)
    if plan.repair:
        yield w.use("repair", "Repair", below=w.field("repair"))


def _build_order(plan: Plan, w: Writer) -> Nodes:
    if plan.build:
        settings = {"steps": w.field("build"), **w.saving, "prerequisites": False}
        yield w.use("build", "BuildOrder", w.id("BuildOrder 0"), **settings)


def _squads(plan: Plan, w: Writer) -> Nodes:
    squads = []
    for squad, entry in zip(plan.squads[w.skipped :], w.entries("squads", w.skipped), strict=True):
        if squad.units and squad.prerequisites is None:
            entry.value["prerequisites"] = Located(False, entry.place)
        squads.append(w.node(entry.path, squad=entry))
    attacks = any(task.verb in ("attack", "use") for s in plan.squads for _, task in s.tasks())
    if squads:
        yield w.node("squads", name="Squads", **w.fields(*STYLE * attacks), each=squads)


def _games_squads(plan: Plan, w: Writer) -> Nodes:
    yield w.use("id", "GamesSquads", w.fields(*STYLE))


def _army(plan: Plan, w: Writer) -> Nodes:
    yield w.use("army", "ArmyWeights", **_mixing(w), **w.saving)
    if plan.surplus is not None:
        yield w.use("surplus", "Surplus", pile=w.field("surplus"))


def _scouts(plan: Plan, w: Writer) -> Nodes:
    if plan.scout and (scout := w.field("scout")):
        muster = w.use("scout", "SendScouts", **scout.value)
        yield w.squad("scout", "Scouts", muster, "Explore", baseOnly=bool(plan.scout.every) or None)


def _waves(gates: list[Located], plan: Plan, w: Writer) -> Nodes:
    muster = gates[0] if gates else w.node("waves", name="No waves", each=[])
    yield w.node("waves", **w.fields(*STYLE), **w.squad("waves", "Wave", muster, "Wave").value)


def _finish(plan: Plan, w: Writer) -> Nodes:
    if plan.strikes or plan.waves != OFF:
        muster = w.use("waves", "FinishGate", {"when": _fired(plan) or None})
        yield w.squad("waves", "Finish", muster, "Finish")


def _fired(plan: Plan) -> list[dict[str, object]]:
    after = plan.waves_after
    return [] if after is None else [{"var": f"since.{after}", "op": ">=", "value": 0}]


def _gates(plan: Plan, w: Writer) -> Nodes:
    gates, cap = [], w.field("waveCap")
    if plan.waves != OFF:
        schedule = w.fields("waves", "every", "growth", after="wavesAfter")
        gates.append(w.use("waves", "WaveGate", w.id("WaveGate 0"), **schedule, cap=cap))
    for index, strike in enumerate(plan.strikes):
        when = w.field("strikes", index, "when")
        keys = {"when": [*_fired(plan), *(when.value if when else ())] or None}
        gates.append(w.use(("strikes", index), "StrikeGate", keys, size=strike.size, cap=cap))
    if gates:
        first = w.node("waves", name="Gates", selector=gates) if gates[1:] else gates[0]
        yield w.node("waves", name="Muster", sequence=[first, w.use("waves", "Depart")])


def _produce(plan: Plan, w: Writer) -> Nodes:
    farm = w.field("farms", "type")
    yield w.use("id", "Produce", **w.fields("batch", "builders"), farm=farm, **w.careful)


def _rally(plan: Plan, w: Writer) -> Nodes:
    if plan.rally is not None:
        yield w.use("rally", "Rally")


def _mechanics(plan: Plan, w: Writer) -> Nodes:
    if plan.transport:
        yield w.use("transport", "Crossings")
    if plan.abilities:
        rules = w.field("abilities") if any(map(plain, plan.abilities)) else None
        yield w.node("abilities", cast=True, abilities=rules)
    if plan.tactics:
        chosen = {name: _unless(name in plan.tactics) for name in get_args(Tactic)}
        yield w.use("tactics", "Tactics", **chosen, **w.fields("reflex", "ordersAMinute"))
