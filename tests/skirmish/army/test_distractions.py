"""Bait, decoys, enemies out of reach and its own splash do not make a fool of the army."""

from importlib.resources import files

import pytest

from rtsai import RtsAi, load_plans
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import read_rules

NOW = [{"at": 1, "size": 1}]
QUICK = {"knight": {"speed": 5, "range": 5, "damage": 4, "bonus": {}}}
WALLS = {"forge": {"hp": 1500, "size": 1}, "stable": {"requires": []}}
PEN = [(x, z) for x in range(9, 14) for z in range(5, 10) if (x, z) != (11, 7)]


def shipped(stage, id, rows=None, **more):
    game = stage(rows, (Seat("p1", 1, id), Seat("p2", 2)), **more)
    game.attach(RtsAi(game))
    return game


@pytest.mark.parametrize(("id", "count"), [("hard", 1), ("expert", 1), ("hard", 4)])
def test_defenders_do_not_follow_quick_raiders_across_the_map(stage, id, count):
    game = shipped(stage, id, tweak=QUICK, stock=0)
    house, army = game.spawn("p1", "house", 18, 6), game.squad(10, 12, 17)
    riders, farthest = game.squad(count, 24, 4, "knight", "p2"), 0
    game.attack("p2", riders, house)
    while game.clock() < 45:
        farthest = max(farthest, *(game.entity(id).x for id in army))
        if (bait := game.play(game.clock() + 0.25).entity(riders[0])).x - farthest < 5:
            game.move("p2", riders, min(bait.x + 4, 63), 1)
    assert farthest < 33


def test_a_wave_keeps_to_its_way_when_bait_runs_off_to_one_side(match, land):
    game = match(land(depth=70), waves=NOW, soldiers=6, tweak={"knight": {"damage": 1}})
    bait, farthest = game.spawn("p2", "knight", 26, 16), 0
    while game.clock() < 40:
        farthest = max(game.entity(id).z for id in game.play(game.clock() + 0.5).soldiers)
        game.move("p2", [bait], 26, min(max(farthest + 5, 16), 69))
    assert min(game.entity(id).x for id in game.soldiers) > 48


def test_an_enemy_that_can_reach_nobody_costs_no_income(stage, land):
    def mined(visitor):
        game = shipped(stage, "expert", land(rock=PEN))
        game.squad(visitor, 11, 7, faction="p2")
        return -sum(node.amount for node in game.play(90).nodes("p1"))

    assert mined(visitor=1) == pytest.approx(mined(visitor=0), abs=60)


def test_workers_are_not_sent_at_an_archer_behind_rocks(stage, land):
    game = shipped(stage, "expert", land(rock=PEN))
    game.spawn("p2", "archer", 11, 7)
    assert game.play(20).orders("attack_move") == []


def test_walls_that_block_nothing_are_passed_by(match):
    game = match(waves=NOW, retarget=30, soldiers=12, tweak=WALLS)
    for z in range(3, 23, 2):
        game.spawn("p2", "forge", 38.5, z + 0.5)
    assert (game.play(40).count("hq", "p2"), game.count("forge", "p2")) == (0, 10)


@pytest.mark.parametrize("fog", [False, True])
def test_a_wall_across_the_map_is_broken_in_one_place(match, fog):
    game = match(waves=NOW, retarget=30, soldiers=12, tweak=WALLS, fog=fog)
    for z in range(25):
        game.spawn("p2", "forge", 38.5, z + 0.5)
    while game.count("hq", "p2") and game.clock() < 150:
        game.play(game.clock() + 1)
    assert game.count("hq", "p2") == 0
    assert game.count("forge", "p2") >= 21


def test_a_wave_without_retarget_gives_up_on_what_is_mended_as_fast(match):
    game = match(waves=NOW, soldiers=2)
    house = game.spawn("p2", "house", 36, 12)
    while game.clock() < 80:
        game.play(game.clock() + 1).set_health(house, 1)
    assert max(game.entity(id).x for id in game.soldiers) < 20


@pytest.mark.parametrize(("archers", "left"), [(1, 0), (12, 12)])
def test_idle_soldiers_go_for_a_gun_beyond_their_sight_or_else_leave(match, archers, left):
    game = match(tweak={"archer": {"range": 12, "sight": 13, "damage": 2}})
    game.squad(4, 30, 12), game.squad(archers, 41, 12, "archer", "p2")
    assert (game.play(60).count("soldier"), game.count("archer", "p2")) == (4, left)


def test_a_squad_that_could_not_outrun_the_enemy_stands_and_fights(match):
    def retreats(speed):
        game = match(waves=NOW, retreat=1.5, soldiers=8, tweak={"knight": {"speed": speed}})
        game.squad(5, 50, 12, "knight", "p2")
        return len(game.play(25).events["retreat"])

    assert (retreats(speed=2), retreats(speed=6)) == (1, 0)


def test_an_unarmed_unit_of_a_wave_is_not_ordered_again_and_again(match):
    game = match(waves=NOW, retarget=30, soldiers=1, tweak={"knight": {"damage": 0}})
    [knight] = game.squad(1, type="knight")
    game.remove(*(worker.id for worker in game.find("p2", "worker")))
    assert sum(knight in o.args[0] for o in game.play(120).orders("attack", "attack_move")) <= 4


@pytest.mark.parametrize(("workers", "scouts"), [(2, 0), (4, 1)])
def test_one_of_its_few_gatherers_is_not_sent_to_scout(match, workers, scouts):
    game = match(fog=True, scout={"unit": "worker", "when": "time > 3"})
    game.remove(*(worker.id for worker in game.find("p1", "worker")[workers:]))
    assert sum(unit.order == "move" for unit in game.play(10).find("p1", "worker")) == scouts


