"""A rectangle of hexes with pointed tops, in which the odd rows are shifted half a hex right."""

from collections.abc import Sequence
from typing import NamedTuple

from rtsai.missions.areas import Area, Ground, within_steps


class Hex(NamedTuple):
    """Counted from 0, from the top left."""

    column: int
    row: int

    def __str__(self) -> str:
        return f"[{self.column}, {self.row}]"


class HexMap:
    """`Areas` that are numbered row by row."""

    def __init__(self, costs: Sequence[Sequence[int | None]]) -> None:
        self.width, self.height = len(costs[0]), len(costs)
        self._costs = [cost for row in costs for cost in row]
        self._neighbours = [self._touching(self.hex(area)) for area in range(len(self._costs))]
        self._discs: dict[tuple[Area, int], frozenset[Area]] = {}

    def __len__(self) -> int:
        return len(self._costs)

    def neighbours(self, area: Area) -> Sequence[Area]:
        return self._neighbours[area]

    def cost(self, area: Area) -> int | None:
        return self._costs[area]

    def contains(self, at: Hex) -> bool:
        return 0 <= at.column < self.width and 0 <= at.row < self.height

    def area(self, at: Hex) -> Area:
        return at.row * self.width + at.column

    def hex(self, area: Area) -> Hex:
        return Hex(area % self.width, area // self.width)

    def disc(self, centre: Area, radius: int) -> frozenset[Area]:
        """The hexes within a radius, whatever lies between."""
        if (centre, radius) not in self._discs:
            flat = Ground(self.neighbours, lambda _area: 1)
            self._discs[centre, radius] = frozenset(within_steps(flat, centre, radius))
        return self._discs[centre, radius]

    def _touching(self, at: Hex) -> tuple[Area, ...]:
        left = at.row % 2 - 1
        offsets = (1, 0), (left + 1, 1), (left, 1), (-1, 0), (left, -1), (left + 1, -1)
        around = (Hex(at.column + right, at.row + down) for right, down in offsets)
        return tuple(self.area(beside) for beside in around if self.contains(beside))
