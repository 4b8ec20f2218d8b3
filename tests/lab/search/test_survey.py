"""What a draft works out from the sandbox's catalogue."""

import pytest
from attrs import evolve

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.search.probe import Ploys
from rtsai.lab.search.survey.hosts import surveyed
from rtsai.lab.search.survey.survey import Survey
from rtsai.lab.tournament.schedule import Terms


@pytest.fixture(scope="module")
def survey():
    return surveyed(Terms(Players(Sources())))[0]


def test_dear_buildings_leave_fewer_workers_worth_having(survey):
    catalogue = survey.rules.catalogue
    producers = {survey.producer(id) for id in survey.fighters}
    types = [
        evolve(kind, cost={item: 20 * n for item, n in kind.cost.items()})
        if kind.id in producers
        else kind
        for kind in catalogue.types
    ]
    assert Survey(evolve(catalogue, types=types), survey.start).workers < survey.workers


def test_the_usual_rushes_are_of_different_early_types_on_a_small_economy(survey):
    rushes = [player.plan for player in Ploys(survey).rushes()]
    assert len(rushes) == 2
    assert rushes[0] != rushes[1]
    assert all(plan.workers < survey.workers / 2 for plan in rushes)
