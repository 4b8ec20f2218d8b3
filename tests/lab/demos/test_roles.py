import json
from pathlib import Path

import pytest

from rtsai.core.located import DocumentError
from rtsai.hosts.demos.roles.document import load_town
from rtsai.hosts.demos.roles.story import Story
from rtsai.lab.demos import roles

CAST = Path(__file__).parents[2] / "samples" / "cast-1.yaml"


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


@pytest.mark.slow
def test_the_report_shows_the_map_the_read_out_and_a_tree_over_time(tmp_path, open_page):
    roles.run(report=tmp_path / "town.html")
    for scheme in ("light", "dark"):
        page = open_page(tmp_path / "town.html", scheme)
        start = page.locator("#map").screenshot()
        page.click("#log >> text=banker hides")
        assert page.inner_text("#readout tr:has-text('banker')").split() == [
            *("banker", "target", "yes", "yes", "yes")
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
