"""Whole matches of the shipped games, and of drawn ones. docs/mechanics.md has their scores."""

import runpy
from pathlib import Path

import pytest

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

TOOLS = Path(__file__).parents[3] / "tools"


def winner(host, *names, fog=None):
    players = Players(Sources(host))
    with Match(players.fixture(players.players(names), fog)) as match:
        match.run()
        assert match.ai.warnings == []
        return match.game.winner()


@pytest.mark.parametrize("host", ["dustbowl", "frontline"])
def test_normal_beats_an_idle_seat_under_fog(host):
    assert winner(host, "normal", "bot:idle", fog=True) == "p1"


def test_a_build_order_that_begins_with_the_first_refinery_gets_only_that_one():
    players = Players(Sources("dustbowl"))
    with Match(players.fixture(players.players(["normal", "bot:idle"]))) as match:
        while match.game.clock() < 60:
            match.step()
        assert [thing.type for thing in match.game.entities("p1")].count("refinery") == 1


@pytest.mark.slow
@pytest.mark.parametrize("host", ["dustbowl", "frontline"])
@pytest.mark.parametrize(("better", "worse"), [("hard", "easy"), ("expert", "normal")])
def test_a_difficulty_beats_the_one_two_below_it(host, better, worse):
    assert winner(host, better, worse) == "p1"


@pytest.fixture
def tool(monkeypatch):
    monkeypatch.syspath_prepend(TOOLS)
    return lambda name: runpy.run_path(TOOLS / f"{name}.py")


@pytest.mark.parametrize(
    "seed", [2, *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 9))]
)
def test_a_tree_of_a_few_lines_wins_a_game_with_drawn_mechanics(tool, tmp_path, seed):
    odd = tool("odd_games")
    odd["OddGame"](seed, mechanics=True, economy="fast").write(tmp_path)
    assert odd["beats_idle"](tmp_path, "few", minutes=15)
