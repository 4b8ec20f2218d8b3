"""Makers, capacities, income, points, armour, stealth, garrisons, walls and cancelling."""

import json

import pytest

from rtsai import DocumentError, Point
from rtsai.hosts.sandbox import Scenario
from rtsai.hosts.sandbox.rules import rules_from

MARKS = {(5, 8): "1", (42, 8): "2", (12, 2): "o", (24, 8): "*"}
ROWS = ["".join(MARKS.get((x, z), ".") for x in range(48)) for z in range(17)]
LARVA = {"id": "larva", "seconds": 1, "hp": 9, "consumed": True, "makes": ["rifle"]}


@pytest.fixture
def start(shapes):
    def start(fog=False, endless=True, **changes):
        game = Scenario(ROWS, rules=shapes(start={}, **changes), fog=fog, endless=endless)
        game.yard = game.find("p1", "yard")[0].id
        return game

    return start


def lost(game, id):
    entity = game.entity(id)
    return round(
        (1 - entity.health) * next(k.hp for k in game.catalogue().types if k.id == entity.type), 6
    )


def test_a_yard_puts_up_one_site_at_a_time_and_goes_back_to_one_when_told(start):
    game = start()
    game.place("p1", game.yard, "plant", 10, 12)
    game.run_until(5)
    game.place("p1", game.yard, "wall", 14.5, 12.5)
    game.run_until(20)
    [plant], [wall] = game.find("p1", "plant"), game.find("p1", "wall")
    assert (plant.progress, wall.progress, game.entity(game.yard).order) == (0.5, 1, "idle")
    game.assist("p1", [game.yard], plant.id)
    game.run_until(25)
    assert game.entity(plant.id).progress == 1


def test_a_unit_is_used_up_by_what_it_makes_and_takes_no_order_meanwhile(start):
    game = start(units=[LARVA])
    larva = game.spawn("p1", "larva", 10, 10)
    game.train("p1", larva, "rifle", 2)
    game.move("p1", [larva], 20, 10)
    game.run_until(7)
    assert [e.type for e in game.entities("p1")] == ["yard", "rifle"]
    assert game.refused == {"train: queue full": 1, "move: busy making something": 1}


def test_a_builder_is_used_up_by_its_building(start):
    game = start(units=[LARVA | {"makes": ["plant"]}])
    game.place("p1", game.spawn("p1", "larva", 10, 10), "plant", 12, 12)
    game.run_until(15)
    assert [(e.type, e.progress) for e in game.entities("p1")] == [("yard", 1), ("plant", 1)]


def test_a_unit_turns_into_its_upgrade_and_may_add_supply(start):
    sergeant = {"id": "sergeant", "upgradeOf": "rifle", "seconds": 3, "hp": 90, "provides": 6}
    game = start(units=[sergeant])
    game.upgrade_building("p1", rifle := game.spawn("p1", "rifle", 10, 10), "sergeant")
    game.run_until(4)
    assert (game.entity(rifle).type, game.supply("p1").capacity) == ("sergeant", 6)


def test_a_worker_builds_a_module_on_a_building_which_keeps_its_id(start):
    annex = {"id": "annex", "upgradeOf": "plant", "seconds": 4, "hp": 500}
    game = start(
        buildings=[annex], units=[{"id": "truck", "seconds": 1, "hp": 9, "makes": ["annex"]}]
    )
    plant, truck = game.spawn("p1", "plant", 12, 12), game.spawn("p1", "truck", 10, 10)
    game.place("p1", truck, "annex", 20, 12)
    game.place("p1", truck, "annex", 12, 12)
    assert game.entity(plant).progress < 1
    game.run_until(8)
    assert (game.entity(plant).type, game.entity(plant).progress) == ("annex", 1)
    assert game.refused == {"place: nothing to build on": 1}


