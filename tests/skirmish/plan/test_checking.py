import pytest

from rtsai import DocumentError, load_plans
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import shipped_plans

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
    assert [each for each in warnings(**fields) if "train nothing" not in each] == [warning]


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


@pytest.mark.parametrize(
    ("when", "warning"),
    [
        ("alarm == ture", "can never hold: alarm is true or false; write `alarm == true`"),
        ("own.soldier == three", "is a number; write `own.soldier == 3`"),
        ("own.soldier != many", "always holds: own.soldier is a number"),
        ("time == 3 min", "write `time == 3:00`"),
        ("story.map == \u201cNorth\u201d", "write `story.map == North`"),
        ("alarm == 'true'", "write `alarm == true`"),
        ("story.won == flase", "write `story.won == false`"),
        ("map.open == 2", "can never hold"),
        ("own.barracks", "write `own.barracks > 0`"),
        ("alarm == false and tiem > 60", "is read as text"),
        ("story.won == no, time > 60", "is read as text"),
        ("time > 5 or alarm == ture", "write `alarm == true`"),
        ("lead > $enemy", "there is no variable 'enemy'"),
        ("time >= 2.30", "2.30 is read as 2.3 seconds; for minutes and seconds write 2:30"),
        (["alarm and lead > 1.25", "time >= 2.30"], "write 2:30"),
    ],
)
def test_a_doubtful_condition_loads_with_a_warning(warnings, when, warning):
    [found] = warnings(strikes=[{"size": 1, "when": when}])
    assert warning in found


@pytest.mark.parametrize(
    "when", ["story.map == Romeo and Juliet", "lead > 1.25 and time > 0.5", "story.tree == blue"]
)
def test_a_sound_condition_gets_no_warning(warnings, when):
    assert warnings(strikes=[{"size": 1, "when": when}]) == []


def test_a_time_with_a_dot_is_warned_of_at_its_line_through_extends_and_variants(stage, tmp_path):
    (file := tmp_path / "p.yaml").write_text(
        "id: a\nextends: hard\nwaves: [{at: 2.30, size: 1}]\n---\n"
        "id: b\nextends: a\nstances: [{name: s, set: {assemble: 1.15}}]\n"
    )
    found = check_plan(load_plans(file)[1], stage().catalogue())[1]
    assert [(w.place.line, w.message.split("write ")[1]) for w in found] == [
        (3, "2:30"),
        (7, "1:15"),
    ]


NEEDS_A_FORGE = {"house": {"requires": ["forge"]}}


def test_the_default_house_is_one_that_can_be_built_now(match):
    game = match(tweak=NEEDS_A_FORGE, supplyMargin=10, stock=400, **BOTH).play(5)
    assert (game.built(), game.ai.warnings) == (["hq"], [])
    game.spawn("p1", "forge", 20, 3)
    game.squad(10)
    game.set_stock("p1", ore=400, wood=400)
    assert game.play(10).built() == ["hq", "house"]


def test_a_house_that_can_never_be_built_gets_a_warning(match):
    game = match(tweak=NEEDS_A_FORGE, supplyMargin=3, house="house", **BOTH)
    assert game.ai.warnings == [
        "house: house needs forge, which is not in the build order, so supply runs out"
    ]
