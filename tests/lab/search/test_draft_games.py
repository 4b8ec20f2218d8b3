"""How a draft spends its games. No game is played: the test names each winner."""

from random import Random

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.contest import Contest
from rtsai.lab.search.draft import Draft, improved
from rtsai.lab.search.probe import Ploys
from rtsai.lab.search.survey.hosts import surveyed
from rtsai.lab.search.writing.levels import LEVELS
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.worker import Outcome

pytest.importorskip("optuna")


def test_races_meet_each_other_and_are_weakened_alike():
    terms, met = Terms(Players(Sources("isles")), [None]), set()

    def south_wins(jobs):
        for number, job in enumerate(jobs):
            met.add(tuple(sorted(job.fixture.races)))
            yield number, Outcome(job.fixture.races.index("south"), 60, "")

    contest = Contest(Referee(terms, south_wins, Results()), seed=0)
    (north, south), _ = improved(list(map(Draft.quick, surveyed(terms))), contest, [], games=120)
    assert met == {("north", "south")}
    assert north.levels == south.levels
    assert north.levels[0].effort < LEVELS[0].effort


def test_a_level_whose_army_cannot_shrink_attacks_later():
    [survey] = surveyed(Terms(Players(Sources("sandbox")), [None]))
    expert = Draft.quick(survey).expert
    [weak], [weaker] = (LEVELS[-1].weakened(n).sheet(expert).plan.strikes for n in (10, 11))
    assert weaker.size == weak.size
    assert weaker.when[0].value > weak.when[0].value


def tossed(host):
    """A contest whose games a coin decides, and the surveys of its game."""
    terms, coin = Terms(Players(Sources(host)), [None]), Random(0)

    def toss(jobs):
        return ((number, Outcome(coin.randrange(2), 60, "")) for number in range(len(jobs)))

    return Contest(Referee(terms, toss, Results()), seed=0), surveyed(terms)


@pytest.mark.parametrize(
    ("host", "games"), [("sandbox", 10), ("sandbox", 20), ("sandbox", 150), ("isles", 15)]
)
def test_a_draft_plays_no_more_games_than_it_is_given(host, games):
    contest, surveys = tossed(host)
    improved(list(map(Draft.quick, surveys)), contest, [], games)
    assert games / 2 <= contest.games <= games


def test_too_few_games_to_measure_each_race_are_refused():
    contest, surveys = tossed("isles")
    with pytest.raises(RtsaiError, match="at least 10"):
        improved(list(map(Draft.quick, surveys)), contest, [], 9)


@pytest.mark.parametrize("games", [10, 45])
def test_a_probe_plays_no_more_games_than_it_is_given(games):
    contest, [survey] = tossed("sandbox")
    Ploys(survey).best(contest, contest.referee.terms.loaded.players(["hard"])[0], games)
    assert games / 2 <= contest.games <= games
