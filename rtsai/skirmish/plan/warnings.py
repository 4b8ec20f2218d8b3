"""Warnings about the parts of a plan that cannot do what their writer meant."""

from collections.abc import Collection, Container, Iterator
from itertools import pairwise
from typing import Any

from rtsai.core.conditions import Condition
from rtsai.core.doubts import parts_of
from rtsai.core.formulas import formula, marked, variables_in
from rtsai.core.located import Faults, FieldPath, Problem
from rtsai.core.settings import OFF, fields_of
from rtsai.skirmish.army.recruiting import types_for
from rtsai.skirmish.host.capabilities import CAPABILITIES, Capability
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.fields import SHORTHAND, Plan
from rtsai.skirmish.plan.untagged import given, house_of
from rtsai.skirmish.tree.document import SquadPlan, TreeNode

_NUDGE = 1e-6


def warnings_of(plan: Plan, rules: Rules, offered: Collection[str] | None) -> Faults:
    """The plan has types in place of its tags. `offered` are the host's capabilities, if known."""
    yield from _dead_triggers(plan)
    if plan.tree:
        return
    kinds, house = rules.types.values(), house_of(plan, rules)
    planned = given(plan, rules) | {step.type for step in plan.build}
    yield from _out_of_order(plan, rules)
    for index, troop in enumerate(plan.army):
        if troop.weight and (need := rules.lacking(troop.unit, planned)):
            yield (
                ("army", index),
                f"nothing in the build order trains {troop.unit}: it needs {need}",
            )
    yield from _unpaid(plan, rules)
    if plan.waves_after and plan.waves == OFF and not plan.strikes:
        yield ("wavesAfter",), "has no effect while `waves` is false"
    for index, squad in enumerate(plan.squads):
        yield from _unfillable(squad, ("squads", index), rules, planned)
        if squad.lend and not plan.defend:
            yield ("squads", index, "lend"), "has no effect while `defend` is false"
    if plan.supply_margin and not house:
        yield ("supplyMargin",), "has no effect: no building adds supply in this game"
    elif plan.supply_margin and house and (need := rules.lacking(house.id, planned)):
        cause = f"{house.id} needs {need}, which is not in the build order, so supply runs out"
        yield ("house" if plan.house else "supplyMargin",), cause
    if plan.repair and not any(kind.repairs for kind in kinds):
        yield ("repair",), "has no effect: no unit repairs in this game"
    if plan.soldiers_gather and not any(rules.types[id].gathers for id in rules.soldiers):
        yield ("soldiersGather",), "has no effect: no soldier gathers in this game"
    if plan.rebalance and len(plan.gather) < 2:
        yield ("rebalance",), "has no effect unless `gather` names two items or more"
    if plan.guard and not plan.defend:
        yield ("guard",), "has no effect while `defend` is false"
    for capability in (c for c in CAPABILITIES if offered is not None and c.name not in offered):
        for field in fields_of(Plan):
            if field.name in capability.plan_fields and getattr(plan, field.name):
                yield (field.key,), f"has no effect: {_lack(capability)}"


def beside_a_tree(plan: Plan) -> Iterator[Problem]:
    """A warning for the shorthand in a plan that has a tree, and in its variants."""
    cause = "has no effect beside `tree`; `rtsai eject` writes shorthand out as nodes"
    idle = [key for key in SHORTHAND if key not in ("openings", "stances", "rebuild")] * bool(
        plan.tree
    )
    paths: list[FieldPath] = [(f.key,) for f in fields_of(Plan) if f.key in idle and plan.says(f)]
    for at, variant in plan.variants():
        for part, keys in (("set", variant.changes), ("add", variant.add)):
            paths += ((*at, part, key) for key in keys if key in idle)
    return (plan.origin.problem(path, cause) for path in paths)


def _lack(capability: Capability[Any]) -> str:
    return f"the host lacks the capability `{capability.name}`"


def record_warnings(
    record: object, offered: Collection[str] | None, known: Container[str]
) -> Faults:
    """In any document, the variables that have no value, and tasks that never come."""
    lacking = [c for c in CAPABILITIES if offered is not None and c.name not in offered]
    for path, _, part in parts_of(record, type(record), ()):
        if isinstance(part, SquadPlan):
            yield from _never_reached(part, path)
        for name, value in part.given.get("set", {}).items() if isinstance(part, TreeNode) else ():
            for unknown in (each for each in variables_in(marked(value)) if each not in known):
                yield (*path, "set", name), f"there is no variable {unknown!r}"
        for variable in part.variables if isinstance(part, Condition) and not part.options else ():
            for capability in lacking:
                if {variable, variable.partition(".")[0]}.intersection(capability.variables):
                    yield path, f"{variable} never has a value: {_lack(capability)}"


def _out_of_order(plan: Plan, rules: Rules) -> Faults:
    have = given(plan, rules) | {step.type for step in plan.build if step.standing}
    everything = have | {step.type for step in plan.build}
    for index, step in enumerate(plan.build):
        if not rules.makers[step.type]:
            yield ("build", index), f"nothing in this game makes {step.type}"
        elif need := rules.lacking(step.type, everything if step.standing else have):
            where = "comes later" if need in everything else "is not in the build order"
            yield ("build", index), f"{step.type} needs {need} first, which {where}"
        have.add(step.type)


def _unpaid(plan: Plan, rules: Rules) -> Faults:
    gathered = {item for item, share in plan.gather.items() if share} or set(rules.items[:1])
    gathered.update(*(kind.income for kind in rules.types.values()))
    gathered.update(points.income if (points := rules.catalogue.points) else ())
    house = house_of(plan, rules) if plan.supply_margin else None
    bought: list[tuple[FieldPath, str]] = [
        *((("build", index), step.type) for index, step in enumerate(plan.build)),
        *((("army", index), troop.unit) for index, troop in enumerate(plan.army) if troop.weight),
        *recruits_of(plan, rules),
        *((("workers",), id) for id in plan.worker_mix or rules.workers[:1] if plan.workers),
        *((("supplyMargin",), kind.id) for kind in [house] if kind),
    ]
    for path, id in bought:
        for item, cost in rules.types[id].cost.items():
            if cost and item not in gathered:
                gathered.add(item)
                yield path, f"{id} costs {item}, which nobody gathers; give it a share of `gather`"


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
    if squad.time_limit is not None or squad.prerequisites:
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
    lists: list[tuple[FieldPath, tuple[TreeNode, ...]]] = [(("do",), squad.do)]
    lists += [((*at, task.verb), task.sequence or task.do or ()) for at, task in squad.tasks()]
    for at, tasks in lists:
        for index, (task, _) in enumerate(pairwise(tasks), 1):
            if task.verb in ("hold", "patrol") and task.seconds is None and not task.until:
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
        elif condition.constant and not formula(condition.var):
            same = [c for c in conditions if c.var == condition.var and c.constant]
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