def test_while_power_is_short_a_building_neither_trains_nor_shoots_nor_earns(start):
    game = start(camp={"damage": 5, "range": 5, "income": {"oil": 1}})
    camp, dog = game.spawn("p1", "camp", 12, 12), game.spawn("p2", "dog", 15, 12)
    game.train("p1", camp, "rifle", 1)
    game.run_until(20)
    assert (game.find("p1", "rifle"), lost(game, dog), game.stock("p1")["oil"]) == ([], 0, 0)
    game.spawn("p1", "plant", 5, 14)
    game.run_until(25)
    assert (game.find("p1", "rifle"), game.entity(dog), game.stock("p1")["oil"]) == ([], None, 5)
    game.run_until(27)
    assert len(game.find("p1", "rifle")) == 1


@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_derrick_stands_only_on_its_node_and_covers_it_while_it_stands(start, size):
    game = start(derrick={"size": size})
    [node] = game.nodes("p1")
    game.place("p1", game.yard, "derrick", 20, 12)
    site = game.find_site("p1", "derrick", [Point(20, 12), Point(node.x, node.z)])
    game.place("p1", game.yard, "derrick", *site)
    game.run_until(25)
    assert game.refused == {"place: not on a node": 1}
    assert (game.nodes("p1"), game.find_site("p2", "derrick", [site])) == ([], None)
    assert game.stock("p1") == {"cash": 2000 - 200 + 25 * 5, "oil": 11}
    game.remove(game.find("p1", "derrick")[0].id)
    assert game.nodes("p1") == [node]
    assert game.find_site("p1", "plant", [Point(node.x, node.z)]) is None


def test_fog_hides_that_a_node_is_covered(start):
    game = start(fog=True)
    game.spawn("p1", "derrick", 12.5, 2.5)
    assert (len(game.nodes("p1")), len(game.nodes("p2"))) == (0, 1)


def test_soldiers_alone_at_a_point_take_it_and_the_first_to_the_score_wins(start):
    game = start(endless=False, points={"income": {"oil": 2}, "seconds": 8, "victory": 20})
    game.spawn("p1", "dog", 22, 8)
    rival = game.spawn("p2", "dog", 26, 8)
    game.run_until(20)
    assert game.capture_points("p1")[0].team is None
    game.remove(rival)
    game.run_until(100)
    assert (game.winner(), game.clock(), game.scores("p2")) == ("p1", 49, {"p1": 20, "p2": 0})
    assert game.stock("p1")["oil"] == 40


@pytest.mark.parametrize("name", ["plains", "canyons", "basins", "islands"])
def test_a_seeded_map_has_points_only_if_the_rules_do(shapes, name):
    assert len(Scenario(rules=shapes(), map=name).capture_points("p1")) >= 4
    assert Scenario(rules=shapes(points=None), map=name).capture_points("p1") == []


@pytest.mark.parametrize(("armour", "taken"), [(0, 2.4), (2, 0.4), (3, 0.24)])
def test_a_bonus_against_a_tag_counts_first_and_armour_leaves_a_tenth(start, armour, taken):
    game = start(gun={"armour": armour, "damage": 0})
    game.attack("p1", [game.spawn("p1", "rifle", 20, 3)], gun := game.spawn("p2", "gun", 22, 3))
    game.run_until(0.5)
    assert lost(game, gun) == taken


def test_a_gun_cannot_hit_what_is_too_close(start):
    game = start(dog={"hp": 100})
    game.spawn("p1", "gun", 20, 3)
    close, far = game.spawn("p2", "dog", 22, 3), game.spawn("p2", "dog", 26, 3)
    game.run_until(1)
    assert (lost(game, close), lost(game, far)) == (0, 60)


def test_research_improves_a_tag_and_shows_on_the_units_in_sight(start):
    game = start(fog=True)
    game.grant("p1", "rounds")
    rifle = game.spawn("p1", "rifle", 20, 3)
    assert game.enemy_research("p2") == []
    game.attack("p1", [rifle], dog := game.spawn("p2", "dog", 22, 3))
    game.run_until(0.5)
    assert (lost(game, dog), game.enemy_research("p2")) == (10, ["rounds"])


