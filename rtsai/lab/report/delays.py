"""Findings about a plan's timetable: build steps that waited, and waves that were late or short."""

from collections.abc import Iterator
from math import ceil, inf

from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.match.account import counted
from rtsai.lab.report.evidence import Evidence, Finding, Span, seconds
from rtsai.lab.report.remedies import Changes, Remedy
from rtsai.skirmish.army.waves import GRACE_SECONDS, Schedule
from rtsai.skirmish.host.rules import BUILT

LONG_WAIT_SECONDS = 180
LATE_SECONDS = 20


def long_steps(case: Evidence) -> Iterator[Finding]:
    for skip in case.named("skip"):
        title = f"The step {skip['type']} was skipped"
        cause = f"{skip['reason'][:1].upper()}{skip['reason'][1:]}."
        remedy = Remedy(cause, ("build", skip["step"] - 1), _reordered(case, skip))
        yield case.finding(f"skipped {skip['type']}", title, remedy, [(skip["at"], skip["at"])])
    peace = case.spans(lambda _: True)
    for index, (start, end) in _waits(case):
        spans = [(max(a, start), min(b, end)) for a, b in peace if a < end and b > start]
        if seconds(spans) < LONG_WAIT_SECONDS:
            continue
        kind = case.types[case.plan.build[index].type]
        title = f"The step {kind.id} waited {clock(end - start)}"
        short = case.scarcest(spans, [kind])
        cause = f"It lacked {short}." if short else "Stock was not short. The tree says what was."
        remedy = Remedy(cause, ("build", index))
        yield case.finding("waited", title, remedy, [(start, end)])


def _reordered(case: Evidence, skip: Payload) -> Changes:
    """What a skipped step needs goes ahead of it. If that is not the cause, the step goes."""
    steps, index, rules = case.written("build") or [], skip["step"] - 1, case.rules
    names = [step if isinstance(step, str) else step["type"] for step in steps]
    if skip["type"] not in rules.all_named(names[index : index + 1], *BUILT):
        return {}  # The step is one of a subtree's.
    had = rules.starting().union(rules.all_named(names[:index], *BUILT))
    if not (first := rules.missing(skip["type"], had, case.history.race)):
        return {("build", index): None}
    later = steps[index:]
    for id in set(first).intersection(step for step in later if isinstance(step, str)):
        later.remove(id)
    return {("build",): [*steps[:index], *first, *later]}


def _waits(case: Evidence) -> Iterator[tuple[int, Span]]:
    """How long each step held up the order, and the one that still did so at the end."""
    history, build = case.history, case.plan.build
    events = [e for e in history.events if history.in_force_at(e["at"]) is case.played]
    # A veto has the step in its payload.
    orders = [order for e in events if (order := e.get("payload", {}) | e).get("step")]
    # A step of the plan before may be confirmed just after a change of plan.
    orders = [order for order in orders if order["step"] <= len(build)]
    for order in orders:
        if "waited" in order:
            yield order["step"] - 1, (order["at"] - order["waited"], order["at"])
    if not case.frames:
        return
    since = max((order["at"] for order in orders), default=case.frames[0][0].at)
    last, end = case.frames[-1]
    for index, step in enumerate(build):
        # A plan that is applied in mid-match counts the buildings that stand already.
        wanted = sum(earlier.type == step.type for earlier in build[: index + 1])
        behind = any(order["step"] == index + 1 for order in orders)
        if not (step.standing or behind or last.buildings.count(step.type) >= wanted):
            if case.types[step.type].role == "building":
                yield index, (since, end)
            return


def poor_waves(case: Evidence) -> Iterator[Finding]:
    """The listed waves are judged, and the first to follow: any army is outgrown in the end."""
    plan = case.plan
    if plan.tree:  # It may have several schedules, and hold any of them back on purpose.
        return
    schedule = Schedule(waves=plan.waves, every=plan.every, growth=plan.growth, cap=plan.wave_cap)
    for wave in case.named("wave", "lapse"):
        index = wave["wave"] - 1
        planned = schedule.wave_after(index)
        # A wave that waits for a condition, or whose army is held down, does so by design.
        by_design = planned.when or plan.adapt or planned.size > (plan.army_cap or planned.size)
        if index > len(plan.waves) or by_design:
            continue
        # Times may count from a trigger. A wave lapses once it has waited for its size.
        span = wave.get("due", wave["at"] - GRACE_SECONDS), wave["at"]
        name, size, late = f"Wave {index + 1}", wave.get("size", 0), span[1] - span[0]
        if size >= planned.size and late >= LATE_SECONDS + (plan.assemble or 0):
            title = f"{name} left {late:.0f} s late"
        elif size >= planned.size or _were_busy(case, span, planned.size):
            continue
        elif size:
            title = f"{name} left {late:.0f} s late, with {size} of {counted(planned.size, 'unit')}"
        else:
            title = f"{name} never left: {wave['reason']}"
        yield case.finding(name.lower(), title, _remedy(case, wave, schedule, span), [span])


def _were_busy(case: Evidence, span: Span, size: int) -> bool:
    """Whether it had the soldiers, and they were still out with an earlier wave."""
    return any(now.soldiers >= size for now in case.during([span]))


def _remedy(case: Evidence, wave: Payload, schedule: Schedule, span: Span) -> Remedy:
    """The timetable is put to what the plan has shown that it can keep."""
    index, size, (due, left) = wave["wave"] - 1, wave.get("size", 0), span
    planned, listed = schedule.wave_after(index), len(case.plan.waves)
    cause = f"It was held up: {wave['reason']}." if size >= planned.size and wave["reason"] else ""
    if size >= planned.size and case.thinks_slowly:
        return case.think_faster
    if index >= listed > 0 and not cause:
        cause = "The waves outran the army."
    if not size:
        ready = (e.at for e in case.history.economies if e.at > left and e.soldiers >= planned.size)
        left, size = next(ready, inf), planned.size
    at = planned.at + left - due
    if index + 1 < listed and at >= schedule.wave_after(index + 1).at:
        return Remedy(cause, ("waves", index), {("waves", index): None})
    if at == inf:
        return Remedy(cause, ("waves", index) if index < listed else ("every",))
    new = {"at": clock(ceil(at)), "size": min(size, planned.size)}
    if index >= listed:
        return Remedy(cause, ("waves",), {("waves", listed): new})
    keys = ("size", "at") if size < planned.size else ("at",)
    return Remedy(cause, ("waves", index, keys[0]), {("waves", index, k): new[k] for k in keys})
