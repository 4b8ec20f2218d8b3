"""Findings about fights. Where a field is advised, setting it as advised removes the finding."""

import re

import pytest

from rtsai import RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab import Recorder

FIELD = ["." * 70] * 9 + ["...ow....1" + "." * 54 + "2....."] + ["." * 70] * 10
STILL = {"build": [], "workers": 4, "waves": False}
WAVE = STILL | {"waves": [{"at": 1, "size": 4}], "every": 3000}


@pytest.fixture
def findings(stage):
    """`things` are `(second, faction, type, count, x)`, where a count of 0 removes them all."""

    def play(changes, things, seconds, rows=FIELD, as_a_tree=False):
        game, ai = stage(changes, as_a_tree=as_a_tree, rows=rows, endless=True)
        game.set_stock("p1", ore=0, wood=0)
        with Recorder(ai) as recorder:
            for second, faction, type, count, x in things:
                game.run_until(second, ai.update)
                if not count:
                    game.remove(*(entity.id for entity in game.find(faction, type)))
                for _ in range(count):
                    game.spawn(faction, type, x, 9)
            game.run_until(seconds, ai.update)
        return [finding for finding in recorder.findings("p1") if finding.combat]

    return play


OUTNUMBERED = [(0, "p1", "soldier", 4, 13), (0, "p2", "soldier", 12, 45)]


def test_a_wave_that_fights_on_at_bad_odds_is_told_to_fall_back(findings):
    (finding,) = findings(WAVE, OUTNUMBERED, 40)
    assert (finding.title, finding.field) == (
        "Lost an attack that it was predicted to lose",
        "retreat",
    )
    assert "4 soldier met 12 soldier: odds of 0." in finding.cause
    assert findings(WAVE | finding.edit, OUTNUMBERED, 40) == []


def test_a_landing_is_not_told_to_fall_back(arms):
    lake = ["." * 16 + "~" * 6 + "." * 18] * 19
    lake[4] = "..o..1" + "." * 10 + "~" * 6 + "." * 12 + "2....."
    army = {"army": [{"unit": "soldier", "weight": 1}], "supplyMargin": 0, "defend": False}
    rest = {"id": "mine", "name": "Mine", "think": 1, "growth": 0, "transport": "ferry"}
    plan = plan_from(WAVE | army | rest | {"gather": {"ore": 1}})
    game = Scenario(lake, (Seat("p1", 1, "mine"), Seat("p2", 2)), rules=arms, endless=True)
    ai = RtsAi(game, [plan])
    game.spawn("p1", "ferry", 16, 9)
    for faction, count, x in (("p1", 4, 12), ("p2", 12, 33)):
        for _ in range(count):
            game.spawn(faction, "soldier", x, 9)
    with Recorder(ai) as recorder:
        game.run_until(40, ai.update)
    (finding,) = (each for each in recorder.findings("p1") if each.key == "badAttack")
    assert (finding.cause.endswith("They had come by transport."), finding.edit) == (True, {})


def test_a_tree_takes_the_same_edit(findings):
    (finding,) = findings(WAVE, OUTNUMBERED, 40, as_a_tree=True)
    assert finding.edit == {"retreat": 1}


def test_a_tree_whose_node_overrides_the_field_is_not_told_to_set_it(findings):
    (finding,) = findings(WAVE | {"retreat": 0.1}, OUTNUMBERED, 40, as_a_tree=True)
    assert re.fullmatch(r"tree\.each\[\d+]\.retreat", finding.field)
    assert (finding.advice, finding.edit) == ("", {})


def test_a_planned_squad_that_is_too_small_is_named_by_its_entry(findings):
    squad = {"name": "raid", "units": {"soldier": 4}, "do": {"attack": "enemy"}}
    (finding,) = findings(STILL | {"squads": [squad]}, OUTNUMBERED, 40)
    assert finding.field == "squads[0].units"


def test_a_small_army_that_is_beaten_at_home_is_not_told_to_fall_back(findings):
    things = [(0, "p1", "soldier", 3, 13), (2, "p2", "soldier", 9, 16)]
    assert [f.field for f in findings(STILL | {"armyCap": 3}, things, 20)] == ["armyCap"]


