"""The one spatial index: things sorted into the squares of a grid."""

from collections.abc import Callable, Iterable, Sequence
from math import floor
from typing import Generic

from rtsai.core.geometry import S, Spot, within

FEW = 24
"""So many things are quicker to look through than to sort."""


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
        groups = by_square(things, side) if len(things) > FEW else ()
        self._squares = {(group[0].x // side, group[0].z // side): group for group in groups}

    def within(self, radius: float, of: Spot) -> list[S]:
        side, squares = self._side, self._squares
        columns, rows = (
            range(floor((at - radius) / side), floor((at + radius) / side) + 1)
            for at in (of.x, of.z)
        )
        if not squares or 2 * radius / side > len(squares):
            return within(self._things, radius, of)
        around = [thing for i in columns for j in rows for thing in squares.get((i, j), ())]
        return within(around, radius, of)
