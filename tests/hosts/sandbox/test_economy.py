from math import dist

import pytest


@pytest.fixture
def camp(field):
    game = field()
    game.hq, game.worker = game.spawn("p1", "hq", 5.5, 5.5), game.spawn("p1", "worker", 7, 5)
    return game


def gained(game, item):
    return game.stock("p1")[item] - 1000


def test_a_load_counts_only_once_it_is_carried_home(camp):
    node = camp.add_node("ore", 14.5, 5.5, amount=100)
    camp.gather("p1", [camp.worker], node)
    camp.run_until(12)
    assert (camp.nodes("p1")[0].amount, gained(camp, "ore")) == (90, 0)
    assert (camp.entity(camp.worker).order, camp.entity(camp.worker).item) == ("gather", "ore")
    camp.run_until(14)
    assert gained(camp, "ore") == 10


def test_a_gatherer_goes_on_at_a_node_close_by_and_then_stands_idle(camp):
    first = camp.add_node("ore", 9.5, 5.5, amount=15)
    camp.add_node("ore", 9.5, 8.5, amount=10)
    far, wood = camp.add_node("ore", 35.5, 5.5), camp.add_node("wood", 9.5, 3.5)
    camp.gather("p1", [camp.worker], first)
    camp.run_until(60)
    assert gained(camp, "ore") == 25
    assert [node.id for node in camp.nodes("p1")] == [far, wood]
    assert camp.entity(camp.worker).order == "idle"


def test_a_depot_beside_a_far_node_more_than_doubles_the_income(field):
    def income(*buildings):
        game = field()
        for type, x in buildings:
            game.spawn("p1", type, x, 5)
        game.gather("p1", [game.spawn("p1", "worker", 33, 5)], game.add_node("wood", 35.5, 5.5))
        game.run_until(200)
        return gained(game, "wood")

    assert income(("hq", 5), ("depot", 32)) > 2 * income(("hq", 5)) > 0
    assert income(("house", 32)) == 0


def test_a_farm_feeds_its_owner_alone_and_has_room_for_two(camp):
    farm = camp.spawn("p1", "farm", 10, 5)
    assert [(node.id, node.item, node.slots) for node in camp.nodes("p1")] == [(farm, "food", 2)]
    assert camp.nodes("p2") == []
    camp.gather("p2", [camp.spawn("p2", "worker", 30, 5)], farm)
    camp.gather("p1", [camp.spawn("p1", "worker", 7, 5) for _ in range(3)], farm)
    camp.run_until(13)
    assert gained(camp, "food") == 20
    assert camp.refused == {"gather: no such node": 1, "gather: node full": 1}
    camp.remove(farm)
    camp.run_until(15)
    assert camp.nodes("p1") == []
    assert {worker.order for worker in camp.find("p1", "worker")} == {"idle"}


def test_a_house_is_paid_for_at_once_and_gives_supply_when_finished(camp):
    camp.place("p1", camp.worker, "house", 9, 5)
    assert gained(camp, "wood") == -50
    camp.run_until(14)
    assert 0.9 < camp.find("p1", "house")[0].progress < 1
    assert (camp.supply("p1").capacity, camp.entity(camp.worker).order) == (10, "build")
    camp.run_until(15)
    house = camp.find("p1", "house")[0]
    assert (house.progress, house.health, house.x, house.z) == (1, 1, 9, 5)
    assert (camp.supply("p1").capacity, camp.entity(camp.worker).order) == (18, "idle")


def test_a_site_waits_for_a_builder_and_two_build_twice_as_fast(camp):
    camp.place("p1", camp.worker, "barracks", 9.5, 5.5)
    camp.remove(camp.worker)
    camp.run_until(100)
    site = camp.find("p1", "barracks")[0]
    assert site.progress == 0
    camp.assist("p1", [camp.spawn("p1", "worker", 7, 5) for _ in range(2)], site.id)
    camp.run_until(115)
    assert camp.entity(site.id).progress == 1


def test_a_friend_steps_out_of_a_new_site(camp):
    camp.place("p1", camp.worker, "barracks", 8.5, 5.5)
    worker = camp.entity(camp.worker)
    assert max(abs(worker.x - 8.5), abs(worker.z - 5.5)) > 1.5


def test_a_queue_makes_one_unit_after_another_and_holds_their_supply(camp):
    camp.train("p1", camp.hq, "worker", 2)
    assert (gained(camp, "ore"), camp.supply("p1").used) == (-100, 3)
    for seconds, workers in [(11.75, 1), (12, 2), (23.75, 2), (24, 3)]:
        camp.run_until(seconds)
        assert len(camp.find("p1", "worker")) == workers
        assert len(camp.entity(camp.hq).queue) == 3 - workers
    assert all(dist((w.x, w.z), (5.5, 5.5)) < 3.5 for w in camp.find("p1", "worker"))


def test_a_walled_in_building_holds_its_unit_until_there_is_a_way_out(field):
    game = field()
    hq = game.spawn("p1", "hq", 1.5, 1.5)
    cells = [(x, z) for x in range(4) for z in range(4) if 3 in (x, z)]
    wall = [game.add_node("wood", x + 0.5, z + 0.5) for x, z in cells]
    game.train("p1", hq, "worker", 1)
    game.run_until(30)
    assert game.find("p1", "worker") == []
    game.drain(wall[0])
    game.run_until(32)
    assert len(game.find("p1", "worker")) == 1


def test_houses_give_no_supply_past_the_cap(field, extended):
    game = field(rules=extended | {"supplyCap": 12})
    game.spawn("p1", "hq", 5.5, 5.5)
    game.spawn("p1", "house", 10, 10)
    assert game.supply("p1").capacity == 12


def test_a_game_in_which_nothing_gives_supply_needs_none(field, rules_with):
    game = field(rules=rules_with(hq={"provides": 0}, house={"provides": 0}))
    game.train("p1", game.spawn("p1", "hq", 5.5, 5.5), "worker", 1)
    game.run_until(12)
    assert len(game.find("p1", "worker")) == 1


def test_what_takes_no_time_is_made_at_once(field, rules_with):
    game = field(rules=rules_with(hq={"seconds": 0}, worker={"seconds": 0}))
    game.place("p1", game.spawn("p1", "worker", 7, 5), "hq", 5.5, 5.5)
    game.step()
    game.train("p1", game.find("p1", "hq")[0].id, "worker", 1)
    game.step()
    assert len(game.find("p1", "worker")) == 2


def test_carts_make_each_load_larger(camp):
    camp.research("p1", camp.hq, "carts")
    camp.run_until(29)
    assert camp.researched("p1") == ()
    camp.run_until(30)
    assert camp.researched("p1") == ("carts",)
    camp.gather("p1", [camp.worker], camp.add_node("ore", 8.5, 5.5))
    camp.run_until(41)
    assert gained(camp, "ore") == 13


def test_repair_takes_twice_as_long_as_building(camp):
    camp.set_health(camp.hq, 0.5)
    camp.repair("p1", [camp.worker], camp.hq)
    camp.run_until(30)
    assert camp.entity(camp.hq).health == pytest.approx(0.75)
    camp.run_until(60)
    assert (camp.entity(camp.hq).health, camp.entity(camp.worker).order) == (1, "idle")
