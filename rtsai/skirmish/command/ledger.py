"""What a faction has and may make in one think, so that nothing is spent or counted twice."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from math import inf

from attrs import frozen

from rtsai.core.blackboard import Key
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.catalogue import EntityType, Role
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.sight import View


@frozen
class Barrier:
    """Why the game would not allow a type just now."""

    cause: str
    missing: Sequence[str] = ()
    """The prerequisites that are not even begun, in the order in which they can be made."""
    lifting: bool = False
    """Whether something under way may take the barrier away."""
    ban: bool = False
    """Whether it is the host's own ruling, which may change at any time."""


class Ledger:
    def __init__(self, view: View, rules: Rules) -> None:
        self._view, self._rules = view, rules
        self._barriers: dict[str, Barrier | None] = {}
        self.ordered: Counter[str] = Counter()
        """What has been ordered in this think."""
        self.stock = view.stock()
        self.owned = view.owned()
        """All that is done, under way or ordered in this think, by type."""
        supply = view.supply
        self.supply_free = supply.capacity - supply.used if supply else inf
        self.supply_coming = sum([rules.types[site.type].provides for site in view.sites])
        for id in rules.supply_units:
            self.supply_coming += rules.types[id].provides * view.queued[id]
        self.banned: Collection[str] = ()
        """The types that the plan never makes."""
        self.forerunners: list[Callable[[EntityType], EntityType | None]] = []
        """Each says what a mechanic needs to have under way before a type is ordered."""

    def barrier(self, kind: EntityType) -> Barrier | None:
        if self.room(kind) < 1:
            return Barrier(f"the limit of {kind.limit or 1} is reached")
        if kind.id not in self._barriers:
            self._barriers[kind.id] = self._barrier(kind)
        return self._barriers[kind.id]

    def _barrier(self, kind: EntityType) -> Barrier | None:
        view, rules, race = self._view, self._rules, self._view.faction.race
        if kind.id in self.banned:
            return Barrier("the plan's `never` has it", ban=True)
        if not rules.makers[kind.id]:
            return Barrier("nothing in this game makes it")
        if kind.id not in rules.of_race(race):
            return Barrier(f"{race} has no such thing")
        if (unfinished := self._missing(kind, self._done)) != []:
            missing = self._missing(kind, self._begun)
            needs = missing or unfinished or kind.requires or rules.makers[kind.id]
            return Barrier(f"it needs {needs[-1]}", missing or (), lifting=missing == [])
        if not view.allows(kind.id):
            studying = any(rules.types[id].role == "research" for id in view.queued)
            return Barrier("the game does not allow it", (), bool(view.sites) or studying, ban=True)
        return None

    def _missing(self, kind: EntityType, have: frozenset[str]) -> list[str] | None:
        """No unit is among them. A want waits for a worker, and the producer adds any other."""
        rules = self._rules
        missing = rules.missing(kind.id, have, self._view.faction.race)
        return missing and [id for id in missing if id not in rules.trainers]

    @lazy
    def _done(self) -> frozenset[str]:
        return frozenset([*self._view.done, *self._rules.workers])

    @lazy
    def _begun(self) -> frozenset[str]:
        return frozenset([*+self.owned, *self._rules.workers])

    def forbid(self, kind: EntityType, cause: str) -> None:
        self._barriers[kind.id] = Barrier(cause, ban=True)

    def forerunner(self, kind: EntityType) -> EntityType | None:
        return next(filter(None, (ask(kind) for ask in self.forerunners)), None)

    def best(self, name: str, *roles: Role) -> EntityType:
        """What to make for a type or a tag: the best that the faction can make now.

        If it can make none of them, it is the one that is nearest to being made.
        """
        rules = self._rules
        if name in rules.types:
            return rules.types[name]
        return self.best_of([rules.types[id] for id in rules.named(name, *roles) or [name]])

    def best_of(self, kinds: Sequence[EntityType]) -> EntityType:
        return kinds[0] if len(kinds) == 1 else min(kinds, key=self._remoteness)

    def _remoteness(self, kind: EntityType) -> tuple[float, ...]:
        barrier = self.barrier(kind)
        no_maker = not any(self.owned[id] for id in self._rules.makers[kind.id])
        if barrier is None or barrier.lifting:
            return no_maker, barrier is not None
        return no_maker, 2, len(barrier.missing) or inf

    def room(self, kind: EntityType) -> float:
        """How many more the type's limit allows."""
        limit = 1 if kind.role == "research" else kind.limit
        return inf if limit is None else limit - self.owned[kind.id]

    def expect(self, kind: EntityType, count: int = 1) -> None:
        """Count something that has been ordered and cannot be seen yet."""
        self.owned[kind.id] += count
        vars(self).pop("_begun", None)
        self.supply_coming += kind.provides * count

    def spend(self, kind: EntityType, count: int = 1) -> None:
        for item, cost in kind.cost.items():
            self.stock[item] = self.stock.get(item, 0) - cost * count
        self.supply_free -= kind.supply * count
        self.ordered[kind.id] += count
        self.expect(kind, count)


LEDGER = Key[Ledger]("ledger")
