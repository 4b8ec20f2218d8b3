from collections import Counter

ROOMY = {"hq": {"provides": 100}}


def army(**weights):
    return [{"unit": unit, "weight": weight} for unit, weight in weights.items()]


def with_producers(game, *types):
    for index, type in enumerate(types):
        game.spawn("p1", type, 18.5 + 5 * index, 4.5)
    return game


def test_workers_are_trained_up_to_the_plans_number_counting_those_queued(match):
    game = match(workers=7, stock=1000).play(80)
    assert (game.count("worker"), game.trained()) == (7, ["worker"] * 3)


def test_workers_of_several_types_are_kept_in_the_plans_mix(match):
    tweak = {
        "hq": {"provides": 100, "makes": ["worker", "soldier"]},
        "soldier": {"makes": ["house"]},
    }
    game = match(workers=8, workerMix={"worker": 3, "soldier": 1}, stock=1000, tweak=tweak).play(90)
    assert game.trained()[0] == "soldier"  # The builder, of which it has none.
    assert (game.count("worker"), game.count("soldier")) == (6, 2)


def test_a_building_trains_the_type_furthest_under_its_weight(match):
    tweak = ROOMY | {"barracks": {"makes": ["soldier", "archer"]}}
    game = match(army=army(soldier=1, archer=3), stock=9000, tweak=tweak)
    with_producers(game, "barracks").play(200)
    assert game.trained()[:2] == ["archer", "soldier"]
    assert Counter(game.trained()[:12]) == {"archer": 9, "soldier": 3}


def test_a_type_that_cannot_be_trained_yet_does_not_skew_the_others(match):
    tweak = ROOMY | {"barracks": {"makes": ["soldier", "archer"]}}
    game = match(army=army(soldier=3, archer=1, knight=6), stock=9000, tweak=tweak)
    with_producers(game, "barracks").play(200)
    assert Counter(game.trained()[:12]) == {"soldier": 9, "archer": 3}


def test_every_finished_building_trains_and_a_queue_holds_two(match):
    game = match(army=army(soldier=1, archer=9), stock=9000, tweak=ROOMY)
    with_producers(game, "barracks", "range", "barracks").play(10)
    assert [len(b.queue) for b in game.find("p1", "barracks", "range")] == [2, 2, 2]
    assert not game.refused


def test_stock_spent_earlier_in_a_think_is_not_spent_again(match):
    game = match(workers=5, army=army(soldier=1), stock=115)
    with_producers(game, "barracks", "barracks").play(1)
    assert (game.trained(), game.refused) == (["worker", "soldier"], {})


def test_the_last_of_the_supply_is_not_given_out_twice(match):
    game = match(army=army(soldier=1), soldiers=5, stock=1000)
    assert with_producers(game, "barracks", "barracks").play(3).trained() == ["soldier"]
    assert game.why("ArmyWeights") == "soldier: no supply is free"


def test_a_type_limited_to_one_gets_one_order_from_two_producers(match):
    game = match(army=army(soldier=1), stock=1000, tweak={"soldier": {"limit": 1}})
    assert with_producers(game, "barracks", "barracks").play(40).trained() == ["soldier"]


def test_a_weight_of_zero_is_never_trained(match):
    game = match(army=army(soldier=0, archer=1), stock=1000)
    assert set(with_producers(game, "barracks", "range").play(5).trained()) == {"archer"}


def test_the_army_stops_at_its_cap_and_replaces_its_losses(match):
    game = match(army=army(soldier=1), armyCap=3, soldiers=2, stock=1000)
    assert with_producers(game, "barracks", "barracks").play(40).count("soldier") == 3
    game.remove(game.soldiers[0])
    assert len(game.play(80).trained()) == 2


def test_an_army_entry_is_trained_only_while_its_condition_holds(match):
    game = match(army=[{"unit": "soldier", "weight": 1, "when": "enemy.knight > 0"}], stock=1000)
    assert with_producers(game, "barracks").play(5).trained() == []
    game.spawn("p2", "knight", 55, 3)
    assert game.play(6).trained() == ["soldier"]


def test_a_batch_is_one_order_for_several(match):
    game = match(army=army(soldier=1), batch=4, stock=250, tweak=ROOMY)
    (order,) = with_producers(game, "barracks").play(3).orders("train")
    assert order.args[1:] == ("soldier", 4)


def test_the_mix_leans_to_what_beats_the_enemy_that_it_has_seen(match):
    def archers(**fields):
        tweak = ROOMY | {"barracks": {"makes": ["soldier", "archer"]}}
        game = match(army=army(soldier=1, archer=1), stock=9000, tweak=tweak, **fields)
        game.squad(6, 58, 3, faction="p2")
        return with_producers(game, "barracks").play(160).trained()[:10].count("archer")

    assert archers() == 5
    assert archers(counter=2) >= 7


def test_workers_beyond_the_plans_number_fight_when_the_army_names_them(match):
    game = match(
        workers=4, army=army(worker=1), armyCap=3, stock=1000, waves=[{"at": 50, "size": 3}]
    )
    game.play(52)
    orders = Counter(worker.order for worker in game.find("p1", "worker"))
    assert orders == {"gather": 4, "attackMove": 3}


def test_an_adaptive_plan_keeps_pace_with_the_enemy_within_its_bounds(match):
    adapt = {"lead": 1, "minArmy": 2, "minWorkers": 5}
    game = match(army=army(soldier=1), adapt=adapt, workers=9, armyCap=6, stock=9000, tweak=ROOMY)
    with_producers(game, "barracks", "barracks").play(60)
    assert (game.count("soldier"), game.count("worker")) == (2, 5)
    game.squad(4, 58, 3, faction="p2")
    assert game.play(120).count("soldier") == 4
    game.squad(20, 58, 20, faction="p2")
    assert game.play(180).count("soldier") == 6
