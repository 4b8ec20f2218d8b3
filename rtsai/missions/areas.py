"""A map as areas with neighbours, so that hexes, squares and provinces all fit."""

from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import Protocol

Area = int


class Areas(Protocol):
    def neighbours(self, area: Area) -> Iterable[Area]:
        """The areas that touch this one, in an order that is the same in every run."""

    def cost(self, area: Area) -> int | None:
        """The movement points that it takes to enter, at least 1; None if nothing can."""


def spread(areas: Areas, start: Area, within: int | None = None) -> Iterator[tuple[Area, int]]:
    """Each area that can be walked to and what that costs, nearest first, from `start` itself.

    It looks no farther than it is asked to, so a search that stops early is cheap on any map.
    """
    found = {start}
    fringe = [(0, start)]
    while fringe:
        spent, area = heappop(fringe)
        if within is not None and spent > within:
            return
        yield area, spent
        for beside in areas.neighbours(area):
            # An area costs the same from every side, so the first way found is the cheapest.
            if beside not in found and (cost := areas.cost(beside)) is not None:
                found.add(beside)
                heappush(fringe, (spent + cost, beside))
