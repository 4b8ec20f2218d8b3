"""The tech tree: what a faction can come to make, and what it must make first."""

from collections.abc import Iterable
from itertools import chain

from rtsai.lab.search.survey.prices import Prices
from rtsai.lab.search.survey.start import Start
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules

Route = tuple[str, ...]
"""Buildings, technologies and workers, in an order in which they can be made."""


class TechTree:
    def __init__(self, rules: Rules, start: Start, prices: Prices) -> None:
        self._rules, self._start, self._prices = rules, start, prices
        self.routes: dict[str, Route] = {}
        """For each type that can be made, the cheapest way to being able to."""
        self.sources: dict[str, Route] = {}
        """For each item that can be gathered, what that takes: a gatherer, a drop site, a farm."""
        for _ in rules.types:  # No route is longer than this.
            before = dict(self.routes)
            self.sources = {
                item: route for item in rules.items if (route := self._source(item)) is not None
            }
            for kind in rules.catalogue.types:
                if (route := self._route(kind)) is not None:
                    self.routes[kind.id] = route
            if self.routes == before:
                break

    def to_have(self, id: str) -> Route | None:
        """The way to having one. It is empty for what the faction starts with."""
        if id in self._start.owned:
            return ()
        return (*self.routes[id], id) if id in self.routes else None

    def cheapest(self, ids: Iterable[str]) -> str | None:
        """Of these types, the one that costs least to have."""
        ways = {id: way for id in ids if (way := self.to_have(id)) is not None}
        return min(ways, key=lambda id: self._prices.of(*ways[id]), default=None)

    def renewable(self, id: str) -> bool:
        """Whether it can be made again and again."""
        cost = self._rules.types[id].cost
        return id in self.routes and all(item in self.sources for item in cost if cost[item])

    def farm_for(self, item: str) -> str | None:
        return self.cheapest(k.id for k in self._rules.catalogue.types if k.yields == item)

    def _route(self, kind: EntityType) -> Route | None:
        stock = self._start.stock
        unpaid = (item for item, cost in kind.cost.items() if stock and cost > stock.get(item, 0))
        if kind.limit == 0 or any(item not in self.sources for item in unpaid):
            return None
        makers = (m for m in self._rules.makers[kind.id] if kind.id not in (self.to_have(m) or ()))
        return self._joined([*kind.requires, self.cheapest(makers)])

    def _source(self, item: str) -> Route | None:
        kinds = self._rules.catalogue.types
        needs = [self.cheapest(kind.id for kind in kinds if item in kind.gathers)]
        if drop_sites := [kind.id for kind in kinds if item in kind.accepts]:
            needs.append(self.cheapest(drop_sites))
        if item in self._start.absent:
            needs.append(self.farm_for(item))
        return self._joined(needs)

    def _joined(self, needs: Iterable[str | None]) -> Route | None:
        ways = [self.to_have(need) if need else None for need in needs]
        return None if None in ways else joined(*filter(None, ways))


def joined(*routes: Iterable[str]) -> Route:
    return tuple(dict.fromkeys(chain(*routes)))
