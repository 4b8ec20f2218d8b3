"""What is left to spend in one think, so that nothing is spent or counted twice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import floor, inf

from attrs import frozen

from rtsai.skirmish.host.catalogue import EntityType, Role
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.sight import View


@frozen
class Barrier:
    """Why the game would not allow a type just now."""

    cause: str
    missing: str | None = None
    """The prerequisite that it lacks."""
    lifting: bool = False
    """Whether something under way may take the barrier away."""
    ban: bool = False
    """Whether it is the host's own ruling, which may change at any time."""


class Ledger:
    def __init__(self, view: View, rules: Rules) -> None:
        self._view, self._rules = view, rules
        self.stock = view.stock()
        self.set_aside: dict[str, float] = {}
        self.owned = view.owned()
        """All that is done, under way or ordered in this think, by type."""
        self.ordered: Counter[str] = Counter()
        supply = view.supply
        self.supply_free = supply.capacity - supply.used if supply else inf
        self.supply_coming = sum([rules.types[site.type].provides for site in view.sites])

    def barrier(self, kind: EntityType) -> Barrier | None:
        view, makers = self._view, self._rules.makers[kind.id]
        if not makers:
            return Barrier("nothing in this game makes it")
        if (race := view.faction.race) and kind.id not in self._rules.of_race(race):
            return Barrier(f"{race} has no such thing")
        if self.room(kind) < 1:
            return Barrier(f"the limit of {kind.limit or 1} is reached")
        needs = [need for need in kind.requires if not self._rules.count(view.done, need)]
        if not self._rules.is_workers_job(kind.id) and view.done.keys().isdisjoint(makers):
            ours = [id for id in makers if id in self._rules.of_race(race)]
            needs.append(max(ours or makers, key=self.owned.__getitem__))
        if needs:
            need = min(needs, key=self.owned.__getitem__)
            return Barrier(f"it needs {need}", need, lifting=self.owned[need] > 0)
        if not view.allows(kind.id):
            studying = any(self._rules.types[id].role == "research" for id in view.queued)
            return Barrier(
                "the game does not allow it", None, bool(view.sites) or studying, ban=True
            )
        return None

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

    def _remoteness(self, kind: EntityType) -> tuple[int, ...]:
        barrier, owned = self.barrier(kind), self.owned
        no_maker = not any(owned[id] for id in self._rules.makers[kind.id])
        if barrier is None or barrier.lifting:
            return no_maker, barrier is not None
        return no_maker, 2, sum(not owned[id] for id in kind.requires)

    def room(self, kind: EntityType) -> float:
        """How many more the type's limit allows."""
        limit = 1 if kind.role == "research" else kind.limit
        return inf if limit is None else limit - self.owned[kind.id]

    def shortfall(self, kind: EntityType, *, essential: bool = False) -> tuple[float, str] | None:
        """How much it lacks of the first item that is short. Essentials may use what is aside."""
        for item, cost in kind.cost.items():
            if cost > 0 and (lack := cost - self.spare(item, essential)) > 0:
                return lack, item
        return None

    def affordable(self, kind: EntityType, most: int, *, essential: bool = False) -> int:
        """How many, up to `most`, the stock, the supply and the type's limit allow."""
        bounds = [self.spare(item, essential) / n for item, n in kind.cost.items() if n > 0]
        if kind.supply:
            bounds.append(self.supply_free / kind.supply)
        return max(floor(min(most, self.room(kind), *bounds)), 0)

    def spare(self, item: str, essential: bool = False) -> float:
        return self.stock.get(item, 0) - (0 if essential else self.set_aside.get(item, 0))

    def save_for(self, cost: Mapping[str, float], *, urgent: bool = False) -> None:
        """Keep a cost from the army and from buildings; if urgent, from essentials too."""
        for item, amount in cost.items():
            if urgent:
                self.stock[item] = max(self.stock.get(item, 0) - amount, 0)
            else:
                self.set_aside[item] = self.set_aside.get(item, 0) + amount

    def expect(self, kind: EntityType, count: int = 1) -> None:
        """Count something that has been ordered and cannot be seen yet."""
        self.owned[kind.id] += count
        self.supply_coming += kind.provides * count

    def spend(self, kind: EntityType, count: int = 1) -> None:
        for item, cost in kind.cost.items():
            self.stock[item] = self.stock.get(item, 0) - cost * count
        self.supply_free -= kind.supply * count
        self.ordered[kind.id] += count
        self.expect(kind, count)
