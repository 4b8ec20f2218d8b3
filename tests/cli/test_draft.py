import importlib.util
import json
import runpy
from pathlib import Path

import pytest

from rtsai import load_plans

TOOLS = Path(__file__).parents[2] / "tools"
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(TOOLS)
    OddGame = runpy.run_path(TOOLS / "odd_games.py")["OddGame"]
IDS = ["easy", "normal", "hard", "expert"]


@pytest.fixture
def optuna(require):
    require(importlib.util.find_spec("optuna"), "the extra tune")


def test_a_quick_draft_writes_four_plans_that_pass_the_check_and_say_why(ask, folder):
    written = ask("draft", "--quick", "-o", "new/plans")["written"]
    assert [Path(file).name for file in written] == [f"{id}.yaml" for id in IDS]
    checked = ask("check", "new/plans")
    assert ({plan["id"] for plan in checked["plans"]}, checked["warnings"]) == (set(IDS), [])
    assert (folder / "new/plans/easy.yaml").read_text().startswith("# A gentle opponent")
    assert [load_plans(file)[0].skill for file in written] == [0.25, 0.5, 0.75, 1]


@pytest.mark.slow
@pytest.mark.parametrize("seed", [2, 3, 11])
def test_a_draft_for_an_odd_game_wins_it(ask, folder, seed):
    OddGame(seed).write(folder)
    game = "--rules", "rules.json"
    ask("draft", "--quick", "-o", "plans", *game)
    assert ask("check", "plans", *game)["warnings"] == []
    assert ask("play", "plans/normal.yaml", "bot:idle", "--map", "arena", *game)["winner"] == "p1"


@pytest.mark.slow
@pytest.mark.parametrize("races", ["north,south", "south,north"])
def test_a_draft_crosses_the_water_as_either_race(ask, races):
    ask("draft", "--quick", "-o", "plans", "--host", "isles")
    assert ask("check", "plans", "--host", "isles")["warnings"] == []
    match = ask("play", "plans/hard.yaml", "bot:idle", "--host", "isles", "--races", races)
    assert match["winner"] == "p1"


def test_it_overwrites_nothing_and_then_writes_nothing(rtsai, folder):
    (folder / "hard.yaml").write_text("mine")
    assert "hard.yaml" in rtsai("draft", "--quick", "-o", ".", status=1).stderr
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("hard.yaml", "mine")]


@pytest.mark.parametrize(
    ("field", "value", "said"),
    [("dps", 0, "`dps`"), ("makes", [], "`makes`"), ("gathers", [], "`gathers`")],
)
def test_it_names_the_field_that_a_catalogue_lacks(rtsai, folder, field, value, said):
    game = json.loads(Path(__file__).parents[1].joinpath("samples/catalogue.json").read_text())
    for kind in game["catalogue"]["types"]:
        kind[field] = value
    (folder / "game.json").write_text(json.dumps(game))
    assert said in rtsai("draft", "--quick", "-o", "plans", "--host", "game.json", status=1).stderr


def test_a_game_that_cannot_be_started_is_drafted_from_its_catalogue(rtsai, ask, own_host):
    host = own_host("""
        from attrs import evolve
        from rtsai.hosts.sandbox import ENGINE
        make = evolve(ENGINE, start=lambda setup: 1 / 0)
    """)
    assert len(ask("draft", "--quick", "-o", "plans", "--host", host)["written"]) == len(IDS)


@pytest.mark.slow
def test_a_full_draft_gives_the_same_plans_from_its_stored_games(ask, folder, optuna):
    search = "--games", 10, "--minutes", 0.5, "--results", "games.jsonl"
    first = ask("draft", "-o", "first", *search, "--jobs", 2)
    stored = (folder / "games.jsonl").read_text()
    assert ask("draft", "-o", "second", *search, "--jobs", 1)["scores"] == first["scores"]
    assert (folder / "games.jsonl").read_text() == stored
    assert load_plans(folder / "first") == load_plans(folder / "second")
    assert [(s["player"], s["opponent"]) for s in first["scores"][1:]] == [
        ("expert", "hard"),
        ("hard", "normal"),
        ("normal", "easy"),
    ]


@pytest.mark.slow
def test_a_probe_beats_easy_and_gives_the_command_for_a_win(ask, rtsai, folder, optuna):
    found = ask("probe", "easy", "-o", "cheese.yaml", "--games", 10, "--proof", 4, "--map", "arena")
    assert (found["score"], found["games"]) == (1, 4)
    assert found["searchSeeds"][1] < found["scoreSeeds"][0]
    assert "wins at" in found["how"]
    replay = ask(*found["report"].split()[1:])
    winner = next(p for p in replay["players"] if p["faction"] == replay["winner"])
    assert winner["player"] == "cheese"
    assert (folder / "match.html").exists()


def test_a_probe_does_not_overwrite_the_plan_that_it_attacks(rtsai, plan_file, optuna):
    assert "would overwrite" in rtsai("probe", plan_file(), "-o", "mine.yaml", status=1).stderr
