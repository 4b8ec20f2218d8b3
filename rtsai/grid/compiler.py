"""From an enemy to its tree."""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Each, Selector, Sequence
from rtsai.grid import nodes
from rtsai.grid.bestiary import Bestiary, Enemy


class ActionBranch(Sequence):
    """The guards of one action. The one that fails says why the action is out of the draw."""

    def __init__(self, entry: nodes.Entry, *, on_board: bool) -> None:
        super().__init__(f"{entry.name}, rated {entry.action.rating}", _guards(entry, on_board))
        self.entry = entry
        self.written_at(entry.action.origin.place)


def compile_enemy(bestiary: Bestiary, enemy: Enemy) -> Behaviour:
    """The tree of one action. It is ticked once for each action of a turn."""
    act = [
        compile_odds(bestiary, enemy, on_board=True),
        nodes.DrawAction("draw an action"),
        nodes.DrawCell(f"draw a cell, {', '.join([enemy.targeting, *enemy.prefer])}"),
        nodes.UseSkill("use the skill"),
    ]
    move = [nodes.FindCellInRange("find a cell to act from"), nodes.MoveToward(enemy.move)]
    return Selector(
        enemy.title,
        [Sequence("act", act), Sequence("move into range", move), nodes.Wait("wait")],
    ).written_at(enemy.origin.place)


def compile_odds(bestiary: Bestiary, enemy: Enemy, *, on_board: bool) -> Behaviour:
    """The part that gives no order and rolls no dice. Off the board, every skill has a target."""
    entries = [
        nodes.Entry(index, action, bestiary.skills[action.skill], bestiary.skill_name(action.skill))
        for index, action in enumerate(enemy.actions)
    ]
    valid = Each("keep the valid actions", [ActionBranch(e, on_board=on_board) for e in entries])
    return Sequence("work out the odds", [valid, nodes.CutOff(), nodes.Weigh(bestiary.weights)])


def compile_bestiary(bestiary: Bestiary) -> Behaviour:
    """Every enemy's tree under one root, for a picture."""
    return Each("enemies", [compile_enemy(bestiary, enemy) for enemy in bestiary.enemies])


def _guards(entry: nodes.Entry, on_board: bool) -> Iterator[Behaviour]:
    if entry.skill.unusable:
        yield nodes.Unusable(entry.skill.unusable)
    for pool, cost in (("mp", entry.skill.mp), ("tp", entry.skill.tp)):
        if cost:
            yield nodes.CanPay(pool, cost)
    if entry.action.turns:
        yield nodes.TurnHasCome(entry.action.turns)
    yield from map(nodes.Holds, entry.action.when)
    if on_board:
        yield nodes.Reaches(entry)
    yield nodes.Keep(entry)
