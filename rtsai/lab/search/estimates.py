"""What some plans would score, from the games of those among them that have played.

It is a Gaussian process, updated as a Kalman filter: plans with nearly the same numbers are taken
to score nearly the same, and the more games a plan has of its own, the less the others matter.
"""

from collections.abc import Sequence
from math import dist, exp, sqrt
from statistics import NormalDist, fmean

SPREAD = 0.4
"""The standard deviation of a score of which nothing is known."""
REACH = 0.5
"""Plans whose numbers differ by this share of their ranges say little about each other."""
GAME_VARIANCE = 0.25
"""That of one game's score, at most."""


class Estimates:
    def __init__(self, places: Sequence[Sequence[float]]) -> None:
        """A place holds a plan's numbers, each from 0 to 1."""
        reach = REACH * sqrt(len(places[0]))
        self._means = [0.5] * len(places)
        self._covariances = [
            [SPREAD**2 * _alike(dist(a, b) / reach) for a in places] for b in places
        ]

    def learn(self, index: int, scores: Sequence[float]) -> None:
        shared = self._covariances[index].copy()
        variance = shared[index] + GAME_VARIANCE / len(scores)
        surprise = fmean(scores) - self._means[index]
        for other, row in enumerate(self._covariances):
            gain = shared[other] / variance
            self._means[other] += gain * surprise
            row[:] = (was - gain * part for was, part in zip(row, shared, strict=True))

    def likeliest(self, target: float, within: float) -> tuple[int, float]:
        """The plan that is likeliest to score that near the target, and how likely it is to."""
        chances = [each.cdf(target + within) - each.cdf(target - within) for each in self._scores()]
        return chances.index(max(chances)), max(chances)

    def nearest(self, target: float) -> int:
        """The plan whose miss is expected to be the least."""
        misses = [(each.mean - target) ** 2 + each.variance for each in self._scores()]
        return misses.index(min(misses))

    def _scores(self) -> list[NormalDist]:
        return [
            NormalDist(mean, sqrt(self._covariances[index][index]))
            for index, mean in enumerate(self._means)
        ]


def _alike(distance: float) -> float:
    """Mostly a smooth slope, with some of a random walk for the cliffs in it."""
    return 0.75 * exp(-(distance**2)) + 0.25 * exp(-distance)
