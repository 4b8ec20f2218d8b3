import re
from pathlib import Path

from rtsai import RtsAi
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario, read_rules
from rtsai.skirmish.plan.library import plan_from

DOCS = Path(__file__).parents[3] / "docs"
PAGE = (DOCS / "sandbox.md").read_text(encoding="utf-8")


def example(language, start=""):
    [text] = re.findall(f"```{language}\n({start}.*?)```", PAGE, re.DOTALL)
    return text


def test_the_example_map_can_be_played(tmp_path):
    (tmp_path / "valley.yaml").write_text(example("yaml", "rows:"), encoding="utf-8")
    game = Scenario(seats=[Seat("p1", 1, "hard"), Seat("p2", 2)], map=tmp_path / "valley.yaml")
    game.run_until(900, RtsAi(game).update)
    assert game.winner() == "p1"


def test_the_staged_example_runs():
    exec(example("python"), {})


def test_the_smallest_game_can_be_won(tmp_path):
    (tmp_path / "small.yaml").write_text(example("yaml", "base:"), encoding="utf-8")
    seats = [Seat("p1", 1, ai="horde"), Seat("p2", 2)]
    game = Scenario(seats=seats, rules=read_rules(tmp_path / "small.yaml"))
    plan = {"id": "horde", "name": "Horde", "think": 2, "workers": 5, "supplyMargin": 0}
    plan |= {"build": [], "army": [{"unit": "grunt", "weight": 1}]}
    plan |= {"every": 60, "growth": 1, "defend": False}
    game.run_until(600, RtsAi(game, [plan_from(plan)]).update)
    assert game.winner() == "p1"
