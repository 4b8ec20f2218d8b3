"""Seeded chance that can be saved with the rest of a state record."""

from bisect import bisect_right
from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import TypeVar

from attrs import define

T = TypeVar("T")


@define
class Dice:
    """A stream of chance, named by its seed, that is the same on every platform and Python."""

    seed: str
    rolls: int = 0

    def random(self) -> float:
        """A number in [0, 1)."""
        self.rolls += 1
        bits = blake2b(f"{self.seed}/{self.rolls}".encode(), digest_size=6).digest()
        return int.from_bytes(bits) / 2**48

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self.random() * len(options))]

    def roulette(self, options: Sequence[T], weights: Sequence[float]) -> T:
        """One option, drawn in proportion to its weight. Some weight must be above zero."""
        totals = list(accumulate(weights))
        return options[bisect_right(totals, self.random() * totals[-1])]
