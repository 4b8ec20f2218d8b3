"""Playing one test, and telling how it went."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.events import Payload
from rtsai.core.located import DocumentError, Located, Problem
from rtsai.core.scalars import clock
from rtsai.core.tree import NodeTrace
from rtsai.lab.match.players import Sources
from rtsai.lab.match.playing import Match, check_places
from rtsai.lab.plan_tests.director import Director, staged_match
from rtsai.lab.plan_tests.fields import EVENT_PREFIX, Expectation, PlanTest
from rtsai.lab.plan_tests.looking import Look, look, wanted
from rtsai.lab.plan_tests.reasons import reasons
from rtsai.lab.plan_tests.staging import Staged, stage
from rtsai.lab.plan_tests.world import World
from rtsai.lab.report.recorder import Recorder
from rtsai.skirmish.view.places import places_off_the_map

LOOK_SECONDS = 0.5
"""The time between two looks at the game."""
SYMPTOM_SECONDS = 10
"""The same for symptoms, which take longer to draw from a recording."""


@frozen
class Failure:
    problem: Problem
    reasons: tuple[NodeTrace, ...] = ()
    at: float | None = None
    """The moment of the match that shows it."""

    def __str__(self) -> str:
        nodes = (
            f"  {t.name}: {t.reason}" + f"  ({t.file}:{t.line})" * bool(t.line)
            for t in self.reasons
        )
        return "\n".join([str(self.problem), *nodes])


@define
class Verdict:
    test: PlanTest
    failures: list[Failure] = Factory(list)
    warnings: list[Problem] = Factory(list)
    seconds: float = 0.0
    """The match time at which it was decided."""
    report: Path | None = None


def run_test(
    test: PlanTest,
    given: Sources = Sources(),  # noqa: B008 (frozen)
    report: Callable[[Verdict], Path | None] | None = None,
) -> Verdict:
    """Its match is written to the file that `report` gives, and opens at the first failure."""
    verdict = Verdict(test)
    with ExitStack() as stack:
        try:
            staged = stage(test, given)
            verdict.warnings, expect = staged.warnings, staged.test.expect
            # Unless the test asks how it ends, a match goes on when a single team is left.
            endless = not any(expected.winner or expected.symptom for expected in expect)
            match = stack.enter_context(staged_match(staged.fixture, endless=endless))
            world, later = World(match), _load_later_plans(staged, match)
            watched = [world.ids[expected.faction] for expected in expect if expected.symptom]
            if report or watched:
                recorder = Recorder(match.ai, match.names, None if report else watched)
                world.recorder = stack.enter_context(recorder)
            verdict.failures = _play(staged.test, world, Director(world, staged.test.happen, later))
        except RtsaiError as error:
            problems = getattr(error, "problems", [test.origin.problem((), str(error))])
            return evolve(verdict, failures=list(map(Failure, problems)))
        verdict.seconds = match.game.clock()
        verdict.report = report(verdict) if report else None
        if verdict.report:
            moments = (failure.at for failure in verdict.failures)
            recorder.write_report(verdict.report, next(moments, None))
    return verdict


def _load_later_plans(staged: Staged, match: Match) -> dict[str, str]:
    """It gives the id under which each plan that `happen` names is played."""
    plans = {p.id: p for faction in match.game.factions() if (p := match.ai.plan(faction.id))}
    ids = {}
    for name, plan in staged.later_plans.items():
        while plans.setdefault(plan.id, plan) != plan:  # Two files may use one id.
            plan = evolve(plan, id=f"{plan.id}-2")
        ids[name] = plan.id
    if ids:
        check_places(staged.later_plans.values(), match.game)
        match.ai.reload(plans.values())
    if faults := list(places_off_the_map(staged.test, match.game.map_size())):
        raise DocumentError(staged.test.origin.problem(*fault) for fault in faults)
    return ids


def _play(test: PlanTest, world: World, director: Director) -> list[Failure]:
    """Play until every expectation is met or has failed. By then, all must have happened."""
    match, watches = world.match, [_Watch(expected, world) for expected in test.expect]
    while not all(watch.settled for watch in watches):
        now, over = round(match.game.clock(), 6), match.game.over()
        if failed := director.act():
            return [_failure(failed[0].origin, f"at {clock(now)}, {failed[1]}", now)]
        if not over:
            match.ai.update()
        for watch in watches:
            watch.check(now, over)
        if not over:
            match.advance()
    if failures := [watch.failure for watch in watches if watch.failure]:
        return failures
    cause = f"the match was over at {clock(now)}"
    if not match.game.over():
        cause = f"every expectation was met by {clock(now)}; give one `after`, to look beyond it"
    cause = f"this never happened, since {cause}"
    return [_failure(each.origin, cause, now) for each in director.left_out]


def _failure(origin: Located, cause: str, at: float, *traces: NodeTrace) -> Failure:
    return Failure(origin.problem((), cause), traces, at)


@define
class _Watch:
    """One expectation, until it is met or has failed."""

    expected: Expectation
    world: World
    settled: bool = False
    failure: Failure | None = None
    _events: list[Payload] = Factory(list)
    _next_look: float = 0.0
    _closest: tuple[Look, float] | None = None

    def __attrs_post_init__(self) -> None:
        if self.expected.event:
            self.world.match.ai.on(EVENT_PREFIX + self.expected.event_name, self._note)

    def _note(self, event: Payload) -> None:
        expected = self.expected
        if event["faction"] == self.world.ids[expected.faction] and event["at"] >= expected.after:
            self._events.append(event)
            self._next_look = 0.0

    def check(self, now: float, over: bool) -> None:
        expected = self.expected
        begins = expected.after if expected.at is None else expected.at
        last = now >= expected.deadline
        if self.settled or not (over or last or now >= max(begins, self._next_look)):
            return
        self._next_look = now + (SYMPTOM_SECONDS if expected.symptom else LOOK_SECONDS)
        try:
            cause = self._judge(seen := look(expected, self.world, self._events), now, last or over)
        except RtsaiError as error:
            self.settled, self.failure = True, _failure(expected.origin, str(error), now)
            return
        if now < begins:
            cause = f"the match was over at {clock(now)}, before this could be looked for"
        if cause:
            traces = self.world.match.ai.explain(self.world.ids[expected.faction])
            squads = self.world.squads(expected.faction, expected.squad) if expected.squad else []
            nodes = reasons(expected, traces, self.world.rules, [squad.name for squad in squads])
            at = now if seen.since is None else seen.since
            self.failure = _failure(expected.origin, cause, at, *nodes)
        self.settled = self.settled or last or over or bool(cause)

    def _judge(self, seen: Look, now: float, last: bool) -> str | None:
        """Why it has failed, if it has."""
        expected = self.expected
        instead = f"{wanted(expected)}\nbut at {clock(now)} {seen.seen}"
        if expected.not_before is not None and now < expected.not_before:
            if seen.holds:
                return f"expected not before {clock(expected.not_before)}: {instead}"
            if expected.by is None:
                return None
        if expected.by is not None:
            self.settled = seen.holds
            if self._closest is None or seen.miss < self._closest[0].miss:
                self._closest = seen, now
            closest, then = self._closest
            if closest.miss < seen.miss:
                instead += f"\nand at best, at {clock(then)}, {closest.seen}"
            return (
                f"expected by {clock(expected.by)}: {instead}" if last and not seen.holds else None
            )
        if seen.holds or expected.not_before is not None:
            return None
        word = "until" if expected.at is None else "at"
        return f"expected {word} {clock(expected.deadline)}: {instead}"
