import math

import pytest

from rtsai.lab.tournament.standings import ratings


def games(player, opponent, wins, losses):
    return [(player, opponent, 1.0)] * wins + [(player, opponent, 0.0)] * losses


def test_odds_of_ten_to_one_are_400_points():
    rated = ratings(games("weak", "strong", 1000, 10_000))
    assert list(rated.items()) == [("strong", 1700), ("weak", 1300)]


def test_players_who_never_met_are_rated_through_a_common_opponent():
    table = ratings(games("a", "bot", 20, 0) + games("b", "bot", 5, 15))
    gap = {player: rating - table["bot"] for player, rating in table.items()}
    assert list(gap) == ["a", "bot", "b"]
    assert gap["a"] == pytest.approx(400 * math.log10(20.5 / 0.5), abs=1)
    assert gap["b"] == pytest.approx(400 * math.log10(5.5 / 15.5), abs=1)