@pytest.mark.parametrize("fog", [False, True])
def test_a_hidden_unit_is_seen_and_hit_only_near_a_detector(start, fog):
    game, hits = start(fog=fog, rifle={"hp": 500}), []
    game.on("combat.damaged", hits.append)
    spy, rifle = game.spawn("p1", "spy", 20, 3), game.spawn("p2", "rifle", 21, 3)
    game.attack("p2", [rifle], spy)
    game.run_until(3)
    assert ("spy" in {e.type for e in game.enemies("p2")}, lost(game, spy)) == (False, 0)
    assert {hit.attacker for hit in hits} == {None}
    game.spawn("p2", "dog", 26, 3)
    game.run_until(12)
    assert game.entity(spy) is None


def test_a_garrison_shoots_unhurt_and_comes_out_alive_when_its_building_falls(start):
    game = start(rifle={"hp": 500})
    bunker, crew = game.spawn("p1", "bunker", 20, 4), game.spawn("p1", "rifle", 16, 4)
    game.board_transport("p1", [crew], bunker)
    game.run_until(3)
    enemy = game.spawn("p2", "rifle", 24, 4)
    game.run_until(10)
    assert game.entity(crew).aboard == bunker
    assert lost(game, crew) == 0 < lost(game, enemy)
    game.remove(bunker)
    assert game.entity(crew).aboard is None


def test_a_march_goes_past_walls_and_walls_keep_nobody_in_the_match(start):
    game = start(endless=False)
    wall, rifle = game.spawn("p2", "wall", 20.5, 3.5), game.spawn("p1", "rifle", 10, 4)
    game.attack_move("p1", [rifle], 36, 1)
    game.run_until(13)
    assert lost(game, wall) == 0
    game.remove(game.find("p2", "yard")[0].id)
    assert game.winner() == "p1"


def test_cancelling_gives_back_the_price_of_a_site_and_of_a_queue(start):
    game = start()
    camp = game.spawn("p1", "camp", 12, 12)
    game.train("p1", camp, "rifle", 2)
    game.place("p1", game.yard, "plant", 5, 14)
    for id in (camp, game.find("p1", "plant")[0].id, camp):
        game.cancel_production("p1", id)
    assert (game.stock("p1")["cash"], game.find("p1", "plant")) == (2000, [])
    assert game.refused == {"cancel: nothing to cancel": 1}


def test_a_save_in_the_middle_of_all_this_goes_on_alike(start):
    game, other = start(), start()
    bunker = game.spawn("p1", "bunker", 22, 4)
    game.board_transport("p1", [game.spawn("p1", "rifle", 20, 4)], bunker)
    game.place("p1", game.yard, "derrick", 12.5, 2.5)
    game.train("p1", game.spawn("p1", "camp", 12, 12), "rifle", 1)
    game.spawn("p1", "spy", 24, 9)
    game.spawn("p2", "rifle", 27, 4)
    game.run_until(4)
    other.load(json.loads(json.dumps(game.save())))
    for each in (game, other):
        each.run_until(30)
    assert game.save() == other.save()
    assert game.scores("p1")["p1"] > 0


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"camp": {"needs": {"powr": 1}}}, "unknown capacity 'powr'; did you mean 'power'"),
        ({"rifle": {"bonus": {"vehicel": 2}}}, "did you mean 'vehicle'"),
        ({"derrick": {"standsOn": "gas"}}, "unknown item 'gas'"),
        ({"gun": {"minRange": 12}}, "is beyond its range of 11"),
    ],
)
def test_a_faulty_mechanic_is_refused_with_its_cause(shapes, changes, message):
    with pytest.raises(DocumentError, match=message):
        rules_from(shapes(**changes))
