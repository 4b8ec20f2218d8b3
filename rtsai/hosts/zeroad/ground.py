"""Where one can walk. The game's scripts cannot ask its pathfinder, so this goes by the slopes."""

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

from rtsai.skirmish.host.services import Point

Tile = tuple[int, int]

STEEPEST_SLOPE = 1.0
RIM_TILES = 3
"""The border of the round map, which nobody may enter."""


class Ground:
    """The map's tiles, and which of them are joined to the players' starting places."""

    def __init__(
        self, metres: float, heights: Sequence[Sequence[float]], starts: Sequence[Point]
    ) -> None:
        self._side = len(heights) - 1
        self._metres_a_tile = metres / self._side
        middle = (self._side - 1) / 2
        level = set()
        for row, (south, north) in enumerate(pairwise(heights)):
            for column in range(self._side):
                corners = (*south[column : column + 2], *north[column : column + 2])
                slope = (max(corners) - min(corners)) / self._metres_a_tile
                inside = hypot(column - middle, row - middle) < self._side / 2 - RIM_TILES
                if inside and slope <= STEEPEST_SLOPE:
                    level.add((column, row))
        self._open = _joined(level, [self._tile(*start) for start in starts])

    def rows(self) -> list[str]:
        side = range(self._side)
        return ["".join("." if (x, z) in self._open else "#" for x in side) for z in side]

    def reachable(self, x: float, z: float) -> bool:
        return self._tile(x, z) in self._open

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


def _joined(level: set[Tile], seeds: list[Tile]) -> set[Tile]:
    reached = set(seeds)
    while seeds:
        x, z = seeds.pop()
        for tile in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
            if tile in level and tile not in reached:
                reached.add(tile)
                seeds.append(tile)
    return reached
