import io
from pathlib import Path
from types import SimpleNamespace

import pytest
from rich.console import Console

from rtsai.cli.watch import View, watch
from rtsai.lab.match.edits import Edits
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Match

EDITED = "id: mine\nextends: hard\nworkers: 21\n"


@pytest.fixture
def start(plan_file, monkeypatch):
    """A match of `hard` against mine.yaml, whose edits count at once."""
    monkeypatch.setattr("rtsai.lab.match.edits.SETTLE_SECONDS", 0)
    monkeypatch.setattr("rtsai.lab.match.edits.GONE_SECONDS", 0)

    def start_(**changes):
        names, loaded = ["hard", plan_file(**changes)], Players(Sources())
        return Match(loaded.fixture(loaded.players(names), None), minutes=0.5)

    return start_


def screen(view, width, height):
    console = Console(file=io.StringIO(), width=width)
    console.print(view.draw(width, height))
    return console.file.getvalue()


def edit_at(match, second, edit):
    stop = match.ai.on("rts.ai.update", lambda now: now["at"] >= second and (edit(), stop()))


def test_a_saved_plan_is_applied(start, plan_file, capsys):
    match = start()
    edit_at(match, 2, lambda: plan_file(workers=21))
    watch(match, speed=80)
    assert (match.ai.plan("p2").workers, match.game.clock()) == (21, 30)
    printed = capsys.readouterr()
    assert ("The edit is applied by p2." in printed.err, printed.out) == (True, "")


@pytest.mark.parametrize("fault", ["unknown building 'barraks'", "mine.yaml"])
def test_a_broken_or_missing_plan_is_shown_and_the_match_goes_on(start, plan_file, capsys, fault):
    match = start()
    before, file = match.ai.plan("p2"), Path("mine.yaml")
    edit_at(match, 2, file.unlink if fault == file.name else lambda: plan_file(build=["barraks"]))
    watch(match, speed=80)
    assert (match.ai.plan("p2"), match.game.clock()) == (before, 30)
    assert fault in capsys.readouterr().err.partition("The edit is not applied")[2]


def test_the_plan_that_a_player_extends_is_watched_too(rtsai, start, plan_file, monkeypatch):
    def watch_an_edit(match, *how):
        edit_at(match, 2, lambda: plan_file("base.yaml", id="base", workers=21))
        watch(match, *how)

    monkeypatch.setattr("rtsai.cli.watch.watch", watch_an_edit)
    Path("mine.yaml").write_text("{id: mine, extends: base}")
    game = "mine.yaml", "bot:idle", "--plans", plan_file("base.yaml", id="base")
    printed = rtsai("play", *game, "--minutes", 0.5, "--watch", "--speed", 80)
    assert "The edit is applied by p1." in printed.stderr


def test_watching_leaves_the_match_as_it_was(ask):
    words = "play", "hard", "easy", "--minutes", 0.5
    assert ask(*words, "--watch", "--speed", 1000) == ask(*words)


@pytest.mark.parametrize(("width", "height"), [(80, 24), (120, 30), (200, 60), (40, 14)])
def test_the_view_fits_the_terminal_down_to_the_waves(start, width, height):
    match = start()
    match.run()
    lines = screen(View(match, []), width, height).splitlines()
    assert len(lines) <= height
    assert any("p1 hard" in line and "p2 mine" in line for line in lines) == (width >= 120)
    assert height < 24 or any("Squad Wave" in line for line in lines)


def test_the_edited_plans_tree_comes_to_the_front(start, plan_file):
    match = start()
    edits = Edits(match)
    view = View(match, [])
    plan_file(workers=21)
    view.tell(edits.apply(match))
    match.run()
    assert "TrainWorkers (up to 21)" in screen(view, 80, 24)


def test_a_plans_name_is_neither_markup_nor_a_command_to_the_terminal(start):
    match = start(id="[/red]\x1b[2J")
    match.run()
    assert r"[/red]\x1b[2J" in screen(View(match, []), 200, 50)


@pytest.mark.parametrize("gap", [0.05, 1.5])
def test_a_save_that_first_empties_the_file_is_one_edit(plan_file, monkeypatch, gap):
    loaded, file, now = Players(Sources()), Path(plan_file()), [0.0]
    match = Match(loaded.fixture(loaded.players(["hard", file.name]), None))
    monkeypatch.setattr("rtsai.lab.match.edits.time", SimpleNamespace(monotonic=lambda: now[0]))
    edits, told = Edits(match), []

    def wait(seconds):
        for _ in range(round(seconds / 0.025)):
            now[0] += 0.025
            told.extend(filter(None, [edits.apply(match)]))

    for text, seconds in [("", gap), ("id: mine\n", 0.05), *[(EDITED, 1)] * 2]:
        file.write_text(text)
        wait(seconds)
    assert [edit.text for edit in told] == ["0:00 The edit is applied by p2."]


def test_a_resumed_match_still_watches_its_files(rtsai, start, plan_file, monkeypatch):
    def watch_an_edit(match, *how):
        edit_at(match, 32, lambda: plan_file("base.yaml", id="base", workers=21))
        watch(match, *how)

    Path("mine.yaml").write_text("{id: mine, extends: base}")
    game = "mine.yaml", "bot:idle", "--plans", plan_file("base.yaml", id="base")
    rtsai("play", *game, "--minutes", 0.5, "--save", "match.json")
    monkeypatch.setattr("rtsai.cli.watch.watch", watch_an_edit)
    printed = rtsai("play", "--resume", "match.json", "--minutes", 1, "--watch", "--speed", 80)
    assert "The edit is applied by p1." in printed.stderr
