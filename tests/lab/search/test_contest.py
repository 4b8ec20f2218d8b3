"""How a search spends its games. Each game here is a draw, and is only noted."""

import warnings
from collections import Counter

import pytest

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.contest import Contest, Entrant
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.worker import Outcome


def draws(jobs):
    return ((number, Outcome(None, 60, "")) for number in range(len(jobs)))


@pytest.fixture
def played():
    """The games of one plan against two rivals on two maps."""
    loaded = Players(Sources())
    hard, *rivals = loaded.players(["hard", "easy", "normal"])

    def play(games, final=False):
        contest = Contest(Referee(Terms(loaded, ["arena", "duel"]), draws, Results()), seed=0)
        entrant = Entrant(None, hard.plan)
        if final:
            entrant = contest.measured(entrant, rivals, contest.fresh(games))
        else:
            contest.play([entrant], rivals, contest.fresh(games))
        return [game for game, _ in entrant.played]

    return play


def test_a_plan_meets_each_rival_on_each_map_from_each_seat(played):
    met = Counter((game.opponent.label, game.job.fixture.map, game.seat) for game in played(16))
    assert list(met.values()) == [2] * 8


def test_even_one_game_against_each_rival_sees_both_maps(played):
    assert {game.job.fixture.map for game in played(2)} == {"arena", "duel"}


def test_only_a_search_stops_games_that_are_decided(played):
    assert all(game.job.judged for game in played(4))
    assert not any(game.job.judged for game in played(4, final=True))


def test_a_plan_plays_each_race_from_each_seat():
    terms = Terms.for_comparing(Sources("isles"), None, None, None)
    hard, easy = terms.loaded.players(["hard", "easy"])
    contest, entrant = Contest(Referee(terms, draws, Results()), seed=0), Entrant(None, hard.plan)
    contest.play([entrant], [easy], contest.fresh(4))
    assert len({(game.seat, game.job.fixture.races) for game, _ in entrant.played}) == 4


def test_an_optuna_that_calls_our_sampler_experimental_is_not_heard(monkeypatch, recwarn):
    optuna = pytest.importorskip("optuna")

    def sampler(**_):
        warnings.warn("multivariate", optuna.exceptions.ExperimentalWarning, stacklevel=1)
        return optuna.samplers.RandomSampler()

    monkeypatch.setattr(optuna.samplers, "TPESampler", sampler)
    Contest(None, seed=0).study([])
    assert not [each for each in recwarn if each.category is optuna.exceptions.ExperimentalWarning]
