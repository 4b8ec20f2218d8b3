import json
from itertools import combinations
from pathlib import Path
from typing import get_args

import pytest

from rtsai.core.files import shipped
from rtsai.core.located import DocumentError
from rtsai.hosts.demos.roles.document import Verb, load_town
from rtsai.hosts.demos.roles.story import Story
from rtsai.lab.demos import roles, roles_log

CAST = Path(__file__).parents[2] / "samples" / "cast-1.yaml"
CHOSEN = "#readout [aria-pressed=true]"


@pytest.fixture(scope="module")
def result():
    return roles.run(seed=1)


def test_every_role_shows_what_it_does(result):
    story = roles.account(result)
    for line in (
        "shopkeeper loses the call",
        "shopkeeper gets through to the police, and names player",
        "banker is alarmed by minder's alert",
        "banker hides",
        "clerk arrives at office",
        "envoy follows player",
        "captive follows player",
        "smuggler arrives at rank",
        "ace finishes the race ring",
    ):
        assert line in story
    assert "stroller is alarmed" not in story


def test_the_log_says_what_becomes_of_people_after_what_caused_it(result):
    lines = iter(event["text"] for event in result["events"])
    for line in (
        "player fires a tranquilizer dart at stroller",
        "stroller falls asleep",
        "player shoots courier",
        "courier dies",
        "shopkeeper is alarmed by a shot",
        "captive is untied by player, and is free",
        "player tries the door of the nearest car",
        "captive gets into player's car",
        "captive gets out of player's car",
    ):
        assert line in lines


def test_every_verb_of_a_script_has_its_words():
    assert set(roles_log._CUES) == set(get_args(Verb))


def test_a_line_of_the_script_that_comes_to_nothing_says_why(tmp_path):
    town = shipped("roles", "town.yaml").read_text().partition("script:")[0]
    script = ["drive docks", "leave", "enter", "untie captive", "drag van", "drag van"]
    script += ["shoot smuggler", "flee smuggler"]
    town = town.replace('"2:30"', "1") + f"script: {[f'0:00 {line}' for line in script]}"
    (tmp_path / "town.yaml").write_text(town)
    events = roles.run(tmp_path / "town.yaml")["events"]
    assert [event["text"] for event in events if event["event"] == "script"] == [
        "player cannot drive to docks: not in a car",
        "player cannot get out: not in a car",
        "player cannot get into a car: the nearest is 49 m away",
        "player cannot untie captive: 99 m away",
        "player drags van from the wheel",
        "player cannot drag van out: van is not at the wheel",
        "player shoots smuggler",
        "smuggler cannot flee: smuggler is in no state to drive",
    ]


def test_the_town_saved_and_resumed_again_and_again_ends_with_the_same_hash(result):
    plan = load_town()
    story = Story(plan, seed=1)
    for until in (3, 11.05, 16, 20, 54.5, 68, 80, 100, plan.seconds):
        saved = json.dumps(story.save(), sort_keys=True)
        story = Story(plan, seed=1)
        story.load(json.loads(saved))
        while story.town.time() < until:
            story.step()
    assert story.hash() == result["hash"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("script: [0:01 aim cok]", r"20:10: script\[0\]: unknown NPC 'cok'; did you mean 'cook'"),
        ("script: [0:01 aim cook]", "needs a `player`"),
        ("script: [0:01 dance]", "must be one of walk, run"),
        ("script: [0:09 race derby, 0:01 flee carter]", "is earlier than the line before it"),
        ("  - {id: spy, role: driver, at: mill, follow: cater}\nseconds: 9", "person 'cater'"),
    ],
)
def test_a_bad_town_gets_a_located_error(tmp_path, more, message):
    path = tmp_path / "town.yaml"
    path.write_text(CAST.read_text() + more)
    with pytest.raises(DocumentError, match=message):
        roles.check(path)


def test_a_cast_for_another_game_may_name_people_and_cars_that_the_demo_lacks(tmp_path):
    path = tmp_path / "cast.yaml"
    path.write_text(CAST.read_text() + "  - {id: spy, role: driver, at: mill, follow: limousine}")
    assert roles.check(path)[0]["npcs"][-1]["follow"] == "limousine"
    assert roles.tree(path).children[-1].name == "spy, driver"
    with pytest.raises(DocumentError, match="unknown person 'limousine'"):
        roles.run(path)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("roles") / "town.html"
    roles.run(report=path)
    return path


