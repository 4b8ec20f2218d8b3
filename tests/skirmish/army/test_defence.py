from rtsai.hosts.game import Seat

GUARD = {"defend": True, "guard": {"ratio": 2}}


def raid(game, victim, x=5, z=3, type="soldier"):
    raider = game.spawn("p2", type, x, z)
    game.attack("p2", [raider], victim)
    return raider


def test_idle_soldiers_turn_on_the_attacker_by_the_next_think(match):
    game = match(defend=True, soldiers=2).play(0.5)
    raider = game.spawn("p2", "soldier", 40, 3)
    game.strike(game.hq.id, raider)
    assert [(o.at, o.args) for o in game.play(2).orders("attack")] == [(1, (game.soldiers, raider))]


def test_without_defend_they_stay_put(match):
    game = match(soldiers=2).play(0.5)
    game.strike(game.hq.id)
    assert game.play(5).orders("attack", "attack_move") == []


def test_an_unknown_or_hidden_attacker_sends_them_to_the_victim(match):
    for hidden in (False, True):
        game = match(defend=True, soldiers=1, fog=True).play(0.5)
        game.strike(game.hq.id, game.spawn("p2", "soldier", 50, 3) if hidden else None)
        assert [o.args[1:] for o in game.play(2).orders("attack", "attack_move")] == [(10.5, 12.5)]


def test_a_soldier_who_kills_workers_and_touches_no_building_is_answered(match):
    game = match(defend=True)
    game.squad(3, 30, 22)
    raider = raid(game, game.find("p1", "worker")[0].id)
    assert game.play(40).entity(raider) is None
    assert game.hq.health == 1


def test_a_hit_far_from_the_base_or_on_a_soldier_is_no_alarm(match):
    game = match(defend=True, soldiers=2).play(0.5)
    game.strike(game.spawn("p1", "worker", 40, 3))
    game.strike(game.soldiers[0])
    assert game.play(3).events["defend"] == []


def test_a_slow_thinker_still_answers_a_hit_from_long_ago(match):
    game = match(defend=True, soldiers=1, think=20).play(1)
    game.strike(game.hq.id)
    assert [event["at"] for event in game.play(21).events["defend"]] == [20]


def test_defence_goes_ahead_of_a_wave_which_leaves_after_five_quiet_seconds(match):
    game = match(defend=True, soldiers=2, waves=[{"at": 1, "size": 2}]).play(1)
    far = game.spawn("p2", "worker", 60, 22)
    for time in range(2, 8):
        game.strike(game.hq.id, far)
        game.play(time)
    assert [wave["at"] for wave in game.play(20).events["wave"]] == [11]


def test_soldiers_who_turn_up_between_two_answers_are_kept_from_a_wave(match):
    game = match(defend=True, soldiers=1, waves=[{"at": 2, "size": 2}]).play(0.5)
    game.strike(game.hq.id)
    game.play(1.5).squad(2)
    game.strike(game.hq.id)
    assert [(e["at"], e["size"]) for e in game.play(5).events["defend"]] == [(1, 1), (4, 3)]
    assert game.events["wave"] == []


def test_a_wave_that_is_out_is_not_called_back(match):
    game = match(defend=True, soldiers=2, waves=[{"at": 0, "size": 2}]).play(1)
    game.strike(game.hq.id)
    assert game.play(4).events["defend"] == []


def test_a_hit_on_another_faction_is_not_its_affair(match, land):
    seats = Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 1)
    game = match(land(p3=(16, 19)), seats, defend=True, soldiers=1).play(0.5)
    game.strike(game.find("p3", "hq")[0].id)
    assert game.play(3).events["defend"] == []


def test_a_raider_who_keeps_returning_gets_a_response_in_proportion_and_the_wave_goes_on(match):
    game = match(**GUARD, waves=[{"at": 0, "size": 3}], waveCap=3, tweak={"hq": {"hp": 9e4}})
    game.squad(3)
    game.play(1)
    home = game.squad(6, 26, 22)
    for time in range(5, 40, 8):
        raider = game.spawn("p2", "soldier", 8, 4)
        game.play(time).remove(raider)
        game.play(time + 4)
    (wave, *answers) = game.orders("attack_move", "attack", "move")
    called = {id for order in answers for id in order.args[0]}
    assert 2 <= len(called) <= 3
    assert called <= set(home)
    assert all(order.args[1] < 20 for order in answers)
    assert len(wave.args[0]) == 3


