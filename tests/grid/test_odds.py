from collections import Counter
from fractions import Fraction as F

import pytest

CHI_SQUARED_AT_99_PERCENT = {1: 6.63, 2: 9.21}


def rated(*ratings):
    skills = ("bite", "claw", "kick")
    return [{"skill": s, "rating": r} for s, r in zip(skills, ratings, strict=False)]


def chances(ai):
    return [each.chance for each in ai.odds("orc")]


TABLE = [
    ("rating", (1, 4, 5), [0, F(4, 9), F(5, 9)]),
    ("rating", (3, 4, 5), [F(3, 12), F(4, 12), F(5, 12)]),
    ("rpgmaker", (1, 4, 5), [0, F(2, 5), F(3, 5)]),
    ("rpgmaker", (3, 4, 5), [F(1, 6), F(2, 6), F(3, 6)]),
]


@pytest.mark.parametrize(("weights", "ratings", "expected"), TABLE)
def test_ratings_give_exact_odds(bestiary, fight, weights, ratings, expected):
    assert chances(fight(bestiary(*rated(*ratings), weights=weights))) == expected


@pytest.mark.parametrize(("weights", "ratings", "expected"), TABLE)
def test_seeded_draws_agree_with_the_odds(bestiary, fight, weights, ratings, expected):
    draws = 1500
    ai = fight(bestiary(*rated(*ratings), weights=weights), foes=[(2, 3, {"hp": 1e9})])
    drawn = Counter(ai.play_turn("orc")[0].action for _ in range(draws))
    wanted = {index: draws * chance for index, chance in enumerate(expected) if chance}
    assert drawn.keys() == wanted.keys()
    chi_squared = sum((drawn[index] - count) ** 2 / count for index, count in wanted.items())
    assert chi_squared < CHI_SQUARED_AT_99_PERCENT[len(wanted) - 1]


def test_the_roll_that_it_reports_is_the_one_that_drew_the_action(bestiary, fight):
    ai = fight(bestiary(*rated(4, 5)), foes=[(2, 3, {"hp": 1e9})])
    for _ in range(40):
        (decision,) = ai.play_turn("orc")
        assert decision.action == (0 if decision.roll < 4 / 9 else 1)


def test_the_cut_off_keeps_two_below_the_best_and_drops_three(bestiary, fight):
    odds = fight(bestiary(*rated(2, 3, 5))).odds("orc")
    assert [each.chance for each in odds] == [0, F(3, 8), F(5, 8)]
    assert odds[0].reason == "rated more than 2 below kick (5)"


@pytest.mark.parametrize(
    ("skill", "pool", "cost"), [("bolt", "mp", 4), ("rage", "tp", 30)], ids=["mp", "tp"]
)
def test_an_action_that_it_cannot_pay_for_does_not_set_the_cut_off(
    bestiary, fight, skill, pool, cost
):
    orc = bestiary({"skill": skill, "rating": 9}, {"skill": "bite", "rating": 1})
    assert chances(fight(orc, **{pool: cost})) == [1, 0]
    short = fight(orc, **{pool: cost - 1})
    assert chances(short) == [0, 1]
    assert short.odds("orc")[0].reason == f"costs {cost} {pool.upper()}, and it has {cost - 1}"


def test_conditions_read_the_battler_the_turn_and_the_game(bestiary, fight):
    when = ["HP <= 50%", "mp > 0", "state.angry == yes", "party_level >= 3", "switch.7 == off"]
    orc = bestiary({"skill": "bite", "when": when, "turns": {"first": 2, "every": 3}})
    ai = fight(orc, hp=50, mp=1, max_mp=9, states=("angry",))
    assert ai.odds("orc")[0].reason == "only on turns 2, 5, 8..."
    ai.host.field.turn = 5
    assert ai.odds("orc")[0].reason == "needs partyLevel >= 3, and it is unset"
    ai.host.variable = {"partyLevel": 3}.get
    assert chances(ai) == [1]
    ai.host.battlers()[0].hp = 51
    assert ai.odds("orc")[0].reason == "needs hp <= 0.5, and it is 0.51"


def test_asking_for_the_odds_draws_nothing_and_orders_nothing(bestiary, fight):
    ai = fight(bestiary(*rated(4, 5)))
    before = ai.save(), ai.host.save()
    ai.odds("orc")
    assert (ai.save(), ai.host.save()) == before


def test_each_action_of_a_turn_is_drawn_on_its_own(bestiary, fight):
    ai = fight(bestiary(*rated(5, 5), actionsPerTurn=2), foes=[(2, 3, {"hp": 1e9})])
    pairs = {tuple(each.action for each in ai.play_turn("orc")) for _ in range(30)}
    assert pairs == {(0, 0), (0, 1), (1, 0), (1, 1)}


def test_a_second_action_finds_the_mp_that_the_first_has_left(bestiary, fight):
    orc = bestiary({"skill": "bolt", "rating": 9}, "bite", actionsPerTurn=2)
    assert [each.action for each in fight(orc, mp=5).play_turn("orc")] == [0, 1]
