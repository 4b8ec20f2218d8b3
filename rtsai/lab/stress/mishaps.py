"""What players do to an opponent, drawn from a game's own catalogue, as entries of `happen`."""

from collections.abc import Callable, Iterator, Sequence
from math import cos, pi, sin, tau
from typing import Any, NamedTuple, TypeVar

from rtsai.core.dice import Dice
from rtsai.core.geometry import Point, Spot, centre, distance, within
from rtsai.core.scalars import clock
from rtsai.hosts.game import Game
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules

T = TypeVar("T")
Entry = dict[str, Any]

FIRST_SECONDS, LAST_SHARE = 30, 0.4
"""Mishaps begin after this long, and before this share of the match has passed."""


class Mishap(NamedTuple):
    name: str
    entries: list[Entry]


class Stage:
    """A game that has just begun, in which `p1` is to suffer at the hands of `p2`."""

    def __init__(self, game: Game, dice: Dice) -> None:
        self.game, self.dice, self.rules = game, dice, Rules(game.catalogue())
        self.near, factions = self.rules.near, game.factions()
        self.home, self.abroad = (Point(*faction.start) for faction in factions[:2])
        self.ours, self.theirs = (self.types_of(faction.race) for faction in factions[:2])
        self.enemies = [f"p{n}" for n, f in enumerate(factions, 1) if f.team != factions[0].team]
        self.races = {f"p{n}": faction.race for n, faction in enumerate(factions, 1)}
        nodes = within(game.nodes(factions[0].id), self.near, self.home)
        self.field = centre(nodes) if nodes else self.home
        """Where its workers gather."""

    def types_of(self, race: str | None) -> list[EntityType]:
        return [kind for kind in self.rules.catalogue.types if kind.id in self.rules.of_race(race)]

    def draw(self, count: int, seconds: float) -> list[Mishap]:
        """So many, of those that the game has the powers and the types for."""
        drawn: list[Mishap] = []
        able = [
            each for each, powers in MISHAPS.items() if all(hasattr(self.game, p) for p in powers)
        ]
        while able and len(drawn) < count:
            able.remove(mishap := self.pick(able))
            at = clock(self.between(FIRST_SECONDS, max(LAST_SHARE * seconds, FIRST_SECONDS)))
            if entries := [{"at": at, **entry, "optional": True} for entry in mishap(self)]:
                drawn.append(Mishap(" ".join((mishap.__doc__ or "").split()), entries))
        return drawn

    def pick(self, options: Sequence[T]) -> T:
        return self.dice.choice(options)

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.dice.random()

    def fighters(self) -> list[EntityType]:
        return [k for k in self.theirs if k.id in self.rules.fighters and k.moves != "water"]

    def wall(self, race: str | None) -> str | None:
        """The cheapest building that neither shoots nor makes anything."""
        kinds = (k for k in self.types_of(race) if k.role == "building" and not k.upgrade_of)
        inert = [
            k.id for k in kinds if not (k.dps or k.makes or k.shore or k.abilities or k.yields)
        ]
        return min(inert, key=self.rules.price, default=None)

    def spot(self, x: float, z: float) -> list[float]:
        (width, depth), edge = self.game.map_size(), self.near / 5
        return [
            round(min(max(x, edge), width - edge), 1),
            round(min(max(z, edge), depth - edge), 1),
        ]

    def around(self, spot: Spot, length: float, angle: float | None = None) -> list[float]:
        angle = self.between(0, tau) if angle is None else angle
        return self.spot(spot.x + length * cos(angle), spot.z + length * sin(angle))

    def on_the_road(self, share: float, aside: float = 0) -> list[float]:
        """`aside` is a length across the line between the two bases."""
        (x, z), far = self.home, self.abroad
        dx, dz, across = far.x - x, far.z - z, aside / (distance(self.home, far) or 1)
        return self.spot(x + dx * share - dz * across, z + dz * share + dx * across)

    def corners(self) -> list[list[float]]:
        """The farthest from both bases comes first."""
        (width, depth), edge = self.game.map_size(), self.near / 2
        corners = [Point(x, z) for x in (edge, width - edge) for z in (edge, depth - edge)]
        corners.sort(key=lambda at: -min(distance(at, self.home), distance(at, self.abroad)))
        return [self.spot(*corner) for corner in corners]


