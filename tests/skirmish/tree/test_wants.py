"""`want`: have so many of a type or a tag, counting those under way."""

import pytest

from rtsai.core.geometry import Point, distance

RICH = {"stock": 5000, "extended": True}


def statuses(game):
    return [trace.status for trace in game.ai.explain("p1") if trace.name.startswith("Want")]


def test_it_is_running_while_they_are_on_the_way_and_succeeds_when_they_stand(playing):
    game = playing("tree: {want: {barracks: 2}}", **RICH)
    assert (statuses(game.play(20)), game.count("barracks")) == (["running"], 2)
    assert (statuses(game.play(90)), game.built()) == (["success"], ["barracks"] * 2)


def test_those_in_training_count(playing):
    game = playing("tree: {want: {worker: 7}}", **RICH)
    started = game.count("worker")
    assert (game.play(90).trained(), statuses(game)) == (["worker"] * (7 - started), ["success"])


def test_it_works_out_the_prerequisites_and_the_houses(playing):
    game = playing("tree: {want: {knight: 6}}", **RICH).play(300)
    assert (game.built(), game.count("knight")) == (["forge", "stable", "house"], 6)


def test_it_works_out_technologies_too(playing):
    game = playing("tree: {want: {champion: 1, mail: 1}}", **RICH).play(240)
    assert sorted(game.built()) == ["barracks", "blades", "forge", "mail"]
    assert (game.count("champion"), statuses(game)) == (1, ["success"])


@pytest.mark.parametrize(
    "wants",
    [
        "[want: {forge: 1}, want: {forge: 1}]",
        "[want: {stable: 1}, want: {forge: 1}]",
        "[want: {forge: 1}, want: {knight: 1}, want: {balloon: 1}]",
        "[{use: BuildOrder, with: {steps: [forge]}}, want: {forge: 1}, want: {stable: 1}]",
    ],
)
def test_what_several_want_is_built_once(playing, wants):
    game = playing(f"tree: {{each: {wants}}}", **RICH)
    game.squad(5, type="worker")
    assert game.play(120).count("forge") == 1


def test_a_later_want_of_more_counts_those_of_an_earlier_one(playing):
    text = "tree: {each: [want: {soldier: 2}, want: {soldier: 3}, want: {barracks: 2}]}"
    game = playing(text, **RICH).play(150)
    assert (game.count("soldier"), game.count("barracks")) == (3, 2)


@pytest.mark.parametrize("want", ["{champion: 2}", "{knight: 1}, prerequisites: false"])
def test_what_cannot_be_had_fails_so_that_a_selector_goes_on(playing, want):
    game = playing(f"tree: {{selector: [{{want: {want}}}, emit: x]}}", **RICH)
    game.spawn("p1", "champion", 16, 12)
    assert (game.play(0.5).signals(), game.built()) == (["x"], [])


def test_a_tag_counts_all_its_types_and_makes_one_of_them(playing):
    game = playing("tree: {want: {ranged: 3}}", **RICH)
    game.spawn("p1", "balloon", 16, 12)
    assert (game.play(150).trained(), statuses(game)) == (["archer"] * 2, ["success"])


def test_buildings_at_a_place_are_counted_and_put_there(playing):
    text = """
        places: {ford: [34, 12]}
        tree: {each: [want: {tower: 1}, {want: {tower: 2}, at: ford}, {want: {tower: 1}, at: ford}]}
    """
    game = playing(text, **RICH)
    game.squad(5, type="worker")
    towers = game.play(150).find("p1", "tower")
    assert sorted(distance(tower, Point(34, 12)) < 8 for tower in towers) == [False, True, True]


@pytest.mark.parametrize("order", [("barracks", "house"), ("house", "barracks")])
def test_the_order_of_the_tree_is_the_order_of_importance(playing, order):
    wants = ", ".join(f"want: {{{type}: 1}}" for type in order)
    game = playing(f"tree: {{each: [use: Gather, {wants}]}}")
    game.set_stock("p1", ore=30, wood=60)
    assert tuple(game.play(200).built()) == order


def test_a_later_want_spends_what_an_earlier_one_does_not_need(playing):
    game = playing("tree: {each: [want: {barracks: 1}, want: {worker: 9}]}")
    game.set_stock("p1", ore=100, wood=0)
    assert (game.play(9).trained()[:1], game.built()) == (["worker"], [])


def test_whatever_is_lost_or_dropped_is_wanted_again(playing):
    game = playing("tree: {want: {soldier: 2}}", **RICH)
    game.drops["place"] = game.drops["train"] = 1
    game.play(100).remove(*(each.id for each in game.find("p1", "barracks", "soldier")))
    assert (game.play(200).built(), game.count("soldier")) == (["barracks"] * 2, 2)
