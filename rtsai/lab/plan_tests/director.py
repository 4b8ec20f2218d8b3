"""Doing to a match what the entries of `happen` say."""

from collections import deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from math import ceil
from operator import itemgetter
from typing import Any

from attrs import define

from rtsai.core.errors import RtsaiError
from rtsai.core.geometry import Point, distance, nearest_first, within
from rtsai.hosts.engines import find_engine
from rtsai.hosts.game import Game, Setup
from rtsai.hosts.sandbox import Sandbox, Scenario
from rtsai.lab.match.playing import Fixture, Match
from rtsai.lab.plan_tests.fields import Happening
from rtsai.lab.plan_tests.world import World
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.places import Circle, Place

MOST_CELLS = 12
"""How far from its place a spawned building may go."""
BAIT_SECONDS = 0.5
"""The time between two looks of the units that are to flee."""


class NothingHappened(RtsaiError):
    """An entry came to nothing, so its test would show nothing."""


def staged_match(fixture: Fixture, minutes: float | None = None, endless: bool = False) -> Match:
    """The sandbox's games get the powers of a `Scenario`. Any other has those of its own."""

    def scenario(setup: Setup) -> Game:
        map, seats = setup.map_data or setup.map, setup.seats
        return Scenario(
            None, seats, rules=setup.rules, fog=setup.fog, seed=setup.seed, endless=endless, map=map
        )

    return Match(fixture, minutes, start=scenario if is_a_sandbox(fixture.host) else None)


def is_a_sandbox(host: str) -> bool:
    return isinstance(start := find_engine(host).start, type) and issubclass(start, Sandbox)


@define
class _Bait:
    faction: str
    units: list[int]
    goal: Circle
    refuge: Circle
    fleeing: bool = False


