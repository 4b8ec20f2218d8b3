"""Layers: what they do to a plan, and every way of naming one in a match."""

import json

import pytest

from rtsai import DocumentError, RtsAi, RtsaiError, SaveError, layer_from, load_plans
from rtsai.hosts.game import Seat
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import digest_of
from rtsai.skirmish.plan.mods import mod_from
from rtsai.skirmish.plan.variants import VariedPlans

BASE = """
id: base
name: Base
think: 1
workers: 9
supplyMargin: 3
build: [barracks, {type: house, keep: 2}]
army: [{unit: soldier, weight: 1}]
waves: [{at: 2:00, size: 3}, {at: 3:00, size: 1}]
every: 60
growth: 2
defend: true
"""
HASTY = """
id: hasty
layer: true
scale: {workers: 50%, waves.at: 0.5}
add: {build: [range]}
defend: false
"""
HALF = {"id": "half", "scale": {"workers": 0.5}}


@pytest.fixture
def load(tmp_path):
    def load(*documents):
        (tmp_path / "p.yaml").write_text("\n---\n".join([BASE, HASTY, *documents]))
        return {each.id: each for each in load_plans(tmp_path / "p.yaml")}

    return load


@pytest.mark.parametrize("extends", ["[base, hasty]", "base+hasty", "base + hasty", "[base+hasty]"])
def test_a_layer_scales_adds_and_replaces(load, extends):
    plan = load(f"id: p\nextends: {extends}")["p"]
    assert (plan.workers, plan.defend, plan.title) == (5, False, "p")
    assert [(wave.at, wave.size) for wave in plan.waves] == [(60, 3), (90, 1)]
    assert [step.type for step in plan.build] == ["barracks", "house", "range"]


def test_the_result_is_the_plan_that_could_have_been_written_out(load):
    layered = load("{id: p, extends: base, scale: {Workers: 2}}")["p"]
    assert digest_of(layered) == digest_of(load("{id: p, extends: base, workers: 18}")["p"])


def test_layers_apply_in_order_and_the_plans_own_fields_come_last(load):
    plans = load(
        "{id: twenty, layer: true, workers: 20}",
        "{id: both, layer: true, extends: [twenty, hasty]}",
        "{id: a, extends: base+twenty+hasty}",
        "{id: b, extends: base+hasty+twenty}",
        "{id: c, extends: base+both+hasty}",
        "{id: d, extends: base+hasty, workers: 7}",
    )
    assert [plans[id].workers for id in "abcd"] == [10, 20, 5, 7]


def test_a_scaled_number_stays_within_its_range_and_a_default_is_scaled_too(load):
    scale = "{think: 0.01, waves.size: 0.1, build.count: 2, guard.ratio: 2, builders: 3}"
    plan = load(f"{{id: p, extends: base, guard: {{}}, builders: {{house: 1}}, scale: {scale}}}")[
        "p"
    ]
    assert (plan.think, [wave.size for wave in plan.waves]) == (0.2, [1, 1])
    assert [(step.count, step.keep) for step in plan.build] == [(2, None), (1, 2)]
    assert (plan.guard.ratio, plan.builders) == (4, {"house": 3})


def test_adding_joins_mappings_and_lists_in_any_of_their_spellings(load):
    plan = load(
        "{id: a, extends: base, targets: worker, builders: {house: 2}, tactics: false}",
        "{id: p, extends: a, add: {targets: hq, builders: {range: 3}, tactics: kite}}",
    )["p"]
    assert (plan.targets, plan.builders) == (("worker", "hq"), {"house": 2, "range": 3})
    assert plan.tactics == ("kite",)


def test_a_layer_reaches_the_openings_that_set_its_fields(load):
    openings = "[{name: boom, set: {workers: 20, build: [house]}}, {name: plain}]"
    plans = load(f"{{id: a, extends: base, openings: {openings}}}", "{id: p, extends: a+hasty}")
    _, boom, plain = VariedPlans(plans["p"]).values()
    assert (boom.workers, [step.type for step in boom.build]) == (10, ["house", "range"])
    assert (plain.workers, len(plain.build)) == (5, 3)


