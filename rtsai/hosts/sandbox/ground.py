"""The grid and the ways across it.

A set of cells is one integer with a bit for each cell, so a step of a flood fill over the whole
map is a handful of shifts. That is what makes pathfinding cheap in pure Python.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import floor, hypot, isqrt, sqrt
from typing import NamedTuple, Protocol

from rtsai.core.geometry import Point

DIAGONAL = sqrt(2)
MOST_FLOODS = 400
"""How many flood fills are remembered before all are forgotten."""


class Square(Protocol):
    """Anything that covers `size` by `size` cells, from the corner `x`, `z`."""

    @property
    def x(self) -> int: ...
    @property
    def z(self) -> int: ...
    @property
    def size(self) -> int: ...


class Plot(NamedTuple):
    x: int
    z: int
    size: int = 1


class Step(NamedTuple):
    x: int
    z: int
    length: float


def plot_at(x: float, z: float, size: int = 1) -> Plot:
    """The square of the grid whose centre is nearest to a position."""
    return Plot(floor(x - size / 2 + 0.5), floor(z - size / 2 + 0.5), size)


def centre_of(square: Square) -> Point:
    return Point(square.x + square.size / 2, square.z + square.size / 2)


def apart(x: int, z: int, square: Square) -> int:
    """The squared distance from a cell to the nearest cell of a square."""
    dx, dz = square.x - x, square.z - z
    if (last := square.size - 1) > 0:
        dx = dx if dx > 0 else dx + last if dx < -last else 0
        dz = dz if dz > 0 else dz + last if dz < -last else 0
    return dx * dx + dz * dz


def between(one: Square, other: Square) -> int:
    """The squared distance between the nearest cells of two squares."""
    last = one.size - 1
    if last:
        other = Plot(other.x - last, other.z - last, other.size + last)
    return apart(one.x, one.z, other)


def toss(seed: int, a: int, b: int) -> int:
    """A number for breaking ties that favours no seat and no direction, and keeps no state."""
    mixed = (a * 0x9E3779B1 + b * 0x85EBCA77 + seed * 0xC2B2AE3D) & 0xFFFFFFFF
    return ((mixed ^ mixed >> 15) * 0x2C1B3C6D & 0xFFFFFFFF) >> 12


class Grid:
    """Turns cells into bits. An unused border keeps a shift from wrapping around the map."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.stride = width + 1
        self.whole = sum(((1 << width) - 1) << self.bit(0, z) for z in range(height))
        self._discs: dict[tuple[int, int, int, float], int] = {}

    def bit(self, x: int, z: int) -> int:
        return (z + 1) * self.stride + x + 1

    def holds(self, square: Square) -> bool:
        return (
            0 <= square.x <= self.width - square.size and 0 <= square.z <= self.height - square.size
        )

    def cell_at(self, x: float, z: float) -> Plot:
        """The cell of a position, or the nearest one on the map."""
        return Plot(int(min(max(x, 0), self.width - 1)), int(min(max(z, 0), self.height - 1)))

    def cover(self, square: Square) -> int:
        row = (1 << square.size) - 1
        cells = 0
        for _ in range(square.size):
            cells = cells << self.stride | row
        return cells << self.bit(square.x, square.z)

    def grown(self, cells: int) -> int:
        """The cells with their eight neighbours."""
        cells |= cells << 1 | cells >> 1
        return (cells | cells << self.stride | cells >> self.stride) & self.whole

    def disc(self, square: Square, radius: float) -> int:
        """The cells within `radius` of a square."""
        key = (square.x, square.z, square.size, radius)
        if (cells := self._discs.get(key)) is None:
            cells, last = 0, square.size - 1
            first_row = max(square.z - int(radius), 0)
            for z in range(first_row, min(square.z + last + int(radius) + 1, self.height)):
                half = isqrt(int(radius * radius) - apart(square.x, z, square))
                left, right = max(square.x - half, 0), min(square.x + last + half + 1, self.width)
                cells |= ((1 << right - left) - 1) << self.bit(left, z)
            self._discs[key] = cells
        return cells

    def plots(self, cells: int) -> Iterator[Plot]:
        while cells:
            lowest = cells & -cells
            z, x = divmod(lowest.bit_length() - 1, self.stride)
            yield Plot(x - 1, z - 1)
            cells ^= lowest


def cells_marked(grid: Grid, rows: Sequence[str], mark: str) -> int:
    """The cells that are ground (`.`), rock (`#`) or water (`~`)."""
    bits = str.maketrans({each: "01"[each == mark] for each in ".#~"})
    return sum(int(row.translate(bits)[::-1], 2) << grid.bit(0, z) for z, row in enumerate(rows))


