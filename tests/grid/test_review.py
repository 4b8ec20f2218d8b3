import pytest

from rtsai.core.located import DocumentError
from rtsai.grid import load_bestiary
from rtsai.grid.odds import odds_of, supposing
from rtsai.grid.review import review


def use(skill, rating=5, *when, **more):
    return {"skill": skill, "rating": rating, "when": list(when), **more}


ODD, EVEN = {"first": 1, "every": 2}, {"every": 2}


@pytest.mark.parametrize(
    ("actions", "warning"),
    [
        ([use("bite"), use("claw", 5, "hp <= 0")], "claw is never valid: hp <= 0 can never hold"),
        ([use("bite"), use("claw", 5, "turn == 3", turns=EVEN)], "never hold on turns 2, 4, 6"),
        ([use("bite"), use("claw", 5, "turn == 0")], "turn == 0 can never hold"),
        ([use("bite"), use("bolt")], "it costs 4 MP, and full MP is 3"),
        ([use("bite", 5, "hp < 0.5"), use("claw", 5, "hp > 0.5")], "no action with hp at 0.5"),
        ([use("bite", 5, "mp >= 0.5")], "no action with mp between 0 and 0.5"),
        ([use("bite", 2), use("claw")], "bite is always removed"),
        ([use("bite", 2), use("claw", 5, "hp < 0.5"), use("kick", 5, "hp >= 0.5")], "bite is al"),
        ([use("bite", 2), use("claw", turns=ODD), use("kick", turns=EVEN)], "bite is always"),
        ([use("bite", 2, "switch.a == on"), use("claw", 5, "switch.a == on")], "bite is always"),
    ],
)
def test_a_mistake_gets_one_warning(bestiary, actions, warning):
    (found,) = review(bestiary(*actions, mp=3))
    assert warning in found.message


@pytest.mark.parametrize(
    "actions",
    [
        [use("bite", 3), use("claw")],
        [use("bite", 1), use("bolt")],
        [use("bite", 1), use("arrow")],
        [use("bite", 1), use("mend")],
        [use("bite", 1), use("claw", 5, "hp < 1")],
        [use("bite", 1), use("claw", turns=ODD)],
        [use("bite", 1, "turn >= 500"), use("claw", 5, "turn < 500")],
        [use("bite", 5, "hp <= 0.5"), use("claw", 5, "hp > 0.5")],
        [use("bite", turns=ODD), use("claw", turns=EVEN), use("kick", 5, "hp < 0.3")],
    ],
)
def test_a_fallback_or_a_closed_set_of_bands_gets_none(bestiary, actions):
    assert review(bestiary(*actions)) == []


def test_the_shipped_bestiary_gets_none():
    assert review(load_bestiary()) == []


def test_conditions_joined_by_or_are_checked_and_leave_no_false_gap(bestiary):
    either = bestiary(use("bite", 5, "HP <= 0.3 or state.angry"), use("claw", 5, "hp > 0.3"))
    (orc,) = either.enemies
    situations = [{"hp": 0.2}, {"states": ["angry"]}, {}]
    bites = [odds_of(either, orc, supposing(orc, **each))[0].chance for each in situations]
    assert (bites, review(either)) == ([1, 0.5, 0], [])
    with pytest.raises(DocumentError, match="unknown variable 'trun'"):
        bestiary(use("bite", 5, "hp < 0.3 or trun == 2"))


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ("state.poisoned == ture", "write `state.poisoned == true`"),
        ("switch.door != 5", "always holds"),
        ("hp < 50% or state.angry == flase", "write `state.angry == false`"),
        ("variable.mood == \u201cgrim\u201d", "write `variable.mood == grim`"),
    ],
)
def test_a_doubtful_comparison_gets_a_warning(bestiary, condition, warning):
    (found,) = review(bestiary(use("bite"), use("claw", 5, condition)))
    assert warning in found.message


@pytest.mark.parametrize(
    "condition", ["state.angry", "switch.door == off", "variable.mood == grim"]
)
def test_a_sound_comparison_gets_no_warning(bestiary, condition):
    assert review(bestiary(use("bite"), use("claw", 5, condition))) == []
