"""The manual's pages on grid battles and NPC roles."""

import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rtsai.cli import app
from rtsai.core.settings import fields_of
from rtsai.grid.bestiary import Action, Bestiary, Enemy, Skill, Turns
from rtsai.roles.cast import Npc
from rtsai.roles.keys import EVENTS
from rtsai.roles.rules import Rules

DOCS = Path(__file__).parents[2] / "docs"
GRID, ROLES = ((DOCS / name).read_text("utf-8") for name in ("grid.md", "roles.md"))


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.fixture(autouse=True)
def documents(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("enemies.yaml").write_text(block(GRID, "yaml"))
    Path("cast.yaml").write_text(block(ROLES, "yaml"))


@pytest.mark.parametrize("line", (block(GRID, "sh") + block(ROLES, "sh")).splitlines())
def test_a_command_runs_without_a_warning(line):
    result = CliRunner().invoke(app, shlex.split(line, comments=True)[1:], catch_exceptions=False)
    assert (result.exit_code, "warning" in result.stderr) == (0, False)


def test_the_newt_closes_in_spits_until_its_mp_is_gone_and_bites(capsys):
    exec(block(GRID, "python"), {})
    assert capsys.readouterr().out == "turn 2: spit\nturn 3: spit\nturn 6: bite\n"


def test_the_cook_runs_to_the_barn_and_reports_the_hero(capsys):
    exec(block(ROLES, "python"), {})
    assert capsys.readouterr().out == "cook reports hero\n"


def test_every_key_default_and_event_is_on_its_page():
    grid = [field.key for cls in (Skill, Enemy, Action, Turns) for field in fields_of(cls)]
    assert [key for key in grid if f"`{key}`" not in GRID] == []
    assert all(field.key in GRID for field in fields_of(Bestiary))
    roles = [f"`{name}`" for name in (*EVENTS, *(field.key for field in fields_of(Npc)))]
    roles += [f"| `{field.key}` | {field.default:g} |" for field in fields_of(Rules)]
    page = re.sub(r"(`\w+`) \(([\d.]+)\)", r"| \1 | \2 |", ROLES)  # A default may be in brackets.
    assert [words for words in roles if words not in page] == []
