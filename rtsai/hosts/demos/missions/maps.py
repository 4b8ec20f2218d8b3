"""Seeded maps: patches of terrain, a capital towards each corner, and sites spread between them.

A map looks the same upside down, so opposite corners are a fair match.
"""

from attrs import evolve

from rtsai.core.dice import Dice
from rtsai.hosts.demos.missions.hexes import Hex, HexMap
from rtsai.hosts.demos.missions.scenario import Scenario
from rtsai.missions.areas import Area, Distances, Ground, spread

PATCHES = {"f": 0.16, "h": 0.09, "m": 0.04, "^": 0.08, "~": 0.09}
"""The share of the map over which each terrain is painted, the later over the earlier."""
PATCH_HEXES = 7
HEXES_A_SITE = 22
POINTS_A_DEPOT = 3
SITE_SPACING = 2
"""Hexes that lie between two sites, at least."""
CORNER_INSET = 0.13
"""How far in from the edges a capital is, as a share of the map."""
DIGGING_COST = 6
"""Steps of detour that are preferred to opening one hex of water or mountain."""


def drawn(scenario: Scenario, seed: int) -> Scenario:
    """The scenario itself if it has a map, and otherwise with the map of this seed."""
    if scenario.hexes:
        return scenario
    dice, (columns, rows) = Dice(f"hex map {seed}"), scenario.size
    grid = HexMap([[1] * columns] * rows)
    letters = _painted(grid, dice)
    capitals = _capitals(grid, len(scenario.factions), dice)
    legend = scenario.legend()
    land = Ground(grid.neighbours, lambda area: legend[letters[area]].cost)
    for capital in capitals:
        for area in grid.disc(capital, 1):
            letters[area] = letters[_opposite(grid, area)] = "."
    digging = Ground(grid.neighbours, lambda area: land.cost(area) or DIGGING_COST)
    for capital in capitals[1:]:
        for area in Distances(digging, capitals[0]).way_from(capital):
            if land.cost(area) is None:
                letters[area] = letters[_opposite(grid, area)] = "."
    pairs = _sites(grid, land, capitals, dice)
    sites = [grid.hex(area) for pair in pairs for area in pair]
    depots = [grid.hex(area) for pair in pairs[:: POINTS_A_DEPOT + 1] for area in pair]
    seats = zip(scenario.factions, capitals, strict=True)
    return evolve(
        scenario,
        hexes=tuple("".join(letters[row * columns : (row + 1) * columns]) for row in range(rows)),
        size=Scenario().size,
        depots=tuple(depots),
        points=tuple(site for site in sites if site not in depots),
        factions=tuple(evolve(side, capital=grid.hex(capital)) for side, capital in seats),
    )


def _painted(grid: HexMap, dice: Dice) -> list[str]:
    letters = ["."] * len(grid)
    for letter, share in PATCHES.items():
        for _patch in range(round(len(grid) * share / PATCH_HEXES / 2)):
            area = dice.choice(range(len(grid)))
            for _step in range(PATCH_HEXES):
                letters[area] = letters[_opposite(grid, area)] = letter
                area = dice.choice(grid.neighbours(area))
    return letters


def _capitals(grid: HexMap, count: int, dice: Dice) -> list[Area]:
    """Opposite corners are filled first, and the dice say which seat has which."""
    left, top = round(grid.width * CORNER_INSET), round(grid.height * CORNER_INSET)
    right, bottom = grid.width - 1 - left, grid.height - 1 - top
    corners = [Hex(left, top), Hex(right, bottom), Hex(right, top), Hex(left, bottom)][:count]
    return [grid.area(corner) for corner in sorted(corners, key=lambda _: dice.random())]


def _sites(grid: HexMap, land: Ground, capitals: list[Area], dice: Dice) -> list[tuple[Area, Area]]:
    """Pairs of opposite sites, which can be walked to and are not crowded."""
    reached = {area for area, _ in spread(land, capitals[0])}
    crowded = {area for capital in capitals for area in grid.disc(capital, SITE_SPACING)}
    pairs = []
    for area in sorted(sorted(reached), key=lambda _: dice.random()):
        twin = _opposite(grid, area)
        apart = twin not in grid.disc(area, SITE_SPACING)
        if apart and twin in reached and crowded.isdisjoint((area, twin)):
            pairs.append((area, twin))
            crowded |= grid.disc(area, SITE_SPACING) | grid.disc(twin, SITE_SPACING)
    return pairs[: round(len(grid) / HEXES_A_SITE / 2)]


def _opposite(grid: HexMap, area: Area) -> Area:
    return len(grid) - 1 - area
