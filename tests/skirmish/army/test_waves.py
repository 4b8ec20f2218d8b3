from math import dist

from rtsai.hosts.game import Seat

ENEMY_HQ = {"x": 56.5, "z": 12.5}


def sent(game, *keys):
    return [tuple(wave[key] for key in keys) for wave in game.events["wave"]]


def fresh_squads(game, until, size=12):
    """Play on, replacing each wave with new soldiers as soon as it has left."""
    for time in range(int(game.clock()) + 1, until + 1):
        game.remove(*(s.id for s in game.find("p1", "soldier") if s.order != "idle"))
        game.squad(size - game.count("soldier"))
        game.play(time)
    return game


def test_a_due_wave_takes_every_idle_soldier_under_an_attack_move(match):
    game = match(waves=[{"at": 10, "size": 2}], soldiers=3)
    assert game.play(10).events["wave"] == []
    assert game.play(11).events["wave"] == [
        {
            "faction": "p1",
            "wave": 1,
            "size": 3,
            "planned": 2,
            "at": 10,
            "due": 10,
            "target": ENEMY_HQ,
        }
    ]
    assert [order.args for order in game.orders("attack_move")] == [(game.soldiers, 56.5, 12.5)]


def test_a_wave_that_a_task_has_turned_aside_goes_on_to_its_target(match):
    flank = {"sequence": [{"move": [30, 4]}, {"use": "ReleaseIdle"}]}
    game = match(waves=[{"at": 1, "size": 3}], trees={"Wave": flank}, soldiers=3).play(20)
    last = game.orders("move", "attack_move")[-2:]
    assert [(o.name, o.args[1:]) for o in last] == [
        ("move", (30, 4)),
        ("attack_move", (56.5, 12.5)),
    ]


def test_a_wave_leaves_as_soon_as_it_has_its_size(match):
    game = match(waves=[{"at": 10, "size": 3}], soldiers=2).play(20)
    game.squad(1)
    assert sent(game.play(25), "at", "size") == [(20, 3)]


def test_a_wave_is_on_time_by_a_clock_that_falls_just_short(match):
    game = match(waves=[{"at": 60, "size": 1}], think=30, soldiers=1)
    clock = game.clock
    game.clock = lambda: max(clock() - 1e-10, 0)
    assert sent(game.play(95), "at") == [(60,)]


def test_a_short_wave_leaves_thirty_seconds_late(match):
    game = match(waves=[{"at": 10, "size": 5}], soldiers=2).play(45)
    assert sent(game, "at", "size", "planned") == [(40, 2, 5)]


def test_a_wave_with_no_unit_lapses_and_still_counts(match):
    game = match(waves=[{"at": 10, "size": 1}], every=50, growth=2).play(41)
    assert game.ai.factions() == [
        {"faction": "p1", "plan": "quiet", "step": 0, "wave": 1, "nextWave": 60}
    ]
    game.squad(3)
    assert sent(game.play(61), "wave", "at", "planned") == [(2, 60, 3)]


def test_later_waves_keep_to_the_due_times_and_grow(match):
    game = match(
        waves=[{"at": 5, "size": 1}, {"at": 10, "size": 9}], every=40, growth=1, soldiers=1
    )
    fresh_squads(game.play(15), 95)
    assert sent(game, "wave", "at", "planned") == [(1, 5, 1), (2, 15, 9), (3, 50, 10), (4, 90, 11)]


def test_with_no_listed_waves_the_first_is_three_units_at_five_minutes(match):
    game = match(waves=[], think=5, soldiers=3).play(301)
    assert sent(game, "at", "planned") == [(300, 3)]


def test_after_a_long_pause_the_overtaken_waves_lapse_and_one_leaves_in_a_think(match):
    game = match(waves=[{"at": 10, "size": 1}], every=20, waveCap=1, soldiers=4).play(1)
    game.skip_to(100)
    assert sent(game.play(110), "wave", "at") == [(4, 100), (5, 101)]


def test_a_clock_that_leaps_by_years_tells_of_the_last_hundred_lapses(match):
    game, lapsed = match(waves=[{"at": 10, "size": 1}], every=20, growth=0, soldiers=1).play(1), []
    game.ai.on("rts.ai.lapse", lambda event: lapsed.append(event["wave"]))
    game.clock = lambda: 10.0**8
    game.ai.update()
    assert lapsed == list(range(4_999_899, 4_999_999))
    assert sent(game, "wave") == [(4_999_999,)]


def test_a_wave_takes_no_more_than_its_cap(match):
    game = match(waves=[{"at": 1, "size": 5}], waveCap=2, soldiers=3).play(2)
    assert sent(game, "at", "size") == [(1, 2)]


def test_the_fourth_wave_leaves_after_three_are_wiped_out(match):
    game = fresh_squads(match(waves=[{"at": 1, "size": 2}], every=10), 35, size=2)
    assert sent(game, "wave", "size") == [(1, 2), (2, 2), (3, 2), (4, 2)]


def test_the_target_is_the_nearest_enemy_building_ahead_of_a_nearer_unit(match):
    game = match(waves=[{"at": 1, "size": 1}], soldiers=1)
    game.spawn("p2", "house", 45, 4)
    game.spawn("p2", "worker", 35, 22)
    assert sent(game.play(2), "target") == [({"x": 45, "z": 4},)]


def test_with_no_building_left_waves_go_for_the_nearest_unit(match):
    game = match(waves=[{"at": 1, "size": 1}], soldiers=1)
    unit = game.entity(game.spawn("p2", "worker", 35, 22))
    game.remove(game.find("p2", "hq")[0].id)
    assert sent(game.play(2), "target") == [({"x": unit.x, "z": unit.z},)]


