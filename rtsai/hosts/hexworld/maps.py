"""Seeded maps: patches of terrain, a capital towards each corner, and sites spread between them."""

from attrs import evolve

from rtsai.core.dice import Dice
from rtsai.hosts.hexworld.hexes import Hex, HexMap
from rtsai.hosts.hexworld.scenario import Scenario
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
            letters[area] = "."
    digging = Ground(grid.neighbours, lambda area: land.cost(area) or DIGGING_COST)
    for capital in capitals[1:]:
        for area in Distances(digging, capitals[0]).way_from(capital):
            if land.cost(area) is None:
                letters[area] = "."
    sites = [grid.hex(area) for area in _sites(grid, land, capitals, dice)]
    depots = sites[:: POINTS_A_DEPOT + 1]
    seats = zip(scenario.factions, capitals, strict=True)
    return evolve(
        scenario,
        hexes=tuple("".join(letters[row * columns : (row + 1) * columns]) for row in range(rows)),
        depots=tuple(depots),
        points=tuple(site for site in sites if site not in depots),
        factions=tuple(evolve(side, capital=grid.hex(capital)) for side, capital in seats),
    )


def _painted(grid: HexMap, dice: Dice) -> list[str]:
    letters = ["."] * len(grid)
    for letter, share in PATCHES.items():
        for _patch in range(round(len(grid) * share / PATCH_HEXES)):
            area = dice.choice(range(len(grid)))
            for _step in range(PATCH_HEXES):
                letters[area] = letter
                area = dice.choice(grid.neighbours(area))
    return letters


def _capitals(grid: HexMap, count: int, dice: Dice) -> list[Area]:
    """Opposite corners are filled first, and the dice say which seat has which."""
    left, top = round(grid.width * CORNER_INSET), round(grid.height * CORNER_INSET)
    right, bottom = grid.width - 1 - left, grid.height - 1 - top
    corners = [Hex(left, top), Hex(right, bottom), Hex(right, top), Hex(left, bottom)][:count]
    return [grid.area(corner) for corner in sorted(corners, key=lambda _: dice.random())]


def _sites(grid: HexMap, land: Ground, capitals: list[Area], dice: Dice) -> list[Area]:
    """Each faction in turn gets a site that is nearer to its capital than to any other."""
    ways = [Distances(land, capital) for capital in capitals]
    regions: list[list[Area]] = [[] for _ in capitals]
    for area, _ in spread(land, capitals[0]):
        distances = [way.of(area) for way in ways]
        regions[distances.index(min(distances))].append(area)
    crowded = {area for capital in capitals for area in grid.disc(capital, SITE_SPACING)}
    by_region: list[list[Area]] = [[] for _ in capitals]
    for _round in range(round(len(grid) / HEXES_A_SITE / len(capitals))):
        for region, sites in zip(regions, by_region, strict=True):
            if room := [area for area in region if area not in crowded]:
                sites.append(dice.choice(room))
                crowded |= grid.disc(sites[-1], SITE_SPACING)
    return [site for sites in by_region for site in sites]
