"""The plan language: every field, described once for the reader, the schema and the reference."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

from attrs import frozen

from rtsai.core.located import Faults, Located
from rtsai.core.settings import Seconds, Share, origin, plain, setting
from rtsai.skirmish.plan.arms import AbilityUse, Transport
from rtsai.skirmish.plan.parts import (
    Adapt,
    Conditions,
    DropSites,
    Farms,
    Guard,
    NodeUse,
    Opening,
    Scout,
    Stance,
    Step,
    Strike,
    Tactic,
    Troop,
    Wave,
    additions,
    conditions,
    counted,
    factors,
    listed,
    not_blank,
)
from rtsai.skirmish.plan.places import BUILT_IN_PLACES, Place
from rtsai.skirmish.plan.squads import Allies, SquadPlan

COLLECTION = "rts_ai_plans"
FIXED = (
    "id",
    "name",
    "extends",
    "layer",
    "scale",
    "add",
    "think",
    "openings",
    "stances",
    "places",
    "triggers",
)
"""The fields that a variant cannot change."""
MOST_VARIANTS = 16
"""Each is a whole branch of the tree."""


def _shares(written: Mapping[str, float]) -> dict[str, float]:
    """Fractions that add up to 1, from fractions or percentages."""
    in_percent = any(share > 1 for share in written.values())
    if in_percent and sum(written.values()) <= 10:
        raise ValueError("must be shares such as 0.65 or 65%, not a ratio")
    shares = {item: n / 100 if in_percent and n >= 1 else n for item, n in written.items()}
    rest = round(1 - sum(shares.values()), 9)
    if rest < 0:
        raise ValueError(f"the shares add up to {100 - 100 * rest:g}%; at most 100% is allowed")
    if shares:
        shares[next(iter(shares))] += rest
    return {item: round(share, 9) for item, share in shares.items()}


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
    workers: int = counted("How many workers to keep.")
    gather: dict[str, Share] = listed(
        "Each item's share of the workers. The first item takes what is left over.",
        factory=dict,
        minimum=0,
        names="item",
        convert=_shares,
    )
    supply_margin: int = counted("It builds a house when its free supply falls below this.")
    house: str | None = setting(
        "The supply building. By default, the cheapest that adds supply and can be built now.",
        default=None,
        names="building",
    )
    build: tuple[Step, ...] = listed("What to build, in order.")
    army: tuple[Troop, ...] = listed("What to train, and in what mix.")
    waves: tuple[Wave, ...] = listed(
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
    army_cap: int | None = counted(
        "It trains no `army` beyond this many soldiers in all.", default=None
    )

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
    worker_mix: dict[str, float] = listed(
        "Each type's weight among the `workers`. By default, a building trains its first type.",
        factory=dict,
        minimum=0.001,
        names="unit",
    )
    batch: int = setting("The most units to train in one order.", default=1, minimum=1, maximum=100)
    builders: dict[str, int] = counted(
        "How many workers build each type of building. A type that is not listed gets one.",
        1,
        factory=dict,
        names="building",
    )
    per_node: int | None = counted("The most gatherers to send to one node.", 1, default=None)
    soldiers_gather: tuple[str, ...] = listed(
        "The items that free soldiers gather, if they can.",
        default=(),
        names="item",
        one_or_more=True,
    )
    rebalance: float | None = setting(
        "The stock at which an item's share of the workers is halved. Busy workers are moved too.",
        default=None,
        minimum=1,
    )
    breach: bool = setting(
        "Whether a gatherer clears the nodes that block the way to an enemy.", default=False
    )
    drop_sites: DropSites | None = setting("Build drop sites near distant nodes.", default=None)
    farms: Farms | None = setting("Build farms as they are needed.", default=None)
    rebuild: bool = setting(
        "Whether lost buildings are replaced. Those that restore income come first.", default=False
    )
    repair: Share | None = setting(
        "The health below which a building is repaired.", default=None, minimum=0, maximum=1
    )
    counter: float = setting(
        "How strongly the army mix favours units that beat the enemy units it has seen.",
        default=0.0,
        minimum=0,
        maximum=4,
    )
    hold_mix: bool = setting(
        "Whether a type that is over its share of `army` waits for the others. Otherwise every"
        " building trains what it can.",
        default=False,
    )
    rally: Share | None = setting(
        "Where free soldiers wait, as a share of the way to the enemy.",
        default=None,
        minimum=-1,
        maximum=1,
    )
    assemble: Seconds | None = setting(
        "The longest that a wave waits for its soldiers to come together.",
        default=None,
        minimum=1,
        maximum=600,
    )
    strikes: tuple[Strike, ...] = listed("Attacks that wait for a chance, not a time.", default=())
    targets: tuple[str, ...] = listed(
        "Enemy types that waves attack before any other target.",
        default=(),
        names="type",
        one_or_more=True,
    )
    retarget: Seconds | None = setting(
        "Waves move from target to target. They leave one after this long without progress.",
        default=None,
        minimum=1,
        maximum=3600,
    )
    retreat: float | None = setting(
        "A wave retreats when its strength divided by that of the enemies it faces is below this.",
        default=None,
        minimum=0,
        maximum=10,
    )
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
    reflex: float | None = setting(
        "Seconds between two decisions of `tactics` while a unit is near an enemy.",
        default=None,
        minimum=0.05,
        maximum=30,
    )
    orders_a_minute: int | None = counted(
        "`tactics` give an order only while all of the plan's orders stay under this rate.",
        1,
        default=None,
    )
    soldiers_first: Conditions = conditions(
        "While these hold, the army is paid for ahead of workers and buildings."
    )
    surplus: float | None = setting(
        "With this much of an item unspent and every producer busy, it builds another producer.",
        default=None,
        minimum=0,
    )
    army_supply: Share | None = setting(
        "The share of the game's supply cap that workers may not use.",
        default=None,
        minimum=0,
        maximum=1,
    )
    transport: Transport | None = setting(
        "The unit that carries squads and workers to other islands.", default=None
    )
    abilities: tuple[AbilityUse, ...] = listed(
        "`true` uses each ability by its effect. A list also gives some a `when` or `worth`.",
        default=(),
        or_all=True,
    )
    scout: Scout | None = setting("Look for the enemy under fog.", default=None)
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
    nodes: tuple[NodeUse, ...] = listed("The game's own nodes.", default=())

    origin: Located = origin()

    def problems(self) -> Faults:
        for index, (first, second) in enumerate(pairwise(self.waves), 1):
            if second.at <= first.at:
                cause = f"times must increase, and the wave before is at {first.at:g}"
                yield ("waves", index, "at"), cause
        names: set[str] = set()
        for path, variant in self.variants():
            if variant.name in names:
                yield (*path, "name"), f"duplicate name {variant.name!r}"
            names.add(variant.name)
        for index, squad in enumerate(self.squads):
            if any(squad.name == earlier.name for earlier in self.squads[:index]):
                yield ("squads", index, "name"), f"duplicate name {squad.name!r}"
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
        data: dict[str, Any] = plain(self)
        return data

    def variants(self) -> Iterator[tuple[tuple[str, int], Stance]]:
        """Each stance and opening, after its path in the document."""
        for field, variants in (("stances", self.stances), ("openings", self.openings)):
            for index, variant in enumerate(variants):
                yield (field, index), variant
