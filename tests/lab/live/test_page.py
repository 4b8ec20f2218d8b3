"""A person at the page, in a real browser. They look at the game, and act through the page."""

import time
from pathlib import Path

import pytest

from rtsai.core.geometry import Point, nearest
from rtsai.hosts.sandbox import EXTENDED_RULES

pytestmark = pytest.mark.slow
WARBAND = Path(__file__).parents[3] / "docs" / "examples" / "warband.yaml"

CAMPAIGN = """\
id: mine
extends: hard
think: 2
workers: 0
gather: {ore: 1}
build: []
army: []
waves: false
transport: balloon
abilities: true
places: {ford: [12, 14]}
squads: [{name: raiders, units: {soldier: 2}, do: {hold: ford}}]
"""


def mine(type, x, z, count=1):
    return {"seat": 1, "type": type, "at": [x, z], "count": count}


def test_a_person_beats_easy_reads_the_report_and_plays_again(sit, open_page):
    you = sit("you", "easy", map="arena")
    page, [base] = you.page, you.find("hq")
    everything = (0.5, 0.5), [side - 0.5 for side in you.game.map_size()]
    page.select_option("#rate", "16")
    offsets = [cells + 0.25 for cells in (-5, 0, 5, -9, 9)]  # Well inside a plot of any size.
    spots = [Point(base.x + x, base.z + z) for x in offsets for z in offsets]

    def build(building, seconds):
        you.command(building)
        you.click(*you.game.find_site("p1", building, spots))
        you.hears(f"worker: build {building}")
        you.lets_pass(seconds)

    def gather(item):
        you.drag(*everything)
        node = nearest([node for node in you.game.nodes("p1") if node.item == item], base)
        you.click(node.x, node.z, "right")
        you.hears(f"worker: gather {item}")

    def train(building, count):
        first, *others = you.find(building)
        you.click(first.x, first.z)
        page.keyboard.down("Shift")
        for other in others:
            you.click(other.x, other.z)
        page.keyboard.up("Shift")
        you.hears(f"Selected: {1 + len(others)} {building}")
        for _ in range(count):
            page.keyboard.press("q")

    you.drag(*everything)
    you.hears("Selected: 4 worker")
    build("barracks", 16)
    build("barracks", 16)
    train("hq", 4)
    gather("wood")
    you.lets_pass(50)
    you.drag(*everything)
    build("house", 10)
    build("house", 10)
    gather("ore")
    while len(you.find("soldier")) < 12:
        train("barracks", 8)
        you.lets_pass(40)
    while not page.locator("#end").is_visible():
        assert you.find("soldier") and you.game.clock() < 900
        target = nearest(you.game.enemies("p1"), you.find("soldier")[0])
        page.keyboard.press("f")
        page.keyboard.press("a")
        page.mouse.click(*you.pixel(target.x, target.z, "#minimap"))
        you.hears("soldier: attack on the way there")
        train("barracks", 4)
        you.lets_pass(25)

    assert page.inner_text("#end h1").startswith("You win at")  # Space has not started another.
    report = open_page(page.locator("#report").evaluate("link => link.href"))
    assert report.inner_text("h1") == "You against Easy"
    assert report.inner_text(".masthead p").startswith("p1 wins")
    page.click("#again")
    page.wait_for_selector("#clock:text('0:00')")
    assert (page.inner_text("#idle b"), page.locator("#end").is_visible()) == ("4", False)


def test_a_double_click_selects_all_of_a_type(sit):
    you = sit(things=[mine("soldier", 9, 14), mine("soldier", 13, 10), mine("archer", 11, 12)])
    if you.page.context.browser.browser_type.name == "firefox":
        pytest.skip("Playwright gives a stock Firefox two single clicks")
    you.page.mouse.dblclick(*you.pixel(9.5, 14.5))
    you.hears("Selected: 2 soldier.")


