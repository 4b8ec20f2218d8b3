"""The ways in which a brain of this design goes wrong, none of which may happen."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtsai.missions.board import State

BOTH = ("blue", "red")


def send(game, unit, column, row):
    """Give a unit an area to explore, which the test may leave in sight."""
    area, scouting = game.area(column, row), game.memory.knowledge.scouting
    del scouting.seen[area]
    scouting.claim(unit, area)
    mission = game.memory.board.missions[unit]
    mission.state, mission.goal = State.EXPLORE, area


def test_two_friends_that_want_each_others_hex_swap(field):
    game = field("B . . . . . . . . . b b . . . . . . . . . . R").play()
    send(game, 1, 17, 0)
    send(game, 2, 5, 0)
    game.play()
    assert (game.at(1), game.at(2)) == ((12, 0), (9, 0))
    assert game.reason(2, "Move") == "swaps with infantry 1, who is going the other way"


def test_an_idle_friend_gives_way(field):
    game = field(
        """
        ^ ^ ^ ^ . ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
         B . b fb . . . . . . . . . . R
        """
    ).play()
    send(game, 1, 9, 1)
    game.play()
    assert (game.at(1), game.at(2)) == ((3, 1), (4, 0))
    (moved,) = game.events("missions.displaced")
    assert moved["cause"] == "infantry 2 steps aside for infantry 1, from [3, 1] to [4, 0]"


def test_an_idle_friend_in_a_corridor_is_swapped_with(field):
    game = field("B . b b . . . . . . . . . . R").play()
    send(game, 1, 9, 0)
    assert (game.play().at(1), game.at(2)) == ((4, 0), (2, 0))
    (moved,) = game.events("missions.displaced")
    assert (moved["unit"], moved["friend"], moved["area"]) == (2, 1, game.area(2, 0))


def test_a_unit_goes_round_a_friend_where_there_is_room(field):
    game = field("B . b b . . . . . . . . . . R\n . . . . . . . . . . . . . . .").play()
    send(game, 1, 9, 0)
    assert (game.play().at(1), game.at(2)) == ((3, 1), (3, 0))


def test_a_column_moves_as_one_whichever_of_it_goes_first(field):
    game = field("B b b b . . . . . . . . . . . . . . . . R", assault_size=1, rally_range=1)
    game.play(3)
    assert [game.at(unit).column for unit in (1, 2, 3)] == [7, 8, 9]


def test_a_crowd_gets_through_a_pass(field):
    game = field(
        """
        b b b b ^ ^ ^ . . . . . . . . . . . . . .
         b b b b ^ ^ . . . . . . . . . . . . . . .
        B b b b . . . . . . . . . . . . . . . . R
         b b b b ^ ^ . . . . . . . . . . . . . . .
        b b b b ^ ^ ^ . . . . . . . . . . . . . .
        """,
        assault_size=19,
        mass_for=100,
        rally_range=6,
    )
    game.play_until(lambda: all(game.at(unit).column > 6 for unit in range(1, 20)), limit=20)
    assert game.audit.longest_wait <= 3


def test_a_pass_that_the_enemy_holds_is_gone_round(field):
    game = field(
        """
        B . . . . . . b . . . r r . . . . . . . . R
         ^ ^ ^ ^ ^ ^ . ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ . ^ ^ ^ ^
        ^ ^ ^ ^ ^ ^ . ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ . ^ ^ ^ ^
         ^ ^ ^ ^ ^ ^ . . . . . . . . . . . . ^ ^ ^ ^
        """,
        assault_size=1,
        rally_range=1,
    )
    game.memory.knowledge.see_enemies(map(game.world.state.units.get, (2, 3)), (), 0, 1000)
    game.play_until(lambda: game.owner(21, 0) == "blue")
    assert game.events("hex.strike") == []


@settings(max_examples=12)
@given(st.lists(st.sampled_from([".", "b", "b", "fb", "mb", "^"]), min_size=16, max_size=16))
def test_nobody_queues_for_long_behind_a_fight_in_a_pass(field, crowd):
    above, below = " ".join(crowd[:8]), " ".join(crowd[8:])
    picture = f"{above} ^ ^ ^ ^ ^\n B b b b b b b b b hr hr hr R\n{below} ^ ^ ^ ^ ^"
    game = field(picture, assault_size=1, rally_range=1).play(12)
    assert game.audit.longest_wait <= 3


def test_the_audit_notices_a_unit_that_cannot_move(field, monkeypatch):
    game = field("B . b . . d . . R")
    monkeypatch.setattr(game.world, "step", lambda unit, to: None)
    assert game.play(5).audit.longest_wait == 5


def test_a_scout_whose_orders_are_refused_leaves_its_area_for_later(field, monkeypatch):
    game = field("B b . . . . . . . R", explored=False)
    monkeypatch.setattr(game.world, "step", lambda unit, to: None)
    assert game.play(5).state(1) is State.IDLE
    assert list(game.memory.knowledge.scouting.barred) == [game.area(5, 0)]


@pytest.mark.parametrize(("blue", "red"), [(1, 1), (3, 3), (1, 3), (3, 2)])
def test_two_hostile_armies_that_meet_come_to_blows(field, blue, red):
    ranks = [("b" if row < blue else ".", "r" if row < red else ".") for row in range(3)]
    rows = [". " * 8 + f"{ours} . {theirs}" + " ." * 8 for ours, theirs in ranks]
    game = field("\n".join([*rows, "B " + ". " * 17 + "R"]), stale_after=12)
    blows = []
    game.game.on("hex.strike", blows.append)
    game.play_until(lambda: blows, limit=5, factions=BOTH)


def test_a_hopeless_fight_is_declined_at_first(field):
    game = field("B . . . . . . . b . . r r . . . R", rules={"sight": 4}).play()
    assert game.at(1) == (6, 0)
    assert game.reason(1, "Fall back") == "gives ground towards the capital"


OUTLYING_FIGHT = """
    B . . . . . . . . . b . p r . . . . r R
     . . . . . . . . . . b . . . . . . . . .
