"""Map files: a map that a designer draws, with its places and what stands on it at the start."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rtsai.core.errors import unknown
from rtsai.core.geometry import Point
from rtsai.core.located import DocumentError, Faults, Located, locate
from rtsai.core.reader import load, read
from rtsai.core.settings import Scalar, plain, setting
from rtsai.hosts.sandbox.ground import Grid, Plot, apart, cells_marked, plot_at
from rtsai.hosts.sandbox.maps import Map, Standing, drawn_map, marks_of
from rtsai.hosts.sandbox.rules import Building, Rules, rules_from
from rtsai.skirmish.view.places import BUILT_IN_PLACES

LONGEST_SIDE = 256
MOST_THINGS = 2000
"""Units and buildings, all counts added up."""
_HOW_TO_DRAW = (
    "Write the rows without spaces, under `rows: |`; without the bar, YAML joins the lines and"
    " drops those that begin with `#`"
)


def _lines(texts: tuple[str, ...]) -> tuple[str, ...]:
    rows = tuple(row for text in texts for line in text.splitlines() if (row := line.strip()))
    for z, row in enumerate(rows):
        if len(row.split()) > 1:
            raise ValueError(f"row {z} has a space in it. {_HOW_TO_DRAW}")
    return rows


@frozen
class Placement:
    """A building, or some units, that stand on the map when the match begins."""

    type: str = setting("The unit or building.", names="type")
    at: tuple[Scalar, ...] = setting("A place's name, or `[x, z]`.", one_or_more=True)
    seat: int | None = setting(
        "Its owner, from 1. Without one it is a creep, which stays put and fights everybody.",
        default=None,
        minimum=1,
        maximum=8,
    )
    count: int = setting("How many units.", default=1, minimum=1, maximum=100)


@frozen
class MapFile:
    """A map for the sandbox. A position is `[x, z]`: the column and the row, counted from 0."""

    rows: tuple[str, ...] = setting(
        "The cells, under `rows: |`: `.` ground, `#` rock, `~` water, `*` a point, a digit the"
        " start of that seat, and an item's initial one of its nodes.",
        one_or_more=True,
        convert=_lines,
    )
    places: dict[str, Point] = setting("Positions that plans can name.", factory=dict, most=200)
    things: tuple[Placement, ...] = setting("What stands at the start.", default=(), most=500)
    bare: tuple[int, ...] = setting(
        "The seats that begin with their `things` alone, without the rules' base and units.",
        default=(),
        one_or_more=True,
    )
    slots: tuple[Point, ...] = setting(
        "If there are any, a new building can stand only on one of these.", default=(), most=500
    )

    def position(self, thing: Placement) -> Point | None:
        match thing.at:
            case [float() | int() as x, float() | int() as z]:
                return Point(x, z)
            case [name]:
                return self.places.get(str(name))
        return None

    def problems(self) -> Faults:
        if fault := self._fault_of_shape():
            yield ("rows",), fault
            return
        seats = sorted(int(mark) for mark in "".join(self.rows) if mark in "12345678")
        if len(seats) < 2 or seats != list(range(1, len(seats) + 1)):
            found = ", ".join(map(str, seats)) or "none"
            yield ("rows",), f"needs the starts 1, 2 and so on, each once; it has {found}"
        for name, point in self.places.items():
            yield from self._off_the_map(point, "places", name)
        for index, point in enumerate(self.slots):
            yield from self._off_the_map(point, "slots", index)
        for index, thing in enumerate(self.things):
            if at := self.position(thing):
                yield from self._off_the_map(at, "things", index, "at")
            elif len(thing.at) == 1:
                yield ("things", index, "at"), unknown("place", str(thing.at[0]), self.places)
            else:
                yield ("things", index, "at"), "must be a place's name, or [x, z]"
            if thing.seat and thing.seat not in seats:
                yield ("things", index, "seat"), f"the rows have no start for seat {thing.seat}"
        for seat in set(self.bare).difference(thing.seat for thing in self.things):
            yield ("bare",), f"seat {seat} would begin with nothing; give it some `things`"
        if sum(thing.count for thing in self.things) > MOST_THINGS:
            yield ("things",), f"past the limit of {MOST_THINGS} units and buildings"

    def _fault_of_shape(self) -> str | None:
        if not self.rows:
            return "is empty"
        width = len(self.rows[0])
        if max(width, len(self.rows)) > LONGEST_SIDE:
            return f"past the limit of {LONGEST_SIDE} cells on a side"
        for z, row in enumerate(self.rows):
            if len(row) != width:
                return f"row {z} has {len(row)} cells, and row 0 has {width}. {_HOW_TO_DRAW}"
        return None

    def _off_the_map(self, point: Point, *path: str | int) -> Faults:
        width, depth = len(self.rows[0]), len(self.rows)
        if not (0 <= point.x < width and 0 <= point.z < depth):
            yield path, f"[{point.x:g}, {point.z:g}] is off the map, which is {width} by {depth}"


def read_map(path: Path, rules: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Check a map file against some rules, and return it as the plain data that a `Setup` holds."""
    data: dict[str, Any] = plain(_read_file(path, rules_from(rules)))
    return data