def test_a_saved_plan_is_applied_and_a_broken_one_is_shown_while_the_match_goes_on(sit, tmp_path):
    plan = tmp_path / "mine.yaml"
    plan.write_text("id: mine\nextends: hard\n")
    you = sit("you", str(plan), speed=4)
    page = you.page
    page.keyboard.press("o")
    page.keyboard.press("Space")
    page.wait_for_selector(".node:has-text('TrainWorkers (up to 14)')")
    plan.write_text("id: mine\nextends: hard\nworkers: 21\n")
    page.wait_for_selector("#edit:has-text('The edit is applied by p2')")
    page.click(".node:has-text('TrainWorkers (up to 21)')")
    assert page.inner_text(".detail pre") == "mine.yaml:3  workers: 21"
    plan.write_text("id: mine\nextends: hard\nbuild: [<b>barraks]\n")
    page.wait_for_selector("#edit.refused:has-text(\"unknown building '<b>barraks'\")")
    minutes, seconds = map(int, page.inner_text("#clock").split(":"))
    you.waits_until(60 * minutes + seconds + 2)


def test_a_reloaded_or_replaced_tab_pauses_the_match_and_loses_nothing(sit, open_page):
    you = sit(speed=4)
    page = you.page
    for key in ("h", "q", "Space"):
        page.keyboard.press(key)
    you.waits_until(1)
    page.reload()
    page.wait_for_selector("#pause:has-text('Resume')")
    assert "ore 250" in page.inner_text("#stock")
    page.keyboard.press("Space")
    page.wait_for_selector("#pause:has-text('Pause')")
    other = open_page(page.url)
    page.wait_for_selector("#cut-off:has-text('open in another tab')")
    other.keyboard.press("Space")
    other.wait_for_selector("#pause:has-text('Pause')")
    other.goto("data:,")
    deadline = time.monotonic() + 30
    while not you.session.paused and time.monotonic() < deadline:
        time.sleep(0.05)
    assert you.session.paused


def test_transports_abilities_upgrades_groups_and_the_small_map(sit):
    things = [mine("soldier", 13, 10, 2), mine("ferry", 16, 10), mine("silo", 9, 14)]
    you = sit(things=things, speed=8)
    page, [nest] = you.page, you.find("nest", "p2")
    page.keyboard.press("f")
    you.hears("Selected: 2 soldier, 1 ferry")
    you.drag((11, 8), (15, 13))
    page.keyboard.press("Shift+Digit1")
    you.click(16.5, 10.5, "right")
    you.hears("2 soldier: board the ferry")
    you.lets_pass(4)
    you.click(16.5, 10.5)
    assert "Aboard: 2 soldier" in page.inner_text("#selected")
    page.keyboard.press("u")
    you.click(23.5, 15.5)
    you.hears("1 ferry: unload")

    [silo], [base] = you.find("silo"), you.find("hq")
    you.click(silo.x, silo.z)
    you.command("rocket")
    you.click(nest.x, nest.z)
    you.hears("1 silo: use rocket")
    you.click(base.x, base.z)
    you.command("castle")
    you.hears("upgrade to castle")
    you.lets_pass(12)
    assert page.inner_text("#selected").startswith("p1 castle")
    assert you.find("nest", "p2")[0].health < 1

    page.keyboard.press("1")
    you.hears("Selected: 2 soldier")
    page.click("#minimap", button="right", position={"x": 130, "y": 100})
    you.hears("2 soldier: move")


def test_a_technology_is_researched_once_and_what_needs_the_forge_says_so(sit):
    you = sit(rules=Path(EXTENDED_RULES), map="arena")
    page, [base] = you.page, you.find("hq")
    you.drag((0.5, 0.5), [side - 0.5 for side in you.game.map_size()])
    assert "needs forge" in page.locator("#commands button", has_text="stable").inner_text()
    you.command("forge")
    you.click(*you.game.find_site("p1", "forge", [Point(base.x, base.z + 5)]))
    you.hears("4 worker: build forge")
    you.lets_pass(20)
    assert "needs" not in page.locator("#commands button", has_text="stable").inner_text()
    page.keyboard.press("h")
    page.keyboard.press("h")
    you.command("blades")
    you.hears("1 forge: research blades")
    you.lets_pass(42)
    assert page.locator("#commands b").all_inner_texts() == ["mail"]


