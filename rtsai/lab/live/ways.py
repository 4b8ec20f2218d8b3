"""Where a unit can get to, by the ground alone. Buildings may still be in its way."""

from collections.abc import Sequence

from rtsai.core.geometry import Spot
from rtsai.hosts.sandbox.ground import Grid, Ground, cells_marked
from rtsai.skirmish.host.catalogue import Moves


class Ways:
    def __init__(self, rows: Sequence[str]) -> None:
        self._grid = grid = Grid(len(rows[0]), len(rows))
        free: dict[Moves, int] = {
            "ground": cells_marked(grid, rows, "."),
            "water": cells_marked(grid, rows, "~"),
            "air": grid.whole,
        }
        self._grounds = {moves: Ground(grid, cells, 0) for moves, cells in free.items()}

    def bears(self, moves: Moves, at: Spot) -> bool:
        """Whether such a unit could be there."""
        return bool(self._grounds[moves].free & self._cell(at))

    def is_beside_land(self, at: Spot) -> bool:
        return bool(self._grounds["ground"].free & self._grid.grown(self._cell(at)))

    def leads(self, moves: Moves, start: Spot, goal: Spot) -> bool:
        """Whether such a unit can get to the goal, or beside it."""
        x, z, _ = self._grid.cell_at(start.x, start.z)
        return bool(self._grounds[moves].region(x, z) & self._grid.grown(self._cell(goal)))

    def _cell(self, at: Spot) -> int:
        return self._grid.cover(self._grid.cell_at(at.x, at.z))
