"""Sites and walks, as one team knows the ground: a query must not give hidden buildings away."""

from collections.abc import Sequence
from itertools import product
from math import dist, isfinite

from rtsai.core.geometry import Point
from rtsai.hosts.sandbox.ground import Ground, Plot, Square, apart, centre_of, plot_at
from rtsai.hosts.sandbox.rules import Building
from rtsai.hosts.sandbox.world import World


class KnownGround:
    def __init__(self, world: World, team: int) -> None:
        self._world, self._team = world, team
        self._imagined = world.ground

    def site(self, seat: int, kind: Building, spots: Sequence[Point]) -> Point | None:
        world, grid, reached = self._world, self._world.grid, self._reached(seat, kind)

        def fits(plot: Plot) -> bool:
            return world.has_room(kind, plot, reached) and world.suits(kind, plot)

        spots = [spot for spot in spots if isfinite(spot[0]) and isfinite(spot[1])]
        if kind.stands_on:
            plots = (plot for spot in spots for plot in self._on_a_node(spot, kind.size))
            free = (p for p in plots if fits(p) and grid.grown(grid.cover(p)) & reached)
            return next(map(centre_of, free), None)
        if slots := world.slots_for(kind.size):
            near = (min(slots, key=lambda slot: dist(centre_of(slot), spot)) for spot in spots)
            return next(map(centre_of, filter(fits, near)), None)
        # A ring of open cells keeps a building from plugging a pass.
        clear = world.open | world.water if kind.shore else world.open
        for spot in spots:
            plot = plot_at(*spot, kind.size)
            ring = kind.id not in world.facts.walls
            ringed = Plot(plot.x - ring, plot.z - ring, plot.size + 2 * ring)
            if grid.holds(ringed) and fits(plot) and not grid.cover(ringed) & ~clear:
                return spot
        return None

    def _on_a_node(self, spot: Point, size: int) -> list[Plot]:
        """The plots that cover a node there which it takes to be free, the nearest first."""
        world = self._world
        for node in world.nodes_under(plot_at(*spot, size)):
            if not ((cover := world.cover_of(node)) and world.view.sees(self._team, cover)):
                plots = (
                    Plot(node.x - i, node.z - j, size) for i, j in product(range(size), repeat=2)
                )
                return sorted(plots, key=lambda plot: dist(centre_of(plot), spot))
        return []

    def walk(self, start: Point, goal: Point) -> float | None:
        ground = self._ground()
        return ground.length(self._beside(ground, start), self._beside(ground, goal))

    def _reached(self, seat: int, kind: Building) -> int:
        """The cells that a builder of this building can get to, and that no enemy stands on."""
        world, grid, ground = self._world, self._world.grid, self._ground()
        reached = unasked = 0
        for thing in world.owned[seat].values():
            if kind.id in thing.kind.makes and not thing.aboard:
                if isinstance(thing.kind, Building):
                    unasked |= ground.beside(thing)
                elif thing.moves == "ground":
                    unasked |= 1 << grid.bit(thing.x, thing.z)
                else:
                    reached = ground.free
        while unasked:
            x, z, _ = next(grid.plots(unasked))
            reached |= ground.region(x, z)
            unasked &= ~reached
        for enemy in world.enemies_of(self._team):
            if enemy.moves == "ground" and world.view.sees(self._team, enemy):
                reached &= ~grid.cover(enemy)
        return reached

    def _beside(self, ground: Ground, point: Point) -> int:
        world, cell = self._world, self._world.grid.cell_at(*point)
        if free := world.grid.cover(cell) & ground.free:
            return free
        squares: list[Square] = [b for owned in world.buildings for b in owned.values()]
        return ground.beside(next((s for s in squares if not apart(cell.x, cell.z, s)), cell))

    def _ground(self) -> Ground:
        world = self._world
        free = world.ground.free
        for owned in world.buildings if world.fog else ():
            for building in owned.values():
                if not world.view.sees(self._team, building):
                    under = world.nodes_under(building) if world.has_covers else ()
                    free |= world.grid.cover(building) & ~sum(map(world.grid.cover, under))
        if free == world.ground.free:
            return world.ground
        if self._imagined.free != free:
            self._imagined = Ground(world.grid, free, world.seed)
        return self._imagined
