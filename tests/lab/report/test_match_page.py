"""The match page, driven in a real browser, with matches from each host."""

import importlib.util
import shutil

import pytest

from rtsai.core.errors import HostError
from rtsai.hosts.microrts.install import engine_folder
from rtsai.hosts.zeroad.process import find_program
from rtsai.lab import Recorder
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

pytestmark = pytest.mark.slow

HOSTILE = "</script><b>x"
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
    assert "sent at" in page.locator(".node", has_text="WaveGate").inner_text()
    assert page.evaluate(MAP) != before


def test_a_finding_names_its_field_and_goes_to_its_moment(report, open_page):
    page = open_page(report)
    finding = page.locator(".finding", has_text="Wave 1")
    assert finding.locator("code").inner_text() == "waves[0].size"
    finding.click()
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
    box, (across, down) = page.locator("#map").bounding_box(), data["replay"]["size"]
    scale, (x, z) = min(box["width"] / across, box["height"] / down), data["factions"][1]["start"]
    page.mouse.move(
        box["x"] + box["width"] / 2 + (x - across / 2) * scale,
        box["y"] + box["height"] / 2 + (z - down / 2) * scale,
    )
    assert page.inner_text("#pointed").startswith("p2 hq")


def test_everything_fits_a_laptops_screen(report, open_page):
    size = open_page(report).evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
    assert size == [1280, 720]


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
        require(find_program(), "0 A.D.")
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
