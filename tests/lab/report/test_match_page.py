"""The match page, driven in a real browser, with matches from each host."""

import importlib.util
import re
import shutil

import pytest

from rtsai import RtsAi, load_plans
from rtsai.core.errors import HostError
from rtsai.hosts.game import Seat
from rtsai.hosts.microrts.install import engine_folder
from rtsai.hosts.sandbox import Scenario
from rtsai.hosts.zeroad.server import PROGRAM
from rtsai.lab import Recorder
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.skirmish.plan.library import shipped_plans

pytestmark = pytest.mark.slow

HOSTILE = "</script><b>x"
SEATS = [Seat(f"p{n + 1}", 1 + n % 2, ai) for n, ai in enumerate(["mine", "easy", "hard", "easy"])]
LONG_NAME = f"{'a_long_name_' * 3:.35}.yaml"
LONG_LINED = """\
id: mine
extends: hard
retarget: 30
waves: [{at: 5, size: 6}]
strikes:
  - {size: 14, when: [time > 5:30, lead >= 2, enemy.soldiers <= 5, own.workers >= 12]}  # all in
"""
RAID = """\
id: mine
extends: hard
workers: 0
gather: {ore: 1}
build: [castle]
army: []
waves: false
transport: ferry
abilities: true
places: {camp: [34, 15]}
triggers: {go: time >= 3}
squads:
  - name: raiders
    when: since.go >= 0
    units: {soldier: 4}
    do: {attack: camp}
"""
LAKE = ["." * 16 + "~" * 6 + "." * 18] * 19
LAKE[4] = "..o..1" + "." * 10 + "~" * 6 + "." * 12 + "2....."
CUT_OFF = "parts => parts.filter((part) => part.scrollWidth > part.clientWidth).length"
NO_MARKS_MEET = """() => {
  const boxes = [...document.querySelectorAll('.moment')].map((e) => e.getBoundingClientRect());
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return !boxes.some((a, n) => boxes.slice(0, n).some((b) => meet(a, b)));
}"""
MAP = "document.querySelector('#map').toDataURL()"


