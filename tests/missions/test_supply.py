from rtsai.hosts.demos.missions.hexes import Hex
from rtsai.missions import MissionsAi, Priorities

TWO_ROADS = """
    B . . . . . P . . . . . . . r R
     . ^ ^ ^ ^ . ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
    . . . . . . ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
"""


def test_transports_carry_a_points_income_along_its_route_to_the_capital(field):
    game = field(TWO_ROADS).play()
    assert game.route(6, 0) == [(column, 0) for column in range(6, -1, -1)]
    game.play()
    site = game.world.state.sites[game.area(6, 0)]
    assert (site.cargo, site.route[site.progress], game.world.funds("blue")) == (2, 2, 0)
    assert game.play().world.funds("blue") == 2


def test_a_route_takes_the_cheapest_ground(field):
    game = field("B m m P . . . . R\n . . . . . . . . .").play()
    assert game.route(3, 0) == [(3, 0), (2, 1), (1, 1), (0, 1), (0, 0)]


def test_a_route_keeps_to_explored_ground(field):
    game = field("B . . . . . . . . . P . . . . . R", explored=False).play()
    assert game.route(10, 0) == []
    assert game.reason(None, "Link sites to the capital") == "no safe way from [10, 0]"


def test_a_cut_route_is_laid_again_another_way(field):
    game = field(TWO_ROADS).play()
    game.put(1, 3, 0)
    game.play()
    assert Hex(3, 2) in game.route(6, 0)
    assert [e["change"] for e in game.events("missions.route")] == ["laid", "cut", "laid"]
    game.play_until(lambda: game.events("hex.delivery"), limit=4)


def test_a_point_is_linked_up_again_once_the_enemy_has_left_its_only_road(field):
    game = field("B . . . . . P . . . . . . . r R").play()
    game.put(1, 3, 0)
    assert game.play(5).route(6, 0) == []
    assert game.world.funds("blue") == 0
    game.put(1, 14, 0)
    assert game.play().route(6, 0)


def test_a_point_that_the_enemy_took_and_left_is_retaken_and_linked_up_again(field):
    game = field("B . . b . . P . . . . . . . r R").play()
    game.put(2, 6, 0)
    game.put(2, 14, 0)
    assert game.play().owner(6, 0) == "red"
    game.play_until(lambda: game.route(6, 0), limit=3)
    assert [e["change"] for e in game.events("missions.route")] == ["laid", "dropped", "laid"]


def test_a_captured_depot_joins_its_captors_network(field):
    game = field("B . . b . d . . . . R").play(1, factions=("red", "blue"))
    game.play(1, factions=("red", "blue"))
    assert game.route(5, 0)[-1] == (0, 0)
    assert game.ai.state("red").routes == {}
    game.play_until(lambda: game.world.funds("blue") > 0, limit=3)


def test_a_transport_under_an_enemy_is_lost(field):
    game = field("B . . . . . . . . . . . P . . . . r R").play(2)
    game.put(1, 8, 0)
    assert [e["amount"] for e in game.play().events("hex.plunder")] == [2]


def recruits(field, points, **priorities):
    top = " ".join("P" if column < points else "." for column in range(12))
    picture = f"{top}\n . B . . . . . . . . . .\n. . . . . . . . . . . R"
    game = field(picture, rules={"capital_income": 40}, garrison=9, **priorities).play(4)
    return [event["kind"] for event in game.events("missions.recruit")]


def test_the_capital_turns_income_into_infantry(field):
    assert recruits(field, points=2) == ["infantry"] * 4


def test_with_enough_points_it_raises_cavalry_too(field):
    assert recruits(field, points=3) == ["cavalry", "infantry", "cavalry", "infantry"]
    assert recruits(field, points=3, army={"cavalry": 0}) == ["infantry"] * 4


def test_a_kind_in_the_army_may_be_spelled_otherwise_than_the_host_does(field):
    game = field("B . . . . . R", rules={"capital_income": 40})
    game.ai = MissionsAi(game.world, {"blue": Priorities(army={"Infantry": 0})})
    assert game.play().world.units("blue") == []


def test_it_waits_until_it_can_pay(field):
    game = field("B . . . . . R", rules={"capital_income": 10}).play(2)
    assert game.reason(None, "Can afford it?") == "infantry costs 24, and it has 20"
    assert (len(game.play().events("missions.recruit")), game.world.funds("blue")) == (1, 6)


def test_the_turns_needed_to_reach_each_hex_follow_the_terrain(field):
    game = field("B . . b . f m . . . ~ .\n ^ ^ ^ ^ ^ ^ ^ ^ ^ R ^ ^")
    turns = game.ai.turns_to_reach("blue", 1)
    assert [turns.get(column) for column in range(12)] == [
        *(2, 1, 1, 0, 1, 1, 2, 3, 3, 4),
        *(None, None),
    ]


def test_a_unit_arrives_in_the_turns_that_were_promised(field):
    game = field("B b . f m . h . . f d . . . . R", notice_range=12)
    game.memory.knowledge.see_sites("blue", game.world.sites("red"), ())
    promised = game.ai.turns_to_reach("blue", 1)[game.area(10, 0)]
    assert game.play(promised - 1).at(1) != (10, 0)
    assert game.play().at(1) == (10, 0)
