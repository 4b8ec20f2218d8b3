"""All that an NPC remembers. A timer is the time at which it began, however often it is read."""

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.roles.cast import Npc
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
