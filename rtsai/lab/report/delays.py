"""Findings about a plan's timetable: build steps that waited, and waves that were late or short."""

from collections.abc import Iterator

from rtsai.core.events import Payload
from rtsai.core.scalars import clock
from rtsai.lab.match.account import counted
from rtsai.lab.report.evidence import Evidence, Finding, Remedy, Span, seconds
from rtsai.skirmish.army.waves import Schedule

LONG_WAIT_SECONDS = 180
LATE_SECONDS = 20


def long_steps(case: Evidence) -> Iterator[Finding]:
    for skip in case.named("skip"):
        title = f"The step {skip['type']} was skipped"
        advice = f"Move or remove FIELD: {skip['reason']}."
        remedy: Remedy = advice, ("build", skip["step"] - 1)
        if case.plan.tree:
            remedy = case.in_tree(advice.replace("FIELD", f"step {skip['step']}"), "BuildOrder")
        yield case.finding(title, *remedy, [(skip["at"], skip["at"])])
    peace = case.spans(lambda _: True)
    for index, (start, end) in _waits(case):
        spans = [(max(a, start), min(b, end)) for a, b in peace if a < end and b > start]
        if seconds(spans) < LONG_WAIT_SECONDS:
            continue
        kind = case.types[case.plan.build[index].type]
        title = f"The step {kind.id} waited {clock(end - start)}"
        if short := case.scarcest(spans, [kind]):
            advice = f"It lacked {short}. Move FIELD later, or see to `workers` and `gather`."
        else:
            advice = "Stock was not short, and the tree says what was. Move or remove FIELD."
        yield case.finding(title, advice, ("build", index), [(start, end)])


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
        name, size, late = f"Wave {index + 1}", wave.get("size", 0), wave["at"] - planned.at
        span = planned.at, wave["at"]
        if size >= planned.size and late >= LATE_SECONDS:
            title = f"{name} left {late:.0f} s late"
        elif size >= planned.size or _were_busy(case, span, planned.size):
            continue
        elif size:
            title = f"{name} left {late:.0f} s late, with {size} of {counted(planned.size, 'unit')}"
        else:
            title = f"{name} never left: {wave['reason']}"
        yield case.finding(title, *_remedy(case, wave, clock(planned.at)), [span])


def _were_busy(case: Evidence, span: Span, size: int) -> bool:
    """Whether it had the soldiers, and they were still out with an earlier wave."""
    return any(now.soldiers >= size for now in case.during([span]))


def _remedy(case: Evidence, wave: Payload, due: str) -> Remedy:
    plan, index, size = case.plan, wave["wave"] - 1, wave.get("size", 0)
    if size >= wave["planned"] and case.thinks_slowly:
        return case.think_faster, ("think",)
    if not plan.waves:
        return f"List a first wave in FIELD that is later than {due}.", ("waves",)
    if index == len(plan.waves) and plan.growth:
        return "The waves outrun the army. Lower FIELD, or raise `every`.", ("growth",)
    if index == len(plan.waves):
        return f"The waves outrun the army. Raise FIELD from {plan.every:g}.", ("every",)
    if 0 < size < wave["planned"]:
        return f"Lower FIELD to {size}, or send it later than {due}.", ("waves", index, "size")
    return f"Set FIELD later than {due}.", ("waves", index, "at")
