"""Which lines of a plan a report points at."""

import pytest

from rtsai.lab import Recorder
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.lab.match.saves import resume_match, save_match

PLAN = """\
id: mine
extends: hard
waves:
  - {at: 55, size: 1}
  - {at: 75, size: 1}
every: 20
growth: 0
"""


@pytest.fixture
def plan(tmp_path):
    (tmp_path / "mine.yaml").write_text(PLAN)
    return tmp_path / "mine.yaml"


def start(plan, minutes):
    loaded = Players(Sources())
    return Match(loaded.fixture(loaded.players([str(plan), "bot:idle"])), minutes)


@pytest.fixture
def lines_of_waves(tmp_path, page_data):
    """Play a match to its end, and give what its report quotes for each wave."""

    def read(match):
        with match, Recorder(match.ai) as recorder:
            match.run()
        recorder.write_report(tmp_path / "match.html")
        mine = page_data(tmp_path / "match.html")["factions"][0]
        files = mine["tree"]["files"]

        def quote(file, line):
            return files[file]["name"], files[file]["lines"][line - 1]

        waves = (mark for mark in mine["moments"] if mark["lane"] == "Waves")
        return [[quote(**place) for place in wave["lines"]] for wave in waves]

    return read


def test_a_listed_wave_has_its_own_entry_and_a_later_one_has_every_and_growth(plan, lines_of_waves):
    first, second, third, *_ = ([text for _, text in w] for w in lines_of_waves(start(plan, 2.2)))
    assert (first, second) == (["  - {at: 55, size: 1}"], ["  - {at: 75, size: 1}"])
    assert third == ["  - {at: 75, size: 1}", "every: 20", "growth: 0"]


def test_the_gate_in_the_tree_points_at_the_next_waves_lines(plan):
    seen = []
    with start(plan, 2) as match:
        while not match.finished:
            match.step()
            seen += (n.line for n in match.ai.explain("p1") if n.name.startswith("WaveDue"))
    assert list(dict.fromkeys(seen))[-3:] == [4, 5, 6]


@pytest.mark.parametrize(
    ("edit", "quoted"),
    [
        ("", ("mine.yaml", "  - {at: 55, size: 1}")),
        ("think: 2", ("saved plan", "waves: [{at: 55, size: 1}, {at: 1:15, size: 1}]")),
    ],
)
def test_a_resumed_match_quotes_the_file_or_else_the_saved_plan(
    plan, tmp_path, lines_of_waves, edit, quoted
):
    with start(plan, 0.5) as match:
        match.run()
        save_match(match, tmp_path / "save.json")
    plan.write_text(PLAN + edit)
    assert lines_of_waves(resume_match(tmp_path / "save.json", 1.5))[0] == [quoted]


@pytest.mark.slow
def test_a_click_on_a_wave_of_a_resumed_match_shows_the_lines_that_timed_it(
    plan, tmp_path, open_page
):
    with start(plan, 0.5) as match:
        match.run()
        save_match(match, tmp_path / "save.json")
    with resume_match(tmp_path / "save.json", 2.2) as match, Recorder(match.ai) as recorder:
        match.run()
    recorder.write_report(tmp_path / "match.html")
    page = open_page(tmp_path / "match.html")
    waves, quoted = page.locator("[data-lane=Waves] .moment"), page.locator("#story pre")
    waves.first.click()
    assert quoted.all_inner_texts() == ["mine.yaml:4  - {at: 55, size: 1}"]
    waves.nth(2).click()
    assert quoted.all_inner_texts()[1:] == ["mine.yaml:6  every: 20", "mine.yaml:7  growth: 0"]
