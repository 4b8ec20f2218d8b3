import json
import shutil
from importlib.resources import files

import jsonschema
import pytest
from ruamel.yaml import YAML


def test_init_writes_a_game_that_plays_like_the_shipped_one(rtsai, ask):
    rtsai("init", "my/game")
    match = ("play", "hard", "normal", "--minutes", 0.5)
    own = ("--plans", "my/game/plans", "--rules", "my/game/rules.yaml")
    assert ask(*match, *own) == ask(*match)


@pytest.mark.slow
def test_each_plan_from_init_points_its_editor_at_a_schema_that_it_meets(rtsai, folder):
    rtsai("init", ".")
    plans = sorted((folder / "plans").iterdir())
    assert [plan.stem for plan in plans] == ["easy", "hard", "normal"]
    for plan in plans:
        pointer = plan.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
        jsonschema.validate(YAML().load(plan), json.loads((plan.parent / pointer).read_text()))


def test_init_overwrites_nothing(rtsai, folder):
    (folder / "rules.yaml").write_text("mine")
    assert "kept rules.yaml" in rtsai("init", ".").stdout
    assert (folder / "rules.yaml").read_text() == "mine"
    assert "cannot make this folder" in rtsai("init", "rules.yaml", status=1).stderr


def test_check_gives_plans_resolved_and_normalised(ask, folder):
    (folder / "late.yaml").write_text(
        "id: late\nname: Late\nextends: easy\nSupply_Margin: '5'\n"
        "build: [Barracks]\nwaves: [{at: 3:30, size: 2}]\n"
    )
    [plan] = ask("check", "late.yaml")["plans"]
    assert (plan["supplyMargin"], plan["build"], plan["workers"]) == (5, ["barracks"], 7)
    assert plan["waves"] == [{"at": 210, "size": 2}]


def test_check_reports_the_faults_of_every_file_in_one_pass(rtsai, plan_file, folder):
    plan_file("all/a.yaml", id="a", think=99, build=["baracks"])
    (folder / "all" / "b.yaml").write_text("id: b\n\tname: B")
    (folder / "all" / "c.yaml").write_text("hooks: [{id: x, hook: ai.sing, cancel: true}]")
    faults = rtsai("check", "all", status=1).stderr
    for cause in ("a.yaml:4:11: think", "did you mean 'barracks'", "b.yaml:2", "c.yaml:1"):
        assert cause in faults


def test_a_file_named_twice_is_checked_once(ask, plan_file):
    assert len(ask("check", plan_file("all/a.yaml"), "all")["plans"]) == 1


def test_check_warns_of_a_folder_of_documents_that_it_does_not_enter(rtsai, ask, plan_file, folder):
    rtsai("init", "game")
    plan_file("game/.hidden/a.yaml")
    (folder / "game" / "art").mkdir()
    [warning] = ask("check", "game")["warnings"]
    assert warning.endswith("plans: this folder is not checked; name it too")
    assert ask("check", "game", "game/plans")["warnings"] == []


def test_check_warns_of_a_plan_that_cannot_work_and_passes_it(ask, plan_file):
    [warning] = ask("check", plan_file(army=[{"unit": "archer", "weight": 1}]))["warnings"]
    assert warning.startswith("mine.yaml:")
    assert "archer" in warning


def test_check_uses_the_catalogue_of_the_host(rtsai, plan_file):
    assert "'soldier'" in rtsai("check", plan_file(), "--host", "0ad", status=1).stderr
    rtsai("check", "hard", "--host", "0ad")


def test_check_shows_what_a_mod_makes_of_the_plans(ask, rtsai, folder):
    mod = folder / "mod.yaml"
    mod.write_text("rts_ai_plans: {patch: [{id: easy, workers: 3}]}")
    assert [(p["id"], p["workers"]) for p in ask("check", mod)["plans"]] == [("easy", 3)]
    mod.write_text("rts_ai_plans: {patch: [{id: easy, build: [castle]}]}")
    assert "castle" in rtsai("check", mod, status=1).stderr


def test_check_tells_the_kinds_of_document_apart(rtsai, ask):
    rtsai("init", ".")
    others = [files("rtsai.plans") / brain for brain in ("grid", "roles", "hex")]
    kinds = {document["kind"] for document in ask("check", "rules.yaml", *others)["documents"]}
    assert kinds == {"rules", "grid", "roles", "hex"}


def test_render_prints_a_tree_with_the_plan_s_own_steps(rtsai, plan_file):
    tree = rtsai("render", plan_file(build=["barracks", "forge"])).stdout
    assert tree.index("barracks") < tree.index("forge")
    assert "stable" not in tree


@pytest.mark.parametrize("brain", ["grid", "roles", "hex"])
def test_render_draws_the_smaller_brains(rtsai, brain):
    assert "\n    " in rtsai("render", brain).stdout


def test_without_graphviz_render_says_what_to_install_and_still_writes_dot(
    rtsai, folder, monkeypatch
):
    monkeypatch.setenv("PATH", "")
    assert "install graphviz" in rtsai("render", "hard", "-o", "tree.svg", status=1).stderr
    rtsai("render", "hard", "-o", "tree.dot")
    assert [path.name for path in folder.iterdir()] == ["tree.dot"]


@pytest.mark.parametrize(("name", "mark"), [("tree.svg", b"<svg"), ("tree.PNG", b"\x89PNG")])
def test_render_draws_pictures(rtsai, require, folder, name, mark):
    require(shutil.which("dot"), "Graphviz")
    rtsai("render", "easy", "-o", name)
    assert mark in (folder / name).read_bytes()
