"""Where one can walk and sail. The game's scripts cannot ask its pathfinder, so this goes by the
slopes and the depth of the water.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import dist, hypot

from rtsai.skirmish.host.services import Point

Tile = tuple[int, int]

STEEPEST_SLOPE = 1.0
WADING_METRES = 2.0
DRAUGHT_METRES = 1.0
"""The depths up to which units walk, and from which ships sail."""
RIM_TILES = 3
"""The border of the round map, which nobody may enter."""


class Ground:
    """The map's water, and the tiles that are joined to a starting place or to a beach."""

    def __init__(
        self, metres: float, heights: Sequence[Sequence[float]], starts: Sequence[Point]
    ) -> None:
        """`heights` are those of the tiles' corners, above the water."""
        self._side = len(heights) - 1
        self._metres_a_tile = metres / self._side
        middle = (self._side - 1) / 2
        level, self._water = set(), set()
        for row, (south, north) in enumerate(pairwise(heights)):
            for column in range(self._side):
                if hypot(column - middle, row - middle) >= self._side / 2 - RIM_TILES:
                    continue
                corners = (*south[column : column + 2], *north[column : column + 2])
                slope = (max(corners) - min(corners)) / self._metres_a_tile
                depth = -sum(corners) / len(corners)
                if slope <= STEEPEST_SLOPE and depth <= WADING_METRES:
                    level.add((column, row))
                if depth >= DRAUGHT_METRES:
                    self._water.add((column, row))
        self._beaches = sorted(t for t in level if not self._water.isdisjoint(_beside(t)))
        self._open = _joined(level, [*(self._tile(*start) for start in starts), *self._beaches])

    def rows(self) -> list[str]:
        """`.` is where units walk, `~` where ships sail, `=` both and `#` neither."""
        side = range(self._side)
        return [
            "".join("#.~="[((x, z) in self._open) + 2 * ((x, z) in self._water)] for x in side)
            for z in side
        ]

    def reachable(self, x: float, z: float) -> bool:
        return self._tile(x, z) in self._open

    def beaches(self, start: Point) -> list[Point]:
        """The water's edge that can be walked to from `start`, the nearest first."""
        land = _joined(self._open, [self._tile(*start)])
        points = (self._middle(tile) for tile in self._beaches if tile in land)
        return sorted(points, key=lambda point: dist(point, start))

    def plugs_a_pass(self, centre: Point, size: float) -> bool:
        """Whether a building here would touch cliffs in two places, and so part the ground."""
        reach = size / 2 + self._metres_a_tile
        west, south = self._tile(centre.x - reach, centre.z - reach)
        east, north = self._tile(centre.x + reach, centre.z + reach)
        ring = [
            *((x, south) for x in range(west, east)),
            *((east, z) for z in range(south, north)),
            *((x, north) for x in range(east, west, -1)),
            *((west, z) for z in range(north, south, -1)),
        ]
        opens = [tile in self._open for tile in ring]
        return sum(opens[index - 1] and not here for index, here in enumerate(opens)) > 1

    def _tile(self, x: float, z: float) -> Tile:
        return int(x // self._metres_a_tile), int(z // self._metres_a_tile)

    def _middle(self, tile: Tile) -> Point:
        return Point(*((number + 0.5) * self._metres_a_tile for number in tile))


def _beside(tile: Tile) -> tuple[Tile, ...]:
    x, z = tile
    return (x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)


def _joined(level: set[Tile], seeds: list[Tile]) -> set[Tile]:
    reached = set(seeds)
    while seeds:
        for tile in _beside(seeds.pop()):
            if tile in level and tile not in reached:
                reached.add(tile)
                seeds.append(tile)
    return reached
