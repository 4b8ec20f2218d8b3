from itertools import product
from math import comb

import pytest

from rtsai.lab.tournament.scores import interval, running_interval, tally


def test_a_draw_counts_as_half():
    counts = tally([1, 1, 0.5, 0])
    assert (counts["wins"], counts["draws"], counts["losses"], counts["score"]) == (2, 1, 1, 0.625)


@pytest.mark.parametrize(
    ("wins", "games", "ends"),
    [
        (10, 10, (0.025 ** (1 / 10), 1)),
        (0, 4, (0, 1 - 0.025 ** (1 / 4))),
        (50, 100, (0.3983, 0.6017)),
        (50_000, 100_000, (0.4969, 0.5031)),
    ],
)
def test_the_interval_is_clopper_and_pearson_s(wins, games, ends):
    assert interval(wins, games) == pytest.approx(ends, abs=1e-4)


def test_six_wins_in_a_row_are_the_fewest_that_prove_anything():
    assert [tally([1] * games)["interval"][0] > 0.5 for games in (4, 5, 6)] == [False, False, True]


def test_equal_players_are_told_apart_one_time_in_twenty_at_most_however_many_games_are_drawn():
    for games in range(1, 31):
        proves = [interval(halves / 2, games)[0] > 0.5 for halves in range(2 * games + 1)]
        for draws in range(games + 1):
            decided = games - draws
            ways = sum(comb(decided, w) for w in range(decided + 1) if proves[2 * w + draws])
            assert 2 * ways / 2**decided <= 0.05


def test_a_game_that_is_played_again_adds_nothing_to_the_interval():
    repeated = tally([1] * 20, ["from p1", "from p2"] * 10)
    assert (repeated["games"], repeated["distinct"]) == (20, 2)
    assert repeated["interval"] == tally([1, 1])["interval"]


@pytest.mark.parametrize(("repeated", "others"), list(product([0, 1], [0, 1])))
def test_the_interval_holds_the_score_however_uneven_the_repeats(repeated, others):
    counts = tally([repeated] * 100 + [others] * 10, ["same"] * 100 + list(range(10)))
    assert counts["interval"][0] <= round(counts["score"], 4) <= counts["interval"][1]


@pytest.mark.parametrize("questions", [1, 4])
def test_a_fair_coin_seldom_leaves_the_running_interval_though_we_look_after_every_toss(questions):
    chances = {0: 1.0}
    for games in range(1, 61):
        tossed = {w: (chances.get(w, 0) + chances.get(w - 1, 0)) / 2 for w in range(games + 1)}
        bounds = {wins: running_interval(wins, games, questions) for wins in tossed}
        chances = {w: n for w, n in tossed.items() if bounds[w][0] <= 0.5 <= bounds[w][1]}
    assert 0.01 < (1 - sum(chances.values())) * questions < 0.05
