"""All that one faction's opponent keeps from one think to the next. This is what a save holds."""

from typing import Any, Literal

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.core.geometry import Spot, distance
from rtsai.core.settings import setting
from rtsai.missions.scouting import Scouting
from rtsai.skirmish.host.services import Hit, Point
from rtsai.skirmish.plan.squads import SquadPlan
from rtsai.skirmish.squad_state import (
    Departures,
    Squad,
)

Purpose = Literal[
    "order", "supply", "rebuild", "dropSite", "farm", "surplus", "transport", "colony"
]
Trouble = Literal["node", "site", "target", "loss", "beach"]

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
