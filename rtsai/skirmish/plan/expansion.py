"""A plan's shorthand, written out as a tree document. The functions here read like the picture.

Each part of the tree is a function of some fields. Where an opening or a stance changes one of
those, the part becomes a selector among its versions.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, get_args

from attrs import evolve

from rtsai.core.located import Located, locate
from rtsai.core.settings import OFF, fields_of, plain
from rtsai.skirmish.army.tactics import Tactic
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Stage, Stance
from rtsai.skirmish.plan.variants import changed_by, variants_of
from rtsai.skirmish.tree.document import STYLE

BREACH_SECONDS = 4
_FIELDS = {field.key: field for field in fields_of(Plan)}

Nodes = Iterator[Located]


class Fields:
    """A plan's fields by their keys. It notes which have been asked for."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self.asked = plan, set[str]()

    def __call__(self, key: str) -> Any:
        self.asked.add(key)
        return getattr(self._plan, _FIELDS[key].name)

    def written(self, key: str, *path: str | int) -> Located | None:
        """A field, or a part of it, as a document. None if it is at its default."""
        if (value := self(key)) == _FIELDS[key].default:
            return None
        origin = self._plan.origin.at(key)
        if path and isinstance(path[0], int):
            value, origin, path = value[path[0]], origin.at(path[0]), path[1:]
        found = locate(plain(value), origin).at(*path)
        return None if found.value is None else found

    def node(self, line: str | tuple[str | int, ...], /, **keys: Any) -> Located:
        """A node that is shown at the line of a field. Keys with no value are left out."""
        path = (line,) if isinstance(line, str) else line
        return _document(keys, Located(None, self._plan.origin.place_of(*path)))

    def use(
        self, line: str | tuple[str | int, ...], name: str, keys: Any = (), /, **settings: Any
    ) -> Located:
        given = {key: value for key, value in settings.items() if value is not None}
        return self.node(line, **dict(keys), use=name, **{"with": given or None})


def _document(data: Any, at: Located) -> Located:
    if isinstance(data, dict):
        return Located({k: _document(v, at) for k, v in data.items() if v is not None}, at.place)
    if isinstance(data, list):
        return Located([_document(entry, at) for entry in data], at.place)
    return data if isinstance(data, Located) else Located(data, at.place)


def _unless(truth: object) -> bool | None:
    """For a setting that is on by default."""
    return None if truth else False


Part = Callable[[Fields], Nodes]


def expanded(plan: Plan) -> Located:
    """The plan's `tree`, or the one that its shorthand stands for."""
    f, versions = Fields(plan), _Versions(plan)

    def branch(name: str, *parts: Part) -> Nodes:
        children = [node for part in parts for node in versions.of(part)]
        yield f.node(
            "id", **({"use": name} if name in plan.trees else {"name": name, "each": children})
        )

    def own(stage: Stage) -> Nodes:
        return versions.of(partial(_games_nodes, stage=stage, marked=bool(versions.all)))

    steps = [*_triggers(f), *_choosing(plan, f)]
    if plan.tree:
        steps += versions.of(_own_tree)
        return steps[0] if len(steps) == 1 else f.node("id", each=steps)
    steps += (
        node
        for part in (_rally_point, _spare_workers, _allow_crossings)
        for node in versions.of(part)
    )
    steps += [*own("defence"), *versions.of(_defence), *versions.of(partial(_help, field="defend"))]
    steps += [*own("economy"), *versions.of(_soldiers_first)]
    steps += branch("EconomyBranch", _rebuild, _supply, _workers, _overseas, _gathering, _upkeep)
    steps += [*own("build"), *versions.of(partial(_build_order, marked=bool(versions.all)))]
    steps += [*own("army"), *versions.of(_squads), *versions.of(_games_squads), *versions.of(_army)]
    muster = [*versions.of(partial(_gates, marked=bool(versions.all)))]
    steps += [*own("waves"), *versions.of(_scouts), *versions.of(partial(_waves, muster=muster))]
    steps += versions.of(partial(_help, field="join"))
    steps += (node for part in (_produce, _rally, _mechanics) for node in versions.of(part))
    return f.node("id", each=[*steps, *own("end")])


