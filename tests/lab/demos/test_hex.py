import json
from itertools import pairwise
from pathlib import Path

import pytest
from py_trees.display import dot_tree
from rtsai.trees.missions import create_root

from rtsai.core.drawing import text_tree
from rtsai.hosts.demos.missions import HexGame, load_scenario
from rtsai.lab.demos import hex as demo
from rtsai.lab.documents.kinds import kind_of
from rtsai.missions.board import State

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "tests/samples/hex-scenario-1.yaml"
FOLLOWED = "#units tr:has([aria-pressed=true])"
MARKUP = "<img src=x onerror=alert(1)>{0}"
POINT_EVERYWHERE = """() => {
  const map = document.querySelector("#map"), box = map.getBoundingClientRect(), told = [];
  for (let clientX = box.left; clientX < box.right; clientX += 20) {
    for (let clientY = box.top; clientY < box.bottom; clientY += 20) {
      map.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
      const match = document.querySelector("#pointed").textContent.match(/^(.*]) (.*)/);
      if (match) told.push(match.slice(1));
    }
  }
  return told;
}"""


def test_a_run_gives_the_winner_a_hash_and_events_with_hexes_for_places():
    result = json.loads(json.dumps(demo.run(SAMPLE, 0, None)))
    assert result == demo.run(SAMPLE, 0, None)
    assert result["hash"] != demo.run(SAMPLE, 1, None)["hash"]
    last = [event for event in result["events"] if event["event"] == "hex.capture"][-1]
    assert (last["kind"], last["area"], last["faction"]) == ("capital", [9, 1], result["winner"])
    assert demo.account(result).endswith(f"west holds every capital in turn {result['turns']}.")


def test_writing_a_report_does_not_change_the_game(tmp_path, page_data):
    result = demo.run(SAMPLE, 0, tmp_path / "hex.html")
    assert result == demo.run(SAMPLE, 0, None)
    turns = page_data(tmp_path / "hex.html")["turns"]
    assert len(turns) == result["turns"]
    west = turns[0]["views"][0]
    assert (west["ages"][0], west["ages"][9], west["contacts"]) == (0, None, [])


@pytest.mark.parametrize("file", sorted(ROOT.glob("plans/hex/*.yaml")), ids=lambda file: file.name)
def test_the_shipped_documents_are_recognised_and_valid(file):
    assert kind_of(file) == "hex"
    assert demo.check(file)[1] == []


@pytest.mark.parametrize("text", ["turns: 30", "rules: {sight: 3}"])
def test_a_scenario_that_changes_one_thing_is_recognised(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text)
    assert kind_of(tmp_path / "mine.yaml") == "hex"


def test_priorities_for_another_game_may_name_its_own_units(tmp_path):
    (tmp_path / "p.yaml").write_text("priorities: {army: {tank: 2}}")
    assert demo.check(tmp_path / "p.yaml") == ({"priorities": {"army": {"tank": 2}}}, [])


def test_the_picture_of_the_trees_follows_the_priorities(tmp_path):
    usual = text_tree(demo.tree(None))
    assert all(f"Become {state}" in usual for state in State)
    (tmp_path / "p.yaml").write_text("priorities: {support: no, capitalDefence: no}")
    lesser = text_tree(demo.tree(tmp_path / "p.yaml"))
    for name in ("Call for support", "Capital first", "Recall everyone"):
        assert name in usual
        assert name not in lesser


@pytest.mark.parametrize(("part", "key"), [("unit", "/offer"), ("faction", "/routes")])
def test_the_factory_gives_py_trees_a_tree_with_its_keys(part, key):
    assert key in dot_tree(create_root(part=part), with_blackboard_variables=True).to_string()


