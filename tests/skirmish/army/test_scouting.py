from itertools import pairwise

from rtsai import RtsAi
from rtsai.hosts.game import Seat

SCOUT = {"unit": "soldier", "count": 1}


def test_a_scout_finds_the_enemys_base(match):
    game = match(scout=SCOUT, soldiers=2, fog=True, waves=[{"at": 45, "size": 1}])
    game.spawn("p2", "house", 49, 9)
    game.play(46)
    assert {tuple(order.args[0]) for order in game.orders("move")} == {(game.soldiers[0],)}
    assert [(w["size"], w["target"]) for w in game.events["wave"]] == [(1, {"x": 49, "z": 9})]


def test_nobody_scouts_when_nothing_is_hidden(match):
    assert match(scout=SCOUT, soldiers=2).play(10).orders("move") == []


def test_unseen_ground_is_swept_until_the_last_building_is_found(match, land):
    def survivors(**fields):
        waves = [{"at": 1, "size": 1}]
        game = match(land(depth=60), fog=True, soldiers=5, waves=waves, every=20, **fields)
        game.remove(*(entity.id for entity in game.entities("p2")))
        game.spawn("p2", "house", 20, 56)
        return game.play(240).count("house", "p2")

    assert (survivors(), survivors(scout=SCOUT | {"count": 0})) == (0, 0)


def test_enemy_units_that_it_has_seen_count_for_a_while(match):
    build = [{"type": "house", "keep": 1, "when": ["enemy.knight > 0", "story.go == true"]}]
    for delay, expected in ((100, ["house"]), (200, [])):
        game = match(fog=True, build=build, stock=1000, think=5)
        spy = game.spawn("p1", "house", 40, 4)
        knight = game.spawn("p2", "knight", 46, 4)
        game.play(0.25).remove(spy, knight)
        game.play(delay).variables["go"] = True
        assert game.play(delay + 11).built() == expected


def test_with_every_a_scout_looks_at_the_base_comes_home_and_goes_again(match):
    game = match(fog=True, scout={"unit": "worker", "every": 60})
    seen = [any(e.type == "hq" for e in game.play(t).enemies("p1")) for t in range(1, 140)]
    assert sum(now and not before for before, now in pairwise(seen)) == 2


def test_each_scout_that_dies_makes_the_next_wait_longer(match):
    game = match(fog=True, soldiers=9, scout=SCOUT | {"every": 1})
    game.squad(12, 50, 12, "archer", "p2")
    assert game.play(150).count("soldier") == 7


def test_a_scout_goes_on_from_a_base_that_is_gone_to_another_enemys(stage, plan):
    seats = Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 3)
    game = stage(
        ["." * 60] * 4 + ["....1" + "." * 25 + "2" + "." * 24 + "3...."] + ["." * 60] * 25,
        seats,
        fog=True,
    )
    game.spawn("p2", "house", 4, 28)
    game.remove(*(e.id for e in game.entities("p2") if e.type != "house"))
    game.attach(RtsAi(game, [plan(scout={"unit": "worker", "every": 600})]))
    assert any(e.faction == "p3" for t in range(1, 45) for e in game.play(t).enemies("p1"))


def test_a_short_sighted_scout_that_has_stood_at_an_empty_start_has_seen_it(stage, plan):
    rows = ["." * 60] * 10 + ["....1" + "." * 45 + "2" + "." * 9] + ["." * 60] * 19
    game = stage(rows, fog=True, tweak={"worker": {"sight": 4}})
    game.spawn("p2", "house", 30, 28)
    game.remove(*(e.id for e in game.entities("p2") if e.type != "house"))
    fields = {"scout": {"unit": "worker", "every": 600}, "triggers": {"lost": "searching"}}
    game.attach(RtsAi(game, [plan(**fields)]))
    assert [event["name"] for event in game.play(40).events["trigger"]] == ["lost"]


def test_a_scout_gives_up_a_way_round_that_gets_it_nowhere(match):
    game = match(extended=True, fog=True, scout={"unit": "soldier", "every": 600})
    game.spawn("p2", "tower", 27, 11)
    spies = [game.spawn("p1", "house", x, 16) for x in (27, 52)]
    game.play(1).remove(*spies)
    game.spawn("p1", "soldier", 18, 12)
    game.drops["move"] = 99
    assert 0 < len(game.play(15).orders("move")) < 7
