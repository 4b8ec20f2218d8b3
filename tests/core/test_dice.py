from collections import Counter

from rtsai.core.dice import Dice


def test_a_stream_goes_on_from_its_saved_count():
    dice = Dice("seed")
    rolls = [dice.random() for _ in range(4)]
    assert Dice("seed", rolls=3).random() == rolls[3]
    assert Dice("other").random() != rolls[0]


def test_roulette_draws_in_proportion_and_never_a_weight_of_zero():
    dice = Dice("7")
    draws = Counter(dice.roulette("abc", [1, 0, 3]) for _ in range(4000))
    assert draws["b"] == 0
    assert 2900 < draws["c"] < 3100
