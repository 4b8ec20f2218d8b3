"""One price for each type, though it costs several items: they count by the work that they take."""

from collections.abc import Mapping, Sequence
from typing import Self

from rtsai.lab.tournament.census import Record
from rtsai.skirmish.economy.prices import Prices
from rtsai.skirmish.host.rules import Rules

TIMED_SECONDS = 60
"""An item's gatherers must have worked this long in all for their rate to count."""
SAME_RATE = 1.15
"""Two measures of an item that are within this factor differ by the matches' luck."""
LEAST_PRICE = 0.05
"""What is free still takes a maker's time, so it counts as this share of a usual price."""


class PriceList:
    def __init__(self, rules: Rules, exchange: Mapping[str, float]) -> None:
        self._rules, self.exchange = rules, dict(exchange)
        """What one of each item is worth in the first."""
        self._least = LEAST_PRICE * min(filter(None, map(self._cost, rules.units)), default=1)

    @classmethod
    def measured(cls, rules: Rules, records: Sequence[Record]) -> Self:
        earned = {item: sum(each.earned.get(item, 0) for each in records) for item in rules.items}
        worked = {item: sum(each.worked.get(item, 0) for each in records) for item in rules.items}
        rates = {i: n / worked[i] for i, n in earned.items() if n and worked[i] >= TIMED_SECONDS}
        if rates:
            rates = _of_earners(rules, Prices(rules, rates)) | rates
        else:  # Nobody gathers, so the whole income of one item is as good as that of another.
            rates = {item: amount for item, amount in earned.items() if amount}
        rates = Prices(rules, rates).rates
        first = next(iter(rates.values()), 1)
        return cls(rules, {item: float(f"{first / rate:.3g}") for item, rate in rates.items()})

    def held_to(self, other: "PriceList") -> "PriceList":
        """With the other's figures where the two agree, so that luck does not show as a change."""
        close = {
            item: worth
            for item, worth in other.exchange.items()
            if 1 / SAME_RATE < self.exchange.get(item, 0) / worth < SAME_RATE
        }
        return PriceList(self._rules, self.exchange | close)

    def of(self, id: str) -> float:
        """A unit that another turns into costs that one too."""
        line = self._rules.lineage(id) if id in self._rules.units else [id]
        return sum(map(self._cost, line)) or self._least

    def of_all(self, counts: Mapping[str, float]) -> float:
        return sum(count * self.of(id) for id, count in counts.items())

    def _cost(self, id: str) -> float:
        return sum(n * self.exchange.get(item, 0) for item, n in self._rules.types[id].cost.items())


def _of_earners(rules: Rules, prices: Prices) -> dict[str, float]:
    """What a gatherer's price would earn in a second, if it were spent on what has an `income`."""
    gatherer = min((prices.of(k.cost) for k in rules.types.values() if k.gathers), default=0)
    return {
        item: income * gatherer / price
        for kind in reversed(rules.earners)
        for item, income in kind.income.items()
        if income and gatherer and (price := prices.of(kind.cost))
    }
