"""Maps: drawn by hand as rows of text, or made from a seed and the same for every seat."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import atan2, cos, floor, hypot, pi, sin, tau
from random import Random
from typing import NamedTuple

from attrs import field, frozen

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.geometry import Point
from rtsai.hosts.sandbox.ground import Grid, Ground, Plot, cells_marked
from rtsai.hosts.sandbox.rules import Item

CLEARING = 11
"""Cells around a starting position that hold no rock. The map's edge is further off, too."""
FIELD_CLEARING = 3
"""Cells around a node that hold no rock."""
NODE_DISTANCE = 5.5
"""Cells from a starting position to its own nodes: too few for a barracks to get in between."""
FIELD_RADIUS = 4.5
"""Cells from the middle of an outlying field to its nodes, which leaves room for a base."""
NEIGHBOURS = 30
"""The fewest cells between two starting positions. A map grows to keep them."""
ISLAND, ISLET = 16, 8
"""The mean radius of a seat's island, and of an outlying field's."""
STRAIT = 14
"""The mean width of the water between those two."""
RIM, PASS = CLEARING + 2, 8
"""The radius of the rock round a basin, and about the width of the way in."""
MOST_DRAWS = 200
"""How many maps are drawn in search of one on which everything can be reached."""


@frozen
class MapKind:
    radius: int
    """Cells from the middle of the map to a starting position."""
    rocks: int
    """Ridges of rock for each seat."""
    ridge: int
    """The greatest length of a ridge, in cells."""
    islands: bool = False
    rim: bool = False
    """Whether rock rings each base, but for one way in."""


MAPS = {
    "plains": MapKind(radius=24, rocks=7, ridge=6),
    "arena": MapKind(radius=16, rocks=3, ridge=3),
    "canyons": MapKind(radius=28, rocks=14, ridge=16),
    "steppe": MapKind(radius=38, rocks=12, ridge=6),
    "basins": MapKind(radius=27, rocks=3, ridge=5, rim=True),
    "islands": MapKind(radius=27, rocks=0, ridge=0, islands=True),
}


class Standing(NamedTuple):
    """A unit or a building that is there at the start."""

    seat: int | None
    """From 0. None for a creep."""
    type: str
    plot: Plot


@frozen
class Map:
    rows: tuple[str, ...]
    starts: tuple[Plot, ...]
    nodes: tuple[tuple[Item, Plot], ...]
    places: Mapping[str, Point] = field(factory=dict)
    things: tuple[Standing, ...] = ()
    bare: tuple[int, ...] = ()
    """The seats that are given no base and no units."""
    slots: tuple[tuple[int, int], ...] = ()
    points: tuple[Plot, ...] = ()


def marks_of(items: Sequence[Item]) -> list[str]:
    return [*".#~*12345678", *dict.fromkeys(item.id[0] for item in items)]


def drawn_map(drawing: Sequence[str], items: Sequence[Item]) -> Map:
    """Read rows, which have the marks that a map file has."""
    if len({len(row) for row in drawing}) != 1:
        raise RtsaiError("a map needs rows of equal length")
    marks = [(mark, Plot(x, z)) for z, row in enumerate(drawing) for x, mark in enumerate(row)]
    initials, known = {item.id[0]: item for item in reversed(items)}, marks_of(items)
    for mark, _ in marks:
        if mark not in known:
            raise RtsaiError(unknown("map mark", mark, known))
    return Map(
        tuple("".join(mark if mark in "#~" else "." for mark in row) for row in drawing),
        tuple(plot for mark, plot in sorted(marks) if mark.isdigit()),
        tuple((initials[mark], plot) for mark, plot in marks if mark in initials),
        points=tuple(plot for mark, plot in marks if mark == "*"),
    )


def seeded_map(
    name: str, seats: int, items: Sequence[Item], seed: int, points: bool = False
) -> Map:
    """One seat's share of the map, turned around the middle for each of the others."""
    if name not in MAPS:
        raise RtsaiError(f"unknown map {name!r}; the sandbox has {', '.join(MAPS)} and map files")
    dice = Random(f"{name} {seed}")
    for _ in range(MOST_DRAWS):
        survey = (_Islands if MAPS[name].islands else _Survey)(MAPS[name], seats, dice)
        if survey.is_playable(drawn := survey.draw(items, points)):
            return drawn
    raise RtsaiError(f"no {name} map for {seats} factions leaves all their nodes within reach")