class Director:
    def __init__(
        self, world: World, happen: Iterable[Happening], later: Mapping[str, str] | None = None
    ) -> None:
        """`later` has the id under which each plan that `happen` names is played."""
        self._world, self._game, self._later = world, world.match.game, later or {}
        timed = ((at, each) for each in happen for at in each.moments)
        self._coming = deque(sorted(timed, key=itemgetter(0)))
        self._baits: list[_Bait] = []
        self._next_look = 0.0

    @property
    def left_out(self) -> list[Happening]:
        """The entries that had to happen, and have not."""
        return [each for at, each in self._coming if at == each.at and not each.optional]

    def act(self) -> tuple[Happening, RtsaiError] | None:
        """Do what is due. It stops at an entry that fails, and gives that with the cause."""
        now = round(self._game.clock(), 6)
        while self._coming and self._coming[0][0] <= now:
            _, happening = self._coming.popleft()
            try:
                self._carry_out(happening)
            except RtsaiError as error:
                if not (happening.optional and isinstance(error, NothingHappened)):
                    return happening, error
        if self._baits and now >= self._next_look:
            self._next_look = now + BAIT_SECONDS
            self._baits = [bait for bait in self._baits if self._lead(bait)]
        return None

    def _carry_out(self, happening: Happening) -> None:
        world, seat = self._world, happening.faction
        faction = next(each for each in self._game.factions() if each.id == world.ids[seat])
        if happening.optional and faction.defeated:
            return
        spawned = self._spawn(happening) if happening.spawn else None
        if happening.attack:
            self._attack(happening, happening.attack, spawned)
        elif happening.kill:
            for victim in self._some(happening, happening.kill, "kill"):
                if any(thing.id == victim.id for thing in self._game.entities(faction.id)):
                    self._power("remove")(victim.id)  # It may take others with it.
        elif happening.drain:
            self._drain(happening)
        elif happening.stock:
            self._power("set_stock")(faction.id, **happening.stock)
        elif happening.takeover and faction.ai:
            self._power("set_ai")(faction.id, None)
            world.match.ai.factions()  # So that the opponent sees a person there, and forgets.
            self._power("set_ai")(faction.id, faction.ai)
        elif happening.takeover or (
            happening.plan and not world.match.ai.set_plan(faction.id, self._later[happening.plan])
        ):
            raise RtsaiError(f"{seat} is not played by a plan, so it cannot change to another")
        for type, health in happening.health.items():
            for thing in self._some(happening, [type], "set the health of"):
                self._power("set_health")(thing.id, health)

    def _some(self, happening: Happening, types: Iterable[str], deed: str) -> list[Entity]:
        seat, count = happening.faction, happening.count
        found = {e.id: e for type in types for e in self._world.things(seat, type, happening.near)}
        things = [*found.values()][: -happening.spare if happening.spare else count]
        if len(things) < (1 if happening.optional else count or 1):
            what = " or ".join(types)
            raise NothingHappened(f"{seat} has {len(things) or 'no'} {what} to {deed}")
        return things

    def _drain(self, happening: Happening) -> None:
        faction = self._world.ids[happening.faction]
        own = {thing.id for thing in self._game.entities(faction)}  # A farm never runs dry.
        nodes = [
            n for n in self._game.nodes(faction) if n.item == happening.drain and n.id not in own
        ]
        if happening.near:
            area = self._somewhere(happening.faction, happening.near)
            nodes = nearest_first(within(nodes, area.radius, area), area)
        if not nodes:
            raise NothingHappened(f"there is no node of {happening.drain} to drain")
        self._power("drain")(*(node.id for node in nodes[: happening.count]))

    def _spawn(self, happening: Happening) -> list[int]:
        """A building goes on the nearest free ground."""
        rules, seat, type = self._world.rules, happening.faction, happening.spawn or ""
        at, cell = self._somewhere(seat, happening.near or Place(name="base")), rules.catalogue.cell
        if happening.to:
            row = _row(at, self._somewhere(seat, happening.to), rules.types[type].size)
            ids = [self._put(seat, type, [spot]) for spot in row]
        else:
            cells = min(int(at.radius / cell), MOST_CELLS) * (type in rules.buildings)
            reach = range(-cells, cells + 1)
            spots = (Point(at.x + i * cell, at.z + j * cell) for i in reach for j in reach)
            nearest = nearest_first(spots, at)
            ids = [self._put(seat, type, nearest) for _ in range(happening.count or 1)]
        if None in ids and not (happening.to and any(ids)):
            raise NothingHappened(f"there is no room for a {type} at {at.x:g}, {at.z:g}")
        return [id for id in ids if id is not None]

    def _put(self, seat: str, type: str, spots: list[Point]) -> int | None:
        spawn = self._power("spawn")
        for spot in spots:
            with suppress(RtsaiError):
                return spawn(self._world.ids[seat], type, *spot) or 0
        return None

    def _attack(self, happening: Happening, place: Place, ids: list[int] | None) -> None:
        seat, world = happening.faction, self._world
        at, soldiers = self._somewhere(seat, place), world.rules.soldiers
        if not (ids := ids or [e.id for e in world.things(seat, None, None) if e.type in soldiers]):
            raise NothingHappened(f"{seat} has no soldier to attack with")
        self._game.attack_move(world.ids[seat], ids, at.x, at.z)
        if happening.flee:
            refuge = self._somewhere(seat, happening.flee)
            self._baits.append(_Bait(world.ids[seat], ids, at, refuge))

    def _lead(self, bait: _Bait) -> bool:
        """They keep just ahead of their pursuers, and go back when there are none."""
        game, rules = self._game, self._world.rules
        if not (units := [unit for unit in game.entities(bait.faction) if unit.id in bait.units]):
            return False
        foes = [foe for foe in game.enemies(bait.faction) if foe.type in rules.fighters]
        close = any(within(units, rules.reach(foe.type) + rules.near / 3, foe) for foe in foes)
        ids = [unit.id for unit in units]
        if close:
            game.move(bait.faction, ids, bait.refuge.x, bait.refuge.z)
        elif bait.fleeing or any(unit.order != "attackMove" for unit in units):
            game.attack_move(bait.faction, ids, bait.goal.x, bait.goal.z)
        bait.fleeing = close
        return True

    def _somewhere(self, faction: str, place: Place) -> Circle:
        if (area := self._world.place(faction, place)) is None:
            raise NothingHappened(f"{faction} has no {place}")
        return area

    def _power(self, method: str) -> Any:
        if not hasattr(self._game, method):
            host = self._world.match.fixture.host
            raise RtsaiError(f"{host} cannot do this: its game has no {method}()")
        return getattr(self._game, method)


def _row(start: Circle, end: Circle, size: float) -> list[Point]:
    """Places half a footprint apart, so that those which have room leave no gap."""
    steps = max(ceil(2 * distance(start, end) / size), 1)
    return [
        Point(start.x + (end.x - start.x) * n / steps, start.z + (end.z - start.z) * n / steps)
        for n in range(steps + 1)
    ]
