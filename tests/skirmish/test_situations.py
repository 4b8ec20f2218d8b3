"""Situations in which RTS opponents are known to break, each staged for the shipped `expert`."""

from math import dist

import pytest

from rtsai import RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.skirmish.plan.library import shipped_plans

[EXPERT] = [plan.document() for plan in shipped_plans() if plan.id == "expert"]
PASSIVE = {"strikes": [], "waves": [{"at": 9999, "size": 1}]}
NO_ECONOMY = {"workers": 0, "build": [], "army": []}
HOME = {(11, 14): "1", (56, 14): "2"}
WOOD = {(5, 17): "w", (6, 19): "w"}
ORE = {(5, 11): "o", (6, 9): "o"}


@pytest.fixture
def expert(stage):
    """On open ground, against a faction that does only what the test has it do."""

    def expert(marks=ORE | WOOD, fog=False, tweak=(), stock=None, **fields):
        rows = ["".join((HOME | marks).get((x, z), ".") for x in range(64)) for z in range(28)]
        seats = Seat("p1", 1, "expert"), Seat("p2", 2)
        game = stage(rows, seats, extended=True, tweak=tweak, stock=stock, fog=fog)
        staged = fields and fields | {"openings": []}  # The opening would overrule the fields.
        game.attach(RtsAi(game, [plan_from(EXPERT | staged)]))
        return game

    return expert


def play_counting_dead(game, until, type="worker"):
    seen = set()
    for second in range(int(game.clock()), until + 1):
        seen |= {unit.id for unit in game.play(second).find("p1", type)}
    return len(seen) - game.count(type)


@pytest.mark.parametrize("fog", [False, True])
def test_a_tower_behind_the_base_is_torn_down(expert, fog):
    game = expert(fog=fog, **PASSIVE)
    game.spawn("p1", "house", 8, 4)
    tower = game.spawn("p2", "tower", 2.5, 2.5)
    game.squad(8, 18, 14)
    assert game.play(60).entity(tower) is None


def test_towers_that_are_too_strong_are_left_alone(expert):
    game = expert(**PASSIVE, **NO_ECONOMY)
    game.spawn("p1", "house", 20, 4)
    for x in (22.5, 24.5, 26.5):
        game.spawn("p2", "tower", x, 1.5)
    game.squad(2, 12, 18)
    game.play(60)
    assert (game.count("soldier"), game.count("worker")) == (2, 4)


@pytest.mark.parametrize("fog", [False, True])
def test_it_does_not_mine_or_expand_in_the_enemys_base(expert, fog):
    guarded, free = {(40, 12): "o", (41, 14): "o"}, {(46, 26): "o", (48, 26): "o"}
    game = expert(WOOD | guarded | free, fog=fog, stock=500, **PASSIVE)
    game.squad(12, 42, 10, "archer", "p2")
    assert play_counting_dead(game, 240) <= 3
    assert all(dist((event["x"], event["z"]), (41, 12)) > 9 for event in game.events["build"])


@pytest.mark.parametrize("fog", [False, True])
def test_it_clears_the_road_to_its_only_ore(expert, fog):
    game = expert(WOOD | {(36, 14): "o"}, fog=fog, stock=0, **PASSIVE, **NO_ECONOMY)
    game.squad(3, 27, 16, "archer", "p2")
    game.squad(8, 14, 14)
    assert play_counting_dead(game, 150) <= 1
    assert (game.count("archer", "p2"), game.stock("p1")["ore"] > 0) == (0, True)


@pytest.mark.parametrize(("place", "soldiers"), [((24, 14), 8), ((2, 4), 8), ((12, 27), 2)])
def test_a_gun_that_shells_the_base_from_the_fog_is_found(expert, place, soldiers):
    gun = {"archer": {"range": 14, "sight": 15, "damage": 30, "reload": 3, "bonus": {}}}
    game = expert(fog=True, tweak=gun, stock=0, **PASSIVE, **NO_ECONOMY)
    game.remove(*(worker.id for worker in game.find("p1", "worker")))
    game.squad(soldiers, 13, 14)
    gun = game.spawn("p2", "archer", *place)
    game.attack("p2", [gun], game.hq.id)
    assert (game.play(90).entity(gun), game.count("hq")) == (None, 1)


