from itertools import pairwise
from math import pi

import pytest
from pytest import approx

from rtsai.core.geometry import distance
from rtsai.roles import Car

RING = {"races": {"ring": {"gates": ["ne", "se", "sw", "nw", "rank"], "laps": 2}}}


@pytest.fixture
def driver(scene):
    """Ann starts 12 m short of the rank, heading east."""
    return lambda *others, **ann: scene("driver", *others, **{"at": "rank", **ann})


def other(name, **spec):
    return {"id": name, "role": "driver", "at": "rank", **spec}


def always_red(game):
    game.town.red_light = lambda place, coming_from: place == "north"
    return game


def pass_by(game, *places):
    for place in places:
        game.until(lambda place=place: game.metres("ann", place) < 10)


def test_with_nothing_to_do_it_stays_parked(driver):
    game = driver()
    before = game.metres("ann", "rank")
    assert (game.run(5).metres("ann", "rank"), game.row().arrived) == (before, False)


def test_it_visits_its_route_in_order_and_parks(driver):
    game = driver(route=["south", "ne"])
    pass_by(game, "north", "south", "se", "ne")
    game.run(15)
    assert (game.car().speed, game.told("arrived", "place")) == (0, ["ne"])
    assert game.metres("ann", "ne") < 20


@pytest.mark.parametrize("lane", [2.5, -2.5])
def test_it_loops_and_keeps_to_its_side_of_the_road(driver, lane):
    game = driver(route=["north", "sw"], loop=True, town={"rules": {"lane": lane}})
    pass_by(game, "north", "south", "sw", "nw", "rank")
    assert game.car().z == approx(lane, abs=0.2)
    pass_by(game, "north", "south")


@pytest.mark.parametrize("pace", [None, 0.5, 1])
def test_it_stays_on_the_road_however_seldom_it_thinks(driver, pace):
    game = driver(route=["ne", "south", "nw"], loop=True)
    game.ai.set_pace("ann", pace)
    for _ in game.wait(60):
        assert min(distance(game.car(), each.closest(game.car())) for each in game.town.roads) < 7
    pass_by(game, "nw")


def test_it_turns_round_at_a_dead_end(driver):
    game = driver(route=["north", "nw"], town={"roads": [["nw", "rank", "north"]]})
    pass_by(game, "north", "rank", "nw")


def test_it_slows_for_a_corner_and_not_for_a_crossing(driver):
    game = driver(route="se")
    pass_by(game, "north")
    assert game.car().speed > 11
    pass_by(game, "ne")
    assert 3 < max(game.run(0.5).car().speed for _ in range(3)) < 7


def test_it_waits_at_a_red_light_and_goes_at_green(driver):
    game = always_red(driver(route="ne")).run(30)
    assert (game.car().speed, game.car().x) == (0, approx(88, abs=1.5))
    del game.town.red_light
    pass_by(game, "ne")


def test_it_queues_behind_another_car_for_as_long_as_the_light_is_red(driver):
    game = always_red(driver(other("bob", route="ne"), route="ne")).run(15)
    assert all(game.car("bob").speed == 0 for _ in game.wait(30))
    assert game.car().x - game.car("bob").x == approx(7, abs=1)


def test_it_stops_behind_a_standing_car_and_in_time_goes_round(driver):
    game = driver(route="ne")
    game.town.street.cars.append(Car("wreck", 130, 2.5))
    game.run(2).until(lambda: game.car().speed == 0)
    assert game.run(5).car().x == approx(123, abs=1)
    pass_by(game, "ne")
    assert game.town.street.crashes == 0


def test_two_that_reach_a_crossing_together_take_turns(driver):
    roads = [["rank", "north", "ne"], ["pier", "north", "south"]]
    places = {"rank": [50, 0], "north": [100, 0], "ne": [200, 0], "south": [100, 100]}
    town = {"places": places | {"pier": [100, -50], "far": [9, 9]}, "roads": roads}
    game = driver(other("bob", at="pier", route="south"), route="ne", town=town)
    for name, pose in (("ann", (50, 2.5, 0)), ("bob", (97.5, -50, pi / 2))):
        game.car(name).x, game.car(name).z, game.car(name).heading = pose
    assert min(game.metres("ann", "bob") for _ in game.wait(30)) > 6
    assert game.told("arrived", "npc") == ["ann", "bob"]


