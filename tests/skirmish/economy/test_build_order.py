from itertools import combinations
from math import dist

from rtsai import Point, RtsAi

SOLDIERS = [{"unit": "soldier", "weight": 1}]


def step(game):
    return game.ai.factions()[0]["step"]


def test_buildings_go_up_in_order_near_the_base(match):
    game = match(build=["range", "barracks", "forge"], stock=1000).play(60)
    assert game.built() == ["range", "barracks", "forge"]
    assert step(game) == 3
    assert all(dist((e["x"], e["z"]), (10.5, 12.5)) < 8 for e in game.events["build"])


def test_a_step_waits_for_stock_and_holds_up_a_cheaper_one(match):
    game = match(build=["barracks", "house"], stock=60).play(5)
    assert game.built() == []
    assert game.why("BuildOrderStep 1") == "barracks: 40 wood short"


def test_a_step_never_comes_round_again(match):
    game = match(build=["barracks"], stock=1000).play(5)
    game.remove(game.find("p1", "barracks")[0].id)
    assert game.play(60).built() == ["barracks"]


def test_starting_buildings_and_houses_for_supply_satisfy_no_step(match):
    game = match(build=["hq", "house"], supplyMargin=7, stock=1000).play(100)
    assert (game.count("hq"), game.count("house")) == (2, 2)


def test_a_step_waits_for_a_prerequisite_that_is_under_way(match):
    game = match(build=["forge", "stable", "house"], stock=1000).play(20)
    assert game.built() == ["forge"]
    assert game.play(50).built() == ["forge", "stable", "house"]


def test_a_step_that_the_rules_forbid_is_reported_once_and_the_rest_goes_on(match):
    waves = [{"at": 80, "size": 1}]
    game = match(build=["stable", "barracks"], army=SOLDIERS, waves=waves, stock=1000).play(85)
    assert [(e["type"], e["reason"]) for e in game.events["skip"]] == [("stable", "it needs forge")]
    assert (game.built(), step(game), len(game.events["wave"])) == (["barracks"], 2, 1)


def test_a_step_that_the_host_bans_is_reported_once_and_passed_over_until_the_ban_lifts(match):
    game = match(build=["range", "barracks", "house"], stock=1000)
    game.allows = lambda faction, type: type != "range" or game.clock() >= 50
    assert (game.play(10).built(), len(game.events["skip"])) == (["barracks", "house"], 1)
    assert (game.play(55).built()[-1], len(game.events["skip"])) == ("range", 1)


def test_a_step_that_needs_a_house_comes_up_once_supply_has_called_for_one(match):
    tweak = {"barracks": {"requires": ["house"]}}
    game = match(build=["barracks"], supplyMargin=6, stock=1000, tweak=tweak).play(5)
    game.squad(1)
    assert game.play(40).built() == ["house", "barracks"]


def test_a_building_that_no_worker_makes_needs_a_soldier_who_does(stage, plan):
    def built(engineers):
        game = stage(
            stock=1000, tweak={"worker": {"makes": ["barracks"]}, "soldier": {"makes": ["range"]}}
        )
        game.call_a_soldier("soldier")
        game.squad(engineers)
        game.attach(RtsAi(game, [plan(build=["range", "barracks"])]))
        return game.play(5).built(), any("needs soldier" in text for text in game.ai.warnings)

    assert built(engineers=0) == (["barracks"], True)
    assert built(engineers=1)[0] == ["range", "barracks"]


def test_workers_who_cannot_get_to_any_node_are_still_free_to_build(match):
    game = match(build=["barracks"], stock=1000)
    game.drops["gather"] = 10_000
    assert game.play(60).built() == ["barracks"]
    assert len(game.orders("gather")) < 70


def test_a_builder_that_never_gets_to_its_site_is_called_off_before_another_is_sent(match):
    game = match(build=["barracks"], stock=1000, think=5, tweak={"barracks": {"seconds": 500}})
    entities = game.entities
    game.entities = lambda f: [e for e in entities(f) if e.progress == 1]
    [first, second], [off] = game.play(135).orders("place"), game.orders("move")
    assert off.args[0] == [first.args[0]]
    assert off.at <= second.at