@pytest.fixture(scope="module")
def report(stage, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "match.html"
    flawed = {"id": HOSTILE, "name": HOSTILE, "waves": [{"at": 100, "size": 30}]}
    game, ai = stage(flawed, "normal")
    with Recorder(ai) as recorder:
        game.run_until(240, ai.update)
    recorder.write_report(path)
    return path


def test_a_plans_name_stays_text(report, open_page):
    page = open_page(report)
    assert page.title() == page.inner_text("h1") == f"{HOSTILE} against Normal"
    assert page.locator(".node .name").first.inner_text() == HOSTILE
    assert page.locator("b", has_text="x").count() == 0


def test_a_click_on_a_wave_goes_to_the_think_that_sent_it(report, open_page):
    page = open_page(report)
    before = page.evaluate(MAP)
    page.locator("[data-lane=Waves] .moment").first.click()
    assert page.inner_text("#time") == "2:10 / 4:00"
    for told in (page.locator(".node", has_text="WaveGate"), page.locator("#story")):
        assert "waited 30 s" in told.inner_text()
    assert page.evaluate(MAP) != before


def test_a_finding_names_its_field_and_goes_to_its_moment(report, open_page):
    page = open_page(report)
    finding = page.locator(".finding", has_text="Wave 1")
    assert finding.locator("code").first.inner_text() == "waves[0].size"
    page.click("#play")
    finding.click()
    assert page.get_attribute("#play", "aria-label") == "Play"
    assert page.inner_text("#time") == "1:40 / 4:00"


def test_a_number_key_shows_that_faction_everywhere(report, open_page):
    page = open_page(report, "dark")
    page.keyboard.press("End")
    page.keyboard.press("2")
    assert page.inner_text("#factions [aria-pressed=true]") == "p2 Normal"
    assert page.locator(".node .name").first.inner_text() == "normal"
    assert "all 10" in page.locator(".chart", has_text="Workers").inner_text()
    assert page.locator(".finding").count() == 0


def test_the_pointer_names_what_is_on_the_map(report, open_page, page_data):
    page, data = open_page(report), page_data(report)
    box, (across, down) = page.locator("#map").bounding_box(), data["world"]["size"]
    scale, (x, z) = min(box["width"] / across, box["height"] / down), data["factions"][1]["start"]
    page.mouse.move(
        box["x"] + box["width"] / 2 + (x - across / 2) * scale,
        box["y"] + box["height"] / 2 + (z - down / 2) * scale,
    )
    assert page.inner_text("#pointed").startswith("p2 hq")


def test_the_keyboard_alone_reaches_a_piece_and_the_story_of_a_mark(report, open_page):
    page = open_page(report)
    tab_to(page, "#map")
    whole = page.evaluate(MAP)
    page.keyboard.press("z")
    assert page.evaluate(MAP) != whole
    page.keyboard.press("ArrowDown")
    assert re.fullmatch(r"p1 hq \d+ · health 100%", page.inner_text("#pointed"))
    tab_to(page, ".moment")
    assert "builds barracks" in page.inner_text("#story")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    assert page.inner_text("#story").startswith(page.inner_text("#time").split()[0])
    assert page.get_attribute("#play", "aria-label") == "Play"


def tab_to(page, selector):
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(f"{selector}:focus").count():
            return
    pytest.fail(f"Tab does not reach {selector}")


def test_a_digit_in_the_speed_menu_leaves_the_faction_alone(report, open_page):
    page = open_page(report)
    page.press("#speed", "2")
    assert page.input_value("#speed") == "2"
    assert page.inner_text("#factions [aria-pressed=true]").startswith("p1")


@pytest.fixture(scope="module")
def teams(tmp_path_factory):
    """Under fog, p1 and p3 beat two that do little. p1's file has a name of 40 letters."""
    folder = tmp_path_factory.mktemp("teams")
    plan = folder / LONG_NAME
    plan.write_text(LONG_LINED)
    game = Scenario(seats=SEATS, fog=True)
    ai = RtsAi(game, [*load_plans(plan), *shipped_plans()])
    with Recorder(ai) as recorder:
        for faction in game.factions()[:2]:
            for _ in range(6):
                game.spawn(faction.id, "soldier", *faction.start)
        for second, loser in ((20, "p2"), (30, "p4")):
            game.run_until(second, ai.update)
            game.remove(*(entity.id for entity in game.entities(loser)))
        game.step()
    recorder.write_report(folder / "match.html")
    return folder / "match.html"


def test_a_match_of_teams_names_them_and_both_winners(teams, open_page):
    page = open_page(teams)
    assert page.inner_text("h1") == "mine and Hard against Easy and Easy"
    assert page.inner_text(".masthead p") == "p1 and p3 win at 0:30"
    assert page.locator(".team").last.inner_text().split()[:3] == ["Team", "2", "p2"]


def test_a_defeated_faction_says_so_and_has_its_tree_until_then(teams, open_page):
    page = open_page(teams, fragment="#t=25")
    page.keyboard.press("2")
    assert page.inner_text("#tree .nodes").startswith("p2 was defeated at 0:20.")
    page.keyboard.press("Shift+ArrowLeft")
    assert page.locator(".node .name").first.inner_text() == "easy"


def test_a_squad_shows_its_phase_and_reasons_and_a_finished_step_is_done(teams, open_page):
    page = open_page(teams, fragment="#t=8")
    assert "active, 6 units" in page.locator(".node", has_text="Wave 1").first.inner_text()
    assert page.locator(".node:visible", has_text="going for").count() == 1
    assert page.locator(".node", has_text="Step 1").get_attribute("data-status") == "done"


def test_plan_lines_and_node_names_are_whole(teams, open_page):
    page = open_page(teams, fragment="#t=8")
    page.locator(".node[data-kind=decorator]:visible").last.click()
    page.keyboard.press("Enter")
    assert LONG_LINED.splitlines()[-1].strip() in page.inner_text(".detail pre")
    assert page.locator(".name:visible, .detail pre, .why, .nodes").evaluate_all(CUT_OFF) == 0


def test_no_seat_has_the_colour_of_an_item(teams, open_page):
    page = open_page(teams)
    seats = page.locator(".swatch").evaluate_all(
        "all => all.map(e => getComputedStyle(e).backgroundColor)"
    )
    items = page.locator(".chart").first.locator("i")
    items = items.evaluate_all("all => all.map(e => getComputedStyle(e).borderTopColor)")
    assert len({*seats, *items}) == 6


def test_the_count_of_an_unseen_crowd_is_as_pale_as_the_crowd(teams, open_page):
    page = open_page(teams)
    page.evaluate(
        """() => { window.counts = [];
            CanvasRenderingContext2D.prototype.fillText = function (text) {
              if (text === 6) counts.push(this.globalAlpha < 1) } }"""
    )
    page.keyboard.press("ArrowRight")
    assert page.evaluate("counts") == [False, True]


@pytest.fixture(scope="module")
def raid(arms, tmp_path_factory):
    """A planned squad is ferried over a lake, after a rocket, to a fight that it loses."""
    folder = tmp_path_factory.mktemp("raid")
    (plan := folder / LONG_NAME).write_text(RAID)
    game = Scenario(LAKE, seats=(Seat("p1", 1, "mine"), Seat("p2", 2)), rules=arms)
    ai = RtsAi(game, load_plans(plan))
    for type, count in (("soldier", 4), ("ferry", 1), ("silo", 1)):
        for _ in range(count):
            game.spawn("p1", type, *{"ferry": (16, 9), "silo": (4, 14)}.get(type, (12, 9)))
    with Recorder(ai) as recorder:
        game.run_until(5, ai.update)
        for _ in range(14):
            game.spawn("p2", "soldier", 34, 15)
        game.run_until(45, ai.update)
    recorder.write_report(folder / "match.html")
    return folder / "match.html"


def test_the_map_shows_a_plans_places_its_squads_loads_and_abilities(raid, open_page, labels):
    page = open_page(raid)
    page.locator("[data-lane=Abilities] .moment").first.click()
    assert "gives 1 order to use rocket" in page.inner_text("#story")
    assert {"rocket", "camp"} <= set(labels(page))
    assert {"flier", "ship"} <= set(page.inner_text("#map-legend").split())
    seen = set()
    for _ in range(20):
        page.keyboard.press("ArrowRight")
        seen.update(labels(page))
    assert {"raiders", "Transports", "+4"} <= seen


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("fires the trigger go", "triggers: {go: time >= 3}"),
        ("sends out raiders: 4 units", "name: raiders"),
        ("upgrades its hq to castle", "build: [castle]"),
    ],
)
def test_a_trigger_a_squad_and_an_upgrade_have_marks_that_quote_the_plan(
    raid, open_page, words, line
):
    page = open_page(raid)
    page.focus(f".moment[aria-label*='{words}']")
    assert line in page.inner_text("#story pre")


