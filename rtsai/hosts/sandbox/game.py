"""The sandbox as a host: the services of a player, and what the commands need to run it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import repeat
from math import dist, isfinite
from typing import Any, Literal

from rtsai.core.errors import RtsaiError
from rtsai.hosts.game import Setup
from rtsai.hosts.sandbox.catalogue import catalogue_of
from rtsai.hosts.sandbox.ground import Ground, Plot, Square, apart, between, centre_of, plot_at
from rtsai.hosts.sandbox.maps import Map
from rtsai.hosts.sandbox.orders import Orders, Refusal
from rtsai.hosts.sandbox.rules import Building, rules_from
from rtsai.hosts.sandbox.saves import restored, saved
from rtsai.hosts.sandbox.simulation import Simulation
from rtsai.hosts.sandbox.start import map_for, new_world
from rtsai.hosts.sandbox.state import Thing
from rtsai.hosts.sandbox.world import World
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode, Supply

BOTS = ("idle",)
CREEPS = "creeps"
"""The owner of what a map gives to no seat. It is not one of `factions()`."""


class Sandbox:
    """A small, deterministic RTS with every service, required and optional."""

    def __init__(self, setup: Setup) -> None:
        self.refused: Counter[str] = Counter()
        """How often each kind of illegal order was dropped, as `"train: cannot afford"`."""
        self.variables: dict[str, object] = {}
        """What `story()` answers."""
        self._seats = list(setup.seats)
        self._numbers = {seat.faction: number for number, seat in enumerate(setup.seats)}
        for seat in setup.seats:
            if seat.bot not in (None, *BOTS):
                raise RtsaiError(f"unknown bot {seat.bot!r}; the sandbox has {', '.join(BOTS)}")
        if len(self._numbers) < len(self._seats):
            raise RtsaiError("each seat needs a faction of its own")
        self._owners = [*self._numbers, CREEPS]
        self._listeners: list[Callable[[Hit], None]] = []
        self._rules = rules = rules_from(setup.rules)
        self._catalogue = catalogue_of(rules)

        self._set_world(new_world(setup, rules, self._map(setup)))

    def _map(self, setup: Setup) -> Map:
        return map_for(setup, self._rules)

    def _set_world(self, world: World) -> None:
        self._world, self._simulation = world, Simulation(world)
        self._orders = {name: Orders(world, seat) for name, seat in self._numbers.items()}
        self.places = world.places
        """What `named_places()` answers."""
        self._imagined: dict[int, Ground] = {}
        self._call_roll()

    def _call_roll(self) -> None:
        self._factions = [
            Faction(seat.faction, seat.team, Point(x + 0.5, z + 0.5), seat.ai, player.defeated)
            for seat, player in zip(self._seats, self._world.players, strict=False)
            for x, z in [player.start]
        ]
        left = {faction.team for faction in self._factions if not faction.defeated}
        self._over = len(left) < min(len({seat.team for seat in self._seats}), 2)

    # The match

    def step(self) -> None:
        if self.over():
            return
        world = self._world
        for attacker, victim in self._simulation.tick():
            if victim.hp <= 0 and world.players[victim.seat].defeated:
                self._call_roll()
            if self._listeners and victim.seat < len(self._seats):
                self._report(attacker, victim)

    def _report(self, attacker: Thing, victim: Thing) -> None:
        seen = between(attacker, victim) <= victim.kind.sight**2 and victim.progress
        known = attacker.id if seen or self._world.sees(victim.team, attacker) else None
        x, z = victim.x + victim.dx, victim.z + victim.dz
        hit = Hit(
            self._seats[victim.seat].faction, victim.id, victim.type, known, x, z, self.clock()
        )
        for listener in self._listeners:
            listener(hit)

    def winner(self) -> str | None:
        left = [faction.team for faction in self._factions if not faction.defeated]
        if not (self.over() and left):
            return None
        return next(faction.id for faction in self._factions if faction.team == left[0])

    def clock(self) -> float:
        return self._world.now

    def started(self) -> bool:
        return True

    def over(self) -> bool:
        return self._over

    def map_size(self) -> Point:
        return Point(self._world.grid.width, self._world.grid.height)

    def terrain(self) -> Sequence[str]:
        return self._world.rows

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        self._listeners.append(listener)

    def story(self) -> Mapping[str, object]:
        return self.variables

    def named_places(self) -> Mapping[str, Point]:
        return self.places

    def save(self) -> dict[str, Any]:
        return saved(self._world)

    def load(self, data: Mapping[str, Any]) -> None:
        self._set_world(restored(data, like=self._world))

    # Queries

    def factions(self) -> Sequence[Faction]:
        return self._factions

    def catalogue(self) -> Catalogue:
        return self._catalogue

    def stock(self, faction: str) -> Mapping[str, float]:
        stock = self._orders[faction].player.stock
        return {item: stock[item] for item in self._catalogue.items}

    def supply(self, faction: str) -> Supply:
        return self._orders[faction].supply()

    def researched(self, faction: str) -> Collection[str]:
        return tuple(self._orders[faction].player.researched)

    def entities(self, faction: str) -> Sequence[Entity]:
        return [
            Entity(
                thing.id,
                thing.type,
                faction,
                thing.x + thing.dx,
                thing.z + thing.dz,
                thing.hp / thing.kind.hp,
                thing.progress,
                thing.order,
                thing.target,
                thing.item if thing.order == "gather" else None,
                thing.queue,
            )
            for thing in self._orders[faction].owned.values()
        ]

    def enemies(self, faction: str) -> Sequence[Entity]:
        world, team = self._world, self._team(faction)
        things = world.enemies_of(team)
        return self._as_seen(t for t in things if not world.fog or world.sees(team, t))

    def allied_entities(self, faction: str) -> Sequence[Entity]:
        world, seat = self._world, self._numbers[faction]
        mates = (n for n, team in enumerate(world.teams) if team == world.teams[seat] and n != seat)
        return self._as_seen(thing for mate in mates for thing in world.owned[mate].values())

    def _as_seen(self, things: Iterable[Thing]) -> list[Entity]:
        return [
            Entity(
                thing.id,
                thing.type,
                self._owners[thing.seat],
                thing.x + thing.dx,
                thing.z + thing.dz,
                thing.hp / thing.kind.hp,
                thing.progress,
            )
            for thing in things
        ]

    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        world, team, nodes = self._world, self._team(faction), []
        for node in world.deposits.values():
            farm = world.things.get(node.id)
            if farm is None or farm.seat == self._numbers[faction]:
                x, z = node.x + node.size / 2, node.z + node.size / 2
                slots = farm.kind.slots if farm and isinstance(farm.kind, Building) else None
                amount = node.amount if world.sees(team, node) else node.whole
                nodes.append(ResourceNode(node.id, node.item, x, z, amount, slots, node.size))
        return nodes

    def in_sight(self, faction: str, points: Sequence[Point]) -> Sequence[bool]:
        vision, bit = self._world.vision(self._team(faction)), self._world.grid.bit
        return [bool(vision >> bit(x, z) & 1) for x, z, _ in map(self._cell, points)]

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        world, kind = self._world, self._world.kinds.get(type)
        if not isinstance(kind, Building):
            return None
        grid, ground = world.grid, self._known_ground(faction)
        reached = unasked = 0
        for thing in self._orders[faction].owned.values():
            if type in thing.kind.makes:
                unasked |= 1 << grid.bit(thing.x, thing.z)
        while unasked:
            x, z, _ = next(grid.plots(unasked))
            reached |= ground.region(x, z)
            unasked &= ~reached
        for enemy in world.enemies_of(team := self._team(faction)):
            if world.sees(team, enemy):
                reached &= ~grid.cover(enemy)
        spots = [spot for spot in spots if isfinite(spot[0]) and isfinite(spot[1])]
        if slots := world.slots_for(kind.size):
            near = (min(slots, key=lambda slot: dist(centre_of(slot), spot)) for spot in spots)
            fitting = (s for s in near if grid.holds(s) and not grid.cover(s) & ~reached)
            return next(map(centre_of, fitting), None)
        for spot in spots:
            plot = plot_at(*spot, kind.size)
            ringed = Plot(plot.x - 1, plot.z - 1, plot.size + 2)
            if grid.holds(ringed):
                footprint, ring = grid.cover(plot), grid.cover(ringed)
                if footprint & reached == footprint and ring & world.open == ring:
                    return spot
        return None

    def path_length(self, faction: str, start: Point, goal: Point) -> float | None:
        ground = self._known_ground(faction)
        return ground.length(self._beside(ground, start), self._beside(ground, goal))

    def _beside(self, ground: Ground, point: Point) -> int:
        world, cell = self._world, self._cell(point)
        if free := world.grid.cover(cell) & ground.free:
            return free
        squares: list[Square] = [b for owned in world.buildings for b in owned.values()]
        return ground.beside(next((s for s in squares if not apart(cell.x, cell.z, s)), cell))

    def _known_ground(self, faction: str) -> Ground:
        """The ground without the enemy's hidden buildings, which a query must not give away."""
        world, team = self._world, self._team(faction)
        free = world.ground.free
        for owned in world.buildings if world.fog else ():
            for building in owned.values():
                if not world.sees(team, building):
                    free |= world.grid.cover(building)
        if free == world.ground.free:
            return world.ground
        if team not in self._imagined or self._imagined[team].free != free:
            self._imagined[team] = Ground(world.grid, free, world.seed)
        return self._imagined[team]

    def _cell(self, point: Point) -> Plot:
        grid, (x, z) = self._world.grid, point
        return Plot(int(min(max(x, 0), grid.width - 1)), int(min(max(z, 0), grid.height - 1)))

    def _team(self, faction: str) -> int:
        return self._world.teams[self._numbers[faction]]

    # Orders

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        self._give("train", faction, repeat(building, count), Orders.train, type)

    def research(self, faction: str, building: int, type: str) -> None:
        self._give("research", faction, [building], Orders.research, type)

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        self._give("place", faction, [worker], Orders.place, type, x, z)

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        self._give("assist", faction, workers, Orders.assist, site)

    def repair(self, faction: str, workers: Sequence[int], building: int) -> None:
        self._give("repair", faction, workers, Orders.repair, building)

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        self._give("gather", faction, workers, Orders.gather, node)

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self._give("move", faction, units, Orders.go, "move", x, z)

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        self._give("attack", faction, units, Orders.attack, target)

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self._give("attack_move", faction, units, Orders.go, "attackMove", x, z)

    def _give(
        self, name: str, faction: str, ids: Iterable[int], order: Callable[..., None], *args: object
    ) -> None:
        for id in ids:
            try:
                if faction not in self._orders:
                    raise Refusal("no such faction")
                order(self._orders[faction], id, *args)
            except Refusal as cause:
                self.refused[f"{name}: {cause}"] += 1
