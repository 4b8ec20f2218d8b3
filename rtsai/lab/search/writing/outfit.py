"""All that an economy and an army call for: the buildings, the kinds of worker and the items."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from attrs import field, frozen

from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.search.survey.tech import Route, joined

SPENT_ON_SOLDIERS = 0.9
"""The share of a full economy's income that is left for training."""
MOST_STUDIES = 3


@frozen(kw_only=True, slots=False)
class Outfit:
    survey: Survey = field(eq=False, repr=False)
    workers: int
    army: Mapping[str, float]
    """Each type's weight. The first is the one to open with."""
    production: float = 1
    """Its buildings that train, as a multiple of those that its workers can keep busy."""
    extras: Sequence[str] = ()
    """Towers and technologies."""

    @cached_property
    def producers(self) -> list[str]:
        """The buildings that train the army, an entry for each, the most needed first."""
        survey, load = self.survey, Counter[str]()
        spending = sum(weight * survey.worth.price(id) for id, weight in self.army.items())
        income = SPENT_ON_SOLDIERS * self.production * self.workers
        for id, weight in self.army.items():
            busy = income * weight / spending * survey.prices.seconds([id])
            load[survey.producer(id)] += busy  # type: ignore[assignment]
        order = list(load)
        while len(order) < round(sum(load.values())):
            more = [id for id in load if order.count(id) < self._most(id)]
            if not more:
                break
            order.append(max(more, key=lambda id: load[id] - order.count(id)))
        return order

    def _most(self, building: str) -> int:
        renewable = self.survey.tech.renewable(building)
        return (self.survey.types[building].limit or self.workers) if renewable else 0

    @cached_property
    def house(self) -> str | None:
        return self.survey.house

    @cached_property
    def farm(self) -> str | None:
        """The farm for the item that it is shortest of, among those that it spends."""
        survey, spent = self.survey, self.survey.prices.by_item(dict.fromkeys(self._ends, 1))
        farmed = [item for item in spent if survey.tech.farm_for(item)]
        item = min(farmed, key=lambda item: survey.start.home.get(item, 0), default=None)
        return survey.tech.farm_for(item) if item else None

    @cached_property
    def _ends(self) -> Route:
        """What it makes for its own sake."""
        ends = [self.survey.gatherer, self.house, *self.army, *self.producers, *self.extras]
        return joined(id for id in ends if id and id in self.survey.tech.routes)

    @cached_property
    def needs(self) -> dict[str, str]:
        """All that must be made on the way to its ends, in order, each with what it is for."""
        tech, types = self.survey.tech, self.survey.types
        needs: dict[str, str] = {}
        paid: set[str] = set()

        def provide(ids: Sequence[str], purpose: str) -> None:
            for id in ids:
                for item in (item for item, cost in types[id].cost.items() if cost):
                    if item not in paid:
                        paid.add(item)
                        provide(tech.sources.get(item, ()), item)
                needs.setdefault(id, purpose)

        for end in joined(self._ends, filter(None, [self.farm])):
            provide([*tech.routes.get(end, ()), end], end)
        return needs

    @cached_property
    def urgent(self) -> set[str]:
        """What it needs in order to gather, to have supply and to train its first soldier."""
        survey = self.survey
        sources = (id for id, purpose in self.needs.items() if purpose in survey.rules.items)
        firsts = filter(None, [next(iter(self.army)), self.house, survey.gatherer])
        return {*sources, *(step for id in firsts for step in survey.tech.routes[id])}

    @cached_property
    def studies(self) -> list[str]:
        """The cheapest technologies that its buildings offer. What they do, only play can tell."""
        survey, tech = self.survey, self.survey.tech
        have = {*self.needs, *survey.start.owned} - set(self.extras)
        offered = [
            id
            for id in survey.rules.catalogue.ids("research")
            if tech.renewable(id) and id not in have and have.issuperset(tech.routes[id])
        ]
        return sorted(offered, key=survey.prices.of)[:MOST_STUDIES]

    @cached_property
    def shares(self) -> dict[str, float]:
        """Each item's share of the work that pays for it all, the largest first."""
        survey, total = self.survey, sum(self.army.values())
        soldiers = 1.5 * self.workers
        bought = dict.fromkeys(self.needs, 1.0) | Counter(self.producers)
        bought |= {id: soldiers * weight / total for id, weight in self.army.items()}
        if survey.gatherer:
            bought[survey.gatherer] = max(self.workers - survey.first_workers, 1)
        if self.house:
            supply = sum(survey.types[id].supply * n for id, n in bought.items())
            bought[self.house] = max(supply / survey.types[self.house].provides, 1)
        work = survey.prices.by_item(bought)
        return {
            item: work[item] / sum(work.values()) for item in sorted(work, key=lambda i: -work[i])
        }

    @cached_property
    def crew(self) -> dict[str, float]:
        """The share of each type of worker. One that only builds has none."""
        survey, types = self.survey, self.survey.types
        able = [id for id in survey.rules.workers if id in survey.tech.routes]
        able = [id for id in able if id in self.needs or id in survey.start.owned]
        able.sort(key=lambda id: id != survey.gatherer)
        crew: dict[str, float] = {}
        for item, share in self.shares.items():
            if gatherer := next((id for id in able if item in types[id].gathers), None):
                crew[gatherer] = crew.get(gatherer, 0) + share
        for building in self.needs:
            builders = [id for id in able if building in types[id].makes]
            if builders and crew.keys().isdisjoint(builders):
                crew[builders[0]] = 0
        return crew