def test_an_id_with_a_plus_in_it_comes_first(load):
    plans = load("{id: base+hasty, extends: base, workers: 1}", "{id: p, extends: base+hasty}")
    assert plans["p"].workers == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{id: a, layer: true, extends: b}\n---\n{id: b, layer: true, extends: a}", "a -> b -> a"),
        ("{id: a, layer: true, extends: [a]}", "in a circle"),
        ("{id: a, layer: true, extends: base}", "a layer can extend only layers"),
        ("{id: a, extends: base+hastey}", "unknown plan 'hastey'; did you mean 'hasty'"),
        ("{id: a, extends: hasty}", "think: is missing"),
        ("{id: a, extends: {base: 1}}", "extends: must be a list"),
        ("{layer: true, defend: no}", "id: is missing"),
        ("{id: a, layer: maybe}", "layer: must be true or false"),
        ("{id: a, layer: true, wrokers: 1}", "unknown key 'wrokers'; did you mean 'workers'"),
        ("{id: a, layer: true, workers: -1}", "workers: must be from 0"),
        ("{id: a, layer: true, scale: {waves.sise: 2}}", "did you mean 'size'"),
        ("{id: a, layer: true, scale: {waves: 2}}", "name one of at, size"),
        ("{id: a, layer: true, scale: {defend: 2}}", "scale.defend: is not a number"),
        ("{id: a, layer: true, scale: {workers: '0,5'}}", "decimal comma"),
        ("{id: a, layer: true, scale: {workers: -1}}", "must be from 0 to 1000"),
        ("{id: a, layer: true, add: {workers: 2}}", "add.workers: nothing can be added"),
        ("{id: a, layer: true, add: {build: forge}}", "add.build: must be a list"),
        ("{id: a, extends: base, add: {waves: [{at: 1, size: 1}]}}", "times must increase"),
        ("{id: a, extends: base, workers: -5, scale: {workers: 2}}", "workers: must be from 0"),
        ("{id: a, extends: base, openings: [{name: o, layer: true}]}", "only a stance"),
        ("{id: a, extends: base, stances: [{name: s, scale: {think: 2}}]}", "cannot change this"),
        ("{id: a, extends: base" + "+hasty" * 40 + "}", "past the limit of 32"),
    ],
)
def test_a_fault_is_named_at_its_line(load, text, message):
    with pytest.raises(DocumentError, match=rf"p.yaml:\d+:\d+: .*{message}"):
        load(text)


def test_layers_that_each_double_the_last_are_refused_at_once(load):
    doubling = (f"{{id: l{n + 1}, layer: true, extends: [l{n}, l{n}]}}" for n in range(30))
    with pytest.raises(DocumentError, match="past the limit of 32"):
        load("{id: l0, layer: true, add: {build: [house]}}", *doubling)


def test_a_scale_that_finds_no_number_is_warned_of(load, stage):
    plan = load("id: p\nextends: base\nscale:\n  armyCap: 0.5\n  workers: 2")["p"]
    [warning] = [w for w in check_plan(plan, stage().catalogue())[1] if w.path == ("scale",)]
    assert warning.message == "scales nothing: p has no armyCap"


def test_a_stance_that_is_a_layer_keeps_the_opening_and_any_other_replaces_it(match):
    def workers_at_last(**stance):
        opening = {"name": "boom", "set": {"workers": 12}}
        stance |= {"name": "thrift", "when": "time >= 1", "scale": {"workers": 0.5}}
        game = match(stock=5000, workers=10, openings=[opening], stances=[stance])
        game.ai.load(game.play(5).ai.save())
        return game.play(100).count("worker"), game.events["variant"][-1]["name"]

    assert workers_at_last(layer=True) == (6, "boom+thrift")
    assert workers_at_last() == (5, "thrift")


def test_what_a_stance_adds_is_in_the_games_spelling(match):
    game = match(stock=5000, stances=[{"name": "s", "add": {"build": ["Barracks"]}}])
    assert game.play(30).built() == ["barracks"]