def test_a_larger_raid_gets_a_larger_response(match):
    game = match(**GUARD)
    game.squad(9, 30, 22)
    game.squad(3, 8, 4, faction="p2")
    assert [event["size"] for event in game.play(1).events["defend"]] == [6]


def test_an_enemy_that_the_soldiers_cannot_hit_is_left_to_those_who_can(match):
    game = match(**GUARD, extended=True, soldiers=4)
    game.spawn("p2", "balloon", 8, 3)
    assert game.play(5).orders("attack", "attack_move") == []
    archer = game.spawn("p1", "archer", 30, 22)
    assert [order.args[0] for order in game.play(6).orders("attack_move")] == [[archer]]


def test_workers_fight_when_they_must_and_then_go_back_to_work(match):
    game = match(defend=True, guard={"militia": 8}).play(2)
    raider = game.spawn("p2", "worker", 7, 8)
    fighters = [w for w in game.play(3).find("p1", "worker") if w.order == "attackMove"]
    assert 2 <= len(fighters) < 4
    assert game.play(25).entity(raider) is None
    assert {worker.order for worker in game.find("p1", "worker")} == {"gather"}


def test_workers_keep_working_when_the_soldiers_are_enough(match):
    game = match(defend=True, guard={"militia": 8}, soldiers=2).play(2)
    game.spawn("p2", "soldier", 7, 6)
    assert {worker.order for worker in game.play(3).find("p1", "worker")} == {"gather"}


def test_a_wave_is_recalled_only_when_the_base_is_outmatched(match):
    game = match(defend=True, guard={"recall": True}, soldiers=4, waves=[{"at": 0, "size": 4}])
    game.play(5).squad(2, 8, 4, faction="p2")
    assert sorted(game.play(6).orders("attack_move")[-1].args[0]) == game.soldiers
    assert game.events["defend"][0]["size"] == 4


def test_by_the_odds_too_few_defenders_wait_and_then_fight_beside_the_workers(match):
    def raided(**guard):
        game = match(defend=True, guard={"militia": 20} | guard)
        game.squad(2, 12, 12)
        game.squad(6, 8, 12, "worker")
        game.attack_move("p2", game.squad(5, 30, 12, faction="p2"), 10, 12)
        return game

    game = raided(odds=1.1).play(6)
    assert "too few to go out" in game.why("WaitAtPost")
    assert max(unit.x for unit in game.find("p1", "soldier")) < 14
    assert max(unit.x for unit in raided().play(6).find("p1", "soldier")) > 14
    assert len(game.events["squad"][0]["units"]) == 2
    assert sum(w.order == "attackMove" for w in game.play(11).find("p1", "worker")) >= 6


def test_the_militia_goes_back_to_work_though_enemies_stand_within_its_reach(match):
    game = match(workers=4, defend=True, guard={"militia": 30, "radius": 4})
    game.squad(1, 34, 12, faction="p2")
    [raider] = game.squad(1, 13, 12, faction="p2")
    assert "attackMove" in {unit.order for unit in game.play(1).find("p1", "worker")}
    game.remove(raider)
    assert {unit.order for unit in game.play(6).find("p1", "worker")} == {"gather"}


def test_workers_who_would_win_do_not_wait_while_one_of_them_is_hunted(match):
    game = match(workers=4, defend=True, guard={"odds": 1.1, "militia": 20})
    prey = game.spawn("p1", "worker", 17, 12)
    game.attack("p2", game.squad(4, 18, 12, "worker", "p2"), prey)
    assert [len(event["units"]) for event in game.play(1.5).events["squad"]] == [5]


def test_a_flier_that_nobody_can_hit_does_not_hold_up_the_waves_of_a_basic_plan(match):
    game = match(defend=True, extended=True, soldiers=4, waves=[{"at": 20, "size": 4}])
    game.attack("p2", [game.spawn("p2", "balloon", 8, 8)], game.hq.id)
    assert [wave["size"] for wave in game.play(25).events["wave"]] == [4]
    assert (game.hq.health < 1, game.refused) == (True, {})
