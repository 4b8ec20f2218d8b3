"""All that an NPC remembers. A timer is the time at which it began, however often it is read."""

from itertools import pairwise

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.roles.cast import Cast, Npc
from rtsai.roles.roads import Roads
from rtsai.roles.services import Stimulus


@define
class Entry:
    """A driver's part in a race."""

    race: str
    gates: int = 0
    """How many it has passed, over all laps."""
    covered: float = 0.0
    """The metres of the course up to the last of those."""
    metres: float = 0.0
    """How far along the race it is. Behind the line at the start, that is less than nothing."""
    finished_at: float | None = None


@define
class Trip:
    """A driver's way over the roads."""

    goals: tuple[str, ...] = ()
    way: list[str] = Factory(list)
    """The place behind it, and those ahead."""
    passed: list[str] = Factory(list)
    """The places that it went by at its last think."""
    lane: float | None = None
    """The metres right of the centre line that it keeps to, when out of its own lane."""
    lane_until: float = 0.0
    stalled_since: float | None = None
    backing_until: float = 0.0
    parked: bool = False


@define
class NpcState:
    spec: Npc
    number: int
    """Its place in the order of spawning, which staggers its thinks."""
    dice: Dice
    pace: float | None = None
    next_think: float = 0.0
    noticed: list[Stimulus] = Factory(list)

    stop: int = 0
    """The index of the next place on its route."""
    arrived: bool = False
    riding: str | None = None
    tied: bool = False

    threatened_at: float | None = None
    """The time of the last threat that it has not forgotten."""
    hiding_since: float | None = None

    leader: str | None = None
    untying_since: float | None = None
    left_since: float | None = None
    abandoned: bool = False

    bodies_seen: list[str] = Factory(list)
    struck_by: dict[str, str] = Factory(dict)
    """Each person whom it has seen a player hurt, and that player."""
    suspect: str | None = None
    calling_since: float | None = None
    reported: bool = False

    getaway: str | None = None
    entry: Entry | None = None
    trip: Trip = Factory(Trip)

    def fits(self, cast: Cast, roads: Roads) -> bool:
        """Whether a saved record could have come about on this map."""
        spec, entry, way = self.spec, self.entry, self.trip.way
        ends = spec.role == "driver" and not spec.loop
        race = cast.races.get(entry.race) if entry else None
        return (
            0 <= self.stop < max(len(spec.route) + ends, 1)
            and (self.getaway is None or self.getaway in roads)
            and len(way) != 1
            and all(end in roads.exits.get(start, ()) for start, end in pairwise(way))
            and (
                not entry or (race is not None and 0 <= entry.gates <= len(race.gates) * race.laps)
            )
        )
