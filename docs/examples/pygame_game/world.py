"""The rules of a small RTS, in pixels and seconds. It knows nothing of rtsai."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from random import Random

from pygame import Vector2

WIDTH, HEIGHT = 960, 560
FRAME = 1 / 20
SPEED = 45
SIGHT = 110
LOAD, DIG_SECONDS = 10, 3
QUEUE, MOST_MOUTHS = 5, 50
NOBODY = ""


@dataclass(frozen=True)
class Kind:
    name: str
    size: int
    hp: int
    price: int = 0
    seconds: int = 0
    makes: tuple[str, ...] = ()
    feeds: int = 0
    damage: int = 0
    reach: int = 4

    @property
    def is_unit(self) -> bool:
        return self.damage > 0


MINE = Kind("mine", 36, hp=3000)  # Its hit points are its gold.
KINDS = {
    kind.name: kind
    for kind in (
        Kind("hall", 60, hp=600, price=400, seconds=40, makes=("peasant",), feeds=8),
        Kind("house", 30, hp=150, price=60, seconds=10, feeds=6),
        Kind("barracks", 50, hp=400, price=150, seconds=20, makes=("footman", "archer")),
        Kind("peasant", 12, hp=30, price=50, seconds=8, makes=("house", "barracks"), damage=2),
        Kind("footman", 16, hp=80, price=70, seconds=10, damage=8),
        Kind("archer", 14, hp=40, price=80, seconds=11, damage=7, reach=80),
    )
}


@dataclass(eq=False)
class Thing:
    id: int
    kind: Kind
    side: str
    at: Vector2
    hp: float
    built: float = 1
    task: str = "idle"  # or dig, build, walk, attack, raid
    target: "Thing | None" = None
    goal: Vector2 = field(default_factory=Vector2)
    queue: list[str] = field(default_factory=list)
    work: float = 0  # Seconds spent on the load, or on the first of the queue.
    next_blow: float = 0

    def gap(self, other: "Thing") -> float:
        return self.at.distance_to(other.at) - (self.kind.size + other.kind.size) / 2

    def walk(self, goal: Vector2) -> None:
        self.at = self.at.move_towards(goal, SPEED * FRAME)

    def reaches(self, other: "Thing") -> bool:
        """Whether it is close enough to act. If not, it takes a step."""
        if far := self.gap(other) > self.kind.reach:
            self.walk(other.at)
        return not far


def on_map(at: Vector2) -> Vector2:
    return Vector2(min(max(at.x, 0), WIDTH), min(max(at.y, 0), HEIGHT))


class World:
    def __init__(self, sides: Sequence[str], seed: int) -> None:
        self.time = 0.0
        self.things: dict[int, Thing] = {}
        self.homes = dict(zip(sides, (Vector2(170, 390), Vector2(790, 170)), strict=True))
        self.losers: list[str] = []
        self.gold = dict.fromkeys(self.homes, 150)
        self.on_blow: list[Callable[[Thing, Thing], None]] = []
        self._ids, self._dice = count(1), Random(seed)
        for (side, home), way in zip(self.homes.items(), (1, -1), strict=True):
            self.add(KINDS["hall"], side, home)
            for offset in (-40, 40):
                self.add(MINE, NOBODY, home + Vector2(-125, offset) * way)
            for offset in (-20, 0, 20):
                self.add(KINDS["peasant"], side, home + Vector2(50, offset) * way)

    def add(self, kind: Kind, side: str, at: Vector2) -> Thing:
        thing = Thing(next(self._ids), kind, side, at, kind.hp)
        self.things[thing.id] = thing
        return thing

    def of(self, side: str) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.side == side]

    def foes(self, side: str) -> list[Thing]:
        return [thing for thing in self.things.values() if thing.side not in (side, NOBODY)]

    def mouths(self, side: str) -> tuple[int, int]:
        """How many units the side has, queued ones included, and how many it can feed."""
        things = self.of(side)
        fed = sum(thing.kind.feeds for thing in things if thing.built == 1)
        return sum(thing.kind.is_unit + len(thing.queue) for thing in things), min(fed, MOST_MOUTHS)

    def fits(self, name: str, at: Vector2) -> bool:
        half = KINDS[name].size / 2
        inside = half <= at.x <= WIDTH - half and half <= at.y <= HEIGHT - half
        fixed = (thing for thing in self.things.values() if not thing.kind.is_unit)
        return inside and all(max(map(abs, t.at - at)) >= half + t.kind.size / 2 for t in fixed)

    # What a player can do. An order that breaks the rules does nothing.

    def train(self, side: str, id: int, name: str) -> None:
        building, (mouths, fed) = self.things.get(id), self.mouths(side)
        room = building and len(building.queue) < QUEUE and mouths < fed
        if building and room and not building.kind.is_unit and self._buy(side, building, name):
            building.queue.append(name)

    def found(self, side: str, id: int, name: str, at: Vector2) -> None:
        unit = self.things.get(id)
        if unit and unit.kind.is_unit and self.fits(name, at) and self._buy(side, unit, name):
            site = self.add(KINDS[name], side, at)
            site.built = 0
            self.set_on(side, [id], "build", site.id)

    def send(self, side: str, ids: Sequence[int], task: str, goal: Vector2) -> None:
        """Walk, or raid: fight whoever is met on the way."""
        for place, unit in enumerate(self._units(side, ids)):
            crowd = Vector2(11 * place**0.5, 0).rotate(137.5 * place)
            unit.task, unit.target, unit.goal = task, None, on_map(goal + crowd)

    def set_on(self, side: str, ids: Sequence[int], task: str, target_id: int) -> None:
        """Dig at a mine, build on a site, or attack a foe."""
        target = self.things.get(target_id)
        if target and task == self.task_for(side, target):
            for unit in self._units(side, ids):
                if task == "attack" or unit.kind.name == "peasant":
                    unit.task, unit.target = task, target

    def task_for(self, side: str, target: Thing) -> str | None:
        if target.side == side:
            return "build" if target.built < 1 else None
        return "dig" if target.side == NOBODY else "attack"

    def _units(self, side: str, ids: Sequence[int]) -> list[Thing]:
        return [thing for thing in self.of(side) if thing.id in ids and thing.kind.is_unit]

    def _buy(self, side: str, maker: Thing, name: str) -> bool:
        able = maker.side == side and maker.built == 1 and name in maker.kind.makes
        if bought := able and self.gold[side] >= KINDS[name].price:
            self.gold[side] -= KINDS[name].price
        return bought

    # What happens on each frame.

    def step(self) -> None:
        self.time += FRAME
        for thing in list(self.things.values()):
            if thing.queue:
                self._drill(thing)
            elif thing.kind.is_unit:
                self._act(thing)
        self.things = {id: thing for id, thing in self.things.items() if thing.hp > 0}
        housed = [thing.side for thing in self.things.values() if thing.kind.name == "hall"]
        self.losers = [side for side in self.homes if side not in housed]

    def _drill(self, building: Thing) -> None:
        building.work += FRAME
        if building.work >= KINDS[building.queue[0]].seconds:
            door = Vector2(building.kind.size * 0.8, 0).rotate(self._dice.uniform(0, 360))
            self.add(KINDS[building.queue.pop(0)], building.side, on_map(building.at + door))
            building.work = 0

    def _act(self, unit: Thing) -> None:
        target = unit.target
        if target and (target.hp <= 0 or (unit.task == "build" and target.built == 1)):
            unit.task, unit.target = "idle", None
        elif target and unit.task == "dig":
            self._dig(unit, target)
        elif target and unit.task == "build":
            if unit.reaches(target):
                target.built = min(1, target.built + FRAME / target.kind.seconds)
        elif foe := target or self._foe_in_sight(unit):
            self._fight(unit, foe)
        elif unit.task != "idle":
            unit.walk(unit.goal)
            if unit.at == unit.goal:
                unit.task = "idle"

    def _dig(self, unit: Thing, mine: Thing) -> None:
        if unit.work < DIG_SECONDS:
            unit.work += FRAME * unit.reaches(mine)
            return
        for hall in self.of(unit.side):
            if hall.kind.name == "hall" and unit.reaches(hall):
                self.gold[hall.side] += LOAD
                mine.hp -= LOAD
                unit.work = 0

    def _foe_in_sight(self, unit: Thing) -> Thing | None:
        if unit.task == "walk" or (unit.task == "idle" and unit.kind.name == "peasant"):
            return None
        seen = [foe for foe in self.foes(unit.side) if unit.gap(foe) <= SIGHT]
        return min(seen, key=lambda foe: (not foe.kind.is_unit, unit.gap(foe)), default=None)

    def _fight(self, unit: Thing, foe: Thing) -> None:
        if unit.reaches(foe) and self.time >= unit.next_blow:
            unit.next_blow = self.time + 1
            foe.hp -= unit.kind.damage
            for listener in self.on_blow:
                listener(unit, foe)