def test_defenders_who_only_answer_hits_search_for_the_gun_too(expert):
    gun = {"archer": {"range": 14, "sight": 15, "damage": 30, "reload": 3, "bonus": {}}}
    game = expert(fog=True, tweak=gun, stock=0, guard=None, **PASSIVE, **NO_ECONOMY)
    game.remove(*(worker.id for worker in game.find("p1", "worker")))
    game.squad(8, 13, 14)
    gun = game.spawn("p2", "archer", 12, 27)
    game.attack("p2", [gun], game.hq.id)
    assert (game.play(90).entity(gun), game.count("hq")) == (None, 1)


@pytest.mark.parametrize("healed_every", [0.25, 5])
def test_it_leaves_a_building_that_is_kept_whole_for_the_real_base(expert, healed_every):
    game = expert(tweak={"house": {"hp": 5000}}, **NO_ECONOMY)
    house = game.spawn("p2", "house", 40, 14)
    game.squad(36, 16, 14)
    while game.clock() < 180 and game.count("hq", "p2"):
        game.set_health(house, 1)
        game.play(game.clock() + healed_every)
    assert game.count("hq", "p2") == 0


def test_with_no_building_it_puts_up_a_headquarters_first(expert):
    game = expert(stock=400)
    game.remove(game.hq.id)
    assert (game.play(120).built()[0], game.hq.progress) == ("hq", 1)


def test_under_a_low_supply_cap_it_rebuilds_an_army_that_it_loses(expert):
    game = expert(tweak={"game": {"supplyCap": 25}}, **PASSIVE)
    for time in (240, 360, 480):
        game.remove(
            *(unit.id for unit in game.play(time).find("p1", "soldier", "archer", "knight"))
        )
    assert len(game.play(660).find("p1", "soldier", "archer", "knight")) >= 6


def test_it_does_not_go_to_and_fro_before_towers_that_it_knows(expert):
    game = expert(fog=True, **NO_ECONOMY, strikes=[{"size": 12}], scout=None)
    for z in (10.5, 12.5, 14.5, 16.5, 18.5):
        game.spawn("p2", "tower", 50.5, z)
    game.squad(12, 16, 14)
    assert len(game.play(240).events["retreat"]) <= 1
    game.squad(24, 16, 14)
    assert game.play(360).count("tower", "p2") == 0


def test_slow_and_quick_units_arrive_together(expert):
    def spread(**fields):
        game = expert(tweak={"soldier": {"speed": 1}}, **NO_ECONOMY, **fields)
        army = game.squad(8, 14, 14) + game.squad(6, 14, 14, "knight")
        while max(game.entity(id).x for id in army) < 48:
            game.play(game.clock() + 0.5)
        return max(game.entity(id).x for id in army) - min(game.entity(id).x for id in army)

    assert spread() < 8 < 20 < spread(tactics=False)


@pytest.mark.parametrize("fog", [False, True])
def test_on_a_mined_out_map_the_stronger_side_ends_it(stage, fog):
    rows = ["".join(HOME.get((x, z), ".") for x in range(64)) for z in range(28)]
    game = stage(rows, (Seat("p1", 1, "expert"), Seat("p2", 2, "expert")), stock=0, fog=fog)
    game.set_stock("p2", ore=0, wood=0)
    for faction, x, count in (("p1", 15, 24), ("p2", 52, 14)):
        game.squad(count, x, 14, "soldier", faction)
        game.squad(count, x, 14, "archer", faction)
        game.squad(20, x, 14, "worker", faction)
    game.attach(RtsAi(game))
    assert game.play(240).count("hq", "p2") == 0
