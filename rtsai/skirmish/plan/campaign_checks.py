"""Warnings about squads, triggers and waves that cannot do what their writer meant."""

from collections.abc import Collection, Iterator
from itertools import pairwise

from rtsai.core.conditions import Condition
from rtsai.core.located import Faults, FieldPath
from rtsai.core.settings import OFF
from rtsai.skirmish.army.recruiting import types_for
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.squads import SquadPlan, Task

_NUDGE = 1e-6


def campaign_warnings(plan: Plan, rules: Rules, have: Collection[str]) -> Faults:
    """`have` is all that the plan starts with or builds."""
    yield from _dead_triggers(plan)
    if plan.waves_after and plan.waves == OFF and not plan.strikes:
        yield ("wavesAfter",), "has no effect while `waves` is false"
    for index, squad in enumerate(plan.squads):
        path = ("squads", index)
        yield from _unfillable(squad, path, rules, have)
        yield from _never_reached(squad, path)
        if squad.lend and not plan.defend:
            yield (*path, "lend"), "has no effect while `defend` is false"


def empty_waves(plan: Plan) -> Faults:
    """It takes the plan as it was read, since an empty list is not written out again."""
    if plan.origin.at("waves").value == []:
        cause = "an empty list keeps the default schedule; for no waves, write `waves: false`"
        yield ("waves",), cause


def recruits_of(plan: Plan, rules: Rules) -> Iterator[tuple[FieldPath, str]]:
    """The entries of the squads' `units` that only one type can fill, with that type."""
    for index, squad in enumerate(plan.squads):
        for name in squad.units:
            if len(types := types_for(name, rules)) == 1:
                yield ("squads", index, "units", name), types[0]


def _unfillable(squad: SquadPlan, path: FieldPath, rules: Rules, have: Collection[str]) -> Faults:
    if squad.time_limit is not None:
        return
    for name, count in squad.units.items():
        types, never = types_for(name, rules), f"{squad.name} can never be filled"
        limits = [rules.types[id].limit for id in types]
        if None not in limits and (most := sum(filter(None, limits))) < count:
            yield (*path, "units", name), f"{never}: the game allows {most} {name} at most"
        elif all(needs := [rules.lacking(id, have) for id in types]):
            cause = f"{name} needs {needs[-1]}, which is not in the build order"
            yield (*path, "units", name), f"{never} by training: {cause}"


def _never_reached(squad: SquadPlan, path: FieldPath) -> Faults:
    lists: list[tuple[FieldPath, tuple[Task, ...]]] = [(("do",), squad.do)]
    lists += [((*at, task.verb), task.sequence or task.do) for at, task in squad.tasks()]
    for at, tasks in lists:
        for index, (task, _) in enumerate(pairwise(tasks), 1):
            if (task.hold or task.patrol) and task.seconds is None and not task.until:
                cause = f"`{task.verb}` before it never ends; give that `for` or `until`"
                yield (*path, *at, index), f"is never reached: the {cause}"


def _dead_triggers(plan: Plan) -> Faults:
    waiting = dict(plan.triggers)
    while able := [name for name, when in waiting.items() if not _obstacle(when, waiting)]:
        for name in able:
            del waiting[name]
    for name, when in waiting.items():
        yield ("triggers", name), f"can never fire: {_obstacle(when, waiting)}"


def _obstacle(conditions: Collection[Condition], unfired: Collection[str]) -> str | None:
    """Why some conditions cannot all hold while these triggers have not fired."""
    for condition in conditions:
        if condition.options:
            others = [other for other in conditions if not other.options]
            causes = [_obstacle([*o.conditions, *others], unfired) for o in condition.options]
            if all(causes):
                return causes[0]
        elif (name := condition.var.removeprefix("since.")) != condition.var and name in unfired:
            return f"it waits for {name}, which never fires"
        elif not condition.other:
            same = [c for c in conditions if c.var == condition.var and not c.other]
            if not _can_hold(same):
                return f"`{' and '.join(map(str, same))}` never holds"
    return None


def _can_hold(comparisons: list[Condition]) -> bool:
    """Whether any value of their one variable meets them all. Only the story's go below zero."""
    signed = comparisons[0].var.startswith("story.")
    values: list[object] = [c.value for c in comparisons if not isinstance(c.value, float)]
    numbers = [0.0, *(c.value for c in comparisons if isinstance(c.value, float))]
    values += (n + d for n in numbers for d in (-_NUDGE, 0, _NUDGE) if signed or n + d >= 0)
    return any(all(c.holds({c.var: value}.get) for c in comparisons) for value in values)
