"""No output lands on an input or on another output."""

import importlib.util
import json
import shutil
from pathlib import Path
from typing import get_type_hints

import pytest
from typer.main import get_command

from rtsai.cli import app
from rtsai.core.errors import RtsaiError
from rtsai.core.files import shipped
from rtsai.hosts.sandbox import DEFAULT_RULES
from rtsai.lab.overwriting import check_outputs

SAMPLES = Path(__file__).parents[1] / "samples"
GAME = "def make(setup):\n    return Sandbox(setup)"
WRITERS = [
    "play mine.yaml easy --minutes 0 --save",
    "play mine.yaml easy --minutes 0 --report",
    "tournament easy --against mine.yaml --minutes 0 --csv",
    "tournament mine.yaml easy --minutes 0 --report",
    "tournament mine.yaml easy --minutes 0 --results",
    "tune mine.yaml --against easy --minutes 0 --output",
    "tune easy --against mine.yaml --minutes 0 -o new.yaml --results",
    "probe mine.yaml --minutes 0 --output",
    "probe mine.yaml --minutes 0 -o new.yaml --results",
    "draft --against mine.yaml --minutes 0 -o new --results",
    "render mine.yaml --output",
]


@pytest.fixture
def refused(rtsai, folder, require):
    """Run a command that must fail and leave every file as it was, and give its message."""

    def contents():
        files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in files if path.is_file()}

    def run(words):
        if words.startswith(("tune", "probe", "draft")):
            require(importlib.util.find_spec("optuna"), "the extra tune")
        before = contents()
        message = rtsai(*words.split(), status=1).stderr
        assert contents() == before
        return message

    return run


@pytest.mark.parametrize("words", WRITERS)
def test_no_output_of_any_command_replaces_an_input(refused, plan_file, words):
    plan_file("plans/easy.yaml", id="easy")
    parent = plan_file("plans/parent.yaml", id="parent")
    plan_file(extends="parent")
    shutil.copy(DEFAULT_RULES, "rules.yaml")
    Path("mod.yaml").write_text("hooks: []")
    for file in ("mine.yaml", parent, "rules.yaml", "mod.yaml"):
        message = refused(f"{words} {file} --plans plans --rules rules.yaml --mod mod.yaml")
        assert f"{words.split()[-1]} would overwrite {Path(file)}, which this command" in message


def test_every_option_that_takes_a_path_is_an_input_or_is_tried_here():
    inputs = {"--plans", "--rules", "--mod", "--resume", "--file", "--archive"}
    tried = {(words.split()[0], words.split()[-1]) for words in WRITERS}
    folders = {("play", "--replay"), ("draft", "--output"), ("freeze", "--output")}
    reports = {(name, "--report") for name in ("demo", "test", "serve")}
    assert tried | folders | reports | {("serve", "--catalogue")} == {
        (name, option.opts[0])
        for name, command in get_command(app).commands.items()
        for option in command.params
        if "pathlib" in str(get_type_hints(command.callback)[option.name])
        if option.opts[0].startswith("--") and option.opts[0] not in inputs
    }


@pytest.mark.parametrize(
    "alias",
    ["./mine.yaml", "inner/../mine.yaml", "soft", "hard", "here/mine.yaml", "deep/../../soft"],
)
def test_a_file_is_known_by_any_path_that_leads_to_it(refused, plan_file, folder, alias):
    plan_file()
    Path("inner/most").mkdir(parents=True)
    Path("soft").symlink_to("mine.yaml")
    Path("hard").hardlink_to("mine.yaml")
    Path("here").symlink_to(folder)
    Path("deep").symlink_to("inner/most")
    assert "would overwrite" in refused(f"play mine.yaml easy --minutes 0 --save {alias}")
    assert "would overwrite" in refused(f"play ./{alias} easy --minutes 0 --save mine.yaml")


