import pytest

from rtsai import DocumentError
from rtsai.skirmish.checking import check_plan
from rtsai.skirmish.library import shipped_plans

BOTH = {"gather": {"ore": 0.5, "wood": 0.5}}


@pytest.fixture
def warnings(stage, plan):
    catalogue = stage().catalogue()
    return lambda **fields: [str(w) for w in check_plan(plan(**BOTH | fields), catalogue)[1]]


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"build": ["stable", "forge"]}, "build[0]: stable needs forge first, which comes later"),
        (
            {"build": ["stable"]},
            "build[0]: stable needs forge first, which is not in the build order",
        ),
        (
            {"army": [{"unit": "archer", "weight": 1}]},
            "army[0]: nothing in the build order trains archer: it needs range",
        ),
        (
            {"build": ["house"], "gather": {"ore": 1}},
            "build[0]: house costs wood, which nobody gathers; give it a share of `gather`",
        ),
        ({"guard": {}}, "guard: has no effect while `defend` is false"),
        ({"repair": 0.5}, "repair: has no effect: no unit repairs in this game"),
        (
            {"openings": [{"name": "a", "set": {"build": ["stable", "forge"]}}]},
            "build[0]: stable needs forge first, which comes later (in a)",
        ),
    ],
)
def test_a_plan_that_cannot_work_as_written_gets_a_warning(warnings, fields, warning):
    assert warnings(**fields) == [warning]


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"house": "forge"}, "house: forge adds no supply"),
        ({"farms": {"type": "house", "within": 9}}, "house is no farm"),
        ({"dropSites": {"types": "house", "beyond": 9}}, "house is no drop site"),
        ({"build": ["blades"]}, "unknown building 'blades'"),
    ],
)
def test_a_plan_that_needs_what_the_game_lacks_is_refused(warnings, fields, error):
    with pytest.raises(DocumentError, match=error):
        warnings(**fields)


def test_the_shipped_plans_get_no_warning(stage):
    assert [check_plan(plan, stage().catalogue())[1] for plan in shipped_plans()] == [
        [] for _ in shipped_plans()
    ]


def test_a_plan_with_warnings_still_plays(match):
    game = match(build=["stable", "barracks"], stock=1000, **BOTH).play(5)
    assert (len(game.ai.warnings), game.built()) == (1, ["barracks"])