def map_from(source: Mapping[str, Any] | Path, rules: Rules) -> Map:
    """The map in a file, or in plain data."""
    if isinstance(source, Path):
        file = _read_file(source, rules)
    else:
        file = _read(locate(source, "map"), rules)
    things = [
        Standing(thing.seat and thing.seat - 1, thing.type, _plot(file, thing, rules))
        for thing in file.things
        for _ in range(thing.count)
    ]
    # Buildings go first, so that no unit has to make way for one.
    things.sort(key=lambda thing: not isinstance(rules.kind(thing.type), Building))
    return evolve(
        drawn_map(file.rows, rules.items),
        places=file.places,
        things=tuple(things),
        bare=tuple(seat - 1 for seat in file.bare),
        slots=tuple((int(x), int(z)) for x, z in file.slots),
    )


def _read_file(path: Path, rules: Rules) -> MapFile:
    """Only a file is refused for the name of a place, since a saved match must open as it is."""
    document = load(Located, path)
    file = _read(document, rules)
    if taken := [name for name in file.places if name in BUILT_IN_PLACES]:
        cause = "is built in, so no plan could name this place; choose another name"
        raise DocumentError(document.problem(("places", name), cause) for name in taken)
    return file


def _read(document: Located, rules: Rules) -> MapFile:
    file = read(MapFile, document, {"type": [k.id for k in (*rules.buildings, *rules.units)]})
    if faults := list(_faults(file, rules)):
        raise DocumentError(document.problem(*fault) for fault in faults)
    return file


def _plot(file: MapFile, thing: Placement, rules: Rules) -> Plot:
    kind, (x, z) = rules.kind(thing.type), file.position(thing) or (0, 0)
    return plot_at(int(x) + 0.5, int(z) + 0.5, kind.size if isinstance(kind, Building) else 1)


def _faults(file: MapFile, rules: Rules) -> Faults:
    """What is wrong with a map under these rules."""
    known = marks_of(rules.items)
    for z, row in enumerate(file.rows):
        if strange := [mark for mark in row if mark not in known]:
            yield ("rows",), f"row {z} has the mark {strange[0]!r}; the marks are {' '.join(known)}"
            return
    land = drawn_map(file.rows, rules.items)
    grid = Grid(len(land.rows[0]), len(land.rows))
    free = cells_marked(grid, land.rows, ".") & ~sum(grid.cover(plot) for _, plot in land.nodes)
    uncovered: dict[str | None, list[Plot]] = {}
    for item, plot in land.nodes:
        uncovered.setdefault(item.id, []).append(plot)

    def take(plot: Plot, item: str | None = None) -> bool:
        nonlocal free
        nodes = [at for at in uncovered.get(item, []) if not apart(at.x, at.z, plot)][:1]
        for node in nodes:
            uncovered[item].remove(node)
            free |= grid.cover(node)
        if fits := grid.holds(plot) and not grid.cover(plot) & ~free:
            free &= ~grid.cover(plot)
        return fits

    size = max(rules.building(race.base).size for race in rules.sides())
    for seat, (x, z, _) in enumerate(land.starts, 1):
        if seat not in file.bare and not take(plot_at(x + 0.5, z + 0.5, size)):
            yield ("rows",), f"seat {seat}'s base needs {size} by {size} cells of ground"
    for index, thing in enumerate(file.things):
        if not isinstance(kind := rules.kind(thing.type), Building):
            if kind.moves == "water" and "~" not in "".join(file.rows):
                yield ("things", index, "type"), f"a {thing.type} needs water, and there is none"
        elif thing.count > 1:
            yield ("things", index, "count"), "only one building can stand in one place"
        elif not take(_plot(file, thing, rules), kind.stands_on):
            yield ("things", index, "at"), f"there is no room for a {thing.type} here"
