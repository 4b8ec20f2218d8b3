"""What some plans would score, from the games of those among them that have played.

It is a Gaussian process over the log-odds of a win, updated as a Kalman filter. Plans with nearly
the same numbers are taken to score nearly the same, and the more games a plan has of its own, the
less the others matter. scikit-learn's classifier takes neither a draw nor games that were all won.
"""

from collections.abc import Hashable, Sequence
from math import dist, exp, log, sqrt
from statistics import NormalDist

SPREAD = 3.0
"""The standard deviation of log-odds of which nothing is known."""
REACH = 0.6
"""Plans whose numbers differ by this share of their ranges say little about each other."""
ROUGHNESS = 0.15
"""The share of the variance that is bumps, and not a smooth slope."""
CLIFF = 0.8
"""The standard deviation of the log-odds that only plans with the very same counts share."""
NEWTON_STEPS = 8


class Estimates:
    def __init__(self, places: Sequence[Sequence[float]], counts: Sequence[Hashable]) -> None:
        """A place holds a plan's numbers, each from 0 to 1. Its counts are the whole ones."""
        reach = REACH * sqrt(len(places[0]))
        plans = list(zip(places, counts, strict=True))
        self._means = [0.0] * len(places)
        self._covariances = [
            [_covariance(dist(a, b) / reach) + CLIFF**2 * (m == n) for a, m in plans]
            for b, n in plans
        ]

    def learn(self, index: int, scores: Sequence[float]) -> None:
        shared, before = self._covariances[index].copy(), self._means[index]
        variance, after, weight = shared[index], 0.0, 0.0
        for _ in range(NEWTON_STEPS):  # To the likeliest log-odds for this plan.
            score = 1 / (1 + exp(-after))
            weight = len(scores) * score * (1 - score)
            slope = sum(scores) - len(scores) * score - (after - before) / variance
            after += slope / (weight + 1 / variance)
        for other, row in enumerate(self._covariances):
            self._means[other] += shared[other] / variance * (after - before)
            gain = shared[other] * weight / (1 + variance * weight)
            row[:] = [was - gain * part for was, part in zip(row, shared, strict=True)]

    def likeliest(self, target: float, within: float) -> tuple[int, float]:
        """The plan that is likeliest to score that near the target, and how likely it is to."""
        low, high = _log_odds(target - within), _log_odds(target + within)
        beliefs = (
            NormalDist(mean, sqrt(self._covariances[index][index]))
            for index, mean in enumerate(self._means)
        )
        chances = [belief.cdf(high) - belief.cdf(low) for belief in beliefs]
        return chances.index(max(chances)), max(chances)

    def nearest(self, target: float) -> int:
        """The plan whose miss is expected to be the least."""
        misses = [
            (mean - _log_odds(target)) ** 2 + self._covariances[index][index]
            for index, mean in enumerate(self._means)
        ]
        return misses.index(min(misses))


def _covariance(distance: float) -> float:
    return SPREAD**2 * ((1 - ROUGHNESS) * exp(-(distance**2)) + ROUGHNESS * exp(-distance))


def _log_odds(score: float) -> float:
    score = min(max(score, 1e-9), 1 - 1e-9)
    return log(score / (1 - score))
