"""An enemy's exact chances, read from its tree without a draw."""

from collections.abc import Collection
from fractions import Fraction
from math import inf

from attrs import frozen

from rtsai.core.conditions import Variables
from rtsai.core.tree import Tree, explain
from rtsai.grid.aiming import Board
from rtsai.grid.bestiary import MAX_TP, Bestiary, Enemy
from rtsai.grid.compiler import ActionBranch, compile_odds
from rtsai.grid.nodes import BOARD, CHOICE, SITUATION, Choice, Situation


@frozen
class Chance:
    skill: str
    rating: int
    chance: Fraction
    reason: str
    """Why it is out of the draw; empty if it is in."""

    def facts(self) -> dict[str, object]:
        """All but the skill, as JSON data."""
        chance, exact = float(self.chance), str(self.chance)
        return {"rating": self.rating, "chance": chance, "exact": exact, "reason": self.reason}


def odds_of(
    bestiary: Bestiary, enemy: Enemy, situation: Situation, board: Board | None = None
) -> list[Chance]:
    """Each action's chance, in the document's order. With no board, all have a target in reach."""
    tree = Tree(compile_odds(bestiary, enemy, on_board=board is not None))
    tree[SITUATION], tree[CHOICE] = situation, Choice()
    if board:
        tree[BOARD] = board
    tree.tick()
    return chances_in(tree)


def chances_in(tree: Tree) -> list[Chance]:
    """The odds that the tree worked out at its last tick."""
    choice = tree[CHOICE]

    def chance(branch: ActionBranch) -> Chance:
        index, action = branch.entry.index, branch.entry.action
        if index in choice.chances:
            return Chance(action.skill, action.rating, choice.chances[index], "")
        reason = choice.cut.get(index) or explain(branch)[0].reason
        return Chance(action.skill, action.rating, Fraction(0), reason)

    return [chance(node) for node in tree.root.iterate() if isinstance(node, ActionBranch)]


def variables_of(known: dict[str, object], states: Collection[str], game: Variables) -> Variables:
    """What conditions read: the battler's own numbers and states, and else the game's variables."""

    def read(name: str) -> object:
        family, _, member = name.partition(".")
        if family == "state":
            return member in states
        if name in known:
            return known[name]
        return bool(game(name)) if family == "switch" else game(name)

    return read


def supposing(
    enemy: Enemy,
    *,
    hp: float = 1,
    mp: float = 1,
    tp: float = 1,
    turn: int = 1,
    states: Collection[str] = (),
    game: Variables = lambda name: None,
) -> Situation:
    """An enemy outside any battle, with these shares of its HP, MP and TP."""
    unstated = inf if mp else 0  # With no full MP to go by, any at all will pay for a skill.
    held = unstated if enemy.mp is None else round(mp * enemy.mp, 9)
    known: dict[str, object] = {
        "hp": hp,
        "mp": 0.0 if enemy.mp == 0 else mp,
        "tp": tp,
        "turn": turn,
    }
    return Situation(turn, held, round(tp * MAX_TP, 9), variables_of(known, states, game))
