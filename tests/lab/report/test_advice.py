"""Advice is an overlay. Here are the cures that varied matches call for too seldom to measure."""

import pytest

from rtsai import RtsAi, layer_from, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab import Recorder
from rtsai.lab.report.remedies import advice_and_edit
from rtsai.skirmish.plan.library import laid_together, shipped_plans
from rtsai.skirmish.plan.variants import VariedPlans

FIELD = ["." * 70] * 9 + ["...ow....1" + "." * 54 + "2....."] + ["." * 70] * 10
[HARD] = (plan for plan in shipped_plans() if plan.id == "hard")
STILL = {"build": [], "workers": 4, "waves": False, "think": 2}
POST = {"name": "post", "units": {"soldier": 6}, "do": {"hold": [40, 9]}}


def over(plan, edit):
    return laid_together("mine", [plan, layer_from({"id": "edit", **edit})])


def spawn(game, faction, type, count, x):
    for _ in range(count):
        game.spawn(faction, type, x, 9)


def raid(game):
    spawn(game, "p1", "soldier", 6, 40)
    spawn(game, "p1", "house", 1, 18)
    spawn(game, "p2", "soldier", 1, 20)


def lose_the_hq(game):
    game.set_stock("p1", ore=900, wood=900)
    game.remove(game.find("p1", "hq")[0].id)


def beat_the_enemy(game):
    spawn(game, "p1", "soldier", 8, 13)
    game.remove(*(worker.id for worker in game.find("p2", "worker")))


CURES = {
    "perNode": ({"perNode": 1}, lambda game: None, 100),
    "defend": (STILL | {"defend": False}, raid, 60),
    "squads[0].lend": (STILL | {"squads": [POST]}, raid, 60),
    "rebuild": (STILL | {"rebuild": False}, lose_the_hq, 160),
    "strikes": (STILL, beat_the_enemy, 260),
}


@pytest.mark.slow
@pytest.mark.parametrize("field", CURES)
def test_the_edit_removes_its_finding(field):
    changes, happen, seconds = CURES[field]

    def findings(plan):
        game = Scenario(FIELD, (Seat("p1", 1, "mine"), Seat("p2", 2)))
        with Recorder(ai := RtsAi(game, [plan]), findings_of=["p1"]) as recorder:
            game.run_until(6, ai.update)
            happen(game)
            game.run_until(seconds, ai.update)
        return recorder.findings("p1")

    flawed = over(HARD, changes)
    finding = next(each for each in findings(flawed) if each.field == field)
    assert finding.key not in [each.key for each in findings(over(flawed, finding.edit))]


def test_the_words_and_the_overlay_say_the_same():
    changes = {("waves", 0): None, ("army", 3): {"unit": "worker", "weight": 1}, ("think",): 1}
    advice, edit = advice_and_edit(HARD, "", changes)
    assert advice == (
        "Take `waves[0]` out, add `{unit: worker, weight: 1}` to `army` and set `think` to `1`."
    )
    plan = over(HARD, edit)
    assert (plan.waves, plan.army[3].unit, plan.think) == (HARD.waves[1:], "worker", 1)


def test_an_edit_goes_to_whatever_gives_the_value_in_force():
    opening = {"name": "boom", "set": {"workers": 20}}
    stance = {"name": "siege", "when": "alarm", "layer": True, "scale": {"supplyMargin": 2}}
    plan = over(HARD, {"openings": [opening], "stances": [stance]})
    _, edit = advice_and_edit(plan, "boom+siege", {("workers",): 9, ("defend",): False})
    edited = VariedPlans(over(plan, edit))
    assert (edited["boom+siege"].workers, edited[""].workers, edited[""].defend) == (9, 14, False)
    assert advice_and_edit(plan, "boom+siege", {("supplyMargin",): 9}) == ("", {})


def test_an_edit_to_a_tree_keeps_what_stands_beside_it():
    tree = {"each": [{"use": "Gather"}, {"use": "SupplyGuard", "with": {"margin": 0}}]}
    plan = plan_from({"id": "mine", "name": "Mine", "think": 1, "rebuild": False, "tree": tree})
    _, edit = advice_and_edit(plan, "", {("tree", "each", 1, "with", "margin"): 4})
    edited = over(plan, edit)
    assert (edited.tree.children[1].settings, edited.rebuild) == ({"margin": 4}, False)


def test_a_tree_that_was_written_out_from_openings_is_recorded_without_a_fault(record, caplog):
    record(2, {"openings": [{"name": "boom", "set": {"workers": 20}}]}, as_a_tree=True)
    assert caplog.records == []
