"""From a test to its match: the players and the game that it names, with every name checked."""

from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.doubts import doubts
from rtsai.core.errors import RtsaiError
from rtsai.core.located import DocumentError, FieldPath, Problem, collecting
from rtsai.core.reader import Names, read
from rtsai.core.yamlfiles import SUFFIXES
from rtsai.hosts.engines import DEFAULT_HOST, node_types
from rtsai.lab.match.plan_names import signal_names, squads_of_tests, variant_names
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture
from rtsai.lab.match.story import Cue
from rtsai.lab.plan_tests.fields import EVENT_PREFIX, Expectation, Happening, PlanTest
from rtsai.lab.plan_tests.payloads import payload_faults
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.names import with_own_names
from rtsai.skirmish.tree.variables import variable_kind


@frozen
class Staged:
    test: PlanTest
    """With its names in the game's spelling."""
    fixture: Fixture
    later_plans: dict[str, Plan]
    """Those that `happen` changes to, by the names that it gives them."""
    inputs: list[Path]
    warnings: list[Problem]


def stage(test: PlanTest, given: Sources) -> Staged:
    """What is `given` on the command line comes before what the test says."""
    try:
        return _staged(test, given)
    except DocumentError:
        raise
    except RtsaiError as error:
        raise DocumentError([test.origin.problem((), str(error))]) from None


def _staged(test: PlanTest, given: Sources) -> Staged:
    file = Path(test.origin.place.file)
    folder = file.parent
    sources = evolve(
        given,
        host=test.host if test.host and given.host == DEFAULT_HOST else given.host,
        plans=given.plans or [folder / path for path in test.plans],
        rules=given.rules or (folder / test.rules if test.rules else None),
        mods=given.mods or [folder / path for path in test.mods],
        races=given.races or ",".join(test.races) or None,
    )
    loaded = Players(sources, folder)
    map = str(folder / test.map) if test.map and test.map.lower().endswith(SUFFIXES) else test.map
    fixture = loaded.fixture(loaded.players(test.players), test.fog, map)
    later = {each.plan: _later_plan(each.plan, loaded) for each in test.happen if each.plan}
    names = _names(loaded, fixture, [*fixture.plans, *later.values()])
    test = _respelled(test, names)
    problems: list[Problem] = []
    for index, expected in enumerate(test.expect):
        seat = expected.faction
        plans = fixture.players[int(seat[1:]) - 1].plans
        plans += (later[each.plan] for each in test.happen if each.plan and each.faction == seat)
        with collecting(problems):
            _check_for_faction(expected, ("expect", index), plans, names, loaded)
    cues = []
    for index, each in enumerate(test.happen):
        for key, value in each.story.items():
            cues.append(Cue(key.removeprefix("story."), value, each.at))
            if cause := fixture.why_unread(cues[-1], *later.values()):
                problems.append(test.origin.problem(("happen", index, "story", key), cause))
    if problems:
        raise DocumentError(problems)
    doubted = [test.origin.problem(*doubt) for doubt in doubts(test, test.origin, variable_kind)]
    return Staged(
        test,
        evolve(fixture, teams=test.teams, seed=test.seed, story=tuple(cues)),
        later,
        [file, *loaded.inputs(map)],
        [*loaded.warnings, *doubted],
    )


def _later_plan(name: str, loaded: Players) -> Plan:
    [player] = loaded.players([name])
    if player.plan is None:
        raise RtsaiError(f"a faction can change to a plan, and {name} is none")
    return player.plan


def _names(loaded: Players, fixture: Fixture, plans: list[Plan]) -> Names:
    """Those of the game, and of every plan in the match."""
    on_map = fixture.map_data.get("places", ()) if isinstance(fixture.map_data, dict) else ()
    in_sandbox = fixture.host == DEFAULT_HOST or fixture.map_data is not None
    events = [event.removeprefix(EVENT_PREFIX) for event in EVENTS if event != "rts.ai.update"]
    return {
        **with_own_names(loaded.catalogue, plans, on_map if in_sandbox else None),
        "faction": [f"p{number}" for number in range(1, len(fixture.players) + 1)],
        "squad": squads_of_tests(plans),
        "body": loaded.catalogue.ids("worker", "soldier", "building"),
        "event": [*events, *(EVENT_PREFIX + event for event in events)],
    }


def _check_for_faction(
    expected: Expectation, path: FieldPath, plans: list[Plan], names: Names, loaded: Players
) -> None:
    """What only another faction's plan has would never be seen, so `atMost: 0` could not fail."""
    seat, origin = expected.faction, expected.origin
    if (expected.event or expected.squad) and not plans:
        cause = f"{seat} is not played by a plan, so it has no events or squads; give `faction`"
        raise DocumentError([Problem(origin.place, path, cause)])
    own = {**names, **with_own_names(loaded.catalogue, plans, names.get("place"))}
    try:
        read(Expectation, origin, own | {"squad": squads_of_tests(plans)}, path)
    except DocumentError as error:
        problems = (evolve(p, message=f"{p.message} (for {seat})") for p in error.problems)
        raise DocumentError(problems) from None
    own |= {
        "variant": variant_names(plans),
        "signal": signal_names(plans),
        "plan": [plan.id for plan in plans],
        "node": node_types(loaded.sources.host),
        "built type": loaded.catalogue.ids("building", "research"),
    }
    if faults := list(payload_faults(expected, own)):
        raise DocumentError(Problem(origin.place_of(*at), (*path, *at), why) for at, why in faults)


def _respelled(test: PlanTest, names: Names) -> PlanTest:
    problems: list[Problem] = []
    happen, expect = [], []
    for index, happening in enumerate(test.happen):
        with collecting(problems):
            happen.append(read(Happening, happening.origin, names, ("happen", index)))
    for index, expectation in enumerate(test.expect):
        with collecting(problems):
            expect.append(read(Expectation, expectation.origin, names, ("expect", index)))
    if problems:
        raise DocumentError(problems)
    return evolve(test, happen=tuple(happen), expect=tuple(expect))
