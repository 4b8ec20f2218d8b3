"""The fields of a plan. Most are shorthand for a tree, which `expansion` writes out."""

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from rtsai.core.located import Faults, Located
from rtsai.core.settings import Field, Seconds, Share, fields_of, like, origin, plain, setting
from rtsai.skirmish.army.defence import Guard
from rtsai.skirmish.army.scouting import Scouting
from rtsai.skirmish.army.tactics import Pace, Tactic
from rtsai.skirmish.army.targets import AttackStyle
from rtsai.skirmish.army.waves import ListedWave, out_of_order
from rtsai.skirmish.economy.build_order import Step
from rtsai.skirmish.economy.gathering import Gather, as_shares
from rtsai.skirmish.economy.producer import Produce
from rtsai.skirmish.economy.units import Adapt, ArmyWeights, TrainWorkers, Troop
from rtsai.skirmish.mechanics.abilities import AbilityUse
from rtsai.skirmish.mechanics.table import Mechanic
from rtsai.skirmish.mechanics.transport import Transport
from rtsai.skirmish.plan.parts import (
    Allies,
    DropSites,
    Farms,
    NodeUse,
    Opening,
    Stance,
    Strike,
    additions,
    factors,
)
from rtsai.skirmish.settings import Conditions, conditions, counted, listed, not_blank
from rtsai.skirmish.tree.document import STYLE, SquadPlan, TreeNode
from rtsai.skirmish.tree.handicap import Handicap
from rtsai.skirmish.view.places import BUILT_IN_PLACES, Place

COLLECTION = "rts_ai_plans"
FIXED = (
    "id",
    "name",
    "extends",
    "layer",
    "scale",
    "add",
    "think",
    "skill",
    "never",
    "openings",
    "stances",
    "places",
    "triggers",
    "trees",
    "ignore",
)
"""The fields that a variant cannot change."""
MOST_VARIANTS = 16
QUIET = {"workers": 0, "supplyMargin": 0, "build": [], "army": [], "waves": False, "defend": False}
WITHOUT_WAVES = {"every": 3600, "growth": 0}
"""What a plan with a `tree` may leave out, and what one with `waves: false` may."""