def test_an_overdue_steps_stock_is_kept_while_it_waits_for_a_builder(match):
    game = match(build=["range"], army=SOLDIERS, stock=0)
    game.drain(*(node.id for node in game.nodes("p1")))
    game.spawn("p1", "barracks", 20.5, 5.5)
    game.play(35).move("p1", [worker.id for worker in game.find("p1", "worker")], 40, 20)
    game.set_stock("p1", ore=80, wood=125)
    assert (game.play(70).trained(), game.built()) == ([], ["range"])


def test_a_building_limited_to_one_is_placed_once(match):
    game = match(build=["forge", "forge"], tweak={"forge": {"limit": 1}}, stock=1000).play(10)
    assert len(game.orders("place")) == len(game.events["skip"]) == 1


def test_ten_buildings_in_a_cramped_base_shut_nothing_in(match, land):
    walls = [(x, z) for x in range(22) for z in (*range(3), *range(22, 25))]
    walls += [(21, z) for z in range(25) if z != 12]
    build = ["barracks", "house", "range", "house", "forge"] * 2
    game = match(land(rock=walls), build=build, stock=5000).play(250)
    assert game.built() == build
    places = [*game.entities("p1"), *game.nodes("p1")]
    assert all(game.path_length("p1", Point(p.x, p.z), Point(40, 12)) for p in places)
    size = {kind.id: kind.size for kind in game.catalogue().types}
    for a, b in combinations(game.find("p1", "hq", *build), 2):
        assert max(abs(a.x - b.x), abs(a.z - b.z)) >= (size[a.type] + size[b.type]) / 2 + 1


def test_buildings_keep_a_lane_from_nodes_and_out_of_the_gatherers_way(match):
    game = match(build=["house"] * 6, stock=1000)
    game.drain(*(node.id for node in game.nodes("p1")))
    game.add_node("ore", 17.5, 12.5)
    game.add_node("wood", 10.5, 9.5)
    sites = [(event["x"], event["z"]) for event in game.play(60).events["build"]]
    assert len(sites) == 6
    assert all(max(abs(x - 10.5), abs(z - 9.5)) >= 2.5 for x, z in sites)
    assert [(x, z) for x, z in sites if 12 < x < 17 and abs(z - 12.5) < 2] == []


def test_with_no_legal_spot_it_says_so_tries_again_later_and_goes_on_training(match):
    game = match(build=["barracks"], workers=5, stock=1000)
    find_site, asked = game.find_site, []
    game.find_site = lambda faction, type, spots: asked.append((game.clock(), len(spots)))
    game.play(25)
    assert "no legal spot" in game.why("BuildOrderStep 1")
    assert len({at for at, _ in asked}) == 3
    assert sum(spots for _, spots in asked) < 3 * 4000
    assert game.count("worker") == 5
    game.find_site = find_site
    assert game.play(35).built() == ["barracks"]


def test_another_worker_finishes_a_site_whose_builder_has_died(match):
    game = match(build=["barracks"], stock=100).play(8)
    game.remove(*(w.id for w in game.find("p1", "worker") if w.order == "build"))
    assert [b.progress for b in game.play(60).find("p1", "barracks")] == [1]
    assert len(game.orders("place")) == 1


def test_an_order_dropped_in_silence_is_repeated_and_paid_once(match):
    game = match(build=["barracks"], stock=1000)
    game.drops["place"] = 2
    game.play(3)
    assert step(game) == 0
    game.play(8)
    assert (game.count("barracks"), step(game), game.stock("p1")["wood"]) == (1, 1, 900)


def test_a_builder_on_its_way_to_a_site_that_does_not_show_yet_is_left_to_it(match):
    game = match(build=["barracks"], stock=1000)
    entities = game.entities
    game.entities = lambda f: [e for e in entities(f) if e.progress == 1]
    assert (game.play(20).built(), len(game.orders("place"))) == ([], 1)
    assert game.play(45).built() == ["barracks"]


def test_with_few_workers_and_a_long_order_somebody_still_gathers(match):
    game = match(build=["house"] * 8, stock=5000)
    for time in range(2, 60):
        assert sum(w.order == "build" for w in game.play(time).find("p1", "worker")) <= 2
    assert len(game.built()) >= 5


