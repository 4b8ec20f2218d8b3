"""The plan language: every field, described once for the reader, the schema and the reference."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar, Literal

from attrs import frozen

from rtsai.core.conditions import Condition
from rtsai.core.located import FieldPath, Located
from rtsai.core.schema import json_schema
from rtsai.core.settings import Seconds, Share, origin, setting

COLLECTION = "rts_ai_plans"
FIXED = ("id", "name", "extends", "think", "openings", "stances")
"""The fields that a variant cannot change."""
MOST_ENTRIES = 200
MOST_UNITS = 100_000
LONGEST_SECONDS = 1_000_000

Conditions = tuple[Condition, ...]
Stage = Literal["defence", "economy", "build", "army", "waves", "end"]


def conditions(description: str, key: str | None = None) -> Any:
    return setting(description, default=(), one_or_more=True, most=MOST_ENTRIES, key=key)


def _count(description: str, least: int = 0, **more: Any) -> Any:
    return setting(description, minimum=least, maximum=MOST_UNITS, **more)


def _list(description: str, **more: Any) -> Any:
    return setting(description, most=MOST_ENTRIES, **more)


def _named(name: str) -> str:
    if not name.strip():
        raise ValueError("must not be empty")
    return name.strip()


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
class Step:
    """An entry of `build`. One that has only a type is written as that name alone."""

    shorthand: ClassVar[str] = r"(?P<type>.+)"

    type: str = setting("The building, or a technology to research.", names="building")
    count: int = _count("How many to build before the order goes on.", 1, default=1)
    keep: int | None = _count(
        "Build whenever there are fewer than this, counting any that it started with.",
        1,
        default=None,
    )
    when: Conditions = conditions("Until these hold, the order goes on without this step.")
    forward: Share = setting(
        "Where to build: a share of the way to the enemy, or behind the base if negative.",
        default=0.0,
        minimum=-1,
        maximum=1,
    )
    spread: bool = setting(
        "Whether to build at the headquarters that is furthest from any other of this type.",
        default=False,
    )

    def problems(self) -> Iterator[tuple[FieldPath, str]]:
        if self.keep and self.count > 1:
            yield ("count",), "a step has `count` or `keep`, not both"

    @property
    def standing(self) -> bool:
        """Whether it may come up at any time, rather than once in its turn."""
        return bool(self.keep or self.when)


@frozen
class Troop:
    """An entry of `army`."""

    unit: str = setting(
        "The unit to train. If it is a worker, those beyond `workers` are soldiers.", names="unit"
    )
    weight: float = setting("Its part of the army, against the other weights.", minimum=0)
    when: Conditions = conditions("It is trained only while these hold.")


@frozen
class Wave:
    """An entry of `waves`."""

    at: Seconds = setting("The match time when it is due.", minimum=0, maximum=LONGEST_SECONDS)
    size: int = _count("The soldiers that it waits for, for up to 30 seconds.", 1)
    when: Conditions = conditions("It waits for these too, and lapses if they do not come true.")


@frozen
class Strike:
    """An attack outside the schedule, which leaves as often as it can."""

    size: int = _count("The free soldiers that it needs. It takes all who can get there.", 1)
    when: Conditions = conditions("It leaves only while these hold.")


@frozen
class DropSites:
    """Drop sites on demand. Listing a headquarters makes it expand to distant nodes."""

    types: tuple[str, ...] = _list(
        "The buildings to use: the first that accepts the item.", names="building", one_or_more=True
    )
    beyond: float = setting("The length of haul that calls for one.", minimum=1)
    gatherers: int = _count("How many must be making that haul from one place.", 1, default=2)
    worth: float = setting(
        "The least that the nodes beside one must hold. For poorer ones, it seeks a richer field.",
        default=0.0,
        minimum=0,
    )
    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Farms:
    """Farms on demand, whenever their item has too few places for its share of the workers."""

    type: str = setting("The building that yields the item.", names="building")
    within: float = setting("Wild nodes of it are used only this close to a drop site.", minimum=0)
    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Guard:
    """A defence in proportion, which meets enemies as they come near instead of after a hit."""

    ratio: float = setting(
        "The strength to send, over the intruders'.", default=2.0, minimum=0.1, maximum=100
    )
    radius: float | None = setting(
        "How close to a building an intruder is. By default, the game's own measure of near.",
        default=None,
        minimum=0,
    )
    militia: float = setting(
        "Workers this close to an intruder fight when the soldiers are too few.",
        default=0.0,
        minimum=0,
    )
    recall: bool = setting(
        "Whether waves come home when the intruders outmatch all who are there.", default=False
    )
    linger: Seconds = setting(
        "How long the defenders stay at their post afterwards.",
        default=15.0,
        minimum=0,
        maximum=600,
    )


@frozen
class Scout:
    """Scouting under fog. Once no enemy building is known, free soldiers sweep the map too."""

    unit: str = setting("The unit to send.", names="unit")
    count: int = _count("How many to keep out.", default=1)
    when: Conditions = conditions("They are out only while these hold.")


@frozen
class Adapt:
    """Adaptive difficulty, between these floors and the ceilings `workers` and `armyCap`."""

    lead: float = setting(
        "The strength and the workers that it aims for, over the enemy's as far as it has seen.",
        minimum=0.1,
        maximum=10,
    )
    min_army: int = _count("It never eases off below this many soldiers.", default=3)
    min_workers: int = _count("Nor below this many workers.", default=4)
    when: Conditions = conditions("It adapts only while these hold, and else plays to win.")


@frozen
class Stance:
    """A variant of the plan for as long as some conditions hold."""

    name: str = setting("What the tree and the reports call it.", convert=_named)
    when: Conditions = conditions("It can be chosen only if these hold.")
    changes: dict[str, Any] = setting(
        "The plan's fields that differ meanwhile: any but its names, `think` and its variants.",
        factory=dict,
        key="set",
    )


@frozen
class Opening(Stance):
    """A variant of the plan that is chosen once, for the whole match or for a phase of it."""

    weight: float | None = setting(
        "If the first opening that can be chosen has a weight, all such are drawn among by seed.",
        default=None,
        minimum=0.001,
    )
    until: Conditions = conditions("Once these hold it is over for good, and another is chosen.")


@frozen
class NodeUse:
    """A node that the game's programmer has registered."""

    use: str = setting("The name that it is registered under.", names="node")
    before: Stage = setting("The part of the tree that it runs ahead of.", default="end")
    when: Conditions = conditions("It runs only while these hold.")
    settings: dict[str, Any] = setting("Its own settings.", factory=dict, key="with")


