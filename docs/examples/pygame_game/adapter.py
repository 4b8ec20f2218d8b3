"""The game as rtsai sees it. It translates and decides nothing."""

from collections.abc import Callable, Sequence

import world
from pygame import Vector2

from rtsai import Catalogue, Entity, EntityType, Faction, Hit, Point, ResourceNode, Supply
from rtsai.hosts.game import Setup

ORDERS = {
    "idle": "idle",
    "dig": "gather",
    "build": "build",
    "walk": "move",
    "attack": "attack",
    "raid": "attackMove",
}


def describe(kind: world.Kind) -> EntityType:
    role = "worker" if kind.name == "peasant" else "soldier" if kind.is_unit else "building"
    return EntityType(
        kind.name,
        role,
        cost={"gold": kind.price},
        seconds=kind.seconds,
        makes=kind.makes,
        size=kind.size,
        supply=int(kind.is_unit),
        provides=kind.feeds,
        gathers=("gold",) if role == "worker" else (),
        accepts=("gold",) if kind.name == "hall" else (),
        hp=kind.hp,
        dps=kind.damage,
        range=kind.reach,
        speed=world.SPEED * kind.is_unit,
    )


class Adapter:
    def __init__(self, setup: Setup) -> None:
        self.world = world.World([seat.faction for seat in setup.seats], setup.seed)
        self.seats = setup.seats

    # The match

    def step(self) -> None:
        self.world.step()

    def clock(self) -> float:
        return self.world.time

    def started(self) -> bool:
        return True

    def over(self) -> bool:
        return bool(self.world.losers)

    def map_size(self) -> Point:
        return Point(world.WIDTH, world.HEIGHT)

    def on(self, event: str, listener: Callable[[Hit], None]) -> None:
        def report(by: world.Thing, to: world.Thing) -> None:
            listener(Hit(to.side, to.id, to.kind.name, by.id, to.at.x, to.at.y, self.clock()))

        self.world.on_blow.append(report)

    # What a player sees

    def catalogue(self) -> Catalogue:
        types = tuple(map(describe, world.KINDS.values()))
        return Catalogue(("gold",), types, near=world.SIGHT, cell=10, lane=20)

    def factions(self) -> list[Faction]:
        homes, losers = self.world.homes, self.world.losers
        return [
            Faction(s.faction, s.team, Point(*homes[s.faction]), s.ai, s.faction in losers)
            for s in self.seats
        ]

    def stock(self, faction: str) -> dict[str, float]:
        return {"gold": self.world.gold[faction]}

    def supply(self, faction: str) -> Supply:
        return Supply(*self.world.mouths(faction), cap=world.MOST_MOUTHS)

    def entities(self, faction: str) -> list[Entity]:
        return [self._entity(thing, own=True) for thing in self.world.of(faction)]

    def enemies(self, faction: str) -> list[Entity]:
        return [self._entity(thing, own=False) for thing in self.world.foes(faction)]

    def nodes(self, faction: str) -> list[ResourceNode]:
        mines = self.world.of(world.NOBODY)
        return [ResourceNode(m.id, "gold", m.at.x, m.at.y, m.hp, size=m.kind.size) for m in mines]

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        return next((spot for spot in spots if self.world.fits(type, Vector2(spot))), None)

    def _entity(self, thing: world.Thing, own: bool) -> Entity:
        (x, y), health = thing.at, thing.hp / thing.kind.hp
        entity = Entity(thing.id, thing.kind.name, thing.side, x, y, health, thing.built)
        if own:
            entity.order, entity.queue = ORDERS[thing.task], tuple(thing.queue)
            entity.target = thing.target.id if thing.target else None
            entity.item = "gold" if thing.task == "dig" else None
        return entity

    # What a player does

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        for _ in range(count):
            self.world.train(faction, building, type)

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        self.world.found(faction, worker, type, Vector2(x, z))

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        self.world.set_on(faction, workers, "build", site)

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        self.world.set_on(faction, workers, "dig", node)

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        self.world.set_on(faction, units, "attack", target)

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self.world.send(faction, units, "walk", Vector2(x, z))

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        self.world.send(faction, units, "raid", Vector2(x, z))
