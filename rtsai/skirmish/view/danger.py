"""Where it is dangerous, for a type of unit: known weapons, and places where units were lost."""

from collections.abc import Iterator
from functools import cached_property
from math import hypot
from typing import NamedTuple

from rtsai.core.geometry import Spot
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import Enemy, View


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

    @cached_property
    def threats(self) -> list[Threat]:
        """A soldier's radius allows for a short walk. Enemy workers are no threat."""
        rules, groups = self._rules, dict[tuple[str, float, float], list[Enemy]]()
        square, margin = rules.near / 3, rules.near / 4
        for enemy in self._view.known:
            kind = rules.types[enemy.type]
            if kind.dps and kind.role != "worker":
                key = enemy.type, enemy.x // square, enemy.z // square
                groups.setdefault(key, []).append(enemy)
        threats = []
        for (type, _, _), enemies in groups.items():
            radius = rules.reach(type) + margin
            if rules.types[type].speed:
                radius = max(radius, rules.near - margin)
            threats.append(Threat(enemies[0].x, enemies[0].z, radius, enemies))
        losses = (s for s in self._state.setbacks if s.trouble == "loss" and s.times > 1)
        return threats + [Threat(s.x, s.z, s.radius, []) for s in losses]

    def at(self, place: Spot, type: str) -> bool:
        return self.on_the_way(place, place, type)

    def on_the_way(self, start: Spot, goal: Spot, type: str) -> bool:
        """Hosts do not tell their paths, so the way is taken to be straight."""
        return any(self._may_hurt(threat, type) for threat in self.along(start, goal))

    def along(self, start: Spot, goal: Spot) -> Iterator[Threat]:
        """The threats that reach a straight way."""
        x, z = start.x, start.z
        dx, dz = goal.x - x, goal.z - z
        squared = dx * dx + dz * dz
        for threat in self.threats:
            off_x, off_z = threat.x - x, threat.z - z
            share = squared and min(max((off_x * dx + off_z * dz) / squared, 0), 1)
            if hypot(off_x - share * dx, off_z - share * dz) <= threat.radius:
                yield threat

    def _may_hurt(self, threat: Threat, type: str) -> bool:
        return not threat.enemies or self._rules.can_hit(threat.enemies[0].type, type)
