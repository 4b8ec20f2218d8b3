"""The ways into a base: the fewest cells of the walking map that cut it off from an enemy."""

from collections.abc import Callable, Iterable, Sequence
from math import ceil, dist, floor, inf
from typing import NamedTuple

from rtsai.core.geometry import Point, centre
from rtsai.skirmish.host.chart import MARKS, Cell, neighbours

HOME, FARTHEST, WIDEST = 0.8, 3, 2.5
"""In the game's `near`: how close and how far off a way in may be, and how wide all of them."""
FINEST = 12
"""A finer map is sampled, so that `near` is this many cells at most."""


class Choke(NamedTuple):
    post: Point
    """Just inside the way by which the enemy comes."""
    line: list[Point]
    """The middles of the cells that close every way, even to a unit that cuts corners."""
    gaps: list[list[Point]]
    """Ways to leave it open. The longest walk for the enemy is first."""
    cell: float


def find_choke(
    rows: Sequence[str], size: Point, home: Point, enemy: Point, near: float
) -> Choke | None:
    """None if the base lies open, or if the enemy cannot walk to it."""
    step = ceil(near / (size.x / len(rows[0])) / FINEST)
    width, depth = step * size.x / len(rows[0]), step * size.z / len(rows)
    sampled = (enumerate(row[step // 2 :: step]) for row in rows[step // 2 :: step])
    ground = {(x, z) for z, row in enumerate(sampled) for x, mark in row if mark in MARKS["ground"]}

    def middle(cell: Cell) -> Point:
        return Point((cell[0] + 0.5) * width, (cell[1] + 0.5) * depth)

    def flood(start: Point, least: float, most: float) -> dict[Cell, int]:
        """The steps to each cell that a walk at that distance from home gets to."""
        first = floor(start.x / width), floor(start.z / depth)
        return _steps(
            [first], lambda cell: cell in ground and least <= dist(middle(cell), home) < most
        )

    outer = min(FARTHEST * near, dist(home, enemy) / 2)
    if outer <= HOME * near + 2 * width:
        return None
    source, around = flood(home, 0, HOME * near), flood(home, 0, outer)
    beyond, walk = flood(enemy, outer, inf), flood(enemy, 0, inf)
    sinks = {cell for cell in around if not beyond.keys().isdisjoint(_all_round(cell))}
    if not (cut := _least_cut(source, around, sinks, WIDEST * near / width)):
        return None
    first = min(cut, key=lambda cell: (walk.get(cell, inf), cell))
    joined = _steps([first], cut.__contains__)
    way = sorted(joined, key=lambda cell: (-walk.get(cell, 0), cell))
    inside = _steps(source, lambda cell: cell in around and cell not in cut)
    mouth = centre([*map(middle, way)])
    back = (at for at in map(middle, inside) if dist(at, mouth) >= near / 4)
    post = min(back, key=lambda at: dist(at, mouth) + dist(at, home) / 2, default=home)

    def gap(cell: Cell) -> list[Point]:
        """In a slanting line, one cell is not enough."""
        sides = {
            other in inside for other in neighbours(cell) if other in ground and other not in cut
        }
        return [middle(c) for c in [cell, *_all_round(cell) * (len(sides) < 2)] if c in cut]

    return Choke(post, [*map(middle, sorted(cut))], [*map(gap, way)], max(width, depth))


def _all_round(cell: Cell) -> list[Cell]:
    x, z = cell
    return [*neighbours(cell), (x + 1, z + 1), (x + 1, z - 1), (x - 1, z + 1), (x - 1, z - 1)]


def _steps(starts: Iterable[Cell], is_open: Callable[[Cell], bool]) -> dict[Cell, int]:
    found = dict.fromkeys(starts, 0)
    for cell in (queue := list(found)):
        for other in neighbours(cell):
            if other not in found and is_open(other):
                found[other] = found[cell] + 1
                queue.append(other)
    return found


def _least_cut(
    source: Iterable[Cell], around: dict[Cell, int], sinks: set[Cell], most: float
) -> set[Cell]:
    """As many separate walks lead out as there are cells in it (Menger). Empty if over `most`.

    A walk enters a cell (False) and leaves it (True). Each search may reroute the earlier walks.
    """
    home, came_from = dict.fromkeys(source), dict[Cell, Cell]()
    for _ in range(floor(most) + 1):
        parents: dict[tuple[Cell, bool], tuple[Cell, bool] | None] = {(c, True): None for c in home}
        for at in (queue := list(parents)):
            cell, leaving = at
            if leaving and cell in sinks:
                break
            if leaving:
                onward = [(c, False) for c in _all_round(cell) if c in around and c not in home]
                onward += [(cell, False)] * (cell in came_from)
            else:
                onward = [(came_from.get(cell, cell), True)]
            for each in (each for each in onward if each not in parents):
                parents[each] = at
                queue.append(each)
        else:
            return {c for c, leaving in parents if not leaving and (c, True) not in parents}
        while before := parents[at]:
            if not at[1] and before[0] == at[0]:
                del came_from[at[0]]
            elif not at[1]:
                came_from[at[0]] = before[0]
            at = before
    return set()
