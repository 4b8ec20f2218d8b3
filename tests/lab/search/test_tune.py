"""The search, on a game of dice with a known law: each worker adds 4 points to the chance."""

import importlib.util
from random import Random

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.knobs import knobs_of
from rtsai.lab.search.tune import Budget, Search
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.worker import Outcome

pytestmark = pytest.mark.slow

SMALL = Budget(trials=14, games=2, proof=100)


def chance(plan):
    return 0.04 * plan.workers


@pytest.fixture
def seeds():
    """Those of the games played, in order."""
    return []


@pytest.fixture
def search(require, seeds):
    require(importlib.util.find_spec("optuna"), "the extra tune")
    loaded = Players(Sources())
    hard, idle = loaded.players(["hard", "bot:idle"])

    def dice(jobs):
        for number, job in enumerate(jobs):
            seeds.append(job.fixture.seed)
            [(seat, plan)] = [(n, p.plan) for n, p in enumerate(job.fixture.players) if p.plan]
            wins = Random(job.fixture.seed).random() < chance(plan)
            yield number, Outcome(seat if wins else 1 - seat, 60, "")

    def run(target=None, budget=None, pins=(), bounds=(), results=None):
        return Search(
            plan=hard.plan,
            knobs=knobs_of(hard.plan, pins, bounds),
            opponents=[idle],
            target=target,
            budget=budget or Budget(),
            seed=0,
            referee=Referee(Terms(loaded), dice, results or Results()),
        ).run()

    return run


def test_it_finds_a_plan_that_scores_the_target_and_leaves_pinned_fields(search):
    plan, result = search(0.3, pins=["waves"], bounds=["workers=0..25"])
    assert chance(plan) == pytest.approx(0.3, abs=0.1)
    assert result["score"] == pytest.approx(0.3, abs=0.1)
    assert (plan.waves[0].at, plan.waves[0].size) == (160, 5)
    assert {"field": "workers", "from": 14, "to": plan.workers} in result["changes"]


def test_without_a_target_it_beats_the_original(search):
    assert search()[0].workers > 20


def test_the_score_comes_from_seeds_that_the_search_never_saw(search, seeds):
    _, result = search(budget=SMALL)
    searched, scored = set(seeds[:-100]), set(seeds[-100:])
    assert (result["games"], len(scored), searched & scored) == (100, 100, set())
    assert result["scoreSeeds"] == [min(scored), max(scored)]


def test_it_resumes_from_its_stored_games(search, seeds, tmp_path):
    path = tmp_path / "games.jsonl"
    whole = search(budget=SMALL, results=Results(path))
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:26]))
    seeds.clear()
    assert search(budget=SMALL, results=Results(path)) == whole
    assert len(seeds) == len(lines) - 26


def test_bounds_that_allow_no_plan_are_refused(search):
    with pytest.raises(RtsaiError, match="times must increase"):
        search(bounds=["waves.at=60..60"])


def test_a_target_that_one_trial_passed_by_luck_is_missed_and_no_more(require):
    require(importlib.util.find_spec("optuna"), "the extra tune")
    loaded = Players(Sources())
    hard, idle = loaded.players(["hard", "bot:idle"])

    def beginners_luck(jobs):
        for number, job in enumerate(jobs):
            [(seat, plan)] = [(n, p.plan) for n, p in enumerate(job.fixture.players) if p.plan]
            wins = plan == hard.plan and job.fixture.seed < SMALL.games
            yield number, Outcome(seat if wins else 1 - seat, 60, "")

    _, result = Search(
        plan=hard.plan,
        knobs=knobs_of(hard.plan),
        opponents=[idle],
        target=0.9,
        budget=SMALL,
        seed=0,
        referee=Referee(Terms(loaded), beginners_luck, Results()),
    ).run()
    assert (result["score"], result["games"]) == (0, 100)
