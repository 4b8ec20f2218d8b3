"""A plan's squads: when they are formed, which units they get, and who may take those."""

import json

import pytest

from rtsai import RtsAi, RtsaiError
from rtsai.core.geometry import Point, distance

FORD = Point(30, 6)


def guard(**fields):
    return {"name": "guard", "units": {"soldier": 2}, "do": {"hold": list(FORD)}} | fields


def told(game, phase, name="guard"):
    return [e for e in game.events["squad"] if (e["name"], e["phase"]) == (name, phase)]


def at_the_ford(game, type="soldier"):
    return [e.id for e in game.entities("p1") if e.type == type and distance(e, FORD) < 5]


def test_a_squad_takes_and_trains_nothing_until_its_conditions_hold(match):
    game = match(soldiers=1, stock=1000, squads=[guard(when="time >= 20")])
    game.spawn("p1", "barracks", 14, 18)
    game.play(19)
    assert (game.trained(), game.events["squad"]) == ([], [])
    game.play(70)
    assert game.trained() == ["soldier"]
    assert [e["phase"] for e in game.events["squad"]] == ["recruiting", "active"]
    assert sorted(told(game, "active")[0]["units"]) == at_the_ford(game)


def test_units_that_stand_at_a_post_stay_there_whichever_squad_is_listed_first(match):
    raid = guard(name="raid", units={"soldier": 3}, do={"move": [31, 20]})
    game = match(soldiers=2, squads=[raid, guard()])
    posted = game.squad(2, *FORD)
    game.play(20)
    assert told(game, "active")[0]["units"] == posted
    assert game.orders("move", "attack_move") == []
    assert game.why("Recruit").startswith("it lacks 1 soldier")


def test_a_squad_gets_exactly_its_mix_of_types_and_tags(match):
    game = match(soldiers=4, squads=[guard(units={"any": 1, "melee": 2, "knight": 1, "ranged": 1})])
    game.squad(1, 29, 6, "knight")
    game.squad(1, 29, 7, "archer")
    [active] = told(game.play(2), "active")
    types = sorted(game.entity(id).type for id in active["units"])
    assert types == ["archer", "knight", "soldier", "soldier", "soldier"]


def test_training_serves_a_squad_before_the_army_mix_and_saves_for_it(match):
    army = [{"unit": "soldier", "weight": 1}]
    game = match(army=army, stock=0, squads=[guard(units={"knight": 1})])
    for building, z in (("barracks", 18), ("stable", 3)):
        game.spawn("p1", building, 14, z)
    game.set_stock("p1", ore=90, wood=90)
    assert game.play(3).trained() == []
    assert game.why("Recruit") == "it lacks 1 knight; knight: 10 ore short, saving up"
    game.set_stock("p1", ore=170, wood=90)
    assert game.play(8).trained() == ["knight", "soldier"]


def test_a_short_squad_leaves_when_its_time_is_up(match):
    game = match(soldiers=1, squads=[guard(timeLimit=15)]).play(30)
    assert [(e["at"], e["units"]) for e in told(game, "active")] == [(15, game.soldiers)]


def test_waves_and_strikes_leave_a_squad_alone(match):
    attacks = {"waves": [{"at": 0, "size": 1}], "strikes": [{"size": 1}]}
    game = match(soldiers=3, squads=[guard()], **attacks).play(20)
    assert [wave["size"] for wave in game.events["wave"] + game.events["strike"]] == [1]
    assert len(at_the_ford(game)) == 2


@pytest.mark.parametrize(
    ("fields", "times"),
    [
        ({}, [0]),
        ({"againAfter": 10, "times": 3}, [0, 10, 20]),
        ({"againAfter": 10}, [0, 10, 20, 30]),
        ({"times": 2}, [0, 1]),
        ({"againAfter": 10, "until": "time >= 15"}, [0, 10]),
    ],
)
def test_more_are_formed_as_the_entry_says(match, fields, times):
    game = match(soldiers=12, squads=[guard(**fields)]).play(35)
    assert [event["at"] for event in told(game, "active")] == times


@pytest.mark.parametrize(("refill", "left"), [(True, 2), (False, 0)])
@pytest.mark.parametrize("losses", [1, 2])
def test_losses_are_replaced_only_with_refill(match, refill, left, losses):
    game = match(soldiers=4, squads=[guard(refill=refill)]).play(15)
    for id in at_the_ford(game)[:losses]:
        game.remove(id)
    assert len(at_the_ford(game.play(35))) == (left or 2 - losses)
    assert bool(told(game, "ended")) is (losses == 2 and not refill)


