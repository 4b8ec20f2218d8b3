import json

import pytest

from rtsai import DocumentError, RtsAi, load_mod
from rtsai.lab.documents.kinds import kind_of
from rtsai.skirmish.plan.library import shipped_plans
from rtsai.skirmish.plan.mods import apply_mods, mod_from


def changes(**parts):
    return mod_from({"rts_ai_plans": parts})


def test_a_mod_adds_patches_and_removes_plans():
    mod = changes(
        add=[{"id": "brutal", "extends": "hard", "workers": 30}],
        patch=[{"id": "normal", "Supply_Margin": "9"}],
        remove=["easy"],
    )
    before = {plan.id: plan for plan in shipped_plans()}
    after = {plan.id: plan for plan in apply_mods(before.values(), [mod])}
    assert "easy" not in after
    assert (after["brutal"].workers, after["brutal"].build) == (30, before["hard"].build)
    assert (after["normal"].supply_margin, after["normal"].army) == (9, before["normal"].army)


def test_mods_apply_in_order(plan):
    mods = [changes(patch=[{"id": "quiet", "workers": n}]) for n in (5, 6)]
    assert apply_mods([plan()], mods)[0].workers == 6


def test_a_mod_with_a_fault_changes_nothing_and_all_its_faults_are_named(plan):
    plans = [plan()]
    mod = changes(
        patch=[{"id": "quiet", "workers": 5}, {"id": "quiet", "think": 99}, {"id": "quite"}, {}],
        add=[{"id": "quiet", "extends": "quiet"}],
        remove=["loud"],
    )
    with pytest.raises(DocumentError) as error:
        apply_mods(plans, [mod])
    for cause in (
        "'loud'",
        "duplicate plan id",
        "0.2 to 30",
        "did you mean 'quiet'",
        "needs the id",
    ):
        assert cause in str(error.value)
    assert plans == [plan()]


def test_what_a_mod_leaves_is_checked_against_the_game_at_the_mods_own_line(stage, tmp_path):
    file = tmp_path / "winter.yaml"
    file.write_text("rts_ai_plans:\n  patch:\n    - id: hard\n      build: [barracks, igloo]\n")
    with pytest.raises(
        DocumentError, match=r"winter.yaml:4:25: build\[1\].*unknown building 'igloo'"
    ):
        RtsAi(stage(), mods=[load_mod(file)])


TRUCE = {"id": "truce", "hook": "ai.attack", "if": "at < 600", "cancel": True}


@pytest.mark.parametrize("document", [TRUCE, [TRUCE]])
def test_a_file_of_hooks_is_a_mod(match, tmp_path, document):
    (file := tmp_path / "truce.json").write_text(json.dumps(document))
    game = match(mods=[load_mod(file)], soldiers=2, waves=[{"at": 1, "size": 1}]).play(5)
    assert (kind_of(file), len(game.events["veto"]), game.events["wave"]) == ("mod", 1, [])


def test_a_hooks_doubtful_condition_gets_a_warning(match):
    [warning] = match(mods=[mod_from(TRUCE | {"if": "wave == one"})]).ai.warnings
    assert "write `wave == 1`" in warning


@pytest.mark.parametrize(("override", "played"), [(False, "passed"), (True, "modded")])
def test_a_mod_may_override_the_difficulty_that_the_game_passes(match, override, played):
    mod = mod_from({"difficulty": "modded", "overrideDifficulty": override})
    game = match(others=[{"id": "passed"}, {"id": "modded"}], mods=[mod], difficulty="passed")
    assert game.ai.plan("p1").id == played
