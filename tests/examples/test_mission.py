"""The campaign mission in docs/examples/mission."""

import json
import random
import shutil
from pathlib import Path

import pytest
from attrs import evolve

from rtsai.lab.documents.checking import check
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.lab.match.saves import resume_match, save_match
from rtsai.lab.match.story import Cue
from rtsai.lab.plan_tests.files import load_tests
from rtsai.lab.plan_tests.running import run_test

MISSION = Path(__file__).parents[2] / "docs/examples/mission"
TESTS = load_tests(MISSION / "mission.test.yaml")
CUTS = [
    ("warlord", "wavesAfter: alerted", "sleeps"),
    ("warlord", ", when: since.alerted >= 0", "sleeps"),
    ("warlord", "when: since.alerted >= 0:10", "sleeps"),
    ("warlord", "when: since.alerted >= 0:40", "sleeps"),
    ("friend", "waves: false", "sleeps"),
    ("warlord", "refill: true", "holds the gate"),
    ("warlord", "[36, 20], ", "patrol"),
    ("warlord", " or near.gate.enemy >= 3", "wake him"),
    ("warlord", "story.hornBlown or ", "both passes"),
    ("warlord", "- {move: north}", "both passes"),
    ("warlord", "- {move: south}", "both passes"),
    ("warlord", "- {attack: enemy, targets: worker}", "both passes"),
    ("warlord", "againAfter: 3:00", "both passes"),
    ("warlord", "waves: [{at: 4:00, size: 6}]", "both passes"),
    ("friend", "defend: true", "ally defends"),
    ("friend", "join: true", "ally joins"),
    ("gentle", "squads.units: 0.5", "gentle"),
    ("gentle", "waves.at: 1.5", "gentle"),
    ("fair", "waveCap: 8", "fair"),
    ("cruel", "squads.units: 2", "cruel"),
]


@pytest.mark.slow
@pytest.mark.parametrize("test", TESTS, ids=lambda test: test.title)
def test_its_tests_pass(test):
    verdict = run_test(test)
    assert (list(map(str, verdict.failures)), verdict.warnings) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(("plan", "line", "test"), CUTS)
def test_a_test_fails_without_its_line_of_the_plan(tmp_path, plan, line, test):
    folder = shutil.copytree(MISSION, tmp_path / "mission")
    file = folder / f"plans/{plan}.yaml"
    assert line in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(line, ""))
    [cut] = [each for each in load_tests(folder / "mission.test.yaml") if test in each.title]
    failures = run_test(cut).failures
    assert failures
    cause = "no plan or hook of this match reads it" if "story." in line else "expected"
    assert all(failure.problem.message.startswith(cause) for failure in failures)


def test_every_test_has_such_a_line():
    assert [t.title for t in TESTS if not any(test in t.title for _, _, test in CUTS)] == []


def test_it_is_checked_without_a_warning():
    names = [str(MISSION), str(MISSION / "plans")]
    assert check(names, Players(Sources())).warnings == []


@pytest.mark.slow
def test_saved_and_loaded_at_random_moments_it_ends_the_same(tmp_path):
    loaded = Players(Sources(plans=[MISSION / "plans"]))
    players = loaded.players(["friend", "friend", "warlord+cruel"])
    fixture = loaded.fixture(players, True, str(MISSION / "valley.yaml"))
    fixture = evolve(fixture, teams=(1, 1, 2), story=(Cue("hornBlown", True, 20),))
    whole, match = Match(fixture, minutes=6), Match(fixture, minutes=6)
    whole.run()
    for moment in sorted(random.Random(0).sample(range(1, 1400), 12)):
        while match.game.clock() < moment / 4:
            match.step()
        save_match(match, tmp_path / "match.json")
        match = resume_match(tmp_path / "match.json", 6, None, ())
    match.run()
    assert json.dumps(match.result()) == json.dumps(whole.result())
    assert any(event["event"] == "rts.ai.defend" for event in whole.events)
