"""One measure for all prices: the seconds that a gatherer must work to pay them."""

from collections.abc import Iterable, Mapping
from statistics import geometric_mean, median

from rtsai.lab.search.survey.start import Start
from rtsai.skirmish.host.rules import Rules

USUAL_PRICE_SECONDS = 70
"""Where no gatherer was timed, the middle price of an item is taken to be this much work."""
USUAL_MAKING_SECONDS = 15
"""For a type whose `seconds` the catalogue leaves out."""


class Prices:
    def __init__(self, rules: Rules, start: Start) -> None:
        self._types = rules.types
        self.usual = {
            item: median(costs)
            for item in rules.items
            if (costs := [k.cost[item] for k in rules.types.values() if k.cost.get(item)])
        }
        """The middle price in each item that anything costs."""
        timed = [usual / start.rates[i] for i, usual in self.usual.items() if i in start.rates]
        work = geometric_mean(timed) if timed else USUAL_PRICE_SECONDS
        self.rates = {item: start.rates.get(item, n / work) for item, n in self.usual.items()}

    def of(self, *ids: str) -> float:
        return sum(self.by_item(dict.fromkeys(ids, 1)).values())

    def by_item(self, counts: Mapping[str, float]) -> dict[str, float]:
        """The work that so many of each type take, for each item that they cost."""
        work = {
            item: sum(n * self._types[id].cost.get(item, 0) for id, n in counts.items()) / rate
            for item, rate in self.rates.items()
        }
        return {item: seconds for item, seconds in work.items() if seconds}

    def seconds(self, ids: Iterable[str]) -> float:
        """The time that it takes to make these, one after another."""
        return sum(self._types[id].seconds or USUAL_MAKING_SECONDS for id in ids)
