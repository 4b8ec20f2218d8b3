import re
from pathlib import Path

from rtsai import RtsAi
from rtsai.core.reference import reference
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario, read_rules
from rtsai.hosts.sandbox.rules import Rules
from rtsai.skirmish.plan.library import plan_from

PAGE = (Path(__file__).parents[3] / "docs/sandbox.md").read_text(encoding="utf-8")


def example(language):
    [text] = re.findall(f"```{language}\n(.*?)```", PAGE, re.DOTALL)
    return text


def test_the_page_ends_with_the_fields_as_they_are():
    assert PAGE.endswith(reference(Rules))


def test_the_staged_example_runs():
    exec(example("python"), {})


def test_the_smallest_game_can_be_won(tmp_path):
    (tmp_path / "small.yaml").write_text(example("yaml"), encoding="utf-8")
    seats = [Seat("p1", 1, ai="horde"), Seat("p2", 2)]
    game = Scenario(seats=seats, rules=read_rules(tmp_path / "small.yaml"))
    plan = {"id": "horde", "name": "Horde", "think": 2, "workers": 5, "supplyMargin": 0}
    plan |= {"build": [], "army": [{"unit": "grunt", "weight": 1}]}
    plan |= {"every": 60, "growth": 1, "defend": False}
    game.run_until(600, RtsAi(game, [plan_from(plan)]).update)
    assert game.winner() == "p1"