class _Flood(NamedTuple):
    gap: int
    """How many cells short of its goal a walk ends."""
    within: list[int]
    """The cells within 0, 1, 2... steps of the end, as far as anybody has asked."""


class Ground:
    """The ways over one layout of free cells. Its caches never change an answer."""

    def __init__(self, grid: Grid, free: int, seed: int) -> None:
        self.grid, self.free, self._seed = grid, free, seed
        self._regions: list[int] = []
        self._floods: dict[tuple[int, int, int, int], _Flood] = {}
        self._steps: dict[tuple[int, int, int, int, int], Step | None] = {}
        self._gaps: dict[tuple[int, int, int, int, int], int] = {}

    def beside(self, square: Square) -> int:
        """The free cells in and around a square."""
        return self.grid.grown(self.grid.cover(square)) & self.free

    def region(self, x: int, z: int) -> int:
        """All that can be reached from a free cell."""
        return self._regions[self._region_number(self.grid.bit(x, z))]

    def gap(self, x: int, z: int, goal: Square) -> int:
        """How many cells short of the goal a walk from here ends: 1 is beside it."""
        key = (x, z, goal.x, goal.z, goal.size)
        if (gap := self._gaps.get(key)) is None:
            gap = self._gaps[key] = self._flood(self.grid.bit(x, z), goal).gap
        return gap

    def step(self, x: int, z: int, goal: Square) -> Step | None:
        """The next step towards a goal; None when there is no getting nearer."""
        key = (x, z, goal.x, goal.z, goal.size)
        try:
            return self._steps[key]
        except KeyError:
            step = self._steps[key] = self._choose_step(x, z, goal)
            return step

    def length(self, start: int, goal: int) -> float | None:
        """The walk between two sets of cells, to within about a tenth."""
        steps, stride = 0, self.grid.stride
        while not start & goal:
            wider = self._spread(start)
            if wider == start:
                return None
            # Allowing diagonals on two steps in five spreads as an octagon, close to a circle.
            if steps % 5 % 2:
                across = (start << 1 | start >> 1) & self.free
                wider |= (across << stride | across >> stride) & self.free
            start, steps = wider, steps + 1
        return float(steps)

    def _spread(self, cells: int) -> int:
        stride = self.grid.stride
        return (cells | cells << 1 | cells >> 1 | cells << stride | cells >> stride) & self.free

    def _region_number(self, bit: int) -> int:
        for number, region in enumerate(self._regions):
            if region >> bit & 1:
                return number
        region = 1 << bit
        while (wider := self._spread(region) | region) != region:
            region = wider
        self._regions.append(region)
        return len(self._regions) - 1

    def _flood(self, bit: int, goal: Square) -> _Flood:
        number = self._region_number(bit)
        key = (number, goal.x, goal.z, goal.size)
        if key not in self._floods:
            if len(self._floods) >= MOST_FLOODS:
                self._floods.clear()
                self._steps.clear()
                self._gaps.clear()
            gap, cells, region = 0, self.grid.cover(goal), self._regions[number]
            while not cells & region:
                gap, cells = gap + 1, self.grid.grown(cells)
            self._floods[key] = _Flood(gap, [cells & region])
        return self._floods[key]

    def _choose_step(self, x: int, z: int, goal: Square) -> Step | None:
        """Of the steps that shorten the walk, the one nearest to the straight line."""
        bit, stride, free = self.grid.bit(x, z), self.grid.stride, self.free
        within = self._flood(bit, goal).within
        here = 1 << bit
        while not within[-1] & here:
            within.append(self._spread(within[-1]))
        away = bisect_left(within, 1, key=here.__and__)
        if away == 0:
            return None
        nearer = within[away - 1]
        across = [dx for dx in (-1, 1) if nearer >> bit + dx & 1]
        along = [dz for dz in (-1, 1) if nearer >> bit + dz * stride & 1]
        steps = [Step(x + dx, z, 1.0) for dx in across] + [Step(x, z + dz, 1.0) for dz in along]
        if len(steps) == 1:
            return steps[0]
        corners = within[away - 2] if away > 1 else free & within[0]
        steps += [
            Step(x + dx, z + dz, DIAGONAL)
            for dx in across
            for dz in along
            if corners >> bit + dx + dz * stride & 1
        ]
        half = (goal.size - 1) / 2
        return min(
            steps,
            key=lambda to: (
                round(to.length + hypot(goal.x + half - to.x, goal.z + half - to.z), 6),
                -to.length,
                toss(self._seed, bit, to.z * stride + to.x),
            ),
        )
