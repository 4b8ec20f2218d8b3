"""The manual's pages on plans: their examples run, and their links lead somewhere."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rtsai
from rtsai import RtsAi, load_plans
from rtsai.core.geometry import distance
from rtsai.core.settings import fields_of
from rtsai.hosts.game import Seat
from rtsai.hosts.microrts import ENGINE
from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.plan.checking import compile_plan
from rtsai.skirmish.plan.expansion import parts_in
from rtsai.skirmish.plan.library import shipped_plans
from rtsai.skirmish.plan.schema import plan_schema
from rtsai.skirmish.plan.variants import VariedPlans
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN, VERBS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDES = [
    "auto.md",
    "plans.md",
    "stronger-plans.md",
    "trees.md",
    "campaigns.md",
    "layers.md",
    "arms.md",
    "mechanics.md",
]
WARBAND = ROOT / "docs" / "examples" / "warband.yaml"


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
@pytest.mark.parametrize("page", ["plans.md", "trees.md"])
def test_the_first_commands_run(page):
    Path("raider.yaml").write_text(blocks("plans.md", "yaml")[0])
    for line in blocks(page, "sh")[0].splitlines():
        words = shlex.split(line, comments=True)
        done = subprocess.run([sys.executable, "-m", *words], capture_output=True)
        assert (done.returncode, b"warning" in done.stderr.lower()) == (0, False)
    assert Path("match.html").exists() or Path("mine.yaml").exists()


@pytest.mark.slow
def test_py_trees_draws_a_shipped_plan_shorthand_and_a_designers_tree(require):
    require(shutil.which("dot"), "Graphviz")
    program = Path(sys.executable).with_name("py-trees-render")
    for plan in (blocks("../README.md", "yaml")[0], WARBAND.read_text()):
        Path("raider.yaml").write_text(plan)
        for line in blocks("../README.md", "sh")[2].splitlines():
            subprocess.run([program, *shlex.split(line)[1:]], check=True, capture_output=True)
    for name, word in (("hard", "ledger"), ("raider", "WaveGate"), ("warband", "campaign")):
        assert word in Path(f"{name}.svg").read_text("utf-8")


def playing(plan, game=None):
    Path("plan.yaml").write_text(plan)
    game, plans = game or sandbox(), load_plans("plan.yaml")
    return game, RtsAi(game, plans, difficulty=plans[0].id)


def example(page, id):
    return next(plan for plan in blocks(page, "yaml") if f"id: {id}\n" in plan)


@pytest.mark.parametrize(
    "plan",
    blocks("stronger-plans.md", "yaml")
    + blocks("trees.md", "yaml")[:-1]
    + blocks("campaigns.md", "yaml"),
    ids=lambda plan: re.search(r"id: (\w+)", plan)[1],
)
def test_each_example_plays_without_a_warning(plan):
    game, ai = playing(plan)
    game.run_until(60, ai.update)
    assert game.find("p1", "barracks", "range")
    assert [warning for warning in ai.warnings if "costs food" not in warning] == []


@pytest.mark.parametrize("seed", [0, 1])
def test_the_hand_written_tree_is_short_and_beats_normal(seed):
    assert WARBAND.read_text() in blocks("trees.md", "yaml")
    assert len(WARBAND.read_text().splitlines()) < 40
    [plan] = load_plans(WARBAND)
    assert plan.document().keys() == {"id", "name", "think", "tree", "trees"}
    seats = [Seat("p1", 1, "warband"), Seat("p2", 2, "normal")]
    game = Scenario(seats=seats[:: 1 - 2 * seed], seed=seed)
    game.run_until(900, RtsAi(game, [plan, *shipped_plans()]).update)
    assert game.winner() == "p1"


def hurt(game, units, health):
    for unit in units:
        game.set_health(unit, health)


def away(game, units):
    [hq] = game.find("p1", "hq")
    return min(distance(game.entity(unit), hq) for unit in units) > 10


def test_the_guard_falls_back_when_hurt_and_returns_only_when_healed():
    game, ai = playing(example("campaigns.md", "sentry"))
    [hq] = game.find("p1", "hq")
    guard, seen = [game.spawn("p1", "soldier", hq.x, hq.z + 3) for _ in range(3)], []
    for health in (1, 0.6, 0.3, 0.6, 1):
        hurt(game, guard, health)
        game.run_until(game.clock() + 25, ai.update)
        seen.append(away(game, guard))
    assert seen == [True, True, False, False, True]


def test_the_changed_subtree_takes_a_hurt_wave_home():
    game, ai = playing(example("trees.md", "cautious"))
    waves = []
    ai.on("rts.ai.squad", lambda squad: waves.append(squad) if "Wave" in squad["name"] else None)
    while not waves:
        game.run_until(game.clock() + 1, ai.update)
    game.run_until(game.clock() + 10, ai.update)
    units = waves[0]["units"]
    assert away(game, units)
    hurt(game, units, 0.4)
    game.run_until(game.clock() + 15, ai.update)
    assert not away(game, units)


def test_the_programmers_own_node_has_its_say_once(capsys):
    Path("boaster.yaml").write_text(example("trees.md", "boaster"))
    game, ai = run_python("trees.md")
    game.run_until(200, ai.update)
    assert capsys.readouterr().out == "p1: Is that all?\n"


def test_every_node_that_the_manual_names_exists():
    drawn = (node.name for plan in shipped_plans() for node in compile_plan(plan).iterate())
    nodes = {*BUILT_IN, *(word for name in drawn for word in name.split())}
    nodes |= {name for name, _ in parts_in(VariedPlans(shipped_plans()[0]), ())}
    others = {*rtsai.__all__, "Memory", "Faction", "Barracks", "No", "SupplyMargin"}
    files = [*ROOT.glob("rtsai/**/*.py"), *ROOT.glob("tools/**/*.py"), *ROOT.glob("tools/**/*.cs")]
    code = {*ENGINE.bots, *re.findall(r"\w+", "".join(file.read_text("utf-8") for file in files))}
    for page in PAGES:
        strict = page.name in (*GUIDES, "troubleshooting.md", "plan-reference.md", "README.md")
        named = set(re.findall(r"`([A-Z][a-z][A-Za-z]*)[`:]", page.read_text("utf-8")))
        assert named - (nodes | others if strict else code) == set(), page.name


def test_the_hooks_and_the_mod_work():
    Path("winter.yaml").write_text(blocks("hooks-and-mods.md", "yaml")[0])
    game, ai = run_python("hooks-and-mods.md")
    waves = []
    ai.on("rts.ai.wave", waves.append)
    game.run_until(200, ai.update)
    assert (ai.plan("p1").name, waves[0]["target"]) == ("Winter", {"x": 30, "z": 12})


def test_every_event_and_field_is_in_the_manual():
    assert [event for event in EVENTS if event not in text("hooks-and-mods.md")] == []
    manual = "".join(map(text, GUIDES))
    fields = plan_schema()["$defs"]["Plan"]["properties"]
    assert [field for field in fields if field not in manual] == []
    keys = {field.key for field in fields_of(TreeNode)}
    keys -= {key for kind in VERBS.values() for key in kind.keys}
    assert [key for key in keys if f"`{key}`" not in text("trees.md")] == []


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