@pytest.fixture
def opponent(stage, plan):
    def opponent(seat="quiet", layer=HALF, **options):
        game = stage(seats=(Seat("p1", 1, seat), Seat("p2", 2)))
        return RtsAi(game, [plan(workers=8), layer_from(layer)], **options)

    return opponent


def test_a_seat_a_difficulty_a_mod_and_set_plan_can_each_name_layers(opponent):
    chosen, modded = opponent(), opponent(mods=[mod_from({"difficulty": "quiet+half"})])
    assert chosen.set_plan("p1", "quiet+half")
    for ai in (opponent("quiet+half"), opponent(difficulty="quiet+half"), modded, chosen):
        assert (ai.plan("p1").id, ai.plan("p1").workers) == ("quiet+half", 4)


def test_a_part_that_the_game_lacks_is_sought_among_the_shipped_plans(opponent, stage):
    assert opponent("hard+half").plan("p1").workers == 7
    game = stage(seats=(Seat("p1", 1, "hard"), Seat("p2", 2)))
    assert RtsAi(game, [layer_from(HALF)]).plan("p1").workers == 14


def test_a_name_that_makes_no_plan_changes_nothing_and_says_why(opponent):
    ai = opponent()
    assert not any(ai.set_plan("p1", name) for name in ("half", "quiet+", "+", "half+quiet"))
    assert (misnamed := opponent("quiet+halff")).plan("p1") is None
    assert "unknown layer 'halff'; did you mean 'half'" in misnamed.warnings[-1]


def test_a_difficulty_of_layers_goes_over_each_own_plan_but_not_a_persons_ally(stage, plan, land):
    seats = (
        Seat("p1", 1),
        Seat("p2", 1, "friend"),
        Seat("p3", 2, "warlord"),
        Seat("p4", 2, "friend"),
    )
    game = stage(land(p3=(30, 4), p4=(30, 20)), seats)
    plans = [plan(id="friend", workers=8), plan(id="warlord", workers=20), layer_from(HALF)]
    ai, resumed = RtsAi(game, plans, difficulty="half"), RtsAi(game, plans)
    resumed.load(ai.save())
    for each in (ai, resumed):
        assert [each.plan(f"p{n}").workers for n in (2, 3, 4)] == [8, 10, 4]


def test_a_factor_that_may_be_a_percentage_is_refused(load):
    with pytest.raises(DocumentError, match=r"workers: is ambiguous; write 60% .* or 60\.0"):
        load("{id: p, extends: base, scale: {workers: 60}}")
    assert load("{id: p, extends: base, scale: {workers: 60.0}}")["p"].workers == 540


def test_an_error_that_a_scale_causes_blames_the_scale(load):
    with pytest.raises(DocumentError, match="times must increase") as caught:
        load("id: p\nextends: base\nscale:\n  waves.at: 0")
    assert caught.value.problems[0].place.line == f"{BASE}\n---\n{HASTY}\n---\n".count("\n") + 4


def test_a_save_and_a_reload_keep_the_layers(opponent, plan):
    ai, resumed = opponent(), opponent()
    ai.set_plan("p1", "quiet+half")
    resumed.load(save := json.loads(json.dumps(ai.save())))
    assert (resumed.plan("p1").workers, resumed.warnings) == (4, ai.warnings)
    with pytest.raises(SaveError, match=r"no longer has: 'quiet\+half'"):
        opponent(layer={"id": "other"}).load(save)
    with pytest.raises(RtsaiError, match="unknown layer 'half'"):
        ai.reload([plan()])
    ai.reload([plan(workers=8), layer_from(HALF | {"scale": {"workers": 0.25}})])
    assert ai.plan("p1").workers == 2


def test_a_mod_adds_and_patches_layers_and_its_patches_scale(opponent):
    changes = {
        "add": [{"id": "calm", "layer": True, "think": 5}],
        "patch": [{"id": "quiet", "scale": {"workers": 3}}, {"id": "half", "growth": 7}],
    }
    plan = opponent("quiet+half+calm", mods=[mod_from({"rts_ai_plans": changes})]).plan("p1")
    assert (plan.workers, plan.growth, plan.think) == (12, 7, 5)
