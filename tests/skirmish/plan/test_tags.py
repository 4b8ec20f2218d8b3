"""A tag stands wherever a type may."""

import pytest
from attrs import evolve

from rtsai import DocumentError
from rtsai.hosts.microrts import ENGINE
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.checking import check_plan

LINE = {"soldier": {"tags": ["line"], "hp": 10}, "archer": {"tags": ["line"]}}
SCHOOLS = {
    "barracks": {"tags": ["school"]},
    "range": {"tags": ["school"], "requires": ["barracks"]},
}


def test_melee_and_ranged_follow_from_a_soldiers_reach(stage):
    sandbox, microrts = Rules(stage().catalogue()), Rules(ENGINE.catalogue(None))
    assert (sandbox.named("melee"), sandbox.named("ranged")) == (["knight", "soldier"], ["archer"])
    assert (microrts.named("melee"), microrts.named("ranged")) == (["Heavy", "Light"], ["Ranged"])


def test_a_types_own_name_comes_before_a_tag(stage):
    rules = Rules(stage(tweak={"archer": {"tags": ["soldier"]}}).catalogue())
    assert rules.named("soldier") == ["soldier"]


def test_so_does_another_spelling_of_a_types_name(plan):
    checked, *_ = check_plan(plan(army=[{"unit": "ranged", "weight": 1}]), ENGINE.catalogue(None))
    assert checked.army[0].unit == "Ranged"


def test_a_game_can_overrule_the_guess_from_reach(stage):
    rules = Rules(stage(tweak={"archer": {"tags": ["melee"]}}).catalogue())
    assert rules.named("ranged") == []


def test_it_trains_the_best_that_it_can_make_and_a_better_one_when_it_can(match):
    game = match(tweak=LINE, stock=5000, army=[{"unit": "line", "weight": 1}])
    game.spawn("p1", "house", 20, 4)
    game.spawn("p1", "barracks", 14, 6)
    assert set(game.play(5).trained()) == {"soldier"}
    game.spawn("p1", "range", 14, 18)
    game.log.clear()
    assert set(game.play(60).trained()) == {"archer"}


def test_it_builds_the_best_that_it_can_make_and_counts_all_with_the_tag(match):
    game = match(tweak=SCHOOLS, stock=5000, build=[{"type": "school", "keep": 2}])
    game.play(200)
    assert game.built()[0] == "barracks"
    assert len(game.built()) == 2


def test_a_plan_that_takes_over_counts_what_stands_toward_a_tag(match):
    game = match(tweak=SCHOOLS, stock=5000, others=[{"id": "next", "build": ["school"]}])
    game.spawn("p1", "barracks", 14, 6)
    game.play(5).ai.set_plan("p1", "next")
    assert game.play(60).built() == []


def test_conditions_count_by_tag(match):
    game = match(stock=5000, build=[{"type": "house", "when": "enemy.ranged >= 2"}])
    game.squad(3, 50, 4, "soldier", "p2")
    game.squad(1, 50, 20, "archer", "p2")
    assert game.play(20).built() == []
    game.squad(1, 50, 20, "archer", "p2")
    assert game.play(40).built() == ["house"]


def test_waves_go_for_a_tag(match):
    game = match(soldiers=2, targets="ranged", waves=[{"at": 1, "size": 2}])
    game.squad(1, 40, 22, "archer", "p2")
    [order] = game.play(2).orders("attack_move")
    assert order.args[1:] == pytest.approx((40, 22), abs=1)


def test_houses_farms_drop_sites_builders_and_scouts_play_as_their_types_do(match, stage):
    kinds = stage(extended=True).catalogue().types
    farm = next(kind for kind in kinds if kind.yields)
    store = next(kind.id for kind in kinds if kind.accepts and not kind.makes)
    tweak = {id: {"tags": [f"a_{id}"]} for id in ("house", "worker", farm.id, store)}

    def orders(mark):
        game = match(
            extended=True,
            fog=True,
            tweak=tweak,
            stock=5000,
            workers=9,
            supplyMargin=8,
            gather={farm.yields: 0.4, "ore": 0.3, "wood": 0.3},
            house=f"{mark}house",
            builders={f"{mark}house": 2},
            farms={"type": mark + farm.id, "within": 0},
            dropSites={"types": mark + store, "beyond": 2, "gatherers": 1},
            scout={"unit": f"{mark}worker"},
        ).play(120)
        assert {"house", farm.id, store} <= set(game.built())
        return game.log

    assert orders("a_") == orders("")


def test_a_misspelt_tag_gets_the_nearest_name(stage, plan):
    with pytest.raises(DocumentError, match=r"unknown unit 'rangd'.*'ranged'"):
        check_plan(plan(army=[{"unit": "rangd", "weight": 1}]), stage().catalogue())


def test_a_tag_is_judged_by_what_the_build_order_allows(stage, plan):
    catalogue, mixed = stage(tweak=LINE).catalogue(), {"ore": 0.5, "wood": 0.5}
    line = plan(army=[{"unit": "line", "weight": 1}], gather=mixed, build=["barracks"])
    assert check_plan(line, catalogue)[1] == []
    warning, _ = check_plan(evolve(line, build=()), catalogue)[1]
    assert "nothing in the build order trains soldier" in warning.message
