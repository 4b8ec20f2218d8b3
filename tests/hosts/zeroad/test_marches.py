from rtsai.hosts.zeroad.marches import Marches
from rtsai.hosts.zeroad.rules import recorded_rules
from rtsai.hosts.zeroad.view import View
from rtsai.skirmish.services import Entity, Point

GOAL = Point(200, 200)
CENTRE, HOUSE, RAIDER = 100, 101, 102


def siege(*types, x=170):
    """Soldiers 1, 2... in a line, under way to an enemy centre with a house before it."""
    own = [
        Entity(id, type, "p1", x, 200 + id, order="attackMove") for id, type in enumerate(types, 1)
    ]
    enemies = [Entity(CENTRE, "centre", "p2", 220, 200), Entity(HOUSE, "house", "p2", 195, 200)]
    view = View(
        own={entity.id: entity for entity in own},
        enemies={entity.id: entity for entity in enemies},
        handles={id: id for id in range(200)},
    )
    marches = Marches(recorded_rules())
    assert [c["type"] for c in marches.begin(view, list(view.own), GOAL)] == ["attack-walk"]
    return marches, view


def blows(commands):
    return [(c["entities"], c["target"], c["allowCapture"]) for c in commands]


def test_buildings_wait_until_the_march_has_arrived():
    marches, view = siege("spearman", x=20)
    assert list(marches.steer(view)) == []


def test_the_centre_is_captured_first_and_the_order_is_given_once():
    marches, view = siege("spearman", "slinger")
    assert blows(marches.steer(view)) == [([1, 2], CENTRE, True)]
    assert list(marches.steer(view)) == []
    del view.enemies[CENTRE]
    assert blows(marches.steer(view)) == [([1, 2], HOUSE, True)]


def test_one_defender_draws_off_only_the_nearest_three():
    marches, view = siege(*["spearman"] * 8)
    list(marches.steer(view))
    view.enemies[RAIDER] = Entity(RAIDER, "slinger", "p2", 170, 230)
    assert [(c["type"], c["entities"]) for c in marches.steer(view)] == [("attack-walk", [6, 7, 8])]
    del view.enemies[RAIDER]
    assert blows(marches.steer(view)) == [([6, 7, 8], CENTRE, True)]


def test_a_prize_that_cannot_be_held_is_pulled_down_and_no_other_building():
    marches, view = siege("spearman")
    del view.enemies[CENTRE]
    list(marches.steer(view))
    del view.enemies[HOUSE]
    view.slipping = [HOUSE, 150]
    assert next(marches.steer(view)) == {"type": "delete-entities", "entities": [HOUSE]}


def test_the_march_ends_when_it_has_arrived_and_nothing_is_left():
    marches, view = siege("spearman")
    view.enemies.clear()
    list(marches.steer(view))
    assert 1 in marches
    view.own[1].order = "idle"
    list(marches.steer(view))
    assert 1 not in marches


def test_the_same_goal_again_does_not_interrupt():
    marches, view = siege("spearman")
    assert list(marches.begin(view, [1], GOAL)) == []
