"""The sandbox as a host: the services of a player, and what the commands need to run it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import repeat, starmap
from typing import Any, Literal

from rtsai.core.errors import RtsaiError
from rtsai.hosts.game import Setup
from rtsai.hosts.sandbox.ground import between, centre_of
from rtsai.hosts.sandbox.known_ground import KnownGround
from rtsai.hosts.sandbox.maps import Map
from rtsai.hosts.sandbox.orders import Orders, Refusal
from rtsai.hosts.sandbox.rules import Building, rules_from
from rtsai.hosts.sandbox.saves import restored, saved
from rtsai.hosts.sandbox.simulation import Simulation
from rtsai.hosts.sandbox.start import map_for, new_world, races_of
from rtsai.hosts.sandbox.state import Thing
from rtsai.hosts.sandbox.upkeep import has_upkeep, pass_a_second
from rtsai.hosts.sandbox.world import World
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import (
    CapturePoint,
    Entity,
    Faction,
    Hit,
    Point,
    ResourceNode,
    Supply,
)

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
        self._has_upkeep = has_upkeep(rules)
        self._races = [race.id or None for race in races_of(setup, rules)]
        self._set_world(new_world(setup, rules, self._map(setup)))

    def _map(self, setup: Setup) -> Map:
        return map_for(setup, self._rules)

    def _set_world(self, world: World) -> None:
        self._world, self._simulation = world, Simulation(world)
        self._orders = {name: Orders(world, seat) for name, seat in self._numbers.items()}
        self._catalogue, self.places = world.facts.catalogue, world.places
        """What `named_places()` answers."""
        self._known = {team: KnownGround(world, team) for team in world.teams}
        self._call_roll()

    def _call_roll(self) -> None:
        self._factions = [
            Faction(
                seat.faction, seat.team, Point(x + 0.5, z + 0.5), seat.ai, player.defeated, race
            )
            for seat, race, player in zip(
                self._seats, self._races, self._world.players, strict=False
            )
            for x, z in [player.start]
        ]
        left = {faction.team for faction in self._factions if not faction.defeated}
        self._over = len(left) < min(len({seat.team for seat in self._seats}), 2)

    # The match

    def step(self) -> None:
        if self.over():
            return
        defeats = self._world.defeats
        hits = self._simulation.tick()
        if self._has_upkeep and self._world.now.is_integer():
            pass_a_second(self._world, {seat.team for seat in self._seats})
        if self._world.defeats > defeats:
            self._call_roll()
        for attacker, victim in hits if self._listeners else ():
            if victim.seat < len(self._seats) and victim.team != attacker.team:
                self._report(attacker, victim)

    def _report(self, attacker: Thing, victim: Thing) -> None:
        attacker = self._world.things.get(attacker.aboard or 0, attacker)
        close = between(attacker, victim) <= victim.kind.sight**2 and not attacker.kind.hidden
        seen = (close and victim.progress) or self._world.view.sees(victim.team, attacker)
        known = attacker.id if seen else None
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

    def slots(self, size: int) -> list[Point]:
        """On a map with slots, the only places for a building of that size."""
        return [centre_of(plot) for plot in self._world.slots_for(size)]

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
                thing.aboard,
                thing.ready_abilities(self._world.now) if thing.kind.abilities else (),
            )
            for thing in self._orders[faction].owned.values()
        ]

    def enemies(self, faction: str) -> Sequence[Entity]:
        world, team = self._world, self._team(faction)
        return self._as_seen(world.view.seen_among(team, world.enemies_of(team)))

    def allied_entities(self, faction: str) -> Sequence[Entity]:
        world, seat = self._world, self._numbers[faction]
        mates = (n for n, team in enumerate(world.teams) if team == world.teams[seat] and n != seat)
        return self._as_seen(
            thing for mate in mates for thing in world.owned[mate].values() if not thing.aboard
        )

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
            if (
                world.has_covers
                and (cover := world.cover_of(node))
                and world.view.sees(team, cover)
            ):
                continue
            if farm is None or farm.seat == self._numbers[faction]:
                x, z = node.x + node.size / 2, node.z + node.size / 2
                slots = farm.kind.slots if farm and isinstance(farm.kind, Building) else None
                amount = node.amount if world.view.is_lit(team, node) else node.whole
                nodes.append(ResourceNode(node.id, node.item, x, z, amount, slots, node.size))
        return nodes

    def capture_points(self, faction: str) -> Sequence[CapturePoint]:
        return [CapturePoint(flag.x + 0.5, flag.z + 0.5, flag.team) for flag in self._world.flags]

    def scores(self, faction: str) -> Mapping[str, float]:
        return {name: orders.player.score for name, orders in self._orders.items()}

    def enemy_research(self, faction: str) -> Collection[str]:
        world, team, shown = self._world, self._team(faction), set[str]()
        for other, player, owned in zip(world.teams, world.players, world.owned, strict=True):
            if other != team and player.researched:
                out = [thing for thing in owned.values() if not thing.aboard]
                seen = {thing.type for thing in world.view.seen_among(team, out)}
                shown.update(id for id in player.researched if seen & world.improved[id])
        return sorted(shown)

    def in_sight(self, faction: str, points: Sequence[Point]) -> Sequence[bool]:
        vision, grid = self._world.view.cells(self._team(faction)), self._world.grid
        return [bool(vision >> grid.bit(x, z) & 1) for x, z, _ in starmap(grid.cell_at, points)]

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        if not isinstance(kind := self._world.kinds.get(type), Building):
            return None
        return self._known[self._team(faction)].site(self._numbers[faction], kind, spots)

    def path_length(self, faction: str, start: Point, goal: Point) -> float | None:
        return self._known[self._team(faction)].walk(start, goal)

    def water_map(self, faction: str) -> Sequence[str]:
        return self._world.rows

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

    def board_transport(self, faction: str, units: Sequence[int], transport: int) -> None:
        self._give("board", faction, units, Orders.board, transport)

    def unload_transport(self, faction: str, transport: int, x: float, z: float) -> None:
        self._give("unload", faction, [transport], Orders.unload, x, z)

    def use_ability(
        self, faction: str, caster: int, ability: str, target: int | None, x: float, z: float
    ) -> None:
        self._give("cast", faction, [caster], Orders.cast, ability, target, x, z)

    def upgrade_building(self, faction: str, building: int, type: str) -> None:
        self._give("upgrade", faction, [building], Orders.upgrade, type)

    def cancel_production(self, faction: str, building: int) -> None:
        self._give("cancel", faction, [building], Orders.cancel)
        self._call_roll()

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
