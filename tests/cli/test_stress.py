"""`rtsai stress` finds a planted fault, cuts its match down, and writes a test that fails."""

from pathlib import Path

import pytest

from rtsai.core.dice import Dice
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.plan_tests.director import Director, staged_match
from rtsai.lab.plan_tests.world import World
from rtsai.lab.stress.hunt import Trial, draw
from rtsai.lab.stress.mishaps import MISHAPS, Stage
from rtsai.lab.tournament.schedule import Terms

QUICK = ("--games", 1, "--minutes", 2, "--jobs", 1, "--against", "bot:idle")
LAZY = "id: lazy\nname: Lazy\nthink: 2\ntree: {each: [%s{want: {worker: 6}}]}\n"


def test_a_symptom_becomes_a_test_that_fails_until_the_plan_is_mended(rtsai, ask):
    Path("lazy.yaml").write_text(LAZY % "")
    result = ask("stress", "lazy.yaml", *QUICK[2:], "--games", 3, "-o", "found/today")
    symptom = result["symptoms"][0]
    assert (result["matches"], symptom["kind"], symptom["mishaps"]) == (3, "idle", [])
    assert Path(symptom["report"]).exists()
    assert "has no `Gather`" in rtsai("test", symptom["test"], status=1).stdout
    Path("lazy.yaml").write_text(LAZY % "{use: Gather}, ")
    rtsai("test", "found")
    assert "in 0 of 1 match." in rtsai("stress", "lazy.yaml", *QUICK, "--mishaps", 0).stdout
    assert not Path("stress").exists()


def test_a_test_that_has_been_edited_is_not_replaced_without_force(rtsai, ask):
    Path("lazy.yaml").write_text(LAZY % "")
    words = "stress", "lazy.yaml", *QUICK, "--mishaps", 0, "--results", "games.jsonl"
    test = Path(ask(*words)["symptoms"][0]["test"])
    rtsai(*words)
    test.write_text(edited := test.read_text() + "# Mine now.\n")
    assert "--force" in rtsai(*words, status=1).output
    assert test.read_text() == edited
    rtsai(*words, "--force")
    assert test.read_text() != edited


@pytest.mark.parametrize("host", ["sandbox", "isles"])
def test_every_mishap_can_be_done_to_a_game(host):
    loaded = Players(Sources(host))
    fixture = loaded.fixture(loaded.players(["easy", "bot:idle"]))
    with staged_match(fixture, endless=True) as match:
        mishaps = Stage(match.game, Dice("all")).draw(len(MISHAPS), 0)
        assert len(mishaps) == len(MISHAPS) - 1  # Neither game has a tower.
        director = Director(World(match), Trial(fixture, tuple(mishaps), 60).job.happen)
        before = len(match.game.entities("p2"))
        while match.game.clock() < 32:
            assert director.act() is None
            match.step()
        assert len(match.game.entities("p2")) != before


def test_the_matches_vary_in_map_fog_and_teams():
    loaded = Players(Sources())
    players = loaded.players(["easy"])
    fixtures = [draw(Terms(loaded), players[0], players, seed).fixture for seed in range(24)]
    assert {fixture.teams for fixture in fixtures} == {(1, 2), (1, 2, 3), (1, 2, 1, 2)}
    assert {fixture.fog for fixture in fixtures} == {True, False}
    assert len({fixture.map for fixture in fixtures}) >= 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "host", "games"),
    [("expert", "sandbox", 14), ("expert", "isles", 4), ("easy", "sandbox", 6)],
)
def test_the_shipped_plans_bear_stress(ask, plan, host, games):
    """Any change plays other matches, and one in some dozens shows a lesser symptom."""
    result = ask("stress", plan, "--host", host, "--games", games, "--jobs", 1)
    kinds = {symptom["kind"] for symptom in result["symptoms"]}
    assert kinds.isdisjoint({"stuck", "unfinished"}), result
    assert plan == "easy" or result["withSymptoms"] <= 1, result