def test_a_lost_fight_is_a_finding_with_its_line_and_its_moment(raid, open_page):
    page = open_page(raid)
    finding = page.locator(".finding", has_text="predicted to lose")
    assert "They were the squad raiders." in finding.inner_text()
    assert f"{LONG_NAME}:15" in finding.inner_text()
    assert page.locator("#findings").evaluate_all(CUT_OFF) == 0
    finding.click()
    assert f"At {page.inner_text('#time').split()[0]}, 4 soldier met" in finding.inner_text()


def test_everything_fits_a_laptops_screen(report, open_page):
    size = open_page(report).evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
    assert size == [1280, 720]


def test_a_low_window_shows_ten_lines_of_findings_and_every_chart(report, open_page):
    page = open_page(report)
    page.set_viewport_size({"width": 1280, "height": 585})
    page.locator("#findings div").evaluate("list => list.style.height = '900px'")
    assert page.locator("#findings").bounding_box()["height"] > 10 * 18
    assert page.evaluate("document.body.scrollHeight") == 585
    charts = page.locator("#charts")
    assert charts.evaluate("card => card.scrollHeight <= card.clientHeight")


@pytest.mark.parametrize("width", [1280, 960])
def test_no_mark_hides_another(raid, report, open_page, width):
    for page in map(open_page, (raid, report)):
        page.set_viewport_size({"width": width, "height": 720})
        page.wait_for_function(NO_MARKS_MEET)
        assert page.locator(".moment.stacked").count() > 0


