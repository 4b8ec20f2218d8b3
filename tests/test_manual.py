"""The manual's pages on plans: their examples run, and their links lead somewhere."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from rtsai import RtsAi, load_plans
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.plan.schema import plan_schema

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def text(page):
    return (ROOT / "docs" / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text(page), re.DOTALL)


def sandbox():
    return Scenario(seats=(Seat("p1", 1, "hard"), Seat("p2", 2)), rules=read_rules(EXTENDED_RULES))


def run_python(page):
    scope = {"host": sandbox()}
    for block in blocks(page, "python"):
        exec(block, scope)
    return scope["host"], scope["ai"]


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
def test_the_first_plan_is_checked_drawn_and_played():
    Path("raider.yaml").write_text(blocks("plans.md", "yaml")[0])
    for line in blocks("plans.md", "sh")[0].splitlines():
        done = subprocess.run([sys.executable, "-m", *shlex.split(line)], capture_output=True)
        assert (done.returncode, b"warning" in done.stderr.lower()) == (0, False)
    assert Path("match.html").exists()


@pytest.mark.parametrize(
    "plan",
    blocks("stronger-plans.md", "yaml")[:-1] + blocks("campaigns.md", "yaml"),
    ids=lambda p: p.split()[1],
)
def test_each_stronger_plan_plays_without_a_warning(plan):
    Path("plan.yaml").write_text(plan)
    game, plans = sandbox(), load_plans("plan.yaml")
    ai = RtsAi(game, plans, difficulty=plans[0].id)
    game.run_until(60, ai.update)
    assert game.find("p1", "barracks")
    assert [warning for warning in ai.warnings if "costs food" not in warning] == []


def test_the_programmers_own_node_has_its_say_once(capsys):
    Path("boaster.yaml").write_text(blocks("stronger-plans.md", "yaml")[-1])
    game, ai = run_python("stronger-plans.md")
    game.run_until(200, ai.update)
    assert capsys.readouterr().out == "p1: Is that all?\n"


def test_the_hooks_and_the_mod_work():
    Path("winter.yaml").write_text(blocks("hooks-and-mods.md", "yaml")[0])
    game, ai = run_python("hooks-and-mods.md")
    waves = []
    ai.on("rts.ai.wave", waves.append)
    game.run_until(200, ai.update)
    assert (ai.plan("p1").name, waves[0]["target"]) == ("Winter", {"x": 30, "z": 12})


def test_every_event_and_field_is_in_the_manual():
    assert [event for event in EVENTS if event not in text("hooks-and-mods.md")] == []
    manual = "".join(map(text, ["plans.md", "stronger-plans.md", "campaigns.md", "arms.md"]))
    fields = plan_schema()["$defs"]["Plan"]["properties"]
    assert [field for field in fields if field not in manual] == []


def test_the_references_are_up_to_date():
    for name, page in runpy.run_path(ROOT / "tools" / "reference.py")["PAGES"].items():
        assert text(name) == page(), "run: python tools/reference.py"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading_that_exist(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in slugs, link


def test_the_readmes_plan_plays_and_ci_runs_its_test_command(capsys):
    Path("raider.yaml").write_text(blocks("../README.md", "yaml")[0])
    game, ai = run_python("../README.md")
    game.run_until(181, ai.update)
    assert "'wave': 1" in capsys.readouterr().out
    assert blocks("../README.md", "sh")[1].strip() in (ROOT / ".ci" / "run").read_text("utf-8")