def test_fights_that_are_lost_to_latecomers_are_not_called_predicted(findings):
    plan = WAVE | {"waves": [{"at": 1, "size": 4}, {"at": 41, "size": 4}]}
    things = [(0, "p1", "soldier", 4, 13), (0, "p2", "hq", 1, 30), (16, "p2", "knight", 9, 33)]
    things += [
        (35, "p2", "knight", 0, 0),
        (40, "p1", "soldier", 4, 13),
        (58, "p2", "knight", 9, 33),
    ]
    (finding,) = [f for f in findings(plan, things, 80) if f.kind == "lostFights"][-1:]
    assert (finding.title, finding.advice) == ("Lost 2 fights", "")


def test_a_wave_that_is_beaten_with_its_base_is_not_told_to_fall_back(findings):
    things = [*OUTNUMBERED, (22, "p1", "house", 1, 42), (22, "p2", "archer", 9, 44)]
    (finding,) = findings(WAVE, things, 50)
    assert "1 building" in finding.cause
    assert (finding.key, finding.edit) == ("badOdds", {})


def test_a_small_fight_at_bad_odds_does_not_hide_a_costlier_one_at_fair_odds(findings):
    things = [*OUTNUMBERED, (32, "p2", "soldier", 0, 0)]
    for second in (45, 75):
        things += [(second, "p1", "soldier", 8, 20), (second, "p2", "soldier", 2, 21)]
        things += [(second + 8, "p2", "archer", 30, 16), (second + 15, "p2", "archer", 0, 0)]
    small, costly = [f for f in findings(WAVE, things, 95) if f.kind == "lostFights"]
    assert (small.key, costly.title) == ("badAttack", "Lost 2 fights that began at fair odds")
    assert "The enemy was joined by 30 archer." in costly.cause


def test_a_fight_that_is_won_gets_no_finding(findings):
    assert findings(WAVE, [(0, "p1", "soldier", 12, 13), (0, "p2", "soldier", 8, 45)], 40) == []


def test_knights_who_lose_to_soldiers_are_told_what_beats_those(findings):
    things = [(0, "p1", "knight", 4, 13), (0, "p2", "soldier", 9, 45)]
    first, *_ = findings(WAVE | {"army": [{"unit": "knight", "weight": 1}]}, things, 40)
    assert first.title == "The wrong units: mostly knight against mostly soldier"
    assert ", and archer has " in first.cause
    assert (first.cause.endswith("it had no range to train one."), first.advice) == (True, "")


def test_a_squad_whose_selector_dithers_goes_to_and_fro_and_a_patrol_does_not(findings):
    def squad(do):
        plan = {"name": "picket", "units": {"soldier": 2}, "do": do}
        return STILL | {"places": {"post": {"x": 40, "z": 9, "radius": 12}}, "squads": [plan]}

    dithering = [{"when": "near.post.own.soldier < 1", "hold": "post"}, {"hold": "base"}]
    things = [(0, "p1", "soldier", 2, 13)]
    slow = {"think": 5}
    (finding,) = findings(squad({"selector": dithering}) | slow, things, 90)
    assert finding.title.startswith("2 soldiers went to and fro")
    assert finding.field == "squads[0].do"
    assert findings(squad({"patrol": ["base", "post"]}), things, 90) == []


def test_strikes_that_fall_back_again_and_again_go_to_and_fro(findings):
    plan = STILL | {"strikes": [{"size": 4}], "retreat": 0.8}
    (finding,) = findings(plan, OUTNUMBERED, 120)
    assert finding.title.startswith("4 soldiers went to and fro")
    assert finding.field == "retreat"


def test_workers_who_keep_walking_into_archers_are_feeding_them(findings):
    squad = {"name": "errand", "units": {"worker": 1}, "againAfter": 10, "do": {"move": [40, 9]}}
    things = [(0, "p2", "archer", 3, 40), (0, "p1", "worker", 3, 12)]
    (finding,) = findings(STILL | {"defend": False, "squads": [squad]}, things, 80)
    assert finding.kind == "feeding"
    assert "workers died in one place" in finding.title
