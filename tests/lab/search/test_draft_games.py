"""How a draft spends its games. No game is played: the test names each winner."""

from random import Random

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.contest import Contest
from rtsai.lab.search.draft import Draft, improved
from rtsai.lab.search.ploys import Arsenal
from rtsai.lab.search.probe import Ploys
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.worker import Outcome
from rtsai.skirmish.host.rules import Rules

pytest.importorskip("optuna")


def test_races_meet_each_other_and_levels_that_do_not_differ_are_weakened():
    terms, met = Terms(Players(Sources("isles")), [None]), set()

    def south_wins(jobs):
        for number, job in enumerate(jobs):
            met.add(tuple(sorted(job.fixture.races)))
            yield number, Outcome(job.fixture.races.index("south"), 60, "")

    contest = Contest(Referee(terms, south_wins, Results()), seed=0)
    draft, _ = improved(contest, [], games=120)
    assert met == {("north", "south")}
    assert all(new < usual for new, usual in zip(draft.skills, Draft().skills, strict=True))
    assert sorted(draft.skills, reverse=True) == list(draft.skills)


def test_a_temper_that_wins_is_written_with_its_reason():
    terms = Terms(Players(Sources()), [None])

    def caution_wins(jobs):
        for number, job in enumerate(jobs):
            tempers = [str(p.plan.document().get("trees")) for p in job.fixture.players]
            yield number, Outcome(next((n for n in (0, 1) if "1.4" in tempers[n]), None), 60, "")

    draft, _ = improved(Contest(Referee(terms, caution_wins, Results()), seed=0), [], games=120)
    assert "with: {caution: 1.4}}  # This did best in play" in draft.sheets()[0].text()


def tossed(host):
    """A contest whose games a coin decides."""
    terms, coin = Terms(Players(Sources(host)), [None]), Random(0)

    def toss(jobs):
        return ((number, Outcome(coin.randrange(2), 60, "")) for number in range(len(jobs)))

    return Contest(Referee(terms, toss, Results()), seed=0)


@pytest.mark.parametrize(
    ("host", "games"), [("sandbox", 10), ("sandbox", 20), ("sandbox", 150), ("isles", 15)]
)
def test_a_draft_plays_no_more_games_than_it_is_given(host, games):
    improved(contest := tossed(host), [], games)
    assert games / 2 <= contest.games <= games


def test_too_few_games_to_measure_each_race_are_refused():
    with pytest.raises(RtsaiError, match="at least 10"):
        improved(tossed("isles"), [], 9)


@pytest.mark.parametrize("games", [10, 45])
def test_a_probe_plays_no_more_games_than_it_is_given(games):
    contest = tossed("sandbox")
    loaded = contest.referee.terms.loaded
    Ploys(Arsenal.of(Rules(loaded.catalogue), None)).best(contest, *loaded.players(["hard"]), games)
    assert games / 2 <= contest.games <= games
