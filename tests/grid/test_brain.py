import json
import re
from pathlib import Path

import pytest
from rtsai.trees.grid import create_root

from rtsai.core.errors import HostError, RtsaiError, SaveError
from rtsai.core.located import DocumentError
from rtsai.grid import GridAi, load_bestiary

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"


def test_the_tree_says_why_it_moved(bestiary, fight):
    (decision,) = fight(bestiary("bolt", "bite"), foes=[(9, 3)]).play_turn("orc")
    reasons = {node.name: node.reason for node in decision.trace}
    assert reasons["bolt, rated 5"] == "costs 4 MP, and it has 0"
    assert reasons["bite, rated 5"] == "no opponent in range"
    assert reasons["move into range"] == "to (4, 3)"


def test_each_battler_of_a_type_has_its_own_last_action_to_explain(bestiary, fight):
    ai = fight(bestiary("bite"), allies=[(9, 3)])
    (bitten,) = ai.play_turn("orc")
    assert {node.status for node in ai.explain("ally0")} == {"skipped"}
    (walked,) = ai.play_turn("ally0")
    assert ai.explain("orc") == bitten.trace != walked.trace == ai.explain("ally0")


def test_one_that_falls_to_its_own_blast_acts_no_more(bestiary, fight):
    orc = bestiary("blast", targeting="uniform", actionsPerTurn=9)
    ai = fight(orc, at=(0, 0), foes=[(1, 0)], hp=1)
    assert len(ai.play_turn("orc")) < 9
    assert [each.id for each in ai.host.battlers()] == ["foe0"]


def test_mistakes_of_the_host_are_named(bestiary, fight):
    with pytest.raises(HostError, match="use_skill"):
        GridAi(object(), bestiary("bite"))
    ai = fight(bestiary("bite"))
    with pytest.raises(RtsaiError, match="unknown battler 'ork'; did you mean 'orc'"):
        ai.play_turn("ork")
    ai.host.battlers()[0].type = "hero"
    with pytest.raises(RtsaiError, match="unknown enemy 'hero'"):
        ai.play_turn("orc")


def test_the_stored_save_goes_on_as_it_would_have(bestiary, fight):
    played, resumed = (fight(bestiary("bite", "claw"), seed=seed) for seed in (7, 0))
    played.play_turn("orc")
    resumed.load(json.loads((SAMPLES / "grid-save-1.json").read_text()))
    assert resumed.play_turn("orc")[0].roll == played.play_turn("orc")[0].roll


def test_a_damaged_save_is_refused_and_changes_nothing(bestiary, fight):
    ai = fight(bestiary("bite"))
    before, damaged = ai.save(), ai.save()
    damaged["state"]["seed"] = 1
    with pytest.raises(SaveError, match="checksum"):
        ai.load(damaged)
    assert ai.save() == before


def test_the_stored_bestiary_opens():
    (newt,) = load_bestiary(SAMPLES / "bestiary-1.yaml").enemies
    assert [action.rating for action in newt.actions] == [5, 4, 6, 7]
    assert str(newt.actions[3].when[0]) == "hp <= 0.3"


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("rating: 5", "rating: 0", "18:31: enemies[0].actions[0].rating: must be from 1 to 9"),
        ("skill: spit", "skill: spat", "19:17: enemies[0].actions[1].skill: unknown skill 'spat';"),
        ("hp <= 30%", "hpp <= 30%", "21:41: enemies[0].actions[3].when[0]: unknown variable"),
        ("hp <= 30%", "hp <= 30", "hp is a share such as 0.5 or 50%, not 30"),
        ("hp <= 30%", "turn == odd", "turn is a number, and cannot be 'odd'"),
        ("range: 4", "range: 1", "skills.spit.minRange: must be at most the range"),
        ("enemies:", "enemies:\n  - {id: newt, actions: []}", "duplicate id 'newt'"),
    ],
)
def test_a_bad_bestiary_gets_a_located_error(tmp_path, right, wrong, message):
    path = tmp_path / "bad.yaml"
    path.write_text((SAMPLES / "bestiary-1.yaml").read_text().replace(right, wrong))
    with pytest.raises(DocumentError, match=re.escape(message)):
        load_bestiary(path)


def test_the_factory_gives_the_tree_of_the_enemy_named():
    assert [child.name for child in create_root(enemy="mage").children] == [
        *("act", "move into range", "wait")
    ]
    with pytest.raises(RtsaiError, match="did you mean 'mage'"):
        create_root(enemy="mag")
