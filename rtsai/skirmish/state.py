"""All that one faction's opponent keeps from one think to the next. This is what a save holds.

A new node adds nothing here: what it remembers is kept under it, in `memories` or in `shared`.
"""

from enum import IntEnum
from typing import Any, Literal, TypeVar

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.core.geometry import Point, Spot, distance
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.skirmish.host.services import Hit

T = TypeVar("T")

SquadKind = Literal[
    "plan",
    "wave",
    "defence",
    "scout",
    "relief",
    "support",
    "transport",
    "claim",
    "points",
    "raid",
    "detectors",
    "garrison",
]
Phase = Literal["recruiting", "gathering", "active", "returning", "ended"]
Trouble = Literal["node", "site", "target", "loss", "beach"]

SETBACK_SECONDS = 180
"""How long a place is held against something that went wrong there."""


def recall(store: dict[str, Any], slot: str, kind: type[T]) -> T:
    """The record under a slot. After a load it is plain data until it is first used."""
    found = store.get(slot)
    if not isinstance(found, kind):
        try:
            found = kind() if found is None else read(kind, locate(found))
        except DocumentError:  # The slot has passed to another kind of node.
            found = kind()
        store[slot] = found
    return found


class Priority(IntEnum):
    """A squad can take a unit only from one of lower priority."""

    FREE = 0
    GATHERING = 10
    WAVE = 20
    LENDING = 25
    """A squad whose units the defence may borrow."""
    DEFENCE = 30
    ERRAND = 40
    """Scouts, transports, and a wave that is falling back."""
    DUTY = 50
    CLAIM = 60
    """Units that a game's own node holds."""


@define
class Goal:
    """Where a squad is going, and how it is getting on."""

    x: float
    z: float
    progress_at: float
    """When it last made progress, or else when it was given this goal."""
    target: int | None = None
    """The enemy that it is sent at, if it is not sent to a place."""
    closest: float | None = None
    """The nearest that it has come."""
    lows: dict[int, float] = Factory(dict)
    """The least health that each of the enemies around it has had."""


@define
class Task:
    """How far a squad has got with the task in hand."""

    slot: str = ""
    """Which task of its tree that is."""
    begun_at: float = 0.0
    heading: Point | None = None
    """Where its units were last sent."""
    retry_at: float = 0.0
    tries: int = 0
    """How often in a row they have stopped short."""
    leg: int = 0
    """Which stop of its route is next."""
    later_stops: list[Point] = Factory(list)
    ward: int | None = None
    """The thing that it escorts."""
    assembled: bool = False
    redirect: Point | None = None
    """Where a hook has sent it instead."""


@define(eq=False)
class Squad:
    """Units with one owner and a tree. Only `Squads` changes its units or its phase."""

    id: int
    owner: str
    """The slot of the node that leads it."""
    kind: SquadKind
    name: str
    phase: Phase
    priority: int
    formed_at: float = 0.0
    units: list[int] = Factory(list)
    roll: list[int] = Factory(list)
    """The units of a squad that has recruited its own, with those that are lent out."""
    counted: bool = False
    """Whether it counts among those of its name that have set out."""
    dismissed: bool = False
    """Whether the game has asked for it to end."""
    goal: Goal | None = None
    sent_to: Point | None = None
    """Where a wave's gate has aimed it."""
    task: Task = Factory(Task)
    progress: dict[str, float] = Factory(dict)
    memories: dict[str, Any] = Factory(dict)
    """These two are as a faction's, for the nodes of the squad's tree."""


@define
class Sighting:
    """An enemy as it was last seen."""

    id: int
    type: str
    faction: str
    x: float
    z: float
    health: float
    at: float
    aboard: int | None = None
    """The transport beside which it vanished."""


@define
class Triggers:
    fired: dict[str, float] = Factory(dict)
    """When each fired."""


@define
class Setback:
    """A place where something went wrong. After the second time it is avoided."""

    trouble: Trouble
    x: float
    z: float
    radius: float
    times: int
    until: float


@define
class FactionState:
    plan: str
    digest: str
    dice: Dice
    chosen: str | None = None
    """The plan from `set_plan`."""
    next_think: float | None = None
    last_think: float | None = None
    reflex: tuple[float, str] | None = None
    """When a subtree is next ticked on its own, ahead of a think, and its slot."""
    under_way: bool = False
    """Whether the faction has played already, so that a new plan finds a game in progress."""

    hits: list[Hit] = Factory(list)
    """Since the last think: on its own and its allies' buildings and workers, or from hiding."""
    squads: list[Squad] = Factory(list)
    formed: int = 0
    """How many squads have been formed, from which come their ids."""
    setbacks: list[Setback] = Factory(list)
    pauses: dict[str, float] = Factory(dict)
    """Things that are not to be tried again before a given time."""

    progress: dict[str, float] = Factory(dict)
    """By slot, what has been begun or finished. A branch that starts afresh forgets its part."""
    memories: dict[str, Any] = Factory(dict)
    """By slot, the `Memory` of each node."""
    shared: dict[str, Any] = Factory(dict)
    """By the name of its class, each record that several nodes use."""

    def record(self, kind: type[T]) -> T:
        return recall(self.shared, kind.__name__, kind)

    def note_setback(
        self, trouble: Trouble, place: Spot, radius: float, now: float, times: int = 1
    ) -> None:
        same = (s for s in self.setbacks if s.trouble == trouble and distance(s, place) <= s.radius)
        if earlier := next(same, None):
            earlier.times, earlier.until = earlier.times + times, now + SETBACK_SECONDS
            earlier.radius = max(earlier.radius, radius)
        else:
            until = now + SETBACK_SECONDS
            self.setbacks.append(Setback(trouble, place.x, place.z, radius, times, until))

    def avoids(self, trouble: Trouble, place: Spot) -> bool:
        return any(
            s.times > 1 and s.trouble == trouble and distance(s, place) <= s.radius
            for s in self.setbacks
        )

    def expire(self, now: float) -> None:
        """Let go of the pauses and setbacks whose time is up."""
        if self.pauses:
            self.pauses = {what: until for what, until in self.pauses.items() if until > now}
        if self.setbacks:
            self.setbacks = [setback for setback in self.setbacks if setback.until > now]
