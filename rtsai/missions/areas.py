"""A map as areas with neighbours, so that hexes, squares and provinces all fit."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from math import ceil, inf
from typing import Protocol

from attrs import frozen

Area = int


class Areas(Protocol):
    def neighbours(self, area: Area, /) -> Iterable[Area]:
        """The areas that touch this one, in an order that is the same in every run."""

    def cost(self, area: Area, /) -> int | None:
        """The movement points that it takes to enter, at least 1; None if nothing can."""


@frozen
class Ground:
    """`Areas` made of two functions: a map as somebody knows it, or with some areas closed."""

    neighbours: Callable[[Area], Iterable[Area]]
    cost: Callable[[Area], int | None]


def spread(areas: Areas, start: Area, within: int | None = None) -> Iterator[tuple[Area, int]]:
    """Each area that can be walked to and what that costs, nearest first, from `start` itself.

    It looks no farther than it is asked to, so a search that stops early is cheap on any map.
    """
    found = {start}
    fringe = {0: [start]}
    while fringe:
        spent = min(fringe)
        if within is not None and spent > within:
            return
        for area in sorted(fringe.pop(spent)):
            yield area, spent
            for beside in areas.neighbours(area):
                # An area costs the same from every side, so the first way found is the cheapest.
                if beside not in found and (cost := areas.cost(beside)) is not None:
                    found.add(beside)
                    fringe.setdefault(spent + cost, []).append(beside)


def within_steps(areas: Areas, start: Area, steps: int) -> dict[Area, int]:
    """The areas up to `steps` steps away, whatever those cost, each with its count of steps."""
    found, ring = {start: 0}, [start]
    for step in range(1, steps + 1):
        inner, ring = ring, []
        for area in inner:
            for beside in areas.neighbours(area):
                if beside not in found and areas.cost(beside) is not None:
                    found[beside] = step
                    ring.append(beside)
    return found


def turns_to_reach(areas: Areas, start: Area, moves: int) -> dict[Area, int]:
    """The turns needed to reach each area, with `moves` movement points a turn.

    A unit with any points left may take one more step, and no debt is carried into the next turn.
    """
    spent = {start: 0}
    fringe = [(0, start)]
    while fringe:
        so_far, area = heappop(fringe)
        end_of_turn = (so_far // moves + 1) * moves
        for beside in areas.neighbours(area):
            if beside not in spent and (cost := areas.cost(beside)) is not None:
                spent[beside] = min(so_far + cost, end_of_turn)
                heappush(fringe, (spent[beside], beside))
    return {area: ceil(points / moves) for area, points in spent.items()}


class Distances:
    """The cost of walking to one goal from anywhere, worked out only as far as it is asked for.

    All who share a goal share one of these, so an army costs one search and not one a unit.
    """

    def __init__(self, areas: Areas, goal: Area) -> None:
        self.areas = areas
        self.goal = goal
        self._search = spread(areas, goal)
        self._found: dict[Area, int] = {}

    def of(self, area: Area) -> float:
        """Infinite where there is no way."""
        if area not in self._found:
            cost = self.areas.cost
            last_step = cost(self.goal)
            if last_step is None or cost(area) is None:
                return inf
            for reached, spent in self._search:
                # The search runs from the goal, so it has paid for the wrong end of the walk.
                self._found[reached] = spent - (cost(reached) or 0) + last_step
                if reached == area:
                    break
        return self._found.get(area, inf)

    def onward(self, area: Area) -> list[Area]:
        """The neighbours that are nearer to the goal, the cheapest way first."""
        here, cost = self.of(area), self.areas.cost
        nearer = [beside for beside in self.areas.neighbours(area) if self.of(beside) < here]
        return sorted(nearer, key=lambda beside: self.of(beside) + (cost(beside) or 0))

    def way_from(self, area: Area) -> list[Area]:
        """The cheapest walk, both ends included; empty if there is none."""
        way = [area] if self.of(area) < inf else []
        while way and way[-1] != self.goal:
            way.append(self.onward(way[-1])[0])
        return way
