"""A game as a designer would size it up: how large an economy it calls for, and which army."""

from collections.abc import Collection, Mapping
from functools import cached_property
from math import ceil, inf, sqrt
from statistics import median

from rtsai.core.errors import RtsaiError
from rtsai.lab.search.survey.prices import Prices
from rtsai.lab.search.survey.start import Start
from rtsai.lab.search.survey.tech import Route, TechTree
from rtsai.lab.search.survey.worth import Worth
from rtsai.skirmish.host.capabilities import WATER
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.rules import Rules

MOST_WORKERS = 50
USUAL_WORKERS = 24
"""Where the nodes at home are not known."""
WORKERS_SHARE_OF_SUPPLY = 0.3
MOST_PRODUCERS = 7
"""More workers than can keep this many buildings busy would only pile up stock."""
PRODUCERS_SHARE_OF_HOME = 0.3
"""Those buildings may cost this much of what the nodes at home hold."""
FEWEST_TO_MASS = 5
"""A type with a lower `limit` is no backbone for an army."""
WORKING_SOLDIER = 1.6
"""A soldier who gathers until it is needed is worth this much more."""
WORTH_ITS_PRICE = 0.7
"""The share of the best type's worth that earns a place in the army."""
MOST_TYPES = 3
EARLY = 1.3
"""A type that takes this many times as long to get as the first is still an early one."""
SIEGE_SECONDS = 150
"""An attack should be able to raze a base in this long..."""
SIEGE_MARGIN = 1.6
"""...and be this many times the least that outlasts the base's weapon."""


