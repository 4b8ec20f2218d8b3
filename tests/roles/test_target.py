import pytest
from pytest import approx

from rtsai.roles import Stimulus

GUARD = {"id": "bob", "role": "vip", "at": "shop"}


def test_unthreatened_it_walks_its_route_in_a_loop(scene):
    game = scene("target", route=["shop", "house"])
    for place in ("shop", "house", "shop"):
        game.until(lambda place=place: game.metres("ann", place) <= 1)
    assert not game.town.street.inputs["ann"].run


def test_it_keeps_a_schedule_that_lasts_past_midnight(scene):
    day = {"clock": "3:00", "daySeconds": 240}
    game = scene("target", schedule=["21:00 house", "8:30 shop"], town=day).run(54)
    assert game.metres("ann", "house") <= 1
    game.run(25)
    assert game.told("arrived", "place") == ["house", "shop"]


def test_a_resident_goes_to_work_then_out_then_home(scene):
    day = {"clock": "7:00", "daySeconds": 240}
    game = scene("resident", work="shop", leisure="house", town=day).run(160)
    assert game.told("arrived", "place") == ["shop", "house", "well"]


def test_threatened_it_runs_home(scene):
    game = scene("target", home="house")
    game.ai.notice(Stimulus("shot", 45, 20))
    game.run(1)
    assert (game.row().threatened, game.row().safe) == (True, False)
    assert game.metres("ann", "house") == approx(18 - 4.5)


def test_at_its_refuge_it_hides_and_then_forgets(scene):
    game = scene("target", home="far", refuge="house", town={"rules": {"hideSeconds": 10}})
    game.ai.notice(Stimulus("blast", 45, 20))
    game.until(lambda: game.row().safe)
    assert game.metres("ann", "house") <= 1
    assert game.run(9.9).pose() == "cower"
    assert (game.run(0.2).pose(), game.row().threatened, game.row().safe) == ("stand", False, False)
    game.until(lambda: game.metres("ann", "well") <= 1)


def test_another_shot_starts_the_hiding_again(scene):
    game = scene("target", town={"rules": {"hideSeconds": 10}})
    for _ in range(2):
        game.ai.notice(Stimulus("shot", 45, 20))
        game.run(6)
    assert game.run(10).told("calm") == [16]


def test_sleep_works_on_one_who_hides(scene):
    game = scene("target")
    game.ai.notice(Stimulus("shot", 45, 20))
    assert game.run(1).row().safe
    game.do("dart", "ann").run(3)
    assert (game.row().safe, game.pose()) == (False, "stand")


@pytest.mark.parametrize(
    ("stimulus", "threat"),
    [
        (Stimulus("shot", 60, 20, hearing=20), True),
        (Stimulus("shot", 60.1, 20, hearing=20), False),
        (Stimulus("blast", 65, 20, hearing=500), True),
        (Stimulus("blast", 65.1, 20, hearing=500), False),
        (Stimulus("damage", 40, 20, target="ann"), True),
        (Stimulus("damage", 41, 20, target="bob"), False),
        (Stimulus("aim", 52, 20, target="ann"), True),
        (Stimulus("aim", 52.1, 20, target="ann"), False),
        (Stimulus("aim", 41, 20, target="ann", tranquilizer=True), False),
    ],
)
def test_what_is_a_threat(scene, stimulus, threat):
    game = scene("target", town={"rules": {"noiseRange": 25}})
    game.ai.notice(stimulus)
    assert game.run(0.05).row().threatened is threat


@pytest.mark.parametrize(("place", "threat"), [("bench", True), ("shop", False)])
def test_a_players_weapon_is_a_threat_at_short_range(scene, place, threat):
    game = scene("target", town={"player": place})
    assert game.do("aim", "ann").run(1).row().threatened is threat


@pytest.mark.parametrize(
    ("guards", "place", "threat"),
    [("bob", "shop", True), ("bob", "far", False), ([], "shop", False)],
)
def test_an_alert_is_a_threat_among_its_own_guards_nearby(scene, guards, place, threat):
    game = scene("target", GUARD | {"at": place}, guards=guards, town={"player": "nw"})
    game.town.person("bob").alert = True
    assert game.run(1).row().threatened is threat


def test_a_dart_alarms_nobody(scene):
    witness = {"id": "bob", "role": "witness", "at": "bench"}
    game = scene("target", witness, guards="bob", town={"player": "bench"})
    game.do("dart", "ann").run(20)
    assert game.town.person("ann").condition == "asleep"
    assert game.events == []


@pytest.mark.parametrize("pace", [None, 0, 7])
def test_a_slow_pace_misses_no_shot_and_changes_no_timer(scene, pace):
    game = scene("witness", town={"rules": {"callSeconds": 5, "hideSeconds": 11}})
    game.ai.set_pace("ann", pace)
    game.run(2).ai.notice(Stimulus("shot", 45, 20))
    game.run(30)
    assert [game.told(event) for event in ("calling", "report", "calm")] == [[2], [7], [18]]


def test_a_slow_pace_thinks_less_often(scene):
    game, thinks = scene("target"), []
    game.town.control = lambda npc, input: thinks.append(npc)
    game.run(10)
    assert len(thinks) == 40
    game.ai.set_pace("ann", 5)
    game.run(10)
    assert len(thinks) == 42
