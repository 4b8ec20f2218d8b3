"""All that one faction's opponent keeps from one think to the next. This is what a save holds."""

from enum import IntEnum
from typing import Any, Literal

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.core.geometry import Spot, distance
from rtsai.core.settings import setting
from rtsai.missions.scouting import Scouting
from rtsai.skirmish.host.services import Hit, Point
from rtsai.skirmish.plan.squads import SquadPlan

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
Purpose = Literal[
    "order", "supply", "rebuild", "dropSite", "farm", "surplus", "transport", "colony"
]
Trouble = Literal["node", "site", "target", "loss", "beach"]

SQUADS_OWN = "#"
SETBACK_SECONDS = 180
"""How long a place is held against something that went wrong there."""


@define
class Placement:
    """An order to build that has been given, and whose site has not been seen yet."""

    x: float
    z: float
    builder: int
    at: float


@define
class Project:
    """One building or technology, from when it is first wanted until its site is seen."""

    type: str
    purpose: Purpose
    step: int | None
    since: float
    wanted: bool = True
    """Whether a node has asked for it in this think. One that nobody asks for is dropped."""
    short_since: float | None = None
    verdict: bool | None = None
    """The hooks' answer, once they have been asked."""
    failed_searches: int = 0
    retry_at: float = 0.0
    placement: Placement | None = None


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
class GamesSquad:
    """An entry of `squads` that the game has given from its own code."""

    plan: SquadPlan
    members: list[int]


@define
class Passage:
    """A unit's order to go to another island, which waits until the unit has been carried there."""

    x: float
    z: float
    fight: bool
    since: float
    called_by: int | None = None
    """The squad of transports that has called it to a beach."""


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


@define
class Cast:
    """An order to use an ability, from when it is given until its effect is over."""

    caster: int
    type: str
    ability: str
    target: int | None
    x: float
    z: float
    until: float
    marching: bool
    """Whether the caster was on its way with its squad."""
    pending: bool = True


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


@define
class March:
    """Where a unit is bound for, kept so that a tactic can divert it and then send it on."""

    x: float
    z: float
    idle: bool = False
    """Whether it was standing there with no order."""
    diverted: bool = False
    health: float = 0.0
    """At the last look, if it was near an enemy."""


@define
class Call:
    """Where an ally needs help."""

    x: float
    z: float
    until: float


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
    under_way: bool = False
    """Whether the faction has played already, so that a new plan finds a game in progress."""

    opening: str | None = None
    """The opening that it plays: empty for none, and None until that has been chosen."""
    variant: str = ""
    """The stance or opening in force; empty for the plan itself."""
    past_openings: list[str] = Factory(list)
    fired: dict[str, float] = Factory(dict)
    """When each trigger fired."""
    built: dict[int, int] = Factory(dict)
    """For each build step, from 1, how many of its buildings are behind it."""
    dropped: list[int] = Factory(list)
    """The build steps that were skipped or vetoed."""
    banned: list[int] = Factory(list)
    """Those that the host has not allowed so far, and that have been reported."""
    vetoed: list[str] = Factory(list)
    """The types of the vetoed steps, which stay dropped in every variant of the plan."""
    projects: list[Project] = Factory(list)
    most_owned: dict[str, int] = Factory(dict)
    plots: list[Point] = Factory(list)
    """Where its buildings stood at the last think."""
    sent_to_gather: dict[int, Point] = Factory(dict)

    wave: int = setting("", default=0, minimum=0)
    """How many scheduled waves have left or lapsed."""
    squads: list[Squad] = Factory(list)
    formed: dict[str, int] = Factory(dict)
    """How many squads of each sort have been formed, from which come their ids and numbers."""
    set_out: dict[str, Departures] = Factory(dict)
    """For the plan's squads and the game's, by name."""
    games_squads: dict[str, GamesSquad] = Factory(dict)
    standby: set[int] = Factory(set)
    """The units whose present order no longer matters, so that they may be given another."""
    passages: dict[int, Passage] = Factory(dict)
    casts: list[Cast] = Factory(list)
    hits: list[Hit] = Factory(list)
    """Those not yet answered."""
    alarm_until: float = 0.0
    defence_vetoed: bool = False
    ally_hits: list[Hit] = Factory(list)
    calls: dict[str, Call] = Factory(dict)
    """The last call for each kind of help."""
    allied_army: Point | None = None
    """Where an ally's soldiers were at the last look, if they were out."""

    marches: dict[int, March] = Factory(dict)
    next_reflex: float | None = None
    """When its tactics are next ticked on their own; None while no unit is near an enemy."""
    orders_paid_until: float = 0.0
    """Under a cap on orders, the time by which those given so far are within it."""

    sightings: list[Sighting] = Factory(list)
    unseen: dict[str, dict[str, float]] = Factory(dict)
    """For each enemy whose base is out of sight, the workers and soldiers that it may hide."""
    roadblock: Point | None = None
    """Where enemies keep its gatherers from the only nodes of an item."""
    scouting: Scouting = Factory(Scouting)
    setbacks: list[Setback] = Factory(list)
    pauses: dict[str, float] = Factory(dict)
    """Things that are not to be tried again before a given time."""
    memories: dict[str, Any] = Factory(dict)
    """The state of the game's own nodes."""

    def project(self, purpose: Purpose, step: int | None = None) -> Project | None:
        return next((p for p in self.projects if p.purpose == purpose and p.step == step), None)

    def count_as_set_out(self, squad: Squad, now: float) -> None:
        if not squad.duty.counted:
            before = self.set_out.get(squad.name)
            self.set_out[squad.name] = Departures(before.count + 1 if before else 1, now)
            squad.duty.counted = True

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
