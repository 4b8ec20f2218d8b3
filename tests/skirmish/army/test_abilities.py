"""Using each ability by its effect."""

import pytest


@pytest.fixture
def casts(at_sea):
    return lambda *args, **fields: at_sea(*args, dry=True, **{"abilities": True} | fields)


def used(game, ability):
    """The target of each order to use it."""
    return [order.args[2] for order in game.orders("use_ability") if order.args[1] == ability]


def crowd(count, x, z, type="worker"):
    return [(type, x, z)] * count


def test_nothing_is_cast_unless_the_plan_says_so(casts):
    game = casts([("mage", 20, 12)], crowd(6, 25, 12), abilities=False).play(10)
    assert not game.orders("use_ability")


def test_the_worst_hurt_is_healed_first(casts):
    game = casts([("monk", 20, 12), *crowd(3, 21, 12, "soldier")])
    for soldier, health in zip(game.ours[1:], (0.7, 0.3, 1), strict=True):
        game.set_health(soldier, health)
    assert used(game.play(30), "bless")[0] == game.ours[2]
    assert min(unit.health for unit in game.find("p1", "soldier")) >= 0.9


def test_a_storm_goes_where_it_harms_most_enemies_and_no_friend(casts):
    theirs = crowd(6, 25, 8) + crowd(4, 25, 16)
    assert used(casts([("mage", 20, 12)], theirs).play(2), "storm")[0] in range(11, 17)
    game = casts([("mage", 20, 12), *crowd(3, 25, 8, "ferry"), *crowd(3, 25, 8, "balloon")], theirs)
    assert used(game.play(2), "storm")[0] in game.theirs[6:]


def test_two_casts_are_not_spent_on_one_target(casts):
    game = casts(crowd(2, 20, 12, "monk"), [("monk", 23, 12)]).play(5)
    assert used(game, "convert") == game.theirs
    assert game.count("monk") == 3


def test_a_superweapon_strikes_across_the_map(casts):
    game = casts([("silo", 15, 5)], crowd(5, 45, 20, "soldier")).play(5)
    assert game.count("soldier", "p2") == 0


def test_a_fight_brings_a_stun_a_summons_and_a_boost(casts):
    game = casts([("witch", 20, 12), ("soldier", 23, 12)], crowd(1, 25, 12, "soldier")).play(8)
    assert {order.args[1] for order in game.orders("use_ability")} == {"sleep", "call", "rage"}
    assert not game.refused


@pytest.mark.parametrize(
    ("entry", "cast"), [({"when": "time > 5"}, 1), ({"worth": 200}, 1), ({"worth": 300}, 0)]
)
def test_a_list_gives_an_ability_a_condition_or_a_least_worth(casts, entry, cast):
    game = casts([("mage", 20, 12)], crowd(6, 25, 12), abilities=[{"id": "storm"} | entry])
    orders = game.play(10).orders("use_ability")
    assert [order.at > 5 for order in orders] == ["when" in entry] * cast


def test_when_a_caster_dies_before_its_cast_another_takes_the_target(casts):
    game = casts(crowd(2, 20, 12, "monk"), [("monk", 27, 12)]).play(0.25)
    [order] = game.orders("use_ability")
    game.remove(order.args[0])
    assert (game.play(8).count("monk"), game.count("monk", "p2")) == (2, 0)


def test_a_cast_that_the_host_drops_in_silence_is_ordered_again_after_a_pause(casts):
    game = casts([("mage", 20, 12)], crowd(6, 25, 12))
    game.drops["use_ability"] = 1
    first, second = game.play(20).orders("use_ability")
    assert 3 <= second.at - first.at <= 5
    assert game.entity(game.theirs[0]).health < 1


def test_a_caster_goes_on_with_its_wave(casts):
    units = [("mage", 20, 12), *crowd(2, 12, 16, "soldier")]
    game = casts(units, crowd(6, 32, 12), strikes=[{"size": 3}], retarget=30).play(40)
    assert used(game, "storm")
    assert game.entity(game.ours[0]).x > 40


def test_an_upgrade_is_a_build_step_and_still_counts_as_what_it_was(casts):
    build = ["castle", "house", {"type": "hq", "keep": 1}]
    game = casts([], build=build, rebuild=True).play(60)
    assert (game.built(), game.count("castle"), game.count("hq")) == (["castle", "house"], 1, 0)
