"""Garrisons, walls, and the places that the ground gives."""

import pytest

from rtsai import Point
from rtsai.core.geometry import distance
from rtsai.skirmish.host.chokes import find_choke

RIDGE = {(x, z): "#" for x in (22, 23) for z in range(25)}
PASS = {cell: mark for cell, mark in RIDGE.items() if not 9 <= cell[1] < 15}
WAVE = {"waves": [{"at": 0, "size": 6}], "retarget": 30}


def aboard(game):
    return sorted(entity.type for entity in game.entities("p1") if entity.aboard)


def test_a_shelter_is_manned_under_attack_hides_workers_and_lets_all_out_afterwards(odd):
    serf = {"id": "serf", "seconds": 1, "hp": 40, "gathers": ["oil"]}
    game = odd(rules={"units": [serf]})
    game.spawn("p1", "bunker", 16, 12)
    game.squad(2, 13, 12, "rifle"), game.squad(1, 18, 14, "serf")
    assert aboard(game.play(5)) == []
    game.attack_move("p2", game.squad(3, 35, 12, "rifle", "p2"), 8, 12)
    assert aboard(game.play(14)) == ["rifle", "rifle", "serf"]
    assert aboard(game.play(40)) == []
    assert (game.count("rifle"), game.count("serf"), game.count("rifle", "p2")) == (2, 1, 0)


def test_a_crew_that_is_outranged_comes_out_to_fight(odd):
    game = odd(rules={"gun": {"sight": 11, "armour": 0, "bonus": {"infantry": 0.1}}}, defend=True)
    game.spawn("p1", "bunker", 16, 12)
    game.squad(4, 13, 12, "rifle")
    game.spawn("p2", "gun", 27, 12)
    assert game.play(90).count("gun", "p2") == 0


def test_a_wall_closes_the_choke_but_for_a_gap(odd):
    game = odd(PASS, build=[{"type": "wall", "along": "choke"}, "bunker"]).play(40)
    walls = game.find("p1", "wall")
    assert ({wall.x for wall in walls}, len(walls), game.built()[-1]) == ({22.5}, 5, "bunker")
    assert game.path_length("p1", Point(12, 12), Point(40, 12))
    [gap] = {z + 0.5 for z in range(9, 15)} - {wall.z for wall in walls}
    game.spawn("p1", "wall", 22.5, gap)
    assert game.path_length("p1", Point(12, 12), Point(40, 12)) is None


def test_wall_off_needs_no_settings_and_leaves_an_open_base_alone(odd):
    assert odd(PASS, tree={"use": "WallOff"}).play(30).count("wall") == 5
    game = odd({(8, 12): ".", (20, 40): "1"}, depth=80, tree={"use": "WallOff"}).play(10)
    assert (game.count("wall"), game.why("WallOff")) == (0, "the base lies open")


def test_walls_that_are_only_counted_stand_in_a_line(odd):
    walls = odd(build=[{"type": "wall", "count": 8, "forward": 0.2}]).play(40).find("p1", "wall")
    assert len({wall.x for wall in walls}) == 1
    assert max(wall.z for wall in walls) - min(wall.z for wall in walls) == 7


def test_every_way_in_is_part_of_the_choke():
    rock = RIDGE.keys() - {(x, z) for x in (22, 23) for z in (2, 3, 11, 12, 13)}
    rows = ["".join(".#"[(x, z) in rock] for x in range(64)) for z in range(25)]
    choke = find_choke(rows, Point(64, 25), Point(8.5, 12.5), Point(56.5, 12.5), 10)
    assert sorted(z for _, z in choke.line) == [2.5, 3.5, 11.5, 12.5, 13.5]
    assert distance(choke.post, Point(19.5, 12.5)) < 1


@pytest.mark.parametrize(("gap", "broken"), [((), 1), ((0,), 1), ((30,), 0)])
def test_it_breaks_a_wall_only_where_that_is_the_best_way_through(odd, gap, broken):
    homes = {(8, 12): ".", (56, 12): ".", (8, 34): "1", (56, 34): "2"}
    game = odd(homes, {"wall": {"hp": 200}}, depth=40, **WAVE)
    walls = [game.spawn("p2", "wall", 40.5, z + 0.5) for z in range(40) if z not in gap]
    game.squad(10, 30, 34, "rifle")
    assert game.play(50).count("yard", "p2") == 0
    assert sum(game.entity(wall) is None for wall in walls) == broken


def test_a_tower_and_the_rally_point_can_be_at_the_choke(odd):
    steps = [{"want": {"bunker": 1}, "at": "choke"}, {"use": "RallyPoint", "with": {"at": "choke"}}]
    game = odd(PASS, tree={"each": [*steps, {"use": "Rally"}]})
    game.squad(1, 3, 3, "rifle")
    for thing in game.play(30).find("p1", "bunker", "rifle"):
        assert distance(thing, Point(19.5, 12)) < 3


def test_a_drop_site_goes_beside_the_next_field_and_an_expansion_is_made_once(match, land):
    rows = land(fo=(30, 4), go=(31, 6), ho=(40, 20))
    for fields in ({"build": ["hq"]}, {"tree": {"want": {"hq": 1}, "at": "expansion"}}):
        game = match(rows, stock=2000, waves=False, **fields).play(100)
        assert [distance(hq, Point(31, 5)) < 5 for hq in game.find("p1", "hq")] == [False, True]


def test_a_building_goes_to_its_very_position_if_it_can(odd):
    game = odd(build=[{"type": "bunker", "at": [11, 12], "count": 2}]).play(40)
    first, second = game.find("p1", "bunker")
    assert (first.x, first.z) == (11, 12)
    assert 2 < distance(first, second) < 6


def test_a_plan_may_still_call_a_place_of_its_own_choke(odd):
    game = odd(PASS, places={"choke": [10, 4]}, build=[{"type": "bunker", "at": "choke"}]).play(5)
    assert [(b.x, b.z) for b in game.find("p1", "bunker")] == [(10, 4)]