@frozen
class Plan:
    """How one computer opponent plays. Lengths are in the game's own units."""

    id: str = setting(
        "The name that factions, commands and mods use for the plan.", convert=not_blank
    )
    name: str = setting("The name that is shown to people.")
    extends: tuple[str, ...] | None = setting(
        "A plan, then any layers to lay over it. What this plan leaves out comes from there.",
        default=None,
        one_or_more=True,
    )
    layer: bool = setting(
        "Whether this is a layer: no whole plan, but changes to lay over one.", default=False
    )
    scale: dict[str, Share] = factors()
    add: dict[str, Any] = additions()
    think: float = setting("Seconds between two decisions.", minimum=0.2, maximum=30)
    tree: TreeNode | None = setting(
        "Its behaviour tree. Without it, the fields below are shorthand for one.", default=None
    )
    trees: dict[str, Any] = listed(
        "Subtrees by name. One with the name of a stock subtree takes its place.", factory=dict
    )
    skill: Share = like(Handicap.Settings, "skill")
    never: tuple[str, ...] = like(Handicap.Settings, "never")
    workers: int = counted("How many workers to keep.")
    gather: dict[str, Share] = listed(
        "Each item's share of the workers. The first item takes what is left over.",
        factory=dict,
        minimum=0,
        names="item",
        convert=as_shares,
    )
    supply_margin: int = counted("It builds a house when its free supply falls below this.")
    house: str | None = setting(
        "The supply building. By default, the cheapest that adds supply and can be built now.",
        default=None,
        names="building",
    )
    build: tuple[Step, ...] = listed("What to build, in order.")
    army: tuple[Troop, ...] = listed("What to train, and in what mix.")
    waves: tuple[ListedWave, ...] = listed(
        "The opening waves, in order of time, or `false` for no waves. By default, 3 at 5:00.",
        default=(),
        or_false=True,
    )
    every: Seconds = setting(
        "The time between waves, after the opening ones.", minimum=10, maximum=3600
    )
    growth: int = counted("How many units larger each of those later waves is than the one before.")
    defend: bool = setting("Whether idle soldiers answer an attack on the base.")
    wave_cap: int | None = counted("The most units that one wave takes.", 1, default=None)
    army_cap: int | None = like(ArmyWeights.Settings, "cap")

    openings: tuple[Opening, ...] = setting(
        "Variants of the plan. At the start, it plays the first one whose conditions hold.",
        default=(),
        most=MOST_VARIANTS,
    )
    stances: tuple[Stance, ...] = setting(
        "Variants that override any opening. Each think plays the first whose conditions hold.",
        default=(),
        most=MOST_VARIANTS,
    )
    save_up: bool = setting(
        "Whether it saves stock at once for a building or soldier that it cannot yet afford.",
        default=False,
    )
    worker_mix: dict[str, float] = like(TrainWorkers.Settings, "mix")
    batch: int = like(Produce.Settings, "batch")
    builders: dict[str, int] = like(Produce.Settings, "builders")
    per_node: int | None = like(Gather.Settings, "per_node")
    soldiers_gather: tuple[str, ...] = like(Gather.Settings, "soldiers")
    rebalance: float | None = like(Gather.Settings, "rebalance")
    breach: bool = setting(
        "Whether a gatherer clears the nodes that block the way to an enemy.", default=False
    )
    drop_sites: DropSites | None = setting("Build drop sites near distant nodes.", default=None)
    farms: Farms | None = setting("Build farms as they are needed.", default=None)
    rebuild: bool | None = setting(
        "Whether all lost buildings are replaced, or none. By default, those that it cannot do"
        " without are. It counts beside a `tree` too.",
        default=None,
    )
    repair: Share | None = setting(
        "The health below which a building is repaired.", default=None, minimum=0, maximum=1
    )
    counter: float = like(ArmyWeights.Settings, "counter")
    hold_mix: bool = like(ArmyWeights.Settings, "hold_mix")
    rally: Share | None = setting(
        "Where free soldiers wait, as a share of the way to the enemy.",
        default=None,
        minimum=-1,
        maximum=1,
    )
    assemble: Seconds | None = like(AttackStyle, "assemble")
    strikes: tuple[Strike, ...] = listed("Attacks that wait for a chance, not a time.", default=())
    targets: tuple[str, ...] = like(AttackStyle, "targets")
    retarget: Seconds | None = like(AttackStyle, "retarget")
    retreat: float | None = like(AttackStyle, "retreat")
    guard: Guard | None = setting(
        "With `defend`, match the defence to the threat. Gatherers also avoid enemy towers.",
        default=None,
    )
    tactics: tuple[Tactic, ...] = setting(
        "What single units do in a fight: `true` for all of these, or a list of some.",
        default=(),
        one_or_more=True,
        or_all=True,
    )
    reflex: float | None = like(Pace, "reflex")
    orders_a_minute: int | None = like(Pace, "orders_a_minute")
    soldiers_first: Conditions = conditions(
        "While these hold, the army is paid for ahead of workers and buildings."
    )
    surplus: float | None = setting(
        "With this much of an item unspent and every producer busy, it builds another producer.",
        default=None,
        minimum=0,
    )
    army_supply: Share | None = like(TrainWorkers.Settings, "army_supply")
    transport: Transport | None = setting(
        "The unit that carries squads and workers to other islands.", default=None
    )
    abilities: tuple[AbilityUse, ...] = listed(
        "`true` uses each ability by its effect. A list also gives some a `when` or `worth`.",
        default=(),
        or_all=True,
    )
    scout: Scouting | None = setting("Look for the enemy under fog.", default=None)
    adapt: Adapt | None = setting(
        "Play more gently when ahead, and harder when behind.", default=None
    )
    places: dict[str, Place] = listed("Names for places on the map.", factory=dict)
    triggers: dict[str, Conditions] = listed(
        "Names for moments. Each fires once, the first time that its conditions hold.",
        factory=dict,
        one_or_more=True,
    )
    waves_after: str | None = setting(
        "Wave times count from this trigger. No wave or strike leaves before it.",
        default=None,
        names="trigger",
    )
    squads: tuple[SquadPlan, ...] = listed("Groups of units with tasks of their own.", default=())
    allies: Allies | None = setting("What it does for its team.", default=None)
    ignore: tuple[Mechanic, ...] = setting(
        "Mechanics that it leaves to the plan, and does not play by itself.",
        default=(),
        one_or_more=True,
        or_all=True,
    )
    nodes: tuple[NodeUse, ...] = listed("More nodes, built in or the game's own.", default=())

    origin: Located = origin()

    def problems(self) -> Faults:
        yield from out_of_order(self.waves)
        squads = ((("squads", index), squad) for index, squad in enumerate(self.squads))
        for entries in (self.variants(), squads):
            first: dict[str, object] = {}
            for path, entry in entries:
                if first.setdefault(entry.name, path) != path:
                    yield (*path, "name"), f"duplicate name {entry.name!r}"
        for name, place in self.places.items():
            if name in BUILT_IN_PLACES:
                yield ("places", name), "this place always exists; choose another name"
            elif place.name is not None:
                yield ("places", name), "must be a position such as [30, 14], or have `forward`"

    @property
    def title(self) -> str:
        """What to show it as: its name, or its id if the name is that of the plan it extends."""
        return self.id if self.origin.at("name").inherited else self.name

    def document(self) -> dict[str, Any]:
        """The plan as plain JSON data, which `plan_from` turns back into an equal one."""
        return {f.key: plain(getattr(self, f.name)) for f in fields_of(Plan) if self.says(f)}

    def says(self, field: Field) -> bool:
        """Whether a field has another value than it would have if it were left out."""
        value = getattr(self, field.name)
        if self.tree and field.key in (unsaid := QUIET | WITHOUT_WAVES):
            return bool(plain(value) != unsaid[field.key])
        return bool(value != field.default)

    def variants(self) -> Iterator[tuple[tuple[str, int], Stance]]:
        """Each stance and opening, after its path in the document."""
        for field, variants in (("stances", self.stances), ("openings", self.openings)):
            for index, variant in enumerate(variants):
                yield (field, index), variant


SHORTHAND = tuple(
    field.key
    for field in fields_of(Plan)
    if field.key not in (*FIXED, *STYLE, "tree") or field.key in ("openings", "stances")
)
"""The fields whose place a `tree` takes. A plan with a tree may have variants of its own."""
