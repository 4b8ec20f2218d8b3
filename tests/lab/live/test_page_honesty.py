"""In a real browser: the page does what it says, and says what it has not done."""

import shutil
import time
from pathlib import Path

import pytest

from rtsai.core.geometry import distance
from rtsai.hosts.sandbox import EXTENDED_RULES
from rtsai.lab.live.session import Session
from rtsai.lab.match.saves import resume_match, save_match

pytestmark = pytest.mark.slow

RAIDER = """\
id: raider
name: Raider
think: 0.25
tree: {squad: {name: raid, units: {hawk: 1}, do: {attack: enemy, targets: worker}}}
"""
RINGS = """() => {
  const [rings, pen] = [[], document.querySelector('#map').getContext('2d')];
  const { left, top } = pen.canvas.getBoundingClientRect();
  pen.arc = (x, y, radius) => radius === 7 && rings.push([left + x, top + y]);
  dispatchEvent(new Event('theme'));
  delete pen.arc;
  return rings;
}"""
SCROLLS = "(box) => box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth"


def mine(type, x, z, count=1):
    return {"seat": 1, "type": type, "at": [x, z], "count": count}


def test_the_south_boards_its_balloon_and_is_told_to_build_its_own_house(sit):
    things = [mine("dervish", 9, 12, 7), mine("balloon", 13, 9)]
    you = sit(things=things, host="isles", rules=None, races="south", speed=8)
    page = you.page
    page.keyboard.press("f")
    page.keyboard.down("Shift")
    for words in ("Selected: 7 dervish.", "Selected: 7 dervish, 1 balloon."):
        you.click(13.5, 9.5)
        you.hears(words)
    page.keyboard.up("Shift")
    you.click(13.5, 9.5, "right")
    you.hears("6 dervish: board the balloon. 1 dervish cannot board the balloon: its 6 places")
    you.lets_pass(4)
    assert sum(bool(unit.aboard) for unit in you.find("dervish")) == 6
    page.keyboard.press("h")
    page.keyboard.press("q")
    you.hears("12 of 12 supply is used. Build a tent.")


def test_what_the_water_forbids_is_refused_and_a_ferry_comes_to_the_shore(sit):
    you = sit(things=[mine("soldier", 12, 10, 2), mine("ferry", 19, 14)], speed=8)
    you.drag((1, 1), (11, 9))
    you.command("house")
    you.click(26, 12)
    you.hears("Cannot build house: nobody who is selected can get there.")
    you.drag((10, 8.5), (15, 13))
    you.click(26, 12, "right")
    you.hears("2 soldier cannot move: there is no way there on foot.")
    you.click(19.5, 14.5, "right")
    you.hears("2 soldier: board the ferry. The ferry comes to fetch them.")
    you.lets_pass(6)
    [ferry] = you.find("ferry")
    assert [unit.aboard for unit in you.find("soldier")] == [ferry.id] * 2
    you.click(ferry.x, ferry.z)
    you.page.keyboard.press("u")
    you.click(19, 5)
    you.hears("Cannot unload there: it has no ground to stand on.")


def test_two_mages_cast_two_storms_which_are_drawn_and_counted_down(sit, labels):
    you = sit(things=[mine("mage", 10, 10, 2)], speed=8)
    you.page.keyboard.press("f")
    for z, words in [(15, "1 mage: use"), (16, "1 mage: use"), (17, "has been told to already")]:
        you.command("storm")
        you.click(10, z)
        you.hears(words)
    you.lets_pass(1)
    assert [mage.ready for mage in you.find("mage")] == [(), ()]
    assert labels(you.page).count("storm") == 2
    assert "ready in 60 s" in you.page.inner_text("#commands")


def test_shift_queues_houses_and_walks_and_a_building_has_a_rally_point(sit, labels):
    you = sit(things=[], speed=16)
    page = you.page
    you.drag((1, 1), (12, 10))
    you.command("house")
    page.keyboard.down("Shift")
    for x in (3, 8):
        you.click(x, 14)
    page.keyboard.up("Shift")
    you.click(13, 14)
    page.keyboard.down("Shift")
    you.click(3.5, 18.5, "right")
    page.keyboard.up("Shift")
    you.hears("4 worker: this order waits")
    [base] = you.find("hq")
    you.click(base.x, base.z)
    you.click(13.5, 2.5, "right")
    you.hears("1 hq: new units go there.")
    # The answer comes before the frame that shows it.
    assert any(you.rests() or "rally" in labels(page) for _ in range(100))
    you.command("soldier")
    you.lets_pass(22)
    assert [house.progress for house in you.find("house")] == [1, 1, 1]
    places = {(int(u.x), int(u.z)) for type in ("worker", "soldier") for u in you.find(type)}
    assert places == {(3, 18), (13, 2)}
    assert "Your house is finished." in page.inner_text("#news")


