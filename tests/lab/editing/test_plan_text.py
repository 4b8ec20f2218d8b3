"""Changing a plan's text, with no page and no match."""

from pathlib import Path

import pytest

from rtsai.core.settings import fields_of
from rtsai.lab.editing import forms, origins
from rtsai.lab.editing.opening import open_plan
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.skirmish.plan.fields import Plan

EVERYTHING = """\
id: mine
extends: expert
openings: [{name: early, until: time >= 0:20, set: {workers: 6, build: [range]}}]
triggers: {late: time >= 0:30}
repair: 50%
allies: {defend: true, join: true}
squads: [{name: watch, units: {worker: 1}, do: {patrol: [[20, 20], base]}}]
"""


def opened(name, text=None):
    loaded = Players(Sources(), drafts={Path(name): text} if text else {})
    [player] = loaded.players([name])
    return open_plan(loaded, player, None, lambda _: text.encode()).text


def orders_of(text):
    loaded = Players(Sources(), drafts={Path("mine.yaml"): text})
    match = Match(loaded.fixture(loaded.players(["mine.yaml", "bot:idle"])), minutes=1)
    match.run()
    return match.result()["hash"]


def test_a_field_is_set_by_its_path_even_if_it_is_inherited():
    text = opened("mine.yaml", "id: mine  # me\nextends: hard\n").set(("waves", 1, "size"), 20)
    waves = "waves: [{at: 2:40, size: 5}, {at: 5:40, size: 20}]\n"
    assert text.text.text == "id: mine  # me\nextends: hard\n" + waves


def test_every_part_and_stock_subtree_written_out_plays_the_same_match():
    text = opened("mine.yaml", EVERYTHING)
    for name in dict.fromkeys(
        node.home[1] for node in text.outline.walk() if node.home[:1] == ("trees",)
    ):
        text = text.holding(("trees", name))
    assert {"ArmyBranch", "SquadsBranch", "Attack"} < {*text.value(("trees",))}
    assert orders_of(text.text.text) == orders_of(EVERYTHING)


def test_each_leaf_of_the_shorthand_knows_its_fields_and_each_value_reads_back():
    text = opened("mine.yaml", EVERYTHING)
    nodes = [node for node in text.outline.walk() if node.derived or not node.home]
    unknown = {n.kind.name for n in nodes if n.kind and not origins.fields_behind(n, text.plan)}
    assert unknown == {"TakeStance", "GamesSquads", "Defend", "Explore", "HelpAlly"}
    for line in (line for node in nodes for line in forms.lines_of(text, node)):
        text = text.holding(line.path)
        value = text.value(line.path)
        assert line.value_of(line.text_of(value)) in (value, [value]), line.label


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("targets", "worker", "worker"),
        ("targets", "[worker, hq]", ["worker", "hq"]),
        (
            "build",
            "- range, forge\ntype: tower, at: [3, 4]",
            ["range", "forge", {"type": "tower", "at": ["3", "4"]}],
        ),
        ("build", " ", []),
        ("waves", "false", "false"),
        ("gather", "{ore: 1}", {"ore": "1"}),
        ("places", "ford: [3, 4]", {"ford": ["3", "4"]}),
        (
            "soldiersFirst",
            "time >= 3:30 and (alarm or lead < 1)",
            "time >= 3:30 and (alarm or lead < 1)",
        ),
        ("scout", "unit: worker", {"unit": "worker"}),
        ("transport", "ferry", "ferry"),
    ],
)
def test_a_value_is_typed_with_or_without_its_brackets(key, typed, value):
    [field] = (field for field in fields_of(Plan) if field.key == key)
    assert forms.Line(key, (key,), field).value_of(typed) == value
