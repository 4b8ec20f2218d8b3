"""The one spatial index: things sorted into the squares of a grid."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, product
from math import floor, hypot
from typing import Generic

from rtsai.core.geometry import S, Spot, within

FEW = 24
"""So many things are quicker to look through than to sort."""
CROWD = 200


def by_square(
    things: Iterable[S], side: float, sort: Callable[[S], object] = lambda thing: None
) -> list[list[S]]:
    """The things in groups. Those of one group stand in one square, and are of one `sort`."""
    groups: dict[object, list[S]] = {}
    for thing in things:
        groups.setdefault((thing.x // side, thing.z // side, sort(thing)), []).append(thing)
    return list(groups.values())


class Grid(Generic[S]):
    def __init__(self, things: Sequence[S], side: float) -> None:
        self._things, self._side = things, side
        self._squares: dict[tuple[float, float], list[S]] = {}
        for thing in things if len(things) > FEW else ():
            self._squares.setdefault((thing.x // side, thing.z // side), []).append(thing)

    def within(self, radius: float, of: Spot) -> list[S]:
        return within(self._around(radius, of), radius, of)

    def nearest(self, count: int, radius: float, of: Spot) -> list[S]:
        """So many at most, the nearest first. In a crowd it need not look as far as the radius."""
        x, z, reach = of.x, of.z, min(self._side, radius) if len(self._things) > CROWD else radius
        while True:
            things = self._around(reach, of)
            gaps = [hypot(thing.x - x, thing.z - z) for thing in things]
            order = sorted(range(len(things)), key=gaps.__getitem__)[:count]
            found = [things[index] for index in order if gaps[index] <= reach]
            if len(found) == count or reach == radius:
                return found
            reach = radius

    def _around(self, radius: float, of: Spot) -> Sequence[S]:
        """All that are within the radius, and some more."""
        side, squares = self._side, self._squares
        if not squares or 2 * radius / side > len(squares):
            return self._things
        columns = range(floor((of.x - radius) / side), floor((of.x + radius) / side) + 1)
        rows = range(floor((of.z - radius) / side), floor((of.z + radius) / side) + 1)
        return list(chain.from_iterable(filter(None, map(squares.get, product(columns, rows)))))
