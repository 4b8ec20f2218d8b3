"""Plan files as designers write them."""

import json
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from rtsai import DocumentError, load_plans, plan_from
from rtsai.core.settings import plain
from rtsai.hosts.sandbox import ENGINE
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import digest_of, shipped_plans
from rtsai.skirmish.plan.schema import plan_schema

CLEAN = """\
id: raid
name: Überfall 奇襲
think: 1.5
workers: 10
gather: {ore: 0.65, wood: 0.35}
supplyMargin: 3
build: [barracks, range]
army:
  - {unit: soldier, weight: 2}
waves:
  - {at: 210, size: 4}
every: 90
growth: 1
defend: true
"""
DATA = YAML(typ="safe").load(CLEAN)


@pytest.fixture
def load(tmp_path):
    def load(content, name="plan.yaml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load_plans(tmp_path / name, catalogue=ENGINE.catalogue(None))

    return load


@pytest.fixture
def errors(load, tmp_path):
    def errors(content):
        with pytest.raises(DocumentError) as error:
            load(content)
        return str(error.value).replace(str(tmp_path / "plan.yaml"), "plan.yaml")

    return errors


def edited(old, new):
    assert old in CLEAN
    return CLEAN.replace(old, new)


def indented(text):
    return "  - " + text.replace("\n", "\n    ")


SAME = {
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "comments": "# A raid.\n" + edited("every: 90", "every: 90  # seconds"),
    "JSON": json.dumps(DATA, indent=2),
    "JSON indented with tabs": json.dumps(DATA, indent="\t"),
    "a list": indented(CLEAN),
    "the collection": "rts_ai_plans:\n" + indented(CLEAN),
    "an anchor and a merge key": "shared: &pace {every: 90, growth: 7}\nrts_ai_plans:\n"
    + indented(edited("every: 90", "<<: *pace")),
    "yes": edited("defend: true", "defend: yes"),
    "TRUE": edited("defend: true", "defend: TRUE"),
    "a quoted number": edited("workers: 10", 'workers: "10"'),
    "a whole float": edited("workers: 10", "workers: 10.0"),
    "a clock time": edited("at: 210", "at: 3:30"),
    "percentages": edited("0.65, wood: 0.35", "65%, wood: 35%"),
    "bare percentages": edited("0.65, wood: 0.35", "65, wood: 35"),
    "shares that leave a rest": edited("0.65, wood: 0.35", "0.5, wood: 0.35"),
    "snake case": edited("supplyMargin", "supply_margin"),
    "a capital": edited("supplyMargin", "SupplyMargin"),
    "a name in capitals": edited("[barracks", "[Barracks"),
    "optional keys with no value": CLEAN + "house:\nwaveCap:\nguard:\n",
}


@pytest.mark.parametrize("way", SAME)
def test_a_file_as_people_write_it_is_the_same_as_a_clean_one(load, way):
    assert load(SAME[way]) == load(CLEAN)


def test_the_clean_file_says_what_it_seems_to(load):
    (plan,) = load(CLEAN)
    assert plain(plan) == DATA


@pytest.mark.parametrize("spelling", ["No", "off", '"false"'])
def test_ways_to_say_no(load, spelling):
    assert load(edited("defend: true", f"defend: {spelling}"))[0].defend is False


WRONG = [
    (edited("think: 1.5", "think: 1,5"), "3:8: think: '1,5' has a decimal comma"),
    (edited("ore: 0.65", "ore: 0,65"), "gather.ore: '0,65' has a decimal comma"),
    (edited("  - {unit", "\t- {unit"), "9:1: indented with a tab"),
    (edited(" 奇襲", "").encode("cp1252"), "2:7: not UTF-8 text, perhaps Windows-1252"),
    (edited("think: ", "think:\N{NO-BREAK SPACE}"), "3:7: a no-break space"),
    (CLEAN + "workers: 3\n", "15:1: workers: duplicate key; it is already on line 4"),
    (CLEAN + "supply_margin: 3\n", "duplicate key: another spelling of 'supplyMargin'"),
    (CLEAN + "---\n" + CLEAN, "16:1: id: duplicate plan id 'raid'; it is also at plan.yaml:1:1"),
    (edited("workers: 10", "workers: 3.7"), "workers: must be a whole number, not '3.7'"),
    (edited("think: 1.5", "think: .nan"), "think: must be a number, not '.nan'"),
    (edited("think: 1.5", "think: 0.1"), "think: must be from 0.2 to 30, not 0.1"),
    (edited("every: 90", "every: 5"), "every: must be from 10 to 3600"),
    (edited("weight: 2", "weight: -2"), "army[0].weight: must be at least 0, not -2"),
    (edited("[barracks, range]", "barracks"), "build: must be a list, such as [a, b]"),
    (edited("size: 4}", "size: 4}\n  - {at: 3:00, size: 5}"), "waves[1].at: times must increase"),
    (edited("wood: 0.35", "wood: 0.5"), "gather: the shares add up to 115%"),
    (edited("0.65, wood: 0.35", "2, wood: 1"), "not a ratio"),
    (edited("growth", "grwoth"), "unknown key 'grwoth'; did you mean 'growth'?"),
    (edited("soldier", "solider"), "unknown unit 'solider'; did you mean 'soldier'?"),
    (edited("barracks", "baracks"), "unknown building 'baracks'; did you mean 'barracks'?"),
    (edited("wood", "wod"), "unknown item 'wod'; did you mean 'wood'?"),
    (edited("defend: true\n", ""), "defend: is missing"),
    (edited("think: 1.5", "think: !!python/object/apply:os.getcwd []"), "tags are not allowed"),
    (CLEAN + "strikes: [{size: 1, when: stock.gold > 1}]", "unknown variable 'stock.gold'"),
    (CLEAN + "openings: [{name: a, set: {think: 1}}]", "openings[0].set.think: a stance or an"),
    (CLEAN + "stances: [{name: a, set: {workers: x}}]", "15:36: stances[0].set.workers: must be"),
    (CLEAN + "stances: [{name: a}]\nopenings: [{name: a}]", "duplicate name 'a'"),
    (CLEAN + "extends: hardd", "extends: unknown plan 'hardd'; did you mean 'hard'?"),
    ("[{id: raider, extends: raidr}]", "unknown plan 'raidr'; choose from adaptive"),
    ("[{id: a, extends: b}, {id: b, extends: a}]", "extend each other in a circle"),
    ("rts_ai_plans: {patch: []}", "is a mod"),
    ("# Nothing yet.\n", "plan.yaml: holds no plan"),
    (CLEAN + "#" * 256 * 1024, "past the file size limit of 256 KB"),
    ("[" * 33 + "]" * 33, "past the nesting limit of 32 levels"),
    (
        "a0: &a0 [1, 1]\n"
        + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(25)),
        "past the limit of 100,000 values",
    ),
]


