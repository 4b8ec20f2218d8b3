from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "samples"
ENEMIES = SAMPLES / "rpgmaker" / "Enemies.json"


def chances(answer, index=0):
    return [action["chance"] for action in answer["enemies"][index]["actions"]]


def test_an_rpg_maker_file_gets_its_own_weighting_unless_another_is_asked_for(ask):
    own, other = ask("odds", ENEMIES), ask("odds", ENEMIES, "--weights", "rating")
    assert (own["weights"], chances(own)) == ("rpgmaker", [0, 2 / 5, 3 / 5])
    assert (other["weights"], chances(other)) == ("rating", [0, 4 / 9, 5 / 9])
    assert [enemy["id"] for enemy in own["enemies"]] == [1, 3, 4]
    assert [action["skill"] for action in own["enemies"][0]["actions"]] == [2, 3, 1]


def test_the_options_set_the_situation(ask):
    witch = ask("odds", ENEMIES, "--hp", "30%", "--turn", 5, "--switch", 4)
    assert chances(witch, 1) == [1 / 7, 3 / 7, 2 / 7, 1 / 7]
    newt = ask("odds", SAMPLES / "bestiary-1.yaml", "--hp", 0.2, "--mp", 0, "--state", "poisoned")
    assert chances(newt) == [1, 0, 0, 0]


def test_the_table_names_the_weighting_and_warnings_go_to_standard_error(rtsai):
    result = rtsai("odds", ENEMIES)
    assert result.stdout.splitlines()[:6] == [
        "Weighting: rpgmaker. HP 100%, MP 100%, TP 100%, turn 1.",
        "",
        "1 Bog Newt",
        "  Guard      rated 1    0.0%  rated more than 2 below Attack (5)",
        "  Mire Bolt  rated 4   40.0%  2/5",
        "  Attack     rated 5   60.0%  3/5",
    ]
    assert result.stderr.count("warning: ") == 3


@pytest.mark.parametrize(("hp", "cause"), [("40", "share"), ("0,4", "comma"), ("nan", "share")])
def test_hp_that_is_no_share_is_bad_usage(rtsai, hp, cause):
    assert cause in rtsai("odds", ENEMIES, "--hp", hp, status=2).stderr


def test_a_file_of_another_kind_or_none_is_bad_input(rtsai):
    skills = ENEMIES.with_name("Skills.json")
    assert "is not RPG Maker's Enemies.json" in rtsai("odds", skills, status=1).stderr
    assert "cannot read it" in rtsai("odds", "Enemies.json", status=1).stderr
