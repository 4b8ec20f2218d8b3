"""The search for a building site. It keeps lanes open, and the host judges the ground."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import islice, product
from math import ceil, copysign, floor
from typing import NamedTuple

from rtsai.core.geometry import nearest_first
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Point
from rtsai.skirmish.view.sight import View

RINGS = 24
"""A search tries a lattice this many points in radius, however large the game's scale."""
BATCHES = (16, 64, 256, 2048)
"""How many spots the host is asked about at a time. Most searches end with the first few."""
SNAP_TRIES = 3
"""How often a batch is offered, while the host moves the site to a place that will not do."""
_TOUCH = 1e-6


class Square(NamedTuple):
    x: float
    z: float
    size: float


def find_site(
    kind: EntityType,
    around: Point,
    radius: float,
    rules: Rules,
    view: View,
    awaited: list[Square],
    avoids: Callable[[Point], bool],
    keep_clear: Iterable[Square] = (),
) -> Point | None:
    """The nearest spot that the host accepts, a lane away from every building and node.

    `awaited` are the sites that have been ordered and cannot be seen yet. A host with fixed slots
    or a grid of its own may give another place than those offered.
    """
    squares = [
        *(Square(b.x, b.z, rules.types[b.type].size) for b in view.buildings),
        *(Square(node.x, node.z, node.size) for node in view.nodes),
        *awaited,
        *keep_clear,
    ]
    spots = _clear_spots(kind.size, around, radius, squares, rules, view.map_size)
    return first_site(kind, spots, view, awaited, avoids)


def first_site(
    kind: EntityType,
    offered: Iterable[Point],
    view: View,
    awaited: list[Square],
    avoids: Callable[[Point], bool],
) -> Point | None:
    """The first of some spots that the host accepts, and that is not spoken for."""
    width, depth = view.map_size
    half = kind.size / 2 * (not kind.stands_on)
    spots = (
        spot
        for spot in offered
        if half <= spot.x <= width - half and half <= spot.z <= depth - half and not avoids(spot)
        if not _overlaps(spot, kind, awaited)
    )
    for size in BATCHES:
        if not (batch := list(islice(spots, size))):
            break
        for _ in range(SNAP_TRIES):
            if not (site := view.find_site(kind.id, batch) if batch else None):
                break
            if site in batch or not (_overlaps(site, kind, awaited) or avoids(site)):
                return site
            # The host cannot know that the place is spoken for. Offer spots that are farther off.
            batch = nearest_first(batch, site)[(len(batch) + 1) // 2 :]
    return None


def _overlaps(site: Point, kind: EntityType, squares: Iterable[Square]) -> bool:
    return any(
        max(abs(site.x - square.x), abs(site.z - square.z)) < (kind.size + square.size) / 2 - _TOUCH
        for square in squares
    )


def _clear_spots(
    size: float, around: Point, radius: float, squares: list[Square], rules: Rules, map_size: Point
) -> Iterator[Point]:
    cell, lane = rules.catalogue.cell, rules.catalogue.lane
    stride = cell * max(ceil(radius / RINGS / cell), 1)
    # Ties go to the side of the map's nearer edge, so that mirrored seats build alike.
    step_x, step_z = (
        stride if value <= side / 2 else -stride
        for value, side in zip(around, map_size, strict=True)
    )
    x, z = (
        floor((value - size / 2) / cell + 0.5 - copysign(_TOUCH, step)) * cell + size / 2
        for value, step in zip(around, (step_x, step_z), strict=True)
    )

    def covered(offset: float, reach: float) -> range:
        first, last = floor(offset - reach + _TOUCH) + 1, ceil(offset + reach - _TOUCH) - 1
        return range(max(first, -RINGS), min(last, RINGS) + 1)

    blocked: set[tuple[int, int]] = set()
    for square in squares:
        reach = ((square.size + size) / 2 + lane) / stride
        columns = covered((square.x - x) / step_x, reach)
        blocked.update(product(columns, covered((square.z - z) / step_z, reach)))
    for i, j in _lattice():
        if (i * i + j * j) * stride * stride > radius * radius:
            return
        if (i, j) not in blocked:
            yield Point(x + i * step_x, z + j * step_z)


@cache
def _lattice() -> list[tuple[int, int]]:
    offsets = range(-RINGS, RINGS + 1)
    return sorted(((i, j) for i in offsets for j in offsets), key=lambda p: p[0] ** 2 + p[1] ** 2)
