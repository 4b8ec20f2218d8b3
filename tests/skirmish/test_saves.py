import json
import re
from pathlib import Path

import pytest

from rtsai import RtsAi, SaveError, skirmish
from rtsai.core.saves import digest
from rtsai.skirmish.saves import SHARED

BUSY = {
    "workers": 6,
    "supplyMargin": 3,
    "gather": {"ore": 0.6, "wood": 0.4},
    "build": ["barracks", "forge"],
    "army": [{"unit": "soldier", "weight": 1}],
    "waves": [{"at": 5, "size": 2}],
    "every": 20,
    "defend": True,
    "think": 2,
}


def through_json(data):
    return json.loads(json.dumps(data, sort_keys=True))


@pytest.mark.parametrize("moment", [0, 2.25, 7, 13.25, 41])
def test_a_game_saved_in_mid_wave_or_construction_gives_the_same_orders(match, plan, moment):
    def play(interrupted):
        game = match(**BUSY, soldiers=2, stock=400, fog=True)
        game.attack("p2", [game.spawn("p2", "soldier", 4, 3)], game.hq.id)
        game.play(moment)
        if interrupted:
            saved = through_json(game.ai.save())
            game.attach(RtsAi(game, [plan(**BUSY)])).load(saved)
        return game.play(70).log, game.ai.save()

    assert play(interrupted=True) == play(interrupted=False)


def test_a_save_holds_a_hit_that_is_not_yet_answered_and_the_chosen_plan(match):
    def staged():
        return match(others=[{"id": "wary", "defend": True}], soldiers=1).play(0.5)

    first, second = staged(), staged()
    first.ai.set_plan("p1", "wary")
    first.strike(first.hq.id)
    second.ai.load(through_json(first.ai.save()))
    assert [event["at"] for event in second.play(2).events["defend"]] == [1]


def test_a_save_outlives_a_json_that_makes_every_number_a_float(match):
    ai = match(**BUSY).play(9).ai
    saved = ai.save()
    ai.load(json.loads(json.dumps(saved), parse_int=float))
    assert ai.save() == saved


def test_a_listener_may_save_but_a_hook_may_not(match, caplog):
    game, saves = match(**BUSY, stock=1000), []
    game.ai.hook("ai.build", lambda payload: saves.append(game.ai.save()))
    game.ai.on("rts.ai.build", lambda event: saves.append(game.ai.save()))
    game.play(4.25)
    assert saves == [game.ai.save()]
    assert "cannot save or load in mid-think" in caplog.text


def test_any_seed_can_be_saved(match):
    ai = match(seed=2**128).play(1).ai
    ai.load(through_json(saved := ai.save()))
    assert ai.save() == saved


def test_a_plan_edited_since_the_save_is_applied_afresh_with_a_warning(match, plan):
    game = match(build=["barracks"], stock=1000, gather={"ore": 0.5, "wood": 0.5}).play(5)
    saved = game.ai.save()
    edited = plan(build=["forge", "barracks"], gather={"ore": 0.5, "wood": 0.5})
    game.attach(RtsAi(game, [edited])).load(saved)
    assert game.play(50).built() == ["barracks", "forge"]
    assert game.ai.warnings == ["plan 'quiet' has been edited since the save; applying it afresh"]


def test_a_change_of_the_first_item_counts_as_an_edit(match):
    saved = match(gather={"ore": 0.5, "wood": 0.5}).ai.save()
    ai = match(gather={"wood": 0.5, "ore": 0.5}).ai
    ai.load(saved)
    assert "has been edited" in ai.warnings[0]


def resealed(save, **changes):
    save["state"]["factions"]["p1"] |= changes
    return save | {"checksum": digest(save["state"]), "exact": "{}"}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda save: None, "not a skirmish save"),
        (lambda save: save | {"kind": ["skirmish"]}, "names no kind"),
        (lambda save: save | {"kind": "x" * 9999}, r"a 'x{40}\.\.\.' save"),
        (lambda save: save | {"format": 4}, "newer format 4"),
        (lambda save: save | {"state": {}}, "damaged"),
        (lambda save: save["state"]["factions"]["p1"].update(formed=3) or save, "checksum"),
        (lambda save: resealed(save, formed="x"), "formed: must be a whole number"),
        (lambda save: resealed(save, shared={"Books": 3}), r"shared\.Books: must be a mapping"),
        (lambda save: resealed(save, plan="gone"), "no longer has: 'gone'"),
        (lambda save: resealed(save, chosen="gone"), "no longer has: 'gone'"),
    ],
)
def test_a_bad_save_is_refused_with_the_cause_and_changes_nothing(match, spoil, cause):
    game = match(**BUSY).play(3)
    spoiled = spoil(game.ai.save())
    before = game.play(9).ai.save()
    with pytest.raises(SaveError, match=cause):
        game.ai.load(spoiled)
    assert game.ai.save() == before


@pytest.mark.parametrize("memory", [3, {"behind": -1}, {"mostOwned": {"x": 1}}, {"built": "x"}])
def test_a_node_whose_memory_makes_no_sense_starts_afresh(match, memory):
    game = match(**BUSY, rebuild=True, stock=1000).play(3)
    save = game.ai.save()
    slots = save["state"]["factions"]["p1"]["memories"]
    game.ai.load(resealed(save, memories=dict.fromkeys(slots, memory)))
    assert "Rebuild 0" in slots
    assert (game.play(60).count("barracks"), game.count("forge")) == (1, 1)


def test_every_shared_record_is_checked_at_a_load():
    sources = "".join(f.read_text("utf-8") for f in Path(skirmish.__file__).parent.rglob("*.py"))
    assert set(re.findall(r"\.record\(([A-Z]\w+)\)", sources)) == SHARED.keys()
