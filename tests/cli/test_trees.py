"""`nodes` and `eject`, and the other commands on a plan that has a tree."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from rtsai import load_plans
from rtsai.core.reader import read
from rtsai.lab.documents.nodes import STOCK
from rtsai.lab.documents.readable import Speller
from rtsai.lab.match.players import Players, Sources
from rtsai.skirmish.plan.expansion import expanded
from rtsai.skirmish.plan.schema import plan_schema
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN

WARBAND = Path(__file__).parents[2] / "docs" / "examples" / "warband.yaml"
LEVELS = ("easy", "normal", "hard", "expert")
BARD = '''
    from attrs import define, frozen
    from rtsai import GameNode, setting
    class Bard(GameNode):
        """Sings of the war."""
        @frozen
        class Settings:
            song: str = setting("What it sings.")
        @define
        class Memory:
            verses: int = 0
        def act(self):
            return self.succeed("sings")
    NODE_TYPES, make = {"bard": Bard}, Sandbox
'''


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def outcome(result):
    return result["hash"], result["events"]


def test_every_node_is_listed_with_what_it_is_for(rtsai, ask):
    nodes = {node["name"]: node for node in ask("nodes")["nodes"]}
    assert list(nodes) == list(BUILT_IN)
    assert all(node["about"] for node in nodes.values())
    assert (nodes["Have"]["key"], nodes["Move"]["needs"]) == ("want", ["squad"])
    assert nodes["Trigger"]["variables"][0]["name"] == "since.TRIGGER"
    margin = next(each for each in nodes["SupplyGuard"]["settings"] if each["name"] == "margin")
    assert margin["about"] in " ".join(rtsai("nodes", "supply_guard").stdout.split())
    assert "SupplyGuard" in rtsai("nodes").stdout


def test_a_node_is_found_by_its_key_and_a_slip_gets_a_hint(rtsai):
    assert rtsai("nodes", "want").stdout.startswith("Have:")
    assert "did you mean 'Gather'" in rtsai("nodes", "Gathr", status=1).stderr


def test_a_games_own_nodes_are_listed_and_explained_in_an_ejected_plan(
    rtsai, ask, own_host, plan_file
):
    host = own_host(BARD)
    [bard] = ask("nodes", "bard", "--host", host)["nodes"]
    assert (bard["about"], bard["memory"]) == ("Sings of the war.", ["verses"])
    plan = plan_file(nodes=[{"use": "bard", "with": {"song": "no, #1"}}])
    line = '{use: bard, with: {song: "no, #1"}}  # Sings of the war.'
    assert line in rtsai("eject", plan, "--host", host).stdout


def test_a_games_node_with_a_built_in_name_is_told_from_ours(rtsai, own_host, plan_file):
    host = "--host", own_host(BARD.replace('"bard"', '"Gather"'))
    plan = plan_file(nodes=[{"use": "Gather", "with": {"song": "la"}}])
    rtsai("eject", plan, "-o", "tree.yaml", *host)
    assert rtsai("render", "tree.yaml", *host).stdout == rtsai("render", plan, *host).stdout


def test_each_stock_subtree_can_be_pasted_into_a_plan(rtsai):
    stock = rtsai("render", "expert").stdout
    bodies = [rtsai("nodes", name).stdout.partition("\ntrees:\n")[2] for name in STOCK]
    Path("mine.yaml").write_text("id: expert\nextends: expert\ntrees:\n" + "".join(bodies))
    assert list(load_plans("mine.yaml")[0].trees) == list(STOCK)
    assert rtsai("render", "mine.yaml").stdout == stock


@pytest.mark.slow
@pytest.mark.parametrize(
    ("plan", "minutes", "game"),
    [
        ("expert", 3, []),
        ("hard", 1.5, ["--host", "isles", "--races", "south,north"]),
        *(slow(plan, 30, ["--fog"]) for plan in (*LEVELS, "adaptive")),
        *(
            slow(plan, 10, ["--host", "isles", "--races", races])
            for plan in LEVELS
            for races in ("north,south", "south,north")
        ),
    ],
)
def test_an_ejected_plan_plays_the_same_match(rtsai, ask, plan, minutes, game):
    rtsai("eject", plan, "-o", "tree.yaml", *game[:2] * (game[:1] == ["--host"]))
    rest = "hard", "--minutes", minutes, "--seed", 3, *game
    assert outcome(ask("play", "tree.yaml", *rest)) == outcome(ask("play", plan, *rest))


@pytest.mark.parametrize("host", ["isles", "microrts", "0ad"])
@pytest.mark.parametrize("plan", LEVELS)
def test_each_race_gets_the_tree_that_its_shorthand_stands_for(rtsai, host, plan):
    rtsai("eject", plan, "-o", "tree.yaml", "--host", host)
    loaded = Players(Sources(host))

    def trees(player):
        plans = (player.by_race.get(race, player.plan) for race in ("north", "south", "iber"))
        return [(p.think, Speller().data(read(TreeNode, expanded(p)), TreeNode)) for p in plans]

    shorthand, tree = loaded.players([plan, "tree.yaml"])
    assert trees(tree) == trees(shorthand)
    assert not loaded.warnings


def test_an_ejected_plan_reads_as_a_person_would_write_it(rtsai, ask, plan_file):
    squad = {"name": "watch", "when": ["alarm", "time > 210"], "do": {"hold": {"x": 3, "z": 4}}}
    rtsai("eject", plan_file(squads=[squad]), "-o", "tree.yaml")
    text = Path("tree.yaml").read_text()
    for words in ("alarm and time > 3:30", "{hold: [3, 4]}", "ore: 70%", "{at: 1:40, size: 2}"):
        assert words in text
    assert text.count(BUILT_IN["SupplyGuard"].about) == 1
    data = YAML(typ="safe").load(text)
    assert list(data) == ["id", "name", "think", "tree"]
    Draft202012Validator(plan_schema()).validate(data)
    checked = ask("check", "tree.yaml")
    assert (list(checked["plans"][0]), checked["warnings"]) == (list(data), [])


def test_ejecting_twice_changes_nothing_more(rtsai):
    rtsai("eject", "expert", "--copy", "wave", "-o", "tree.yaml")
    once, twice = (rtsai("eject", plan).stdout for plan in ("expert", "tree.yaml"))
    assert twice.startswith(once + "\ntrees:\n  Wave:")


def test_copying_all_takes_the_stock_subtrees_in_use(rtsai, ask):
    trees = ask("eject", "easy", "--copy", "all")["plans"][0]["trees"]
    assert {"Wave", "Attack", "Target"} <= trees.keys()
    assert "Cross" not in trees
    assert "unknown stock subtree" in rtsai("eject", "easy", "--copy", "Gather", status=1).stderr


def test_an_ejected_plan_is_not_replaced_once_it_is_edited(rtsai, plan_file):
    for plan in ("easy", "hard"):
        rtsai("eject", plan, "-o", "tree.yaml")
    text = Path("tree.yaml").read_text()
    for edited in (text.replace("margin: 3", "margin: 4"), text.partition("# Checksum")[0]):
        Path("tree.yaml").write_text(edited)
        assert "--force" in rtsai("eject", "easy", "-o", "tree.yaml", status=1).stderr
    rtsai("eject", "easy", "-o", "tree.yaml", "--force")
    rtsai("eject", plan_file(), "-o", "mine.yaml", "--force", status=1)


def test_a_tree_too_large_for_a_file_is_not_written(rtsai, plan_file):
    steps = [{"type": "barracks", "when": f"story.{'x' * 400} > {n}"} for n in range(60)]
    stances = [{"name": f"s{n}", "add": {"build": ["house"] * n}} for n in range(16)]
    told = rtsai("eject", plan_file(build=steps, stances=stances), "-o", "tree.yaml", status=1)
    assert ("size limit" in told.stderr, Path("tree.yaml").exists()) == (True, False)


def test_showing_a_tree_gives_a_plan_with_no_shorthand(rtsai):
    rtsai("eject", "normal", "--copy", "Wave", "-o", "tree.yaml")
    Path("shown.yaml").write_text(rtsai("check", "tree.yaml", "--show").stdout)
    assert load_plans("shown.yaml") == load_plans("tree.yaml")
    assert "\nworkers" not in Path("shown.yaml").read_text()


def test_play_lists_signals(rtsai):
    tree = {"when": "time > 5", "emit": "horn", "once": True}
    Path("own.json").write_text(json.dumps({"id": "own", "name": "Own", "think": 1, "tree": tree}))
    told = rtsai("play", "own.json", "bot:idle", "--minutes", 0.2).stdout
    assert told.count("signals horn") == 1


def test_a_failed_test_names_the_want_and_a_misspelt_signal_is_refused(rtsai):
    def run(expected):
        test = {"players": [str(WARBAND), "bot:idle"], "expect": [{"by": 10} | expected]}
        Path("a.test.yaml").write_text(json.dumps(test))
        return rtsai("test", "a.test.yaml", status=1).output

    assert "Want 4 archer: " in run({"units": "archer"})
    assert "When lost.soldiers" in run({"event": "signal", "with": {"name": "bloodied"}})
    assert "did you mean 'bloodied'" in run({"event": "signal", "with": {"name": "blodied"}})
