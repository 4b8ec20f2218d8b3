"""No output lands on an input, on another output, or unasked on a file of another kind."""

import importlib.util
import json
import os
import shutil
import subprocess
from pathlib import Path
from typing import get_type_hints

import pytest
from typer.main import get_command

from rtsai.cli import app
from rtsai.core.errors import RtsaiError
from rtsai.core.files import shipped
from rtsai.hosts.sandbox import DEFAULT_RULES
from rtsai.lab import freezing
from rtsai.lab.outputs import DEMO_REPORT, TUNED_PLAN
from rtsai.lab.overwriting import Output, check_outputs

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
    "stress mine.yaml --games 1 --minutes 1 --results",
    "balance mine.yaml --minutes 0 --csv",
    "balance mine.yaml --minutes 0 --report",
    "balance mine.yaml --minutes 0 --results",
    "render mine.yaml --output",
    "eject mine.yaml --output",
]
FAILING_TEST = "players: [easy, easy]\ntests: [{name: t, expect: [{event: wave, by: 0:01}]}]"
SEARCH = "--minutes 0 -j 1"
# Each command with a name for its output, and the file of that kind that the first release wrote.
KINDS = {
    "play easy easy --minutes 0 --save out.json": "match.json",
    "play easy easy --minutes 0.05 --report out.html": "outputs-1/match.html",
    "test failing.test.yaml --report out.html": "outputs-1/match.html",
    "demo grid --report out.html": "outputs-1/grid.html",
    "tournament easy hard --games 1 --minutes 0 --report out.html": "outputs-1/tournament.html",
    "tournament easy hard --games 1 --minutes 0 --csv out.csv": "outputs-1/tournament.csv",
    "render easy -o out.dot": "outputs-1/tree.dot",
    "render easy -o out.svg": "outputs-1/tree.svg",
    f"tune easy --against easy --trials 1 --games 1 {SEARCH} -o out.yaml": "outputs-1/tuned.yaml",
    f"tune easy --against easy --trials 1 --games 1 {SEARCH} -o out.json": "outputs-1/tuned.json",
    f"probe easy --games 10 --proof 2 {SEARCH} -o out.yaml": "outputs-1/probed.yaml",
}


@pytest.fixture
def needs(require):
    def check(words):
        if words.startswith(("tune", "probe", "draft")):
            require(importlib.util.find_spec("optuna"), "the extra tune")
        if words.endswith((".svg", ".png")):
            require(shutil.which("dot"), "Graphviz")

    return check


@pytest.fixture
def refused(rtsai, folder, needs):
    """Run a command that must fail and leave every file as it was, and give its message."""

    def contents():
        files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in files if path.is_file()}

    def run(words):
        needs(words)
        before = contents()
        message = rtsai(*words.split(), status=1).stderr
        assert contents() == before
        return message

    return run


@pytest.mark.slow
@pytest.mark.parametrize("words", WRITERS)
def test_no_output_of_any_command_replaces_an_input(refused, plan_file, words):
    plan_file("plans/easy.yaml", id="easy")
    parent = plan_file("plans/parent.yaml", id="parent")
    plan_file(extends="parent")
    shutil.copy(DEFAULT_RULES, "rules.yaml")
    Path("mod.yaml").write_text("hooks: []")
    for file in ("mine.yaml", parent, "rules.yaml", "mod.yaml"):
        message = refused(f"{words} {file} --plans plans --rules rules.yaml --mod mod.yaml --force")
        assert f"{words.split()[-1]} would overwrite {Path(file)}, which this command" in message


def test_every_option_that_takes_a_path_is_an_input_or_is_tried_here():
    inputs = {"--plans", "--rules", "--mod", "--resume", "--file", "--archive"}
    inputs |= {"--compare", "--wasm", "--osx-entitlements-file"}
    tried = {(words.split()[0], words.split()[-1]) for words in WRITERS}
    folders = {("play", "--replay"), ("draft", "--output"), ("freeze", "--output")}
    folders.add(("stress", "--output"))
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
        check_outputs([Output("--save", file)], (), force=True)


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
    rtsai("render", "easy", "-o", "plans/tree.dot")
    earlier = Path("plans/tree.dot").read_bytes()
    rtsai("render", "mine", "--plans", "plans", "-o", "plans/tree.dot")
    assert Path("plans/tree.dot").read_bytes() != earlier


@pytest.mark.parametrize(("target", "cause"), [("link", "in a circle"), ("lost/x", "no folder")])
def test_a_link_that_leads_nowhere_is_refused_before_the_match(refused, target, cause):
    Path("link").symlink_to(target)
    assert cause in refused("play hard easy --save link")