def test_under_fog_a_wave_goes_for_the_enemys_start(match):
    game = match(waves=[{"at": 1, "size": 1}], soldiers=1, fog=True)
    game.spawn("p2", "house", 45, 4)
    assert sent(game.play(2), "target") == [(ENEMY_HQ,)]


def test_a_building_is_remembered_under_fog_and_forgotten_once_it_is_seen_to_be_gone(match):
    game = match(waves=[{"at": 5, "size": 1}], every=10, fog=True)
    house = game.spawn("p2", "house", 45, 4)
    spy = game.spawn("p1", "worker", 40, 4)
    game.play(1).remove(spy)
    game.remove(house)
    fresh_squads(game, 8, size=1)
    game.spawn("p1", "worker", 42, 4)
    assert sent(fresh_squads(game, 16, size=1), "target") == [({"x": 45, "z": 4},), (ENEMY_HQ,)]


def ring(x, z, radius=3):
    span = range(-radius, radius + 1)
    return [(x + i, z + j) for i in span for j in span if radius in (abs(i), abs(j))]


def test_a_building_that_cannot_be_reached_is_passed_over(match, land):
    game = match(land(rock=ring(35, 5)), waves=[{"at": 1, "size": 1}], soldiers=1)
    game.spawn("p2", "house", 35, 5)
    assert sent(game.play(2), "target") == [(ENEMY_HQ,)]


def test_when_nothing_can_be_reached_it_says_so_and_the_wave_lapses(match, land):
    game = match(land(rock=[(30, z) for z in range(25)]), waves=[{"at": 1, "size": 1}], soldiers=1)
    assert game.play(5).why("Depart") == "no enemy is left that can be reached"
    assert (game.play(35).events["wave"], game.ai.factions()[0]["wave"]) == ([], 1)


def test_the_start_of_a_defeated_enemy_is_no_target(match, land):
    seats = Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 3)
    game = match(land(p3=(34, 19)), seats, waves=[{"at": 1, "size": 1}], soldiers=1, fog=True)
    game.remove(*(entity.id for entity in game.entities("p3")))
    assert sent(game.play(2), "target") == [(ENEMY_HQ,)]


def test_allies_are_not_attacked(match):
    seats = Seat("p1", 1, "quiet"), Seat("p2", 1)
    game = match(seats=seats, waves=[{"at": 1, "size": 1}], soldiers=2).play(40)
    assert game.orders("attack", "attack_move") == []


def test_a_wave_whose_target_is_gone_is_free_for_the_next(match):
    game = match(waves=[{"at": 1, "size": 2}], every=30, soldiers=2)
    house = game.spawn("p2", "house", 30, 4)
    game.play(2).remove(house)
    assert sent(game.play(32), "at", "size", "target")[1] == (31, 2, ENEMY_HQ)


def test_a_wave_waits_for_its_condition(match):
    game = match(waves=[{"at": 1, "size": 1, "when": "story.war == true"}], soldiers=1).play(10)
    game.variables["war"] = True
    assert sent(game.play(12), "at") == [(10,)]


def test_a_strike_leaves_whenever_it_has_its_size_and_its_chance(match):
    game = match(strikes=[{"size": 2, "when": "enemy.soldiers < 1"}], soldiers=1).play(3)
    guard = game.spawn("p2", "soldier", 58, 3)
    game.squad(1)
    game.play(6).remove(guard)
    assert [(s["at"], s["size"]) for s in game.play(9).events["strike"]] == [(6, 2)]
    assert game.ai.factions()[0]["wave"] == 0


def test_a_strike_leaves_out_soldiers_who_are_cut_off(match, land):
    game = match(land(rock=ring(20, 4)), strikes=[{"size": 2}], soldiers=2)
    game.spawn("p1", "soldier", 20, 4)
    assert [sorted(o.args[0]) for o in game.play(1).orders("attack_move")] == [game.soldiers]


def test_preferred_targets_come_first(match):
    game = match(waves=[{"at": 1, "size": 1}], targets="hq", soldiers=1)
    game.spawn("p2", "house", 45, 4)
    assert sent(game.play(2), "target") == [(ENEMY_HQ,)]


def test_scattered_troops_assemble_before_they_leave(match):
    game = match(waves=[{"at": 1, "size": 4}], assemble=40, soldiers=2)
    game.squad(2, 44, 22)
    while not game.events["wave"]:
        game.play(game.clock() + 0.25)
    places = [(s.x, s.z) for s in game.find("p1", "soldier")]
    assert 2 < game.clock() < 20
    assert max(dist(a, b) for a in places for b in places) <= 10
    assert sent(game, "size") == [(4,)]


def test_assembling_has_a_time_limit(match, land):
    game = match(land(rock=ring(44, 20)), waves=[{"at": 1, "size": 4}], assemble=12, soldiers=2)
    game.squad(2, 44, 20)
    assert sent(game.play(20), "at") == [(13,)]


def test_a_large_strike_asks_for_a_handful_of_paths(match, land):
    game = match(land(width=128, depth=64), waves=False, strikes=[{"size": 300}])
    soldiers = [game.spawn("p1", "soldier", 16 + n % 20, 20 + n // 20) for n in range(300)]
    asked, path_length = [], game.path_length
    game.path_length = lambda *args: asked.append(args) or path_length(*args)
    assert game.play(0.5).events["strike"][0]["size"] == len(soldiers)
    assert 1 <= len(asked) <= 6