@pytest.mark.parametrize("defence", [{}, {"guard": {"linger": 3}}])
@pytest.mark.parametrize("lend", [True, False])
def test_the_defence_borrows_a_squad_that_allows_it_and_gives_it_back(match, lend, defence):
    attacks = {"strikes": [{"size": 1}], "defend": True} | defence
    game = match(soldiers=2, squads=[guard(lend=lend)], **attacks).play(15)
    [raider] = game.squad(1, 13, 12, "archer", "p2")
    game.attack("p2", [raider], game.hq.id)
    game.play(60)
    assert bool(game.events["defend"]) is lend
    assert sorted(at_the_ford(game)) == game.soldiers
    assert game.events["strike"] == told(game, "ended") == []


def test_workers_in_a_squad_are_replaced_in_the_economy(match):
    game = match(workers=4, stock=500, squads=[guard(units={"worker": 2})]).play(40)
    assert (game.count("worker"), len(at_the_ford(game, "worker"))) == (6, 2)


def test_a_squad_goes_on_through_an_edit_and_ends_when_its_entry_has_gone(match, plan):
    tasks = [{"move": [30, 20]}, {"hold": [40, 20]}]
    game = match(soldiers=2, squads=[guard(do=tasks)]).play(20)
    game.ai.reload([plan(squads=[guard(do=[tasks[0], {"hold": list(FORD)}])])])
    game.play(35)
    assert (len(game.orders("move")), len(told(game, "active"))) == (1, 1)
    assert len(at_the_ford(game)) == 2
    game.ai.reload([plan()])
    assert told(game.play(37), "ended")[0]["units"] == game.soldiers


def test_a_game_forms_a_squad_of_chosen_units_which_outlasts_a_save_and_is_dismissed(match, plan):
    game = match(soldiers=3).play(1)
    game.ai.form_squad("p1", {"name": "guard", "do": {"hold": FORD}}, game.soldiers[1:])
    saved = json.loads(json.dumps(game.ai.save()))
    game.attach(RtsAi(game, [plan()])).load(saved)
    assert at_the_ford(game.play(20)) == game.soldiers[1:]
    assert game.ai.dismiss_squad("p1", "guard")
    assert not game.ai.dismiss_squad("p1", "guard")
    assert [e["phase"] for e in game.play(25).events["squad"]] == ["recruiting", "active", "ended"]


def test_a_games_squad_takes_the_place_of_its_namesake(match):
    game = match(soldiers=2)
    game.ai.form_squad("p1", guard(do={"hold": [20, 20]}))
    game.play(5).ai.form_squad("p1", guard())
    assert at_the_ford(game.play(25)) == game.soldiers


def test_a_plans_squad_that_the_game_dismisses_is_not_formed_again(match):
    game = match(squads=[guard(refill=True)]).play(2)
    assert game.ai.dismiss_squad("p1", "guard")
    assert [e["phase"] for e in game.play(9).events["squad"]] == ["recruiting", "ended"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ai: ai.form_squad("p2", guard()), "unknown computer faction 'p2'"),
        (lambda ai: ai.form_squad("p1", guard()), "the plan has a squad called 'guard'"),
        (lambda ai: ai.form_squad("p1", guard(name="x", units={"solder": 1})), "mean 'soldier'"),
        (lambda ai: ai.form_squad("p1", guard(name="x", do={"use": "mine"})), "unknown node"),
        (lambda ai: ai.form_squad("p1", guard(name="x"), ["a"]), "must be a whole number"),
        (lambda ai: ai.form_squad("p1", None), "must be a mapping"),
        (lambda ai: ai.ask_ally("p1", "atack", "enemy"), "did you mean 'attack'"),
        (lambda ai: ai.ask_ally("p1", "attack", "enmy"), "did you mean 'enemy'"),
        (lambda ai: ai.ask_ally("p1", "attack", (1, float("nan"))), "must be a number"),
    ],
)
def test_a_faulty_call_says_why_and_changes_nothing(match, call, message):
    game = match(squads=[guard()]).play(1)
    before = game.ai.save()
    with pytest.raises(RtsaiError, match=message):
        call(game.ai)
    assert game.ai.save() == before