def test_the_opponents_side_draws_its_places_squads_loads_and_abilities(sit, tmp_path, labels):
    plan = tmp_path / "mine.yaml"
    plan.write_text(CAMPAIGN)
    theirs = [("soldier", 30, 10, 2), ("silo", 34, 14, 1), ("balloon", 32, 12, 1)]
    things = [mine(*thing) | {"seat": 2} for thing in theirs] + [mine("worker", 9, 14, 6)]
    you = sit("you", str(plan), things=things, fog=True, speed=16)
    you.lets_pass(1)
    assert not {"ford", "raiders"} & set(labels(you.page))
    you.page.keyboard.press("o")
    you.page.wait_for_selector(".node:has-text('raiders')")
    assert {"ford", "raiders"} <= set(labels(you.page))
    seen = set()
    while not {"+2", "rocket"} <= seen:
        assert you.game.clock() < 25, seen
        you.lets_pass(1)
        seen.update(labels(you.page))


def test_a_designers_tree_is_open_at_its_lines_and_stock_subtrees_are_folded(sit):
    you = sit("you", str(WARBAND), speed=16)
    you.lets_pass(1)
    you.page.keyboard.press("o")
    rule = you.page.wait_for_selector(".node[data-kind=decorator]:has-text('lost.soldiers')")
    line = int(rule.query_selector(".place").inner_text().strip().removeprefix(":"))
    assert "lost.soldiers" in WARBAND.read_text().splitlines()[line - 1]
    hidden = you.page.locator(".node", has_text="CallSoldiers")
    assert hidden.is_hidden()
    you.page.locator(".node", has_text="DefendReaction").locator("button").click()
    assert hidden.is_visible()


def test_a_refusal_is_shown_and_giving_up_leads_to_quit(serve, open_page):
    served = serve()
    page = open_page(served.address, "dark")
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [1280, 720]
    page.click("#map", button="right")
    page.wait_for_selector("#answer.refused:has-text('Select something of yours first')")
    page.click("#give-up")
    page.click("#confirm [value=yes]")
    page.wait_for_selector("#end:has-text('You gave up at 0:00')")
    page.click("#quit")
    page.wait_for_selector("#cut-off:has-text('has ended')")
    served.thread.join(30)
    assert not served.thread.is_alive()


def test_a_yard_builds_in_turn_power_runs_short_and_a_bunker_is_manned(sit):
    you = sit(host="dustbowl", speed=16)
    page, [yard] = you.page, you.find("yard")
    oil = nearest([node for node in you.game.nodes("p1") if node.item == "oil"], yard)
    spots = [Point(yard.x + x, yard.z + z) for x in (-4.25, 0.25, 4.25) for z in (-4.25, 4.25)]
    page.keyboard.press("h")
    for building in ("camp", "derrick", "bunker"):
        you.command(building)
        beside_the_oil = oil.x + 0.9, oil.z
        you.click(*(you.game.find_site("p1", building, spots) or beside_the_oil))
        you.hears(f"1 yard: build {building}")
    you.lets_pass(15)
    assert "power 20/0" in page.inner_text("#stock")
    assert "You are short of power" in page.inner_text("#news")
    you.lets_pass(20)
    assert {entity.progress for entity in you.game.entities("p1")} == {1}
    [bunker] = you.find("bunker")
    page.keyboard.press("f")
    you.click(bunker.x, bunker.z, "right")
    you.hears("2 rifle: board the bunker.")
    you.lets_pass(8)
    you.click(bunker.x, bunker.z)
    assert "Aboard: 2 rifle" in page.inner_text("#selected")
    page.keyboard.press("u")
    you.click(bunker.x, bunker.z + 2)
    you.hears("1 bunker: unload.")
    assert [rifle.aboard for rifle in you.find("rifle")] == [None, None]


def test_a_person_takes_a_point_and_cancels_what_they_train(sit, labels):
    you = sit(host="frontline", speed=16)
    page, [base] = you.page, you.find("hq")
    page.keyboard.press("h")
    you.command("scouts")
    you.command("Cancel")
    you.hears("1 hq: cancel. The price is paid back.")
    page.keyboard.press("f")
    point = nearest(you.game.capture_points("p1"), base)
    you.click(point.x, point.z, "right")
    you.hears("2 rifles: move")
    while "Your side has taken a point." not in page.inner_text("#news"):
        assert you.game.clock() < 60
        you.lets_pass(10)
    you.lets_pass(2)
    assert f"{you.game.scores('p1')['p1']:g} of 1500" in labels(page)
