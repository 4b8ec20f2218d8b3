"""How far a faction has come in its build order."""

from collections import Counter
from collections.abc import Sequence

from rtsai.skirmish.host.rules import BUILT, Rules
from rtsai.skirmish.plan.parts import Step
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import View


def is_done(build: Sequence[Step], state: FactionState, number: int) -> bool:
    step = build[number - 1]
    return number in state.dropped or state.built.get(number, 0) >= (step.keep or step.count)


def steps_done(build: Sequence[Step], state: FactionState) -> int:
    return sum(is_done(build, state, number) for number in range(1, len(build) + 1))


def join_build_order(build: Sequence[Step], state: FactionState, view: View, rules: Rules) -> None:
    """Start a build order in mid-match. What stands already counts toward it."""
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
    for number, step in enumerate(build, 1):
        types = rules.with_upgrades(rules.named(step.type, *BUILT))
        standing = [id for id in types for _ in range(spare[id])][: step.keep or step.count]
        state.built[number] = len(standing)
        spare.subtract(standing)
        if is_done(build, state, number):
            continue
        if ordered := next((p for p in awaited if p.type in types and not p.step), None):
            ordered.step = number
        elif cancelled := next((id for id in types if vetoed[id] > 0), None):
            vetoed[cancelled] -= 1
            state.dropped.append(number)
