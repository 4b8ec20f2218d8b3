import json

import pytest

from rtsai.core.located import DocumentError
from rtsai.hosts.sandbox import DEFAULT_RULES, ENGINE, Scenario, read_rules

CLEAN = DEFAULT_RULES.read_text(encoding="utf-8")


@pytest.fixture
def edited(tmp_path):
    def read(*changes, encoding="utf-8"):
        text = CLEAN
        for old, new in changes:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "game.yaml").write_text(text, encoding=encoding)
        return read_rules(tmp_path / "game.yaml")

    return read


def test_the_default_game_has_the_types_that_plans_name():
    catalogue = ENGINE.catalogue(None)
    types = {kind.id: kind for kind in catalogue.types}
    assert catalogue.items == ("ore", "wood")
    assert catalogue.ids("building") == ("hq", "house", "barracks", "range", "forge", "stable")
    assert catalogue.ids("worker") == ("worker",)
    assert [types[id].makes for id in ("barracks", "range", "stable")] == [
        ("soldier",),
        ("archer",),
        ("knight",),
    ]
    assert types["stable"].requires == ("forge",)


def test_rules_as_people_type_them_are_the_same_game(edited):
    typed = edited(
        ("supplyCap: 100", "supply_cap: '100'\nfog: no"),
        ("seconds: 60", "seconds: 1:00"),
        ("requires: [forge]", "requires: [Forge]"),
        ("{wood: 50}", "{Wood: 50.0}"),
        ("    damage: 8\n", "    damage: 8\n    range: 1\n"),
        ("\n", "\r\n"),
        encoding="utf-16",
    )
    assert typed == read_rules(DEFAULT_RULES)


def test_rules_come_through_json_unchanged(extended):
    assert ENGINE.catalogue(json.loads(json.dumps(extended))) == ENGINE.catalogue(extended)


def test_a_game_may_call_everything_by_other_names(edited):
    game = Scenario(rules=edited(("worker", "peon"), ("hq", "hall"), ("ore", "gold")))
    assert [entity.type for entity in game.entities("p1")] == ["hall"] + ["peon"] * 4
    assert game.stock("p1") == {"gold": 300, "wood": 200}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("base: hq", "base: worker", "base: unknown building 'worker'"),
        ("{worker: 4}", "{workr: 4}", "did you mean 'worker'"),
        ("{wood: 50}", "{stone: 50}", r"buildings\[1\].cost.stone: unknown item"),
        ("{wood: 50}", "{wood: -50}", "at least 0"),
        ("makes: [soldier]", "makes: [ore]", "unknown product 'ore'"),
        ("requires: [forge]", "requires: [archer]", "unknown prerequisite 'archer'"),
        ("{knight: 2}", "{night: 2}", "did you mean 'knight'"),
        ("reload: 1.5", "reload: 1,5", "decimal comma"),
        ("speed: 3", "speed: 0", "from 0.1 to 20"),
        ("size: 3", "size: 30", "from 1 to 5"),
        ("nodes: 3", "nodes: 10", "20 nodes at a base is past the limit of 18"),
        ("units:\n", "units:\n  - {id: house, hp: 1, seconds: 1}\n", "duplicate id 'house'"),
        ("units:\n", "units:\n  - {id: '', hp: 1, seconds: 1}\n", "must not be empty"),
        ("units:\n", "units:\n  - ogre\n", "must be a mapping with id, seconds, hp"),
        (CLEAN, "[1, 2]", "must be a mapping"),
        (CLEAN, "", "is empty"),
    ],
    ids=lambda text: text[:20],
)
def test_a_faulty_rule_is_refused_with_its_cause(edited, old, new, message):
    with pytest.raises(DocumentError, match=message):
        edited((old, new))


def test_all_faults_are_reported_at_once_with_their_lines(edited):
    with pytest.raises(DocumentError) as error:
        edited(("base: hq", "base: castle"), ("hp: 40", "hp: lots"))
    lines = [CLEAN.splitlines()[problem.place.line - 1] for problem in error.value.problems]
    assert [line.strip() for line in lines] == ["base: hq", "hp: 40"]
