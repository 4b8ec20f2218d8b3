"""Warnings about enemies that are well formed and do not do what their designer meant."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from rtsai.core.conditions import comparisons
from rtsai.core.doubts import doubts
from rtsai.core.located import Problem
from rtsai.grid.bestiary import (
    ANYWHERE,
    CUT_OFF,
    SHARES,
    Action,
    Bestiary,
    Enemy,
    Skill,
    variable_kind,
)

_AXES = (*SHARES, "turn")
_TURNS_TRIED = 120


def review(bestiary: Bestiary) -> list[Problem]:
    return [found for enemy in bestiary.enemies for found in _Review(bestiary, enemy).warnings()]


class _Review:
    """Tries each action along HP, MP, TP and the turn, at every value where something changes."""

    def __init__(self, bestiary: Bestiary, enemy: Enemy) -> None:
        self.bestiary, self.enemy = bestiary, enemy
        self.values = {axis: _values(enemy, axis, bestiary.first_turn) for axis in _AXES}
        self.bands = {
            action: {axis: _band(action, axis, self.values[axis]) for axis in _AXES}
            for action in enemy.actions
            if not self._skill(action).unusable
        }

    def warnings(self) -> Iterator[Problem]:
        who = self.enemy.title
        for action in self.enemy.actions:
            for doubt in doubts(action, action.origin, variable_kind):
                yield action.origin.problem(*doubt)
            if fault := self._fault(action):
                name = self.bestiary.skill_name(action.skill)
                yield Problem(action.origin.place, (), f"{who}: {name} {fault}")
        # Not every game that may count from turn 0 does, so having no action then is no gap.
        wanted = {axis: set(self.values[axis]) for axis in _AXES}
        wanted["turn"].discard(0)
        if not any(self._covered(axis, list(self.bands), wanted[axis]) for axis in _AXES):
            for gap in (gap for axis in SHARES for gap in self._gaps(axis)):
                yield Problem(self.enemy.origin.place_of("actions"), (), f"{who}: {gap}")

    def _fault(self, action: Action) -> str | None:
        if cause := self._skill(action).unusable:
            return f"is never valid: {cause}"
        for axis in _AXES:
            if not self.bands[action][axis]:
                band = " and ".join(str(each) for each in action.when if each.var == axis)
                turns = f" on {action.turns}" if axis == "turn" and action.turns else ""
                no_mp = ", as full MP is 0" if axis == "mp" and self.enemy.mp == 0 else ""
                return f"is never valid: {band} can never hold{turns}{no_mp}"
        if not self._affordable(action):
            cost = self._skill(action).mp
            return f"is never valid: it costs {cost:g} MP, and full MP is {self.enemy.mp:g}"
        rivals = [other for other in self.bands if self._outranks(other, action)]
        if any(_implies(action, rival) for rival in rivals) or any(
            self._covered(axis, rivals, self.bands[action][axis]) for axis in _AXES
        ):
            return (
                f"is always removed by the cut-off: whenever it is valid, so is an action rated "
                f"more than {CUT_OFF} above its {action.rating}"
            )
        return None

    def _gaps(self, axis: str) -> Iterator[str]:
        bands = [self.bands[action][axis] for action in self.bands if axis in _reads(action)]
        values, held = self.values[axis], set[float]().union(*bands)
        edges = _edges(self.enemy, axis)
        for inside, run in groupby(values if held else (), held.__contains__):
            if not inside:
                gap = list(run)
                low = max(edge for edge in edges if edge <= gap[0])
                high = min(edge for edge in edges if edge >= gap[-1])
                where = f"at {low:g}" if low == high else f"between {low:g} and {high:g}"
                yield f"there is a gap in its bands: it has no action with {axis} {where}"

    def _covered(self, axis: str, actions: list[Action], values: set[float]) -> bool:
        """Whether, of the actions that depend on nothing else, one holds at each of the values."""
        bands = [self.bands[action][axis] for action in actions if _reads(action) <= {axis}]
        return values <= set[float]().union(*bands)

    def _outranks(self, rival: Action, action: Action) -> bool:
        """Whether the rival cuts the action off, and costs no more and reaches no less."""
        theirs, ours = self._skill(rival), self._skill(action)
        return (
            rival.rating > action.rating + CUT_OFF
            and theirs.mp <= ours.mp
            and theirs.tp <= ours.tp
            and _reaches_as_well(theirs, ours)
        )

    def _affordable(self, action: Action) -> bool:
        return self.enemy.mp is None or self._skill(action).mp <= self.enemy.mp

    def _skill(self, action: Action) -> Skill:
        return self.bestiary.skills[action.skill]


def _reaches_as_well(theirs: Skill, ours: Skill) -> bool:
    if theirs.empty_cell or (theirs.effect == "support" and theirs.min_range == 0):
        return True
    if theirs.effect == "attack" and theirs.range >= ANYWHERE:
        return True
    alike = (theirs.effect, theirs.area, False) == (ours.effect, ours.area, ours.empty_cell)
    return alike and theirs.min_range <= ours.min_range and theirs.range >= ours.range


def _implies(action: Action, rival: Action) -> bool:
    return set(rival.when) <= set(action.when) and rival.turns in (None, action.turns)


def _reads(action: Action) -> set[str]:
    """An `or` adds the empty name, so that it is never taken for a band on one axis."""
    names = {each.var for each in (*action.when, *comparisons(action.when))}
    return names | ({"turn"} if action.turns else set())


def _edges(enemy: Enemy, axis: str) -> list[float]:
    named = (each.value for action in enemy.actions for each in action.when if each.var == axis)
    return sorted({0.0, 1.0, *(value for value in named if isinstance(value, float))})


def _values(enemy: Enemy, axis: str, first_turn: int) -> list[float]:
    if axis == "mp" and enemy.mp == 0:
        return [0.0]
    edges = _edges(enemy, axis)
    if axis == "turn":
        firsts = [
            action.turns.first or action.turns.every for action in enemy.actions if action.turns
        ]
        timed = any(axis in _reads(action) for action in enemy.actions)
        starts = {int(edge) + step for edge in (*edges, *firsts) for step in (0, 1)}
        turns = {*starts, *range(1, _TURNS_TRIED if timed else 1)}
        return sorted(turn for turn in turns if turn >= first_turn)
    between = [(low + high) / 2 for low, high in pairwise(edges)]
    # Nobody acts with no HP left.
    return sorted(v for v in (*edges, *between) if v <= 1 and (v > 0 or axis != "hp"))


def _band(action: Action, axis: str, values: list[float]) -> set[float]:
    """The values at which the action's conditions on this axis hold."""
    conditions = [each for each in action.when if each.var == axis]
    if axis == "turn" and action.turns:
        values = [turn for turn in values if action.turns.include(int(turn))]
    return {v for v in values if all(each.holds({axis: v}.get) for each in conditions)}
