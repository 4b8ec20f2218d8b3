"""The index by which a thing finds the enemies in its sight."""

from collections.abc import Iterable
from math import ceil

from rtsai.hosts.sandbox.ground import Grid, between
from rtsai.hosts.sandbox.rules import Rules
from rtsai.hosts.sandbox.state import Thing


class Sectors:
    """A sector is as wide as the longest sight, so all that a thing sees is in nine of them.

    For each team, a sector lists the enemies in all nine.
    """

    def __init__(self, rules: Rules, grid: Grid, teams: Iterable[int]) -> None:
        sight = max(kind.sight for kind in (*rules.buildings, *rules.units))
        self.side = ceil(sight) + max(kind.size - 1 for kind in rules.buildings)
        self._columns = grid.width // self.side + 2
        count = self._columns * (grid.height // self.side + 3) + 1
        self._nine = {dz * self._columns + dx for dz in (-1, 0, 1) for dx in (-1, 0, 1)}
        self._hostile: dict[int, list[dict[int, Thing]]] = {
            team: [{} for _ in range(count)] for team in teams
        }

    def join(self, thing: Thing) -> None:
        for around in self._listing(thing):
            around[thing.id] = thing

    def leave(self, thing: Thing) -> None:
        for around in self._listing(thing):
            around.pop(thing.id, None)

    def hostiles_seen_by(self, thing: Thing) -> list[tuple[int, Thing]]:
        """Every enemy within its sight, after its squared distance, in no particular order."""
        around = self._hostile[thing.team][self._number(thing)]
        if not around:
            return []
        x, z, size, sight = thing.x, thing.z, thing.size, thing.kind.sight**2
        seen = []
        for other in around.values():
            dx, dz = other.x - x, other.z - z
            distance = dx * dx + dz * dz if size == other.size == 1 else between(thing, other)
            if distance <= sight:
                seen.append((distance, other))
        return seen

    def _number(self, thing: Thing) -> int:
        return (thing.z // self.side + 1) * self._columns + thing.x // self.side + 1

    def _listing(self, thing: Thing) -> list[dict[int, Thing]]:
        middle = self._number(thing)
        return [
            sectors[middle + offset]
            for team, sectors in self._hostile.items()
            if team != thing.team
            for offset in self._nine
        ]
