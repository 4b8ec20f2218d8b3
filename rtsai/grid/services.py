"""What a grid enemy needs of a game: the battle as a player sees it, and two orders."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, Protocol

from attrs import define


class Cell(NamedTuple):
    x: int
    z: int

    def steps_to(self, other: "Cell") -> int:
        """Ranges, areas and moves all count steps along rows and columns."""
        return abs(self.x - other.x) + abs(self.z - other.z)


@define
class Battler:
    """One who stands on the board. Battlers of different sides are opponents."""

    id: str
    type: str
    """The id of its enemy in the bestiary. One that a person plays may have any type."""
    side: str
    cell: Cell
    hp: float
    max_hp: float
    mp: float = 0
    max_mp: float = 0
    tp: float = 0
    states: tuple[str, ...] = ()
    target_rate: float = 1
    """How strongly it draws fire: 2 for a taunt, 0 for one who cannot be singled out."""


class Host(Protocol):
    """A host may also have `variable(name)`, for `partyLevel`, `switch.X` and `variable.X`."""

    def turn(self) -> int:
        """The number of this round of turns, from 1, or from 0 as RPG Maker MV counts."""

    def floor(self) -> Collection[Cell]:
        """The cells that can be stood on or aimed at, whether occupied or not."""

    def battlers(self) -> Sequence[Battler]:
        """All who still stand, in an order that is the same in every run."""

    def use_skill(self, battler: str, skill: str, cell: Cell) -> None:
        """Take the skill's cost, and apply it at the cell."""

    def move(self, battler: str, path: Sequence[Cell]) -> None:
        """Walk over these free cells, the first of which is next to the battler."""
