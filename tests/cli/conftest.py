import json
import os
import subprocess
import sys
import textwrap
from itertools import count

import pytest
from typer.testing import CliRunner

from rtsai.cli import app

PLAN = {
    "id": "mine",
    "name": "Mine",
    "think": 2,
    "workers": 8,
    "gather": {"ore": 0.7, "wood": 0.3},
    "supplyMargin": 3,
    "build": ["barracks"],
    "army": [{"unit": "soldier", "weight": 1}],
    "waves": [{"at": 100, "size": 2}],
    "every": 60,
    "growth": 1,
    "defend": True,
}
_modules = count()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, empty, with a cache of its own beside it."""
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path / "work"


@pytest.fixture
def rtsai(folder):
    """Run a command in this process. Any exception that it lets out fails the test."""

    def run(*words, status=0):
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def ask(rtsai):
    """A command's JSON."""
    return lambda *words: json.loads(rtsai(*words, "--json").stdout)


@pytest.fixture
def shell(folder):
    """Run a command in a new process, with these environment variables."""

    def run(*words, status=0, **variables):
        command = [sys.executable, "-m", "rtsai", *map(str, words)]
        done = subprocess.run(command, capture_output=True, env=os.environ | variables, timeout=300)
        assert done.returncode == status, done.stderr
        assert b"Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def plan_file(folder):
    """Write a small plan with some fields changed, and give the file's name."""

    def write(file="mine.yaml", **changes):
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text(json.dumps(PLAN | changes, indent=1), encoding="utf-8")
        return file

    return write


@pytest.fixture
def own_host(folder):
    """Write a module that defines `make`, and give its name for `--host`."""

    def write(source):
        name = f"game{next(_modules)}"
        preamble = "import os, time\nfrom rtsai.hosts.sandbox import Sandbox\n"
        (folder / f"{name}.py").write_text(preamble + textwrap.dedent(source), encoding="utf-8")
        return f"{name}:make"

    return write