@frozen
class Plan:
    """How one computer opponent plays. Lengths are in the game's own units."""

    id: str = setting("What factions, commands and mods call it.", convert=_named)
    name: str = setting("What people call it.")
    extends: str | None = setting(
        "The id of a plan that gives every field which this one leaves out.", default=None
    )
    think: float = setting("Seconds between two decisions.", minimum=0.2, maximum=30)
    workers: int = _count("How many workers to keep.")
    gather: dict[str, Share] = _list(
        "Each item's share of the workers. The first item takes what is left over.",
        factory=dict,
        minimum=0,
        names="item",
        convert=_shares,
    )
    supply_margin: int = _count("The free supply below which it builds more.")
    house: str | None = setting(
        "The supply building. By default, the cheapest that adds supply.",
        default=None,
        names="building",
    )
    build: tuple[Step, ...] = _list("What to build, in order.")
    army: tuple[Troop, ...] = _list("What to train, and in what mix.")
    waves: tuple[Wave, ...] = _list(
        "The opening waves, in order of time. With none, the first is 3 units at 5:00.", default=()
    )
    every: Seconds = setting("The time between the waves that follow.", minimum=10, maximum=3600)
    growth: int = _count("The units added with each of those.")
    defend: bool = setting("Whether idle soldiers answer an attack on the base.")
    wave_cap: int | None = _count("The most units that one wave takes.", 1, default=None)
    army_cap: int | None = _count("The most soldiers that it keeps in all.", default=None)

    openings: tuple[Opening, ...] = _list(
        "Variants, of which it plays the first that can be chosen at the start.", default=()
    )
    stances: tuple[Stance, ...] = _list(
        "Variants, of which it plays the first that holds at each think, ahead of any opening.",
        default=(),
    )
    save_up: bool = setting(
        "Whether a building or unit that is short of stock has its cost set aside at once.",
        default=False,
    )
    batch: int = setting("The most units to train in one order.", default=1, minimum=1, maximum=100)
    builders: dict[str, int] = _count(
        "How many workers put up each type of building; one if it is not listed.",
        1,
        factory=dict,
        names="building",
    )
    per_node: int | None = _count("The most gatherers to send to one node.", 1, default=None)
    soldiers_gather: tuple[str, ...] = _list(
        "The items that free soldiers gather, if they can.",
        default=(),
        names="item",
        one_or_more=True,
    )
    rebalance: float | None = setting(
        "The stock at which an item's share of the workers is halved. Busy ones are moved over.",
        default=None,
        minimum=1,
    )
    breach: bool = setting(
        "Whether a gatherer clears the nodes that wall off an enemy.", default=False
    )
    drop_sites: DropSites | None = setting("Build drop sites by distant nodes.", default=None)
    farms: Farms | None = setting("Build farms as they are needed.", default=None)
    rebuild: bool = setting(
        "Whether lost buildings are replaced, first those that restore income.", default=False
    )
    repair: Share | None = setting(
        "The health below which a building is repaired.", default=None, minimum=0, maximum=1
    )
    counter: float = setting(
        "How strongly the army mix leans to what beats the enemy units that it has seen.",
        default=0.0,
        minimum=0,
        maximum=4,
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
    strikes: tuple[Strike, ...] = _list("Attacks that wait for a chance, not a time.", default=())
    targets: tuple[str, ...] = _list(
        "Enemy types that waves go for ahead of any other target.",
        default=(),
        names="type",
        one_or_more=True,
    )
    retarget: Seconds | None = setting(
        "Waves go on from target to target, and give one up after this long without progress.",
        default=None,
        minimum=1,
        maximum=3600,
    )
    retreat: float | None = setting(
        "A wave falls back when its strength, over that of the enemies it faces, is below this.",
        default=None,
        minimum=0,
        maximum=10,
    )
    guard: Guard | None = setting(
        "With `defend`, defend in proportion. Gatherers are not sent under an enemy's towers.",
        default=None,
    )
    scout: Scout | None = setting("Look for the enemy under fog.", default=None)
    adapt: Adapt | None = setting("Ease off when ahead, and press on when behind.", default=None)
    nodes: tuple[NodeUse, ...] = _list("The game's own nodes.", default=())

    origin: Located = origin()

    def problems(self) -> Iterator[tuple[FieldPath, str]]:
        for index, (first, second) in enumerate(pairwise(self.waves), 1):
            if second.at <= first.at:
                cause = f"times must increase, and the wave before is at {first.at:g}"
                yield ("waves", index, "at"), cause
        names: set[str] = set()
        for path, variant in self.variants():
            if variant.name in names:
                yield (*path, "name"), f"duplicate name {variant.name!r}"
            names.add(variant.name)

    def variants(self) -> Iterator[tuple[tuple[str, int], Stance]]:
        """Each stance and opening, after its path in the document."""
        for field, variants in (("stances", self.stances), ("openings", self.openings)):
            for index, variant in enumerate(variants):
                yield (field, index), variant


def plan_schema() -> dict[str, Any]:
    """The JSON Schema of a plan file, with which an editor completes and checks it."""
    schema = json_schema(Plan)
    plan, one = schema["$defs"]["Plan"], {"$ref": schema.pop("$ref")}
    changeable = {key: field for key, field in plan["properties"].items() if key not in FIXED}
    for variant in ("Opening", "Stance"):
        changes = schema["$defs"][variant]["properties"]["set"]
        changes |= {"properties": changeable, "additionalProperties": False}
    plan["properties"]["$schema"] = {"type": "string"}
    plan |= {"if": {"required": ["extends"]}, "else": {"required": plan["required"]}}
    plan["required"] = ["id"]
    several = {"type": "array", "items": one}
    return schema | {
        "if": {"type": "array"},
        "then": several,
        "else": {
            "if": {"required": [COLLECTION]},
            "then": {"properties": {COLLECTION: several}},
            "else": one,
        },
    }
