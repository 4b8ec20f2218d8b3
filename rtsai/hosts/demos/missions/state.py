"""All that changes in a hex game, and how it stands at the start."""

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.hosts.demos.missions.hexes import HexMap
from rtsai.hosts.demos.missions.scenario import Scenario
from rtsai.missions.areas import Area, spread
from rtsai.missions.services import SiteKind, Unit


@define
class Holding:
    """A site, with its route and its one transport."""

    kind: SiteKind
    owner: str | None = None
    stock: int = 0
    route: list[Area] = Factory(list)
    cargo: int = 0
    """What the transport is carrying; 0 while it is not on the road."""
    progress: int = 0
    """The transport's place in the route."""


@define
class WorldState:
    dice: Dice
    turn: int = 1
    units: dict[int, Unit] = Factory(dict)
    next_id: int = 1
    sites: dict[Area, Holding] = Factory(dict)
    funds: dict[str, int] = Factory(dict)
    armed: list[int] = Factory(list)
    """The units whose turn it is, and who have not yet struck."""

    def enlist(self, faction: str, kind: str, at: Area, strength: int, moves: int) -> Unit:
        unit = self.units[self.next_id] = Unit(self.next_id, faction, kind, at, strength, moves, 0)
        self.next_id += 1
        return unit


def fits(state: WorldState, scenario: Scenario, hexes: HexMap) -> bool:
    """Whether a saved state could have come from this scenario."""
    start, units = opening(scenario, hexes, 0), state.units.values()
    places = [unit.at for unit in units]
    routes = [area for site in state.sites.values() for area in site.route]
    return (
        (state.sites.keys(), state.funds.keys()) == (start.sites.keys(), start.funds.keys())
        and all(0 <= area < len(hexes) and hexes.cost(area) for area in places + routes)
        and len(set(places)) == len(places)
        and all(id == unit.id < state.next_id for id, unit in state.units.items())
        and all(u.faction in state.funds and u.kind in scenario.rules.units for u in units)
        and all(0 <= s.progress < len(s.route) - 1 for s in state.sites.values() if s.cargo)
    )


def opening(scenario: Scenario, hexes: HexMap, seed: int) -> WorldState:
    state = WorldState(Dice(f"hex game {seed}"), funds={side.id: 0 for side in scenario.factions})
    state.sites |= {hexes.area(at): Holding("point") for at in scenario.points}
    state.sites |= {hexes.area(at): Holding("depot") for at in scenario.depots}
    capitals = {side.id: hexes.area(side.capital) for side in scenario.factions if side.capital}
    state.sites |= {area: Holding("capital", faction) for faction, area in capitals.items()}
    kinds = scenario.rules.units
    cheapest = min(kinds, key=lambda kind: (kinds[kind].price, kind))
    taken = {hexes.area(unit.at) for side in scenario.factions for unit in side.units or ()}
    for side in scenario.factions:
        for at in side.holds:
            state.sites[hexes.area(at)].owner = side.id
        army = [(hexes.area(unit.at), unit.kind or cheapest) for unit in side.units or ()]
        abroad = {area for faction, area in capitals.items() if faction != side.id}
        for area, _ in spread(hexes, capitals[side.id]):
            if side.units is not None or len(army) == scenario.starting_units:
                break
            if area not in taken and area not in abroad:
                army.append((area, cheapest))
                taken.add(area)
        for area, kind in army:
            state.enlist(side.id, kind, area, kinds[kind].strength, kinds[kind].moves)
    for unit in state.units.values():
        if unit.at in state.sites:
            state.sites[unit.at].owner = unit.faction
    return state