class _Versions:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._variants, self.all = plan, variants_of(plan), list(plan.variants())
        self._changes = {each.name: {f.key for f in changed_by(each)} for _, each in self.all}

    def of(self, part: Part) -> Nodes:
        """The part's nodes, under a selector if they differ from variant to variant."""
        usual = self._version(part, [])
        openings = {
            at: self._over(part, usual, [(at, each)])
            for at, each in self.all
            if at[0] == "openings"
        }

        def by_opening(default: list[Located], versions: dict[Any, "_Version"]) -> list[Located]:
            cases = (
                (at, "opening", each, versions[at][0]) for at, each in self.all if at in versions
            )
            return self._selector(list(cases), default)

        stances = []
        for at, stance in (each for each in self.all if each[0][0] == "stances"):
            nodes = self._over(part, usual, [(at, stance)])[0]
            if stance.layer:
                named = dict(self.all)
                nodes = by_opening(
                    nodes,
                    {
                        o: self._over(part, v, [(o, named[o]), (at, stance)])
                        for o, v in openings.items()
                    },
                )
            if stance.layer or nodes is not usual[0]:
                stances.append((at, "stance", stance, nodes))
        default = by_opening(usual[0], openings)
        # Under a stance that takes the opening's place, no `opening` holds.
        yield from self._selector(stances, default)

    def _version(
        self, part: Part, variants: Sequence[tuple[tuple[str, int], Stance]]
    ) -> "_Version":
        f = Fields(self._variants.laid(variants) if variants else self._plan)
        return list(part(f)), f.asked

    def _over(
        self, part: Part, below: "_Version", variants: Sequence[tuple[tuple[str, int], Stance]]
    ) -> "_Version":
        untouched = below[1].isdisjoint(self._changes[variants[-1][1].name])
        return below if untouched else self._version(part, variants)

    def _selector(
        self, cases: list[tuple[Any, str, Stance, list[Located]]], default: list[Located]
    ) -> list[Located]:
        f = Fields(self._plan)
        branches = [
            f.node(at, when=[{"var": variable, "value": variant.name}], each=nodes)
            for at, variable, variant, nodes in cases
            if not _same(nodes, default)
        ]
        return (
            [
                f.node(
                    "id",
                    name="ByVariant",
                    selector=[*branches, f.node("id", name="Otherwise", each=default)],
                )
            ]
            if branches
            else default
        )


_Version = tuple[list[Located], set[str]]
"""Some nodes, and the fields that they depend on."""


def _same(nodes: list[Located], others: list[Located]) -> bool:
    return nodes is others or (
        len(nodes) == len(others)
        and all(a is b or a.data() == b.data() for a, b in zip(nodes, others, strict=True))
    )


def _triggers(f: Fields) -> Nodes:
    for name in sorted(f("triggers")):
        when = locate(plain(f("triggers")[name]), f.written("triggers", name) or "")
        yield f.use(("triggers", name), "Trigger", name=name, when=when)


def _choosing(plan: Plan, f: Fields) -> Nodes:
    if plan.openings:
        choices = [f.written("openings", n) for n in range(len(plan.openings))]
        yield f.use(
            "openings",
            "ChooseOpening",
            openings=[c.without("set", "scale", "add") for c in choices if c],
        )
    stances = [
        f.use(
            ("stances", n),
            "TakeStance",
            {"when": f.written("stances", n, "when")},
            name=each.name,
            layer=each.layer or None,
        )
        for n, each in enumerate(plan.stances)
    ]
    if stances:
        yield f.node("stances", name="Stances", selector=[*stances, f.use("stances", "TakeStance")])
    elif plan.openings:
        yield f.use("openings", "TakeStance")


def _style(f: Fields) -> dict[str, Located | None]:
    return {key: f.written(key) for key in STYLE}


def _own_tree(f: Fields) -> Nodes:
    if tree := f.written("tree"):
        tree, style = evolve(tree, path=("tree",)), _style(f)
        yield (
            f.node("tree", **style, each=[tree, f.use("tree", "GamesSquads")])
            if any(style.values())
            else tree
        )


