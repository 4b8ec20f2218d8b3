"""Where the pieces of a wall go."""

from collections.abc import Iterator
from itertools import product
from math import ceil, floor

from rtsai.core.geometry import Point, Spot, distance, nearest_first
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.chokes import Choke
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.sight import View


def on_the_grid(spot: Spot, size: float, cell: float) -> Point:
    """The nearest middle of a footprint whose corner is on the building grid."""
    x, z = (floor((each - size / 2) / cell + 0.5) * cell + size / 2 for each in (spot.x, spot.z))
    return Point(x, z)


def wall_line(
    rules: Rules, view: View, kind: EntityType, choke: Choke | None, middle: Spot, length: float
) -> list[Point]:
    """The pieces that are still to be built: of a choke, or else across the way to the enemy."""
    size, lane = kind.size, rules.catalogue.lane
    squares: list[tuple[Spot, float]] = [(b, rules.types[b.type].size) for b in view.buildings]
    squares += ((node, node.size) for node in view.nodes if distance(node, middle) < 6 * rules.near)

    def is_clear(spot: Point, margin: float = 0) -> bool:
        return all(_apart(spot, at) >= (size + side) / 2 + margin - 1e-6 for at, side in squares)

    if choke is None:
        return list(filter(is_clear, _across(view, middle, length, size, rules.catalogue.cell)))
    count = ceil(choke.cell / size - 1e-6)
    offsets = [(step - (count - 1) / 2) * size for step in range(count)]

    def pieces(cells: list[Point]) -> list[Point]:
        spots = (Point(x + i, z + j) for x, z in cells for i, j in product(offsets, repeat=2))
        return list(dict.fromkeys(on_the_grid(spot, size, size) for spot in spots))

    free = list(filter(is_clear, pieces(choke.line)))
    squares = [each for each in squares if getattr(each[0], "type", None) not in rules.walls]
    gaps = [gap for gap in map(pieces, choke.gaps) if set(gap).issubset(free)] or [free]
    gap = next((gap for gap in gaps if all(is_clear(spot, lane) for spot in gap)), gaps[0])
    closed = (
        spot for spot in free if all(_apart(spot, at) >= max(lane, size) - 1e-6 for at in gap)
    )
    return nearest_first(closed, middle)


def _across(view: View, middle: Spot, length: float, size: float, cell: float) -> Iterator[Point]:
    enemy, (x, z) = view.enemy_start or view.base, on_the_grid(middle, size, cell)
    along_z = abs(enemy.x - view.base.x) >= abs(enemy.z - view.base.z)
    most = floor(length / size / 2)
    for step in sorted(range(-most, most + 1), key=abs):
        yield Point(x, z + step * size) if along_z else Point(x + step * size, z)


def _apart(one: Spot, other: Spot) -> float:
    return max(abs(one.x - other.x), abs(one.z - other.z))
