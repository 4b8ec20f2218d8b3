"""One measure for all prices: the seconds that a gatherer must work to pay them.

No catalogue says what a gatherer earns at this node, so that is measured during the match.
"""

from collections.abc import Mapping
from functools import lru_cache
from statistics import median
from typing import Self

from attrs import define

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.memory import USUAL_SECONDS

PAYBACK = 4
"""Until one has delivered, a worker is taken to earn its price in this many times its training."""
KEPT = 0.97
"""What is left of older work at each delivery, so that the rate follows the nodes of today."""


@define
class Takings:
    """What the gatherers of one item have lately brought in."""

    gained: float = 0.0
    worked: float = 0.0
    """The seconds that it took, for all of them together."""
    since: float = 0.0
    """The same since the last delivery."""
    load: float = 0.0
    """The least that has lately come in at once."""
    staff: int = 0

    def add(self, gain: float, seconds: float, staff: int) -> None:
        self.since = round(self.since + self.staff * seconds, 6)
        if (gain := round(gain, 6)) > 0 and self.since:
            self.load = min(round(self.load / KEPT, 6) or gain, gain)
            self.gained = round(self.gained * KEPT + gain, 6)
            self.worked, self.since = round(self.worked * KEPT + self.since, 6), 0
        self.staff = staff

    @property
    def rate(self) -> float | None:
        """A gatherer's, each second. It falls once the next delivery is long overdue."""
        if not self.gained:
            return None
        trip = self.load * self.worked / self.gained
        return self.gained / (self.worked + max(self.since - trip * max(self.staff, 1), 0))


class Prices:
    def __init__(self, rules: Rules, timed: Mapping[str, float], haul: float = 0) -> None:
        """`timed` are the rates that have been measured. Before that, a long `haul` slows work."""
        usual, guess = _usual(rules)
        works = [usual[item] / rate for item, rate in timed.items() if item in usual]
        work = median(works) if works else guess * max(haul / rules.near, 1)
        self.rates = {item: n / work for item, n in usual.items()} | dict(timed)
        """A gatherer's, each second. An item that was never gathered is like those that were."""

        self.common = _common(rules)
        """The items that gatherers can switch between, or else the one that most things cost."""

    @classmethod
    def measured(cls, rules: Rules, takings: Mapping[str, Takings], haul: float = 0) -> Self:
        timed = {item: rate for item, each in takings.items() if (rate := each.rate)}
        return cls(rules, timed, haul)

    def of(self, amounts: Mapping[str, float]) -> float:
        """Only the `common` items count."""
        rates, common = self.rates, self.common
        return sum([amount / rates[item] for item, amount in amounts.items() if item in common])


def seconds_for(kind: EntityType) -> float:
    return kind.seconds or USUAL_SECONDS


@lru_cache(8)
def _common(rules: Rules) -> frozenset[str]:
    kinds, priced = rules.catalogue.types, _usual(rules)[0]
    gathered = priced.keys() & {item for kind in kinds for item in kind.gathers}
    main = sorted(priced, key=lambda item: -sum(bool(kind.cost.get(item)) for kind in kinds))
    return frozenset(gathered or main[:1])


@lru_cache(8)
def _usual(rules: Rules) -> tuple[dict[str, float], float]:
    """The middle price in each item, and a guess at the work that such a price takes."""
    kinds = rules.catalogue.types
    usual = {
        item: median(costs)
        for item in rules.items
        if (costs := [kind.cost[item] for kind in kinds if kind.cost.get(item)])
    }
    for worker in (kind for kind in kinds if kind.role == "worker" and kind.gathers):
        if price := sum(n / usual[item] for item, n in worker.cost.items() if n):
            return usual, PAYBACK * seconds_for(worker) / price
    return usual, PAYBACK * USUAL_SECONDS