def test_a_reload_keeps_groups_the_selection_the_side_the_zoom_and_the_theme(sit):
    you = sit("you", "hard")
    page, [base] = you.page, you.find("hq")
    for key in ("i", "Shift+Digit3", "h", "o"):
        page.keyboard.press(key)
    page.click("#theme")
    page.mouse.move(300, 300)
    page.mouse.wheel(0, -400)
    page.wait_for_selector(".tree .nodes > *")
    you.rests()
    picture = page.evaluate("document.querySelector('#map').toDataURL()")
    page.reload()
    page.wait_for_selector(".tree .nodes > *")
    you.rests()
    assert page.get_attribute("html", "data-theme") == "dark"
    assert page.inner_text("#selected").startswith(f"p1 hq {base.id}")
    assert page.evaluate("document.querySelector('#map').toDataURL()") == picture
    page.keyboard.press("3")
    you.hears("Selected: 1 worker.")


def test_a_squads_route_ends_at_the_worker_that_it_hunts(sit, tmp_path):
    (tmp_path / "raider.yaml").write_text(RAIDER)
    you = sit("you", str(tmp_path / "raider.yaml"), things=[], speed=8)
    you.page.keyboard.press("o")
    you.page.wait_for_selector("#side:not([hidden])")
    you.see_all()
    you.lets_pass(1)
    you.drag((1, 1), (12, 10))
    you.click(6.5, 11.5, "right")
    you.hears("4 worker: move")
    you.lets_pass(2)
    [ring] = you.page.evaluate(RINGS)
    cell = you.pixel(1, 0)[0] - you.pixel(0, 0)[0]
    gaps = [abs(complex(*ring) - complex(*you.pixel(w.x, w.z))) for w in you.find("worker")]
    assert min(gaps) < 1.3 * cell
    assert all(distance(worker, you.find("hq")[0]) > 3 for worker in you.find("worker"))


def test_each_way_of_saving_a_resumed_matchs_plan_is_told_once(sit, start, tmp_path):
    plan, other = tmp_path / "mine.yaml", tmp_path / "other.yaml"
    plan.write_text("id: mine\nextends: hard\n")
    save_match(start("you", str(plan)).match, tmp_path / "match.json")
    you = sit(session=Session(resume_match(tmp_path / "match.json"), 1))

    def emptied_first(text):
        plan.write_text("")
        time.sleep(0.4)
        plan.write_text(text)

    def copied(text):
        other.write_text(text)
        shutil.copy(other, plan)

    for workers, save in enumerate([plan.write_text, copied, emptied_first], 20):
        save(f"id: mine\nextends: hard\nworkers: {workers}\n")
        you.page.wait_for_selector("#edit:not([hidden])")
        plan.touch()
        time.sleep(0.3)
        assert you.page.inner_text("#edit pre") == "0:00 The edit is applied by p2."
        assert you.session.match.ai.plan("p2").workers == workers
        you.page.click("#edit button")


def test_after_giving_up_space_starts_a_match_that_has_no_old_notices(sit, tmp_path):
    plan = tmp_path / "mine.yaml"
    plan.write_text("id: mine\nextends: hard\n")
    page = sit("you", str(plan)).page
    plan.write_text("id: mine\nextends: easy\n")
    page.wait_for_selector("#edit:not([hidden])")
    for press in (page.click, lambda button: page.press(button, "Enter")):
        for button in ("#give-up", "#confirm [value=yes]", "#again"):
            page.wait_for_selector(button)
            press(button)
        page.wait_for_selector("#end", state="hidden")
        assert page.is_hidden("#edit")
        page.keyboard.press("Space")
        page.wait_for_selector("#pause:has-text('Pause')")
        assert page.is_hidden("#confirm")


def test_the_page_connects_again_when_its_socket_drops(sit):
    you = sit("you", "hard", speed=8)
    you.page.keyboard.press("o")
    you.lets_pass(2)
    seat = you.served.server.seat
    you.served.loop.call_soon_threadsafe(seat.ws_connection.stream.close)
    you.page.wait_for_selector("#cut-off:has-text('Trying again')")
    you.page.wait_for_selector("#cut-off", state="hidden")
    you.lets_pass(2)
    assert you.page.locator(".node", has_text="TrainWorkers").count() == 1


def test_a_player_who_is_wiped_out_beside_an_ally_is_told(sit):
    you = sit("you", "bot:idle", "bot:idle", teams=(1, 1, 2), speed=8)
    world = you.game._world
    for thing in list(world.owned[0].values()):
        world.remove(thing)
    you.game._call_roll()
    you.lets_pass(1)
    assert you.page.is_visible("#wiped-out") and you.page.is_hidden("#end")


def test_the_orders_fit_beside_the_tree_and_the_help_card_takes_its_clicks(sit):
    you = sit("you", "hard", rules=Path(EXTENDED_RULES))
    page = you.page
    page.keyboard.press("i")
    page.click("#help summary")
    page.click("#help dl", button="right")
    page.click("#help dl")
    assert page.inner_text("#answer") == "Selected: 1 worker."
    for key in ("o", "o"):
        page.keyboard.press(key)
        for width in (1280, 960):
            page.set_viewport_size({"width": width, "height": 720})
            assert not page.eval_on_selector("#commands", SCROLLS)
            assert not page.eval_on_selector("html", SCROLLS)
