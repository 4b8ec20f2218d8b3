"""Where a faction stands in its plan: which wave is next, and which build steps are behind it."""

from collections import Counter
from math import floor

from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Wave
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import View

GRACE_SECONDS = 30
"""How long a due wave waits to reach its size."""
_UNLISTED = (Wave(at=300.0, size=3),)


def wave_after(plan: Plan, behind: int) -> Wave:
    """The wave that follows that many others, no larger than the plan's cap."""
    listed = plan.waves or _UNLISTED
    last = listed[min(behind, len(listed) - 1)]
    repeats = max(behind - len(listed) + 1, 0)
    size = last.size + repeats * plan.growth
    return Wave(
        at=last.at + repeats * plan.every,
        size=min(size, plan.wave_cap or size),
        when=() if repeats else last.when,
    )


def waves_due_by(plan: Plan, time: float) -> int:
    listed = plan.waves or _UNLISTED
    repeats = max(floor((time - listed[-1].at) / plan.every), 0)
    return sum(wave.at <= time for wave in listed) + repeats


def is_behind(plan: Plan, state: FactionState, number: int) -> bool:
    step = plan.build[number - 1]
    return number in state.dropped or state.built.get(number, 0) >= (step.keep or step.count)


def steps_behind(plan: Plan, state: FactionState) -> int:
    return sum(is_behind(plan, state, number) for number in range(1, len(plan.build) + 1))


def join_build_order(plan: Plan, state: FactionState, view: View) -> None:
    """Take up a build order in mid-match: what stands already counts toward it."""
    spare, vetoed = view.owned(), Counter(state.vetoed)
    state.projects = [p for p in state.projects if p.purpose != "order" or p.placement]
    for project in state.projects:
        project.step = None
    awaited = [
        p
        for p in state.projects
        if p.purpose == "order" and p.placement and not view.shows(p.type, p.placement)
    ]
    state.built, state.dropped, state.banned = {}, [], []
    for number, step in enumerate(plan.build, 1):
        state.built[number] = min(spare[step.type], step.keep or step.count)
        spare[step.type] -= state.built[number]
        if is_behind(plan, state, number):
            continue
        if ordered := next((p for p in awaited if p.type == step.type and not p.step), None):
            ordered.step = number
        elif vetoed[step.type] > 0:
            vetoed[step.type] -= 1
            state.dropped.append(number)


def join_waves(plan: Plan, state: FactionState, now: float) -> None:
    """Take up a schedule in mid-match: the waves whose time has passed are not made up."""
    state.wave, state.assembly = waves_due_by(plan, now), None
