"""Reading a scenario, and finding all that would stop it from being played."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from attrs import evolve

from rtsai.core.located import (
    DocumentError,
    Faults,
    FieldPath,
    Problem,
    SourceLocation,
    collecting,
    locate,
)
from rtsai.core.reader import load, read
from rtsai.core.settings import plain
from rtsai.hosts.demos.missions.hexes import Hex
from rtsai.hosts.demos.missions.scenario import MOST_HEXES_ACROSS, Scenario
from rtsai.missions.areas import spread

FEWEST_SEEDED_ACROSS = 10
MOST_SEEDED_FACTIONS = 4
SEEDED_HEXES_A_UNIT = 4
_DRAWN_ONLY = "needs a map drawn in `hexes`; on a seeded map the seed places everything"


def load_scenario(path: str | PathLike[str]) -> Scenario:
    """Read a scenario file. A `DocumentError` lists all that is wrong with it."""
    return check_scenario(load(Scenario, Path(path)))


def check_scenario(scenario: Scenario) -> Scenario:
    """The scenario with its kinds of unit spelled as in its rules, or a `DocumentError`."""
    faults, problems = list(_names(scenario)), list(_drawing(scenario))
    if not scenario.hexes:
        faults += _seeded(scenario)
    elif not problems:
        faults += _placed(scenario)
    problems += [scenario.origin.problem(path, message) for path, message in faults]
    with collecting(problems):
        data = locate(plain(scenario), scenario.origin)
        respelled = read(Scenario, data, {"unit": scenario.rules.units})
    if problems:
        raise DocumentError(sorted(problems, key=lambda p: (p.place.line, p.place.column)))
    return evolve(respelled, origin=scenario.origin)


def _names(scenario: Scenario) -> Faults:
    ids = [side.id for side in scenario.factions]
    if len(ids) < 2:
        yield ("factions",), f"a game needs at least two, not {len(ids)}"
    for seat, id in enumerate(ids):
        if not id.strip() or not id.isprintable():
            yield ("factions", seat, "id"), "must be a name on one line"
        elif id in ids[:seat]:
            yield ("factions", seat, "id"), f"there is already a faction {id!r}"
    if not scenario.rules.units:
        yield ("rules", "units"), "must have at least one kind"
    for letter in scenario.terrain:
        if len(letter) != 1 or letter.isspace():
            yield ("terrain", letter), "must be one letter or sign"


def _drawing(scenario: Scenario) -> Iterator[Problem]:
    """Faults in the picture of the map, each at the line of its own row."""
    rows, legend = scenario.rows(), scenario.legend()
    if scenario.hexes and not rows:
        yield scenario.origin.problem(("hexes",), "has no rows")
    elif rows and max(len(rows), *map(len, rows)) > MOST_HEXES_ACROSS:
        yield scenario.origin.problem(("hexes",), f"past the limit of {MOST_HEXES_ACROSS} across")
        return
    elif len(rows) == 1 and _is_folded(scenario):
        cause = "is a single row; write `hexes: |` so that YAML keeps the lines apart"
        yield scenario.origin.problem(("hexes",), cause)
        return
    widths = [len(row) for row in rows]
    usual = max(widths, key=widths.count, default=0)
    known = ", ".join(f"{letter} ({terrain.name})" for letter, terrain in legend.items())
    for index, (row, place) in enumerate(zip(rows, _row_places(scenario), strict=True)):
        if len(row) != usual:
            yield Problem(place, ("hexes", index), f"has {len(row)} hexes, and others {usual}")
        for letter in dict.fromkeys(letter for letter in row if letter not in legend):
            cause = f"unknown terrain {letter!r} at {Hex(row.index(letter), index)}"
            yield Problem(place, ("hexes", index), f"{cause}; choose from {known}")


def _is_folded(scenario: Scenario) -> bool:
    """Whether the map is one line of plain text though its capitals are on several rows."""
    written = scenario.origin.get("hexes")
    below = any(side.capital and side.capital.row > 0 for side in scenario.factions)
    return below and written is not None and isinstance(written.value, str)


def _row_places(scenario: Scenario) -> Iterator[SourceLocation]:
    written = scenario.origin.get("hexes") or scenario.origin
    for index, text in enumerate(scenario.hexes):
        place = (written.get(index) or written).place
        for below, line in enumerate(text.splitlines(), start=1):
            if line.strip():
                in_block = "\n" in text and place.line
                yield evolve(place, line=place.line + below, column=1) if in_block else place


def _seeded(scenario: Scenario) -> Faults:
    size, seats = scenario.size, len(scenario.factions)
    if not FEWEST_SEEDED_ACROSS <= min(size) <= max(size) <= MOST_HEXES_ACROSS:
        yield ("size",), f"must be from {FEWEST_SEEDED_ACROSS} to {MOST_HEXES_ACROSS} each way"
    elif scenario.starting_units * seats * SEEDED_HEXES_A_UNIT > size.columns * size.rows:
        yield ("startingUnits",), f"too many for a map of {size.columns} by {size.rows}"
    if scenario.legend()["."].cost is None:
        yield ("terrain", "."), "needs a cost, since a seeded map is built on it"
    if seats > MOST_SEEDED_FACTIONS:
        yield ("factions",), f"a seeded map has room for {MOST_SEEDED_FACTIONS}, not {seats}"
    for key in ("points", "depots"):
        if getattr(scenario, key):
            yield (key,), _DRAWN_ONLY
    for seat, side in enumerate(scenario.factions):
        for key in ("capital", "units", "holds"):
            if getattr(side, key):
                yield ("factions", seat, key), _DRAWN_ONLY


def _placed(scenario: Scenario) -> Faults:
    if scenario.size != Scenario().size:
        yield ("size",), "is for a seeded map, and this one is drawn in `hexes`"
    sites: dict[FieldPath, Hex] = {}
    units: dict[FieldPath, Hex] = {}
    held: dict[FieldPath, Hex] = {}
    for seat, side in enumerate(scenario.factions):
        if side.capital is None:
            yield ("factions", seat, "capital"), "is missing. A drawn map needs it"
        else:
            sites["factions", seat, "capital"] = side.capital
        units |= {
            ("factions", seat, "units", i, "at"): u.at for i, u in enumerate(side.units or ())
        }
        held |= {("factions", seat, "holds", i): at for i, at in enumerate(side.holds)}
    capitals = dict(sites)
    sites |= {("points", i): at for i, at in enumerate(scenario.points)}
    sites |= {("depots", i): at for i, at in enumerate(scenario.depots)}
    misplaced = [*_standing(scenario, sites, "site"), *_standing(scenario, units, "unit")]
    yield from misplaced
    yield from _standing(scenario, held, "holder")
    for path, at in held.items():
        if at not in (*scenario.points, *scenario.depots):
            yield path, f"there is no point or depot at {at}"
    faulty = dict(misplaced)
    yield from _reachable(scenario, {p: at for p, at in capitals.items() if p not in faulty})


def _standing(scenario: Scenario, things: dict[FieldPath, Hex], what: str) -> Faults:
    rows, legend, taken = scenario.rows(), scenario.legend(), set()
    last = Hex(len(rows[0]) - 1, len(rows) - 1)
    for path, at in things.items():
        if not (0 <= at.column <= last.column and 0 <= at.row <= last.row):
            yield path, f"{at} is off the map, which runs from [0, 0] to {last}"
        elif (terrain := legend[rows[at.row][at.column]]).cost is None:
            yield path, f"{at} is {terrain.name}, which nothing can enter"
        elif at in taken:
            yield path, f"{at} already has a {what}"
        taken.add(at)


def _reachable(scenario: Scenario, capitals: dict[FieldPath, Hex]) -> Faults:
    """The capitals outside the land that most of them share, and too many units for that land."""
    hexes = scenario.hex_map()
    areas = {path: hexes.area(at) for path, at in capitals.items()}
    lands = [{area for area, _ in spread(hexes, start)} for start in areas.values()]
    mainland = max(
        lands, key=lambda land: (len(land & {*areas.values()}), len(land)), default=set()
    )
    for path, area in areas.items():
        if area not in mainland:
            yield path, f"no other faction can reach {capitals[path]}, so nobody could win"
    sides = scenario.factions
    crowd = sum(scenario.starting_units if s.units is None else len(s.units) for s in sides)
    if (
        mainland
        and any(side.units is None for side in sides)
        and crowd + len(sides) > len(mainland)
    ):
        yield ("startingUnits",), f"{crowd} units do not fit on {len(mainland)} hexes of land"
