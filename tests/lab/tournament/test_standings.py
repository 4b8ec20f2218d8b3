import math

import pytest

from rtsai.lab.tournament.standings import ratings, tally, wilson


def games(player, opponent, wins, losses):
    return [(player, opponent, 1.0)] * wins + [(player, opponent, 0.0)] * losses


def test_a_draw_counts_as_half():
    counts = tally([1, 1, 0.5, 0])
    assert (counts["wins"], counts["draws"], counts["losses"], counts["score"]) == (2, 1, 1, 0.625)


@pytest.mark.parametrize(
    ("score", "played", "interval"), [(0.5, 100, (0.4038, 0.5962)), (1, 10, (0.7225, 1))]
)
def test_the_interval_is_wilson_s(score, played, interval):
    assert wilson(score, played) == pytest.approx(interval, abs=1e-4)


def test_odds_of_ten_to_one_are_400_points():
    strong, weak = ratings(games("weak", "strong", 1000, 10_000))
    assert (strong["player"], strong["rating"], weak["rating"]) == ("strong", 1700, 1300)


def test_players_who_never_met_are_rated_through_a_common_opponent():
    table = ratings(games("a", "bot", 20, 0) + games("b", "bot", 5, 15))
    gap = {row["player"]: row["rating"] - table[1]["rating"] for row in table}
    assert list(gap) == ["a", "bot", "b"]
    assert gap["a"] == pytest.approx(400 * math.log10(20.5 / 0.5), abs=1)
    assert gap["b"] == pytest.approx(400 * math.log10(5.5 / 15.5), abs=1)
