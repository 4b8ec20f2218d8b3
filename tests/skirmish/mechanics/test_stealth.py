"""Detectors, hidden units and raids."""


def test_hit_by_nothing_that_it_can_see_it_gets_a_detector_and_kills_the_spy(odd):
    def survives(**fields):
        game = odd(defend=True, **fields)
        game.spawn("p1", "plant", 3, 3), game.spawn("p1", "camp", 3, 20)
        game.squad(6, 14, 12, "rifle")
        assert game.play(20).count("dog") == 0
        game.attack_move("p2", game.squad(1, 25, 12, "spy", "p2"), 8, 12)
        return game.play(60).count("spy", "p2")

    assert (survives(), survives(ignore="detection")) == (0, 1)


def test_a_detector_goes_along_with_the_wave(odd):
    game = odd(waves=[{"at": 5, "size": 6}])
    game.squad(6, type="rifle")
    game.squad(2, 10, 16, "dog")
    game.strike(game.find("p1", "yard")[0].id)
    game.play(30)
    front = min(rifle.x for rifle in game.find("p1", "rifle"))
    assert sorted(abs(dog.x - front) < 6 for dog in game.find("p1", "dog")) == [False, True]


def test_without_a_unit_that_detects_it_builds_what_does_where_it_was_hit(odd):
    game = odd(rules={"dog": {"detects": 0}, "bunker": {"detects": 6}})
    game.strike(game.spawn("p1", "plant", 20, 4))
    [tower] = game.play(40).find("p1", "bunker")
    assert abs(tower.x - 20) < 6


def test_a_last_enemy_that_is_hidden_is_found(odd, rifles):
    fields = {"build": ["camp"], "army": rifles, "waves": [{"at": 40, "size": 4}], "every": 20}
    game = odd(**fields)
    game.spawn("p2", "spy", 53, 12)
    game.remove(game.find("p2", "yard")[0].id)
    assert game.play(150).count("spy", "p2") == 0


def test_its_hidden_units_go_where_no_detector_is(odd):
    game = odd()
    watched, open = game.spawn("p2", "plant", 40, 4), game.spawn("p2", "plant", 50, 21)
    game.spawn("p2", "dog", 42, 4)
    game.squad(3, 16, 20, "spy")
    game.play(40)
    assert (game.entity(watched).health, game.entity(open)) == (1, None)


def test_a_few_soldiers_raid_a_derrick_that_has_no_guard(odd):
    game = odd({(40, 2): "o", (40, 22): "o"})
    guarded, open = game.spawn("p2", "derrick", 40.5, 2.5), game.spawn("p2", "derrick", 40.5, 22.5)
    game.squad(2, 42, 2, "rifle", "p2")
    game.squad(9, type="rifle")
    game.play(40)
    assert (game.entity(guarded).health, game.entity(open)) == (1, None)
    assert max(len(event["units"]) for event in game.events["squad"]) == 3


def test_a_wave_goes_first_for_the_plant_that_the_towers_need(odd):
    rules = {"bunker": {"damage": 4, "range": 6, "needs": {"power": 60}}}
    game = odd(rules=rules, waves=[{"at": 0, "size": 6}], retarget=30, ignore="raids")
    tower, plant = game.spawn("p2", "bunker", 40, 12), game.spawn("p2", "plant", 45, 12)
    game.squad(6, 24, 12, "rifle")
    game.play(24)
    assert game.entity(plant) is None
    assert game.entity(tower)
