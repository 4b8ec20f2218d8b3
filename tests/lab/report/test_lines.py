"""Which lines of a plan a report points at."""

import pytest

from rtsai import RtsAi, load_plans
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab import Recorder
from rtsai.lab.documents.ejecting import ejected
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match
from rtsai.lab.match.saves import resume_match, save_match
from rtsai.skirmish.tree.registry import BUILT_IN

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


@pytest.fixture
def marks_of_waves(plan, tmp_path, page_data):
    """Those of a plan that has these lines, and two soldiers from the fourth second."""

    def read(lines, as_a_tree=False):
        plan.write_text(f"id: mine\nextends: hard\n{lines}")
        if as_a_tree:
            plan.write_text(ejected(Players(Sources()).players([str(plan)])[0], BUILT_IN))
        game = Scenario(seats=(Seat("p1", 1, "mine"), Seat("p2", 2)))
        with Recorder(ai := RtsAi(game, load_plans(plan))) as recorder:
            game.run_until(4, ai.update)
            for _ in range(2):
                game.spawn("p1", "soldier", *game.factions()[0].start)
            game.run_until(8, ai.update)
        recorder.write_report(tmp_path / "match.html")
        marks = page_data(tmp_path / "match.html")["factions"][0]["moments"]
        return [mark for mark in marks if mark["lane"] == "Waves"]

    return read


@pytest.mark.parametrize(
    ("wave", "ending"),
    [
        ("{at: 1, size: 2}", "It was held for 4 s: 0 of 2 soldiers are free"),
        ("{at: 5, size: 2, when: time >= 7}", "It was held for 2 s: waiting for time >= 7"),
        ("{at: 6, size: 2}", "the plan says 2 at 0:06"),
    ],
)
def test_the_mark_of_a_late_wave_at_full_size_says_what_held_it(marks_of_waves, wave, ending):
    (mark,) = marks_of_waves(f"waves: [{wave}]")
    assert ending in mark["text"]
    assert ("held" in mark["text"]) == ("held" in ending)


@pytest.mark.parametrize("as_a_tree", [False, True])
def test_of_two_strikes_of_one_size_a_mark_quotes_the_one_that_fired(
    marks_of_waves, plan, as_a_tree
):
    strikes = "strikes:\n  - {size: 2, when: time > 99}\n  - {size: 2, when: time > 1}\n"
    (mark,) = marks_of_waves(strikes, as_a_tree)
    (place,) = mark["lines"]
    assert "time > 1" in plan.read_text().splitlines()[place["line"] - 1]


def test_a_node_that_the_plan_does_not_mention_has_no_line(plan, tmp_path, page_data):
    with start(plan, 0.1) as match, Recorder(match.ai) as recorder:
        match.run()
    recorder.write_report(tmp_path / "match.html")
    nodes = page_data(tmp_path / "match.html")["factions"][0]["tree"]["nodes"]
    shapes = (node["shape"]["values"][0] for node in nodes)
    lines = {name.split()[0]: line for name, _, _, line, _ in shapes}
    assert (lines["mine"], lines["Rebuild"], lines["WaveGate"] > 1) == (1, 0, True)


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
