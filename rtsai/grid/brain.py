"""The brain that a game calls when an enemy's turn has come."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from attrs import Factory, define, frozen
from py_trees.behaviour import Behaviour

from rtsai.core.dice import Dice
from rtsai.core.errors import RtsaiError, require_methods, unknown
from rtsai.core.saves import seal, unseal
from rtsai.core.tree import NodeTrace, Tree
from rtsai.grid.aiming import Board
from rtsai.grid.bestiary import MAX_TP, Bestiary, Weights
from rtsai.grid.compiler import compile_enemy
from rtsai.grid.nodes import BOARD, CHOICE, DICE, HOST, SITUATION, Choice, Situation
from rtsai.grid.odds import Chance, chances_in, odds_of, variables_of
from rtsai.grid.services import Cell, Host

SAVE_KIND, SAVE_FORMAT = "grid", 1


@frozen
class Decision:
    """One action of a turn, and how it came about."""

    battler: str
    kind: Literal["skill", "move", "wait"]
    weights: Weights
    odds: list[Chance]
    action: int | None
    """The index of the action drawn."""
    roll: float | None
    """The number in [0, 1) that drew it, with the chances laid end to end."""
    aims: Mapping[Cell, float]
    """The chance of each cell at which that action could be aimed."""
    cell: Cell | None
    path: tuple[Cell, ...]
    trace: list[NodeTrace]


@define
class _Saved:
    seed: int
    dice: dict[str, Dice] = Factory(dict)
    """A stream for each battler, so that one's draws never shift another's."""


class GridAi:
    """Plays the turns of any battler whose `type` is in the bestiary."""

    def __init__(self, host: Host, bestiary: Bestiary, seed: int = 0) -> None:
        require_methods(host, Host, "the grid brain")
        self.host = host
        self.bestiary = bestiary
        self._enemies = {enemy.id: enemy for enemy in bestiary.enemies}
        self._trees: dict[tuple[str, str], Tree] = {}
        """By battler and type, since a battler may change its type."""
        self._state = _Saved(seed)

    def play_turn(self, battler: str) -> list[Decision]:
        """Give the orders of one turn. Each action reads the board again and has its own draw."""
        return list(self.decisions(battler))

    def decisions(self, battler: str) -> Iterator[Decision]:
        """The same turn an action at a time, for a game that plays each out before the next."""
        for _ in range(self._look(battler).enemy.actions_per_turn):
            if any(standing.id == battler for standing in self.host.battlers()):
                yield self._decide(self._look(battler))

    def odds(self, battler: str) -> list[Chance]:
        """The exact chances of its next action, under `bestiary.weights`. Nothing is drawn."""
        board = self._look(battler)
        return odds_of(self.bestiary, board.enemy, self._situation(board), board)

    def tree(self, battler: str) -> Behaviour:
        """The root of the battler's py_trees tree."""
        return self._tree(self._look(battler)).root

    def explain(self, battler: str) -> list[NodeTrace]:
        """Each node's status and reason at the battler's last action."""
        return self._tree(self._look(battler)).explain()

    def save(self) -> dict[str, Any]:
        """The dice, as plain JSON data."""
        return seal(SAVE_KIND, SAVE_FORMAT, self._state)

    def load(self, data: object) -> None:
        """Load a save, or raise a `SaveError` and change nothing."""
        self._state = unseal(SAVE_KIND, SAVE_FORMAT, _Saved, data)

    def _decide(self, board: Board) -> Decision:
        me, state, tree, choice = board.me.id, self._state, self._tree(board), Choice()
        tree[HOST], tree[BOARD], tree[SITUATION] = self.host, board, self._situation(board)
        tree[CHOICE], tree[DICE] = choice, state.dice.setdefault(me, Dice(f"{state.seed}/{me}"))
        tree.tick()
        aims = choice.aims[choice.drawn.index] if choice.drawn else {}
        total = sum(aims.values())
        return Decision(
            battler=me,
            kind="skill" if choice.drawn else "move" if choice.walked else "wait",
            weights=self.bestiary.weights,
            odds=chances_in(tree),
            action=choice.drawn.index if choice.drawn else None,
            roll=choice.roll,
            aims={cell: weight / total for cell, weight in aims.items()},
            cell=choice.cell,
            path=choice.walked,
            trace=tree.explain(),
        )

    def _tree(self, board: Board) -> Tree:
        key = board.me.id, board.me.type
        if key not in self._trees:
            standing = {(other.id, other.type) for other in board.others}
            self._trees = {each: tree for each, tree in self._trees.items() if each in standing}
            self._trees[key] = Tree(compile_enemy(self.bestiary, board.enemy))
        return self._trees[key]

    def _look(self, battler: str) -> Board:
        standing = {each.id: each for each in self.host.battlers()}
        if battler not in standing:
            raise RtsaiError(unknown("battler", battler, standing))
        me = standing.pop(battler)
        if me.type not in self._enemies:
            raise RtsaiError(f"{battler}: {unknown('enemy', me.type, self._enemies)}")
        return Board(self._enemies[me.type], me, list(standing.values()), set(self.host.floor()))

    def _situation(self, board: Board) -> Situation:
        me, turn = board.me, self.host.turn()
        known: dict[str, object] = {
            "hp": me.hp / me.max_hp,
            "mp": me.mp / me.max_mp if me.max_mp else 0.0,
            "tp": me.tp / MAX_TP,
            "turn": turn,
        }
        game = getattr(self.host, "variable", lambda name: None)
        return Situation(turn, me.mp, me.tp, variables_of(known, me.states, game))
