"""How a draft spaces its difficulties. No game is played: the test names each winner."""

import pytest

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.contest import Contest
from rtsai.lab.search.draft import Draft, improved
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
    (north, south), _ = improved(list(map(Draft.quick, surveyed(terms))), contest, [], games=4)
    assert met == {("north", "south")}
    assert north.levels == south.levels
    assert north.levels[0].effort < LEVELS[0].effort


def test_a_level_whose_army_cannot_shrink_attacks_later():
    [survey] = surveyed(Terms(Players(Sources("sandbox")), [None]))
    expert = Draft.quick(survey).expert
    [weak], [weaker] = (LEVELS[-1].weakened(n).sheet(expert).plan.strikes for n in (10, 11))
    assert weaker.size == weak.size
    assert weaker.when[0].value > weak.when[0].value
