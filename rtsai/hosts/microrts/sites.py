"""Where a building may go."""

from collections.abc import Iterable

from rtsai.hosts.microrts.rules import WORKER
from rtsai.hosts.microrts.world import World

WAY_ROUND_STEPS = 8
"""A site plugs a pass if its sides are further apart than this once it stands."""


def first_site(world: World, player: int, cells: Iterable[int]) -> int | None:
    """The first cell that is free, that a worker can walk to, and that others can walk round."""
    grid, ground, workers = world.grid, world.grid.open, 0
    for owner, units in enumerate(world.units):
        for unit in units.values():
            if unit.action and unit.action.kind:
                ground &= ~(1 << unit.action.cell)
            if owner == player and unit.kind is WORKER:
                workers |= 1 << unit.cell
                if unit.owes:
                    ground &= ~(1 << unit.goal)
    reached = grid.region(workers, grid.open) & ground
    for cell in cells:
        if reached >> cell & 1:
            rest = ground & ~(1 << cell)
            sides = grid.zone(cell, 1) & rest
            nearby = rest & grid.zone(cell, WAY_ROUND_STEPS // 2)
            if sides and not sides & ~grid.region(sides & -sides, nearby):
                return cell
    return None
