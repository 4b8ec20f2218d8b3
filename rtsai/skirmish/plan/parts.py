"""The records within a plan: its build steps, waves, variants and settings."""

from typing import Any, ClassVar, Literal

from attrs import frozen

from rtsai.core.conditions import Condition
from rtsai.core.located import Faults
from rtsai.core.settings import Seconds, Share, setting
from rtsai.skirmish.plan.places import Place

MOST_ENTRIES = 200
MOST_UNITS = 100_000
LONGEST_SECONDS = 1_000_000

Conditions = tuple[Condition, ...]
Tactic = Literal["focus", "threat", "kite", "pullBack", "together"]
Stage = Literal["defence", "economy", "build", "army", "waves", "end"]


def conditions(description: str, key: str | None = None) -> Any:
    return setting(description, default=(), one_or_more=True, most=MOST_ENTRIES, key=key)


def counted(description: str, least: int = 0, **more: Any) -> Any:
    return setting(description, minimum=least, maximum=MOST_UNITS, **more)


def listed(description: str, **more: Any) -> Any:
    return setting(description, most=MOST_ENTRIES, **more)


def factors() -> Any:
    description = "Numbers to multiply, by their paths: `{workers: 0.5, waves.at: 2}`."
    return listed(description, factory=dict, minimum=0, maximum=1000)


def additions() -> Any:
    return setting("Entries to append to lists and mappings: `{build: [forge]}`.", factory=dict)


def not_blank(name: str) -> str:
    if not name.strip():
        raise ValueError("must not be empty")
    return name.strip()


@frozen
class Step:
    """An entry of `build`. One that has only a type is written as that name alone."""

    shorthand: ClassVar[str] = r"(?P<type>.+)"

    type: str = setting("The building, or a technology to research.", names="building")
    count: int = counted("How many to build before the next step starts.", 1, default=1)
    keep: int | None = counted(
        "Build whenever there are fewer than this, counting any that it started with.",
        1,
        default=None,
    )
    when: Conditions = conditions("The step is skipped until these hold.")
    forward: Share = setting(
        "Where to build: a share of the way to the enemy, or behind the base if negative.",
        default=0.0,
        minimum=-1,
        maximum=1,
    )
    at: Place | None = setting("Where to build, in place of `forward`.", default=None)
    spread: bool = setting(
        "Whether to build at the headquarters that is furthest from any other of this type.",
        default=False,
    )

    def problems(self) -> Faults:
        if self.keep and self.count > 1:
            yield ("count",), "a step has `count` or `keep`, not both"
        if self.at and (self.forward or self.spread):
            yield ("at",), "a step with `at` cannot have `forward` or `spread`"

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
    weight: float = setting("Its share of the army, relative to the other weights.", minimum=0)
    when: Conditions = conditions("It is trained only while these hold.")
    max: int | None = counted(
        "The most of these that it keeps, counting those queued and those in squads.", default=None
    )


@frozen
class Wave:
    """An entry of `waves`."""

    at: Seconds = setting("The match time when it is due.", minimum=0, maximum=LONGEST_SECONDS)
    size: int = counted("The soldiers that it waits for, for up to 30 seconds.", 1)
    when: Conditions = conditions("It waits for these too, and is dropped if they never hold.")


@frozen
class Strike:
    """An attack outside the schedule, which leaves as often as it can."""

    size: int = counted("How many free soldiers it needs. It takes all who can get there.", 1)
    when: Conditions = conditions("It leaves only while these hold.")


@frozen
class DropSites:
    """Drop sites on demand. Listing a headquarters makes it expand to distant nodes."""

    types: tuple[str, ...] = listed(
        "The buildings to use: the first that accepts the item.", names="building", one_or_more=True
    )
    beyond: float = setting("One is built when gatherers carry items further than this.", minimum=1)
    gatherers: int = counted("How many must be carrying that far from one place.", 1, default=2)
    worth: float = setting(
        "The least that the nodes near a site must hold. If they hold less, it looks elsewhere.",
        default=0.0,
        minimum=0,
    )
    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Farms:
    """Farms on demand, whenever their item has too few places for its share of the workers."""

    type: str = setting("The building that yields the item.", names="building")
    within: float = setting("Wild nodes are used only this close to a drop site.", minimum=0)
    when: Conditions = conditions("They are built only while these hold.")


@frozen
class Guard:
    """A defence that matches the threat. It meets enemies as they come near, before any hit."""

    ratio: float = setting(
        "The strength to send, as a multiple of the intruders'.",
        default=2.0,
        minimum=0.1,
        maximum=100,
    )
    radius: float | None = setting(
        "An enemy this close to a building is an intruder. By default, the catalogue's `near`.",
        default=None,
        minimum=0,
    )
    militia: float = setting(
        "Workers this close to an intruder fight when the soldiers are too few.",
        default=0.0,
        minimum=0,
    )
    odds: float | None = setting(
        "The predicted odds at which soldiers go out to intruders. At worse odds they wait among"
        " the workers, and all fight together when the enemy gets there.",
        default=None,
        minimum=0.1,
        maximum=100,
    )
    recall: bool = setting(
        "Whether waves come home when the intruders are stronger than all defenders.", default=False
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
    count: int = counted("How many scouts to keep on the map.", default=1)
    when: Conditions = conditions("They scout only while these hold.")
    every: Seconds | None = setting(
        "They look only at the enemy's base, and go again this long after each look.",
        default=None,
        minimum=1,
        maximum=3600,
    )


@frozen
class Adapt:
    """Adaptive difficulty. The minimums are here; the maximums are `workers` and `armyCap`."""

    lead: float = setting(
        "The strength and workers that it aims for, as a multiple of what it saw of the enemy's.",
        minimum=0.1,
        maximum=10,
    )
    min_army: int = counted("It always aims for at least this many soldiers.", default=3)
    min_workers: int = counted("It always aims for at least this many workers.", default=4)
    when: Conditions = conditions("It adapts only while these hold. Otherwise it plays to win.")


@frozen
class Stance:
    """A variant of the plan for as long as some conditions hold."""

    name: str = setting("What the tree and the reports call it.", convert=not_blank)
    when: Conditions = conditions("It can be chosen only if these hold.")
    changes: dict[str, Any] = setting(
        "The fields that it changes: not the plan's names, `think`, variants, places or triggers.",
        factory=dict,
        key="set",
    )
    scale: dict[str, Share] = factors()
    add: dict[str, Any] = additions()
    layer: bool = setting(
        "Whether a stance is laid over the opening. Otherwise it takes the opening's place.",
        default=False,
    )


@frozen
class Opening(Stance):
    """A variant of the plan that is chosen once, for the whole match or for a phase of it."""

    weight: float | None = setting(
        "If the first possible opening has a weight, the seed picks among all such openings.",
        default=None,
        minimum=0.001,
    )
    until: Conditions = conditions("Once these hold, it ends permanently and another is chosen.")

    def problems(self) -> Faults:
        if self.layer:
            yield ("layer",), "only a stance can be a layer"


@frozen
class NodeUse:
    """A node that the game's programmer has registered."""

    use: str = setting("The name that it is registered under.", names="node")
    before: Stage = setting("It runs before this part of the tree.", default="end")
    when: Conditions = conditions("It runs only while these hold.")
    settings: dict[str, Any] = setting("Its own settings.", factory=dict, key="with")
