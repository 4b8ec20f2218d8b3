"""Where a building may go."""

from collections.abc import Iterable

from rtsai.hosts.microrts.rules import WORKER
from rtsai.hosts.microrts.world import World


def first_site(world: World, player: int, cells: Iterable[int]) -> int | None:
    """The first cell that a worker can walk to, that takes nobody's exit and plugs no pass."""
    grid, workers = world.grid, 0
    taken = sum(1 << cell for cell in world.nodes)
    for owner, units in enumerate(world.units):
        for unit in units.values():
            if not unit.kind.step:
                taken |= 1 << unit.cell
            elif unit.action and unit.action.kind:
                taken |= 1 << unit.action.cell
            if owner == player and unit.kind is WORKER:
                workers |= 1 << unit.cell
                taken |= 1 << unit.goal if unit.owes else 0
    allowed = grid.region(workers, grid.open) & ~grid.spread(taken)
    ground = grid.open & ~taken
    return next((c for c in cells if allowed >> c & 1 and not grid.plugs(c, ground)), None)
