"""Each of the seven states: what a unit enters it for, and what ends it."""

from rtsai.missions.board import State


def test_a_unit_idles_until_a_mission_is_on_offer(field):
    game = field("B . . . . . . b . . . . . . . r R").play(3)
    assert (game.state(1), game.at(1)) == (State.IDLE, (7, 0))
    game.put(2, 10, 0)
    assert game.play().state(1) is State.ATTACK_UNIT


def test_a_unit_explores_ground_that_another_came_upon(field):
    game = field(
        """
        b . B . . . . b . . . . . . . .
         . . . . . . . . . . . . . . . R
        """,
        explored=False,
    ).play()
    assert game.state(1) is State.EXPLORE
    assert game.goal(1).column >= 10


def test_exploring_ends_when_nothing_reachable_is_unexplored(field):
    game = field("R . . . B b . . . . . . ~ ~ ~ ~ . . .", explored=False)
    game.world.state.sites[0].owner = "blue"
    game.play()
    assert game.state(1) is State.EXPLORE
    game.play_until(lambda: game.state(1) is State.IDLE, limit=5)
    assert game.area(12, 0) in game.memory.knowledge.scouting.seen
    assert game.area(17, 0) not in game.memory.knowledge.scouting.seen


def test_an_explorer_that_meets_the_enemy_gives_up_its_claim(field):
    game = field("B b . . . . r . . . . R", explored=False).play()
    assert list(game.memory.knowledge.scouting.claims.values()) == [1]
    assert game.play().state(1) is State.ATTACK_UNIT
    assert game.memory.knowledge.scouting.claims == {}


def test_one_unexplored_hex_gets_one_explorer_and_another_when_that_one_dies(field):
    game = field("B . b b . . . . . . . . . . . . . . . R")
    del game.memory.knowledge.scouting.seen[game.area(14, 0)]
    game.play()
    assert sorted([game.state(1), game.state(2)]) == [State.EXPLORE, State.IDLE]
    explorer, other = (1, 2) if game.state(1) is State.EXPLORE else (2, 1)
    game.remove(explorer)
    game.play()
    assert (game.state(other), game.goal(other)) == (State.EXPLORE, (14, 0))


def test_stale_intel_is_patrolled_until_it_is_fresh(field):
    game = field("R . . B b . . . . . .", stale_after=5)
    game.world.state.sites[0].owner = "blue"
    assert game.play(4).state(1) is State.IDLE
    assert (game.play().state(1), game.goal(1)) == (State.PATROL, (8, 0))
    game.play_until(lambda: game.state(1) is State.IDLE, limit=3)
    assert game.memory.knowledge.scouting.seen[game.area(10, 0)] > 5


def test_exploring_outranks_a_nearer_patrol(field):
    game = field("B b . . . . . . . . . . . . . . . . . R", stale_after=2).play(2)
    assert game.state(1) is State.PATROL
    del game.memory.knowledge.scouting.seen[game.area(15, 0)]
    assert (game.play().state(1), game.goal(1)) == (State.EXPLORE, (15, 0))


def test_a_unit_attacks_an_enemy_until_it_is_dead(field):
    game = field("B . . . . . . b . . r . . . . . R").play()
    assert (game.state(1), game.at(1)) == (State.ATTACK_UNIT, (9, 0))
    game.play_until(lambda: 2 not in game.world.state.units)
    assert game.play().state(1) is State.IDLE


def test_an_enemy_that_has_slipped_away_is_lost(field):
    game = field("B . . . . . . b . . r . . . . . . . . R").play()
    game.put(2, 18, 0)
    assert game.play().state(1) is State.IDLE


def test_a_unit_attacks_a_depot_until_it_is_taken(field):
    game = field("B . . b . . d . . . . . R").play()
    assert (game.state(1), game.owner(6, 0)) == (State.ATTACK_DEPOT, "red")
    assert game.play().owner(6, 0) == "blue"
    assert game.play().state(1) is State.IDLE


def test_a_vacant_point_is_taken_by_one_unit_and_left_when_it_is_safe(field):
    game = field("B . . b . . p . . b . . . . . R").play()
    assert (game.state(1), game.state(2)) == (State.DEFEND_POINT, State.IDLE)
    assert game.reason(2, "Sees a vacant point?") == "the point at [6, 0] is left to unit 1"
    assert game.play().owner(6, 0) == "blue"
    assert game.play().state(1) is State.IDLE


def test_a_threatened_point_is_held_until_the_unit_is_relieved(field):
    game = field("B b . . . . b . P . . . r . . . . R", rules={"sight": 5}).play(3)
    assert (game.state(2), game.at(2)) == (State.DEFEND_POINT, (8, 0))
    game.put(2, 7, 0)
    game.put(1, 8, 0)
    game.play()
    assert (game.state(1), game.state(2)) == (State.DEFEND_POINT, State.IDLE)


CALL = """
    B . . . . . . . . . . . . . . . . . . .
     . . . . . . b b b b . . . b r . . . . R
    . . . . . . . . . . . . . . r . . . . .
"""


def test_only_as_many_answer_a_call_as_are_needed_and_the_nearest_first(field):
    game = field(CALL).play(2)
    [call] = game.events("missions.call")
    assert (call["unit"], call["helpers"]) == (5, [4, 3])
    states = [game.state(unit) for unit in (1, 2, 3, 4)]
    assert states == [State.IDLE, State.IDLE, State.SUPPORT_ATTACK, State.SUPPORT_ATTACK]


def test_support_ends_when_that_fight_is_over(field):
    game = field(CALL).play(2)
    game.remove(6)
    game.remove(7)
    game.play()
    assert {game.state(unit) for unit in (3, 4)} == {State.IDLE}
    assert game.memory.board.calls == {}


def test_a_unit_with_the_upper_hand_calls_nobody(field):
    game = field(CALL)
    game.remove(7)
    game.put(4, 12, 1)
    assert game.play(2).events("missions.call") == []


def test_nobody_is_called_when_support_is_switched_off(field):
    assert field(CALL, support=False).play(2).events("missions.call") == []


def test_a_caller_that_is_not_yet_engaged_goes_to_meet_its_help(field):
    game = field("B . . . . . . b . . . . b . . r . . . . R").play()
    assert game.reason(2, "Join forces") == "makes for infantry 1"
    assert game.at(2) == (10, 0)


def test_the_order_in_the_priorities_decides_between_two_missions(field):
    picture = "B . . . . . p . b . r . . . . R"
    assert field(picture).play().state(1) is State.ATTACK_UNIT
    assert field(picture, order=("DEFEND_POINT",)).play().state(1) is State.DEFEND_POINT


def test_each_change_of_state_is_an_event_with_its_cause(field):
    game = field("B . . b . . d . . . . . R").play(4)
    assert [(e["turn"], e["from"], e["to"], e["cause"]) for e in game.events("missions.state")] == [
        (1, "IDLE", "ATTACK_DEPOT", "sees the depot at [6, 0] undefended"),
        (3, "ATTACK_DEPOT", "IDLE", "no mission is on offer"),
    ]
