from math import dist

NOW = [{"at": 1, "size": 2}]


def goals(game):
    return [order.args[1:] for order in game.orders("attack_move")]


def test_free_soldiers_wait_at_the_rally_point_and_are_free_on_the_way(match):
    game = match(rally="50%", soldiers=2, waves=[{"at": 30, "size": 3}]).play(29)
    assert all(dist((s.x, s.z), (33.5, 12.5)) <= 4 for s in game.find("p1", "soldier"))
    assert len(goals(game)) == 1
    game.squad(1)
    assert [(wave["at"], wave["size"]) for wave in game.play(31).events["wave"]] == [(30, 3)]


def test_a_wave_that_is_losing_falls_back_and_joins_the_next(match):
    game = match(waves=NOW, every=60, growth=1, retreat=0.7, soldiers=2)
    game.squad(8, 48, 12, faction="p2")
    assert [event["size"] for event in game.play(50).events["retreat"]] == [2]
    game.remove(*(enemy.id for enemy in game.find("p2", "soldier")))
    game.squad(1)
    assert [wave["size"] for wave in game.play(62).events["wave"]] == [2, 3]


def test_a_wave_that_is_winning_does_not_fall_back(match):
    game = match(waves=NOW, retreat=0.7, soldiers=6)
    game.squad(2, 48, 12, faction="p2")
    assert (game.play(50).events["retreat"], game.count("soldier", "p2")) == ([], 0)


def test_a_wave_goes_on_from_target_to_target(match):
    def houses_left(**fields):
        game = match(waves=NOW, soldiers=6, **fields)
        game.spawn("p2", "house", 30, 3)
        game.spawn("p2", "house", 42, 22)
        return game.play(60).count("house", "p2")

    assert (houses_left(), houses_left(retarget=20)) == (1, 0)


def test_a_wave_that_makes_no_progress_switches(match):
    game = match(waves=NOW, retarget=10, soldiers=2, tweak={"soldier": {"bonus": {"house": 0.001}}})
    house = game.spawn("p2", "house", 30, 3)
    for time in range(1, 140):
        game.set_health(house, 1)
        game.play(time / 4 + 0.0)
        game.set_health(house, 1)
    assert (goals(game)[0], goals(game)[-1]) == ((30, 3), (56.5, 12.5))


def test_a_wave_that_is_wearing_its_target_down_stays_on_it(match):
    game = match(waves=NOW, retarget=5, soldiers=2, tweak={"house": {"hp": 2000}})
    game.spawn("p2", "house", 45, 3)
    assert set(goals(game.play(60))) == {(45, 3)}
