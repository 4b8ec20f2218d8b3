import json
from itertools import islice
from pathlib import Path

import pytest

from rtsai.core.saves import digest
from rtsai.grid import load_bestiary
from rtsai.grid.nodes import percent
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


def test_only_the_impossible_is_0_percent_and_only_the_certain_is_100():
    chances = (0, 0.0001, 0.01, 0.5, 0.99, 0.9999, 1)
    assert [*map(percent, chances)] == ["0%", "<1%", "1%", "50%", "99%", ">99%", "100%"]


@pytest.mark.slow
def test_the_report_gives_small_chances_hp_and_mp_by_keys_alone(
    tmp_path, open_page, page_data, writing, tab_to, hidden_action
):
    grid.run(report=tmp_path / "battle.html")
    steps = page_data(tmp_path / "battle.html")["steps"]
    slim = next(n for n, step in enumerate(steps) if any(aim[2] == "<1%" for aim in step["aims"]))
    page = open_page(tmp_path / "battle.html", fragment=f"#t={slim - 1}")
    tab_to(page, "#log button")
    page.keyboard.press("ArrowDown")
    assert page.inner_text("#deed") == steps[slim]["text"]
    texts = {each["text"] for each in writing(page, "#board")}
    assert "<1%" in texts and "0%" not in texts
    actor = next(each for each in steps[slim]["board"] if each["id"] == steps[slim]["battler"])
    figures = actor["type"][:2].capitalize() + "\t{id}\t{hp:g}/{maxHp:g}\t{mp:g}/{maxMp:g}".format(
        **actor
    )
    assert page.inner_text("#battlers .acting") == figures
    assert "wall" in page.inner_text(".board .legend")
    assert hidden_action(page, range(0, len(steps), 4)) == []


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


@pytest.mark.slow
def test_the_board_is_readable_on_a_phone_and_no_two_goblins_look_alike(
    tmp_path, open_page, writing
):
    names = ["Goblin", "Goblin archer", "Goblin axeman", "Goblin"]
    enemies = [
        {"id": f"g{n}", "name": name, "actions": [{"skill": "hit"}]} for n, name in enumerate(names)
    ]
    (tmp_path / "goblins.yaml").write_text(repr({"skills": {"hit": {}}, "enemies": enemies}))
    grid.run(tmp_path / "goblins.yaml", 0, tmp_path / "battle.html")
    page = open_page(tmp_path / "battle.html")
    page.set_viewport_size({"width": 390, "height": 800})
    marks = ["Go", "Ga", "G2", "G3"]
    assert page.locator("#battlers th").all_inner_texts() == marks * 2
    assert set(marks) <= {each["text"] for each in writing(page, "#board")}
    assert page.locator("#board").bounding_box()["width"] > 320
    assert page.evaluate("document.body.scrollWidth") <= 390
