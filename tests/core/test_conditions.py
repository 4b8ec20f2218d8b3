import pytest
from attrs import frozen

from rtsai.core.conditions import Condition, Option, look_up, text_of, unmet
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.settings import plain, setting

STORY = {"time": 180.0, "side": "North", "truce": False, "act": {"scene": "2"}, "cast": [1]}


@pytest.mark.parametrize(
    ("written", "holds"),
    [
        ("time >= 3:00", True),
        ("time>180", False),
        ("time <= 180", True),
        ("time < 180", False),
        ("side == north", True),
        ("side != south", True),
        ("side > 3", False),
        ("truce == no", True),
        ("act.scene == 2", True),
        ("cast == 1", False),
        ("missing != 1", False),
        ("__import__('os') == 1", False),
    ],
)
def test_a_condition_compares_a_variable_with_a_value(written, holds):
    assert read(Condition, locate(written)).holds(lambda name: look_up(STORY, name)) is holds


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("time => 3", "must be one of"),
        ("time > soon", "needs a number"),
        ("time", "must be a mapping"),
    ],
)
def test_a_condition_that_makes_no_sense_is_refused(written, cause):
    with pytest.raises(DocumentError, match=cause):
        read(Condition, locate(written))


@pytest.mark.parametrize("written", ["alarm == true", "side != North", "time >= 180"])
def test_a_condition_is_shown_as_a_designer_writes_it(written):
    assert str(read(Condition, locate(written))) == written


KNOWN = [*STORY, "map", "price", "story.won"]


def listed(written):
    return read(Option, locate({"all": written}), {"variable": KNOWN}).conditions


@pytest.mark.parametrize(
    ("line", "entries"),
    [
        ("truce == false and time > 60", ["truce == false", "time > 60"]),
        ("time > 60 AND truce && side == north", ["time > 60", "truce == true", "side == north"]),
        ("truce", ["truce == true"]),
        ("time ≥ 3:00 and time ≤ 200 and side ≠ x", ["time >= 180", "time <= 200", "side != x"]),
        ("map == Romeo and Juliet", [{"var": "map", "value": "Romeo and Juliet"}]),
        ("map == Do or Die and time > 6", [{"var": "map", "value": "Do or Die"}, "time > 6"]),
        ("map == Rome and story.won", ["map == Rome", "story.won == true"]),
    ],
)
def test_a_line_with_and_is_read_as_a_list(line, entries):
    assert listed(line) == tuple(read(Condition, locate(entry)) for entry in entries)


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("truce or time > 60", True),
        ("truce or time > 600", False),
        ("truce and time > 60 or side == north", True),
        ("side == north or truce and time > 600", True),
        ("side == south or truce and time > 60", False),
        ("time > $act.scene", True),
        ("time == $time", True),
        ("time != $missing", False),
        ("side == side", False),
        ("price == $US", True),
    ],
)
def test_or_and_a_variable_on_the_right(line, holds):
    [condition] = listed(line)
    assert condition.holds(lambda name: look_up(STORY | {"price": "$US"}, name)) is holds
    assert listed([plain(condition)]) == listed(str(condition)) == (condition,)


FIGURES = {"a.x": 6, "b.y": 2, "alarm": False, "own.light-tank": 3, "story.title": "3 + 4"}


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("a.x + 2 > $b.y * 3", True),
        ("a.x+2*b.y == 10", True),
        ("(a.x + 2) * b.y == 16", True),
        ("a.x - b.y - 1 == 3 and a.x/b.y/3 == 1 and -a.x < 0", True),
        ("a.x * 50% >= 0:01 + 2", True),
        ("own.light-tank - 1 == $b.y", True),
        ("a.x > 5 or b.y > 5 and alarm", True),
        ("(a.x > 5 or b.y > 5) and alarm", False),
        ("b.y == 2 and ((a.x + 1) / 7 < $b.y or alarm)", True),
        ("b.y == 2 and (alarm or (a.x > 9 or b.y > 9))", False),
        ("a.x / (b.y - 2) != 1", False),
        ("a.x + c.missing >= 0", False),
        ("story.title == 3 + 4", True),
    ],
)
def test_brackets_and_arithmetic(text, truth):
    conditions = read(Holder, locate({"when": text})).when
    assert (unmet(conditions, FIGURES.get) is None) == truth
    rewritten = read(Holder, locate({"when": text_of(conditions)})).when
    assert (unmet(rewritten, FIGURES.get) is None) == truth


@pytest.mark.parametrize(
    "text",
    ["(a.x > 1", "a.x + > 1", "a.x > 1 +", "a.x ** 2 > 1", "(" * 5000 + "a.x > 1" + ")" * 5000],
    ids=lambda text: text[:12],
)
def test_what_is_no_condition_is_refused(text):
    with pytest.raises(DocumentError):
        read(Holder, locate({"when": text}), {"variable": FIGURES})


@frozen
class Holder:
    when: tuple[Condition, ...] = setting("Conditions.", one_or_more=True)
