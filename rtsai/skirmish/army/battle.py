"""The units that are in a fight at one moment, and the enemies that each of them faces."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, hypot, inf

from attrs import define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.grid import Grid, by_square

MOST_FOES = 12
"""How many of the nearest enemies the units in one square look at."""


@define(eq=False)
class Contact:
    """A unit that has enemies near it."""

    unit: Entity
    friends: list[Entity]
    """Those close beside it, and itself."""
    foes: list[Entity]
    wound: float
    """The share of its health that it has lost since the last look."""


@define(eq=False)
class Prey:
    """An enemy as a target for one type of unit."""

    id: int
    x: float
    z: float
    span: float
    dps: float
    worth: float
    """How much threat a second's fire at it removes."""
    enough: float
    """The damage beyond which more is wasted on it."""


class Battle:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.contacts: list[Contact] = []
        self.settled: set[int] = set()
        """The units for which a tactic has decided."""
        self.most_orders = inf
        self.focuses = False
        self.threats: dict[str, float] = {}
        """How much each type of enemy matters; empty if they all matter alike."""
        self._prey: dict[str, dict[int, Prey | None]] = {}
        self._choices: dict[tuple[int, str], list[Prey]] = {}

    def prey_of(self, contact: Contact) -> list[Prey]:
        """The foes that it can hit. Units of one type that stand together share the answer."""
        type = contact.unit.type
        if (key := (id(contact.foes), type)) not in self._choices:
            known = self._prey.setdefault(type, {})
            for foe in contact.foes:
                if foe.id not in known:
                    known[foe.id] = self._as_prey(type, foe)
            self._choices[key] = [prey for foe in contact.foes if (prey := known[foe.id])]
        return self._choices[key]

    def _as_prey(self, attacker: str, foe: Entity) -> Prey | None:
        rules = self._rules
        if not (dps := rules.damage(attacker, foe.type)):
            return None
        life = rules.types[foe.type].hp * (foe.health if self.focuses else 1)
        worth = self.threats.get(foe.type, 1) * dps / max(life, 1e-9)
        span = rules.span(attacker, foe.type)
        return Prey(foe.id, foe.x, foe.z, span, dps, worth, life if self.focuses else inf)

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


BATTLE = Key[Battle]("battle")


def facing(
    units: Sequence[Entity], enemies: Grid[Entity], radius: float
) -> Iterator[tuple[list[Entity], list[Entity]]]:
    """Each group of units that has enemies within about the radius, with the nearest of those."""
    side = radius / 3
    for group in by_square(units, side):
        middle = Point((group[0].x // side + 0.5) * side, (group[0].z // side + 0.5) * side)
        if foes := enemies.nearest(max(MOST_FOES, ceil(len(group) / 4)), radius, middle):
            yield group, foes


def away_from(foes: Iterable[Spot], unit: Spot, length: float) -> Point | None:
    """A point that far from the unit, on the side that is opposite the foes."""
    dx = dz = 0.0
    for foe in foes:
        apart = hypot(unit.x - foe.x, unit.z - foe.z) or 1
        dx, dz = dx + (unit.x - foe.x) / apart, dz + (unit.z - foe.z) / apart
    if (norm := hypot(dx, dz)) < 1e-6:
        return None
    return Point(unit.x + length * dx / norm, unit.z + length * dz / norm)
