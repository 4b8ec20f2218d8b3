import importlib.util

import pytest

from rtsai import load_plans


@pytest.fixture(autouse=True)
def _optuna(require):
    require(importlib.util.find_spec("optuna"), "the extra tune")


@pytest.mark.slow
def test_the_tuned_plan_keeps_its_comments_its_pins_and_its_bounds(rtsai, ask, folder):
    rtsai("init", ".")
    limits = ("--pin", "think", "--bound", "workers=5..6", "--trials", 2, "--games", 2)
    game = ("--against", "easy", "--minutes", 0, "--proof", 100)
    result = ask("tune", "plans/hard.yaml", *limits, *game, "-o", "plans/medium.yaml")
    plans = {plan.id: plan for plan in load_plans(folder / "plans")}
    assert (result["score"], result["games"]) == (0.5, 100)
    assert (plans["medium"].think, plans["medium"].workers in (5, 6)) == (plans["hard"].think, True)
    tuned = (folder / "plans" / "medium.yaml").read_text()
    for line in (folder / "plans" / "hard.yaml").read_text().splitlines():
        assert line.partition("#")[2] in tuned


def test_an_engine_s_own_bot_cannot_be_tuned(rtsai):
    refusal = rtsai("tune", "bot:idle", "--against", "easy", "-o", "x.yaml", status=1).stderr
    assert "no numbers to tune" in refusal


def test_a_file_name_that_makes_no_id_is_refused_before_the_search(rtsai):
    refusal = rtsai("tune", "hard", "--against", "easy", "-o", " .yaml", status=1).stderr
    assert "needs a name" in refusal
