"""The document: skills, and enemies that rate them."""

from collections.abc import Mapping
from typing import Literal

from attrs import evolve, frozen

from rtsai.core.conditions import Condition, Option, comparisons
from rtsai.core.errors import unknown
from rtsai.core.located import Faults, Located, fold
from rtsai.core.settings import origin, setting

Weights = Literal["rating", "rpgmaker"]

CUT_OFF = 2
"""An action stays in the draw when it is rated at most this far below the best valid one."""
ANYWHERE = 999
"""The range of a skill that reaches across any board."""
MAX_ACTIONS = 100
MAX_TP = 100
SHARES = ("hp", "mp", "tp")
_VARIABLES = (*SHARES, "turn", "partyLevel")
_FAMILIES: dict[str, type] = {"state": bool, "switch": bool, "variable": object}


@frozen
class Skill:
    name: str = setting("What to call it, if not by its key.", default="")
    effect: Literal["attack", "heal", "support"] = setting(
        "An attack is for opponents, a heal for hurt allies, and support for any ally.",
        default="attack",
    )
    mp: float = setting("Its cost in MP.", default=0, minimum=0)
    tp: float = setting("Its cost in TP.", default=0, minimum=0)
    range: int = setting(
        "The farthest that it can be aimed, in steps; 0 for the user's own cell.",
        default=1,
        minimum=0,
        maximum=ANYWHERE,
    )
    min_range: int = setting("The nearest that it can be aimed.", default=0, minimum=0)
    area: int = setting(
        "How many steps it spreads from the cell aimed at.", default=0, minimum=0, maximum=20
    )
    empty_cell: bool = setting(
        "Whether it is valid with no target in reach, as a trap or a summons is.", default=False
    )
    power: float = setting("The HP that it takes or restores in the demo.", default=10, minimum=0)
    unusable: str = setting("Why it cannot be used in battle, if it cannot.", default="")

    def problems(self) -> Faults:
        if self.min_range > self.range:
            yield ("minRange",), f"must be at most the range, {self.range}, not {self.min_range}"


@frozen
class Turns:
    """Turns that come round, such as the second and every third after it."""

    first: int = setting("The first such turn.", default=0, minimum=0)
    every: int = setting("The number of turns from one to the next.", minimum=1)

    def include(self, turn: int) -> bool:
        return turn > 0 and turn >= self.first and (turn - self.first) % self.every == 0

    def __str__(self) -> str:
        first = self.first or self.every
        return f"turns {first}, {first + self.every}, {first + 2 * self.every}..."


def _variable(name: str) -> str | None:
    """The variable's proper spelling, if there is such a variable."""
    family, _, member = name.partition(".")
    if member and fold(family) in _FAMILIES:
        return f"{fold(family)}.{member}"
    return next((known for known in _VARIABLES if fold(known) == fold(name)), None)


def variable_kind(name: str) -> type | None:
    """The kind of value that a variable has; None if there is no such variable."""
    if (spelled := _variable(name)) is None:
        return None
    return _FAMILIES.get(spelled.partition(".")[0], float)


def _respelled(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
    return tuple(
        evolve(
            each,
            var=_variable(each.var) or each.var,
            options=tuple(Option(conditions=_respelled(o.conditions)) for o in each.options),
        )
        for each in conditions
    )


def _fault(comparison: Condition) -> str | None:
    var, value = comparison.var, comparison.value
    if _variable(var) is None:
        return unknown("variable", var, (*_VARIABLES, *(f"{family}.NAME" for family in _FAMILIES)))
    if not isinstance(value, float):
        return f"{var} is a number, and cannot be {value!r}" if var in _VARIABLES else None
    if var in SHARES and not 0 <= value <= 1:
        return f"{var} is a share such as 0.5 or 50%, not {value:g}"
    return None


@frozen
class Action:
    skill: str = setting("The skill to use.", names="skill")
    rating: int = setting("How much the enemy favours it.", default=5, minimum=1, maximum=9)
    when: tuple[Condition, ...] = setting(
        "Conditions that must all hold, such as `hp <= 50%`.",
        default=(),
        most=20,
        one_or_more=True,
        convert=_respelled,
    )
    turns: Turns | None = setting("The only turns on which it is valid.", default=None)
    origin: Located = origin()

    def problems(self) -> Faults:
        for index, condition in enumerate(self.when):
            for fault in filter(None, map(_fault, comparisons([condition]))):
                yield ("when", index), fault


@frozen
class Enemy:
    id: str = setting("The name by which a battler's `type` refers to it.")
    name: str = setting("What to call it, if not by its id.", default="")
    hp: float = setting("Its full HP in the demo.", default=30, minimum=1)
    mp: float | None = setting("Its full MP in the demo and for `odds`.", default=None, minimum=0)
    move: int = setting("The steps that it takes in one move.", default=3, minimum=0)
    actions_per_turn: int = setting(
        "How often it acts or moves in a turn.", default=1, minimum=1, maximum=9
    )
    targeting: Literal["weighted", "uniform"] = setting(
        "With `uniform`, all cells that cover a target are equally likely.", default="weighted"
    )
    prefer: tuple[Literal["wounded", "near"], ...] = setting(
        "The targets that weigh more.", default=(), one_or_more=True
    )
    actions: tuple[Action, ...] = setting("What it can do.", most=MAX_ACTIONS)
    origin: Located = origin()

    @property
    def title(self) -> str:
        return self.name or self.id


@frozen
class Bestiary:
    format: int = setting("The version of this language.", default=1, minimum=1, maximum=1)
    weights: Weights = setting("How ratings turn into odds.", default="rating")
    first_turn: int = setting(
        "The lowest number that the game gives a turn.", default=1, minimum=0, maximum=1
    )
    skills: Mapping[str, Skill] = setting("The skills, by name.")
    enemies: tuple[Enemy, ...] = setting("The enemies.")
    origin: Located = origin()

    def problems(self) -> Faults:
        if not self.enemies:
            yield ("enemies",), "must hold an enemy"
        ids: set[str] = set()
        for index, enemy in enumerate(self.enemies):
            if enemy.id in ids:
                yield ("enemies", index, "id"), f"duplicate id {enemy.id!r}"
            ids.add(enemy.id)

    def skill_name(self, skill: str) -> str:
        return self.skills[skill].name or skill
