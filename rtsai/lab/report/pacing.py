"""The finding that soldiers went to and fro, and came to no fight."""

from collections.abc import Iterator, Sequence

from rtsai.core.geometry import distance
from rtsai.core.located import FieldPath
from rtsai.core.scalars import clock
from rtsai.lab.report.evidence import Evidence, Finding, Span
from rtsai.lab.report.replay import Position

LEAST_TURNS = 4
LEG_SECONDS = 45
"""Turns that lie further apart than this belong to different errands."""


def to_and_fro(case: Evidence) -> Iterator[Finding]:
    """It tells of the unit that turned most often, and so of its squad."""
    runs = [(id, run) for id, walk in case.walks.items() for run in _runs(case, id, walk)]
    for id, turns in sorted(runs, key=lambda run: -len(run[1])):
        span = turns[0], turns[-1]
        if cause := _cause(case, id, span):
            who, advice, path = cause
            title = f"{who} went to and fro: {len(turns)} turns in {clock(span[1] - span[0])}"
            yield case.finding(title, advice, path, [span], combat=True)
            return


def _runs(case: Evidence, unit: int, walk: Sequence[Position]) -> list[list[float]]:
    """The times of its turns, in series with no pause and no enemy killed in between."""
    kills = [s.fight for s in case.fights if unit in s.fight.present and s.killed]
    runs: list[list[float]] = []
    for at in _turns(walk, case.rules.near / 2):
        last = runs[-1][-1] if runs else None
        fought = any(f.first.at <= at and (last or 0) <= f.last.at for f in kills)
        if last is None or at - last > LEG_SECONDS or fought:
            runs.append([])
        runs[-1].append(at)
    own = (run for run in runs if case.history.in_force_at(run[0]) is case.played)
    return [run for run in own if len(run) >= LEAST_TURNS]


def _turns(walk: Sequence[Position], length: float) -> Iterator[float]:
    """When it began to come back, by that length at least, towards the place of its last turn."""
    start, farthest, reached = walk[0], walk[0], 0.0
    for here in walk:
        if (away := distance(start, here)) >= reached:
            farthest, reached = here, away
        elif reached - away >= length:
            yield farthest.at
            start, farthest, reached = farthest, here, distance(farthest, here)


def _cause(case: Evidence, unit: int, span: Span) -> tuple[str, str, FieldPath] | None:
    """None if it walked as the plan meant it to, or for no reason that a field would change."""
    plan, (start, end) = case.plan, span
    events = [e["event"] for e in case.history.events if start - 1 <= e["at"] <= end + 1]
    squad = case.history.squad_with([unit], start)
    if squad and (planned := case.planned(squad)):
        own, path = planned
        tasks = [task for _, task in own.tasks()]
        by_design = own.repeat or any(t.verb in ("patrol", "escort", "scout") for t in tasks)
        if by_design or not any(task.selector for task in tasks):
            return None
        advice = "Its selector keeps changing tasks. In FIELD, give one `start` and `until`."
        return f"The squad {squad['name']}", advice, (*path, "do")
    if plan.tree:
        return None
    if events.count("rts.ai.retreat") >= 2:
        advice = "Waves leave, and fall back at once. Lower FIELD, or give them a `when` on `odds`."
        return "Its waves", advice, ("retreat",)
    if events.count("rts.ai.variant") >= LEAST_TURNS - 1:
        advice = "It keeps changing its stance. In FIELD, use a trigger, which stays fired."
        return "Its soldiers", advice, ("stances",)
    if events.count("rts.ai.defend") >= 2 and plan.guard:
        advice = "They chase an enemy who comes and goes. Raise FIELD, so that they stay there."
        return "Its defenders", advice, ("guard", "linger")
    if events.count("rts.ai.defend") >= 2:
        advice = "They chase each attacker. Set FIELD, so that only as many go as are needed."
        return "Its defenders", advice, ("guard",)
    later = case.history.squad_with([unit], end)
    if plan.retarget and squad and later and squad["name"] == later["name"]:
        advice = "It keeps changing its target. Raise FIELD."
        return (squad["name"], advice, ("retarget",)) if squad["kind"] == "wave" else None
    return None