@pytest.mark.slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_shows_a_factions_map_a_units_tree_and_its_reach(tmp_path, open_page, scheme):
    file = tmp_path / "s.yaml"
    file.write_text(SAMPLE.read_text().replace("id: west", f"id: '{MARKUP}'"))
    demo.run(file, 0, tmp_path / "hex.html")
    game, reach = HexGame(load_scenario(file)), {}
    game.play_turn(lambda faction: reach.setdefault(faction, game.ai.turns_to_reach(MARKUP, 1)))
    page = open_page(tmp_path / "hex.html", scheme)

    page.click("#views button >> nth=1")
    assert page.text_content("#whose") == f"The map as {MARKUP} knows it"
    page.click("#units tr:has-text('infantry 1')")
    assert game.ai.missions(MARKUP)[1].state in page.text_content(FOLLOWED)
    assert page.text_content("#tree .node .name") == "unit 1"

    told = dict(page.evaluate(POINT_EVERYWHERE))
    assert told["[9, 1]"] == "unexplored"
    assert len(reach[MARKUP]) > 10
    for area, turns in reach[MARKUP].items():
        assert told[game.world.name(area)].endswith(f"turns to reach: {turns}")

    before = page.locator("#map").screenshot()
    page.keyboard.press("End")
    assert page.locator("#map").screenshot() != before
    assert "IDLE to" in page.text_content("#story")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The first 24 turns of the usual game."""
    folder = tmp_path_factory.mktemp("hex")
    (folder / "short.yaml").write_text("turns: 24")
    demo.run(folder / "short.yaml", 0, folder / "hex.html")
    return folder / "hex.html"


def test_every_unit_that_leaves_the_map_has_its_death_in_its_story(report, page_data):
    data = page_data(report)
    deaths = {line["destroyed"]: line for line in data["story"] if "destroyed" in line}
    assert deaths[1]["turn"] == 7
    assert all(unit in line["units"] for unit, line in deaths.items())
    for turn, scene in enumerate(data["turns"], 1):
        raised = {unit["id"] for unit in data["units"].values() if unit["since"] <= turn}
        dead = {unit for unit, line in deaths.items() if line["turn"] <= turn}
        assert {unit["id"] for unit in scene["units"]} == raised - dead


def test_all_the_strength_that_a_unit_loses_is_in_its_story(report, page_data):
    data = page_data(report)
    wounds = {(line.get("wounded"), line["turn"]) for line in data["story"]}
    hurt = {
        (unit["id"], turn)
        for turn, (before, after) in enumerate(pairwise(data["turns"]), 2)
        for unit in after["units"]
        if any(u["id"] == unit["id"] and u["strength"] > unit["strength"] for u in before["units"])
    }
    assert hurt and hurt <= wounds


def test_a_unit_that_stood_fast_is_where_it_stood_unless_its_story_says_why(report, page_data):
    data, moved = page_data(report), set()
    for unit, log in data["trees"].items():
        (node,) = (n for n in log["nodes"] if n["shape"]["values"][0][0] == "Stand fast")
        states = dict(zip(*node["state"].values(), strict=True))
        state = None
        for turn, (before, after) in enumerate(pairwise(data["turns"]), 2):
            state = states.get(turn, state)
            at = [u["at"] for u in before["units"] + after["units"] if u["id"] == int(unit)]
            if state and state[0] == "success" and len(set(at)) == 2:
                moved.add((int(unit), turn))
    assert (12, 23) in moved
    assert moved <= {(line.get("displaced"), line["turn"]) for line in data["story"]}


@pytest.mark.slow
def test_a_followed_unit_has_a_tree_only_while_it_lives(report, open_page, hidden_action):
    page = open_page(report)
    page.click("#units >> text='infantry 1'")
    assert hidden_action(page, range(1, 8)) == []
    assert "unit 22 destroys unit 1" in page.inner_text("#befell")
    assert "strikes" in page.inner_text("#tree")
    assert "wounds unit 1 at" in page.inner_text("#story")
    captions = [page.text_content(f"{card} h2") for card in (".board", "#tree")]
    assert captions == ["The whole map, at the end of turn 7", "infantry 1, as it moved in turn 7"]
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#tree .nodes").startswith("It was destroyed in turn 7")
    assert page.inner_text("#story li >> nth=0").startswith("turn 7: unit 22 destroys unit 1")
    assert page.inner_text(FOLLOWED).split()[:3] == ["infantry", "1", "destroyed"]

    page.click("#units >> text='cavalry 27'")
    page.keyboard.press("Home")
    assert page.inner_text("#tree .nodes").startswith("It is not raised until turn")


@pytest.mark.slow
def test_the_map_has_rulers_and_follows_a_unit_by_mouse_or_keys(report, open_page, writing, tab_to):
    page = open_page(report, "dark", "#t=23")
    tab_to(page, "#map")
    for key in ["ArrowRight"] * 18 + ["ArrowDown"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    assert page.inner_text("#pointed").startswith("[18, 6] forest · infantry 12 of p2")
    assert "infantry 12 swaps with cavalry 34, from [17, 5] to [18, 6]" in page.inner_text("#tree")
    tab_to(page, "#units button")
    page.keyboard.press("ArrowUp")
    assert page.text_content("#story-title") == "infantry 9 so far"

    texts = writing(page, "#map")
    column = min((each for each in texts if each["text"] == "11"), key=lambda each: each["y"])
    row = min((each for each in texts if each["text"] == "8"), key=lambda each: each["x"])
    page.click("#map", position={"x": column["x"], "y": row["y"]})
    assert page.inner_text("#pointed") == "[11, 8] plain"
    assert page.text_content("#story-title") == "infantry 9 so far"
