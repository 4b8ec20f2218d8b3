"""Where it is dangerous, for a type of unit: known weapons, and places where units were lost."""

from collections.abc import Iterator, Mapping
from math import hypot
from typing import NamedTuple

from rtsai.core.geometry import Point, Spot, distance, nearest, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.fights import CERTAIN, outcome, outcome_in_the_open, tally
from rtsai.skirmish.view.sight import Enemy, View

FRONT, SUPPORT = 1.25, 2.5
"""How far, in the game's `near`, enemies and friends count as part of a fight."""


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
        self._odds: dict[tuple[float, float], float] = {}

    @lazy
    def threats(self) -> list[Threat]:
        """A soldier's radius allows for a short walk. Enemy workers are no threat."""
        rules, groups = self._rules, dict[tuple[str, float, float], list[Enemy]]()
        square, margin = rules.near / 3, rules.near / 4
        for enemy in self._view.known:
            if enemy.type in rules.combatants and enemy.type not in rules.workers:
                key = enemy.type, enemy.x // square, enemy.z // square
                groups.setdefault(key, []).append(enemy)
        threats = []
        for (type, _, _), enemies in groups.items():
            spells = (spell.range + spell.radius for spell in rules.spells[type])
            radius = max([rules.reach(type) + rules.types[type].splash, *spells]) + margin
            if rules.types[type].speed:
                radius = max(radius, rules.near - margin)
            threats.append(Threat(enemies[0].x, enemies[0].z, radius, enemies))
        losses = (s for s in self._state.setbacks if s.trouble == "loss" and s.times > 1)
        return threats + [Threat(s.x, s.z, s.radius, []) for s in losses]

    def at(self, place: Spot, type: str) -> bool:
        return any(self._may_hurt(threat, type) for threat in self.along(place, place))

    def blocker(self, start: Spot, goal: Spot, type: str) -> Threat | None:
        """A threat to a walk, other than an intruder at home, which the defence will meet."""
        threats = (threat for threat in self.along(start, goal) if self._may_hurt(threat, type))
        homes, near = self._view.finished, self._rules.near
        return next((threat for threat in threats if not within(homes, near, threat)), None)

    def odds_at(self, place: Spot) -> float:
        """For the fight around a place, counting its own soldiers that can get there in time."""
        rules, view, square = self._rules, self._view, self._rules.near / 2
        key = place.x // square, place.z // square
        if key not in self._odds:
            foes = [e for t in within(self.threats, FRONT * rules.near, place) for e in t.enemies]
            sent = {
                id for squad in self._state.squads if squad.kind == "wave" for id in squad.units
            }
            units = (u for u in view.units if u.type in rules.soldiers or u.id in sent)
            ours = within(units, SUPPORT * rules.near, place)
            self._odds[key] = outcome(rules, ours, foes).odds if foes else CERTAIN
        return self._odds[key]

    def odds_of_attack(self, army: Mapping[str, float], start: Spot, goal: Spot) -> float:
        """Against the towers at the goal and on the way to it, and the soldiers beside them.

        Soldiers alone are not counted, since they will be elsewhere by then.
        """
        rules = self._rules
        guards = [*within(self.threats, FRONT * rules.near, goal), *self.along(start, goal)]
        theirs = tally({enemy.id: enemy for threat in guards for enemy in threat.enemies}.values())
        if rules.buildings.isdisjoint(theirs):
            return CERTAIN
        return outcome_in_the_open(rules, army, theirs).odds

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
        x, z = start.x, start.z
        dx, dz = goal.x - x, goal.z - z
        squared = dx * dx + dz * dz
        for threat in self.threats:
            off_x, off_z = threat.x - x, threat.z - z
            share = squared and min(max((off_x * dx + off_z * dz) / squared, 0), 1)
            if hypot(off_x - share * dx, off_z - share * dz) <= threat.radius:
                yield threat

    def _may_hurt(self, threat: Threat, type: str) -> bool:
        if not threat.enemies:
            return True
        enemy = threat.enemies[0].type
        return bool(self._rules.damage(enemy, type) or self._rules.spells[enemy])
