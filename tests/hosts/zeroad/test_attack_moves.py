from rtsai.hosts.zeroad.attack_moves import AttackMoves
from rtsai.hosts.zeroad.rules import recorded_rules
from rtsai.hosts.zeroad.view import View
from rtsai.skirmish.host.services import Entity, Point

GOAL = Point(200, 200)
CENTRE, HOUSE, RAIDER = 100, 101, 102


def siege(*types, x=170):
    """Soldiers 1, 2... in a line, under way to an enemy centre with a house before it."""
    own = [
        Entity(id, type, "p1", x, 200 + id, order="attackMove") for id, type in enumerate(types, 1)
    ]
    enemies = [Entity(CENTRE, "centre", "p2", *GOAL), Entity(HOUSE, "house", "p2", 185, 200)]
    view = View(
        own={entity.id: entity for entity in own},
        enemies={entity.id: entity for entity in enemies},
        handles={id: id for id in range(200)},
    )
    attack_moves = AttackMoves(recorded_rules())
    assert [c["type"] for c in attack_moves.begin(view, list(view.own), GOAL)] == ["attack-walk"]
    return attack_moves, view


def blows(commands):
    return [(c["entities"], c["target"], c["allowCapture"]) for c in commands]


def test_buildings_wait_until_the_march_has_arrived():
    attack_moves, view = siege("spearman", x=20)
    assert list(attack_moves.steer(view)) == []


def test_the_building_at_the_goal_is_captured_first_and_the_order_is_given_once():
    attack_moves, view = siege("spearman", "slinger")
    assert blows(attack_moves.steer(view)) == [([1, 2], CENTRE, True)]
    assert list(attack_moves.steer(view)) == []
    del view.enemies[CENTRE]
    assert blows(attack_moves.steer(view)) == [([1, 2], HOUSE, True)]


def test_one_defender_draws_off_only_the_nearest_three():
    attack_moves, view = siege(*["spearman"] * 8)
    list(attack_moves.steer(view))
    view.enemies[RAIDER] = Entity(RAIDER, "slinger", "p2", 170, 230)
    assert [(c["type"], c["entities"]) for c in attack_moves.steer(view)] == [
        ("attack-walk", [6, 7, 8])
    ]
    del view.enemies[RAIDER]
    assert blows(attack_moves.steer(view)) == [([6, 7, 8], CENTRE, True)]


def test_a_prize_that_cannot_be_held_is_pulled_down_and_no_other_building():
    attack_moves, view = siege("spearman")
    del view.enemies[CENTRE]
    list(attack_moves.steer(view))
    del view.enemies[HOUSE]
    view.slipping = [HOUSE, 150]
    assert next(attack_moves.steer(view)) == {"type": "delete-entities", "entities": [HOUSE]}


def test_the_march_ends_when_it_has_arrived_and_nothing_is_left():
    attack_moves, view = siege("spearman")
    view.enemies.clear()
    list(attack_moves.steer(view))
    assert 1 in attack_moves
    view.own[1].order = "idle"
    list(attack_moves.steer(view))
    assert 1 not in attack_moves


def test_the_same_goal_again_does_not_interrupt():
    attack_moves, view = siege("spearman")
    assert list(attack_moves.begin(view, [1], GOAL)) == []


def test_a_healer_stops_for_the_hurt_and_then_goes_on():
    attack_moves, view = siege("spearman", "healer", x=20)
    view.own[1].health = 0.5
    assert list(attack_moves.steer(view)) == [{"type": "heal", "entities": [2], "target": 1}]
    view.own[1].health, view.own[2].order = 1, "idle"
    assert [(c["type"], c["entities"]) for c in attack_moves.steer(view)] == [("attack-walk", [2])]