@pytest.mark.slow
def test_heavy_traffic_without_lights_never_locks_up(driver):
    corners = ["nw", "se", "south", "ne", "north", "sw"]
    names = [f"car{n}" for n in range(18)]
    routes = [[corners[(n + step * (1 + n // 6)) % 6] for step in (1, 2, 3)] for n in range(18)]
    cars = [other(names[n], at=corners[n % 6], route=routes[n], loop=True) for n in range(18)]
    game = driver(*cars)
    for _ in range(4):
        moved = {name for _ in game.wait(45) for name in names if game.car(name).speed > 10}
        assert moved == set(names)


def test_stuck_on_a_crate_it_backs_out_and_goes_round(driver):
    game = driver(route="ne", town={"buildings": [[70, 1.5, 2, 2]]})
    game.until(lambda: game.car().speed < -1)
    assert game.car().x < 70
    pass_by(game, "ne")


def test_it_tails_a_car_at_the_set_distance(scene):
    tail = other("bob", follow="ann", distance=20)
    game = scene("driver", tail, at="rank", route=["ne", "south", "nw"], loop=True).run(8)
    gaps = sorted(game.metres("ann", "bob") for _ in game.wait(70))
    assert gaps[len(gaps) // 2] == approx(20, abs=2)
    assert gaps[0] > 12 and gaps[-1] < 40  # It is still in a corner when the other pulls away.


def test_it_waits_on_the_road_near_somebody_who_has_left_it(driver):
    game = driver(at="nw", follow="player", route="se", town={"player": "shop"}).run(30)
    assert all(game.car().speed == 0 for _ in game.wait(15))
    assert game.metres("ann", "player") < 30


def test_in_a_race_it_passes_the_gates_for_its_laps_through_red_lights_and_parks(driver):
    game = always_red(driver(follow="player", town=RING))
    game.ai.start_race("ring", ["ann"])
    pass_by(game, "north")
    assert game.car().speed == approx(game.car().top_speed, abs=1)
    pass_by(game, *["ne", "se", "sw", "nw", "rank"] * 2)
    game.run(15)
    assert (game.car().speed, game.row().arrived, game.row().race_progress) == (0, True, 1200)
    assert game.metres("ann", "rank") < 20 and len(game.told("finished")) == 1


def test_its_distance_along_the_race_rises_steadily_and_ranks_it(driver):
    game = driver(other("bob"), town=RING)
    game.car().top_speed = 8
    game.ai.start_race("ring", ["ann", "bob"])
    assert game.run(1).ai.standings("ring") == ["ann", "bob"]
    metres = [game.row("bob").race_progress for _ in game.wait(45)]
    assert all(-0.5 < after - before < 15 for before, after in pairwise(metres))
    assert metres[-1] > 600 and game.ai.standings("ring") == ["bob", "ann"]


def test_ordered_to_flee_it_leaves_the_race_for_its_getaway(driver):
    game = always_red(driver(getaway="south", town=RING))
    game.ai.start_race("ring", ["ann"])
    game.ai.order_flight("ann")
    assert max(game.car().speed for _ in game.wait(25)) > 19
    assert (game.told("arrived", "place"), game.run(5).car().speed) == (["south"], 0)


def test_dragged_from_its_car_it_stands_still_whatever_its_orders(driver):
    game = driver(route="ne", getaway="south").run(1).do("drag", "ann").do("flee", "ann")
    before = game.metres("ann", "rank")
    assert game.run(5).metres("ann", "rank") == before
    assert game.town.street.inputs["ann"].throttle == 0


def test_with_no_road_to_its_goal_it_stays_parked_and_says_why(driver):
    game = driver(route="south", town={"roads": [["nw", "rank"], ["sw", "south"]]}).run(2)
    assert game.car().speed == 0
    assert "no road leads from here to south" in [node.reason for node in game.ai.explain("ann")]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_ten_drivers_finish_a_three_lap_race(driver, seed):
    # Both loops of this figure of eight use the middle street, so the field merges twice a lap.
    gates = ["se", "south", "north", "nw", "sw", "south", "north", "ne"]
    names = ["ann", *(f"racer{n}" for n in range(9))]
    rivals = [other(name, at="ne") for name in names[1:]]
    town = {"races": {"eight": {"gates": gates, "laps": 3}}}
    game = driver(*rivals, at="ne", seed=seed, town=town)
    game.ai.start_race("eight", names)
    game.until(lambda: len(game.told("finished")) == 10, within=600)
    assert game.ai.standings("eight") == game.told("finished", "npc")
    game.until(lambda: all(game.ai.tree(name).tip().name == "stay parked" for name in names))
    assert all(game.metres(name, "ne") < 100 for name in names)
