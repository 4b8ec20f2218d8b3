"""`rtsai serve` with its files, and the commands on a game that a file describes."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rtsai.cli import app
from rtsai.hosts.bridge.described import read_description
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox
from rtsai.lab import serving

TYPES = [
    {"id": "hall", "role": "building", "makes": ["gnome", "elf"]},
    {"id": "gnome", "role": "worker", "cost": {"gold": 50}, "gathers": ["gold"]},
    {"id": "elf", "role": "soldier", "cost": {"gold": 80}, "dps": 5, "canHit": ["air"]},
]
CATALOGUE = {"items": ["gold"], "near": 8, "types": TYPES}
HELLO = {
    "kind": "hello",
    "protocol": 1,
    "mapSize": [40, 40],
    "catalogue": CATALOGUE,
    "capabilities": ["story"],
    "nodes": [{"name": "taunt", "settings": {"line": "text"}}],
    "factions": [{"id": "red", "team": 1, "start": [5, 5], "ai": "normal"}],
}
ELVES = {"gather": None, "supplyMargin": 0, "build": [], "army": [{"unit": "elf", "weight": 1}]}


def told(hello, *flags):
    result = CliRunner().invoke(
        app, ["serve", *map(str, flags)], json.dumps(hello), catch_exceptions=False
    )
    return json.loads(result.stdout)


def test_a_game_with_no_plans_yet_writes_its_catalogue_and_plans_are_checked_by_it(
    rtsai, plan_file
):
    assert "unknown building 'barracks'" in told(HELLO, "--catalogue", "game.json")["error"]
    good = plan_file(
        **ELVES, nodes=[{"use": "taunt", "with": {"line": "Ho"}}], scout={"unit": "elf"}
    )
    run = rtsai("check", good, "game.json", "--host", "game.json")
    assert "plan mine is valid\ngame.json: catalogue document is valid" in run.stdout
    assert "lacks the capability `fog`" in run.stderr
    assert "taunt" in rtsai("render", good, "--host", "game.json").stdout
    assert (
        "only describes a game" in rtsai("play", good, good, "--host", "game.json", status=1).stderr
    )
    bad = plan_file(**ELVES, nodes=[{"use": "taunt", "with": {"lion": "Ho"}}])
    assert "did you mean 'line'" in rtsai("check", bad, "--host", "game.json", status=1).stderr


def test_the_file_may_be_a_whole_hello_or_a_catalogue_alone(folder):
    told(HELLO, "--catalogue", "written.json")
    Path("hello.json").write_text(json.dumps(HELLO))
    Path("alone.yaml").write_text(json.dumps(CATALOGUE, indent=2))
    written, hello, alone = map(
        read_description, map(Path, ["written.json", "hello.json", "alone.yaml"])
    )
    assert written == hello
    assert alone.catalogue == hello.catalogue


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "game.json: cannot read it"),
        ("[]", "must hold one mapping"),
        (json.dumps(CATALOGUE | {"items": ["ore"]}), "unknown item 'gold'"),
        (json.dumps(CATALOGUE | {"near": "far"}), "game.json:1:29: catalogue.near: must be a"),
        (" " * 300_000, "256 KB"),
    ],
    ids=range(5),
)
def test_a_faulty_file_is_told_what_is_wrong(rtsai, plan_file, text, cause):
    if text:
        Path("game.json").write_text(text)
    assert cause in rtsai("check", plan_file(), "--host", "game.json", status=1).stderr


def test_no_file_of_the_bridge_lands_on_a_plan_or_among_them(rtsai, plan_file):
    plan = plan_file("plans/mine.json", **ELVES)
    hello, text = HELLO | {"plans": "plans"}, Path(plan).read_text()
    for flag in ("--report", "--catalogue"):
        assert "would overwrite" in told(hello, flag, plan, "--force")["error"]
    assert "would be read as a plan" in told(hello, "--catalogue", "plans/game.json")["error"]
    assert [file.read_text() for file in Path("plans").iterdir()] == [text]
    assert "no folder" in rtsai("serve", "--report", "lost/match.html", status=1).stderr


def test_the_bridge_replaces_its_own_catalogue_and_another_file_only_by_force(rtsai):
    game = Path("game.json")
    for flag in ("--report", "--catalogue"):
        game.write_text(json.dumps({"catalogue": HELLO["catalogue"]}))
        assert "or add --force" in rtsai("serve", flag, game, status=1).stderr
    told(HELLO, "--catalogue", game, "--force")
    written = game.read_bytes()
    game.write_bytes((Path(__file__).parents[1] / "samples" / "catalogue.json").read_bytes() + b" ")
    told(HELLO, "--catalogue", game)
    assert game.read_bytes() == written


@pytest.mark.slow
@pytest.mark.parametrize(("seconds", "outcome"), [(20, "Stopped at 0:19"), (900, "p1 wins at")])
def test_a_report_is_written_when_the_match_ends_or_the_engine_does(folder, seconds, outcome):
    game = Sandbox(Setup((Seat("p1", 1, "hard"), Seat("p2", 2)), map="arena"))
    command = [sys.executable, "-m", "rtsai.hosts.bridge", "--report", "match.html"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, stderr=-1, text=True) as bridge:

        def tell(line):
            print(line, file=bridge.stdin, flush=True)
            return bridge.stdout.readline()

        side = EngineSide(game, tell)
        side.hello(terrain=game.terrain())
        while game.clock() < seconds and not game.over():
            side.update()
            game.step()
        if game.over():
            side.update(due=True)
        assert Path("match.html").exists() == game.over()
        assert bridge.communicate() == ("", "")
    assert outcome in Path("match.html").read_text("utf-8")


def test_without_the_commands_packages_the_flags_are_still_read(monkeypatch, tmp_path):
    (tmp_path / "lines").write_text(json.dumps(HELLO))
    with (tmp_path / "lines").open() as lines:
        monkeypatch.setattr(sys, "stdin", lines)
        with pytest.raises(SystemExit, match="ended before the suite was done"):
            serving.main(["--conformance"])
    with pytest.raises(SystemExit, match="2"):
        serving.main(["--conformanse"])