class _Survey:
    """Draws one candidate map. Points are complex numbers, with 0 in the middle of the map."""

    def __init__(self, kind: MapKind, seats: int, dice: Random) -> None:
        self.kind, self.seats, self.dice = kind, seats, dice
        self.radius, self.side = self.measures()
        self.bearing = self.between(0, tau)
        self.outlying = 0j
        """The middle of the outlying field, once its nodes have been drawn."""

    def measures(self) -> tuple[int, int]:
        """The distance from the middle to a start, and the side of the map."""
        radius = max(self.kind.radius, round(NEIGHBOURS / 2 / sin(pi / self.seats)))
        return radius, 2 * (radius + CLEARING + 1)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.dice.random()

    def for_each_seat(self, point: complex) -> Iterator[Plot]:
        for seat in range(self.seats):
            turned = point * _polar(1, self.bearing + tau * seat / self.seats)
            yield Plot(floor(self.side / 2 + turned.real), floor(self.side / 2 + turned.imag))

    def draw(self, items: Sequence[Item], with_points: bool) -> Map:
        starts = tuple(self.for_each_seat(self.radius))
        nodes = {plot: item for item, at in self.nodes(items) for plot in self.for_each_seat(at)}
        points = tuple(self.points()) if with_points else ()
        rows = tuple(map("".join, self.cells(starts, [*nodes, *points])))
        return Map(rows, starts, tuple((item, plot) for plot, item in nodes.items()), points=points)

    def points(self) -> Iterator[Plot]:
        """One in the middle, one before each base and one in each outlying field."""
        if not self.kind.islands:
            yield Plot(self.side // 2, self.side // 2)
        yield from self.for_each_seat(self.radius - _polar(CLEARING, self.between(-1, 1)))
        yield from self.for_each_seat(self.outlying)

    def cells(self, starts: Sequence[Plot], nodes: Sequence[Plot]) -> list[list[str]]:
        grid = Grid(self.side, self.side)
        kept = 0
        for start in starts:
            kept |= grid.disc(start, CLEARING)
        for node in nodes:
            kept |= grid.disc(node, FIELD_CLEARING)
        rows = [["."] * self.side for _ in range(self.side)]
        for point in self.ridges():
            for plot in filter(grid.holds, self.for_each_seat(point)):
                for x, z, _ in grid.plots(grid.grown(grid.cover(plot)) & ~kept):
                    rows[z][x] = "#"
        return rows

    def is_playable(self, drawn: Map) -> bool:
        grid = Grid(self.side, self.side)
        nodes = [plot for _, plot in drawn.nodes]
        ground = Ground(grid, cells_marked(grid, drawn.rows, ".") & ~sum(map(grid.cover, nodes)), 0)
        region = ground.region(drawn.starts[0].x, drawn.starts[0].z)
        return all(ground.beside(plot) & region for plot in (*drawn.starts, *nodes, *drawn.points))

    def nodes(self, items: Sequence[Item]) -> Iterator[tuple[Item, complex]]:
        """An arc behind the base, and a ring between it and the next base."""
        row = [item for item in items for _ in range(item.nodes)]
        arc = self.between(0.9, 1.1) * min(0.45 * len(row), 4.4)
        facing = self.between(-0.5, 0.5)
        self.outlying = _polar(self.radius * self.between(0.85, 1.1), pi / self.seats)
        self.outlying *= _polar(1, self.between(-0.5, 0.5) / self.seats**1.5)
        for number, item in enumerate(row):
            share = (number + 0.5) / len(row)
            yield item, self.radius + _polar(NODE_DISTANCE, facing + arc * (share - 0.5))
            yield item, self.outlying + _polar(FIELD_RADIUS, facing + tau * share)

    def ridges(self) -> Iterator[complex]:
        if self.kind.rim:
            way_in, gap = pi + self.between(-0.6, 0.6), (PASS / 2 + 1) / RIM
            for step in range(100):
                yield self.radius + _polar(RIM, way_in + gap + (tau - 2 * gap) * step / 99)
        for _ in range(max(self.kind.rocks * 2 // self.seats, 2)):
            point = _polar(self.side * 0.6 * self.dice.random() ** 0.5, self.between(0, tau))
            heading = self.between(0, tau)
            for _ in range(1 + int(self.between(0, self.kind.ridge))):
                yield point
                heading += self.between(-0.4, 0.4)
                point += _polar(1, heading)


class _Islands(_Survey):
    """An island for each seat and a small one for each outlying field, in one sea."""

    def measures(self) -> tuple[int, int]:
        radius = round((ISLAND + STRAIT + ISLET) / 2 / sin(pi / 2 / self.seats))
        radius = max(self.kind.radius, radius)
        return radius, 2 * (radius + ISLAND + 6)

    def cells(self, starts: Sequence[Plot], nodes: Sequence[Plot]) -> list[list[str]]:
        grid, rows = Grid(self.side, self.side), [["~"] * self.side for _ in range(self.side)]
        for middle, radius in ((complex(self.radius), ISLAND), (self.outlying, ISLET)):
            capes = [(count, self.between(0, tau)) for count in (3, 5)]
            for seat, (x, z, _) in enumerate(self.for_each_seat(middle)):
                turn = self.bearing + tau * seat / self.seats
                for dx, dz in product(range(-2 * radius, 2 * radius + 1), repeat=2):
                    angle = atan2(dz, dx) - turn
                    coast = radius * (1 + sum(sin(n * angle + at) / 4 / n for n, at in capes))
                    if hypot(dx, dz) <= coast and grid.holds(Plot(x + dx, z + dz)):
                        rows[z + dz][x + dx] = "."
        return rows

    def is_playable(self, drawn: Map) -> bool:
        grid = Grid(self.side, self.side)
        ground = Ground(grid, cells_marked(grid, drawn.rows, "."), 0)
        middles = [*drawn.starts, *self.for_each_seat(self.outlying)]
        return len({ground.region(x, z) for x, z, _ in middles}) == len(middles)


def _polar(length: float, angle: float) -> complex:
    return complex(length * cos(angle), length * sin(angle))
