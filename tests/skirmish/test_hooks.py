import pytest

from rtsai import DocumentError, RtsaiError
from rtsai.skirmish.plan.mods import mod_from

WAVES = {"waves": [{"at": 1, "size": 2}], "every": 20, "growth": 1, "soldiers": 3}


def cancelling(asked):
    return lambda payload: asked.append(payload) or False


def test_an_attack_hook_sees_the_wave_and_a_cancelled_one_keeps_its_place(match):
    game, asked = match(**WAVES), []
    remove = game.ai.hook("ai.attack", cancelling(asked))
    game.play(10)
    assert asked == [
        {"faction": "p1", "plan": "quiet", "wave": 1, "size": 3, "planned": 2, "at": 1}
        | {"x": 56.5, "z": 12.5}
    ]
    remove()
    assert [(w["wave"], w["at"], w["planned"]) for w in game.play(22).events["wave"]] == [
        (2, 21, 3)
    ]


def test_hooks_run_in_order_and_each_sees_the_changes_before_it(match):
    game = match(**WAVES)
    game.ai.hook("ai.attack", lambda payload: payload.update(x=30, size=99))
    game.ai.hook("ai.attack", lambda payload: {"z": payload["x"] - payload["size"] - 7})
    assert [w["target"] for w in game.play(2).events["wave"]] == [{"x": 30, "z": 20}]
    assert game.orders("attack_move")[0].args[1:] == (30, 20)


def test_the_first_to_cancel_ends_the_chain(match):
    game, later = match(**WAVES), []
    game.ai.hook("ai.attack", lambda payload: payload.update(cancel=True))
    game.ai.hook("ai.attack", later.append)
    assert (game.play(5).events["wave"], later) == ([], [])
    assert [event["hook"] for event in game.events["veto"]] == ["ai.attack"]


@pytest.mark.parametrize(
    "hook", [lambda p: (p.update(x=1, cancel=True), 1 / 0), lambda p: p.update(x=float("nan"))]
)
def test_a_hook_that_raises_counts_as_having_done_nothing(match, caplog, hook):
    game = match(**WAVES)
    game.ai.hook("ai.attack", hook)
    assert [wave["target"]["x"] for wave in game.play(2).events["wave"]] == [56.5]
    assert "a hook for ai.attack raised" in caplog.text


def test_a_cancelled_build_step_is_dropped_for_good(match):
    game = match(build=["barracks", "forge"], stock=1000)
    game.ai.hook("ai.build", lambda payload: payload["type"] != "barracks")
    assert game.play(30).built() == ["forge"]
    assert (game.ai.factions()[0]["step"], len(game.events["veto"])) == (2, 1)


def test_a_build_hook_is_asked_once_for_a_building_and_cannot_move_it(match):
    game, asked = match(build=["barracks"], stock=1000), []
    game.drops["place"] = 1
    game.ai.hook("ai.build", lambda payload: asked.append(dict(payload)) or payload.update(x=30))
    (built,) = game.play(10).events["build"]
    assert asked == [
        {"faction": "p1", "plan": "quiet", "type": "barracks", "reason": "order", "step": 1}
        | {"x": built["x"], "z": built["z"]}
    ]


def test_a_house_is_asked_about_once_however_often_its_order_is_dropped(match):
    game, asked = match(supplyMargin=7, stock=1000), []
    game.drops["place"] = 3
    game.ai.hook("ai.build", asked.append)
    assert (game.play(10).built(), len(asked)) == (["house"], 1)


def test_a_cancelled_house_is_not_asked_for_again_until_the_shortage_has_ended(match):
    game, asked = match(supplyMargin=6, soldiers=1, stock=1000), []
    game.ai.hook("ai.build", cancelling(asked))
    game.play(20).remove(*game.soldiers)
    assert [payload["reason"] for payload in asked] == ["supply"]
    game.play(25).squad(1)
    game.play(40)
    assert len(asked) == 2


@pytest.mark.parametrize("cancel", [True, False])
def test_the_defence_hook_is_asked_once_in_three_seconds_with_no_order_between(match, cancel):
    game, asked = match(defend=True, soldiers=2, think=0.5), []
    game.ai.hook("ai.defend", lambda payload: asked.append((game.clock(), payload)) or not cancel)
    game.play(0.25)
    for quarter in range(2, 30):
        game.strike(game.hq.id)
        game.play(quarter / 4)
    assert [at for at, _ in asked] == [0.5, 3.5, 6.5]
    assert asked[0][1] == {"faction": "p1", "plan": "quiet", "attacker": None, "size": 2} | {
        "target": game.hq.id,
        "x": 10.5,
        "z": 12.5,
    }
    assert [o.at for o in game.orders("attack_move")] == ([] if cancel else [0.5, 3.5, 6.5])


@pytest.mark.parametrize(
    ("story", "built"),
    [({"chapter": 2}, ["forge"]), ({"chapter": 3}, ["forge", "stable"]), ({}, ["forge", "stable"])],
)
def test_a_hook_document_acts_when_all_its_conditions_hold(match, story, built):
    conditions = [
        {"var": "type", "op": "==", "value": "stable"},
        {"var": "story.chapter", "op": "<", "value": 3},
    ]
    hook = {"id": "no-cavalry", "hook": "ai.build", "if": conditions, "cancel": True}
    game = match(build=["forge", "stable"], stock=1000, mods=[mod_from({"hooks": [hook]})])
    game.variables.update(story)
    assert game.play(45).built() == built


def test_a_hook_document_redirects_a_wave(match):
    game = match(**WAVES)
    game.ai.hook("ai.attack", {"if": "wave == 1", "set": {"x": 30, "z": 4}})
    assert [w["target"] for w in game.play(2).events["wave"]] == [{"x": 30, "z": 4}]


def test_a_mistaken_hook_is_refused(match):
    ai = match().ai
    with pytest.raises(RtsaiError, match=r"did you mean 'ai\.attack'"):
        ai.hook("ai.atack", print)
    with pytest.raises(DocumentError, match=r"only ai\.attack can be redirected"):
        ai.hook("ai.build", {"set": {"x": 1}})
