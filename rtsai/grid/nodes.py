"""The rules of one action, a node each."""

from fractions import Fraction
from itertools import takewhile

from attrs import Factory, define, evolve, frozen

from rtsai.core.blackboard import Key
from rtsai.core.conditions import Condition, Variables
from rtsai.core.dice import Dice
from rtsai.core.nodes import Leaf
from rtsai.grid.aiming import Aims, Board
from rtsai.grid.bestiary import CUT_OFF, Action, Skill, Turns, Weights
from rtsai.grid.services import Cell, Host


@frozen
class Situation:
    """What costs and conditions are held against."""

    turn: int
    mp: float
    tp: float
    variables: Variables


@frozen
class Entry:
    """An action with its place in its enemy's list, and its skill."""

    index: int
    action: Action
    skill: Skill
    name: str


@define
class Choice:
    """One decision as the nodes work it out. Actions go by their index."""

    out_of_reach: list[Skill] = Factory(list)
    aims: dict[int, Aims] = Factory(dict)
    valid: list[Entry] = Factory(list)
    cut: dict[int, str] = Factory(dict)
    chances: dict[int, Fraction] = Factory(dict)
    roll: float | None = None
    drawn: Entry | None = None
    cell: Cell | None = None
    way: list[Cell] = Factory(list)
    walked: tuple[Cell, ...] = ()


SITUATION = Key[Situation]("situation")
BOARD = Key[Board]("board")
CHOICE = Key[Choice]("choice")
DICE = Key[Dice]("dice")
HOST = Key[Host]("host")


class Unusable(Leaf):
    def __init__(self, cause: str) -> None:
        super().__init__("can be used in battle")
        self.cause = cause

    def act(self) -> bool:
        return self.fail("{}", self.cause)


class CanPay(Leaf):
    situation = SITUATION.read()

    def __init__(self, pool: str, cost: float) -> None:
        super().__init__(f"can pay {cost:g} {pool.upper()}")
        self.pool, self.cost = pool, cost

    def act(self) -> bool:
        held = getattr(self.situation, self.pool)
        if held < self.cost:
            return self.fail("costs {:g} {}, and it has {:g}", self.cost, self.pool.upper(), held)
        return self.succeed("has enough")


class Holds(Leaf):
    situation = SITUATION.read()

    def __init__(self, condition: Condition) -> None:
        super().__init__(f"when {condition}")
        self.condition = condition

    def act(self) -> bool:
        variables, var = self.situation.variables, self.condition.var
        if self.condition.options:
            if self.condition.holds(variables):
                return self.succeed("one of them holds")
            return self.fail("needs {}", self.condition)
        found = variables(var)
        shown = f"{found:.4g}" if isinstance(found, float) else "unset" if found is None else found
        if self.condition.holds(variables):
            return self.succeed("{} is {}", var, shown)
        return self.fail("needs {}, and it is {}", self.condition, shown)


class TurnHasCome(Leaf):
    situation = SITUATION.read()

    def __init__(self, turns: Turns) -> None:
        super().__init__(f"on {turns}")
        self.turns = turns

    def act(self) -> bool:
        if self.turns.include(self.situation.turn):
            return self.succeed("this is turn {}", self.situation.turn)
        return self.fail("only on {}", self.turns)


class Reaches(Leaf):
    """Passes when the skill has a cell to be aimed at, and notes it for a move if it has none."""

    board = BOARD.read()
    choice = CHOICE.write()

    def __init__(self, entry: Entry) -> None:
        super().__init__("has a cell to aim at")
        self.entry = entry

    def act(self) -> bool:
        skill = self.entry.skill
        if aims := self.board.aims(skill):
            self.choice.aims[self.entry.index] = aims
            return self.succeed("{} in range", len(aims))
        self.choice.out_of_reach.append(skill)
        if skill.effect == "attack":
            return self.fail("no opponent in range" + (", clear of allies" if skill.area else ""))
        return self.fail("no hurt ally in range" if skill.effect == "heal" else "no ally in range")


class Keep(Leaf):
    choice = CHOICE.write()

    def __init__(self, entry: Entry) -> None:
        super().__init__("keep it")
        self.entry = entry

    def act(self) -> bool:
        self.choice.valid.append(self.entry)
        return self.succeed("valid")


