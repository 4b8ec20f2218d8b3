from math import dist

import pytest


def test_a_house_goes_up_when_supply_runs_short_and_counts_while_it_is_built(match):
    assert match(supplyMargin=6, stock=1000).play(10).built() == []
    assert match(supplyMargin=7, stock=1000).play(40).built() == ["house"]


def test_no_house_goes_up_at_the_games_cap(match):
    game = match(supplyMargin=50, stock=1000, tweak={"game": {"supplyCap": 18}}).play(60)
    assert game.built() == ["house"]
    assert "cap of 18" in game.why("SupplyGuard")


def test_the_plan_may_name_its_supply_building(match):
    assert match(supplyMargin=7, stock=1000, house="hq").play(5).built() == ["hq"]


def test_supply_comes_before_the_build_order(match):
    game = match(supplyMargin=7, stock=100, build=["barracks"]).play(4)
    assert game.built() == ["house"]


def test_a_lost_barracks_is_rebuilt_only_if_the_plan_says_so(match):
    def after_the_loss(**fields):
        game = match(build=["barracks"], stock=1000, **fields).play(50)
        game.remove(game.find("p1", "barracks")[0].id)
        return game.play(60).count("barracks")

    assert (after_the_loss(), after_the_loss(rebuild=True)) == (0, 1)


def test_what_restores_income_is_rebuilt_first_and_nothing_else_is_bought_meanwhile(match):
    game = match(rebuild=True, army=[{"unit": "archer", "weight": 1}], stock=0)
    barracks, _ = game.spawn("p1", "barracks", 20.5, 5.5), game.spawn("p1", "range", 20.5, 19.5)
    game.play(2).remove(barracks, game.hq.id)
    game.set_stock("p1", ore=190, wood=190)
    assert game.play(10).built() == game.trained() == []
    game.set_stock("p1", ore=200, wood=200)
    assert game.play(13).built() == ["hq"]


def test_after_a_site_has_fallen_twice_in_one_place_it_builds_elsewhere(match):
    game = match(build=["barracks"], rebuild=True, stock=5000)
    for time in (5, 10):
        game.play(time).remove(game.find("p1", "barracks")[0].id)
    first, second, third = ((e["x"], e["z"]) for e in game.play(15).events["build"])
    assert first == second
    assert dist(second, third) > 4


def test_a_damaged_building_is_repaired(match):
    game = match(extended=True, repair="70%", stock=1000)
    game.set_health(game.hq.id, 0.8)
    assert game.play(5).orders("repair") == []
    game.set_health(game.hq.id, 0.5)
    assert game.play(40).hq.health > 0.6
    assert len(game.orders("repair")) == 1


@pytest.mark.parametrize("building", ["depot", "hq"])
def test_a_long_haul_gets_one_drop_site_beside_the_nodes(match, building):
    game = match(extended=True, dropSites={"types": building, "beyond": 8}, stock=1000)
    assert game.play(5).built() == []
    game.drain(*(node.id for node in game.nodes("p1")))
    game.add_node("ore", 34.5, 4.5)
    (built,) = game.play(100).events["build"]
    assert (built["type"], built["reason"]) == (building, "dropSite")
    assert dist((built["x"], built["z"]), (34.5, 4.5)) < 6


def test_a_drop_site_passes_over_a_poor_node_for_a_rich_one(match):
    sites = {"types": "depot", "beyond": 8, "worth": 1000}
    game = match(extended=True, dropSites=sites, stock=1000)
    game.drain(*(node.id for node in game.nodes("p1")))
    game.add_node("ore", 22.5, 4.5, amount=900)
    game.add_node("ore", 36.5, 4.5, amount=2000)
    (built,) = game.play(100).events["build"]
    assert dist((built["x"], built["z"]), (36.5, 4.5)) < 6


def test_farms_go_up_until_their_item_has_room_for_its_share(match):
    farms = {"type": "farm", "within": 10}
    game = match(extended=True, farms=farms, gather={"food": 1}, rebalance=5000, stock=1000)
    game.add_node("food", 45.5, 3.5)
    game.play(90)
    assert game.built() == ["farm", "farm"]
    assert {worker.target for worker in game.find("p1", "worker")} == {
        farm.id for farm in game.find("p1", "farm")
    }
