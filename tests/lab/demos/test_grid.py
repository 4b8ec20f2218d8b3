import json
from itertools import islice
from pathlib import Path

import pytest

from rtsai.core.saves import digest
from rtsai.grid import load_bestiary
from rtsai.lab.demos import grid

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize("turns", [1, 17, 40])
def test_a_battle_saved_and_resumed_ends_with_the_same_hash(turns):
    first, second = grid.Demo(load_bestiary(), seed=3), grid.Demo(load_bestiary(), seed=99)
    for battler in islice(first.world.turns(), turns):
        first.ai.play_turn(battler)
    second.load(json.loads(json.dumps(first.save(), sort_keys=True)))
    for battler in second.world.turns():
        second.ai.play_turn(battler)
    assert digest(second.save()) == grid.run(seed=3)["hash"] != grid.run(seed=4)["hash"]


def test_the_battle_has_melee_ranged_area_and_healing_skills_and_a_winner():
    result = grid.run()
    assert {"slash", "shoot", "fireball", "mend"} <= {e.get("skill") for e in result["events"]}
    assert f"{result['winner']} wins in turn" in grid.account(result).splitlines()[-1]


def test_an_rpg_maker_file_can_fight():
    result = grid.run(SAMPLES / "rpgmaker" / "Enemies.json")
    assert result["weights"] == "rpgmaker" and result["winner"]
    assert "Bog Newt uses Mire Bolt" in grid.account(result)


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_report_shows_what_was_filtered_out_the_odds_and_the_draw(tmp_path, open_page, scheme):
    file, report = tmp_path / "newts.yaml", tmp_path / "battle.html"
    file.write_text((SAMPLES / "bestiary-1.yaml").read_text().replace("Acid spit", "<b>spit"))
    events = grid.run(file, 0, report)["events"]
    index, event = next(pair for pair in enumerate(events) if pair[1].get("skill") == "spit")
    page = open_page(report, scheme)
    page.locator("#log button").nth(index).click()
    assert page.inner_text("#deed") == event["text"]
    assert page.inner_text("#odds .drawn").split("\t") == ["<b>spit", "4", "1 = 100%", "drawn"]
    assert "out: no opponent in range" in page.inner_text("#odds")
    assert page.inner_text("#draw") == f"The roll was {event['roll']:.3f}."
    assert "draw an action" in page.inner_text("#tree")
    board = page.locator("#board").screenshot()
    page.keyboard.press("End")
    assert page.text_content("#turn") == "The end"
    assert page.locator("#board").screenshot() != board