class Survey:
    """It raises `RtsaiError`, naming a field of the catalogue, if no plan could win the game."""

    def __init__(
        self,
        catalogue: Catalogue,
        start: Start,
        services: Collection[str] = (),
        race: str | None = None,
    ) -> None:
        self.rules = rules = Rules(catalogue)
        self.start, self.race = start, race
        self.services = services
        """The host's capabilities."""
        self.types = rules.types
        self.prices = Prices(rules, start)
        self.tech = TechTree(rules, start, self.prices)
        armed = [id for id in (*rules.soldiers, *rules.workers) if self.types[id].dps]
        able = [id for id in armed if self.tech.renewable(id)]
        if lack := self._lack(armed, able):
            raise RtsaiError(f"the catalogue says too little to write a plan from: {lack}")
        # Ships are no army on most maps, and a hero is no army on any.
        able = [id for id in able if self.types[id].moves != "water"] or able
        many = [id for id in able if (self.types[id].limit or inf) >= FEWEST_TO_MASS] or able
        self.fighters = [id for id in many if id in rules.soldiers] or many
        """The types that an army can be made of."""
        enemies = [
            kind.id
            for kind in map(self.types.__getitem__, rules.soldiers)
            if kind.dps and not kind.limit and kind.moves != "water"
        ]
        self.worth = Worth(rules, self.prices, enemies or self.fighters)

    def _lack(self, armed: list[str], able: list[str]) -> str | None:
        types = self.types.values()
        if not armed:
            return "no unit has any `dps`, so nothing can fight"
        if able:
            return None
        if not any(self.rules.makers[id] for id in armed):
            return f"no type's `makes` lists a unit that fights, such as {armed[0]}"
        kind = self.types[min(armed, key=lambda id: not self.rules.makers[id])]
        for item in (item for item, cost in kind.cost.items() if cost):
            if not any(item in each.gathers for each in types):
                return f"{kind.id} costs {item}, but no type's `gathers` lists it"
            if item in self.start.absent and not any(each.yields == item for each in types):
                return f"{kind.id} costs {item}, which has no node, and no type `yields` it"
        owned = ", ".join(self.start.owned) or "nothing"
        return f"no chain of `makes` and `requires` leads from the start ({owned}) to {kind.id}"

    def gaps(self) -> list[str]:
        """The fields that the catalogue leaves out, and what is assumed for them."""
        kinds = [self.types[id] for id in self.fighters]
        lacking = {
            "`cost`, so units are priced by their time": not any(k.cost for k in kinds),
            "`seconds`, so times are guessed": not any(k.seconds for k in kinds),
            "`hp`, so all are taken to be as tough": all(k.hp == 1 for k in self.types.values()),
            "`speed`, so range is overrated": not any(k.speed for k in kinds),
        }
        return [f"no soldier in the catalogue has {gap}" for gap, holds in lacking.items() if holds]

    @cached_property
    def base(self) -> str | None:
        """The building that it starts with, or of several the one that trains workers."""
        owned = [id for id in self.start.owned if id in self.rules.buildings]
        return min(owned, key=lambda id: not self.types[id].accepts, default=None)

    @cached_property
    def gatherer(self) -> str | None:
        """The worker that can gather the most items, of those that are easiest to have."""
        able = [
            id for id in self.rules.workers if self.types[id].gathers and id in self.tech.routes
        ]
        return min(
            able,
            key=lambda id: (len(self.tech.routes[id]), -len(self.types[id].gathers)),
            default=None,
        )

    @cached_property
    def first_workers(self) -> int:
        return sum(n for id, n in self.start.owned.items() if id in self.rules.workers)

    @cached_property
    def worker_limits(self) -> dict[str, float]:
        """How many workers each thing that limits them allows, by the reason in words."""
        if self.gatherer is None:
            return {"no more can be trained": self.first_workers}
        prices, kind = self.prices, self.types[self.gatherer]
        work = sum(n / prices.rates[i] for i, n in self.start.home.items() if i in prices.rates)
        building = median(prices.of(self.producer(id)) for id in self.fighters)
        affordable = PRODUCERS_SHARE_OF_HOME * work / building if work and building else inf
        limits = {
            "more would take too long to train": MOST_WORKERS if work else USUAL_WORKERS,
            "more would gather faster than it can spend": min(affordable, MOST_PRODUCERS)
            * median(map(self.workers_to_feed, self.fighters)),
        }
        if work:
            limits["more would find the nodes at home dry"] = sqrt(work / prices.seconds([kind.id]))
        if self.supply_cap and kind.supply:
            room = WORKERS_SHARE_OF_SUPPLY * self.supply_cap / kind.supply
            limits["more would take the army's supply"] = room
        return limits

    @cached_property
    def workers(self) -> int:
        """How many a full economy has."""
        return max(round(min(self.worker_limits.values())), min(self.first_workers + 1, 3))

    @cached_property
    def growing_seconds(self) -> float:
        """How long it takes to have a full economy and an army to go with it."""
        training = self.prices.seconds([self.gatherer] * self.workers) if self.gatherer else 0
        return max(training, self.ready_seconds(self.ranked[0]))

    def workers_to_feed(self, unit: str) -> float:
        """The gatherers that it takes to keep one building training this type."""
        return self.worth.price(unit) / self.prices.seconds([unit])

    def producer(self, unit: str) -> str:
        """The building to have more of, in order to train more of this type."""
        makers, routes = self.rules.makers[unit], self.tech.routes
        built = [id for id in makers if id in routes]
        best = min(built, key=lambda id: self.prices.of(*routes[id], id), default=None)
        return best or self.tech.cheapest(makers) or makers[0]

    def route(self, unit: str) -> Route:
        """All that it takes to train and to pay for this type."""
        cost, tech = self.types[unit].cost, self.tech
        sources = (id for item in cost if cost[item] for id in tech.sources.get(item, ()))
        return tuple(dict.fromkeys([*tech.routes[unit], *sources]))

    def ready_seconds(self, unit: str) -> float:
        """About when the first one can be had."""
        route = (*self.route(unit), unit)
        stock = self.start.stock or {}
        saved = sum(stock.get(item, 0) / rate for item, rate in self.prices.rates.items())
        paying = (self.prices.of(*route) - saved) / max(self.first_workers, 1)
        return max(self.prices.seconds(route), paying)

    def merit(self, unit: str) -> float:
        """Its worth, less the share of a match's income that goes into being able to train it."""
        income = self.workers**2 * self.prices.seconds([self.gatherer or unit])
        works = WORKING_SOLDIER if self.types[unit].gathers else 1
        return (
            works * self.worth.of(unit) / (1 + self.prices.of(*self.route(unit)) / max(income, 1))
        )

    @cached_property
    def ranked(self) -> list[str]:
        """The fighters, the best first."""
        return sorted(self.fighters, key=self.merit, reverse=True)

    @cached_property
    def early(self) -> list[str]:
        """The fighters that can be had soonest, the best first."""
        first = min(map(self.ready_seconds, self.fighters))
        return [id for id in self.ranked if self.ready_seconds(id) <= EARLY * first]

    @cached_property
    def army(self) -> dict[str, int]:
        """Weights for the types that are worth their price. The first is the one to open with."""
        best = self.merit(self.ranked[0])
        chosen = [id for id in self.ranked if self.merit(id) >= WORTH_ITS_PRICE * best]
        chosen = self.completed([self.early[0], *chosen[:MOST_TYPES]])
        for enemy in self.worth.enemies:
            counter = max(self.ranked, key=lambda id: self.worth.odds(id, enemy))
            threat = set(self.worth.victims(enemy, chosen)).issuperset(chosen)
            if threat and self.merit(counter) >= WORTH_ITS_PRICE**2 * best:
                chosen.append(counter)
        return {id: max(round(4 * (self.merit(id) / best) ** 2), 1) for id in chosen}

    def completed(self, army: Collection[str]) -> list[str]:
        """The army, with more types if none of its own can hit some unit or building."""
        chosen = list(dict.fromkeys(army))
        for victim in (*self.rules.catalogue.ids("building", "worker"), *self.worth.enemies):
            able = [id for id in self.ranked if self.rules.can_hit(id, victim)]
            if able and set(able).isdisjoint(chosen):
                chosen.append(able[0])
        return chosen

    def siege(self, army: Mapping[str, float]) -> int:
        """The fewest of this army who can take a base like its own."""
        if self.base is None:
            return 1
        base, total = self.types[self.base], sum(army.values())
        kinds = [(self.types[id], weight / total) for id, weight in army.items()]
        dealt = sum(share * self.rules.damage(kind.id, base.id) for kind, share in kinds)
        felled = sum(share * self.rules.damage(base.id, k.id) / k.hp for k, share in kinds)
        if not dealt:
            return 1
        outlasting = sqrt(2 * base.hp * felled / dealt)
        fewest = max(base.hp / dealt / SIEGE_SECONDS, SIEGE_MARGIN * outlasting)
        return max(min(ceil(fewest), self.most_soldiers(army) * 2 // 3), 1)

    def most_soldiers(self, army: Mapping[str, float]) -> int:
        """How many of this army there is supply for, beside a full economy."""
        supply = sum(self.types[id].supply * n for id, n in army.items()) / sum(army.values())
        if not (supply and (cap := self.supply_cap)):
            return 4 * MOST_WORKERS
        workers = self.workers * self.types[self.gatherer].supply if self.gatherer else 0
        return max(int((cap - workers) / supply), 1)

    @cached_property
    def tower(self) -> str | None:
        """The cheapest building that shoots, other than a base."""
        kinds = (self.types[id] for id in self.tech.routes if id in self.rules.buildings)
        towers = (k.id for k in kinds if k.dps and not k.accepts and self.tech.renewable(k.id))
        return self.tech.cheapest(towers)

    @cached_property
    def transport(self) -> str | None:
        """The ship or flier that has room for the least, with what it takes to train the first."""
        if WATER.name not in self.services:
            return None
        kinds = (kind for kind in self.types.values() if kind.carries and kind.moves != "ground")
        return min(
            (kind.id for kind in kinds if self.tech.renewable(kind.id)),
            key=lambda id: self.prices.of(*self.route(id), id) / self.types[id].carries,
            default=None,
        )

    @cached_property
    def house(self) -> str | None:
        """The building that gives supply for the least, with what it takes to build the first."""
        routes, prices = self.tech.routes, self.prices
        houses = [kind for kind in self.rules.houses(None) if self.tech.renewable(kind.id)]
        return min(
            (kind.id for kind in houses if not kind.limit or len(houses) == 1),
            key=lambda id: prices.of(*routes[id], id) / sqrt(self.types[id].provides),
            default=None,
        )

    @cached_property
    def supply_cap(self) -> int | None:
        """The most supply that it can have."""
        given = sum(self.types[id].provides * n for id, n in self.start.owned.items())
        return self.start.supply_cap if self.house else given or None
