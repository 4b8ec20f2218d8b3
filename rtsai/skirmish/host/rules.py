"""What follows from a game's catalogue, worked out once."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache, partial
from math import prod, sqrt
from typing import Protocol

from attrs import Factory, frozen

from rtsai.core.geometry import Point
from rtsai.skirmish.host.catalogue import Ability, Catalogue, EntityType, Role
from rtsai.skirmish.host.chart import Chart
from rtsai.skirmish.host.chokes import Choke
from rtsai.skirmish.host.prerequisites import Prerequisites
from rtsai.skirmish.host.tags import WALL, tags_of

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


class _Factors(dict[str, float]):
    def __missing__(self, id: str) -> float:
        return 1.0


@frozen(eq=False)
class Figures:
    """By type, what one faction's research multiplies the catalogue's figures by."""

    damage: dict[str, float] = Factory(_Factors)
    toughness: dict[str, float] = Factory(_Factors)
    """The damage that it can take."""
    load: dict[str, float] = Factory(_Factors)
    """What it gathers or earns."""


PLAIN = Figures()
"""Those of a faction that has researched nothing."""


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
        self.prices = {kind.id: sum(kind.cost.values()) for kind in catalogue.types}
        self.makers = _makers(catalogue)
        workers = frozenset(self.workers)
        self._workers_jobs = {id for id, by in self.makers.items() if not workers.isdisjoint(by)}
        self.trainers = self.units.intersection(
            maker for id, by in self.makers.items() if self.is_queued(id) for maker in by
        )
        """The units that have a queue."""
        self.yards = self.buildings.intersection(
            maker for id, by in self.makers.items() if not self.is_queued(id) for maker in by
        )
        """The buildings that put up buildings."""
        spent = self.trainers.union(kind.id for kind in catalogue.types if kind.consumed)
        self.made_from = {id: [m for m in by if m in spent] for id, by in self.makers.items()}
        """The units that train a type, turn into it or are used up by it."""
        self.civilians = frozenset(
            kind.id
            for kind in map(self.types.__getitem__, self.soldiers)
            if not kind.dps and (kind.id in self.trainers or kind.provides or kind.income)
        )
        """Unarmed units that are of use at home, and so are no part of the army."""
        self.capacities = tuple(dict.fromkeys(name for k in catalogue.types for name in k.needs))
        self.detectors = frozenset(kind.id for kind in catalogue.types if kind.detects)
        self.improvements = frozenset(kind.id for kind in catalogue.types if kind.improves)
        self.hidden = frozenset(kind.id for kind in catalogue.types if kind.hidden)
        self.walls = frozenset(id for id in self.buildings if WALL in self.types[id].tags)
        self._tags = {kind.id: tags_of(kind, catalogue) for kind in catalogue.types}
        self.healing = {kind.id: _healing(kind) for kind in catalogue.types}
        """The hit points that each type restores in a second."""
        self.spells = {kind.id: _spells(kind) for kind in catalogue.types}
        """The abilities with which each type of unit does damage."""
        self.combatants = frozenset(
            kind.id
            for kind in catalogue.types
            if kind.dps or self.healing[kind.id] or _spells(kind) or kind.detects
        )
        self.supporters = tuple(
            kind.id
            for kind in catalogue.types
            if any(each.effect in ("heal", "damage", "stun") for each in kind.abilities)
        )
        """Healers, casters and superweapons."""
        self.transports = frozenset(id for id in self.units if self.types[id].carries)
        self.farmsteads = tuple(kind.id for kind in catalogue.types if kind.yields)
        self.towers = tuple(id for id in catalogue.ids("building") if self.types[id].dps)
        crops = {kind.yields for kind in catalogue.types}
        self.unfarmed = tuple(item for item in self.items if item not in crops)
        self.all_walk = all(kind.moves == "ground" for kind in catalogue.types)
        self.givers = cache(self._givers)
        self.of_race = cache(catalogue.of_race)
        self.figures = lru_cache(32)(self._figures_with)
        """The `Figures` of a faction that has researched a frozenset of technologies."""
        self._prerequisites = lru_cache(32)(self._prerequisites_with)
        self._improved: dict[tuple[str, ...], frozenset[str]] = {}
        self._bonuses: dict[tuple[str, str], float] = {}
        self._damages: dict[tuple[str, str], float] = {}
        self._spans: dict[tuple[str, str], float] = {}
        self.charts: dict[str, Chart | None] = {}
        """Each faction's, once it has asked."""
        self.chokes: dict[tuple[str, Point], Choke | None] = {}
        """By faction, and by the enemy's start."""
        self._upgrades: dict[str, list[str]] = {}
        for kind in catalogue.types:
            for earlier in self.lineage(kind.id)[1:]:
                self._upgrades.setdefault(earlier, []).append(kind.id)
        new = (kind for kind in catalogue.types if self.makers[kind.id] and not kind.upgrade_of)
        self._cheapest_first = sorted(new, key=lambda kind: self.prices[kind.id])
        self.supply_units = [k.id for k in catalogue.types if k.provides and k.role in UNITS]
        self.earners = [kind for kind in self._cheapest_first if kind.income]
        """What can be made that has an `income`, the cheapest first."""
        self.drop_sites = [k for k in self._cheapest_first if k.accepts and k.id in self.buildings]
        self._houses = [kind for kind in self._cheapest_first if kind.provides > kind.supply]
        # A group's fighting power grows with the square of this sum, as Lanchester has it. Reach
        # counts for more than hit points and damage say, since more units strike at once.
        self.power = {
            kind.id: sqrt(kind.hp * kind.dps) * (1 + min(kind.range / self.near, 1))
            for kind in catalogue.types
        }
        self._found: dict[tuple[str, ...], list[str]] = {}
        self._named: dict[str, list[str]] = {}
        for kind in sorted(catalogue.types, key=self._merit, reverse=True):
            for tag in self._tags[kind.id]:
                self._named.setdefault(tag, []).append(kind.id)
        self._named |= {id: [id] for id in self.types}

    def _merit(self, kind: EntityType) -> tuple[float, float]:
        return self.power[kind.id], self.prices[kind.id]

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
        """A type, and then each that it was before."""
        line = [id]
        while (earlier := self.types[line[-1]].upgrade_of) and earlier not in line:
            line.append(earlier)
        return line

    def ability(self, type: str, id: str) -> Ability | None:
        return next((each for each in self.types[type].abilities if each.id == id), None)

    def houses(self, named: str | None) -> list[EntityType]:
        """What adds supply: the types that a plan names, or else all, the cheapest first."""
        if not named:
            return self._houses
        return [kind for id in self.named(named) if (kind := self.types[id]).provides]

    def _givers(self, capacity: str) -> list[EntityType]:
        """What can be made to add a capacity, the cheapest for what it adds first."""
        kinds = (
            k for k in self._cheapest_first if k.gives.get(capacity, 0) > k.needs.get(capacity, 0)
        )
        return sorted(kinds, key=lambda kind: self.prices[kind.id] / kind.gives[capacity])

    def spare(self, counts: Mapping[str, int], capacity: str) -> float:
        """What so many of each type give of a capacity, less what they need."""
        kinds = ((self.types[id], count) for id, count in counts.items())
        return sum(n * (k.gives.get(capacity, 0) - k.needs.get(capacity, 0)) for k, n in kinds)

    def income(self, counts: Mapping[str, int], item: str, figures: Figures = PLAIN) -> float:
        """What so many of each type earn in a second, if no capacity is short."""
        types, load = self.types, figures.load
        return sum(n * types[id].income.get(item, 0) * load[id] for id, n in counts.items())

    def farms(self, named: str) -> list[EntityType]:
        return [kind for id in self.named(named) if (kind := self.types[id]).yields]

    def missing(self, id: str, have: Collection[str], race: str | None = None) -> list[str] | None:
        """What must be made before a type can be, in order. None if nothing leads to it.

        Of several makers, it takes the one that is the cheapest to come by.
        """
        return self._prerequisites(frozenset(have), race).before(id)

    def _prerequisites_with(self, have: frozenset[str], race: str | None) -> Prerequisites:
        meets, ours = cache(partial(self._has, have=have)), self.of_race(race)
        return Prerequisites(self.makers, self.types, self.prices, ours, have, meets)

    def lacking(self, id: str, have: Collection[str]) -> str | None:
        """The last of those, which it needs itself."""
        if (missing := self.missing(id, have)) is None:
            return "something that nothing in this game makes"
        return missing[-1] if missing else None

    def _has(self, id: str, have: Collection[str]) -> bool:
        return any(each in have for each in self.with_upgrades(self.named(id)))

    def price(self, id: str) -> float:
        return self.prices.get(id, 0)

    def starting(self) -> set[str]:
        """What a faction is taken to begin with: workers, their makers and what nobody builds."""
        makers = {maker for worker in self.workers for maker in self.makers[worker]}
        makers = {id for id in makers if not self.types[id].upgrade_of}
        unmade = (id for id in self.buildings if not self.makers[id])
        return {*self.workers, *makers, *unmade, *self.yards, *self.trainers}

    def is_queued(self, id: str) -> bool:
        """Whether it is made in a queue. Otherwise it is placed, and has a site."""
        kind = self.types[id]
        return kind.role != "building" or kind.upgrade_of in self.makers[id]

    def is_workers_job(self, id: str) -> bool:
        return id in self._workers_jobs

    def strength(self, bodies: Iterable[Body]) -> float:
        power = self.power
        return sum(power.get(body.type, 0) * sqrt(max(body.health, 0)) for body in bodies)

    def crowd(self, units: int) -> float:
        """The radius within which that many units count as together."""
        return max(self.near / 2, sqrt(units) * self.catalogue.cell)

    def damage(self, attacker: str, victim: str) -> float:
        """Damage a second, with bonus and armour. It is 0 against a type that it cannot hit."""
        if (pair := (attacker, victim)) not in self._damages:
            self._damages[pair] = self.improved_damage(attacker, victim, 1)
        return self._damages[pair]

    def improved_damage(self, attacker: str, victim: str, force: float) -> float:
        """The same for an attacker whose research multiplies its damage by `force`."""
        kind, armour = self.types[attacker], self.types[victim].armour
        dps = kind.dps * force * self.bonus(attacker, victim)
        return max(dps - armour / (kind.reload or 1), dps * self.catalogue.least_hit)

    def bonus(self, attacker: str, victim: str) -> float:
        """Its multiplier, which is 0 too if its weapon cannot hit what moves as the victim does."""
        if (pair := (attacker, victim)) not in self._bonuses:
            kind, tags = self.types[attacker], self.tags(victim)
            listed = [victim] if victim in kind.bonus else (t for t in tags if t not in self.types)
            reaches = self.types[victim].moves in self.catalogue.targets_of(kind)
            hits = reaches or attacker not in self.types or victim not in self.types
            self._bonuses[pair] = hits * prod(kind.bonus.get(name, 1.0) for name in listed)
        return self._bonuses[pair]

    def _figures_with(self, researched: frozenset[str]) -> Figures:
        figures = Figures()
        for technology in map(self.types.__getitem__, sorted(researched)):
            for id in self.improved_by(technology.id):
                figures.damage[id] *= technology.damage
                figures.toughness[id] *= technology.armour or 1
                figures.load[id] *= technology.load
        return figures if figures.damage else PLAIN

    def improved_by(self, technology: str) -> frozenset[str]:
        if (names := self.types[technology].improves) not in self._improved:
            self._improved[names] = frozenset(self.all_named(names))
        return self._improved[names]

    def tags(self, id: str) -> list[str]:
        return self._tags.get(id, [])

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
        return self.bonus(attacker, victim) > 0


def _makers(catalogue: Catalogue) -> dict[str, tuple[str, ...]]:
    """An upgrade is made by what it was before, unless it is a module, which a unit places."""
    makers, units = dict.fromkeys(catalogue.ids(), tuple[str, ...]()), set(catalogue.ids(*UNITS))
    for maker in catalogue.types:
        makers |= {id: (*makers[id], maker.id) for id in maker.makes if id in makers}
    for kind in catalogue.types:
        is_module = kind.role == "building" and not units.isdisjoint(makers[kind.id])
        if kind.upgrade_of in makers and kind.upgrade_of not in makers[kind.id] and not is_module:
            makers[kind.id] += (kind.upgrade_of,)
    return makers


def _healing(kind: EntityType) -> float:
    return sum(a.amount / max(a.cooldown, 1) for a in kind.abilities if a.effect == "heal")


def _spells(kind: EntityType) -> list[Ability]:
    """A superweapon strikes wherever the fight is, so it is no part of any one of them."""
    return [a for a in kind.abilities if a.effect == "damage" and kind.role != "building"]
