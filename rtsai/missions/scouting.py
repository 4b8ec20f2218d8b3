"""What a faction has seen of the map, and where each of its scouts should look next."""

from collections.abc import Iterable
from typing import NamedTuple

from attrs import Factory, define

from rtsai.missions.areas import Area, Areas, spread


@define
class Scouting:
    """One faction's intel and claims. Times are in any one unit: seconds or turns."""

    seen: dict[Area, float] = Factory(dict)
    """When each explored area was last in sight."""
    claims: dict[Area, int] = Factory(dict)
    """The one unit that is on its way to explore or patrol each area."""
    barred: dict[Area, float] = Factory(dict)
    """Areas that a scout has failed to get to, and when they may be tried again."""

    def see(self, areas: Iterable[Area], now: float) -> None:
        self.seen.update(dict.fromkeys(areas, now))

    def claim_of(self, unit: int) -> Area | None:
        return next((area for area, holder in self.claims.items() if holder == unit), None)

    def claim(self, unit: int, area: Area) -> None:
        """Give `unit` this area in place of any other."""
        if self.claims.get(area, unit) != unit:
            raise ValueError(f"area {area} is claimed by unit {self.claims[area]}")
        self.release(unit)
        self.claims[area] = unit

    def release(self, unit: int) -> None:
        """End the claim, if any, of a unit that has died or turned to something else."""
        if (area := self.claim_of(unit)) is not None:
            del self.claims[area]

    def give_up(self, unit: int, until: float) -> None:
        """End a unit's claim because it cannot get there, and send nobody else for a while."""
        if (area := self.claim_of(unit)) is not None:
            del self.claims[area]
            self.barred[area] = until

    def is_open(self, area: Area, unit: int, now: float) -> bool:
        """Whether the area is neither barred nor another unit's."""
        return self.claims.get(area, unit) == unit and self.barred.get(area, now) <= now


class Errand(NamedTuple):
    area: Area
    unexplored: bool
    """True for exploring, False for a patrol."""


def nearest_unexplored(
    scouting: Scouting, areas: Areas, unit: int, at: Area, now: float, within: int | None = None
) -> Area | None:
    """The nearest open area that has never been seen, up to `within` movement points away."""
    for area, _ in spread(areas, at, within):
        if area not in scouting.seen and scouting.is_open(area, unit, now):
            return area
    return None


def stalest(
    scouting: Scouting,
    areas: Areas,
    unit: int,
    at: Area,
    now: float,
    stale_after: float,
    within: int | None = None,
) -> Area | None:
    """The open area with the oldest intel, if that is stale; the nearest of equally old ones."""
    seen = scouting.seen
    stale = (
        area
        for area, _ in spread(areas, at, within)
        if area in seen and now - seen[area] >= stale_after and scouting.is_open(area, unit, now)
    )
    return min(stale, key=seen.__getitem__, default=None)


def next_errand(
    scouting: Scouting, areas: Areas, unit: int, at: Area, now: float, stale_after: float
) -> Errand | None:
    """Claim where `unit` should look next: exploring always outranks a patrol."""
    area = nearest_unexplored(scouting, areas, unit, at, now)
    if area is None:
        area = stalest(scouting, areas, unit, at, now, stale_after)
    if area is None:
        scouting.release(unit)
        return None
    scouting.claim(unit, area)
    return Errand(area, area not in scouting.seen)
