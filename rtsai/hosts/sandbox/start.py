"""How a match begins: its map, its world, and what each seat has on it."""

from pathlib import Path

from attrs import evolve

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.yamlfiles import SUFFIXES
from rtsai.hosts.game import Setup
from rtsai.hosts.sandbox.ground import plot_at
from rtsai.hosts.sandbox.map_files import map_from
from rtsai.hosts.sandbox.maps import Map, seeded_map
from rtsai.hosts.sandbox.rules import Building, Race, Rules
from rtsai.hosts.sandbox.state import Flag, Player, State
from rtsai.hosts.sandbox.world import World

SEATS = range(2, 9)


def map_for(setup: Setup, rules: Rules) -> Map:
    if setup.map_data is not None:
        return map_from(setup.map_data, rules)
    if setup.map and setup.map.lower().endswith(SUFFIXES):
        return map_from(Path(setup.map), rules)
    if (seats := len(setup.seats)) not in SEATS:
        raise RtsaiError(f"the sandbox seats {SEATS[0]} to {SEATS[-1]} factions, not {seats}")
    return seeded_map(setup.map or rules.map, seats, rules.items, setup.seed, bool(rules.points))


def races_of(setup: Setup, rules: Rules) -> list[Race]:
    """Each seat's race. Seats that ask for none take them in turn."""
    known, sides = {race.id: race for race in rules.races}, rules.sides()
    for seat in setup.seats:
        if seat.race is not None and seat.race not in known:
            raise RtsaiError(unknown("race", seat.race, known))
    return [known.get(s.race or "") or sides[n % len(sides)] for n, s in enumerate(setup.seats)]


def new_world(setup: Setup, rules: Rules, land: Map) -> World:
    """The world at 0:00. Creeps have a seat and a team of their own, after the players'."""
    land = _for_seats(land, len(setup.seats))
    stock = {item.id: float(item.stock) for item in rules.items}
    players = [Player(dict(stock), (x, z)) for x, z, _ in land.starts]
    teams = [seat.team for seat in setup.seats]
    if any(thing.seat is None for thing in land.things):
        players.append(Player(dict.fromkeys(stock, 0.0), (0, 0)))
        teams.append(min(teams) - 1)
    flags = [Flag(x, z) for x, z, _ in land.points if rules.points]
    state = State(land.rows, players, places=dict(land.places), slots=land.slots, flags=flags)
    world = World(rules, teams, setup.seed, rules.fog if setup.fog is None else setup.fog, state)
    for item, plot in land.nodes:
        world.add_deposit(item.id, plot.x, plot.z, float(item.amount))
    for number, race in enumerate(races_of(setup, rules)):
        if number not in land.bare:
            _found_base(world, number, race, setup.seats[number].faction)
    for owner, type, plot in land.things:
        if not isinstance(kind := world.kinds[type], Building):
            plot = world.free_cell_near(plot.x, plot.z, kind.moves)
        world.add(len(setup.seats) if owner is None else owner, type, plot.x, plot.z)
    return world


def _for_seats(land: Map, seats: int) -> Map:
    """A map without the starts and the things of the seats that nobody has taken."""
    if len(land.starts) < seats:
        raise RtsaiError(f"the map needs a digit for each of the {seats} seats")
    things = tuple(thing for thing in land.things if (thing.seat or 0) < seats)
    return evolve(land, starts=land.starts[:seats], things=things)


def _found_base(world: World, seat: int, race: Race, faction: str) -> None:
    x, z = world.players[seat].start
    plot = plot_at(x + 0.5, z + 0.5, world.rules.building(race.base).size)
    if not world.grid.holds(plot) or world.grid.cover(plot) & ~world.ground.free:
        raise RtsaiError(f"the map has no room for {faction}'s {race.base}")
    world.add(seat, race.base, plot.x, plot.z)
    for kind in world.rules.units:
        if count := race.start.get(kind.id):
            door = world.exit(plot, kind.moves) or world.free_cell_near(plot.x, plot.z, kind.moves)
            for _ in range(count):
                world.add(seat, kind.id, door.x, door.z)