"""


def test_a_faction_leaves_an_outlying_fight_to_retake_its_capital(field):
    game = field(OUTLYING_FIGHT).play()
    game.put(4, 0, 0)
    game.play()
    assert {game.goal(1), game.goal(2)} == {(0, 0)}
    assert game.reason(1, "Choose a mission") == "its own capital at [0, 0] is in enemy hands"
    game.play_until(lambda: game.owner(0, 0) == "blue")


def test_without_capital_defence_it_would_fight_on(field):
    game = field(OUTLYING_FIGHT, capital_defence=False).play()
    game.put(4, 0, 0)
    assert game.play().state(1) is State.ATTACK_UNIT


def test_a_threat_to_the_capital_recalls_only_as_many_as_it_needs(field):
    game = field("R . . . . r . . B . . b . . b . . b").play()
    assert [event["units"] for event in game.events("missions.capital")] == [[1, 2]]
    assert game.state(3) is State.IDLE
    game.play_until(lambda: 4 not in game.world.state.units)


def test_a_garrison_stays_in_the_capital_while_the_others_explore(field):
    game = field("B b b . . . . . . . . . . . . . . R", explored=False, garrison=1).play(3)
    assert (game.at(1), game.state(1), game.state(2)) == ((0, 0), "DEFEND_POINT", "EXPLORE")


def test_an_assault_waits_until_enough_have_massed(field):
    game = field(
        """
        B b . . . . . . . . . . . . . . . . . . . . . . . .
         b . . . . . . . . . . . . . . . b . . . . . . . . R
        """,
        assault_size=3,
    )
    game.play(4)
    assert game.at(3).column < 19
    assert game.reason(None, "Enough massed?").startswith("1 of 3 units")
    game.play_until(lambda: game.owner(25, 1) == "blue")
    game.play()
    stages = [event["stage"] for event in game.events("missions.offensive")]
    assert stages == ["massing", "launched", "ended"]


def test_an_assault_wants_odds_on_the_defenders_that_it_knows_of_but_not_for_ever(field):
    picture = "B . . . . . . . b b . . . . . . . r r R"
    game = field(picture, assault_size=2, mass_for=6)
    game.memory.knowledge.see_enemies(game.world.units("red"), (), 0, 1000)
    game.play(6)
    assert game.reason(None, "Enough massed?") == "2 of 2 units, and 40 of 60 in strength"
    assert game.play().reason(None, "Enough massed?") == "6 turns of massing are enough"


def test_an_assault_that_is_spent_ends(field):
    game = field("B . . . . . . . b b b . . . . . . . . R", assault_size=3).play(2)
    game.remove(1)
    game.remove(2)
    assert game.play().events("missions.offensive")[-1]["cause"].endswith("is spent")


def test_an_army_on_the_march_takes_an_undefended_depot_and_the_rest_say_why_they_pass(field):
    game = field(
        """
        B . . b b . . . . . . . . . . . . . . . R
         . . . . . d . . . . . . . . . . . . . . .
        """,
        assault_size=2,
    ).play()
    assert game.reason(2, "Sees an enemy depot?") == "the depot at [5, 1] is left to unit 1"
    game.play_until(lambda: game.owner(5, 1) == "blue", limit=2)


def test_nobody_attacks_an_enemy_across_water_or_the_coast_where_one_was(field):
    game = field("B . . . . . . . b ~ r . . . . R\n" + "^ " * 7 + ". ~ ~ ~ ~ ~ ~ . ^\n"
                 + "^ " * 7 + ". . . . . . . . ^")  # fmt: skip
    game.play(2)
    assert (game.state(1), game.at(1)) == (State.IDLE, (8, 0))
    assert game.reason(1, "Sees an enemy?") == "no enemy within 3 steps"


def test_a_reason_says_which_figures_are_strengths_and_what_the_odds_need(field):
    game = field("B . . . . . . . . b . r . . . . . . . . R").play()
    reason = game.reason(1, "Has the upper hand?")
    assert reason == "strength 20 against 20; odds of 1.5 to 1 need 30"
    (call,) = field("B . b b . r . . . . . . . . R").play().events("missions.capital")
    assert call["cause"] == "calls 2 units home: strength 40 against 20, and it wants 30"


def test_a_unit_does_not_strike_at_the_memory_of_an_enemy(field):
    game = field("B . . . . . b . r . . . . . . . . . R", rules={"sight": 2}, odds=1).play()
    game.put(1, 5, 0)
    game.put(2, 17, 0)
    assert game.play().at(1) == (7, 0)
    assert game.reason(1, "Strike") == "no enemy is beside it"
