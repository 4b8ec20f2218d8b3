"""Carrying out attack-moves.

The game's own order either walks past buildings or stops at every hut. So ours fights the
units on its way, and at its end takes the buildings one at a time, while as many soldiers as
are needed turn on whoever comes to help.
"""

from collections.abc import Iterable, Iterator, Sequence
from math import hypot

from rtsai.hosts.zeroad.link import Command
from rtsai.hosts.zeroad.rules import NEAR_METRES, Rules
from rtsai.hosts.zeroad.view import View
from rtsai.skirmish.host.services import Entity, Point

FIGHT_METRES = 60.0
"""An enemy unit this close to a soldier is worth leaving a building for."""
SIEGE_METRES = 100.0
"""How close to the goal a soldier must be to turn on the buildings there."""
SOLDIERS_PER_ENEMY = 3
HEALING_METRES = 30.0
"""How far a healer leaves its way for somebody who is hurt."""


class AttackMoves:
    """The attack-moves that one faction has under way."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._goals: dict[int, Point] = {}
        self._storming: dict[int, int] = {}
        """The building that each soldier has been set on."""
        self._besieged: set[int] = set()
        self._healing: set[int] = set()

    def __bool__(self) -> bool:
        return bool(self._goals)

    def __contains__(self, unit: int) -> bool:
        return unit in self._goals

    def begin(self, view: View, units: Sequence[int], goal: Point) -> Iterator[Command]:
        # A soldier that is sent where it is already going is not broken off in mid-blow.
        fresh = [u for u in units if self._goals.get(u) != goal]
        self.release(fresh)
        self._goals |= dict.fromkeys(fresh, goal)
        yield from _fight_towards(view, fresh, goal)

    def release(self, units: Iterable[int]) -> None:
        for unit in units:
            self._goals.pop(unit, None)
            self._storming.pop(unit, None)
            self._healing.discard(unit)

    def steer(self, view: View) -> Iterator[Command]:
        """The commands that keep every attack-move going."""
        self.release([unit for unit in self._goals if unit not in view.own])
        # A prize in the enemy's territory would only go back to them.
        if prizes := [building for building in view.slipping if building in self._besieged]:
            yield {"type": "delete-entities", "entities": [view.handles[b] for b in prizes]}
        columns: dict[Point, list[Entity]] = {}
        for unit, goal in self._goals.items():
            columns.setdefault(goal, []).append(view.own[unit])
        for goal, units in columns.items():
            healers = [unit for unit in units if self._rules.has_class(unit.type, "Healer")]
            yield from self._steer(view, goal, [unit for unit in units if unit not in healers])
            for healer in healers:
                yield from self._steer_healer(view, goal, healer)

    def _steer_healer(self, view: View, goal: Point, healer: Entity) -> Iterator[Command]:
        """A healer stops for the hurt on its way, as a soldier does for enemies."""
        if healer.order == "repair":
            return
        hurt = (
            unit
            for unit in view.own.values()
            if unit.health < 1 and unit is not healer and unit.aboard is None
            if self._rules.has_class(unit.type, "Human") and _apart(unit, healer) <= HEALING_METRES
        )
        if patient := min(hurt, key=lambda unit: _apart(unit, healer), default=None):
            self._healing.add(healer.id)
            target = view.handles[patient.id]
            yield {"type": "heal", "entities": [view.handles[healer.id]], "target": target}
        elif healer.id in self._healing:
            self._healing.remove(healer.id)
            yield from _fight_towards(view, [healer.id], goal)
        elif healer.order == "idle":
            self.release([healer.id])

    def _steer(self, view: View, goal: Point, soldiers: list[Entity]) -> Iterator[Command]:
        enemies = [e for e in view.enemies.values() if not self._is_building(e)]
        building = min(
            (
                enemy
                for enemy in view.enemies.values()
                if self._is_building(enemy) and _apart(enemy, goal) <= NEAR_METRES
            ),
            key=lambda enemy: _apart(enemy, goal),
            default=None,
        )
        fighters = self._fighters(soldiers, enemies)
        fight, storm, done = [], [], []
        for soldier in soldiers:
            task = self._storming.get(soldier.id)
            there = task or soldier.order == "idle" or _apart(soldier, goal) <= SIEGE_METRES
            if building and there and soldier.id not in fighters:
                if task != building.id or soldier.order == "idle":
                    self._storming[soldier.id] = building.id
                    storm.append(soldier.id)
            elif task:
                del self._storming[soldier.id]
                fight.append(soldier.id)
            elif soldier.order == "idle" and soldier.id not in fighters:
                done.append(soldier.id)
            elif soldier.order == "idle" and building:
                # Left to itself, it would as soon hack at a field as at the enemy beside it.
                fight.append(soldier.id)
        self.release(done)
        yield from _fight_towards(view, fight, goal)
        if building and storm:
            self._besieged.add(building.id)
            yield from strike(view, storm, building)

    def _fighters(self, soldiers: list[Entity], enemies: list[Entity]) -> set[int]:
        """The soldiers nearest to enemy units, in proportion to how many of those there are."""
        close: dict[int, float] = {}
        engaged = set()
        for soldier in soldiers:
            bonus = self._rules.types[soldier.type].bonus
            for enemy in enemies:
                distance = _apart(soldier, enemy)
                if distance <= FIGHT_METRES and bonus.get(enemy.type):
                    engaged.add(enemy.id)
                    close[soldier.id] = min(distance, close.get(soldier.id, distance))
        return set(sorted(close, key=close.__getitem__)[: SOLDIERS_PER_ENEMY * len(engaged)])

    def _is_building(self, entity: Entity) -> bool:
        return self._rules.types[entity.type].role == "building"


def strike(view: View, units: Sequence[int], target: Entity) -> Iterator[Command]:
    """Attack one enemy. Those who can capture a building do, since weapons barely scratch one."""
    if units:
        yield {
            "type": "attack",
            "entities": [view.handles[unit] for unit in units],
            "target": view.handles[target.id],
            "allowCapture": True,
        }


def _fight_towards(view: View, units: Sequence[int], goal: Point) -> Iterator[Command]:
    if units:
        yield {
            "type": "attack-walk",
            "entities": [view.handles[unit] for unit in units],
            "x": goal.x,
            "z": goal.z,
            "targetClasses": {"attack": ["Unit"]},
            "allowCapture": False,
        }


def _apart(one: Entity, other: Entity | Point) -> float:
    return hypot(one.x - other.x, one.z - other.z)
