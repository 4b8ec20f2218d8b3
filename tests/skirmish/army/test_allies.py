"""What a plan does for its team. p1 plays the plan, p3 is its ally, and a person plays p3."""

import pytest

from rtsai.core.geometry import Point, distance
from rtsai.hosts.game import Seat

SEATS = (Seat("p1", 1, "quiet"), Seat("p2", 2), Seat("p3", 1))
HOME, ALLY, ENEMY = Point(10, 12), Point(10, 40), Point(56, 12)


@pytest.fixture
def team(match, land):
    rows = land(depth=50, at3=(10, 40), ally_o=(4, 38))
    return lambda **fields: match(rows, SEATS, **fields)


def near(game, place):
    return sum(distance(game.entity(id), place) < 10 for id in game.soldiers if game.entity(id))


def raid(game, faction):
    [hq] = game.find(faction, "hq")
    raiders = game.squad(1, hq.x + 4, hq.z, faction="p2")
    game.remove(*(worker.id for worker in game.find(faction, "worker")))
    game.attack("p2", raiders, hq.id)
    return raiders[0]


@pytest.mark.parametrize("sees_allies", [True, False])
def test_free_soldiers_relieve_an_allys_base_and_then_come_home(team, sees_allies):
    game = team(soldiers=4, allies={"defend": True})
    if not sees_allies:
        game.allied_entities = None
    raider = raid(game, "p3")
    assert near(game.play(25), ALLY) == 4
    assert game.play(60).entity(raider) is None
    assert near(game, HOME) == 4
    assert [(e["size"], e["ally"]) for e in game.events["defend"]] == [(4, True)]


@pytest.mark.parametrize("allies", [None, {"join": True}])
def test_without_defend_they_stay_at_home(team, allies):
    game = team(soldiers=4, defend=True, allies=allies)
    raid(game, "p3")
    assert game.play(25).orders("attack", "attack_move") == []


def test_its_own_base_comes_first(team):
    game = team(soldiers=2, defend=True, allies={"defend": True})
    raid(game, "p3")
    own = raid(game.play(6), "p1")
    assert near(game.play(16), ALLY) == 0
    assert game.play(50).entity(own) is None
    assert near(game, ALLY) == 2


def test_a_hook_can_cancel_the_relief(team):
    game = team(soldiers=2, allies={"defend": True})
    game.ai.hook("ai.defend", lambda payload: False)
    raid(game, "p3")
    assert game.play(10).orders("attack_move") == []
    assert len(game.events["veto"]) == 4


@pytest.mark.parametrize(
    ("size", "to", "joined"), [(4, ENEMY, 3), (2, ENEMY, 0), (4, Point(45, 48), 0)]
)
@pytest.mark.parametrize("fog", [False, True])
def test_free_soldiers_go_along_with_an_allys_attack(team, size, to, joined, fog):
    game = team(soldiers=3, allies={"join": True}, fog=fog)
    game.attack_move("p3", game.squad(size, 14, 44, faction="p3"), *to)
    assert near(game.play(35), ENEMY) == joined


def test_it_leaves_an_ally_its_nodes_and_its_ground(team):
    def play(**fields):
        game = team(stock=500, build=[{"type": "house", "at": "ally"}], **fields)
        game.drain(*(node.id for node in game.nodes("p1") if node.z < 25))
        [order] = game.play(3).orders("place")
        return bool(game.orders("gather")), distance(Point(*order.args[2:]), ALLY) < 10

    assert (play(), play(allies={})) == ((True, True), (False, False))


def test_a_game_asks_an_ally_to_defend_a_place_for_a_while_and_then_to_attack(team):
    game = team(soldiers=3)
    game.ai.ask_ally("p1", "defend", "ally", seconds=30)
    assert near(game.play(25), ALLY) == 3
    assert [e["at"] for e in game.play(35).events["squad"] if e["phase"] == "ended"] == [30]
    game.ai.ask_ally("p1", "attack", ENEMY)
    assert near(game.play(75), ENEMY) == 3
