"""Carrying squads and workers over the water."""

import json

import pytest

from rtsai import RtsAi
from rtsai.hosts.game import Seat

FERRY = ("ferry", 21, 12)
INVADE = {"transport": {"type": "ferry", "most": 0}, "strikes": [{"size": 3}], "retarget": 30}


def soldiers(count):
    return [("soldier", 16, 12)] * count


def ashore(game, type="soldier"):
    return [unit for unit in game.find("p1", type) if unit.x > 34 and unit.aboard is None]


def until(game, happened, limit=200):
    while not happened():
        assert game.clock() < limit
        game.play(game.clock() + 0.25)
    return game


def afloat(game):
    return [unit for unit in game.find("p1", "soldier") if unit.aboard and 24 < unit.x < 30]


def test_without_transport_walkers_stay_at_home_and_fliers_go(at_sea):
    game = at_sea([FERRY, *soldiers(3), ("hawk", 16, 12)], strikes=[{"size": 3}]).play(30)
    assert (len(ashore(game, "hawk")), ashore(game)) == (1, [])
    assert {unit.order for unit in game.find("p1", "soldier")} == {"idle"}


def test_it_builds_a_dock_and_a_transport_and_destroys_the_enemy(at_sea):
    game = at_sea(soldiers(4), **INVADE | {"transport": "carrier"}).play(200)
    assert (game.built(), game.trained()) == (["dock"], ["ferry"])
    assert not game.find("p2", "hq")
    assert not game.refused


def test_a_squad_larger_than_its_transports_crosses_in_several_trips(at_sea):
    squad = {"name": "landing", "units": {"soldier": 10}, "do": {"hold": [42, 12]}}
    game = at_sea([FERRY, *soldiers(10)], transport=INVADE["transport"], squads=[squad]).play(120)
    assert (len(ashore(game)), len(game.orders("unload_transport"))) == (10, 3)


def test_a_transport_that_is_sunk_is_replaced_and_the_rest_cross(at_sea):
    units = [FERRY, ("dock", 19, 4), *soldiers(7)]
    game = at_sea(units, **INVADE | {"transport": {"type": "ferry", "most": 1}})
    until(game, lambda: afloat(game))
    game.remove(game.ours[0])
    assert game.count("soldier") == 3
    until(game, lambda: len(ashore(game)) == 3)
    assert game.trained() == ["ferry"]


def test_it_lands_away_from_a_defended_beach(at_sea):
    def landing(theirs):
        game = at_sea([FERRY, *soldiers(4)], theirs, **INVADE)
        return until(game, lambda: len(ashore(game)) == 4).orders("unload_transport")[-1].args[2]

    open_beach = landing([])
    assert abs(open_beach - 12) <= 3
    assert abs(landing([("tower", 36, 9), ("tower", 37, 7)]) - 8) > 10


def test_where_no_shore_can_be_reached_nobody_boards_and_it_says_why(at_sea):
    cliff = [(34, z) for z in range(25)]
    game = at_sea([FERRY, *soldiers(4)], rock=cliff, **INVADE).play(60)
    assert not game.orders("board_transport")
    assert game.play(60.25).why("Depart") == "no enemy is left that can be reached"


def test_a_transport_that_flies_crosses_a_cliff(at_sea):
    cliff = [(34, z) for z in range(25)]
    game = at_sea([("balloon", 16, 12), *soldiers(4)], rock=cliff, **INVADE | {"transport": "air"})
    until(game, lambda: len(ashore(game)) == 4)


@pytest.mark.parametrize("order", ["board_transport", "unload_transport"])
def test_an_order_that_the_host_drops_is_given_again(at_sea, order):
    game = at_sea([FERRY, *soldiers(4)], **INVADE)
    game.drops[order] = 1
    until(game, lambda: len(ashore(game)) == 4, 60)


def test_a_save_in_mid_crossing_plays_on_the_same(at_sea):
    game, loaded = (at_sea([FERRY, *soldiers(7)], **INVADE) for _ in range(2))
    until(game, lambda: afloat(game))
    world, mind = json.loads(json.dumps([game.save(), game.ai.save()]))
    loaded.load(world)
    loaded.attach(RtsAi(loaded, loaded.plans)).load(mind)
    assert loaded.play(80).save() == game.play(80).save()
    assert len(ashore(loaded)) == 7


def test_workers_are_carried_to_an_island_that_has_what_its_own_lacks(stage, plan, arms):
    row = "." * 14 + "~" * 8 + "." * 14 + "~" * 8 + "." * 10
    rows = [row] * 5 + [row[:6] + "1" + row[7:32] + "o" + row[33:49] + "2" + row[50:]] + [row] * 6
    seats = Seat("p1", 1, "quiet", race="north"), Seat("p2", 2, race="north")
    game = stage(rows, seats, rules=arms)
    game.attach(RtsAi(game, [plan(transport="ferry", workers=4)]))
    game.play(180)
    assert [22 < hq.x < 36 for hq in game.find("p1", "hq")] == [False, True]
    assert sum(unit.order == "gather" for unit in game.find("p1", "worker")) == 4


def test_a_scout_explores_its_own_island_and_calls_no_transport(at_sea):
    plan = {"transport": INVADE["transport"], "scout": {"unit": "soldier"}}
    game = at_sea([FERRY, *soldiers(1)], fog=True, **plan).play(60)
    assert game.orders("move")
    assert (game.orders("board_transport"), ashore(game)) == ([], [])


def test_a_landing_that_knows_no_preferred_target_makes_for_the_enemys_start(at_sea):
    units, outpost = [FERRY, *soldiers(3), ("hawk", 33, 2)], [("dock", 35.0, 2.0)]
    game = at_sea(units, outpost, fog=True, targets="hq", **INVADE).play(1)
    assert tuple(game.events["strike"][0]["target"].values()) == game.factions()[1].start


@pytest.mark.parametrize("fog", [False, True])
def test_enemies_who_board_are_counted_until_their_transport_sinks(at_sea, fog):
    game = at_sea([("ferry", 22, 12)], [("ferry", 20, 12), ("worker", 17, 12)], fog=fog)
    ferry, passenger = game.theirs

    def remembered():
        game.play(game.clock() + 2)
        [trace] = [t for t in game.ai.explain("p1") if t.name == "RememberEnemies"]
        return trace.reason.split(", ")[1]

    game.play(1)
    game.board_transport("p2", [passenger], ferry)
    until(game, lambda: game.entity(passenger).aboard)
    assert [remembered(), remembered()] == ["1 remembered"] * 2
    game.remove(ferry)
    assert remembered() == "0 remembered"
