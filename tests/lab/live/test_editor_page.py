"""A designer edits a tree in a real browser, with the mouse and with the keys alone."""

from pathlib import Path

import pytest

from rtsai.core.files import shipped
from rtsai.skirmish.tree.registry import BUILT_IN

pytestmark = pytest.mark.slow

EMPTY = """\
# My first tree.
id: mine
name: Mine      # for now
think: 0.5

tree:
  each: []      # nothing yet
# The end.
"""
BUILT = """\
# My first tree.
id: mine
name: Mine      # for now
think: 0.5

tree:
  each:         # nothing yet
    - {want: {worker: 6}}
    - {use: Gather}
    - {squad: {name: watch, units: {worker: 1}, do: [{hold: [30, 28]}]}}
# The end.
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def row(page, name):
    return page.locator(".node", has=page.locator(".name", has_text=name)).first


def chosen(page, name):
    page.wait_for_selector(f".node.chosen .name:has-text('{name}')")


def test_a_tree_is_built_from_nothing_and_plays_and_is_undone(sit, folder):
    file = Path("mine.yaml")
    file.write_text(EMPTY)
    you = sit("you", "mine.yaml", speed=16)
    page = you.page
    page.keyboard.press("o")

    def add(button, search, row_name, **typed):
        page.click(button)
        page.fill("#editor [type=search]", search)
        page.click(".offers button >> nth=0")
        for label, text in typed.items():
            page.fill(f".adding [name='{label}']", text)
        page.click("#add")
        chosen(page, row_name)

    row(page, "mine").click()
    add("#add-inside", "gather", "Gather")
    add("#add-after", "want", "Want 6 worker", want="worker: 6")
    add("#add-after", "squad", "Squad watch", name="watch", units="worker: 1")
    row(page, "Want").click()
    page.wait_for_selector("#editor [name=want]")
    page.click("[data-way=up]")
    page.wait_for_selector(".node.chosen + .node:has-text('Gather')")
    while not row(page, "Hold").is_visible():
        page.locator(".node:visible [aria-expanded=false]").first.click()
    row(page, "Hold").click()
    page.click("[aria-label='Pick hold on the map']")
    you.see_all()
    you.click(30.1, 27.9)
    chosen(page, "Hold (30, 28)")
    assert file.read_text() == BUILT

    page.focus("#map")
    you.lets_pass(40)
    workers = you.find("worker", "p2")
    assert len(workers) == 6 and sum(worker.order == "gather" for worker in workers) == 5
    assert any(abs(worker.x - 30) + abs(worker.z - 28) < 3 for worker in workers)
    assert row(page, "Hold").get_attribute("data-status") == "running"

    page.click("#undo")
    chosen(page, "Hold (base)")
    for _ in range(4):
        page.keyboard.press("Control+z")
    page.wait_for_selector("#undo[disabled]")
    assert file.read_text() == EMPTY
    assert row(page, "Gather").count() == 0


def test_the_keys_alone_edit_a_watched_plan_pause_at_a_node_and_go_back(sit, folder):
    you = sit("easy", "hard", speed=16)
    page, keys = you.page, you.page.keyboard

    def tab_to(selector, key="Tab"):
        for _ in range(40):
            if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
                return
            keys.press(key)
        pytest.fail(f"{key} does not reach {selector}")

    def choose(name, key="ArrowDown"):
        tab_to(".nodes", "Shift+Tab" if page.is_visible("#editor") else "Tab")
        for _ in range(40):
            keys.press(key)
            if page.inner_text(".node.chosen .name").startswith(name):
                return
        pytest.fail(f"the arrows do not reach {name}")

    tab_to("#side [value=p2]")
    keys.press("Enter")
    page.wait_for_selector(".node .name:text-is('hard')")
    choose("TrainWorkers")
    page.wait_for_selector("#editor [name=workers]")
    assert page.inner_text("#about") == BUILT_IN["TrainWorkers"].about
    tab_to("[name=workers]")
    keys.press("Control+a")
    keys.type("six")
    page.wait_for_selector(".line .error:has-text('must be a whole number')")
    assert not Path("my-hard.yaml").exists()
    keys.press("Control+a")
    keys.type("6")
    keys.press("Enter")
    chosen(page, "TrainWorkers (up to 6)")
    expected = shipped("hard.yaml").read_text().replace("workers: 14 ", "workers: 6  ")
    assert Path("my-hard.yaml").read_text() == expected

    tab_to(".nodes", "Shift+Tab")
    keys.press("Insert")
    page.wait_for_selector("#editor [type=search]:focus")
    keys.type("want")
    keys.press("Enter")
    keys.type("house: 1")
    tab_to(".adding summary")
    keys.press("Enter")
    tab_to("[aria-label='Pick at on the map']")
    keys.press("Enter")
    for key in ("Shift+ArrowLeft", "ArrowUp", "Enter"):
        keys.press(key)
    across, down = you.game.map_size()
    assert page.input_value(".adding [name=at]") == f"[{across / 2 - 5:g}, {down / 2 - 1:g}]"
    keys.press("Enter")
    chosen(page, "Want 1 house")
    keys.press("Alt+ArrowUp")
    page.wait_for_selector(".node.chosen + .node:has-text('TrainWorkers')")
    tab_to("#pause-at")
    keys.press("Enter")
    page.wait_for_selector("#pause-at[aria-pressed=true]")
    tab_to(".nodes", "Shift+Tab")
    keys.press("Space")
    page.wait_for_selector("#news:has-text('Paused: Want 1 house')")
    assert [house.progress for house in you.find("house", "p2")][:1] == [1]
    now = you.game.clock()
    keys.press("Backspace")
    you.hears("Back at")
    assert 5 <= now - you.game.clock() < 10
    chosen(page, "Want 1 house")
    keys.press("Delete")
    row(page, "Want 1 house").wait_for(state="detached")
    assert "house: 1" not in Path("my-hard.yaml").read_text()


def test_the_form_follows_a_save_from_elsewhere_and_says_when_it_cannot(sit, folder):
    file = Path("mine.yaml")
    file.write_text("id: mine\nextends: hard\n")
    page = sit("you", "mine.yaml").page
    page.keyboard.press("o")
    row(page, "TrainWorkers").click()
    page.wait_for_selector("#editor [name=workers]")
    file.write_text("id: mine\nextends: hard\nworkers: 21\n")
    chosen(page, "TrainWorkers (up to 21)")
    assert page.input_value("[name=workers]") == "21"
    page.click("#switch")
    page.wait_for_selector(".node.chosen:has-text('switched off')")
    page.click("#switch:has-text('Switch on')")
    chosen(page, "TrainWorkers (up to 21)")
    file.write_text("id: [broken")
    page.wait_for_selector("#refusal:has-text('have errors')")
    assert page.is_disabled("#remove")
    file.write_text("id: mine\nextends: hard\nworkers: 5\n")
    chosen(page, "TrainWorkers (up to 5)")
