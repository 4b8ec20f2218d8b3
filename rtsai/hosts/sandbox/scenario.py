"""A sandbox that a test can stage: its own map, and a hand that puts things on it."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve

from rtsai.core.errors import RtsaiError, unknown
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox.game import Sandbox
from rtsai.hosts.sandbox.ground import Plot, plot_at
from rtsai.hosts.sandbox.maps import Map, drawn_map
from rtsai.hosts.sandbox.rules import Building
from rtsai.skirmish.host.services import Entity

TWO_SEATS = (Seat("p1", 1), Seat("p2", 2))


class Scenario(Sandbox):
    """A sandbox with powers that no player has.

    In `rows`, `.` is open ground, `#` rock, `~` water, `*` a point, a digit the start of that
    seat, and an item's initial one of its nodes. Without rows, `map` names a seeded map or a map
    file, or is a map file's data. A `bare` scenario begins with no base and no unit; an `endless`
    one goes on when a single team is left.
    """

    def __init__(
        self,
        rows: Sequence[str] | None = None,
        seats: Sequence[Seat] = TWO_SEATS,
        *,
        rules: Mapping[str, Any] | None = None,
        fog: bool | None = False,
        seed: int = 0,
        bare: bool = False,
        endless: bool = False,
        map: str | Path | Mapping[str, Any] | None = None,
    ) -> None:
        self._drawing, self._bare, self._endless = rows, bare, endless
        name, data = (None, map) if isinstance(map, Mapping) else (str(map) if map else None, None)
        super().__init__(Setup(tuple(seats), seed, name, fog, rules, map_data=data))

    def _map(self, setup: Setup) -> Map:
        drawing = self._drawing
        land = super()._map(setup) if drawing is None else drawn_map(drawing, self._rules.items)
        return evolve(land, bare=tuple(range(len(setup.seats)))) if self._bare else land

    def over(self) -> bool:
        return super().over() and not self._endless

    def run_until(self, seconds: float, each_frame: Callable[[], object] = lambda: None) -> None:
        """Play to that match time, or to the end. Pass `ai.update` to let an opponent play."""
        while self.clock() < seconds and not self.over():
            each_frame()
            self.step()

    def spawn(self, faction: str, type: str, x: float, z: float) -> int:
        """Put down a finished building, or a unit on the nearest free cell, and return its id."""
        world, seat = self._world, self._numbers[faction]
        if (kind := world.kinds.get(type)) is None:
            raise RtsaiError(unknown("type", type, world.kinds))
        if isinstance(kind, Building):
            plot = plot_at(x, z, kind.size)
            if not (kind.stands_on and world.has_room(kind, plot, world.ground.free)):
                self._vacant(plot)
        else:
            plot = world.free_cell_near(int(x), int(z), kind.moves)
        world.players[seat].defeated = False
        self._call_roll()
        return world.add(seat, type, plot.x, plot.z).id

    def remove(self, *ids: int) -> None:
        for id in ids:
            self._world.remove(self._world.things[id])
        self._call_roll()

    def set_health(self, id: int, fraction: float) -> None:
        thing = self._world.things[id]
        thing.hp = thing.kind.hp * fraction

    def set_stock(self, faction: str, **amounts: float) -> None:
        self._orders[faction].player.stock.update(amounts)

    def grant(self, faction: str, technology: str) -> None:
        self._orders[faction].player.researched.append(technology)

    def set_ai(self, faction: str, ai: str | None) -> None:
        """Hand a faction to the computer, or with None to a person."""
        seat = self._numbers[faction]
        self._seats[seat] = evolve(self._seats[seat], ai=ai)
        self._call_roll()

    def add_node(self, item: str, x: float, z: float, amount: float = 1000) -> int:
        plot = self._vacant(plot_at(x, z))
        return self._world.add_deposit(item, plot.x, plot.z, float(amount)).id

    def drain(self, *nodes: int) -> None:
        for node in nodes:
            self._world.drain(self._world.deposits[node])

    def find(self, faction: str, *types: str) -> list[Entity]:
        """A faction's entities of these types."""
        return [entity for entity in self.entities(faction) if entity.type in types]

    def entity(self, id: int) -> Entity | None:
        """An entity as its owner sees it; None once it is dead."""
        everything = (e for faction in self.factions() for e in self.entities(faction.id))
        return next((entity for entity in everything if entity.id == id), None)

    def _vacant(self, plot: Plot) -> Plot:
        world = self._world
        if not world.grid.holds(plot) or world.grid.cover(plot) & ~world.ground.free:
            raise RtsaiError(f"the ground at {plot.x}, {plot.z} is not free")
        return plot
