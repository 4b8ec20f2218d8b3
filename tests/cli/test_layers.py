"""Layers in the commands."""

import re
from pathlib import Path

import pytest

from rtsai import load_plans
from rtsai.cli.watch import watch
from rtsai.lab.match.playing import Match


@pytest.fixture(autouse=True)
def few(folder):
    Path("layers").mkdir()
    Path("layers/few.yaml").write_text("id: few\nlayer: true\nscale: {workers: 0.5}\ndefend: no\n")


@pytest.mark.parametrize("words", [["hard+few", "--plans", "layers"], ["hard+layers/few.yaml"]])
def test_a_part_is_an_id_or_a_file(ask, words):
    [plan] = ask("check", *words)["plans"]
    assert (plan["id"], plan["workers"]) == ("hard+few", 7)


def test_a_file_of_that_very_name_comes_first(ask, plan_file):
    assert ask("check", plan_file("hard+few.yaml"))["plans"][0]["id"] == "mine"


def test_check_shows_a_plan_that_reads_back_and_the_file_of_each_field(rtsai, ask, plan_file):
    name = f"{plan_file(name='a # b: c')}+layers/few.yaml"
    Path("whole.yaml").write_text(rtsai("check", name, "--show").stdout)
    checked = ask("check", name)
    assert [plan.document() for plan in load_plans("whole.yaml")] == checked["plans"]
    sources, layer = checked["sources"]["mine+few"], Path("layers/few.yaml")
    assert sources["workers"] == ["mine.yaml:5", f"{layer}:3 (workers scaled by 0.5)"]
    assert (sources["think"], sources["defend"]) == (["mine.yaml:4"], [f"{layer}:4"])


def test_a_layer_is_tried_on_the_plans_that_are_checked_with_it(ask, plan_file):
    Path("layers/cap.yaml").write_text("{id: cap, layer: true, scale: {armyCap: 0.5}}")
    [warning] = ask("check", "layers", plan_file())["warnings"]
    assert "cap.yaml:1:32: scale: scales nothing: no plan has armyCap (tried mine)" in warning
    assert ask("check", "layers", plan_file(armyCap=9))["warnings"] == []


def test_a_layer_cannot_play_alone_or_be_overwritten(rtsai):
    assert "is a layer" in rtsai("play", "layers/few.yaml", "easy", status=1).stderr
    before = Path("layers/few.yaml").read_text()
    rtsai("play", "hard+layers/few.yaml", "easy", "--save", "layers/few.yaml", status=1)
    assert Path("layers/few.yaml").read_text() == before


def test_a_saved_match_goes_on_without_the_layers_file(ask):
    game = "play", "hard+layers/few.yaml", "easy"
    whole = ask(*game, "--minutes", 1)
    ask(*game, "--minutes", 0.5, "--save", "m.json")
    Path("layers/few.yaml").unlink()
    assert ask("play", "--resume", "m.json", "--minutes", 1) == whole


def test_an_edit_to_a_layer_is_applied_while_watching(rtsai, monkeypatch):
    def watch_an_edit(match, *how):
        def step():
            if match.game.clock() == 0:
                Path("layers/few.yaml").write_text("{id: few, layer: true, workers: 3}")
            Match.step(match)

        match.step = step
        watch(match, *how)
        assert match.ai.plan("p1").workers == 3

    monkeypatch.setattr("rtsai.cli.watch.watch", watch_an_edit)
    game = "hard+layers/few.yaml", "bot:idle", "--minutes", 0.5, "--watch", "--speed", 80
    assert "The edit is applied by p1." in rtsai("play", *game).stderr


def test_the_manuals_layers_work_as_it_says(rtsai):
    page = (Path(__file__).parents[2] / "docs/layers.md").read_text("utf-8")
    gentle, careful = re.findall(r"```yaml\n(.*?)```", page, re.DOTALL)
    Path("gentle.yaml").write_text(gentle)
    Path("careful.yaml").write_text(careful)
    check, play = re.findall(r"^rtsai (.*)", page, re.MULTILINE)
    assert "warning" not in rtsai(*check.split()).stderr
    assert "hard+gentle (p1)" in rtsai(*play.split(), "--minutes", 0).stdout
    assert "up to 10" in rtsai("render", "careful.yaml", "--variant", "boom+siege").stdout
