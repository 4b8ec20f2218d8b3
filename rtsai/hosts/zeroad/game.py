"""A match of 0 A.D. behind the services. It changes the game through a player's commands alone."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal

from attrs import evolve

from rtsai.hosts.game import Setup
from rtsai.hosts.zeroad.attack_moves import strike
from rtsai.hosts.zeroad.ground import Ground
from rtsai.hosts.zeroad.link import Link
from rtsai.hosts.zeroad.player import Player
from rtsai.hosts.zeroad.rules import Rules
from rtsai.hosts.zeroad.settings import civilisation, match_settings
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode, Supply

STEER_MILLISECONDS = 1000
"""How often long orders are steered. A fixed beat keeps queries from changing the match."""


class ZeroAdGame:
    """A running engine. Whoever starts one calls `close`."""

    def __init__(self, setup: Setup) -> None:
        self._replay = setup.replay
        self._link = Link(match_settings(setup), record=setup.replay is not None)
        try:
            self._take_seats(setup)
        except BaseException:
            self._link.process.close()
            raise
        self._clock = 0.0
        self._states = ["active"] * len(setup.seats)
        self._listeners: list[Callable[[Hit], None]] = []

    def _take_seats(self, setup: Setup) -> None:
        races = list(map(civilisation, setup.seats))
        read = [self._link.run("rules.js", races.index(race) + 1) for race in dict.fromkeys(races)]
        self._rules = Rules(read[0]["items"], read)
        listeners = [number for number, seat in enumerate(setup.seats, 1) if seat.bot is None]
        self._link.run("queries.js", listeners, list(map(self._rules.templates_of, races)))
        land = self._link.ask("land")
        starts = [Point(*start) for start in land["starts"]]
        self._size = Point(land["metres"], land["metres"])
        self._ground = Ground(land["metres"], land["heights"], starts)
        self._factions = [
            Faction(seat.faction, seat.team, start, seat.ai, race=civilisation(seat))
            for seat, start in zip(setup.seats, starts, strict=True)
        ]
        self._players = {
            faction.id: Player(faction, self._factions, self._link, self._rules, self._ground)
            for faction in self._factions
        }

    def step(self) -> None:
        if self.over():
            return
        commands = [command for player in self._players.values() for command in player.end_turn()]
        milliseconds, states, hits = self._link.step(commands)
        self._clock = milliseconds / 1000
        if milliseconds % STEER_MILLISECONDS == 0:
            for player in self._players.values():
                player.steer()
        if states != self._states:
            self._states = states
            self._factions = [
                evolve(faction, defeated=state == "defeated")
                for faction, state in zip(self._factions, states, strict=True)
            ]
        for owner, target, template, attacker, x, z in hits:
            faction = self._factions[owner - 1]
            if (type := self._rules.name(template, faction.race)) in self._rules.types:
                hit = Hit(faction.id, target, type, attacker, x, z, self._clock)
                for listener in self._listeners:
                    listener(hit)

    def winner(self) -> str | None:
        if "won" not in self._states:
            return None
        team = self._factions[self._states.index("won")].team
        return next(faction.id for faction in self._factions if faction.team == team)

    def terrain(self) -> Sequence[str]:
        return self._ground.rows()

    def water_map(self, faction: str) -> Sequence[str]:
        return self._ground.rows()

    def close(self) -> None:
        try:
            if self._replay is not None:
                self._link.keep_replay(self._replay)
        finally:
            self._link.process.close()

    def clock(self) -> float:
        return self._clock

    def started(self) -> bool:
        return True

    def over(self) -> bool:
        return "active" not in self._states

    def map_size(self) -> Point:
        return self._size

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        self._listeners.append(listener)

    def factions(self) -> Sequence[Faction]:
        return self._factions

    def catalogue(self) -> Catalogue:
        return self._rules.catalogue

    def stock(self, faction: str) -> Mapping[str, float]:
        return self._players[faction].view().stock

    def supply(self, faction: str) -> Supply:
        return self._players[faction].view().supply

    def researched(self, faction: str) -> Collection[str]:
        return self._players[faction].view().researched

    def allows(self, faction: str, type: str) -> bool:
        return type in self._players[faction].allowed()

    def entities(self, faction: str) -> Sequence[Entity]:
        return list(self._players[faction].view().own.values())

    def enemies(self, faction: str) -> Sequence[Entity]:
        return list(self._players[faction].view().enemies.values())

    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        return self._players[faction].nodes()

    def in_sight(self, faction: str, points: Sequence[Point]) -> Sequence[bool]:
        number = self._players[faction].number
        return list(self._link.ask("inSight", number, points)) if points else []

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        kind = self._rules.types.get(type)
        if kind is None or kind.role != "building":
            return None
        number, template = self._players[faction].number, self._rules.template(type)
        left = [spot for spot in spots if self._ground.reachable(*spot)]
        if left and kind.shore:
            left += self._ground.beaches(Point(*left[0]))
        while left and (index := self._link.ask("firstSite", number, template, left)) >= 0:
            # Units walk over a field, and a dock stands in the water.
            if kind.yields or kind.shore or not self._ground.plugs_a_pass(left[index], kind.size):
                return Point(*left[index])
            left = left[index + 1 :]
        return None

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        player = self._players[faction]
        if count > 0 and self._makes(faction, building, type, "worker", "soldier"):
            command = {"type": "train", "template": self._rules.template(type), "count": count}
            player.order([building], command)

    def research(self, faction: str, building: int, type: str) -> None:
        player = self._players[faction]
        if self._makes(faction, building, type, "research"):
            handle, template = player.view().handles[building], self._rules.template(type)
            player.send([{"type": "research", "entity": handle, "template": template}])

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        # The game would take the price of a building that it does not allow yet, and keep it.
        if self._makes(faction, worker, type, "building") and self.allows(faction, type):
            site = {"template": self._rules.template(type), "x": x, "z": z, "angle": 0}
            command = {"type": "construct", "autorepair": True, "autocontinue": False} | site
            self._players[faction].order([worker], command)

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        self.repair(faction, workers, site)

    def repair(self, faction: str, workers: Sequence[int], building: int) -> None:
        player = self._players[faction]
        view = player.view()
        if building in view.own:
            command = {"type": "repair", "target": view.handles[building], "autocontinue": False}
            player.order(player.units(workers), command)

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        player = self._players[faction]
        player.nodes()
        if handle := player.node_handles.get(node):
            player.order(player.units(workers), {"type": "gather", "target": handle})

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        player = self._players[faction]
        player.order(player.units(units), {"type": "walk", "x": x, "z": z})

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        player = self._players[faction]
        view, units = player.view(), player.units(units)
        if target in view.enemies:
            player.release(units)
            player.send(strike(view, units, view.enemies[target]))

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        player = self._players[faction]
        player.landings.release(units)
        player.send(player.attack_moves.begin(player.view(), player.units(units), Point(x, z)))

    def board_transport(self, faction: str, units: Sequence[int], transport: int) -> None:
        player = self._players[faction]
        if self._carries(player, transport):
            command = {"type": "garrison", "target": player.view().handles[transport]}
            player.order(player.units(units), command)

    def unload_transport(self, faction: str, transport: int, x: float, z: float) -> None:
        player = self._players[faction]
        if self._carries(player, transport):
            player.release([transport])
            player.send(player.landings.begin(player.view(), transport, Point(x, z)))

    def _carries(self, player: Player, ship: int) -> bool:
        own = player.view().own
        return ship in own and self._rules.types[own[ship].type].carries > 0

    def _makes(self, faction: str, maker: int, type: str, *roles: str) -> bool:
        """Whether the game's interface would offer this. Its commands check less than that."""
        entity = self._players[faction].view().own.get(maker)
        types = self._rules.types
        return (
            entity is not None
            and entity.progress == 1
            and type in types[entity.type].makes
            and types[type].role in roles
        )
