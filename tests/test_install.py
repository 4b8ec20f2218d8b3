"""The library as a user gets it: installed outside the checkout, and imported by a game."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BIN = "Scripts" if os.name == "nt" else "bin"


def run(*command, cwd=None):
    done = subprocess.run([*map(str, command)], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_importing_it_needs_no_console_and_loads_nothing_of_the_commands():
    script = (
        "import sys; sys.stdout = None; import rtsai.public, rtsai.grid, rtsai.roles;"
        "heavy = {'typer', 'rich', 'jinja2', 'click', 'jpype', 'optuna'} & set(sys.modules);"
        "sys.exit(', '.join(heavy) or 0)"
    )
    assert run(sys.executable, "-c", script) == ""


@pytest.mark.parametrize("package", ["typer", "rich", "jinja2"])
def test_without_a_package_of_the_commands_rtsai_says_what_to_install(package):
    script = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["scripts"]
    module, function = script["rtsai"].split(":")
    code = f"import sys; sys.modules[{package!r}] = None; import {module}; {module}.{function}()"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.splitlines()[0].endswith(f"pip install {package}")


@pytest.fixture(scope="module")
def repository(tmp_path_factory, require):
    """The tracked files as they are now, committed to a repository of their own."""
    require(shutil.which("git") and (ROOT / ".git").exists(), "a git checkout")
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", cwd=ROOT).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name)
    git = ["git", "-c", "user.name=rtsai", "-c", "user.email=rtsai@localhost"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"]):
        run(*git, *command, cwd=copy)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-deps",
        "-w",
        folder,
        f"git+{repository.as_uri()}",
    )
    return next(folder.glob("*.whl"))


@pytest.mark.slow
def test_the_wheel_holds_every_source_and_data_file(repository, wheel):
    tracked = run("git", "ls-files", "rtsai", "plans", "trees", cwd=repository).splitlines()
    wanted = {name if name.startswith("rtsai/") else f"rtsai/{name}" for name in tracked}
    assert "rtsai/py.typed" in wanted
    assert wanted - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.fixture(scope="module")
def installed(repository, wheel, tmp_path_factory):
    """The folder of the programs of a new environment, which has rtsai from that source."""

    @cache
    def install(source):
        venv.create(folder := tmp_path_factory.mktemp("venv"), with_pip=True)
        package = wheel if source == "wheel" else f"git+{repository.as_uri()}"
        run(folder / BIN / "pip", "install", package)
        return folder / BIN

    return install


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_installed_outside_the_checkout_it_plays_and_draws(source, installed, tmp_path, require):
    bin = installed(source)
    result = json.loads(run(bin / "rtsai", "play", "hard", "bot:idle", "--json", cwd=tmp_path))
    assert result["winner"] == "p1"

    require(shutil.which("dot"), "Graphviz")
    run(bin / "py-trees-render", "rtsai.trees.hard", "-b", cwd=tmp_path)
    picture = (tmp_path / "hard.svg").read_text("utf-8")
    assert all(word in picture for word in ("BuildOrderStep", "WaveGate", "ledger"))
    (tmp_path / "mine.yaml").write_text('{id: "my:plan", extends: easy}')
    run(bin / "py-trees-render", "rtsai.trees.plan", "-k", '{"path": "mine.yaml"}', cwd=tmp_path)
    assert len(list(tmp_path.glob("*.png"))) == 2


GAME = """
from rtsai import RtsAi
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox

game = Sandbox(Setup((Seat("p1", 1, "hard"), Seat("p2", 2)), map="arena"))
ai = RtsAi(game)
while not game.over():
    ai.update()
    game.step()
print(game.winner())
"""


@pytest.mark.slow
def test_with_the_wheels_hooks_a_python_game_freezes_with_no_flags(installed, wheel, tmp_path):
    bin = installed("wheel")
    run(bin / "pip", "install", f"{wheel}[freeze]")
    (tmp_path / "game.py").write_text(GAME)
    run(bin / "pyinstaller", "game.py", cwd=tmp_path)
    assert run(tmp_path / "dist" / "game" / "game") == "p1\n"