def _games_nodes(f: Fields, stage: Stage, marked: bool) -> Nodes:
    """The wants before them are granted first, so that they cannot spend what those are saving."""
    names = [each.use for each in f("nodes")]
    placed = [index for index, each in enumerate(f("nodes")) if each.before == stage]
    if placed and stage in ("build", "army", "waves"):
        yield from _produce(f)
    for index in placed:
        name, entry = names[index], f.written("nodes", index)
        assert entry
        if marked or names.count(name) > 1:
            entry = entry.with_key("id", Located(f"{name} {names[:index].count(name)}"))
        yield evolve(entry.without("before"), path=("nodes", index))


def _rally_point(f: Fields) -> Nodes:
    if f("rally") is not None:
        yield f.use("rally", "RallyPoint", at={"forward": f("rally")})


def _spare_workers(f: Fields) -> Nodes:
    if f("army"):
        yield f.use(
            "army", "EnlistSpareWorkers", keep=f("workers"), army=[t.unit for t in f("army")]
        )


def _allow_crossings(f: Fields) -> Nodes:
    if f("transport"):
        yield f.use("transport", "AllowCrossings", type=f("transport").type)


def _defence(f: Fields) -> Nodes:
    if f("defend"):
        guard = f.written("guard")
        line, settings = ("guard", guard.value) if guard else ("defend", {"watch": False})
        muster = f.use(line, "DefendReaction", **settings)
        yield f.node(line, squad={"name": "Defence", "muster": muster, "do": {"use": "Defend"}})
    else:
        yield f.node(
            "defend", name="DefendReaction", sequence=[{"name": "defend is off", "each": []}]
        )


def _help(f: Fields, field: str) -> Nodes:
    if getattr(f("allies"), field, False):
        name = "Relief" if field == "defend" else "Support"
        squad = {"name": name, "muster": {"use": f"{name}Gate"}, "do": {"use": "HelpAlly"}}
        yield f.node(("allies", field), squad=squad)


def _soldiers_first(f: Fields) -> Nodes:
    if when := f.written("soldiersFirst"):
        keys = {"name": "SoldiersFirst", "when": when}
        yield f.use("soldiersFirst", "ArmyWeights", keys, **_mixing(f), urgent=True)


def _mixing(f: Fields) -> dict[str, Any]:
    fields = {
        "army": "army",
        "cap": "armyCap",
        "counter": "counter",
        "holdMix": "holdMix",
        "adapt": "adapt",
    }
    return {name: f.written(key) for name, key in fields.items()} | {"prerequisites": False}


def _saving(f: Fields) -> dict[str, bool | None]:
    return {"saveUp": _unless(f("saveUp"))}


def _rebuild(f: Fields) -> Nodes:
    if f("rebuild"):
        yield f.use("rebuild", "Rebuild", {"id": "Rebuild 0"}, **_saving(f))


def _supply(f: Fields) -> Nodes:
    yield f.use(
        "supplyMargin",
        "SupplyGuard",
        margin=f("supplyMargin"),
        house=f.written("house"),
        **_saving(f),
    )


def _workers(f: Fields) -> Nodes:
    more = {
        "mix": f.written("workerMix"),
        "armySupply": f.written("armySupply"),
        "adapt": f.written("adapt"),
    }
    yield f.use(
        "workers", "TrainWorkers", count=f("workers"), **more, saveUp=False, prerequisites=False
    )


def _overseas(f: Fields) -> Nodes:
    if f("transport"):
        yield f.use("transport", "WantTransports", most=f.written("transport", "most"))
        types = f.written("dropSites", "types")
        yield f.use("transport", "Settle", items=list(f("gather")) or None, types=types)


def _gathering(f: Fields) -> Nodes:
    farms = f.written("farms")
    yield f.use(
        "gather",
        "Gather",
        shares=f.written("gather") or {},
        rebalance=f.written("rebalance") if f("gather") else None,
        perNode=f.written("perNode"),
        soldiers=f.written("soldiersGather"),
        farms=farms and farms.without("when"),
        shortHauls=_unless(f("dropSites")),
        wary=_unless(f("guard")),
        spareAllies=_unless(f("allies")),
    )
    if f("guard"):
        yield f.use("guard", "Evacuate")
    if f("breach"):
        yield f.use("breach", "Breach", {"cooldown": BREACH_SECONDS})