def test_an_army_that_eats_all_income_lets_a_step_through_after_thirty_seconds(match):
    tweak = {"soldier": {"seconds": 0.5}, "hq": {"provides": 100}}
    game = match(build=["range"], army=SOLDIERS, stock=0, tweak=tweak)
    game.spawn("p1", "barracks", 20.5, 5.5)
    game.drain(*(node.id for node in game.nodes("p1")))
    for time in range(1, 45):
        game.set_stock("p1", ore=200, wood=game.stock("p1")["wood"] + 10)
        game.play(time)
    assert [order.at for order in game.orders("place")] == [41]
    assert [order.at for order in game.orders("train")] == [*range(30), 42, 43]


def test_a_worker_gets_one_order_in_a_think(match):
    game = match(build=["barracks"], stock=1000).play(2)
    assert [(order.at, order.name) for order in game.log] == [(0, "gather"), (1, "place")]
    assert len(game.log[0].args[0]) == 4


def test_workers_and_houses_are_never_held_back_for_a_step(match):
    game = match(build=["hq"], workers=5, supplyMargin=6, stock=0)
    game.drain(*(node.id for node in game.nodes("p1")))
    game.play(40).set_stock("p1", ore=50, wood=50)
    assert (game.play(45).trained(), game.built()) == (["worker"], ["house"])


def test_saving_up_sets_a_steps_cost_aside_at_once(match):
    def trained(**fields):
        game = match(build=["range"], army=SOLDIERS, stock=80, **fields)
        game.spawn("p1", "barracks", 20.5, 5.5)
        return game.play(3).trained()

    assert (trained(), trained(saveUp=True)) == (["soldier"], [])


def test_a_step_with_a_count_builds_that_many(match):
    game = match(build=[{"type": "house", "count": 3}, "forge"], stock=1000).play(60)
    assert (game.built(), step(game)) == (["house", "house", "house", "forge"], 2)


def test_a_keep_step_counts_what_stands_and_replaces_what_falls(match):
    game = match(build=[{"type": "barracks", "keep": 2}], stock=1000)
    first = game.spawn("p1", "barracks", 20.5, 5.5)
    assert game.play(50).built() == ["barracks"]
    game.remove(first)
    assert game.play(60).count("barracks") == 2


def test_the_order_goes_on_without_a_step_until_its_condition_holds(match):
    build = [{"type": "forge", "when": "time >= 0:20"}, "stable", "house"]
    game = match(build=build, stock=1000)
    assert game.play(19).built() == ["house"]
    assert game.play(70).built() == ["house", "forge", "stable"]


def test_a_technology_is_a_step_like_any_other(match):
    game = match(extended=True, build=["forge", "blades", "mail"], stock=1000).play(140)
    assert game.researched("p1") == ("blades", "mail")
    assert (step(game), len(game.orders("research"))) == (3, 2)


def test_a_step_may_be_placed_toward_the_enemy(match):
    (built,) = (
        match(build=[{"type": "forge", "forward": "50%"}], stock=1000).play(3).events["build"]
    )
    assert 33 <= built["x"] <= 34


def test_several_builders_share_a_site(match):
    game = match(build=["barracks"], builders={"barracks": 2}, stock=1000).play(5)
    assert sum(worker.order == "build" for worker in game.find("p1", "worker")) == 2


def test_a_spread_step_builds_at_the_headquarters_that_lacks_one(match):
    game = match(build=[{"type": "barracks", "keep": 2, "spread": True}], stock=1000)
    game.spawn("p1", "hq", 40, 18)
    home, outpost = game.play(90).events["build"]
    assert (home["x"] < 20, outpost["x"] > 30) == (True, True)


def test_workers_cannot_starve_a_build_step_for_good(match):
    """A worker is cheaper than the barracks and comes first, so the stock never gets there."""
    slow = {"barracks": {"cost": {"ore": 200}}, "worker": {"seconds": 1, "supply": 0}}
    game = match(workers=200, perNode=3, build=["barracks"], saveUp=True, stock=0, tweak=slow)
    assert game.play(240).built() == ["barracks"]
    assert 4 < game.count("worker") < 200