@pytest.mark.parametrize(("content", "message"), WRONG, ids=[message for _, message in WRONG])
def test_a_mistake_is_named(errors, content, message):
    assert message in errors(content)


def test_all_of_a_files_errors_come_in_one_pass_each_with_its_place(errors):
    content = (
        edited("think: 1.5", "think: soon").replace("range", "rang").replace("size: 4", "size: 0")
    )
    assert errors(content + "openings: [{name: a, set: {growth: -1}}]").splitlines() == [
        "plan.yaml:3:8: think: must be a number, not 'soon'",
        "plan.yaml:7:19: build[1].type: unknown building 'rang'; did you mean 'range'?",
        "plan.yaml:11:21: waves[0].size: must be from 1 to 100000, not 0",
        "plan.yaml:15:36: openings[0].set.growth: must be from 0 to 100000, not -1",
    ]


def test_a_file_may_hold_several_documents(load):
    assert [plan.id for plan in load(CLEAN + "---\n" + edited("id: raid", "id: b"))] == [
        "raid",
        "b",
    ]


def test_a_folder_is_read_for_its_documents_in_any_letter_case(tmp_path):
    for name in ("a.YAML", "b.yml", "c.Json", "notes.txt", ".#a.yaml", "plan.schema.json"):
        (tmp_path / name).write_text(json.dumps(DATA | {"id": name}))
    assert [plan.id for plan in load_plans(tmp_path)] == ["a.YAML", "b.yml", "c.Json"]


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(DocumentError, match="cannot read it"):
        load_plans(tmp_path / "gone.yaml")


def test_a_variant_states_only_its_differences(load):
    child, base = load("id: fast\nextends: raid\nthink: 0.5\nwaves:\n---\n" + CLEAN)
    expected = plain(base) | {"id": "fast", "think": 0.5}
    del expected["waves"]
    assert plain(child) == expected


def test_a_plan_may_extend_the_shipped_one_that_it_replaces(load):
    (plan,) = load("id: hard\nextends: hard\nworkers: 3")
    assert (plan.workers, plan.think) == (3, 0.75)


@pytest.mark.parametrize("folder", ["", "microrts", "0ad", "warzone"])
def test_shipped_plans_fit_the_schema_and_survive_a_trip_through_plain_data(folder):
    validator = jsonschema.Draft202012Validator(plan_schema())
    for plan in shipped_plans(folder):
        assert plan_from(json.loads(json.dumps(plain(plan)))) == plan

        for written in YAML(typ="safe").load_all(Path(plan.origin.place.file)):
            validator.validate(written)


@pytest.mark.parametrize(
    "mistake",
    [
        {"think": 99},
        {"wokers": 1},
        {"build": "x"},
        {"stances": [{"name": "a", "set": {"id": "b"}}]},
    ],
)
def test_the_schema_catches_mistakes_in_every_layout(mistake):
    schema = jsonschema.Draft202012Validator(plan_schema())
    for wrap in (lambda plan: plan, lambda plan: [plan], lambda plan: {"rts_ai_plans": [plan]}):
        assert schema.is_valid(wrap(DATA))
        assert schema.is_valid(wrap({"id": "a", "extends": "b"}))
        assert not schema.is_valid(wrap({"id": "a"}))
        assert not schema.is_valid(wrap(DATA | mistake))


def test_a_plan_that_only_inherits_its_name_is_shown_by_its_id_and_keeps_its_digest(load):
    unnamed, named = load("id: a\nextends: hard\n---\nid: a2\nextends: a\nname: Mine\n")
    assert (unnamed.name, unnamed.title, named.title) == ("Hard", "a", "Mine")
    assert check_plan(unnamed, ENGINE.catalogue(None))[0].title == "a"
    assert digest_of(unnamed) == digest_of(plan_from(unnamed.document()))


def test_a_plans_document_is_plain_json_data():
    for plan in shipped_plans():
        assert json.loads(json.dumps(plan.document())) == plan.document()
        assert plan_from(plan.document()) == plan
