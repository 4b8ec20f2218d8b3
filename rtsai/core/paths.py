"""The cheapest way through any graph. Of equal ways, the one found first wins."""

from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import count
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def cheapest_path(
    start: T, steps: Callable[[T], Iterable[tuple[T, float]]], is_goal: Callable[[T], bool]
) -> list[T] | None:
    """From `start` to the nearest goal, inclusive. `steps` gives next nodes with their costs."""
    found = count()
    fringe: list[tuple[float, int, T, T]] = [(0, next(found), start, start)]
    before: dict[T, T] = {}
    while fringe:
        spent, _, node, previous = heappop(fringe)
        if node in before:
            continue
        before[node] = previous
        if is_goal(node):
            path = [node]
            while path[-1] != start:
                path.append(before[path[-1]])
            return path[::-1]
        for beside, cost in steps(node):
            if beside not in before:
                heappush(fringe, (spent + cost, next(found), beside, node))
    return None
