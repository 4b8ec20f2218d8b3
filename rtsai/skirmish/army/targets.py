"""What a wave should go for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rtsai.core.geometry import Spot, nearest_first
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import Enemy, View

MOST_TRIED = 32
"""How many targets of one kind are tested for a way there."""


class Target(NamedTuple):
    x: float
    z: float
    what: str
    id: int | None = None


def choose_target(
    units: Sequence[Entity],
    origin: Spot,
    plan: Plan,
    rules: Rules,
    view: View,
    state: FactionState,
) -> Target | None:
    """The nearest that can be reached, of the first kind that has one.

    A target that a wave gave up lately comes last; an empty start, not at all.
    """
    given_up = None
    for kind in _kinds(units, plan, rules, view):
        for target in islice(nearest_first(kind, origin), MOST_TRIED):
            avoided = state.avoids("target", target)
            if avoided and (given_up or target.id is None):
                continue
            if view.walk(origin, target) is not None:
                if not avoided:
                    return target
                given_up = target
    return given_up


def _kinds(units: Sequence[Entity], plan: Plan, rules: Rules, view: View) -> Iterator[list[Target]]:
    types = {unit.type for unit in units}

    def worth_it(enemies: Iterable[Enemy]) -> list[Target]:
        return [
            Target(enemy.x, enemy.z, enemy.type, enemy.id)
            for enemy in enemies
            if not plan.retarget or any(rules.can_hit(type, enemy.type) for type in types)
        ]

    buildings = [enemy for enemy in view.known if enemy.type in rules.buildings]
    others = [enemy for enemy in view.enemies if enemy.type not in rules.buildings]
    yield worth_it(enemy for enemy in (*buildings, *others) if enemy.type in plan.targets)
    yield worth_it(buildings)
    yield worth_it(others)
    yield [Target(*rival.start, f"the start of {rival.id}") for rival in view.rivals]