@pytest.fixture
def north(stage, land):
    def north():
        rules = read_rules(files("rtsai.hosts.sandbox") / "isles.yaml")
        seats = Seat("p1", 1, "hard", race="north"), Seat("p2", 2, race="south")
        game = stage(land(), seats, rules=rules)
        game.set_stock("p1", ore=0, wood=0)
        game.attach(RtsAi(game, load_plans(files("rtsai.plans") / "isles")))
        return game

    return north


def test_mortars_do_not_shell_the_melee_that_their_own_pikemen_are_winning(north):
    def health_left(mortars):
        game = north()
        pikemen = game.squad(9, 17, 12, "pikeman")
        game.squad(mortars, 14, 12, "mortar")
        game.attack_move("p2", game.squad(6, 34, 12, "dervish", "p2"), 13, 12)
        return sum(unit.health for unit in map(game.play(40).entity, pikemen) if unit)

    assert health_left(mortars=3) >= health_left(mortars=0) - 0.2


def test_an_idle_healer_walks_over_to_a_soldier_who_is_hurt(north):
    game = north()
    [hurt] = game.squad(1, 14, 17, "pikeman")
    game.squad(1, 14, 8, "monk"), game.set_health(hurt, 0.3)
    assert game.play(15).entity(hurt).health > 0.6


def test_a_wave_does_not_stay_at_an_empty_start_for_what_it_cannot_hit(match):
    unarmed = {"balloon": {"damage": 0}}
    game = match(waves=NOW, retarget=30, soldiers=2, fog=True, extended=True, tweak=unarmed)
    things = [thing.id for thing in game.entities("p2")]
    game.spawn("p2", "house", 30, 1), game.spawn("p2", "balloon", 56, 12)
    game.remove(*things)
    assert len(game.play(50).orders("attack_move")) <= 4


@pytest.mark.parametrize(("guards", "sizes"), [(0, [8, 2]), (5, [8])])
def test_reinforcements_do_not_set_out_along_a_guarded_road(match, guards, sizes):
    strikes = [{"size": 8}, {"size": 2, "when": "attacking >= 4"}]
    game = match(waves=False, strikes=strikes, retreat=0.8, retarget=30, soldiers=8)
    game.play(18).squad(guards, 32, 12, faction="p2"), game.squad(2)
    assert [strike["size"] for strike in game.play(22).events["strike"]] == sizes


@pytest.mark.slow
def test_expert_sends_no_long_trickle_of_pairs_after_its_first_attack(stage):
    game = shipped(stage, "expert")
    [hq] = game.find("p2", "hq")
    while game.clock() < 240:
        game.play(game.clock() + 1).set_health(hq.id, 1)
    sizes = [strike["size"] for strike in game.events["strike"]]
    assert sizes[2:] and sum(size <= 2 for size in sizes) <= 3


def test_a_wave_that_knows_of_no_building_does_not_follow_a_runner(match, land):
    game = match(land(depth=70), waves=NOW, retarget=30, soldiers=6, fog=True)
    bait, farthest = game.spawn("p2", "knight", 21, 17), 0
    while game.clock() < 40:
        farthest = max(game.entity(id).z for id in game.play(game.clock() + 0.5).soldiers)
        game.move("p2", [bait], 21, min(max(farthest + 4, 17), 69))
    assert min(game.entity(id).x for id in game.soldiers) > 48


def test_a_rider_who_keeps_stepping_out_of_sight_does_not_hold_an_archer_up(match):
    game = match(waves=NOW, fog=True, tweak={"knight": {"damage": 0.1}})
    [id] = game.squad(1, 32, 12, "archer")
    bait = game.play(2).spawn("p2", "knight", 27, 12)
    while game.clock() < 30:
        gap = game.play(game.clock() + 0.5).entity(id).x - game.entity(bait).x
        game.move("p2", [bait], 5 if gap < 8 else 60, 12)
    assert game.entity(id).x > 44


def test_reinforcements_do_not_count_on_a_distant_wave_against_a_tower(match, land):
    strikes = [{"size": 12}, {"size": 1, "when": "attacking >= 4"}]
    fields = {"waves": False, "strikes": strikes, "retreat": 0.8, "retarget": 30}
    game = match(land(width=90), extended=True, fog=True, soldiers=12, **fields).play(10)
    game.squad(1, 14, 6)
    house = game.spawn("p2", "house", 20, 2)
    game.play(12).spawn("p2", "tower", 10, 20)
    game.remove(house)
    assert game.play(35).count("soldier") == 13


def test_a_wave_whose_one_target_runs_away_goes_on_to_the_enemys_start(match, land):
    game = match(land(depth=70), waves=NOW, soldiers=6, fog=True)
    bait, farthest = game.spawn("p2", "knight", 21, 17), 0
    while game.clock() < 30:
        farthest = max(game.entity(id).z for id in game.play(game.clock() + 0.5).soldiers)
        game.move("p2", [bait], 21, min(max(farthest + 4, 17), 69))
    assert min(game.entity(id).x for id in game.soldiers) > 45


@pytest.mark.slow
def test_workers_do_not_run_after_a_worker_who_circles_the_base(stage):
    game, corners = shipped(stage, "expert"), [(18, 4), (18, 21), (1, 21), (1, 4)]
    runner, before = game.spawn("p2", "worker", 12, 7), sum(n.amount for n in game.nodes("p1"))
    while game.clock() < 70:
        game.play(game.clock() + 1).set_health(runner, 1)
        game.move("p2", [runner], *corners[int(game.clock() // 8) % 4])
    assert before - sum(node.amount for node in game.nodes("p1")) >= 220  # 300 if left alone
