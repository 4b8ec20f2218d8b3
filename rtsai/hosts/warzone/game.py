"""A match of Warzone 2100 behind the services. It changes the game through orders alone."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, Literal

from attrs import evolve

from rtsai.core.errors import HostError
from rtsai.hosts.game import Setup
from rtsai.hosts.warzone.ground import Ground, Tile, tile_of
from rtsai.hosts.warzone.link import Link
from rtsai.hosts.warzone.player import Job, Player
from rtsai.hosts.warzone.rules import installed_rules
from rtsai.hosts.warzone.settings import match_files, players
from rtsai.hosts.warzone.weapons import ITEM, slug
from rtsai.skirmish.host.catalogue import Catalogue, EntityType
from rtsai.skirmish.host.services import Entity, Faction, Hit, Order, Point, ResourceNode, Supply
from rtsai.skirmish.host.tags import WALL

MOST_UNITS = 150
WAKING_SECONDS = 60
"""Every bot has begun a building long before this."""
SIDES = 4


class WarzoneGame:
    """A running game. Whoever starts one calls `close`."""

    def __init__(self, setup: Setup) -> None:
        files, self._rules = match_files(setup), installed_rules()
        self._seats = players(setup)
        self._listeners: list[Callable[[Hit], None]] = []
        self._bot = self._seats[1].bot
        """Until it has been seen to play."""
        self._link = Link(files)
        try:
            self._take_seats(setup)
        except BaseException:
            self.close()
            raise

    def _take_seats(self, setup: Setup) -> None:
        if self._link.complaint:
            raise HostError(f"Warzone 2100 could not load a script: {self._link.complaint}")
        self._ground = Ground(self._link.ask("land"))
        names = [seat.faction for seat in self._seats]
        self._factions = [
            Faction(s.faction, s.team, self._ground.starts[names.index(s.faction)], s.ai)
            for s in setup.seats
        ]
        self._players = {
            name: Player(number, names, self._link, self._rules, self._ground)
            for number, name in enumerate(names)
        }
        self._hear(self._link.ask("news"))

    def step(self) -> None:
        if self.over():
            return
        commands = [command for player in self._players.values() for command in player.commands]
        self._hear(self._link.step(commands))
        if self._bot and self._players[self._seats[1].faction].has_built():
            self._bot = None
        if self._bot and (self._clock >= WAKING_SECONDS or self.over()):
            cause = self._link.complaint or f"it has built nothing in {self._clock:g} s"
            raise HostError(f"Warzone 2100's {self._bot} is not playing: {cause}")

    def _hear(self, news: Mapping[str, Any]) -> None:
        self._clock = round(float(news["milliseconds"]) / 1000, 1)
        for number, player in enumerate(self._players.values()):
            done = (slug(topic) for owner, topic in news["researched"] if owner == number)
            player.researched |= {topic: None for topic in done if topic in self._rules.topics}
            before = player.own
            player.begin_turn(news["looks"][number])
            attackers = {victim: by for owner, victim, by in news["attacks"] if owner == number}
            for hit in self._hits(player, before, attackers):
                for listener in self._listeners:
                    listener(hit)
        if losers := [self._seats[number].faction for number in news["losers"]]:
            self._factions = [evolve(f, defeated=f.id in losers) for f in self._factions]

    def _hits(
        self, player: Player, before: Mapping[int, Entity], attackers: Mapping[int, int]
    ) -> Iterator[Hit]:
        """The game tells of the first hit after a lull. The others show as a loss of health."""
        for was in before.values():
            now = player.own.get(was.id)
            hurt = now is None or (now.progress == 1 and now.health < was.health)
            if was.id in attackers or (hurt and was.progress == 1):
                by = attackers.get(was.id)
                by = by if by is not None and by in player.enemies() else None
                yield Hit(player.faction, was.id, was.type, by, was.x, was.z, self._clock)

    def winner(self) -> str | None:
        left = [faction.id for faction in self._factions if not faction.defeated]
        return left[0] if len(left) == 1 else None

    def terrain(self) -> Sequence[str]:
        return self._ground.rows

    def water_map(self, faction: str) -> Sequence[str]:
        return self._ground.rows

    def close(self) -> None:
        self._link.process.close()

    def clock(self) -> float:
        return self._clock

    def started(self) -> bool:
        return True

    def over(self) -> bool:
        return any(faction.defeated for faction in self._factions)

    def map_size(self) -> Point:
        return self._ground.size

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        self._listeners.append(listener)

    def factions(self) -> Sequence[Faction]:
        return self._factions

    def catalogue(self) -> Catalogue:
        return self._rules.catalogue

    def stock(self, faction: str) -> Mapping[str, float]:
        return {ITEM: self._players[faction].power}

    def supply(self, faction: str) -> Supply:
        used = sum(kind.supply for kind in self._had_and_queued(faction))
        return Supply(used, MOST_UNITS, MOST_UNITS)

    def researched(self, faction: str) -> Collection[str]:
        return tuple(self._players[faction].researched)

    def allows(self, faction: str, type: str) -> bool:
        if not (kin := self._rules.sharing_a_limit.get(type)):
            return True
        had = sum(kind.id in kin for kind in self._had_and_queued(faction))
        return had < (self._rules.types[type].limit or 0)

    def entities(self, faction: str) -> Sequence[Entity]:
        return list(self._players[faction].own.values())

    def enemies(self, faction: str) -> Sequence[Entity]:
        return list(self._players[faction].enemies().values())

    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        return self._players[faction].nodes()

    def in_sight(self, faction: str, points: Sequence[Point]) -> Sequence[bool]:
        return self._players[faction].in_sight(points)

    def path_length(self, faction: str, start: Point, goal: Point) -> float | None:
        return self._ground.walk(start, goal)

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        player, kind = self._players[faction], self._rules.types.get(type)
        builder = next(player.units(player.own, "worker"), None)
        if kind is None or kind.role != "building" or builder is None:
            return None
        tiles = [_anchor(kind, *spot) for spot in spots]
        if kind.upgrade_of:
            found = next((tile for tile in tiles if self._takes_module(player, kind, tile)), None)
        elif kind.stands_on:
            free = {tile_of(node.x, node.z) for node in player.nodes()}
            found = next((t for t in tiles if t in free and not self._burns(player, t)), None)
        else:
            tiles = list(filter(self._ground.is_open, tiles))
            site = (*self._rules.structures[type], SIDES if WALL in kind.tags else 0, tiles)
            index = self._link.ask("firstSite", player.number, builder, *site)
            found = tiles[index] if index >= 0 else None
        return found and Point(*(corner + kind.size % 2 / 2 for corner in found))

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        if count > 0 and self._makes(faction, building, type, "worker", "soldier"):
            self._players[faction].make(building, type, "train", type, *self._rules.designs[type])

    def research(self, faction: str, building: int, type: str) -> None:
        player = self._players[faction]
        if self._makes(faction, building, type, "research") and type not in player.researched:
            player.make(building, type, "research", self._rules.topics[type])

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        # The game would let a script build what has not been researched.
        if self._makes(faction, worker, type, "building"):
            player, kind = self._players[faction], self._rules.types[type]
            tile, structure = _anchor(kind, x, z), self._rules.structures[type].id
            if not kind.upgrade_of or self._takes_module(player, kind, tile):
                player.order([worker], Job("build", None, tile, type), "place", structure, *tile)

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        self._work_on(faction, workers, site, "build")

    def repair(self, faction: str, workers: Sequence[int], building: int) -> None:
        self._work_on(faction, workers, building, "repair")

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        """Nothing gathers in this game."""

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self._go(faction, units, "move", x, z)

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self._go(faction, units, "attackMove", x, z)

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        player = self._players[faction]
        if target in player.enemies():
            order = ("target", "attack", 1 - player.number, target)
            player.order(player.units(units, "soldier"), Job("attack", target), *order)

    def _go(self, faction: str, units: Sequence[int], order: Order, x: float, z: float) -> None:
        player, (width, depth) = self._players[faction], self._ground.size
        tile = tile_of(min(max(x, 1), width - 2), min(max(z, 1), depth - 2))
        player.order(player.units(units), Job(order, tile=tile), "go", order, *tile)

    def _work_on(self, faction: str, workers: Sequence[int], id: int, order: Order) -> None:
        player = self._players[faction]
        building = player.own.get(id)
        if building and self._rules.types[building.type].role == "building":
            command = ("target", order, player.number, id)
            player.order(player.units(workers, "worker"), Job(order, id), *command)

    def _makes(self, faction: str, maker: int, type: str, *roles: str) -> bool:
        """Whether the game's interface would offer this."""
        player, types = self._players[faction], self._rules.types
        entity = player.own.get(maker)
        if not entity or entity.progress < 1 or type not in types[entity.type].makes:
            return False
        built = {each.type for each in player.own.values() if each.progress == 1}
        lacking = set(types[type].requires) - built - player.researched.keys()
        return types[type].role in roles and not lacking and self.allows(faction, type)

    def _had_and_queued(self, faction: str) -> Iterator[EntityType]:
        for entity in self._players[faction].own.values():
            yield from map(self._rules.types.__getitem__, (entity.type, *entity.queue))

    def _takes_module(self, player: Player, module: EntityType, tile: Tile) -> bool:
        finished = (e for e in player.own.values() if e.progress == 1)
        return any(e.type == module.upgrade_of and tile_of(e.x, e.z) == tile for e in finished)

    def _burns(self, player: Player, tile: Tile) -> bool:
        """Oil burns for a while after its derrick has fallen."""
        return player.in_sight([tile])[0] and bool(self._link.ask("burns", *tile))


def _anchor(kind: EntityType, x: float, z: float) -> Tile:
    """The tile by which the game places a building: its middle one, or that past its middle."""
    shift = 0.5 * (1 - kind.size % 2)
    return tile_of(x + shift, z + shift) if min(x, z) >= 0 else (-1, -1)