@pytest.mark.slow
def test_the_report_shows_the_map_the_read_out_and_a_tree_over_time(report, open_page):
    for scheme in ("light", "dark"):
        page = open_page(report, scheme)
        start = page.locator("#map").screenshot()
        page.click("#log >> text=banker hides")
        assert page.inner_text("#readout tr:has-text('banker')").split() == [
            *("banker", "target", "cowering", "yes", "yes", "yes")
        ]
        assert "banker, target" in page.inner_text("#tree")
        assert "20 s to go" in page.inner_text("#tree")
        assert page.locator("#map").screenshot() != start
        page.click("#readout >> text=envoy")
        page.keyboard.press("End")
        assert "2 m behind player" in page.inner_text("#tree")


@pytest.mark.slow
def test_a_designers_names_stay_text_in_the_report(tmp_path, open_page):
    file = tmp_path / "town.yaml"
    file.write_text(CAST.read_text().replace("id: maid", 'id: "<img src=x>{0}"') + "seconds: 20")
    roles.run(file, report=tmp_path / "town.html")
    assert "<img src=x>{0}" in open_page(tmp_path / "town.html").inner_text("#readout")


@pytest.mark.slow
def test_a_line_of_the_log_selects_itself_and_its_npc(report, open_page, tab_to, hidden_action):
    page = open_page(report)
    page.click("#log >> text=player shoots courier")
    for line, npc in [
        ("player shoots courier", "courier"),
        ("smuggler is ordered to flee", "smuggler"),
        ("courier dies", "courier"),
    ]:
        assert page.inner_text("#log [aria-pressed=true]") == f"0:11{line}"
        assert page.inner_text(CHOSEN) == npc
        page.keyboard.press("ArrowDown")
    assert "dead" in page.inner_text("#readout tr:has-text('courier')")

    tab_to(page, "#readout button")
    for _ in range(8):
        page.keyboard.press("ArrowDown")
    assert page.inner_text(CHOSEN) == "bus"
    assert hidden_action(page, range(1, 150, 10)) == []


@pytest.mark.slow
def test_the_panels_show_what_a_clicked_line_has_done_and_space_still_plays(report, open_page):
    page = open_page(report)
    for line, npc, shown, node in [
        ("stroller falls asleep", "stroller", "asleep", "down"),
        ("player aims at shopkeeper", "shopkeeper", "hands up", "held"),
        ("captive gets into player's car", "captive", "player's car", "in player's car"),
    ]:
        page.click(f"#log >> text={line}")
        assert page.inner_text("#log [aria-pressed=true]").endswith(line)
        assert shown in page.inner_text(f"#readout tr:has-text('{npc}')")
        assert page.locator(".node[data-status=success]", has_text=node).count()
    page.click("#readout >> text=envoy")
    for label in ("Pause", "Play"):
        page.keyboard.press("Space")
        assert (page.get_attribute("#play", "aria-label"), page.inner_text(CHOSEN)) == (
            label,
            "envoy",
        )


@pytest.mark.slow
def test_names_keep_clear_of_each_other_and_select_their_owners(report, open_page, writing):
    page, town = open_page(report), load_town()
    for time in (0, 12, 28, 58, 80):
        page.fill("#scrubber", str(time))
        texts = writing(page, "#map")
        names = {each["text"].split(",")[0]: each for each in texts}
        assert names.keys() == {*town.places, *(npc.id for npc in town.npcs), "player"}
        for a, b in combinations(texts, 2):
            apart = abs(a["x"] - b["x"]) >= (a["width"] + b["width"]) / 2
            assert apart or abs(a["y"] - b["y"]) >= 10, (time, a, b)

    for rider in ("captive", "player", "envoy"):
        page.click("#map", position={axis: names[rider][axis] for axis in "xy"})
        assert page.inner_text(CHOSEN) == rider
    car, chosen = {"x": names["envoy"]["x"], "y": names["envoy"]["y"] + 12}, []
    for _ in range(3):
        page.click("#map", position=car)
        chosen.append(page.inner_text(CHOSEN))
    assert chosen == ["captive", "player", "envoy"]
