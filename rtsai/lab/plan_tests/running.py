"""Playing one test, and telling how it went."""

from collections import deque
from collections.abc import Callable
from contextlib import ExitStack
from operator import attrgetter
from pathlib import Path

from attrs import Factory, define, evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.core.events import Payload
from rtsai.core.located import DocumentError, Located, Problem
from rtsai.core.scalars import clock
from rtsai.core.tree import NodeTrace
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.hosts.game import Game, Setup
from rtsai.hosts.sandbox import Scenario
from rtsai.lab.match.players import Sources
from rtsai.lab.match.playing import Match, check_places
from rtsai.lab.plan_tests.fields import EVENT_PREFIX, Expectation, PlanTest
from rtsai.lab.plan_tests.looking import Look, look, wanted
from rtsai.lab.plan_tests.reasons import reasons
from rtsai.lab.plan_tests.staging import Staged, stage
from rtsai.lab.plan_tests.world import World
from rtsai.skirmish.view.places import places_off_the_map

LOOK_SECONDS = 0.5
"""The time between two looks at the game."""


@frozen
class Failure:
    problem: Problem
    reasons: tuple[NodeTrace, ...] = ()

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
    report: Callable[[], Path] | None = None,
) -> Verdict:
    """If it fails, its match is written to the file that `report` gives."""
    verdict = Verdict(test)
    with ExitStack() as stack:
        try:
            staged = stage(test, given)
            verdict.warnings = staged.warnings
            world = _start(staged, stack)
            if report:
                from rtsai.lab.report.recorder import Recorder

                recorder = stack.enter_context(Recorder(world.match.ai, world.match.names))
            verdict.failures = _play(staged.test, world)
        except RtsaiError as error:
            problems = getattr(error, "problems", [test.origin.problem((), str(error))])
            return evolve(verdict, failures=list(map(Failure, problems)))
        verdict.seconds = world.match.game.clock()
        if report and verdict.failures:
            verdict.report = report()
            recorder.write_report(verdict.report)
    return verdict


def _start(staged: Staged, stack: ExitStack) -> World:
    def scenario(setup: Setup) -> Game:
        """Unless the test asks who wins, its match goes on when a single team is left."""
        endless = not any(expected.winner for expected in staged.test.expect)
        return Scenario(
            seats=setup.seats,
            rules=setup.rules,
            fog=setup.fog,
            seed=setup.seed,
            endless=endless,
            map=setup.map_data or setup.map,
        )

    start = scenario if staged.fixture.host == DEFAULT_HOST else None
    match = stack.enter_context(Match(staged.fixture, start=start))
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
    return World(match, ids)


def _play(test: PlanTest, world: World) -> list[Failure]:
    """Play until every expectation is met or has failed. By then, all must have happened."""
    match, coming = world.match, deque(sorted(test.happen, key=attrgetter("at")))
    watches = [_Watch(expected, world) for expected in test.expect]
    while not all(watch.settled for watch in watches):
        now, over = round(match.game.clock(), 6), match.game.over()
        while coming and coming[0].at <= now:
            happening = coming.popleft()
            try:
                world.carry_out(happening)
            except RtsaiError as error:
                return [_failure(happening.origin, f"at {clock(now)}, {error}")]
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
    return [_failure(each.origin, f"this never happened, since {cause}") for each in coming]


def _failure(origin: Located, cause: str, *traces: NodeTrace) -> Failure:
    return Failure(origin.problem((), cause), traces)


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
        self._next_look = now + LOOK_SECONDS
        try:
            cause = self._judge(look(expected, self.world, self._events), now, last or over)
        except RtsaiError as error:
            self.settled, self.failure = True, _failure(expected.origin, str(error))
            return
        if now < begins:
            cause = f"the match was over at {clock(now)}, before this could be looked for"
        if cause:
            traces = self.world.match.ai.explain(self.world.ids[expected.faction])
            self.failure = _failure(
                expected.origin, cause, *reasons(expected, traces, self.world.rules)
            )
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
