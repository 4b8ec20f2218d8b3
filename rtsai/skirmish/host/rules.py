"""What follows from a game's catalogue, worked out once."""

from collections.abc import Iterable
from math import sqrt
from typing import Protocol

from rtsai.skirmish.host.catalogue import Catalogue, EntityType


class Body(Protocol):
    """An entity, in sight or remembered."""

    @property
    def type(self) -> str: ...

    @property
    def health(self) -> float: ...


class _Types(dict[str, EntityType]):
    def __missing__(self, id: str) -> EntityType:
        """An enemy may field what the catalogue leaves out. It counts as a harmless unit."""
        return EntityType(id, "soldier")


class Rules:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.items, self.near = catalogue.items, catalogue.near
        self.types: dict[str, EntityType] = _Types((kind.id, kind) for kind in catalogue.types)
        self.buildings = frozenset(catalogue.ids("building"))
        self.workers, self.soldiers = catalogue.ids("worker"), catalogue.ids("soldier")
        self.makers = {
            id: tuple(maker.id for maker in catalogue.types if id in maker.makes)
            for id in self.types
        }
        houses = (k for k in catalogue.types if k.provides and k.id in self.buildings)
        self._houses = sorted(
            (kind for kind in houses if self.makers[kind.id]), key=lambda k: sum(k.cost.values())
        )
        # A group's fighting power grows with the square of this sum, as Lanchester has it. Reach
        # counts for more than hit points and damage say, since more units strike at once.
        self.power = {
            kind.id: sqrt(kind.hp * kind.dps) * (1 + min(kind.range / self.near, 1))
            for kind in catalogue.types
        }

    def houses(self, named: str | None) -> list[EntityType]:
        """The supply building that a plan names, or else all of them, the cheapest first."""
        return [self.types[named]] if named else self._houses

    def starting(self) -> set[str]:
        """What a faction is taken to begin with: workers, their makers and what nobody builds."""
        makers = {maker for worker in self.workers for maker in self.makers[worker]}
        return {*self.workers, *makers, *(id for id in self.buildings if not self.makers[id])}

    def is_workers_job(self, id: str) -> bool:
        return any(maker in self.workers for maker in self.makers[id])

    def strength(self, bodies: Iterable[Body]) -> float:
        power = self.power
        return sum(power.get(body.type, 0) * sqrt(max(body.health, 0)) for body in bodies)

    def crowd(self, units: int) -> float:
        """The radius within which that many units count as together."""
        return max(self.near / 2, sqrt(units) * self.catalogue.cell)

    def can_hit(self, attacker: str, victim: str) -> bool:
        return self.types[attacker].bonus.get(victim, 1) > 0
