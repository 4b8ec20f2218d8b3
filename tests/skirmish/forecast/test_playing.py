from math import inf

import pytest
from attrs import evolve

from rtsai.skirmish.economy.prices import Takings
from rtsai.skirmish.forecast.model import Course, Economy, Product, Purchase, Training
from rtsai.skirmish.forecast.playing import play

CAMP = Purchase("camp", 100, 20)
SERF = Product("serf", "keep", 50, 10, 1, 0, 1, 0, frozenset(["keep"]), None)
PIKE = Product("pike", "camp", 60, 15, 1, 10, 0, 1, frozenset(["camp"]), None)
START = Economy(
    now=100,
    funds=0,
    trickle=0,
    workers=4,
    helpers=0,
    places=inf,
    left=inf,
    room=inf,
    soldiers=0,
    strength=0,
    guard=0,
    training=Training(),
    have={"keep": 1, "camp": 1},
    rising=[],
    hires=[SERF],
    troops=[PIKE],
)


def soldiers(seconds=120, course=None, **changes):
    return play(evolve(START, **changes), course or Course(0), seconds).soldiers.at(100 + seconds)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, 7),
        ({"workers": 2}, 3.5),
        ({"workers": 40}, 7),
        ({"workers": 40, "have": {"camp": 3}}, 21),
        ({"workers": 40, "places": 2}, 3.5),
        ({"workers": 0, "trickle": 2}, 3.5),
        ({"left": 120}, 2),
        ({"room": 3}, 3),
        ({"have": {"keep": 1}}, 0),
        ({"have": {"keep": 1}, "rising": [(60, CAMP)]}, 3),
        ({"troops": [PIKE._replace(most=1 / 35)]}, 3),
        ({"training": Training(soldiers=1)}, 8),
    ],
)
def test_an_army_grows_as_fast_as_the_scarcest_thing_allows(changes, expected):
    assert soldiers(**changes) == pytest.approx(expected, rel=0.02)


def test_workers_cost_soldiers_soon_and_give_more_later():
    def with_workers(count, seconds):
        return soldiers(seconds, Course(count), have={"keep": 1, "camp": 4})

    assert with_workers(10, 60) < with_workers(4, 60)
    assert with_workers(10, 300) > 1.5 * with_workers(4, 300)


def test_a_purchase_is_saved_for_and_built_before_it_trains():
    bought = soldiers(course=Course(0, [CAMP]), have={"keep": 1})
    assert bought == pytest.approx((120 - 25 - 20 - 15) / 15, rel=0.05)


def test_research_strengthens_the_whole_army_once_it_is_finished():
    blades = Purchase("blades", 0, 60, might=1.5)
    future = play(evolve(START, strength=100, troops=[]), Course(0, [blades]), 120)
    assert (future.strength.at(150), future.strength.at(170)) == (100, 150)


def test_a_surplus_buys_a_producer_and_a_passing_windfall_does_not():
    troops = [PIKE._replace(hall=CAMP)]
    rich, lucky = (evolve(START, funds=200, workers=n, troops=troops) for n in (20, 3))
    assert [play(each, Course(0), 300).surplus for each in (rich, lucky)] == ["camp", None]


def test_calling_workers_soldiers_adds_nothing_to_the_defence():
    economy = evolve(START, hires=[SERF._replace(strength=5)], troops=[])
    usual, armed = (play(economy, Course(1, militia=it), 60) for it in (False, True))
    assert (armed.strength.at(100), usual.strength.at(100)) == (15, 0)
    assert armed.at_home.at(100) == pytest.approx(usual.at_home.at(100))


def test_a_gatherers_rate_is_measured_and_falls_when_deliveries_stop():
    takings = Takings(staff=3)
    for second in range(1, 61):
        takings.add(10 * (second % 4 == 0), 1, 3)
    assert takings.rate == pytest.approx(10 / 12)
    takings.add(0, 60, 3)
    assert takings.rate < 0.5
