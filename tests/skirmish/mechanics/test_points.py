import json

POINTS = {(20, 4): "*", (32, 12): "*", (44, 20): "*"}
RULES = {"points": {"income": {"cash": 1}, "seconds": 8, "victory": 600}}


def teams(game):
    return [point.team for point in game.capture_points("p1")]


def test_one_soldier_goes_to_each_point_and_the_rest_stay_free(odd):
    game = odd(POINTS, {"points": {"seconds": 8}})
    game.squad(8, type="rifle")
    assert teams(game.play(40)) == [1, 1, 1]
    assert sum(rifle.x > 18 for rifle in game.find("p1", "rifle")) == 3


def test_a_lone_soldier_takes_them_one_after_another(odd):
    game = odd(POINTS, RULES)
    game.squad(1, type="rifle")
    assert teams(game.play(70)) == [1, 1, 1]


def test_a_guarded_point_is_left_until_it_can_be_won_and_is_then_retaken(odd):
    game = odd({(32, 12): "*"}, RULES)
    game.squad(3, 32, 12, "rifle", "p2")
    game.squad(2, type="rifle")
    assert (teams(game.play(40)), game.count("rifle")) == ([2], 2)
    game.squad(4, type="rifle")
    assert teams(game.play(80)) == [1]


def test_it_knows_when_the_score_is_about_to_beat_it_and_calls_back_its_wave(odd):
    rules = {"points": {"seconds": 2, "victory": 100}, "yard": {"hp": 90_000}}
    fields = {"waves": [{"at": 0, "size": 4}], "triggers": {"late": "losingIn < 99"}}
    game = odd({(32, 2): "*"}, rules, **fields)
    game.squad(6, 40, 22, "rifle")
    game.play(8).spawn("p2", "dog", 32, 2)
    assert teams(game.play(60)) == [1]
    assert [event["name"] for event in game.events["trigger"]] == ["late"]


def test_a_saved_match_with_every_mechanic_goes_on_with_the_same_orders(odd, rifles):
    def start():
        game = odd(
            POINTS | {(14, 4): "o"}, RULES, build=["camp", "bunker"], army=rifles, defend=True
        )
        game.squad(3, type="rifle")
        game.squad(2, type="spy")
        game.attack_move(
            "p2", game.squad(3, 60, 3, "spy", "p2") + game.squad(4, 62, 22, "rifle", "p2"), 8, 12
        )
        return game

    game, other = start().play(45), start()
    other.load(json.loads(json.dumps(game.save())))
    other.ai.load(json.loads(json.dumps(game.ai.save())))
    game.log.clear()
    other.log.clear()
    assert game.play(100).log == other.play(100).log != []


def test_nobody_is_sent_to_a_free_point_past_enemies_who_would_kill_them(odd):
    game = odd({(50, 12): "*"}, RULES)
    game.squad(5, 30, 12, "rifle", "p2")
    game.squad(2, type="rifle")
    assert (teams(game.play(40)), game.count("rifle")) == ([None], 2)
