"""Which of a game's many types are near enough to be worth a closer look."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import NamedTuple

from rtsai.skirmish.economy.prices import Prices, seconds_for
from rtsai.skirmish.host.rules import Rules

MOST_LOOKED_AT = 16
SHARED_AMONG = 12
"""The way to a unit is taken to be paid for by this many of it."""


class Way(NamedTuple):
    """The longest chain of things that must be made before a type can be."""

    seconds: float = 0.0
    price: float = 0.0
    steps: int = 0


class Reach:
    """For a faction with certain buildings and technologies. It is rough, and quick."""

    def __init__(self, rules: Rules, have: frozenset[str], race: str | None) -> None:
        self._rules, self._ours, self._prices = rules, rules.of_race(race), Prices(rules, {})
        self._have = {earlier for id in have for earlier in rules.lineage(id)}
        self._through: dict[str, Way] = {}
        self.armed = lru_cache(8)(self._armed)

    def before(self, id: str) -> Way:
        rules = self._rules
        makers = [self.through(maker) for maker in rules.makers[id] if maker in self._ours]
        return max([min(makers, default=Way(inf)), *map(self.through, rules.types[id].requires)])

    def through(self, id: str) -> Way:
        """The same, with the type itself."""
        if id in self._have:
            return Way()
        if id not in self._through:
            self._through[id] = Way(inf)  # A way that leads through itself is none.
            kind, (seconds, price, steps) = self._rules.types[id], self.before(id)
            price += self._prices.of(kind.cost)
            self._through[id] = Way(seconds + seconds_for(kind), price, steps + 1)
        return self._through[id]

    def _armed(self, among: Iterable[str], seconds: float, flak: bool) -> list[str]:
        """Those that promise most for their price, of the soonest and of all within that time."""
        rules, ranked = self._rules, []
        for kind in (rules.types[id] for id in among if id in self._ours):
            useful = flak or "ground" in rules.catalogue.targets_of(kind)
            if kind.dps and useful and kind.moves != "water":
                way = self.before(kind.id)
                price = self._prices.of(kind.cost) + way.price / SHARED_AMONG + 1e-9
                ranked.append((-rules.power[kind.id] / price, kind.id, way.seconds))
        ranked = sorted(each for each in ranked if each[-1] < inf)
        soonest = sorted(ranked, key=lambda each: each[-1])[: MOST_LOOKED_AT // 2]
        near = [each for each in ranked if each[-1] <= seconds]
        return list(dict.fromkeys(id for _, id, _ in soonest + near))[:MOST_LOOKED_AT]


reach_of = lru_cache(16)(Reach)
