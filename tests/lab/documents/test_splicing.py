"""A change to a YAML text gives the right data, and keeps the comments and the other lines."""

import json
import random
import re
from copy import deepcopy

import pytest

from rtsai.core.files import shipped, stock_trees
from rtsai.core.yamlfiles import parse_yaml
from rtsai.lab.documents.splicing import YamlText

ODD = """\
%YAML 1.2
---
# 1
name: "a # b"   # 2
empty:          # 3
indentless:
- a   # 4
-     # 5
  b: 1
  # 6
  c: [x: 1, y: [2, 3]]
- - nested
  - {k, l: 'it''s'}
folded: >-
  one
  two

spread: [
  a,  # 7
  # 8
  {b: 1,
   c: 2},
]
deep:
    wide:   {  a: [],  b: {}  }     # 9
    émoji: 😀 # 10
last: [1, 2]"""
TEXTS = {
    "odd.yaml": ODD,
    "flow.yaml": "{id: a, list: [1, {b: [2, 3]}], map: {c: d}}  # 1\n",
    "plan.json": json.dumps({"a": [1, {"b": "c"}], "d": {"e": [], "f": "g"}}, indent=2),
    "hard.yaml": shipped("hard.yaml").read_text(),
    "mechanics.yaml": (stock_trees() / "mechanics.yaml").read_text(),
}
VALUES = ["7", "a, b: #c", "", [], {}, ["x", "y"], {"p": {"q": ["r"]}}, [{"long": "z" * 60}] * 2]


def read(text):
    return parse_yaml(text.content(), "file")[0].data()


def paths(data, path=()):
    yield path, data
    if isinstance(data, dict | list):
        for key, each in data.items() if isinstance(data, dict) else enumerate(data):
            yield from paths(each, (*path, key))


def comments(text):
    return sorted(re.findall(r"(?m)(?:^| )(# (?!b).*)", text.text))


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("seed", range(3))
def test_random_changes_give_the_right_data_and_lose_no_comment(name, seed):
    dice, text = random.Random(seed), YamlText.of(TEXTS[name].encode(), name)
    for turn in range(12):
        data, before, value = read(text), text, deepcopy(dice.choice(VALUES))
        path, inner = dice.choice(
            [each for each in paths(data) if isinstance(each[1], dict | list)]
        )
        keys = [*inner] if isinstance(inner, dict) else range(len(inner))
        deed = (
            dice.choice(["insert", "set", "remove", "move"]) if keys[bool(not path) :] else "insert"
        )
        key = dice.choice(keys) if keys else 0
        if deed == "insert":
            key = f"new{turn}" if isinstance(inner, dict) else dice.randint(0, len(inner))
            text = text.insert((0, *path), key, value)
            inner.insert(key, value) if isinstance(inner, list) else inner.update({key: value})
        elif deed == "set":
            text, inner[key] = text.set((0, *path, key), value), value
        elif deed == "move" and isinstance(inner, list):
            excerpt, to = text.excerpt((0, *path, key)), dice.randrange(len(inner))
            text = text.remove((0, *path, key), and_above=True).insert((0, *path), to, excerpt)
            inner.insert(to, inner.pop(key))
        else:
            deed, text = "remove", text.remove((0, *path, key))
            del inner[key]
        story = f"{deed} {path} {key} {value}\n{before.text}\n====\n{text.text}"
        assert json.dumps(read(text)) == json.dumps(data), story
        if deed in ("insert", "move") or (deed == "set" and not isinstance(value, dict | list)):
            assert comments(text) == comments(before), story
        if text.is_json:
            json.loads(text.text)


def changed(before, change):
    return change(YamlText.of(before.encode())).text


def test_a_comment_keeps_its_column_and_a_list_its_lines():
    before = "workers: 9      # few\nbuild:\n    - a  # first\n    # then\n    - c\n"
    after = changed(before, lambda t: t.set((0,), {"workers": 100, "build": ["a", "b", "c"]}))
    assert (
        after == "workers: 100    # few\nbuild:\n    - a  # first\n    - b\n    # then\n    - c\n"
    )


def test_a_first_node_opens_the_brackets_and_a_long_line_is_broken():
    grown = changed(
        "tree: {each: []}  # all\n", lambda t: t.insert((0, "tree", "each"), 0, {"a": 1})
    )
    assert grown == "tree:  # all\n  each:\n    - {a: 1}\n"
    long = changed(grown, lambda t: t.set((0, "tree", "each", 0, "when"), "x" * 90))
    assert long == f"tree:  # all\n  each:\n    - a: 1\n      when: {'x' * 90}\n"


def test_an_entry_that_stands_alone_becomes_a_list():
    after = changed("do:\n  hold: a  # here\n  for: 5\n", lambda t: t.insert((0, "do"), 1, "b"))
    assert after == "do:\n  - hold: a  # here\n    for: 5\n  - b\n"


def test_a_change_through_an_alias_leaves_the_anchor_alone():
    before = "a: &a {n: 1, m: [2]}\nb: *a\nc: {<<: *a}\n"
    after = changed(before, lambda t: t.set((0, "b", "n"), 3).insert((0, "c", "m"), 1, 4))
    assert after == "a: &a {n: 1, m: [2]}\nb: {n: 3, m: [2]}\nc: {<<: *a, m: [2, 4]}\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_stays_one(encoding):
    text = YamlText.of("a: é\r\nb:\r\n  - 1\r\n".encode(encoding)).insert((0, "b"), 1, 2)
    assert text.content() == "a: é\r\nb:\r\n  - 1\r\n  - 2\r\n".encode(encoding)
