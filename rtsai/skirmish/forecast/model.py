"""An economy as a small value, and the courses that it could take.

Every price is in seconds of a gatherer's work, so one gatherer earns 1 a second.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import NamedTuple

from attrs import Factory, define, frozen


class Purchase(NamedTuple):
    """A building or a technology, and what it adds once it is finished."""

    type: str
    price: float
    seconds: float
    waits: bool = False
    """Whether it cannot begin before the purchases ahead of it are finished."""
    guard: float = 0.0
    """Strength that stays at home."""
    after: float = 0.0
    """It is put off for this long."""
    income: float = 0.0
    might: float = 1.0
    pace: float = 1.0
    """These two multiply the army's strength and the gatherers' work."""
    replaces: str = ""
    """What it is an upgrade of."""


class Product(NamedTuple):
    """A unit as one type of building turns it out."""

    type: str
    maker: str
    price: float
    seconds: float
    supply: float
    strength: float
    hands: float
    """How much of a gatherer it is."""
    quality: float
    """Its strength for its price, with its share of the maker's."""
    needs: frozenset[str]
    """What must be finished first, the maker too."""
    hall: Purchase | None
    """Another of its makers, if one can be built."""
    most: float = inf
    """How many a second can be paid for in items that no gatherer can fetch."""


@frozen
class Course:
    """What a side buys, in this order: workers up to a number, some purchases, and soldiers."""

    workers: float
    purchases: Sequence[Purchase] = ()
    militia: bool = False
    """Whether it trains more workers than that, to fight."""
    pause: float = 0.0
    """The seconds for which it first trains no worker."""


@define
class Curve:
    """A figure at even steps of match time. It stays level after the last."""

    start: float = 0.0
    step: float = 1.0
    values: list[float] = Factory(lambda: [0.0])

    def at(self, time: float) -> float:
        values, place = self.values, max(time - self.start, 0) / self.step
        if (index := int(place)) >= len(values) - 1:
            return values[-1]
        return values[index] + (values[index + 1] - values[index]) * (place - index)

    def rounded(self) -> "Curve":
        """For a save."""
        return Curve(self.start, round(self.step, 6), [float(f"{n:.5g}") for n in self.values])


class Future(NamedTuple):
    strength: Curve
    """Of its army."""
    at_home: Curve
    """The same with its towers, and with the workers who would join in."""
    soldiers: Curve
    wealth: float
    """At the end, the strength that it has or could soon buy."""
    surplus: str | None
    """A producer that it would build at once, having more than it can spend."""


class Training(NamedTuple):
    """The units that are paid for, and not there yet."""

    workers: float = 0.0
    soldiers: float = 0.0
    strength: float = 0.0


@define
class Economy:
    now: float
    funds: float
    trickle: float
    """What comes in without gatherers."""
    workers: float
    helpers: float
    """Soldiers who gather."""
    places: float
    """How many can gather at once."""
    left: float
    """The work that its nodes hold."""
    room: float
    """The supply that the game's cap still allows."""
    soldiers: float
    strength: float
    guard: float
    training: Training
    have: Mapping[str, float]
    rising: list[tuple[float, Purchase]]
    """What is under way, after the seconds until it is finished."""
    hires: Sequence[Product]
    troops: Sequence[Product]
    """The workers and the soldiers that it could come to train, the best first."""
    staff: float = inf
    """How many gather now."""
    enlisted: float = 0.0
    """The workers who count as soldiers now. To call up more adds nothing to its defence."""
