"""The things on the map, with the indexes that make them quick to find."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, prod
from typing import Literal, TypeVar

from rtsai.hosts.sandbox.catalogue import NEAR, catalogue_of
from rtsai.hosts.sandbox.ground import (
    Grid,
    Ground,
    Plot,
    Square,
    apart,
    between,
    cells_marked,
    plot_at,
    toss,
)
from rtsai.hosts.sandbox.rules import Building, Rules, Unit
from rtsai.hosts.sandbox.sectors import Sectors
from rtsai.hosts.sandbox.state import TICK, Deposit, State, Thing
from rtsai.hosts.sandbox.vision import Vision
from rtsai.skirmish.host.catalogue import Moves
from rtsai.skirmish.host.rules import Rules as Facts
from rtsai.skirmish.host.services import Order

FIGHTER, WORKER, BUILDING, WALL = range(4)
FARM_CROP = 100_000.0
"""What a farm holds: more than any match can take from it."""
SITE_HEALTH = 0.1
"""The fraction of its hit points with which a site begins."""

Placed = TypeVar("Placed", bound=Square)


class World:
    def __init__(
        self, rules: Rules, teams: Sequence[int], seed: int, fog: bool, state: State
    ) -> None:
        self.rules, self.teams, self.seed, self.fog = rules, teams, seed, fog
        self.kinds: dict[str, Unit | Building] = {kind.id: kind for kind in rules.units}
        self.kinds |= {kind.id: kind for kind in rules.buildings}
        self.technologies = {technology.id: technology for technology in rules.research}
        self.items = {item.id: item for item in rules.items}
        self.facts = facts = Facts(catalogue_of(rules))
        self.bonus = {
            id: {victim: n for victim in self.kinds if (n := facts.bonus(id, victim)) != 1}
            for id in self.kinds
        }
        self.has_covers = any(kind.stands_on for kind in rules.buildings)
        self.improved = {id: facts.improved_by(id) for id in self.technologies}

        self.rows, self.players = state.rows, state.players
        self.tick, self._ids = state.tick, state.ids
        self.grid = Grid(len(self.rows[0]), len(self.rows))
        self.open = cells_marked(self.grid, self.rows, ".")
        self.places, self._slots, self.flags = state.places, state.slots, state.flags
        self.water = cells_marked(self.grid, self.rows, "~")
        self.ground = Ground(self.grid, self.open, seed)
        self.ways: dict[Moves, Ground] = {
            "ground": self.ground,
            "water": Ground(self.grid, self.water, seed),
            "air": Ground(self.grid, self.grid.whole, seed),
        }
        self.defeats = 0
        """How often a faction has lost its last thing."""
        self.things: dict[int, Thing] = {}
        self.deposits: dict[int, Deposit] = {}
        self.owned: list[dict[int, Thing]] = [{} for _ in teams]
        self.buildings: list[dict[int, Thing]] = [{} for _ in teams]
        self.walls: dict[tuple[int, int], Thing] = {}
        """By each cell that they cover."""
        self.agenda: defaultdict[int, set[int]] = defaultdict(set)

        self.sectors = Sectors(rules, self.grid, teams)
        self.view = Vision(self.grid, fog, self.things, self.is_stopped)
        self._shortages: dict[int, set[str]] = {}

        for thing in state.things:
            self._enter(thing)
        for thing in state.things:
            if thing.aboard:
                self._take_in(thing, self.things[thing.aboard])
        for deposit in state.deposits:
            self._deposit(deposit)

    def state(self) -> State:
        things, deposits = list(self.things.values()), list(self.deposits.values())
        lasting = self.rows, self.players, things, deposits, self.tick, self._ids
        return State(*lasting, places=self.places, slots=self._slots, flags=self.flags)

    @property
    def now(self) -> float:
        return self.tick * TICK

    def add(self, seat: int, type: str, x: int, z: int, *, site: bool = False) -> Thing:
        self._ids += 1
        hp = self.kinds[type].hp * (SITE_HEALTH if site else 1)
        thing = Thing(self._ids, type, seat, x, z, hp, progress=0.0 if site else 1.0, post=(x, z))
        self._enter(thing)
        if isinstance(thing.kind, Building):
            self._make_way(thing)
            for node in self.nodes_under(thing) if thing.kind.stands_on else ():
                self._release(self.things.values(), node)
        if not site:
            self.finish(thing)
        return thing

    def finish(self, thing: Thing) -> None:
        thing.progress = 1.0
        self._shortages.clear()
        self.wake(thing, self.now)
        if isinstance(thing.kind, Building):
            self._release(self.owned[thing.seat].values(), thing)
            self._plant(thing)

    def _plant(self, farm: Thing) -> None:
        if isinstance(farm.kind, Building) and (item := farm.kind.yields):
            self._deposit(Deposit(farm.id, item, farm.x, farm.z, FARM_CROP, FARM_CROP, farm.size))

    def remove(self, thing: Thing) -> None:
        """A transport's passengers go with it. Walls do not keep a faction in the match."""
        if thing.id not in self.things:
            return
        del self.things[thing.id], self.owned[thing.seat][thing.id]
        self.sectors.leave(thing)
        self.view.leave(thing)
        self._shortages.clear()
        if was_building := self.buildings[thing.seat].pop(thing.id, None):
            self.walls = {cell: wall for cell, wall in self.walls.items() if wall is not thing}
            under = sum(map(self.grid.cover, self.nodes_under(thing)))
            self._lay(self.ground.free | self.grid.cover(thing) & ~under)
            self.disembark(thing, self.free_cell_near(thing.x, thing.z))
        if thing.id in self.deposits:
            self.drain(self.deposits[thing.id])
        self._release(self.things.values(), thing)
        if carrier := self.things.get(thing.aboard or 0):
            carrier.cargo.remove(thing)
        lost, left = thing.cargo, self.buildings[thing.seat].values()
        if was_building and self.rules.defeat == "noBuildings" and _are_walls(left):
            lost = list(self.owned[thing.seat].values())
        for other in lost:
            self.remove(other)
        if _are_walls(self.owned[thing.seat].values()):
            self.players[thing.seat].defeated = True
            self.defeats += 1

    def upgrade(self, thing: Thing, type: str) -> None:
        if thing.id in self.deposits and not self.rules.building(type).yields:
            self.drain(self.deposits[thing.id])
        thing.type, thing.hp = type, thing.hp / thing.kind.hp * self.kinds[type].hp
        self._enter(thing)
        self._plant(thing)
        if isinstance(thing.kind, Unit):
            self.shift(thing, *self.free_cell_near(thing.x, thing.z, thing.moves)[:2])
        self.wake(thing, thing.ready)

    def embark(self, unit: Thing, transport: Thing) -> None:
        self.sectors.leave(unit)
        unit.aboard, unit.x, unit.z = transport.id, transport.x, transport.z
        self.command(unit, "idle")
        self._take_in(unit, transport)
        self.view.look_again()
        self._release(self.things.values(), unit)

    def _take_in(self, unit: Thing, carrier: Thing) -> None:
        """In a building it stays awake, and shoots as if it covered the whole footprint."""
        carrier.cargo.append(unit)
        if isinstance(carrier.kind, Building):
            unit.size, unit.dx, unit.dz = carrier.size, carrier.dx, carrier.dz
        else:
            unit.wake = 0

    def disembark(self, transport: Thing, at: Plot) -> None:
        for unit in transport.cargo:
            unit.aboard, unit.x, unit.z = None, at.x, at.z
            self._enter(unit)
            self.command(unit, "idle")
        transport.cargo = []

    def add_deposit(self, item: str, x: int, z: int, amount: float) -> Deposit:
        self._ids += 1
        deposit = Deposit(self._ids, item, x, z, amount, amount)
        self._deposit(deposit)
        self._make_way(deposit)
        return deposit

    def drain(self, dry: Deposit) -> None:
        """Take a node off the map. Its gatherers go on at one close by, if there is one."""
        del self.deposits[dry.id]
        if dry.id not in self.things:
            self._lay(self.ground.free | self.grid.cover(dry))
        close = [
            other
            for other in self.deposits.values()
            if other.item == dry.item
            and other.id not in self.things
            and not (self.has_covers and self.cover_of(other))
            and apart(dry.x, dry.z, other) <= NEAR * NEAR
        ]
        for unit in self.things.values():
            if unit.order == "gather" and unit.target == dry.id:
                unit.target = self.nearest(unit.x, unit.z, close).id if close else None
                unit.due = None
                self.wake(unit, unit.ready)

    def nodes_under(self, square: Square) -> list[Deposit]:
        wild = (node for node in self.deposits.values() if node.id not in self.things)
        return [node for node in wild if not apart(node.x, node.z, square)]

    def cover_of(self, node: Deposit) -> Thing | None:
        """The building that stands on it."""
        buildings = (b for owned in self.buildings for b in owned.values() if b.id != node.id)
        return next((b for b in buildings if not apart(node.x, node.z, b)), None)

    def is_stopped(self, thing: Thing) -> bool:
        """Whether it is a building, and a capacity that it needs is short."""
        if not (thing.kind.needs and isinstance(thing.kind, Building)):
            return False
        if thing.seat not in self._shortages:
            done = Counter(t.type for t in self.owned[thing.seat].values() if t.progress == 1)
            short = {name for name in self.facts.capacities if self.facts.spare(done, name) < -1e-9}
            self._shortages[thing.seat] = short
        return not self._shortages[thing.seat].isdisjoint(thing.kind.needs)

    def shift(self, unit: Thing, x: int, z: int) -> None:
        side = self.sectors.side
        if x // side == unit.x // side and z // side == unit.z // side:
            unit.x, unit.z = x, z
        else:
            self.sectors.leave(unit)
            unit.x, unit.z = x, z
            self.sectors.join(unit)
        for passenger in unit.cargo:
            passenger.x, passenger.z = x, z
        self.view.look_again()

    def command(self, unit: Thing, order: Order, target: int | None = None) -> None:
        unit.order, unit.target, unit.post = order, target, (unit.x, unit.z)
        unit.pick = unit.casting = None
        if not unit.queue:
            unit.due = None
        self.wake(unit, unit.ready)

    def wake(self, thing: Thing, at: float) -> None:
        """Have a thing act at that time, or on the next tick if it has passed."""
        tick = ceil(at / TICK)
        thing.wake = tick = tick if tick > self.tick else self.tick + 1
        self.agenda[tick].add(thing.id)

    def nearest(self, x: int, z: int, squares: Iterable[Placed]) -> Placed:
        bit = self.grid.bit
        return min(
            squares, key=lambda to: (apart(x, z, to), toss(self.seed, bit(x, z), bit(to.x, to.z)))
        )

    def exit(self, building: Square, moves: Moves = "ground") -> Plot | None:
        """The cell beside a building that has most room beyond it and faces the map's middle."""
        ground = self.ways[moves]
        doors = list(self.grid.plots(ground.beside(building)))
        if not doors:
            return None
        room = [ground.region(x, z).bit_count() for x, z, _ in doors]
        # Doubling keeps the middle of a map with even sides on a whole number.
        widest = [
            Plot(2 * x + 1, 2 * z + 1)
            for (x, z, _), cells in zip(doors, room, strict=True)
            if cells == max(room)
        ]
        door = self.nearest(self.grid.width, self.grid.height, widest)
        return Plot(door.x // 2, door.z // 2)

    def slots_for(self, size: int) -> list[Plot]:
        """The only plots for a building of that size, on a map with slots."""
        return [plot_at(x + 0.5, z + 0.5, size) for x, z in self._slots]

    def suits(self, kind: Building, plot: Plot) -> bool:
        """Whether it is beside water, if it must be."""
        return not kind.shore or bool(self.ways["water"].beside(plot))

    def has_room(self, kind: Building, plot: Plot, free: int) -> bool:
        """Whether the plot is on the `free` cells, but for the one node that it must stand on."""
        if not self.grid.holds(plot):
            return False
        nodes = self.nodes_under(plot) if kind.stands_on else []
        if kind.stands_on and [node.item for node in nodes] != [kind.stands_on]:
            return False
        return not self.grid.cover(plot) & ~free & ~sum(map(self.grid.cover, nodes))

    def free_cell_near(self, x: int, z: int, moves: Moves = "ground") -> Plot:
        cells, free = self.grid.cover(Plot(x, z)), self.ways[moves].free
        while not cells & free and cells != self.grid.whole:
            cells = self.grid.grown(cells)
        return self.nearest(x, z, self.grid.plots(cells & free or cells))

    def things_within(self, radius: float, of: Square) -> list[Thing]:
        """Friends and enemies, but not those aboard a transport."""
        reach = radius * radius
        return [t for t in self.things.values() if between(of, t) <= reach and not t.aboard]

    def holds(self, thing: Thing) -> bool:
        """Whether it is still on the map, where it can be hit."""
        return thing.id in self.things and not thing.aboard

    def enemies_of(self, team: int) -> list[Thing]:
        return [
            thing
            for other, owned in zip(self.teams, self.owned, strict=True)
            if other != team
            for thing in owned.values()
            if not thing.aboard
        ]

    def factor(self, thing: Thing, effect: Literal["damage", "armour", "load"]) -> float:
        """What its owner's research multiplies one of its figures by."""
        if not (researched := self.players[thing.seat].researched):
            return 1.0
        known = (self.technologies[id] for id in researched if thing.type in self.improved[id])
        return prod((getattr(technology, effect) for technology in known), start=1.0)

    def _enter(self, thing: Thing) -> None:
        thing.kind = kind = self.kinds[thing.type]
        thing.team, thing.moves = self.teams[thing.seat], kind.moves
        if isinstance(kind, Building):
            unarmed = WALL if kind.id in self.facts.walls else BUILDING
            thing.size, thing.rank = kind.size, FIGHTER if kind.damage else unarmed
            thing.dx = thing.dz = kind.size / 2
            self.buildings[thing.seat][thing.id] = thing
            for x, z, _ in self.grid.plots(self.grid.cover(thing) * (thing.rank == WALL)):
                self.walls[x, z] = thing
            self._lay(self.ground.free & ~self.grid.cover(thing))
        else:
            thing.size, thing.rank = 1, WORKER if kind.id in self.facts.workers else FIGHTER
            # Units share cells; each keeps to its own spot in one, so that a crowd looks like one.
            thing.dx = 0.25 + toss(self.seed, thing.id, 0) % 9 / 16
            thing.dz = 0.25 + toss(self.seed, thing.id, 1) % 9 / 16
        self.things[thing.id] = self.owned[thing.seat][thing.id] = thing
        if not thing.aboard:
            self.sectors.join(thing)
        self.view.enter(thing)
        self._shortages.clear()
        if thing.wake > self.tick:
            self.agenda[thing.wake].add(thing.id)

    def _deposit(self, deposit: Deposit) -> None:
        self.deposits[deposit.id] = deposit
        self._lay(self.ground.free & ~self.grid.cover(deposit))

    def _lay(self, free: int) -> None:
        if free != self.ground.free:
            self.ground = self.ways["ground"] = Ground(self.grid, free, self.seed)

    def _make_way(self, square: Square) -> None:
        for unit in self.things.values():
            walks = isinstance(unit.kind, Unit) and unit.moves == "ground" and not unit.aboard
            if walks and not apart(unit.x, unit.z, square):
                x, z, _ = self.exit(square) or self.free_cell_near(unit.x, unit.z)
                self.shift(unit, x, z)

    def _release(self, units: Iterable[Thing], target: Thing | Deposit) -> None:
        for unit in units:
            if unit.target == target.id:
                self.command(unit, "idle")


def _are_walls(things: Iterable[Thing]) -> bool:
    return all(thing.rank == WALL for thing in things)