def _enemy(kind: str, near: list[float], **more: Any) -> Entry:
    return {"faction": "p2", "spawn": kind, "near": near, **more}


def raid(stage: Stage) -> Iterator[Entry]:
    """A raid on its workers, which may come again."""
    if fighters := stage.fighters():
        again = stage.pick([{}, {"every": round(stage.between(20, 40)), "times": 4}])
        count, start = (
            stage.pick([1, 2] if again else [2, 3, 4]),
            stage.around(stage.home, 2 * stage.near),
        )
        yield _enemy(
            stage.pick(fighters).id, start, count=count, attack=stage.spot(*stage.field), **again
        )


def bait(stage: Stage) -> Iterator[Entry]:
    """A quick unit attacks, and runs from whoever comes for it."""
    if fighters := stage.fighters():
        quickest, refuge = (
            max(fighters, key=lambda kind: kind.speed),
            stage.pick(stage.corners()[:2]),
        )
        start = stage.around(stage.home, 2 * stage.near)
        yield _enemy(quickest.id, start, attack=stage.spot(*stage.home), flee=refuge)


def tower(stage: Stage) -> Iterator[Entry]:
    """A tower goes up beside its base, its nodes or its road."""
    if towers := [k for k in stage.theirs if k.role == "building" and k.dps and not k.makes]:
        kind = stage.pick(towers)
        places = [stage.around(stage.field, kind.range), stage.around(stage.home, 1.2 * stage.near)]
        yield _enemy(
            kind.id, stage.pick([*places, stage.on_the_road(0.5)]), count=stage.pick([1, 2])
        )


def camp(stage: Stage) -> Iterator[Entry]:
    """Enemies camp on its road."""
    if fighters := stage.fighters():
        place = stage.on_the_road(stage.between(0.4, 0.7), stage.between(-1, 1) * stage.near)
        yield _enemy(stage.pick(fighters).id, place, count=stage.pick([3, 6, 10]))


def decoys(stage: Stage) -> Iterator[Entry]:
    """Walls stand in the open, and block nothing."""
    if wall := stage.wall(stage.races["p2"]):
        share, half = stage.between(0.4, 0.7), stage.near / 2
        yield _enemy(wall, stage.on_the_road(share, -half), to=stage.on_the_road(share, half))


def roadblock(stage: Stage) -> Iterator[Entry]:
    """A wall crosses the whole map."""
    if wall := stage.wall(stage.races["p2"]):
        (width, depth), (x, z) = stage.game.map_size(), stage.on_the_road(stage.between(0.4, 0.6))
        upright = abs(stage.home.x - stage.abroad.x) > abs(stage.home.z - stage.abroad.z)
        start, end = ([x, 0], [x, depth]) if upright else ([0, z], [width, z])
        yield _enemy(wall, start, to=end)


def sniper(stage: Stage) -> Iterator[Entry]:
    """An enemy stands behind walls beside its base, where nobody can walk."""
    wall, walkers = (
        stage.wall(stage.races["p2"]),
        [k for k in stage.fighters() if k.moves == "ground"],
    )
    if wall and walkers:
        kind, size = stage.pick(walkers), stage.rules.types[wall].size
        middle = Point(*stage.around(stage.field, max(kind.range, stage.near / 2) + size))
        ring = [stage.around(middle, 1.5 * size * 2**0.5, pi / 4 + n * pi / 2) for n in range(5)]
        yield from (_enemy(wall, ring[n], to=ring[n + 1]) for n in range(4))
        yield _enemy(kind.id, stage.spot(*middle))


