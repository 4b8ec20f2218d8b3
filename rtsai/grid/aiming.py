"""Where a skill can be aimed from a cell, what each aim is worth, and the way to such a cell."""

from collections.abc import Collection, Iterator, Sequence

from attrs import evolve, frozen

from rtsai.core.paths import cheapest_path
from rtsai.grid.bestiary import Enemy, Skill
from rtsai.grid.services import Battler, Cell

Aims = dict[Cell, float]
"""Cells in a stable order, each with a weight above zero."""

LOWEST_HEALTH = 0.1
"""The wounded count as having this share of their HP at least, so that no weight is endless."""
STEPS_ROUND_A_BATTLER = 6
"""With no detour as short as this, it queues behind whoever is in the way."""


@frozen
class Board:
    """The battle as one enemy sees it."""

    enemy: Enemy
    me: Battler
    others: Sequence[Battler]
    floor: Collection[Cell]

    def aims(self, skill: Skill) -> Aims:
        """The cells at which the skill does more good than harm."""
        weights: Aims = {}
        covering: Aims = {}
        for battler in (self.me, *self.others):
            worth = self._worth(battler, skill)
            for cell in _around(battler.cell, skill.area) if worth else ():
                if self._in_range(cell, skill):
                    weights[cell] = weights.get(cell, 0) + worth
                    if worth > 0:
                        covering[cell] = 1
        if self.enemy.targeting == "weighted":
            covering = {cell: weight for cell, weight in weights.items() if weight > 0}
        if covering or not skill.empty_cell:
            return covering
        taken = {*weights, self.me.cell, *(other.cell for other in self.others)}
        return {c: 1 for c in sorted(self.floor) if self._in_range(c, skill) and c not in taken}

    def way_into_range(self, skills: Sequence[Skill]) -> list[Cell] | None:
        """The steps to the nearest free cell from which one of the skills has an aim."""
        taken = {other.cell for other in self.others}

        def steps(cell: Cell) -> Iterator[tuple[Cell, float]]:
            for beside in _around(cell, 1):
                if beside in self.floor:
                    yield beside, 1 + STEPS_ROUND_A_BATTLER * (beside in taken)

        def in_range(cell: Cell) -> bool:
            there = evolve(self, me=evolve(self.me, cell=cell))
            return cell not in taken and any(map(there.aims, skills))

        path = cheapest_path(self.me.cell, steps, in_range)
        return path and path[1:]

    def _in_range(self, cell: Cell, skill: Skill) -> bool:
        return skill.min_range <= self.me.cell.steps_to(cell) <= skill.range and cell in self.floor

    def _worth(self, battler: Battler, skill: Skill) -> float:
        """What it adds to a cell that covers it: less than nothing if it is on the wrong side."""
        health = battler.hp / battler.max_hp
        worth = max(0, 1 - health) if skill.effect == "heal" else 1.0
        if "wounded" in self.enemy.prefer:
            worth /= max(health, LOWEST_HEALTH) ** 2
        if (battler.side != self.me.side) != (skill.effect == "attack"):
            return -worth
        if "near" in self.enemy.prefer:
            worth /= max(1, self.me.cell.steps_to(battler.cell))
        return worth * battler.target_rate if skill.effect == "attack" else worth


def _around(centre: Cell, steps: int) -> Iterator[Cell]:
    for z in range(-steps, steps + 1):
        for x in range(abs(z) - steps, steps - abs(z) + 1):
            yield Cell(centre.x + x, centre.z + z)
