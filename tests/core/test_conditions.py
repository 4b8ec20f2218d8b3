import pytest

from rtsai.core.conditions import Condition, look_up
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read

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
