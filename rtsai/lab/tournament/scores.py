"""A score over some games, and how sure it is."""

import math
from collections.abc import Callable, Hashable, Iterable
from statistics import fmean
from typing import Any

CONFIDENCE = 0.95
HALVINGS = 30
NEGLIGIBLE = 1e-12

Tally = dict[str, Any]
Interval = Callable[[float, int], tuple[float, float]]


def tally(
    scores: Iterable[float],
    courses: Iterable[Hashable] | None = None,
    bounds: Interval | None = None,
) -> Tally:
    """Games with the same course are one game played again, and add nothing to the interval."""
    each = list(scores)
    distinct = set(zip(range(len(each)) if courses is None else courses, each, strict=True))
    score = fmean(each)
    low, high = (bounds or interval)(sum(s for _, s in distinct), len(distinct))
    return {
        "games": len(each),
        "distinct": len(distinct),
        "wins": each.count(1),
        "draws": each.count(0.5),
        "losses": each.count(0),
        "score": score,
        # Much-repeated games can carry the score outside what the distinct ones allow.
        "interval": [round(min(low, score), 4), round(max(high, score), 4)],
    }


def interval(points: float, games: int) -> tuple[float, float]:
    """Clopper and Pearson's, which leaves out 0.5 just when the exact binomial test does.

    An odd half point counts against each end, so that draws only make it cautious.
    """
    return _least(math.floor(points), games), 1 - _least(math.floor(games - points), games)


def running_interval(points: float, games: int, questions: int = 1) -> tuple[float, float]:
    """One that holds for so many questions at once, however the scores decide when to stop playing.

    It is Robbins' confidence sequence: the chances that explain the games nearly as well as the
    mean of all chances does, under Jeffreys' prior.
    """

    def least(wins: float) -> float:
        losses, low, high = games - wins, 0.0, wins / games
        mean = math.lgamma(wins + 0.5) + math.lgamma(losses + 0.5) - math.lgamma(games + 1)
        needed = mean + math.log((1 - CONFIDENCE) / questions / math.pi)
        for _ in range(HALVINGS if wins else 0):
            chance = (low + high) / 2
            if wins * math.log(chance) + losses * math.log1p(-chance) < needed:
                low = chance
            else:
                high = chance
        return low

    return least(points), 1 - least(games - points)


def _least(wins: int, games: int) -> float:
    """The lowest chance of a win under which so many wins are not a surprise."""
    low, high = 0.0, wins / games
    for _ in range(HALVINGS if wins else 0):
        chance = (low + high) / 2
        if _at_least(wins, games, chance) < (1 - CONFIDENCE) / 2:
            low = chance
        else:
            high = chance
    return low


def _at_least(wins: int, games: int, chance: float) -> float:
    """The binomial tail, for a chance below wins / games, where each term is less than the last."""
    ways = math.lgamma(games + 1) - math.lgamma(wins + 1) - math.lgamma(games - wins + 1)
    total = term = math.exp(ways + wins * math.log(chance) + (games - wins) * math.log1p(-chance))
    while term > NEGLIGIBLE:
        term *= (games - wins) / (wins + 1) * chance / (1 - chance)
        wins, total = wins + 1, total + term
    return total
