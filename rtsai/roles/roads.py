"""The road graph: straight stretches between places, and ways over them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from math import acos, cos, pi, sin

from attrs import frozen

from rtsai.core.geometry import Point, Spot, distance
from rtsai.core.paths import cheapest_path
from rtsai.roles.services import Car, Person

ON_ROAD_METRES = 10.0
"""The farthest from its centre line that a car is still on a road."""
U_TURN_METRES = 150.0
"""A driver goes this far out of its way before it turns round."""
WRONG_WAY_METRES = 4.0
"""How much farther off a stretch seems that runs across a car's heading; twice that against it."""
_WAYS_KEPT = 10_000


@frozen(eq=False)
class Stretch:
    """One direction of the road between two neighbouring places."""

    start: str
    end: str
    origin: Point
    east: float
    south: float
    """With `east`, the unit vector along it."""
    length: float

    def locate(self, spot: Spot) -> tuple[float, float]:
        """How far along the stretch a spot is, and how far to the right of the centre line."""
        x, z = spot.x - self.origin.x, spot.z - self.origin.z
        return x * self.east + z * self.south, z * self.east - x * self.south

    def point(self, along: float, right: float) -> Point:
        x, z = self.origin
        return Point(
            x + along * self.east - right * self.south, z + along * self.south + right * self.east
        )

    def closest(self, spot: Spot) -> Point:
        return self.point(min(max(self.locate(spot)[0], 0), self.length), 0)

    def bend(self, following: "Stretch") -> float:
        """The turn onto the next stretch, in right angles: 0 is straight on, and 2 is back."""
        ahead = self.east * following.east + self.south * following.south
        return acos(max(-1, min(1, ahead))) / (pi / 2)


class Roads:
    def __init__(self, places: Mapping[str, Point], roads: Iterable[Sequence[str]]) -> None:
        self.exits: dict[str, dict[str, Stretch]] = {}
        self.distance = lru_cache(_WAYS_KEPT)(self._distance)
        self._known_leg = lru_cache(_WAYS_KEPT)(self._leg)
        for pair in (pair for road in roads for pair in pairwise(road)):
            for start, end in (pair, pair[::-1]):
                a, b = places[start], places[end]
                if length := distance(a, b):
                    stretch = Stretch(
                        start, end, a, (b.x - a.x) / length, (b.z - a.z) / length, length
                    )
                    self.exits.setdefault(start, {})[end] = stretch

    def __contains__(self, place: str) -> bool:
        return place in self.exits

    def __iter__(self) -> Iterator[Stretch]:
        return (stretch for exits in self.exits.values() for stretch in exits.values())

    def nearest(self, mover: Car | Person, near: Iterable[str] = ()) -> Stretch | None:
        """The stretch that it is on, going by its position and its heading.

        The roads at the places `near` are tried first, which spares a search of a large map.
        """
        east, south = cos(mover.heading), sin(mover.heading)

        def remoteness(stretch: Stretch) -> float:
            askew = 1 - east * stretch.east - south * stretch.south
            return distance(mover, stretch.closest(mover)) + WRONG_WAY_METRES * askew

        pairs = [(place, end) for place in near for end in self.exits[place]]
        local = [self.exits[a][b] for pair in pairs for a, b in (pair, pair[::-1])]
        best = min(local, key=remoteness, default=None)
        if best and distance(mover, best.closest(mover)) <= ON_ROAD_METRES:
            return best
        return min(self, key=remoteness, default=None)

    def way(self, start: Stretch, goals: Iterable[str]) -> list[str] | None:
        """The places from behind a car on `start` through each goal, or None if there is no way."""
        stretches = [start]
        for goal in goals:
            if (leg := self._known_leg(stretches[-1], goal)) is None:
                return None
            stretches += leg[1:]
        return [start.start, *(stretch.end for stretch in stretches)]

    def onward(self, stretch: Stretch) -> Stretch:
        """The straightest way on from its end."""
        return min(self.exits[stretch.end].values(), key=stretch.bend)

    def _distance(self, start: str, goal: str) -> float | None:
        """The metres by the shortest roads, if any lead there."""

        def steps(place: str) -> Iterator[tuple[str, float]]:
            return ((end, stretch.length) for end, stretch in self.exits[place].items())

        path = cheapest_path(start, steps, lambda place: place == goal)
        return sum(self.exits[a][b].length for a, b in pairwise(path)) if path else None

    def _leg(self, start: Stretch, goal: str) -> list[Stretch] | None:
        def steps(stretch: Stretch) -> Iterator[tuple[Stretch, float]]:
            for end, following in self.exits[stretch.end].items():
                yield following, following.length + U_TURN_METRES * (end == stretch.start)

        return cheapest_path(start, steps, lambda last: last.end == goal)
