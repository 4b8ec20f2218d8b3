"""The grid brain's demo world: two sides take turns on a small board."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from attrs import define

from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError
from rtsai.core.saves import seal, unseal
from rtsai.grid import Battler, Bestiary, Cell
from rtsai.grid.bestiary import MAX_TP

WIDTH, HEIGHT = 12, 7
WALLS = (Cell(5, 1), Cell(6, 1), Cell(5, 5), Cell(6, 5))
SIDES = ("p1", "p2")
HOME_COLUMNS = 3
MAX_A_SIDE = 8
MAX_TURNS = 60
UNSTATED_MP = 20
TP_PER_TURN = 10
GUARDED = "guarded"
"""What a support skill gives: half damage from the next blow."""
SAVE_KIND, SAVE_FORMAT = "tactics", 1

_FLOOR = frozenset(Cell(x, z) for x, z in product(range(WIDTH), range(HEIGHT))) - set(WALLS)


@define
class Field:
    battlers: list[Battler]
    """Those who stand, in the order of their turns."""
    turn: int = 1
    acted: tuple[str, ...] = ()


class GridWorld:
    """A `Host` that refuses what a player could not do. See also `starting_battlers`."""

    def __init__(self, bestiary: Bestiary, battlers: Sequence[Battler]) -> None:
        self.bestiary = bestiary
        self.field = Field(list(battlers))

    def turn(self) -> int:
        return self.field.turn

    def floor(self) -> frozenset[Cell]:
        return _FLOOR

    def battlers(self) -> list[Battler]:
        return self.field.battlers

    def use_skill(self, battler: str, skill: str, cell: Cell) -> None:
        user, used = self._battler(battler), self.bestiary.skills[skill]
        in_range = used.min_range <= user.cell.steps_to(cell) <= used.range and cell in _FLOOR
        if not in_range or used.mp > user.mp or used.tp > user.tp:
            raise RtsaiError(f"{battler} cannot use {skill} at {tuple(cell)}")
        user.mp -= used.mp
        user.tp -= used.tp
        for target in self.field.battlers:
            if target.cell.steps_to(cell) > used.area:
                continue
            if used.effect == "attack":
                target.hp -= used.power / 2 if GUARDED in target.states else used.power
                target.states = ()
            elif used.effect == "heal":
                target.hp = min(target.max_hp, target.hp + used.power)
            else:
                target.states = (GUARDED,)
        self.field.battlers = [each for each in self.field.battlers if each.hp > 0]

    def move(self, battler: str, path: Sequence[Cell]) -> None:
        walker = self._battler(battler)
        free = _FLOOR - {each.cell for each in self.field.battlers}
        for cell in path:
            if cell not in free or walker.cell.steps_to(cell) != 1:
                raise RtsaiError(f"{battler} cannot step to {tuple(cell)}")
            walker.cell = cell

    def turns(self) -> Iterator[str]:
        """Whose turn it is, until the battle is over. Asking for the next ends the one before."""
        field = self.field
        while len({each.side for each in field.battlers}) > 1:
            waiting = [each for each in field.battlers if each.id not in field.acted]
            if waiting:
                field.acted += (waiting[0].id,)
                waiting[0].tp = min(MAX_TP, waiting[0].tp + TP_PER_TURN)
                yield waiting[0].id
            elif field.turn < MAX_TURNS:
                field.turn, field.acted = field.turn + 1, ()
            else:
                return

    def winner(self) -> str | None:
        sides = {each.side for each in self.field.battlers}
        return sides.pop() if len(sides) == 1 else None

    def save(self) -> dict[str, Any]:
        return seal(SAVE_KIND, SAVE_FORMAT, self.field)

    def load(self, data: object) -> None:
        self.field = unseal(SAVE_KIND, SAVE_FORMAT, Field, data)

    def _battler(self, battler: str) -> Battler:
        return next(each for each in self.field.battlers if each.id == battler)


def starting_battlers(bestiary: Bestiary, seed: int) -> list[Battler]:
    """Each side's copy of the first enemies, on cells that the seed picks and the other mirrors."""
    dice = Dice(f"{seed}/line-up")
    free = [Cell(x, z) for x, z in product(range(HOME_COLUMNS), range(HEIGHT))]
    battlers = []
    for number, enemy in enumerate(bestiary.enemies[:MAX_A_SIDE]):
        cell = dice.choice(free)
        free.remove(cell)
        mp = UNSTATED_MP if enemy.mp is None else enemy.mp
        pair = [
            Battler(f"{side} {enemy.id}", enemy.id, side, at, enemy.hp, enemy.hp, mp, mp)
            for side, at in zip(SIDES, (cell, Cell(WIDTH - 1 - cell.x, cell.z)), strict=True)
        ]
        battlers += pair[::-1] if number % 2 else pair
    return battlers
