import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtsai.core.errors import RtsaiError
from rtsai.core.settings import plain
from rtsai.lab.search.knobs import knobs_of, settled, turned
from rtsai.skirmish.plan.library import plan_from

PLAN = plan_from(
    {
        "id": "mine",
        "name": "Mine",
        "think": 0.3,
        "workers": 10,
        "gather": {"ore": 0.6, "wood": 0.3, "gold": 0.1},
        "supplyMargin": 3,
        "build": ["barracks", {"type": "range", "count": 2}],
        "army": [{"unit": "soldier", "weight": 1}],
        "waves": [{"at": 100, "size": 2}, {"at": 130, "size": 8}],
        "every": 60,
        "growth": 0,
        "defend": True,
    }
)


def ranges(pins=(), bounds=()):
    return {knob.name: (knob.low, knob.high) for knob in knobs_of(PLAN, pins, bounds)}


def test_a_number_ranges_from_half_to_double_within_what_the_language_allows():
    found = ranges()
    assert (found["workers"], found["think"], found["growth"]) == ((5, 20), (0.2, 0.6), (0, 2))
    assert (found["waves[0].size"], found["gather.ore"]) == ((1, 4), (0.3, 1))
    assert "build[1].count" in found
    assert not {"build[0].count", "waveCap", "defend"} & found.keys()


@pytest.mark.parametrize(
    ("pin", "pinned"),
    [
        ("supply_margin", {"supplyMargin"}),
        ("waves.at", {"waves[0].at", "waves[1].at"}),
        ("waves[1]", {"waves[1].at", "waves[1].size"}),
        ("gather.ore", {"gather.ore"}),
    ],
)
def test_a_pin_takes_a_field_out_of_the_search(pin, pinned):
    assert ranges().keys() - ranges([pin]).keys() == pinned


def test_a_bound_is_written_as_the_plan_would_write_it():
    found = ranges(bounds=["workers=3:4", "waves[0].at=1:30..2:00", "gather.wood=20%..0.5"])
    assert (found["workers"], found["waves[0].at"]) == ((3, 4), (90, 120))
    assert found["gather.wood"] == (0.2, 0.5)


@pytest.mark.parametrize(
    ("bound", "cause"),
    [
        ("wokers=1..2", "did you mean 'workers'"),
        ("workers=8", "FIELD=LOW..HIGH"),
        ("workers=9..8", "lower end comes first"),
        ("workers=1.5..8", "whole number"),
        ("think=0,5..2", "decimal comma"),
        ("think=0..2", "think must be from 0.2 to 30"),
    ],
)
def test_a_bad_bound_names_its_fault(bound, cause):
    with pytest.raises(RtsaiError, match=cause):
        ranges(bounds=[bound])


def test_with_every_number_pinned_there_is_nothing_to_tune():
    with pytest.raises(RtsaiError, match="nothing is left to tune"):
        ranges(pins=list(ranges()))


@given(st.floats(50, 200), st.floats(205, 260), st.floats(0.3, 0.7), st.floats(0.2, 0.5))
def test_waves_stay_in_order_and_a_pinned_share_stays_put(early, late, ore, wood):
    knobs = knobs_of(PLAN, ["gather.gold"], ["waves.at=50..260"])
    drawn = {"waves[0].at": late, "waves[1].at": early, "gather.ore": ore, "gather.wood": wood}
    values = settled(knobs, [drawn.get(knob.name, knob.value) for knob in knobs])
    plan = plan_from(plain(turned(PLAN, values)))
    assert [wave.at for wave in plan.waves] == [early, late]
    assert plan.gather["gold"] == 0.1
    assert plan.gather["ore"] == pytest.approx(0.9 * ore / (ore + wood), abs=0.006)


def test_a_later_bound_may_narrow_part_of_an_earlier_one_but_not_replace_it():
    bounds = ["waves.size=1..9", "waves[0].size=2..3"]
    assert [ranges(bounds=bounds)[f"waves[{n}].size"] for n in (0, 1)] == [(2, 3), (1, 9)]
    for replacing in (bounds[::-1], ["workers=1..9", "workers=2..3"]):
        with pytest.raises(RtsaiError, match="a later --bound replaces"):
            ranges(bounds=replacing)


def test_a_trees_numbers_are_knobs_and_the_shorthands_are_not():
    tree = [{"want": {"worker": 8}}, {"use": "Gather", "with": {"shares": {"ore": 60, "wood": 40}}}]
    plan = plan_from({"id": "own", "name": "Own", "think": 1, "tree": {"each": tree}})
    assert {knob.name: knob.value for knob in knobs_of(plan)} == {
        "think": 1,
        "tree.each[0].want.worker": 8,
        "tree.each[1].with.shares.ore": 0.6,
        "tree.each[1].with.shares.wood": 0.4,
    }


def test_a_plan_with_no_waves_has_no_schedule_to_tune():
    plan = plan_from({"id": "mine", "extends": "expert"})
    assert not {"every", "growth"} & {knob.name for knob in knobs_of(plan)}
