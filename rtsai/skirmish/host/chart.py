"""The map's islands, seas and beaches, worked out once from the host's `water_map`."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from math import floor
from typing import NamedTuple

from rtsai.core.errors import HostError
from rtsai.core.geometry import Point, Spot
from rtsai.skirmish.host.catalogue import Moves

MARKS: dict[Moves, str] = {"ground": ".=", "water": "~="}
BESIDE = 2
"""The squared distance of a diagonal neighbour, in cells."""
Cell = tuple[int, int]


class Beach(NamedTuple):
    """Ground beside water."""

    x: float
    z: float
    mooring: Point
    island: int
    sea: int


class Chart:
    """An island is all the ground that one walk can cover, and a sea is the same for a ship."""

    def __init__(self, rows: Sequence[str], size: Point, spacing: float) -> None:
        """`spacing` is about the distance between two beaches on one coast."""
        if len({len(row) for row in rows}) != 1 or not rows[0] or set("".join(rows)) - set(".~=#"):
            raise HostError("water_map() must give rows of equal length, made of . ~ = and #")
        self._width, self._depth = size.x / len(rows[0]), size.z / len(rows)
        self._spacing = spacing
        self._regions = {moves: _label(rows, marks) for moves, marks in MARKS.items()}
        self._near: dict[tuple[Moves, Cell, int], frozenset[int]] = {}

    def region(self, moves: Moves, spot: Spot) -> int | None:
        """The number of the island or the sea that a spot is on, or else beside."""
        found = self._regions[moves].get(self._cell(spot))
        return found or min(self._around(moves, spot, BESIDE), default=None)

    def island(self, spot: Spot) -> int | None:
        return self.region("ground", spot)

    def joins(self, moves: Moves, start: Spot, goal: Spot, within: float = 0) -> bool:
        """Whether a unit can get that close to the goal by itself, as far as the chart shows."""
        if moves == "air" or (here := self.region(moves, start)) is None:
            return True
        reach = floor((within / max(self._width, self._depth)) ** 2)
        return here in self._around(moves, goal, max(reach, BESIDE))

    def ferries(self, moves: Moves, start: int | None, goal: int | None) -> bool:
        """Whether a transport that moves so can serve both of two islands."""
        if start is None or goal is None:
            return False
        return moves == "air" or (moves == "water" and bool(self.seas(start) & self.seas(goal)))

    def seas(self, island: int | None) -> set[int]:
        return {beach.sea for beach in self.beaches(island)}

    def beaches(self, island: int | None) -> list[Beach]:
        return self._coasts.get(island, [])

    def harbours(self, island: int | None) -> list[Beach]:
        """Its beaches on the largest of its seas, since a ship in a pond is of no use."""
        sea = max(sorted(self.seas(island)), key=self._sea_sizes.__getitem__, default=None)
        return [beach for beach in self.beaches(island) if beach.sea == sea]

    @cached_property
    def _sea_sizes(self) -> Counter[int]:
        return Counter(self._regions["water"].values())

    @cached_property
    def _coasts(self) -> dict[int | None, list[Beach]]:
        seas, spaced = self._regions["water"], dict[object, Beach]()
        for cell, island in self._regions["ground"].items():
            for water in neighbours(cell):
                if sea := seas.get(water):
                    x, z = self._middle(cell)
                    stretch = island, sea, x // self._spacing, z // self._spacing
                    spaced.setdefault(stretch, Beach(x, z, self._middle(water), island, sea))
        coasts: dict[int | None, list[Beach]] = {}
        for beach in spaced.values():
            coasts.setdefault(beach.island, []).append(beach)
        return coasts

    def _around(self, moves: Moves, spot: Spot, squared: int) -> frozenset[int]:
        x, z = cell = self._cell(spot)
        if (key := (moves, cell, squared)) not in self._near:
            regions, most = self._regions[moves], floor(squared**0.5)
            steps = range(-most, most + 1)
            cells = ((x + i, z + j) for i in steps for j in steps if i * i + j * j <= squared)
            self._near[key] = frozenset(filter(None, map(regions.get, cells)))
        return self._near[key]

    def _cell(self, spot: Spot) -> Cell:
        return floor(spot.x / self._width), floor(spot.z / self._depth)

    def _middle(self, cell: Cell) -> Point:
        return Point((cell[0] + 0.5) * self._width, (cell[1] + 0.5) * self._depth)


def _label(rows: Sequence[str], marks: str) -> dict[Cell, int]:
    """Each cell that has one of the marks, with the number of its region, from 1."""
    cells = [(x, z) for z, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks]
    labels, count = dict.fromkeys(cells, 0), 0
    for first in cells:
        if not labels[first]:
            labels[first] = count = count + 1
            found = [first]
            while found:
                for cell in neighbours(found.pop()):
                    if labels.get(cell) == 0:
                        labels[cell] = count
                        found.append(cell)
    return labels


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, z = cell
    return (x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)