def siege(stage: Stage) -> Iterator[Entry]:
    """The enemy with the longest reach, or one that flies, attacks its base."""
    if fighters := stage.fighters():
        fliers = [kind for kind in fighters if kind.moves == "air"]
        kind = stage.pick([max(fighters, key=lambda kind: kind.range), *fliers])
        start = stage.around(stage.home, stage.near + kind.range)
        yield _enemy(kind.id, start, count=stage.pick([1, 2]), attack=stage.spot(*stage.home))


def mended(stage: Stage) -> Iterator[Entry]:
    """A building on its road is mended as fast as it is hit."""
    if wall := stage.wall(stage.races["p2"]):
        x, z = place = stage.on_the_road(stage.between(0.5, 0.7))
        yield _enemy(wall, place)
        near = {"x": x, "z": z, "radius": stage.near / 2}
        yield {"faction": "p2", "health": {wall: "100%"}, "near": near, "every": 2, "times": 200}


def razing(stage: Stage) -> Iterator[Entry]:
    """It loses every building of one kind."""
    kinds = [kind for kind in stage.ours if kind.role == "building" and not kind.upgrade_of]
    trains = [k for k in kinds if any(id in stage.rules.soldiers for id in k.makes)]
    if lost := stage.pick([trains, *([kind] for kind in kinds)]):
        yield {"kill": [kind.id for kind in lost]}
    if homes := [kind for kind in lost if kind.accepts]:  # Or it may have no way back.
        yield {
            "stock": {
                item: 1.5 * max(k.cost.get(item, 0) for k in homes) for item in stage.rules.items
            }
        }


def plague(stage: Stage) -> Iterator[Entry]:
    """It loses most of its workers, and an item of its stock."""
    if workers := [kind.id for kind in stage.ours if kind.role == "worker"]:
        yield {"kill": workers, "spare": stage.pick([1, 1, 2, 3]), "every": 8, "times": 3}
        yield {"stock": {stage.pick(stage.rules.items): 0}, "every": 8, "times": 3}


def rout(stage: Stage) -> Iterator[Entry]:
    """It loses its army."""
    if soldiers := [kind.id for kind in stage.ours if kind.role == "soldier"]:
        yield {"kill": soldiers}


def drought(stage: Stage) -> Iterator[Entry]:
    """The nodes of an item run dry, at its base or everywhere."""
    at_home = {"near": stage.spot(*stage.home)}
    yield {"drain": stage.pick(stage.rules.items), **stage.pick([at_home, at_home, {}])}


def gift(stage: Stage) -> Iterator[Entry]:
    """It is given units that its plan may not know."""
    if kinds := [k.id for k in stage.ours if k.role == "soldier" and k.moves != "water"]:
        yield {"spawn": stage.pick(kinds), "count": stage.pick([2, 4])}


def hiding(stage: Stage) -> Iterator[Entry]:
    """Its enemies lose all but one building, which is hidden far away."""
    for seat in stage.enemies:
        if wall := stage.wall(stage.races[seat]):
            rest = [k.id for k in stage.types_of(stage.races[seat]) if k.role != "research"]
            x, z = stage.game.factions()[int(seat[1:]) - 1].start
            base = {"x": x, "z": z, "radius": 1.5 * stage.near}
            yield {"faction": seat, "spawn": wall, "near": stage.pick(stage.corners()[:2])}
            yield {"faction": seat, "kill": [id for id in rest if id != wall]}
            yield {"faction": seat, "kill": wall, "near": base}


def takeover(stage: Stage) -> Iterator[Entry]:
    """The computer takes over in mid-match."""
    yield {"takeover": True}


MISHAPS: dict[Callable[[Stage], Iterator[Entry]], tuple[str, ...]] = {
    **dict.fromkeys([raid, bait, tower, camp, decoys, roadblock, sniper, siege, gift], ("spawn",)),
    mended: ("spawn", "set_health"),
    razing: ("remove", "set_stock"),
    plague: ("remove", "set_stock"),
    rout: ("remove",),
    drought: ("drain",),
    hiding: ("spawn", "remove"),
    takeover: ("set_ai",),
}
"""Each with the methods that it needs of a game."""