@pytest.mark.slow
@pytest.mark.parametrize(
    "words", [pytest.param(words, marks=[pytest.mark.slow] * (SEARCH in words)) for words in KINDS]
)
def test_an_output_replaces_its_own_kind_and_anything_else_only_by_force(
    rtsai, refused, plan_file, words
):
    Path("failing.test.yaml").write_text(FAILING_TEST)
    out, released, status = Path(words.split()[-1]), KINDS[words], int(words.startswith("test"))
    others = {*KINDS.values(), "plan-1.yaml", "catalogue.json", "results.jsonl"}
    others -= {KINDS[other] for other in KINDS if other.startswith("render") and "render" in words}
    others -= {released}
    for other in [plan_file(), *(SAMPLES / name for name in sorted(others))]:
        shutil.copy(other, out)
        assert "or add --force" in refused(words), other
    before = out.read_bytes()
    rtsai(*words.split(), "--force", status=status)
    written = out.read_bytes()
    assert written != before
    # Git and Windows' editors change the ends of lines.
    for earlier in (written.replace(b"\r", b"").replace(b"\n", b"\r\n"), SAMPLES / released):
        out.write_bytes(earlier.read_bytes() if isinstance(earlier, Path) else earlier)
        rtsai(*words.split(), status=status)
        assert out.read_bytes() == written


@pytest.mark.slow
@pytest.mark.parametrize("brain", ["roles", "hex"])
def test_each_demo_knows_its_own_page(rtsai, brain):
    rtsai("demo", brain, "--report", "out.html")
    assert DEMO_REPORT.describes(Path("out.html"))


def test_a_picture_is_told_from_another_that_graphviz_drew(rtsai, refused, needs):
    for name in ("out.svg", "out.png"):
        needs(name)
        drawing = ["dot", f"-T{name[-3:]}", "-o", name]
        subprocess.run(drawing, input=b"digraph tree { n0 -> n1 }", check=True)
        assert "or add --force" in refused(f"render easy -o {name}")
        rtsai("render", "easy", "-o", name, "--force")
        easy = Path(name).read_bytes()
        rtsai("render", "hard", "-o", name)
        assert Path(name).read_bytes() != easy


@pytest.mark.slow
def test_a_tuned_plan_is_the_designers_once_it_is_edited(rtsai, refused, needs):
    needs("tune")
    words = f"--against easy --trials 1 --games 1 {SEARCH} -o"
    rtsai("tune", "easy", *words.split(), "first.yaml")
    rtsai("tune", "first.yaml", *words.split(), "second.yaml")
    second = Path("second.yaml")
    assert TUNED_PLAN.describes(second)
    second.write_text(second.read_text("utf-8").replace("name: Easy", "name: Mine"), "utf-8")
    assert "not an unedited tuned plan" in refused(f"tune easy {words} second.yaml")


def test_a_shells_pattern_after_report_costs_no_test(refused):
    for name in ("a.test.yaml", "b.test.yaml"):
        Path(name).write_text(FAILING_TEST)
    assert "would overwrite a.test.yaml" in refused("test --report a.test.yaml b.test.yaml")
    Path("out-2.html").write_text("<p>Mine</p>")
    assert "would overwrite out-2.html" in refused("test . --report out.html")


def test_results_are_added_to_and_never_replace_anything(refused, plan_file):
    words = f"tournament easy hard --minutes 0 --force --results {plan_file()}"
    assert "not tournament results" in refused(words)


def test_a_replay_replaces_only_one_that_we_recorded(rtsai, refused):
    words, ours = "play easy easy --minutes 0 --replay .", SAMPLES / "outputs-1" / "commands.txt"
    Path("metadata.json").write_text("{}")
    assert "would overwrite metadata.json" in refused(words)
    Path("commands.txt").write_text(ours.read_text().replace('"p1"', '"Player 1"'))
    assert "would overwrite commands.txt" in refused(words)
    shutil.copy(ours, ".")
    rtsai(*words.split())


@pytest.mark.parametrize(
    ("flag", "file"),
    [
        *(("", file) for file in (freezing.PROGRAM, f"{freezing.CONTENTS}/notes.txt")),
        *(("--wasm", file) for file in (freezing.MODULE, freezing.LOADER, freezing.LICENCES)),
        ("--c", f"{freezing.C_SOURCES}/CMakeLists.txt"),
    ],
)
def test_freezing_keeps_what_it_did_not_build(refused, flag, file):
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text("mine")
    assert "or add --force" in refused(f"freeze {flag} -o .")


@pytest.mark.parametrize("words", ["init .", "draft --quick -o plans"])
def test_plans_that_are_written_to_be_edited_are_replaced_by_force(rtsai, plan_file, words):
    plan = Path(plan_file("plans/easy.yaml"))
    rtsai(*words.split(), "--force")
    assert "id: easy" in plan.read_text("utf-8")


def test_an_empty_file_is_replaced_but_a_pipe_never_is(rtsai, refused):
    Path("empty").touch()
    rtsai("play", "easy", "easy", "--minutes", 0, "--save", "empty")
    assert Path("empty").stat().st_size
    os.mkfifo("pipe")
    assert "not a file" in refused("play easy easy --minutes 0 --force --save pipe")


def test_every_command_that_writes_where_it_is_told_has_force():
    assert {
        name
        for name, command in get_command(app).commands.items()
        if not any("--force" in option.opts for option in command.params)
    } == {"check", "odds", "install", "nodes"}
