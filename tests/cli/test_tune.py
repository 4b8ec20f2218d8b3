import importlib.util

import pytest

from rtsai import load_plans

pytestmark = pytest.mark.slow

# A game that is decided at once, by a known law: each worker that the plan asks for adds 4 points
# to its chance. The opponent must be `bot:idle`.
DICE = """
    import random
    from rtsai.lab import match
    begin = match.Match.__init__
    def peek(self, fixture, *rest):
        [make.plan] = [player.plan for player in fixture.players if player.plan]
        begin(self, fixture, *rest)
    match.Match.__init__ = peek

    class make(Sandbox):
        def __init__(self, setup):
            super().__init__(setup)
            self.setup = setup
        def over(self): return True
        def winner(self):
            with open("played", "a") as log: print(self.setup.seed, self.plan.workers, file=log)
            wins = random.Random(self.setup.seed).random() < 0.04 * self.plan.workers
            return next(seat.faction for seat in self.setup.seats if bool(seat.ai) == wins)
"""


@pytest.fixture
def tune(require, ask, own_host):
    require(importlib.util.find_spec("optuna"), "the extra tune")
    game = ("--against", "bot:idle", "--host", own_host(DICE), "--map", "arena", "--jobs", 2)
    return lambda *words: ask("tune", "hard", *game, "-o", "medium.yaml", *words)


def test_it_finds_the_plan_that_scores_the_target(tune, folder):
    result = tune("--target", 0.3, "--bound", "workers=0..25", "--pin", "waves")
    [tuned] = load_plans(folder / "medium.yaml")
    assert 0.04 * tuned.workers == pytest.approx(0.3, abs=0.11)
    assert result["score"] == pytest.approx(0.3, abs=0.15)
    assert (tuned.id, tuned.waves[0].at, tuned.waves[0].size) == ("medium", 160, 5)
    assert (folder / "medium.yaml").read_text().count("#") > 2


def test_without_a_target_it_beats_the_original(tune):
    assert tune("--trials", 12, "--proof", 100)["plan"]["workers"] > 20


def test_the_score_comes_from_100_games_on_seeds_that_the_search_never_saw(tune, folder):
    result = tune("--trials", 8, "--games", 2, "--proof", 100)
    seeds = [int(line.split()[0]) for line in (folder / "played").read_text().splitlines()]
    searched, scored = set(seeds[:-100]), set(seeds[-100:])
    assert (result["games"], len(scored), searched & scored) == (100, 100, set())


def test_it_resumes_from_its_stored_games(tune, folder):
    words = ("--trials", 14, "--games", 2, "--proof", 100, "--results", "games.jsonl")
    whole = tune(*words)
    lines = (folder / "games.jsonl").read_text().splitlines(keepends=True)
    (folder / "games.jsonl").write_text("".join(lines[:26]))
    (folder / "played").write_text("")
    assert tune(*words) == whole
    assert len((folder / "played").read_text().splitlines()) == len(lines) - 26


def test_bounds_that_allow_no_plan_are_refused(require, rtsai):
    require(importlib.util.find_spec("optuna"), "the extra tune")
    words = ("tune", "hard", "--against", "easy", "-o", "x.yaml", "--bound", "waves.at=60..60")
    assert "times must increase" in rtsai(*words, status=1).stderr
