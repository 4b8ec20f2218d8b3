"""What a wave should go for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rtsai.core.geometry import Spot, nearest_first, within
from rtsai.skirmish.army.passages import Passages
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.danger import Danger
from rtsai.skirmish.view.fights import tally
from rtsai.skirmish.view.sight import Enemy, View

NO_TARGET = "no enemy is left that can be reached"
MOST_TRIED = 32
"""How many targets of one kind are tested for a way there."""


class Target(NamedTuple):
    x: float
    z: float
    what: str
    id: int | None = None


class Targets:
    """The choice of targets in one think. Nodes early in the tree set its preferences."""

    def __init__(self, rules: Rules, view: View, state: FactionState, danger: Danger) -> None:
        self._rules, self._view, self._state, self._danger = rules, view, state, danger
        self.preferred: Collection[str] = ()
        self.only_hittable = False
        self.least_odds = 0.0
        self.passages: Passages | None = None
        self.why_none = NO_TARGET
        """Why the last choice found nothing."""

    def choose(self, units: Sequence[Entity], origin: Spot) -> Target | None:
        """The nearest that can be reached, of the first kind that has one.

        A target that a wave gave up lately comes last. An empty start is not chosen again.
        """
        given_up, self.why_none = None, NO_TARGET
        army = self._army(units) if self.least_odds else {}
        for kind in self._kinds(units):
            for target in islice(nearest_first(kind, origin), MOST_TRIED):
                avoided = self._state.avoids("target", target)
                if avoided and (given_up or target.id is None):
                    continue
                if army and self._danger.odds_of_attack(army, origin, target) < self.least_odds:
                    self.why_none = "every target is too well defended for these soldiers"
                elif self._is_open(units, origin, target):
                    if not avoided:
                        return target
                    given_up = target
        return given_up

    def able(self, units: Sequence[Entity], target: Target) -> list[Entity]:
        """Those of the units that no shore keeps from the target."""
        return [
            unit for unit in units if self._is_carried(unit, target) or self._gets(unit, target)
        ]

    def reaches(self, unit: Entity, target: Target) -> bool:
        """Whether a unit can get in range: on foot, by air, by sea or in a transport."""
        if self._is_carried(unit, target):
            return True
        chart, walks = self._view.chart, self._rules.types[unit.type].moves == "ground"
        if walks and (chart is None or chart.island(unit) == chart.island(target)):
            return self._view.walk(unit, target) is not None
        return self._gets(unit, target)

    def _gets(self, unit: Entity, target: Target) -> bool:
        return self._view.can_reach(unit, target, self._rules.span(unit.type, target.what))

    def _is_carried(self, unit: Entity, target: Target) -> bool:
        passages = self.passages
        return bool(passages and passages.chart.island(target) and passages.carries(unit, target))

    def _is_open(self, units: Sequence[Entity], origin: Spot, target: Target) -> bool:
        """Whether any of the units can both reach it and hit it."""
        rules, chart = self._rules, self._view.chart
        if chart is None and rules.all_walk:
            return self._view.walk(origin, target) is not None
        sorts = {(unit.type, chart and chart.island(unit)): unit for unit in reversed(units)}
        armed = (unit for unit in sorts.values() if rules.can_hit(unit.type, target.what))
        return any(self.reaches(unit, target) for unit in armed)

    def _army(self, units: Sequence[Entity]) -> dict[str, float]:
        """These units, and the waves that are out already."""
        waves = (s for s in self._state.squads if (s.kind, s.phase) == ("wave", "active"))
        ids = {id for wave in waves for id in wave.units} | {unit.id for unit in units}
        return tally(unit for unit in self._view.units if unit.id in ids)

    def _kinds(self, units: Sequence[Entity]) -> Iterator[list[Target]]:
        rules, view, types = self._rules, self._view, {unit.type for unit in units}

        def worth_it(enemies: Iterable[Enemy]) -> list[Target]:
            return [
                Target(enemy.x, enemy.z, enemy.type, enemy.id)
                for enemy in enemies
                if not self.only_hittable or any(rules.can_hit(id, enemy.type) for id in types)
            ]

        buildings = [enemy for enemy in view.known if enemy.type in rules.buildings]
        others = [enemy for enemy in view.enemies if enemy.type not in rules.buildings]
        yield worth_it(enemy for enemy in (*buildings, *others) if enemy.type in self.preferred)
        starts = [Target(*rival.start, f"the start of {rival.id}") for rival in view.rivals]
        if self.preferred and self.passages:  # No scout has been over the water to find them.
            yield [start for start in starts if not within(buildings, rules.near / 2, start)]
        yield worth_it(buildings)
        yield worth_it(others)
        yield starts
