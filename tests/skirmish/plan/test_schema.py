"""An editor underlines nothing that `check` passes, and catches what a schema can."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from rtsai import DocumentError, plan_from
from rtsai.skirmish.plan.schema import plan_schema

SCHEMA = Draft202012Validator(plan_schema())
CHILD = {"id": "child", "extends": "hard"}


def is_read(data):
    try:
        return bool(plan_from(data))
    except DocumentError:
        return False


@pytest.mark.parametrize(
    "fields",
    [
        {"defend": "yes", "supply_margin": "10", "SaveUp": "Off", "think": " 1.5"},
        {"workers": 10.0, "every": "1:30", "repair": "100 %", "rally": "-10%", "name": 1984},
        {"gather": {"ore": 65, "wood": "35%"}, "waves": None, "house": None},
        {"build": [{"Type": "range", "KEEP": "2", "when": None}]},
        {"strikes": [{"size": 1, "when": ["alarm", "Time ≥ 3:00", "alarm or own.hq > 1"]}]},
        {"nodes": [{"use": "x", "before": "Waves", "when": {"var": "story.a b", "value": 1}}]},
        {"stances": [{"name": "s", "set": {"wave_cap": "3", "guard": None}}]},
    ],
)
def test_the_schema_takes_the_documented_spellings(fields):
    assert is_read(CHILD | fields)
    SCHEMA.validate(CHILD | fields)


TREE = {"id": "own", "name": "Own", "think": 1}
RAID = {"takes": {"size": 3}, "use": "StrikeGate", "with": {"size": "$size"}}


@pytest.mark.parametrize(
    "data",
    [
        TREE | {"tree": {"use": "SupplyGuard", "with": {"Margin": "3"}}},
        TREE | {"tree": {"use": "taunt", "with": {"line": "Is that all?"}}},
        TREE | {"tree": {"when": "(alarm or time > 3) and 2 * own.hq < $lead", "emit": "x"}},
        TREE | {"tree": {"when": "time + 3 > 1:00"}},
        {"trees": {"raid": RAID, "tour": [{"move": [1, 2]}, {"hold": "base"}]}},
    ],
)
def test_the_schema_takes_trees_and_files_of_subtrees(data):
    SCHEMA.validate(data)


@pytest.mark.parametrize(
    "data",
    [
        TREE,
        {"id": "own", "tree": {"use": "Gather"}},
        TREE | {"tree": {"use": "SupplyGuard", "with": {"margn": 3}}},
        TREE | {"tree": {"each": [{"use": "SupplyGuard", "with": {"margin": -1}}]}},
        TREE | {"tree": {"use": "Rally", "with": {"at": "base"}}},
        {"trees": {"raid": {"sequense": []}}},
        {"trees": {"raid": {"use": "StrikeGate", "with": {"size": "many"}}}},
    ],
)
def test_the_schema_refuses_a_faulty_tree(data):
    assert not SCHEMA.is_valid(data)


def test_a_required_key_may_have_any_spelling(plan):
    data = {key.upper(): value for key, value in plan().document().items()}
    assert SCHEMA.is_valid(data)
    del data["SUPPLYMARGIN"]
    assert not SCHEMA.is_valid(data)


@pytest.mark.parametrize(
    "fields",
    [
        {"strikes": [{"size": 1, "when": "nonsense"}]},
        {"strikes": [{"size": 1, "when": "tiem > 3"}]},
        {"strikes": [{"when": "time > 3"}]},
        {"repair": "150%"},
        {"defend": "maybe"},
        {"workers": "3.7"},
        {"think": "1,5"},
        {"supply_margin": -1},
        {"stances": [{"name": "s", "set": {"Think": 1}}]},
    ],
)
def test_the_schema_refuses_what_the_reader_does(fields):
    assert not is_read(CHILD | fields)
    assert not SCHEMA.is_valid(CHILD | fields)


@settings(max_examples=300)
@given(
    st.sampled_from(["workers", "think", "every", "repair", "rally", "defend", "wave-cap"]),
    st.from_regex(r" ?[-+]?[01]{0,3}([.:][05]{0,2})?(e1)? ?%?|[yY]es|OFF", fullmatch=True),
)
def test_no_value_that_is_read_is_underlined(key, text):
    assert SCHEMA.is_valid(CHILD | {key: text}) or not is_read(CHILD | {key: text})
