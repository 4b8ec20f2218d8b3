import pytest

from rtsai.roles import Stimulus

VICTIM = {"id": "bob", "role": "target", "at": "shop"}
WALL = [42, 10, 1, 20]


@pytest.fixture
def murder(scene):
    """The player shoots Bob five metres from Ann."""

    def make(town=(), **ann):
        game = scene("witness", VICTIM, town={"player": "bench", **dict(town)}, **ann)
        return game.do("shoot", "bob")

    return make


def test_unalarmed_it_keeps_its_routine(scene):
    game = scene("witness", route=["shop", "well"])
    game.until(lambda: game.metres("ann", "shop") <= 1)
    assert game.told("calling") == []


def test_alarmed_it_runs_to_its_refuge_before_it_phones(murder):
    game = murder(refuge="house").run(2)
    assert game.town.street.inputs["ann"].run and game.told("calling") == []
    game.until(lambda: game.pose() == "phone")
    assert game.metres("ann", "house") <= 1


def test_it_phones_from_its_own_place_for_call_seconds(murder):
    game = murder().run(5.9)
    assert (game.pose(), game.told("report")) == ("phone", [])
    assert game.run(0.2).told("report") == [6]


def test_it_reports_the_player_once_and_then_hides(murder):
    game = murder().run(10)
    assert (game.pose(), game.row().safe) == ("cower", True)
    game.do("shoot", "bob").run(100)
    assert game.told("report", "player") == ["player"]
    assert not game.row().threatened


def test_it_names_nobody_for_a_shot_that_it_only_heard(murder):
    assert murder({"buildings": [WALL]}).run(10).told("report", "player") == [None]


@pytest.mark.parametrize(
    ("condition", "walls", "alarmed"),
    [("dead", [], True), ("knockedOut", [], True), ("asleep", [], False), ("dead", [WALL], False)],
)
def test_a_body_in_sight_alarms_it(scene, condition, walls, alarmed):
    game = scene("witness", VICTIM, town={"buildings": walls})
    game.town.person("bob").condition = condition
    assert game.run(1).row().threatened is alarmed


def test_it_names_the_player_whom_it_sees_kill_in_silence(scene):
    game = scene("witness", VICTIM, town={"player": "shop"})
    game.ai.notice(Stimulus("damage", 60, 20, by="player", target="bob"))
    assert not game.run(1).row().threatened
    game.town.person("bob").condition = "dead"
    assert game.run(10).told("report", "player") == ["player"]


def test_held_up_in_mid_call_and_then_released_it_calls_again_from_the_start(murder):
    game = murder().run(5).do("aim", "ann").run(20)
    assert (game.pose(), len(game.told("callLost")), game.told("report")) == ("handsUp", 1, [])
    game.do("run", "far").run(5.9)
    assert (game.row().threatened, game.pose(), game.told("report")) == (True, "phone", [])
    assert game.run(0.5).told("report", "player") == ["player"]


def test_tied_it_makes_no_call_until_it_is_freed(murder):
    game = murder().run(3)
    game.ai.tie("ann")
    assert (game.run(60).pose(), game.told("report")) == ("tied", [])
    game.ai.tie("ann", False)
    assert game.run(7).told("report") == [69]


def test_a_dart_cuts_its_call_short(murder):
    game = murder().do("dart", "ann").run(20)
    assert (len(game.told("callLost")), game.told("report")) == (1, [])


def test_a_slow_pace_does_not_let_it_phone_through_a_hold_up(murder):
    game = murder()
    game.ai.set_pace("ann", 60)
    game.run(2).do("aim", "ann").run(1).do("walk", "bench").run(5)
    assert (len(game.told("callLost")), game.told("report")) == (1, [])