@pytest.mark.parametrize(
    "words",
    [
        "play hard easy --save new --report ./new",
        "play hard easy --save new --report link",
        "play hard easy --save new --replay new",
        "play hard easy --save metadata.json --replay .",
        "tournament hard easy --csv new --report link",
        "tournament hard easy --csv games.jsonl --results games.jsonl",
        "tournament hard easy --report games.jsonl --results games.jsonl",
        "tune hard --against easy -o games.jsonl --results games.jsonl",
    ],
)
def test_two_outputs_never_share_a_file(refused, words):
    shutil.copy(SAMPLES / "results.jsonl", "games.jsonl")
    Path("link").symlink_to("new")
    assert " writes; give --" in refused(f"{words} --minutes 0")


def test_two_new_names_that_differ_in_case_are_one_file_where_the_system_says_so(
    refused, monkeypatch
):
    monkeypatch.setattr("rtsai.lab.overwriting.NAMES_IGNORE_CASE", True)
    assert "would overwrite" in refused("play hard easy --minutes 0 --save new --report NEW")


def test_a_replay_does_not_replace_a_plan(refused, plan_file):
    words = f"play {plan_file('metadata.json')} easy --minutes 0 --replay"
    assert "--replay would overwrite metadata.json" in refused(f"{words} .")
    assert "it is a file, not a folder" in refused(f"{words} metadata.json")


@pytest.mark.parametrize(
    "file",
    [shipped("hard.yaml"), shipped("roles", "town.yaml"), DEFAULT_RULES, Path(json.__file__)],
)
def test_shipped_documents_and_loaded_code_are_inputs_of_every_command(file):
    with pytest.raises(RtsaiError, match="is part of the program"):
        check_outputs({"--save": file}, ())


def test_a_users_host_is_kept_with_what_it_imports_and_its_map(rtsai, refused, own_host):
    Path("parts_of_a_game").mkdir()
    Path("parts_of_a_game/world.py").write_text("SIZE = 1")
    Path("level.txt").write_text("...")
    host = own_host(f"import parts_of_a_game.world\n{GAME}")
    module, words = host.replace(":make", ".py"), f"--host {host} --minutes 0"
    for file in (module, "parts_of_a_game/world.py", "level.txt"):
        assert "would overwrite" in refused(f"play hard easy {words} --map level.txt --save {file}")
    rtsai("play", "hard", "easy", *words.split(), "--save", "match.json")
    assert "would overwrite" in refused(f"play --resume match.json {words} --save {module}")


@pytest.mark.parametrize("file", ["Enemies.json", "Skills.json"])
def test_a_smaller_brains_documents_are_kept(refused, file):
    shutil.copytree(SAMPLES / "rpgmaker", ".", dirs_exist_ok=True)
    Path("tree.dot").symlink_to(file)
    assert "would overwrite" in refused(f"demo grid --file Enemies.json --report {file}")
    assert "would overwrite" in refused("render Enemies.json -o tree.dot")


def test_only_a_save_may_replace_the_match_that_it_continues(rtsai, ask, refused):
    rtsai("play", "hard", "easy", "--minutes", 0.1, "--save", "match.json")
    for outputs in ("--report match.json", "--save match.json --report match.json"):
        assert "would overwrite match.json" in refused(f"play --resume match.json {outputs}")
    rtsai("play", "--resume", "match.json", "--minutes", 0.2, "--save", "./match.json")
    assert ask("play", "--resume", "match.json", "--minutes", 0)["seconds"] == pytest.approx(12)


def test_an_earlier_output_is_replaced_even_in_a_folder_of_plans(rtsai, plan_file):
    plan_file("plans/mine.yaml")
    Path("plans/tree.dot").write_text("old")
    rtsai("render", "mine", "--plans", "plans", "-o", "plans/tree.dot")
    assert Path("plans/tree.dot").read_text("utf-8").startswith("digraph")


@pytest.mark.parametrize(("target", "cause"), [("link", "in a circle"), ("lost/x", "no folder")])
def test_a_link_that_leads_nowhere_is_refused_before_the_match(refused, target, cause):
    Path("link").symlink_to(target)
    assert cause in refused("play hard easy --save link")
