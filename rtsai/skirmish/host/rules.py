"""What follows from a game's catalogue, worked out once."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache
from math import sqrt
from typing import Protocol

from rtsai.skirmish.host.catalogue import Ability, Catalogue, EntityType, Role
from rtsai.skirmish.host.chart import Chart
from rtsai.skirmish.host.tags import tags_of

UNITS: tuple[Role, ...] = ("worker", "soldier")
BUILT: tuple[Role, ...] = ("building", "research")
"""The roles of what is trained, and of what a build step makes."""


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
        self.units = frozenset(self.types) - self.buildings
        self.workers, self.soldiers = catalogue.ids("worker"), catalogue.ids("soldier")
        self.fighters = tuple(id for id in self.soldiers if self.types[id].dps)
        self.longest_range = max((kind.range for kind in catalogue.types), default=0.0)
        self.makers = {
            id: tuple(
                maker.id
                for maker in catalogue.types
                if id in maker.makes or maker.id == kind.upgrade_of
            )
            for id, kind in self.types.items()
        }
        self._workers_jobs = {id for id, by in self.makers.items() if set(by) & set(self.workers)}
        self._cannot_hit = {
            kind.id: {id for id, factor in kind.bonus.items() if factor <= 0}
            | {victim.id for victim in catalogue.types if victim.moves not in targets}
            for kind in catalogue.types
            for targets in [catalogue.targets_of(kind)]
        }
        self.healing = {kind.id: _healing(kind) for kind in catalogue.types}
        """The hit points that each type restores in a second."""
        self.spells = {kind.id: _spells(kind) for kind in catalogue.types}
        """The abilities with which each type of unit does damage."""
        self.combatants = frozenset(
            kind.id
            for kind in catalogue.types
            if kind.dps or self.healing[kind.id] or _spells(kind)
        )
        self.all_walk = all(kind.moves == "ground" for kind in catalogue.types)
        self.of_race = cache(catalogue.of_race)
        self._damages: dict[tuple[str, str], float] = {}
        self._spans: dict[tuple[str, str], float] = {}
        self.charts: dict[str, Chart | None] = {}
        """Each faction's, once it has asked."""
        self._upgrades: dict[str, list[str]] = {}
        for kind in catalogue.types:
            for earlier in self.lineage(kind.id)[1:]:
                self._upgrades.setdefault(earlier, []).append(kind.id)
        placed = (k for k in catalogue.types if k.id in self.buildings and not k.upgrade_of)
        houses = (kind for kind in placed if kind.provides)
        self._houses = sorted(
            (kind for kind in houses if self.makers[kind.id]), key=lambda k: sum(k.cost.values())
        )
        # A group's fighting power grows with the square of this sum, as Lanchester has it. Reach
        # counts for more than hit points and damage say, since more units strike at once.
        self.power = {
            kind.id: sqrt(kind.hp * kind.dps) * (1 + min(kind.range / self.near, 1))
            for kind in catalogue.types
        }
        self._found: dict[tuple[str, ...], list[str]] = {}
        self._named: dict[str, list[str]] = {}
        for kind in sorted(catalogue.types, key=self._merit, reverse=True):
            for tag in tags_of(kind, catalogue):
                self._named.setdefault(tag, []).append(kind.id)
        self._named |= {id: [id] for id in self.types}

    def _merit(self, kind: EntityType) -> tuple[float, float]:
        return self.power[kind.id], sum(kind.cost.values())

    def named(self, name: str, *roles: Role) -> list[str]:
        """The types that a name stands for, the best first: the strongest, then the dearest.

        That is the type of that name if there is one, and otherwise those with that tag.
        """
        if (key := (name, *roles)) not in self._found:
            ids = self._named.get(name, ())
            self._found[key] = [id for id in ids if not roles or self.types[id].role in roles]
        return self._found[key].copy()

    def all_named(self, names: Iterable[str], *roles: Role) -> list[str]:
        return [id for name in names for id in self.named(name, *roles)]

    def count(self, counts: Mapping[str, int], name: str, *roles: Role) -> int:
        """How many of some things, counted by type, the name stands for."""
        return sum(counts.get(id, 0) for id in self.with_upgrades(self.named(name, *roles)))

    def with_upgrades(self, ids: list[str]) -> list[str]:
        """These types and all that they can turn into, which still count as what they were."""
        if not self._upgrades:
            return ids
        return list(dict.fromkeys([*ids, *(up for id in ids for up in self._upgrades.get(id, ()))]))

    def lineage(self, id: str) -> list[str]:
        """A type, and then each building that it was before."""
        line = [id]
        while (earlier := self.types[line[-1]].upgrade_of) and earlier not in line:
            line.append(earlier)
        return line

    def ability(self, type: str, id: str) -> Ability | None:
        return next((each for each in self.types[type].abilities if each.id == id), None)

    def houses(self, named: str | None) -> list[EntityType]:
        """The supply buildings that a plan names, or else all of them, the cheapest first."""
        if not named:
            return self._houses
        return [kind for id in self.named(named) if (kind := self.types[id]).provides]

    def farms(self, named: str) -> list[EntityType]:
        return [kind for id in self.named(named) if (kind := self.types[id]).yields]

    def missing(self, id: str, have: Collection[str], race: str | None = None) -> list[str] | None:
        """What must be made before a type can be, in order. None if nothing leads to it.

        Of several makers, it takes the one that is the cheapest to come by.
        """
        ours, ways = self.of_race(race), dict[str, list[str] | None]()

        def before(id: str) -> list[str] | None:
            makers, steps = [maker for maker in self.makers[id] if maker in ours], list[str]()
            needs = [[need] for need in self.types[id].requires if not self._has(need, have)]
            for options in needs if any(m in have for m in makers) else [makers, *needs]:
                if not (open := list(filter(None, map(way_to, options)))):
                    return None
                steps += min(open, key=lambda way: sum(map(self.price, way)))
            return list(dict.fromkeys(steps))

        def way_to(id: str) -> list[str] | None:
            if id not in ways:
                ways[id] = None  # A way that leads through itself is none.
                steps = before(id) if id in ours else None
                ways[id] = None if steps is None else [*steps, id]
            return ways[id]

        return before(id) if id in ours else None

    def lacking(self, id: str, have: Collection[str]) -> str | None:
        """The last of those, which it needs itself."""
        if (missing := self.missing(id, have)) is None:
            return "something that nothing in this game makes"
        return missing[-1] if missing else None

    def _has(self, id: str, have: Collection[str]) -> bool:
        return any(each in have for each in self.with_upgrades(self.named(id)))

    def price(self, id: str) -> float:
        return sum(self.types[id].cost.values())

    def starting(self) -> set[str]:
        """What a faction is taken to begin with: workers, their makers and what nobody builds."""
        makers = {maker for worker in self.workers for maker in self.makers[worker]}
        makers = {id for id in makers if not self.types[id].upgrade_of}
        return {*self.workers, *makers, *(id for id in self.buildings if not self.makers[id])}

    def is_workers_job(self, id: str) -> bool:
        return id in self._workers_jobs

    def strength(self, bodies: Iterable[Body]) -> float:
        power = self.power
        return sum(power.get(body.type, 0) * sqrt(max(body.health, 0)) for body in bodies)

    def crowd(self, units: int) -> float:
        """The radius within which that many units count as together."""
        return max(self.near / 2, sqrt(units) * self.catalogue.cell)

    def damage(self, attacker: str, victim: str) -> float:
        """Damage a second, with the bonus. It is 0 against a type that it cannot hit."""
        if (pair := (attacker, victim)) not in self._damages:
            kind = self.types[attacker]
            self._damages[pair] = kind.dps * kind.bonus.get(victim, 1) * self.can_hit(*pair)
        return self._damages[pair]

    def reach(self, id: str) -> float:
        """How far from its centre a type can hit."""
        kind = self.types[id]
        return kind.range + kind.size / 2 * (kind.role == "building")

    def span(self, attacker: str, victim: str) -> float:
        """The greatest distance between their centres at which it can hit."""
        if (pair := (attacker, victim)) not in self._spans:
            kind = self.types[victim]
            self._spans[pair] = self.reach(attacker) + kind.size / 2 * (kind.role == "building")
        return self._spans[pair]

    def can_hit(self, attacker: str, victim: str) -> bool:
        """Whether a weapon can hurt a type at all, by its `bonus` and by how the victim moves."""
        return victim not in self._cannot_hit.get(attacker, ())


def _healing(kind: EntityType) -> float:
    return sum(a.amount / max(a.cooldown, 1) for a in kind.abilities if a.effect == "heal")


def _spells(kind: EntityType) -> list[Ability]:
    """A superweapon strikes wherever the fight is, so it is no part of any one of them."""
    return [a for a in kind.abilities if a.effect == "damage" and kind.role != "building"]
