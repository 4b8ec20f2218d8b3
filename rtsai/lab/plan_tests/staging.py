"""From a test to its match: the players and the game that it names, with every name checked."""

from pathlib import Path

from attrs import evolve, frozen

from rtsai.core.doubts import doubts
from rtsai.core.errors import RtsaiError
from rtsai.core.located import DocumentError, Problem, collecting
from rtsai.core.reader import Names, read
from rtsai.core.yamlfiles import SUFFIXES
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture
from rtsai.lab.match.story import Cue
from rtsai.lab.plan_tests.fields import Expectation, Happening, PlanTest
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.library import names_in
from rtsai.skirmish.plan.own_names import with_own_names
from rtsai.skirmish.plan.variables import variable_kind

EVENT_PREFIX = "rts.ai."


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
        plans=given.plans or [folder / path for path in test.plans],
        rules=given.rules or (folder / test.rules if test.rules else None),
        mods=given.mods or [folder / path for path in test.mods],
        races=given.races or ",".join(test.races) or None,
    )
    loaded = Players(sources, folder)
    map = str(folder / test.map) if test.map and test.map.lower().endswith(SUFFIXES) else test.map
    fixture = loaded.fixture(loaded.players(test.players), test.fog, map)
    later = {each.plan: _later_plan(each.plan, loaded) for each in test.happen if each.plan}
    plans = [*(player.plan for player in fixture.players if player.plan), *later.values()]
    test = _respelled(test, _names(loaded, fixture, plans))
    cues = (
        Cue(name.removeprefix("story."), value, each.at)
        for each in test.happen
        for name, value in each.story.items()
    )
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
    """A test may use the places, triggers and squads of any plan in its match."""
    on_map = fixture.map_data.get("places", ()) if isinstance(fixture.map_data, dict) else ()
    in_sandbox = fixture.host == DEFAULT_HOST or fixture.map_data is not None
    events = [event.removeprefix(EVENT_PREFIX) for event in EVENTS if event != "rts.ai.update"]
    return {
        **with_own_names(names_in(loaded.catalogue), plans, on_map if in_sandbox else None),
        "faction": [f"p{number}" for number in range(1, len(fixture.players) + 1)],
        "body": loaded.catalogue.ids("worker", "soldier", "building"),
        "event": [*events, *(EVENT_PREFIX + event for event in events)],
    }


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
