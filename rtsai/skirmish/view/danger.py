"""Where it is dangerous, for a type of unit: known weapons, and places where units were lost."""

from collections.abc import Iterable, Iterator
from math import hypot
from operator import attrgetter
from typing import NamedTuple

from rtsai.core.geometry import Point, Spot, distance, nearest, point, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.state import SETBACK_SECONDS, FactionState, Setback
from rtsai.skirmish.view.grid import by_square
from rtsai.skirmish.view.sight import Enemy, View

UNSEEN_SECONDS = 30
"""How long workers keep from a place at home where something hidden has killed them."""
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


class Threat(NamedTuple):
    """Enemies of one type that stand together. With none, it is a place where units were lost."""

    x: float
    z: float
    radius: float
    enemies: list[Enemy]


class Danger:
    """One think's estimate. Its cost grows with the threats, and not with the units in them."""

    def __init__(self, rules: Rules, view: View, state: FactionState) -> None:
        self._rules, self._view, self._state = rules, view, state

    @lazy
    def threats(self) -> list[Threat]:
        """A soldier's radius allows for a short walk. Enemy workers are no threat."""
        rules, margin, threats = self._rules, self._rules.near / 4, list[Threat]()
        armed = rules.combatants.difference(rules.workers)
        foes = [enemy for enemy in self._view.known if enemy.type in armed]
        for enemies in by_square(foes, rules.near / 3, attrgetter("type")):
            type = enemies[0].type
            spells = (spell.range + spell.radius for spell in rules.spells[type])
            radius = max([rules.reach(type) + rules.types[type].splash, *spells]) + margin
            if rules.types[type].speed:
                radius = max(radius, rules.near - margin)
            threats.append(Threat(enemies[0].x, enemies[0].z, radius, enemies))
        abroad = (s for s in self._losses if not within(self._view.finished, rules.near, s))
        return threats + [Threat(s.x, s.z, s.radius, []) for s in abroad]

    @lazy
    def killers(self) -> list[Threat]:
        """Where workers have died and more would.

        At home that is only in the reach of what shoots from afar: from a raider, they cannot run.
        """
        rules, view, killers = self._rules, self._view, list[Threat]()
        for loss in self._losses:
            if not within(view.finished, rules.near, loss):
                killers.append(Threat(loss.x, loss.z, loss.radius, []))
                continue
            reaches = ((t, rules.reach(t.enemies[0].type)) for t in self.threats if t.enemies)
            there = [(t, reach) for t, reach in reaches if distance(t, loss) <= reach + loss.radius]
            cell = rules.catalogue.cell
            killers += (t._replace(radius=n + 2 * cell) for t, n in there if n > rules.near / 4)
            hidden = not there and view.has_fog and not all(view.in_sight(self._ring(loss)))
            if hidden and view.now < loss.until - SETBACK_SECONDS + UNSEEN_SECONDS:
                killers.append(Threat(loss.x, loss.z, loss.radius, []))
        return killers

    @lazy
    def _losses(self) -> list[Setback]:
        return [s for s in self._state.setbacks if s.trouble == "loss" and s.times > 1]

    def _ring(self, spot: Spot) -> list[Point]:
        far, on_map = self._rules.longest_range, self._view.on_map
        return [on_map(spot.x + i * far, spot.z + j * far) for i, j in SIDES]

    def killer_along(self, start: Spot, goal: Spot) -> Threat | None:
        return next(_reaching(self.killers, start, goal), None)

    def refuge(self, spot: Spot) -> Point:
        """That place, or else one close to it that no killer reaches."""
        near, on_map = self._rules.near, self._view.on_map
        places = (
            on_map(spot.x + i * n * near, spot.z + j * n * near)
            for n in (0, 0.5, 1, 2)
            for i, j in SIDES
        )
        return next((at for at in places if not self.killer_along(at, at)), point(spot))

    def at(self, place: Spot, type: str) -> bool:
        return any(self._may_hurt(threat, type) for threat in self.along(place, place))

    def blocker(self, start: Spot, goal: Spot, type: str) -> Threat | None:
        """A threat to a walk, other than an intruder at home, which the defence will meet."""
        threats = (threat for threat in self.along(start, goal) if self._may_hurt(threat, type))
        homes, near = self._view.finished, self._rules.near
        return next((threat for threat in threats if not within(homes, near, threat)), None)

    def way_round(self, start: Spot, goal: Spot, threat: Threat, type: str) -> Point | None:
        """A safe place to one side, from which to look for a way past a threat."""
        apart = distance(start, threat) or 1
        across_x, across_z = (start.z - threat.z) / apart, (threat.x - start.x) / apart
        places = [
            self._view.on_map(start.x + side * across_x, start.z + side * across_z)
            for side in (threat.radius / 2, -threat.radius / 2)
        ]
        safe = (
            p for p in places if distance(p, start) > threat.radius / 4 and not self.at(p, type)
        )
        return nearest(safe, goal)

    def along(self, start: Spot, goal: Spot) -> Iterator[Threat]:
        """The threats that reach a way. Hosts do not tell their paths, so it is a straight one."""
        return _reaching(self.threats, start, goal)

    def _may_hurt(self, threat: Threat, type: str) -> bool:
        if not threat.enemies:
            return True
        enemy = threat.enemies[0].type
        return bool(self._rules.damage(enemy, type) or self._rules.spells[enemy])


def _reaching(threats: Iterable[Threat], start: Spot, goal: Spot) -> Iterator[Threat]:
    x, z = start.x, start.z
    dx, dz = goal.x - x, goal.z - z
    squared = dx * dx + dz * dz
    for threat in threats:
        off_x, off_z = threat.x - x, threat.z - z
        share = squared and min(max((off_x * dx + off_z * dz) / squared, 0), 1)
        if hypot(off_x - share * dx, off_z - share * dz) <= threat.radius:
            yield threat
