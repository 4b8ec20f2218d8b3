from types import SimpleNamespace

import pytest
from pytest import approx

from rtsai.roles import HostOnFoot, Person, RolesAi

BY_THE_CAR = {"player": "kerb", "car": "rank"}


@pytest.fixture
def riding(scene):
    """Ann is a VIP in the player's car."""
    game = scene("vip", at="kerb", town=BY_THE_CAR).run(1).do("enter")
    game.until(lambda: game.row().riding)
    return game


def test_a_vip_waits_until_a_player_walks_up(scene):
    game = scene("vip", town={"player": "bench"}).run(5)
    assert (game.row().leader, game.metres("ann", "well")) == (None, 0)
    assert game.do("walk", "well").run(2).row().leader == "player"


def test_a_vip_stays_with_the_first_player(scene):
    game = scene("vip", town={"player": "well"}).run(1).do("walk", "house").run(5)
    ann = game.town.person("ann")
    game.town.players = lambda: [Person("rival", ann.x, ann.z), game.town.person("player")]
    assert game.run(5).told("leader", "leader") == ["player"]


@pytest.mark.parametrize(("gait", "most"), [("walk", 2.6), ("run", 4.5)])
def test_on_foot_it_follows_about_two_metres_behind(scene, gait, most):
    game = scene("vip", town={"player": "well"}).run(1).do(gait, "far").run(3)
    assert all(2 <= game.metres("ann", "player") <= most for _ in game.wait(10))
    assert game.town.person("ann").z < game.town.person("player").z
    assert game.run(40).metres("ann", "player") == approx(2)


def test_it_goes_to_the_passenger_door_of_a_leader_at_the_wheel(scene):
    game = scene("vip", town=BY_THE_CAR | {"player": "well"}).run(1)
    game.put("player", "kerb")
    game.do("enter").until(lambda: game.town.street.inputs["ann"].enter)
    assert game.town.street.inputs["ann"].enter == game.run(1).row().riding == "player's car"


def test_in_a_game_that_tells_of_no_cars_it_follows_a_leader_at_the_wheel_on_foot(scene):
    game = scene("vip", town=BY_THE_CAR | {"player": "well"}).run(1)
    services = {name: getattr(game.town, name) for name in vars(HostOnFoot) if name[0] != "_"}
    ai = RolesAi(SimpleNamespace(**services), game.ai.cast)
    ai.load(game.ai.save())
    game.ai = ai
    game.put("player", "kerb")
    game.do("enter").run(15)
    assert game.town.person("player").at_wheel
    assert (game.row().riding, game.metres("ann", "player")) == (None, approx(2))


def test_it_rides_along_and_gets_out_after_its_leader(riding):
    riding.do("drive", "ne").run(40)
    assert riding.metres("ann", "ne") < 30 and riding.row().riding
    assert riding.do("leave").run(1).row().riding is None


def test_a_passenger_stays_in_while_the_car_is_still_moving(riding):
    riding.do("drive", "ne").run(5).do("walk", "well")
    riding.town.put_out(riding.town.person("player"))
    asked_at = []
    while riding.row().riding:
        speed = riding.car("player").speed
        asked_at.append((speed, riding.run(0.05).town.street.inputs["ann"].leave))
    assert sum(speed > 1 for speed, _ in asked_at) > 10
    assert all(speed <= 1 for speed, leave in asked_at if leave)


def test_a_tied_hostage_waits_whoever_walks_up_or_aims(scene):
    game = scene("hostage", town={"player": "well"}).do("aim", "ann").run(5)
    assert (game.pose(), game.row().leader) == ("tied", None)


def test_holding_the_key_unties_it_and_a_tap_does_not(scene):
    game = scene("hostage", town={"player": "well"})
    for _ in range(3):
        game.do("untie", "ann").run(0.6).do("walk", "well").run(0.6)
    assert game.pose() == "tied"
    assert game.do("untie", "ann").run(1.5).row().leader == "player"
    assert game.do("walk", "house").run(15).metres("ann", "player") == approx(2)


def test_an_untied_hostage_waits_until_it_is_held_at_gunpoint(scene):
    game = scene("hostage", tied=False, town={"player": "well"}).run(5)
    assert (game.pose(), game.row().leader) == ("stand", None)
    assert game.do("aim", "ann").run(1).row().leader == "player"


def test_a_leader_who_drives_off_without_it_abandons_it(scene):
    game = scene("hostage", refuge="house", town=BY_THE_CAR)
    game.ai.take_hostage("ann", "player")
    game.do("enter").run(0.05).do("drive", "se")
    game.until(lambda: game.metres("ann", "player") > 30)
    left = game.town.time()
    game.until(lambda: game.row().safe)
    assert game.told("abandoned") == [approx(left + 8, abs=0.3)]
    assert (game.row().leader, game.pose()) == (None, "cower")
    assert game.metres("ann", "house") <= 1


def test_a_leader_who_is_back_in_time_keeps_it(scene):
    game = scene("hostage", town={"player": "se"})
    game.ai.take_hostage("ann", "player")
    for place in ("se", "well", "se", "well"):
        game.put("player", place)
        game.run(5)
    assert game.told("abandoned") == []


def test_a_leader_down_for_good_abandons_it_and_the_next_to_walk_up_leads(scene):
    game = scene("hostage", refuge="house", town={"player": "bench"})
    game.ai.take_hostage("ann", "player")
    player = game.town.person("player")
    player.condition = "knockedOut"
    assert game.run(20).row().leader == "player"
    player.condition = "dead"
    assert game.run(60).pose() == "cower"
    player.condition = "up"
    game.do("run", "house").run(5)
    assert (game.row().leader, game.row().safe) == ("player", False)


def test_a_hostage_tied_up_where_it_cowers_is_no_longer_safe(scene):
    game = scene("hostage")
    game.ai.take_hostage("ann", "player")
    game.town.person("player").condition = "dead"
    assert game.run(2).row().safe
    game.ai.tie("ann")
    assert (game.run(1).pose(), game.row().safe) == ("tied", False)


def test_a_driver_taken_hostage_stops_gets_out_and_follows(scene):
    game = scene("driver", at="rank", route="se", town={"player": "kerb"}).run(2)
    game.ai.take_hostage("ann", "player")
    game.run(10)
    assert (game.row().role, game.metres("ann", "player")) == ("hostage", approx(2))
