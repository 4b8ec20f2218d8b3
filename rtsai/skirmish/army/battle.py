"""The units that are in a fight at one moment, and the enemies that each of them faces."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, hypot, inf

from attrs import define

from rtsai.core.geometry import Point, Spot, nearest_first
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import March

MOST_FOES = 16
"""How many of the nearest enemies the units in one square look at."""
Squares = dict[tuple[int, int], list[Entity]]


@define(eq=False)
class Contact:
    """A unit that has enemies near it."""

    unit: Entity
    """With the order that it really has."""
    march: March
    friends: list[Entity]
    """Those close beside it, and itself."""
    foes: list[Entity]
    wound: float
    """The share of its health that it has lost since the last look."""


class Battle:
    """Nodes ahead of `Aim` in the tree set what it looks for in a target."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.contacts: list[Contact] = []
        self.settled: set[int] = set()
        """The units for which a tactic has decided."""
        self.most_orders = inf
        self.focuses = False
        self.threats: dict[str, float] = {}
        """How much each type of enemy matters; empty if they all matter alike."""

    def open(self) -> list[Contact]:
        """Those for which no tactic has decided yet."""
        return [contact for contact in self.contacts if contact.unit.id not in self.settled]

    def own_types(self) -> Counter[str]:
        return Counter([contact.unit.type for contact in self.contacts])

    def gap(self, attacker: Entity, victim: Entity) -> float:
        """How far it must still walk to hit it; below 0 if it has range to spare."""
        rules = self._rules
        apart = hypot(attacker.x - victim.x, attacker.z - victim.z)
        return apart - rules.span(attacker.type, victim.type)


def facing(
    units: Sequence[Entity], enemies: Sequence[Entity], radius: float
) -> Iterator[tuple[Entity, list[Entity], list[Entity]]]:
    """Each unit that has enemies within about the radius, with its friends and the nearest foes."""
    if not (units and enemies):
        return
    side = radius / 3
    theirs = _squares(enemies, radius)
    for (i, j), group in _squares(units, side).items():
        x, z = (i + 0.5) * side, (j + 0.5) * side
        column, row = int(x // radius), int(z // radius)
        about = [
            enemy
            for a in (column - 1, column, column + 1)
            for b in (row - 1, row, row + 1)
            for enemy in theirs.get((a, b), ())
            if hypot(enemy.x - x, enemy.z - z) <= radius
        ]
        if about:
            foes = nearest_first(about, Point(x, z))[: max(MOST_FOES, ceil(len(group) / 4))]
            yield from ((unit, group, foes) for unit in group)


def away_from(foes: Iterable[Spot], unit: Spot, length: float) -> Point | None:
    """A point that far from the unit, on the side that is opposite the foes."""
    dx = dz = 0.0
    for foe in foes:
        apart = hypot(unit.x - foe.x, unit.z - foe.z) or 1
        dx, dz = dx + (unit.x - foe.x) / apart, dz + (unit.z - foe.z) / apart
    if (norm := hypot(dx, dz)) < 1e-6:
        return None
    return Point(unit.x + length * dx / norm, unit.z + length * dz / norm)


def _squares(entities: Iterable[Entity], side: float) -> Squares:
    squares: Squares = {}
    for entity in entities:
        squares.setdefault((int(entity.x // side), int(entity.z // side)), []).append(entity)
    return squares