def _upkeep(f: Fields) -> Nodes:
    if farms := f.written("farms"):
        yield f.use(
            "farms", "Farms", {"when": farms.get("when")}, type=farms.at("type"), **_saving(f)
        )
    if sites := f.written("dropSites"):
        yield f.use(
            "dropSites",
            "DropSites",
            {"when": sites.get("when")},
            **sites.without("when").value,
            **_saving(f),
        )
    if f("repair"):
        yield f.use("repair", "Repair", below=f.written("repair"))


def _build_order(f: Fields, marked: bool) -> Nodes:
    if f("build"):
        keys = {"id": "BuildOrder 0" if marked else None}
        yield f.use(
            "build", "BuildOrder", keys, steps=f.written("build"), **_saving(f), prerequisites=False
        )


def _squads(f: Fields) -> Nodes:
    entries = []
    for index, squad in enumerate(f("squads")):
        entry = f.written("squads", index)
        assert entry
        if squad.units and squad.prerequisites is None:
            entry = entry.with_key("prerequisites", Located(False, entry.place))
        entries.append(f.node(("squads", index), squad=evolve(entry, path=("squads", index))))
    if entries:
        attacks = any(
            task.verb in ("attack", "use") for each in f("squads") for _, task in each.tasks()
        )
        yield f.node("squads", name="Squads", **_style(f) if attacks else {}, each=entries)


def _games_squads(f: Fields) -> Nodes:
    yield f.use("id", "GamesSquads", _style(f))


def _army(f: Fields) -> Nodes:
    yield f.use("army", "ArmyWeights", **_mixing(f), **_saving(f))
    if f("surplus") is not None:
        yield f.use("surplus", "Surplus", pile=f.written("surplus"))


def _scouts(f: Fields) -> Nodes:
    if scout := f.written("scout"):
        do = f.use("scout", "Explore", baseOnly=bool(f("scout").every) or None)
        yield f.node(
            "scout",
            squad={
                "name": "Scouts",
                "muster": f.use("scout", "SendScouts", **scout.value),
                "do": do,
            },
        )


def _waves(f: Fields, muster: list[Located]) -> Nodes:
    squad = {
        "name": "Wave",
        "muster": muster[0] if muster else {"name": "No waves", "each": []},
        "do": {"use": "Wave"},
    }
    yield f.node("waves", **_style(f), squad=squad)


def _gates(f: Fields, marked: bool) -> Nodes:
    gates, cap, after = [], f.written("waveCap"), f("wavesAfter")
    if f("waves") != OFF:
        schedule = {key: f.written(key) for key in ("waves", "every", "growth")}
        keys = {"id": "WaveGate 0" if marked else None}
        gates.append(
            f.use("waves", "WaveGate", keys, **schedule, cap=cap, after=f.written("wavesAfter"))
        )
    for index, strike in enumerate(f("strikes")):
        fired = [{"var": f"since.{after}", "op": ">=", "value": 0}] * (after is not None)
        when = f.written("strikes", index, "when")
        gate = {"when": [*fired, *(when.value if when else ())] or None}
        gates.append(f.use(("strikes", index), "StrikeGate", gate, size=strike.size, cap=cap))
    if gates:
        first = f.node("waves", name="Gates", selector=gates) if gates[1:] else gates[0]
        yield f.node("waves", name="Muster", sequence=[first, f.use("waves", "Depart")])


def _produce(f: Fields) -> Nodes:
    yield f.use(
        "id",
        "Produce",
        batch=f.written("batch"),
        builders=f.written("builders"),
        farm=f.written("farms", "type"),
        wary=_unless(f("guard")),
        spareAllies=_unless(f("allies")),
    )


def _rally(f: Fields) -> Nodes:
    if f("rally") is not None:
        yield f.use("rally", "Rally")


def _mechanics(f: Fields) -> Nodes:
    if f("transport"):
        yield f.use("transport", "Crossings")
    if f("abilities"):
        rules = f.written("abilities") if any(map(plain, f("abilities"))) else None
        yield f.node("abilities", cast=True, abilities=rules)
    if f("tactics"):
        chosen = {name: _unless(name in f("tactics")) for name in get_args(Tactic)}
        yield f.use(
            "tactics",
            "Tactics",
            **chosen,
            reflex=f.written("reflex"),
            ordersAMinute=f.written("ordersAMinute"),
        )
