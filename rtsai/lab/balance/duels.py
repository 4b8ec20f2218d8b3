"""Duels: two types of soldier charge at each other, in armies of one price and then of others."""

from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from math import sqrt
from random import Random
from typing import Any

from attrs import frozen

from rtsai.core.geometry import centre
from rtsai.hosts.sandbox import Scenario
from rtsai.lab.balance.prices import PriceList
from rtsai.lab.match.players import Players
from rtsai.lab.plan_tests.director import is_a_sandbox
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.fights import Edge, outcome_in_the_open

ARMY = 10
"""The geometric mean of the two armies' sizes."""
LARGEST_ARMY = 150
MOST_WORTH = 6.0
HALVINGS = 6
"""The fights of one duel. They find its worth to about 3%, or to one unit of the larger army."""
MOST_PLAYED = 120
"""A game with more pairs than this has them all predicted."""
LONGEST_SECONDS = 180
WIDTH, DEPTH, FRONT = 48, 25, 12
"""The field, and how far from its end each army stands, in cells."""
SIDES = ("p1", "p2")

Fight = Callable[[str, int, str, int], tuple[float, float]]
"""From a type and its number for each side to the share of each army that is left."""


@frozen
class Duel:
    unit: str
    against: str
    counts: tuple[int, int]
    """The armies of equal price."""
    left: tuple[float, float]
    """The share of each that is left."""
    worth: float
    """The price of the other's army that one price of this unit's is a match for."""
    played: bool

    def reversed(self) -> "Duel":
        (ours, theirs), left = self.counts, (self.left[1], self.left[0])
        return Duel(self.against, self.unit, (theirs, ours), left, 1 / self.worth, self.played)

    def row(self) -> dict[str, Any]:
        ours, theirs = self.left
        return {
            "unit": self.unit,
            "against": self.against,
            "counts": list(self.counts),
            "winner": None if ours == theirs else self.unit if ours > theirs else self.against,
            "left": [round(ours, 2), round(theirs, 2)],
            "worth": round(self.worth, 2),
            "predicted": not self.played,
        }


def duels(loaded: Players, rules: Rules, prices: PriceList) -> Iterator[Duel]:
    """One for each two armed soldiers, unless neither can hit the other."""
    armed = [id for id in rules.soldiers if rules.types[id].dps]
    pairs = [p for p in combinations(armed, 2) if rules.damage(*p) or rules.damage(*p[::-1])]
    can_stage = is_a_sandbox(loaded.sources.host) and len(pairs) <= MOST_PLAYED
    field = _Field(loaded.rules) if can_stage else None

    def predict(one: str, ours: int, other: str, theirs: int) -> tuple[float, float]:
        if one in rules.hidden and other not in rules.hidden:  # Only our side has the detector.
            return predict(other, theirs, one, ours)[::-1]
        return outcome_in_the_open(rules, {one: ours}, {other: theirs}, edge=Edge(detected=True))

    for one, other in pairs:
        if field and all(field.suits(rules.types[id]) for id in (one, other)):
            yield _duel(field.fight, one, other, prices, played=True)
        else:
            yield _duel(predict, one, other, prices, played=False)


def _duel(fight: Fight, one: str, other: str, prices: PriceList, played: bool) -> Duel:
    """After the fight at equal price, the loser is given more until the two are a match."""
    even = prices.of(one) / prices.of(other)
    low, high, fights = 1 / MOST_WORTH, MOST_WORTH, []
    for _ in range(HALVINGS):
        ours, theirs = _armies(even * (worth := sqrt(low * high)))
        fights.append(((ours, theirs), left := fight(one, ours, other, theirs)))
        if left[0] == left[1]:
            low = high = worth
            break
        low, high = (worth, high) if left[0] > left[1] else (low, worth)
    return Duel(one, other, *fights[0], sqrt(low * high), played)


def _armies(ratio: float) -> tuple[int, int]:
    """Two sizes, the second about so many times the first."""
    if ratio < 1:
        return _armies(1 / ratio)[::-1]
    fewer = max(round(ARMY / sqrt(ratio)), 1)
    sizes = [(n, min(round(n * ratio), LARGEST_ARMY)) for n in (fewer, fewer + 1, fewer + 2)]
    return min(sizes, key=lambda size: abs(size[1] / size[0] - ratio))


class _Field:
    """Open ground in the sandbox, where nobody leads either side."""

    def __init__(self, rules: Mapping[str, Any] | None) -> None:
        rows = ["1" + "." * (WIDTH - 2) + "2", *["." * WIDTH] * (DEPTH - 1)]
        self._game = Scenario(rows, rules=rules, bare=True, endless=True)
        self._kinds = self._game.catalogue().types

    def suits(self, kind: EntityType) -> bool:
        """A ship needs water, a hidden unit a detector, and a caster somebody to lead it."""
        plain = kind.moves != "water" and not kind.hidden and not kind.abilities
        return plain and kind in self._kinds

    def fight(self, one: str, ours: int, other: str, theirs: int) -> tuple[float, float]:
        game, dice = self._game, Random(f"{ours} {theirs}")
        for side, id, count, x in (("p1", one, ours, FRONT), ("p2", other, theirs, WIDTH - FRONT)):
            for _ in range(count):
                game.spawn(side, id, x + dice.uniform(-2, 2), DEPTH / 2 + dice.uniform(-4, 4))
        end = game.clock() + LONGEST_SECONDS
        while all(armies := list(map(game.entities, SIDES))) and game.clock() < end:
            for side, army, foes in zip(SIDES, armies, armies[::-1], strict=True):
                idle = [unit.id for unit in army if unit.order == "idle"]
                game.attack_move(side, idle, *centre(foes))
            game.run_until(game.clock() + 1)
        game.remove(*(unit.id for army in armies for unit in army))
        left = [sum(unit.health for unit in army) for army in armies]
        return left[0] / ours, left[1] / theirs
