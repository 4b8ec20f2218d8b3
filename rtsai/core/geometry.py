"""Positions, and distances between things that have an `x` and a `z`."""

from collections.abc import Collection, Iterable
from math import hypot, inf
from typing import NamedTuple, Protocol, TypeVar


class Point(NamedTuple):
    x: float
    z: float


class Spot(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def z(self) -> float: ...


S = TypeVar("S", bound=Spot)


def distance(a: Spot, b: Spot) -> float:
    return hypot(a.x - b.x, a.z - b.z)


def nearest(spots: Iterable[S], to: Spot) -> S | None:
    """The first of those that are equally near."""
    x, z, found, least = to.x, to.z, None, inf
    for spot in spots:
        if (apart := hypot(spot.x - x, spot.z - z)) < least or found is None:
            found, least = spot, apart
    return found


def nearest_first(spots: Iterable[S], to: Spot) -> list[S]:
    x, z = to.x, to.z
    return sorted(spots, key=lambda spot: hypot(spot.x - x, spot.z - z))


def within(spots: Iterable[S], radius: float, of: Spot) -> list[S]:
    x, z = of.x, of.z
    return [spot for spot in spots if hypot(spot.x - x, spot.z - z) <= radius]


def centre(spots: Collection[Spot]) -> Point:
    return Point(sum(s.x for s in spots) / len(spots), sum(s.z for s in spots) / len(spots))


def point(spot: Spot) -> Point:
    return Point(spot.x, spot.z)
