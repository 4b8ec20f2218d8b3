"""What is saved of a squad: its units, its phase, and how far it has got."""

from enum import IntEnum
from typing import Literal

from attrs import Factory, define

from rtsai.skirmish.host.services import Point

SquadKind = Literal[
    "reserve",
    "wave",
    "defence",
    "militia",
    "scout",
    "claim",
    "plan",
    "relief",
    "support",
    "transport",
]
Phase = Literal["recruiting", "gathering", "active", "returning", "ended"]
SQUADS_OWN = "#"


class Priority(IntEnum):
    """A squad can take a unit only from one of lower priority."""

    RESERVE = 0
    GATHERING = 10
    WAVE = 20
    LENDING = 25
    """A squad whose units the defence may borrow."""
    DEFENCE = 30
    ERRAND = 40
    """Scouts, and a wave that is falling back."""
    DUTY = 50
    """A squad of the plan's, or one that the game has formed."""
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
    opposition: float = 0.0
    """The least health that the enemies around it have had, since their number changed."""
    opponents: int = 0


@define
class Errand:
    """How far a squad has got with the task in hand."""

    task: str = ""
    """The mark of that task."""
    heading: Point | None = None
    """Where its units were last sent."""
    retry_at: float = 0.0
    tries: int = 0
    """How often in a row they have stopped short."""
    leg: int = 0
    """Which stop of its route is next."""
    target: int | None = None
    """The enemy that it attacks, or the thing that it escorts."""
    aim_at: float = 0.0
    """When it looks for a better target."""
    redirect: Point | None = None
    """Where a hook has sent it instead."""


@define
class Duty:
    """What a plan's squad keeps from one task to the next."""

    roll: list[int] = Factory(list)
    """Its units, with those that are lent out."""
    formed_at: float = 0.0
    counted: bool = False
    """Whether it counts among those that have set out."""
    dismissed: bool = False
    done: list[str] = Factory(list)
    """The marks of the finished tasks. A mark begins with its task's number, such as `2.1.`."""
    begun: dict[str, float] = Factory(dict)
    """When each task that has a time limit was begun."""

    def forget(self, number: str = "") -> None:
        """Let a task and all within it start afresh; by default, every task."""
        self.done = [mark for mark in self.done if not mark.startswith(number)]
        self.begun = {mark: at for mark, at in self.begun.items() if not mark.startswith(number)}


@define
class Departures:
    """How many squads of one name have set out, and when the last did."""

    count: int
    last: float


@define
class Crossing:
    """One trip of a squad of transports. `start` and `goal` are islands of the chart."""

    start: int | None
    goal: int | None
    progress_at: float
    """When the last passenger came aboard."""
    pickup: Point | None = None
    mooring: Point | None = None
    called: list[int] = Factory(list)
    """The transports that have been sent to the mooring."""
    aboard: int = 0
    landing: Point | None = None
    review_at: float = 0.0
    tries: int = 0
    """How often the order to unload has been given for this landing."""

    @property
    def route(self) -> tuple[int | None, int | None]:
        return self.start, self.goal


@define(eq=False)
class Squad:
    """A group of units with one task. Only `army.squads.Squads` changes its units or its phase."""

    id: int
    kind: SquadKind
    """Its task, which says what tree leads it."""
    name: str
    phase: Phase
    priority: int
    """One of `Priority`."""
    units: list[int] = Factory(list)
    goal: Goal | None = None
    wanted: bool = True
    """Whether a gate has asked for it since its last tick, while it is gathering."""
    duty: Duty = Factory(Duty)
    errand: Errand = Factory(Errand)
    crossing: Crossing | None = None

    @property
    def tag(self) -> str:
        """What the names of its own pauses, memories and claims begin with."""
        return f"{SQUADS_OWN}{self.id} "
