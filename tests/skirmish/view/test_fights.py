"""The predicted outcome of a fight, and where it is dangerous."""

import runpy
from pathlib import Path

import pytest

from rtsai import Entity
from rtsai.core.geometry import Point
from rtsai.hosts.sandbox import DEFAULT_RULES, ENGINE, read_rules
from rtsai.skirmish import nodes
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.fights import CERTAIN, outcome, outcome_in_the_open

TOOL = Path(__file__).parents[3] / "tools/fights.py"


@pytest.fixture
def odds(arms):
    rules = Rules(ENGINE.catalogue(arms))
    return lambda ours, theirs: outcome_in_the_open(rules, ours, theirs).odds


def test_equal_armies_are_even_and_twice_as_many_are_about_two_to_one(odds):
    assert odds({"soldier": 9}, {"soldier": 9}) == pytest.approx(1)
    assert odds({"soldier": 20}, {"soldier": 10}) == pytest.approx(2, rel=0.25)


def test_what_cannot_be_hit_wins_whatever_the_numbers(odds):
    assert odds({"hawk": 1}, {"soldier": 30}) == CERTAIN
    assert odds({"hawk": 1}, {"archer": 3}) < 1


@pytest.mark.parametrize("help", ["monk", "mage"])
def test_a_healer_or_a_caster_without_a_weapon_counts(odds, help):
    assert odds({"soldier": 8, help: 2}, {"soldier": 8}) > 1.05


def test_splash_counts_against_a_crowd(arms, odds):
    against_many = odds({"soldier": 10, "mortar": 4}, {"soldier": 14})
    next(unit for unit in arms["units"] if unit["id"] == "mortar")["splash"] = 0
    plain = Rules(ENGINE.catalogue(arms))
    assert outcome_in_the_open(plain, {"soldier": 10, "mortar": 4}, {"soldier": 14}).odds < 1
    assert against_many > 1


def test_those_who_arrive_too_late_do_not_count():
    rules = Rules(ENGINE.catalogue(read_rules(DEFAULT_RULES)))

    def army(count, x):
        return [Entity(0, "soldier", "", x, 0) for _ in range(count)]

    assert outcome(rules, army(4, 0) + army(4, -2), army(7, 3)).odds > 1
    assert outcome(rules, army(4, 0) + army(4, -60), army(7, 3)).odds < 1


def test_it_names_the_winner_of_staged_fights_more_often_than_strength():
    tool = runpy.run_path(TOOL)
    results = (tool["predictions"](n, *tool["GAMES"]["plain"](n)) for n in range(40))
    ours, strength = map(sum, zip(*results, strict=True))
    assert ours >= 32
    assert ours > strength


def test_danger_depends_on_the_type_and_is_remembered_under_fog(match):
    game = match(extended=True, fog=True)
    game.spawn("p2", "tower", 40, 12)
    [scout] = game.squad(1, 33, 12, "knight")
    game.play(1).remove(scout)
    danger = game.play(5).ai.tree("p1").tree_values[nodes.DANGER.name]
    assert not game.enemies("p1")
    assert danger.at(Point(35, 12), "worker")
    assert not danger.at(Point(25, 12), "worker")
    assert danger.blocker(Point(25, 12), Point(60, 12), "worker")
