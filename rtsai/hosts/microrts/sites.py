"""Where a building may go."""

from collections.abc import Iterable
from itertools import chain

from rtsai.hosts.microrts.grid import Grid, each
from rtsai.hosts.microrts.world import World

WAY_ROUND_STEPS, LONG_WAY_ROUND_STEPS = 3, 6
"""How far from a site the way around it may lead."""


def first_site(world: World, player: int, cells: Iterable[int]) -> int | None:
    """The first cell that a worker can walk to, that takes nobody's exit and plugs no pass.

    If there is none, it is a cell that leaves each neighbour two exits and a longer way around.
    """
    grid, workers = world.grid, 0
    taken = nodes = sum(1 << cell for cell in world.nodes)
    for owner, units in enumerate(world.units):
        for unit in units.values():
            if not unit.kind.step:
                taken |= 1 << unit.cell
            elif unit.action and unit.action.kind:
                taken |= 1 << unit.action.cell
            if owner == player and unit.kind.role == "worker":
                workers |= 1 << unit.cell
                taken |= 1 << unit.goal if unit.owes else 0
    ground = grid.open & ~taken
    reached = grid.region(workers, grid.open) & ground
    free = [cell for cell in cells if reached >> cell & 1]
    beside_taken, beside_nodes = grid.spread(taken), grid.spread(nodes)
    roomy = (
        c for c in free if not (beside_taken >> c & 1 or grid.plugs(c, ground, WAY_ROUND_STEPS))
    )
    tight = (
        cell
        for cell in free
        if not (beside_nodes >> cell & 1 or grid.plugs(cell, ground, LONG_WAY_ROUND_STEPS))
        and all(_exits(grid, other, ground) > 2 for other in each(taken & grid.zone(cell, 1)))
    )
    return next(chain(roomy, tight), None)


def _exits(grid: Grid, cell: int, ground: int) -> int:
    return (grid.zone(cell, 1) & ground).bit_count()
