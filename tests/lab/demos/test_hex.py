import json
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
    assert game.ai.missions(MARKUP)[1].state in page.text_content("#units [aria-selected=true]")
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
