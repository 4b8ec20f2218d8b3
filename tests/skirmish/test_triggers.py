"""Triggers, the waves that count from them, and the places that a plan can name."""

import pytest

from rtsai import DocumentError, Point, RtsAi, plan_from
from rtsai.core.geometry import distance

ALARM = {"triggers": {"alarm": "story.gateOpen == true"}}


def fired(game):
    return [(event["name"], event["at"]) for event in game.events["trigger"]]


def test_a_trigger_fires_once_and_stays_fired_through_a_save_and_a_change_of_plan(match, plan):
    triggers = {"alarm": "story.gateOpen == true", "later": "since.alarm >= 0:20"}
    game = match(triggers=triggers, others=[{"id": "other"}]).play(9.5)
    game.variables["gateOpen"] = True
    game.play(12).variables["gateOpen"] = False
    game.ai.set_plan("p1", "other")
    saved = game.play(20).ai.save()
    game.attach(RtsAi(game, [plan(triggers=triggers), plan(id="other")])).load(saved)
    game.ai.set_plan("p1", "quiet")
    assert fired(game.play(40)) == [("alarm", 10), ("later", 30)]


def test_waves_count_from_their_trigger_and_none_leaves_before_it(match):
    schedule = {"waves": [{"at": 10, "size": 1}], "every": 20, "growth": 1, "waveCap": 2}
    game = match(soldiers=9, wavesAfter="alarm", **ALARM, **schedule).play(199.5)
    assert game.events["wave"] == game.events["lapse"] == []
    assert game.ai.factions()[0]["nextWave"] is None
    game.variables["gateOpen"] = True
    waves = game.play(235).events["wave"]
    assert [(w["wave"], w["planned"], w["at"]) for w in waves] == [(1, 1, 210), (2, 2, 230)]
    assert game.ai.factions()[0]["nextWave"] == 250


def test_strikes_wait_for_that_trigger_too(match):
    game = match(soldiers=2, wavesAfter="alarm", strikes=[{"size": 1}], **ALARM).play(9.5)
    game.variables["gateOpen"] = True
    assert [strike["at"] for strike in game.play(12).events["strike"]] == [10]


@pytest.mark.parametrize("no", [False, "No"])
def test_with_waves_false_there_is_no_schedule(stage, plan, no):
    document = {k: v for k, v in plan().document().items() if k not in ("every", "growth")}
    peaceful = plan_from(document | {"waves": no})
    assert plan_from(peaceful.document()) == peaceful != plan(waves=[])
    game = stage()
    game.squad(5)
    game.attach(RtsAi(game, [peaceful]))
    game.skip_to(299)
    assert game.play(335).events["wave"] == game.events["lapse"] == game.ai.warnings == []


def test_a_condition_counts_the_units_near_a_place(match):
    triggers = {
        "crossed": "near.Ford.enemy >= 2",
        "archers": "near.ford.enemy.ranged >= 1",
        "manned": "near.ford.own.house >= 1",
    }
    game = match(places={"ford": {"x": 30, "z": 4, "radius": 3}}, triggers=triggers)
    game.squad(2, 30, 9, "archer", "p2")
    game.squad(1, 30, 4, "worker", "p2")
    assert fired(game.play(2.5)) == []
    game.squad(1, 30, 5, "archer", "p2")
    game.play(3.5).spawn("p1", "house", 28, 2)
    assert fired(game.play(5)) == [("archers", 3), ("crossed", 3), ("manned", 4)]


@pytest.mark.parametrize(
    ("at", "site"),
    [
        ("ford", (30, 4)),
        ("ridge", (29, 12)),
        ([20, 20], (20, 20)),
        ({"forward": "50%", "aside": "15%"}, (33, 19)),
    ],
)
def test_a_step_builds_at_a_place_of_the_plan_or_of_the_map(stage, plan, at, site):
    game = stage(stock=500)
    game.places["ford"] = Point(30, 4)
    steps = {"build": [{"type": "house", "at": at}], "places": {"ridge": {"forward": "40%"}}}
    game.attach(RtsAi(game, [plan(**steps)]))
    [order] = game.play(2).orders("place")
    assert distance(Point(*order.args[2:]), Point(*site)) < 2


def test_only_the_plans_in_play_must_find_their_places_on_the_map(stage, plan):
    game, steps = stage(), [{"type": "house", "at": "frod"}]
    game.places["ford"] = Point(30, 4)
    assert RtsAi(game, [plan(), plan(id="sequel", build=steps)]).set_plan("p1", "sequel")
    with pytest.raises(DocumentError, match="unknown place 'frod'; did you mean 'ford'"):
        RtsAi(game, [plan(build=steps)])


def test_a_named_chance_is_drawn_once_for_a_seed_and_is_fair(match):
    def fired(seed):
        triggers = {name: f"chance.{name} < 30%" for name in "abcdefghij"}
        events = match(triggers=triggers, seed=seed).play(3).events["trigger"]
        assert all(event["at"] < 1 for event in events)
        return [event["name"] for event in events]

    draws = [fired(seed) for seed in range(20)]
    assert fired(0) == draws[0]
    assert 45 <= sum(map(len, draws)) <= 75


def test_a_bare_chance_is_drawn_at_each_think(match):
    games = (match(triggers={"luck": "chance < 20%"}, seed=n).play(40) for n in range(6))
    assert len({game.events["trigger"][0]["at"] for game in games}) > 2


def test_a_squads_chance_is_drawn_again_for_each_that_sets_out(match):
    ways = [{"when": "chance.raid < 50%", "move": [16, 4]}, {"move": [16, 20]}]
    squad = {"name": "raid", "units": {"soldier": 1}, "againAfter": 15, "do": {"selector": ways}}
    moves = match(soldiers=9, squads=[squad]).play(130).orders("move")
    assert {round(order.args[2]) for order in moves} == {4, 20}