def test_a_plan_that_looks_ahead_has_a_chart_of_what_it_expected(open_page, tmp_path):
    loaded, told = Players(Sources()), []
    with Match(loaded.fixture(loaded.players(["auto", "normal"])), 2.5) as match:
        match.ai.on("rts.ai.forecast", told.append)
        with Recorder(match.ai) as recorder:
            match.run()
        own, enemy = (player["soldiers"] for player in match.result()["players"])
    recorder.write_report(tmp_path / "match.html")
    page = open_page(tmp_path / "match.html")
    charts = page.locator(".chart:visible", has_text=re.compile("expected|feared"))
    assert not charts.locator("b").nth(1).inner_text().isdigit()
    page.keyboard.press("End")
    *_, due = (each for each in told if each["due"] <= 150)
    shown = [int(text) for text in charts.locator("b").all_inner_texts()]
    assert shown == pytest.approx([own, due["soldiers"], enemy, due["enemy"]], abs=0.5)
    page.keyboard.press("2")
    assert charts.count() == 0


def test_a_recording_of_one_moment_opens(record, open_page, tmp_path):
    record(0).recorder.write_report(tmp_path / "match.html")
    assert open_page(tmp_path / "match.html").inner_text("#time") == "0:00 / 0:00"


def test_twenty_minutes_take_under_three_megabytes(record, tmp_path, page_data):
    peace = {"waves": [{"at": 3000, "size": 1}], "think": 0.2, "workers": 30}
    record(1200, peace, "easy", endless=True).recorder.write_report(tmp_path / "match.html")
    assert page_data(tmp_path / "match.html")["replay"]["times"][-1] == 1200
    assert (tmp_path / "match.html").stat().st_size < 3_000_000


@pytest.mark.parametrize(
    ("host", "opponent", "minutes"), [("microrts", "bot:LightRush", 2), ("0ad", "normal", 1.5)]
)
def test_a_real_engine_plays_the_same_when_recorded(
    require, open_page, tmp_path, host, opponent, minutes
):
    if host == "0ad":
        require(PROGRAM.find(), "0 A.D.")
    else:
        require(importlib.util.find_spec("jpype") and shutil.which("java"), "JPype and Java")
        try:
            engine_folder()
        except HostError:
            require(None, "microRTS (rtsai install microrts)")
    loaded = Players(Sources(host))
    fixture = loaded.fixture(loaded.players(["hard", opponent]), None)
    with Match(fixture, minutes) as match:
        match.run()
        unrecorded = match.result()
    with Match(fixture, minutes) as match, Recorder(match.ai) as recorder:
        match.run()
        assert match.result() == unrecorded
    recorder.write_report(tmp_path / "match.html")
    page = open_page(tmp_path / "match.html")
    before = page.evaluate(MAP)
    page.keyboard.press("End")
    assert page.evaluate(MAP) != before
    assert page.locator(".node[data-status=success]").count() > 0
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [1280, 720]
    assert page.locator(".name:visible, .nodes").evaluate_all(CUT_OFF) == 0
    page.press("#map", "ArrowDown")
    assert re.match(r"p1 \S+ \d+ · health", page.inner_text("#pointed"))
    page.locator("[data-lane=Build] .moment").first.press("Space")
    assert page.inner_text("#story").startswith(page.inner_text("#time").split()[0])
    assert page.inner_text("#story pre").startswith("hard.yaml:")


def test_the_map_shows_the_points_and_the_race_for_the_score(tmp_path, open_page, labels):
    players = Players(Sources("frontline"))
    with Match(players.fixture(players.players(["hard", "easy"]))) as match:
        with Recorder(match.ai) as recorder:
            while match.game.clock() < 60:
                match.step()
        recorder.write_report(path := tmp_path / "match.html", opens_at=60)
        scores = [f"{score} of 1500" for score in match.game.scores("p1").values()]
    written = labels(open_page(path))
    assert written.count("⚑") == 5
    assert set(scores) <= set(written)
