"""Carrying out the order to unload. The game's own unloads a ship where it is."""

from collections.abc import Iterable, Iterator

from rtsai.hosts.zeroad.link import Command
from rtsai.hosts.zeroad.view import View
from rtsai.skirmish.host.services import Point

TRIES = 3
"""How often a ship that has stopped is told to unload, before the order is given up."""


class Landings:
    """The ships of one faction that are on their way to unload."""

    def __init__(self) -> None:
        self._tries: dict[int, int] = {}

    def __bool__(self) -> bool:
        return bool(self._tries)

    def __contains__(self, ship: int) -> bool:
        return ship in self._tries

    def begin(self, view: View, ship: int, goal: Point) -> Iterator[Command]:
        self._tries[ship] = 0
        yield {"type": "walk", "entities": [view.handles[ship]], "x": goal.x, "z": goal.z}

    def release(self, ships: Iterable[int]) -> None:
        for ship in ships:
            self._tries.pop(ship, None)

    def steer(self, view: View) -> Iterator[Command]:
        """Unload each ship that has come as near as it can."""
        laden = {unit.aboard for unit in view.own.values()}
        self.release([s for s, tries in self._tries.items() if s not in laden or tries == TRIES])
        for ship in self._tries:
            if view.own[ship].order == "idle":
                self._tries[ship] += 1
                yield {"type": "unload-all", "garrisonHolders": [view.handles[ship]]}
