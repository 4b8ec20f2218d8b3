"""The services of a microRTS match."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

from attrs import evolve

from rtsai.core.errors import RtsaiError
from rtsai.hosts.game import Setup
from rtsai.hosts.microrts import orders
from rtsai.hosts.microrts.bots import BOTS, is_class_name
from rtsai.hosts.microrts.labour import stand_down
from rtsai.hosts.microrts.link import Link
from rtsai.hosts.microrts.maps import map_file
from rtsai.hosts.microrts.rules import CYCLES_A_SECOND, ITEM, catalogue_of, table_number
from rtsai.hosts.microrts.sites import first_site
from rtsai.hosts.microrts.world import Unit
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Order, Point, ResourceNode

GATHERERS_A_SIDE = 2
"""One mines while the other carries."""


class MicroRtsGame:
    def __init__(self, setup: Setup) -> None:
        _check(setup)
        bots = [seat.bot for seat in setup.seats]
        self.link = Link(map_file(setup.map), table_number(setup.rules), bots, setup.seed)
        self._catalogue = catalogue_of(self.link.kinds)
        self._world, self._grid = self.link.world, self.link.world.grid
        self._players = {seat.faction: player for player, seat in enumerate(setup.seats)}
        self._factions = [
            Faction(seat.faction, seat.team, self._start(player), seat.ai)
            for player, seat in enumerate(setup.seats)
        ]
        self._listeners: list[Callable[[Hit], None]] = []

    def step(self) -> None:
        if self.over():
            return
        moves = [
            [] if bot or not self.started() else orders.actions(self._world, player)
            for player, bot in enumerate(self.link.bots)
        ]
        for attacker, victim in self.link.cycle(moves):
            faction = self._factions[victim.player]
            if not self._world.units[victim.player]:
                self._factions[victim.player] = evolve(faction, defeated=True)
            where = self._point(victim.cell)
            hit = Hit(faction.id, victim.id, victim.kind.name, attacker.id, *where, self.clock())
            for listener in self._listeners:
                listener(hit)

    def close(self) -> None:
        """A match that is stopped with both sides standing is a draw."""
        self.link.end()

    def winner(self) -> str | None:
        left = [f.id for f, units in zip(self._factions, self._world.units, strict=True) if units]
        return left[0] if len(left) == 1 else None

    def terrain(self) -> Sequence[str]:
        grid, ground = self._grid, self.link.ground
        return [
            "".join("#."[ground >> grid.cell(x, y) & 1] for x in range(grid.width))
            for y in range(grid.height)
        ]

    def clock(self) -> float:
        return self._world.time / CYCLES_A_SECOND

    def started(self) -> bool:
        """Play starts a cycle late. Nearly all durations are multiples of five, so our units then
        keep choosing just after the bots' have, when those can no longer turn back."""
        return self._world.time > 0

    def over(self) -> bool:
        return not all(self._world.units)

    def map_size(self) -> Point:
        return Point(self._grid.width, self._grid.height)

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        self._listeners.append(listener)

    def factions(self) -> Sequence[Faction]:
        return self._factions

    def catalogue(self) -> Catalogue:
        return self._catalogue

    def stock(self, faction: str) -> Mapping[str, float]:
        player = self._players[faction]
        stock = self._world.stock[player]
        for unit in self._world.units[player].values():
            if unit.owes:
                stock -= unit.owes.cost
            if unit.action and unit.action.kind:
                stock -= unit.action.kind.cost
        return {ITEM: stock}

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        for unit in self._own(faction, [building]):
            if count > 0 and not (unit.kind.step or _queue(unit)) and self._can_make(unit, type):
                unit.owes = self.link.kinds[type]

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        on_map = (spot for spot in spots if self._on_map(*spot))
        cells = {self._grid.cell_at(*spot): spot for spot in on_map}
        cell = first_site(self._world, self._players[faction], cells)
        return None if cell is None else cells[cell]

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        cell = self._grid.cell_at(x, z)
        if not (self._on_map(x, z) and self._grid.open >> cell & 1):
            return
        for unit in self._own(faction, [worker]):
            if unit.kind.role == "worker" and self._can_make(unit, type):
                _command(unit, "build", cell)
                unit.owes = self.link.kinds[type]

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        """A building is the work of one worker, and vanishes with it."""

    def entities(self, faction: str) -> Sequence[Entity]:
        return list(self._seen(self._players[faction], own=True))

    def enemies(self, faction: str) -> Sequence[Entity]:
        return list(self._seen(1 - self._players[faction], own=False))

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        cell = next((found.cell for found in self._world.nodes.values() if found.id == node), None)
        for unit in self._own(faction, workers):
            if cell is not None and unit.kind.role == "worker":
                _command(unit, "gather", cell, node)

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        for unit in self._own(faction, units):
            _command(unit, "move", self._grid.cell_at(x, z))

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        for enemy in self._world.units[1 - self._players[faction]].values():
            # A site cannot be hit, but it goes with its builder.
            if target == enemy.id or ((site := _site(enemy)) and target == site.id):
                for unit in self._own(faction, units):
                    _command(unit, "attack", enemy.cell, enemy.id)

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        for unit in self._own(faction, units):
            _command(unit, "attackMove", self._grid.cell_at(x, z))

    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        grid, found = self._grid, []
        for cell, node in self._world.nodes.items():
            slots = GATHERERS_A_SIDE * (grid.zone(cell, 1) & grid.open).bit_count()
            found.append(ResourceNode(node.id, ITEM, *self._point(cell), node.amount, slots))
        return found

    def path_length(self, faction: str, start: Point, goal: Point) -> float | None:
        grid = self._grid
        first, last = grid.cell_at(*start), grid.cell_at(*goal)
        ends = 1 << first | 1 << last
        met, steps = grid.flood(1 << first, grid.open | ends, 1 << last)
        return steps if met else None

    def _on_map(self, x: float, z: float) -> bool:
        return 0 <= x < self._grid.width and 0 <= z < self._grid.height

    def _point(self, cell: int) -> Point:
        x, y = self._grid.xy(cell)
        return Point(x + 0.5, y + 0.5)

    def _start(self, player: int) -> Point:
        units = sorted(self._world.units[player].values(), key=lambda unit: not unit.kind.stockpile)
        return self._point(units[0].cell) if units else Point(0.5, 0.5)

    def _own(self, faction: str, ids: Sequence[int]) -> list[Unit]:
        units = self._world.units[self._players[faction]]
        return [units[id] for id in ids if id in units]

    def _can_make(self, unit: Unit, type: str) -> bool:
        funds = self.stock(self._factions[unit.player].id)[ITEM]
        refund = unit.owes.cost if unit.owes else 0
        return type in unit.kind.makes and self.link.kinds[type].cost <= funds + refund

    def _seen(self, player: int, own: bool) -> Iterator[Entity]:
        faction, now, xy = self._factions[player].id, self._world.time, self._grid.xy
        for unit in self._world.units[player].values():
            kind, site = unit.kind, _site(unit)
            x, y = xy(unit.cell)
            entity = Entity(unit.id, kind.name, faction, x + 0.5, y + 0.5, unit.hp / kind.hp)
            if not own:
                pass
            elif not kind.step:
                entity.queue = _queue(unit)
            elif unit.order == "build" and not unit.owes:
                entity.order, entity.target = ("build", site.id) if site else ("idle", None)
            else:
                entity.order, entity.target = unit.order, unit.target
                entity.item = ITEM if unit.order == "gather" else None
            yield entity
            if site:
                progress = 1 - (site.free_at - now) / site.kind.making
                where = self._point(site.cell)
                yield Entity(site.id, site.kind.name, faction, *where, progress=progress)


def _check(setup: Setup) -> None:
    if len(setup.seats) != 2 or setup.seats[0].team == setup.seats[1].team:
        raise RtsaiError("microRTS seats two players, on different teams")
    if setup.fog:
        raise RtsaiError("microRTS is played here without fog")
    if setup.replay:
        raise RtsaiError("microRTS keeps no replay; a report shows the match")
    for seat in setup.seats:
        if seat.bot and seat.bot not in BOTS and not is_class_name(seat.bot):
            raise RtsaiError(f"unknown microRTS bot {seat.bot!r}; choose from {', '.join(BOTS)}")


def _command(unit: Unit, order: Order, goal: int, target: int | None = None) -> None:
    if unit.kind.step:
        stand_down(unit)
        unit.order, unit.goal, unit.target, unit.wake = order, goal, target, 0


def _site(unit: Unit) -> Unit | None:
    """The building that a worker is putting up. The engine shows it only once it is finished."""
    return unit.product if unit.kind.step and unit.action and unit.action.kind else None


def _queue(building: Unit) -> tuple[str, ...]:
    making = building.owes or (building.action and building.action.kind)
    return (making.name,) if making else ()
