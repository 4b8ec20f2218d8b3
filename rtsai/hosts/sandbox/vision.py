"""What each team sees, through fog and through stealth."""

from collections.abc import Callable, Mapping

from rtsai.hosts.sandbox.ground import Grid, Square, between
from rtsai.hosts.sandbox.state import Thing


class Vision:
    def __init__(
        self,
        grid: Grid,
        fog: bool,
        things: Mapping[int, Thing],
        is_stopped: Callable[[Thing], bool],
    ) -> None:
        self._grid, self._fog, self._things, self._is_stopped = grid, fog, things, is_stopped
        self._cells: dict[int, int] = {}
        self._detectors: dict[int, Thing] = {}
        self.look_again = self._cells.clear
        self.stealth = False
        """Whether there has been a hidden unit. Until then, nobody need ask."""

    def enter(self, thing: Thing) -> None:
        self.stealth |= thing.kind.hidden
        if thing.kind.detects:
            self._detectors[thing.id] = thing
        self.look_again()

    def leave(self, thing: Thing) -> None:
        self._detectors.pop(thing.id, None)
        self.look_again()

    def cells(self, team: int) -> int:
        if not self._fog:
            return self._grid.whole
        if team not in self._cells:
            cells = 0
            for thing in self._things.values():
                if thing.team == team and not thing.aboard:
                    # An untouched site sees nothing, or placing one would be a way to scout.
                    cells |= self._grid.disc(thing, thing.kind.sight if thing.progress else 0)
            self._cells[team] = cells
        return self._cells[team]

    def is_lit(self, team: int, square: Square) -> bool:
        return not self._fog or bool(self.cells(team) & self._grid.disc(square, 0))

    def sees(self, team: int, thing: Thing) -> bool:
        return not self.eludes(team, thing) if thing.kind.hidden else self.is_lit(team, thing)

    def seen_among(self, team: int, things: list[Thing]) -> list[Thing]:
        if self.stealth:
            return [thing for thing in things if self.sees(team, thing)]
        if not self._fog:
            return things
        cells, disc = self.cells(team), self._grid.disc
        return [thing for thing in things if cells & disc(thing, 0)]

    def eludes(self, team: int, thing: Thing) -> bool:
        """Whether it is a hidden enemy that none of the team's detectors is near."""
        if not thing.kind.hidden or thing.team == team:
            return False
        return not any(
            between(each, thing) <= each.kind.detects**2 and not self._is_stopped(each)
            for each in self._detectors.values()
            if each.team == team and each.progress == 1 and each.kind.detects
        )
