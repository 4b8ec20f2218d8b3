"""The lie of the land, which every player knows: where one can drive, and what can be seen."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from rtsai.hosts.sandbox import ground as grids
from rtsai.skirmish.host.services import Point

Tile = tuple[int, int]

EYE_HEIGHT = 80
"""The least at which the game has anything look out, in the units of its heights."""
REMEMBERED_ANSWERS = 1 << 16


def tile_of(x: float, z: float) -> Tile:
    return int(x), int(z)


class Ground:
    def __init__(self, land: Mapping[str, Any]) -> None:
        """`land` is the answer of that name from `link.js`."""
        self._heights: Sequence[Sequence[int]] = land["heights"]
        self._grid = grid = grids.Grid(len(land["rows"][0]), len(land["rows"]))
        self._ways = grids.Ground(grid, grids.cells_marked(grid, land["rows"], "."), seed=0)
        self.size = Point(grid.width, grid.height)
        self.starts = [Point(x + 0.5, z + 0.5) for x, z in land["starts"]]
        home = next(grid.plots(self._beside(tile_of(*self.starts[0]))))
        self._open = {(x, z) for x, z, _ in grid.plots(self._ways.region(home.x, home.z))}
        self.rows = [
            "".join(".#"[(x, z) not in self._open] for x in range(grid.width))
            for z in range(grid.height)
        ]
        self.oil = [(x, z) for x, z in land["oil"] if self._is_beside_open(x, z)]
        self._walk = lru_cache(REMEMBERED_ANSWERS)(self._walk_between)
        self._is_clear = lru_cache(REMEMBERED_ANSWERS)(self._no_hill_between)

    def is_open(self, tile: Tile) -> bool:
        return tile in self._open

    def walk(self, start: Point, goal: Point) -> float | None:
        """On wheels, and as if there were no buildings."""
        return self._walk(tile_of(*start), tile_of(*goal))

    def is_seen(self, tile: Tile, eyes: Iterable[tuple[Tile, float]]) -> bool:
        """Whether it is in the range of one of these, with no hill in the way.

        The game does not tell its scripts which tiles are lit.
        """
        x, z = tile
        if not (0 <= x < self.size.x and 0 <= z < self.size.z):
            return False
        return any(
            (x - i) ** 2 + (z - j) ** 2 < sight * sight and self._is_clear((i, j), tile)
            for (i, j), sight in eyes
        )

    def _no_hill_between(self, eye: Tile, tile: Tile) -> bool:
        (x, z), heights = eye, self._heights
        east, south = tile[0] - x, tile[1] - z
        first, steps = heights[z][x], max(abs(east), abs(south))
        rise = heights[tile[1]][tile[0]] - first
        return all(
            heights[round(z + south * part)][round(x + east * part)]
            <= first + EYE_HEIGHT + rise * part
            for part in (step / steps for step in range(1, steps))
        )

    def _walk_between(self, start: Tile, goal: Tile) -> float | None:
        return self._ways.length(self._beside(start), self._beside(goal))

    def _beside(self, tile: Tile) -> int:
        """The tile if one can stand on it, or else the free ones round it."""
        cell = self._grid.cell_at(*tile)
        return self._grid.cover(cell) & self._ways.free or self._ways.beside(cell)

    def _is_beside_open(self, x: int, z: int) -> bool:
        return any((x + i, z + j) in self._open for i in (-1, 0, 1) for j in (-1, 0, 1))
