"""Which units are worth their price, and what counters what."""

from collections.abc import Collection, Sequence
from functools import cache
from statistics import geometric_mean, median

from rtsai.lab.search.survey.prices import Prices
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.fights import outcome_in_the_open

TRIAL_UNITS = 12
"""Types are compared in armies that cost as much as this many of the middle type."""
MOST_ODDS = 3.0
"""Winning by more than this is worth no more, so that one easy victim does not flatter a type."""
COUNTER_ODDS = 1.15
FREE_SECONDS = 1.0
"""A unit that costs nothing still takes a building's time. Each second of it counts as this."""


class Worth:
    def __init__(self, rules: Rules, prices: Prices, enemies: Collection[str]) -> None:
        """`enemies` are the types that it may have to fight."""
        self._rules, self._prices, self.enemies = rules, prices, tuple(enemies)
        self._budget = TRIAL_UNITS * median(map(self.price, enemies))
        self.odds = cache(self._odds)

    def price(self, id: str) -> float:
        return self._prices.of(id) or FREE_SECONDS * self._prices.seconds([id])

    def of(self, id: str) -> float:
        """Its mean odds against the enemy's types, price for price."""
        return geometric_mean(self.odds(id, enemy) for enemy in self.enemies)

    def victims(self, id: str, among: Sequence[str]) -> list[str]:
        """The types that it counters, the most badly beaten first."""
        beaten = (other for other in among if self.odds(id, other) >= COUNTER_ODDS)
        return sorted(beaten, key=lambda other: -self.odds(id, other))

    def _odds(self, one: str, other: str) -> float:
        if one == other:
            return 1.0
        armies = ({id: max(self._budget / self.price(id), 0.1)} for id in (one, other))
        return min(max(outcome_in_the_open(self._rules, *armies).odds, 1 / MOST_ODDS), MOST_ODDS)