class CutOff(Leaf):
    choice = CHOICE.write()

    def __init__(self) -> None:
        super().__init__(f"drop those over {CUT_OFF} below the best")

    def act(self) -> bool:
        choice = self.choice
        if not choice.valid:
            return self.fail("no action is valid")
        best = max(choice.valid, key=lambda entry: entry.action.rating)
        rating = best.action.rating
        choice.cut = {
            entry.index: f"rated more than {CUT_OFF} below {best.name} ({rating})"
            for entry in choice.valid
            if entry.action.rating < rating - CUT_OFF
        }
        choice.valid = [entry for entry in choice.valid if entry.index not in choice.cut]
        return self.succeed("the best is {}; {} dropped", rating, len(choice.cut))


class Weigh(Leaf):
    choice = CHOICE.write()

    def __init__(self, weights: Weights) -> None:
        super().__init__(f"weigh by {weights}")
        self.weights = weights

    def act(self) -> bool:
        ratings = {entry.index: entry.action.rating for entry in self.choice.valid}
        zero = max(ratings.values()) - CUT_OFF - 1 if self.weights == "rpgmaker" else 0
        total = sum(rating - zero for rating in ratings.values())
        self.choice.chances = {i: Fraction(rating - zero, total) for i, rating in ratings.items()}
        return self.succeed("{} left, weighing {} in all", len(ratings), total)


class DrawAction(Leaf):
    choice = CHOICE.write()
    dice = DICE.write()

    def act(self) -> bool:
        choice = self.choice
        choice.roll = evolve(self.dice).random()  # A copy shows the number that is about to fall.
        drawn = self.dice.roulette(choice.valid, [float(c) for c in choice.chances.values()])
        choice.drawn = drawn
        return self.succeed("{}, at a chance of {}", drawn.name, choice.chances[drawn.index])


def percent(chance: float) -> str:
    """A chance in whole percent. Only the impossible is 0%, and only the certain is 100%."""
    if 0 < chance < 0.01:
        return "<1%"
    return ">99%" if 0.99 < chance < 1 else f"{chance:.0%}"


class DrawCell(Leaf):
    choice = CHOICE.write()
    dice = DICE.write()

    def act(self) -> bool:
        assert self.choice.drawn
        aims = self.choice.aims[self.choice.drawn.index]
        cell = self.choice.cell = self.dice.roulette(list(aims), list(aims.values()))
        chance = percent(aims[cell] / sum(aims.values()))
        return self.succeed("({}, {}), at a chance of {}", *cell, chance)


class UseSkill(Leaf):
    board = BOARD.read()
    choice = CHOICE.read()
    host = HOST.write()

    def act(self) -> bool:
        drawn, cell = self.choice.drawn, self.choice.cell
        assert drawn and cell
        self.host.use_skill(self.board.me.id, drawn.action.skill, cell)
        return self.succeed("{} at ({}, {})", drawn.name, *cell)


class FindCellInRange(Leaf):
    board = BOARD.read()
    choice = CHOICE.write()

    def act(self) -> bool:
        if not self.choice.out_of_reach:
            return self.fail("no action would be valid anywhere")
        way = self.board.way_into_range(self.choice.out_of_reach)
        if not way:
            return self.fail("it can get to no cell from which an action would be valid")
        self.choice.way = way
        return self.succeed("({}, {}), {} away", *way[-1], len(way))


class MoveToward(Leaf):
    board = BOARD.read()
    choice = CHOICE.write()
    host = HOST.write()

    def __init__(self, steps: int) -> None:
        super().__init__(f"move up to {steps} toward it")
        self.steps = steps

    def act(self) -> bool:
        taken = {other.cell for other in self.board.others}
        path = tuple(takewhile(lambda cell: cell not in taken, self.choice.way[: self.steps]))
        if not path:
            return self.fail("somebody is in the way" if self.steps else "it cannot move")
        self.choice.walked = path
        self.host.move(self.board.me.id, path)
        return self.succeed("to ({}, {})", *path[-1])


class Wait(Leaf):
    def act(self) -> bool:
        return self.succeed("it can neither act nor get closer")
