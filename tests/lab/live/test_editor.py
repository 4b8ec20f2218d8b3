"""Editing a plan while it plays: what is written to its file, and what is refused."""

import json
import re
import shutil
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest

from rtsai.core.files import shipped
from rtsai.lab.live.editor import Editor, Request
from rtsai.lab.live.session import Session
from rtsai.lab.match.saves import resume_match, save_match

WARBAND = Path(__file__).parents[3] / "docs" / "examples" / "warband.yaml"
HARD = shipped("hard.yaml").read_text()
SQUADS = """\
id: mine
extends: hard
squads:
  # They go first.
  - {name: raiders, units: {soldier: 2}, do: {attack: enemy}}
  - name: guards   # at home
    do:
      hold: base
"""


class Designer:
    def __init__(self, session, faction="p2"):
        self.session, self.editor, self.faction = session, Editor(session), faction

    def rows(self):
        tree = self.session.frame(self.faction, 0)["opponent"]["tree"]
        names = {n: node["shape"]["values"][-1][0] for n, node in enumerate(tree["nodes"])}
        return [(names[number], row) for number, row in tree["rows"].items()]

    def names(self):
        return [name for name, _ in self.rows()]

    def row(self, name, number=0):
        return [row for own, row in self.rows() if own.startswith(name)][number]

    def ask(self, do, node=None, number=0, **more):
        home = self.row(node, number)["home"] if node else ""
        return self.editor.answer(
            Request(do, self.faction, home, self.session.edits.version, **more)
        )

    def do(self, *what, **more):
        reply = self.ask(*what, **more)
        assert "error" not in reply, reply["error"]
        return reply

    def set(self, node, number=0, **typed):
        return self.do("set", node, number, typed=typed)

    def form(self, node, number=0):
        return {line["label"]: line["text"] for line in self.do("open", node, number)["lines"]}

    def plays(self, seconds):
        session = self.session
        session.paused, until = False, session.game.clock() + seconds
        while session.game.clock() < until and not session.paused:
            session.advance(0.25)


@pytest.fixture
def edit(start, tmp_path, monkeypatch):
    """A designer at p2, whose plan is this text in mine.yaml, or else a name."""
    monkeypatch.chdir(tmp_path)

    def edit_(plan, rival="you", **options):
        if "\n" in plan:
            Path("mine.yaml").write_text(plan)
        return Designer(start(rival, "mine.yaml" if "\n" in plan else plan, **options))

    return edit_


def text(name="mine.yaml"):
    return Path(name).read_text()


def test_a_setting_changes_its_field_in_a_copy_of_a_shipped_plan(edit):
    Path("my-hard.yaml").write_text("mine already")
    you = edit("hard")
    assert you.do("open", "TrainWorkers")["note"].startswith(
        "The first change makes a copy, my-hard-2"
    )
    you.do("set", "TrainWorkers", typed={"workers": "9"}, trying=True)
    assert not Path("my-hard-2.yaml").exists()
    you.set("TrainWorkers", workers="9")
    you.set("WaveGate", waves="at: 2:40, size: 5\nat: 300, size: 14")
    expected = HARD.replace("workers: 14 ", "workers: 9  ").replace("at: 340", "at: 300")
    assert (text("my-hard-2.yaml"), text("my-hard.yaml")) == (expected, "mine already")
    assert "TrainWorkers (up to 9)" in you.names()
    assert you.session.edit["text"] == "0:00 The edit is applied by p2. It is in my-hard-2.yaml."
    assert shipped("hard.yaml").read_text() == HARD


@pytest.mark.parametrize("host", ["sandbox", "isles"])
def test_one_of_two_seats_with_one_plan_is_edited_and_goes_back_and_is_saved(edit, host):
    you = edit("hard", "hard", host=host)
    theirs = you.session.match.ai.plan("p1").workers
    you.plays(6)
    you.set("TrainWorkers", workers="40")
    assert "applied by p2." in you.session.edit["text"]
    you.session.go_back()
    you.plays(1)
    save_match(you.session.match, Path("match.json"))
    for match in (you.session.match, resume_match(Path("match.json"))):
        workers = [match.ai.plan(faction).workers for faction in ("p1", "p2")]
        assert workers == [theirs, 30 if host == "isles" else 40]  # There, hard scales them.
    again = Designer(Session(match, 1))
    assert again.form("TrainWorkers")["workers"] == "40"


def test_what_is_inherited_is_written_once_and_scaled_once(edit):
    before = "id: mine\nextends: hard\nscale: {workers: 0.5}\nadd: {build: [house]}\n"
    you = edit(before)
    assert you.form("TrainWorkers")["workers"] == "14"
    you.set("TrainWorkers", workers="20")
    you.set("BuildOrder", build=you.form("BuildOrder")["build"].replace("\nstable", ""))
    assert text() == before + "workers: 20\nbuild: [barracks, barracks, range, range, forge]\n"
    plan = you.session.match.ai.plan("p2")
    assert (plan.workers, [step.type for step in plan.build][-2:]) == (10, ["forge", "house"])
    you.set("TrainWorkers", workers="")
    assert "workers: 20" not in text()


def test_a_setting_under_an_opening_changes_the_field_that_it_came_from(edit):
    opening = "openings: [{name: rush, set: {workers: 6}}]\n"
    you = edit(f"id: mine\nextends: hard\narmySupply: 50%\n{opening}")
    you.set("TrainWorkers", 0, workers="7", armySupply="40%")
    assert text() == f"id: mine\nextends: hard\narmySupply: 40%\n{opening.replace('6', '7')}"


def test_a_change_of_shape_writes_out_only_that_subtree(edit):
    you = edit(HARD)
    you.do("add", "ReleaseIdle", name="move", typed={"move": "12, 14"})
    you.do("switch", "SupplyGuard")
    assert text().startswith(HARD)
    assert [*you.session.match.ai.plan("p2").trees] == ["Wave", "EconomyBranch"]
    assert "          - use: ReleaseIdle\n          - {move: [12, 14]}\n" in text()
    assert "It does not follow supplyMargin, workers, gather." in text()
    assert you.do("open", "SupplyGuard")["off"] and "SupplyShort" not in " ".join(you.names())
    you.do("switch", "SupplyGuard")
    you.do("remove", "EconomyBranch")
    assert [*you.session.match.ai.plan("p2").trees] == ["Wave"]


def test_a_node_moves_from_one_part_of_the_shorthand_to_the_next(edit):
    you = edit(HARD)
    for _ in range(2):
        you.do("move", "ArmyWeights", way="up")
    order = [name for name in you.names() if name in ("BuildOrder", "ArmyWeights", "GamesSquads")]
    assert order == ["ArmyWeights", "BuildOrder", "GamesSquads"]


def test_the_squads_of_a_shorthand_plan_are_edited_where_they_stand(edit):
    you = edit(SQUADS)
    you.do("move", "Squad raiders", way="down")
    you.do("add", "Hold", name="wait", typed={"wait": "5"})
    you.set("Squad raiders", units="archer: 3", when="time >= 1:00")
    you.do("add", "ArmyWeights", name="squad", typed={"name": "third"})
    assert text() == (
        "id: mine\nextends: hard\nsquads:\n"
        "  - name: guards   # at home\n    do:\n      - hold: base\n      - {wait: 5}\n"
        "  # They go first.\n"
        "  - {name: raiders, units: {archer: 3}, do: {attack: enemy}, when: time >= 1:00}\n"
        "  - {name: third, do: [{hold: base}]}\n"
    )


@pytest.mark.slow
def test_every_move_in_a_tree_keeps_its_comments_and_can_be_undone(edit):
    before = WARBAND.read_text()
    you = edit(before)
    steps = [("Want 4", "down"), ("Want 16", "up"), ("Squad army", "up"), ("Move", "down")]
    for node, way in steps:
        you.do("move", node, way=way)
    you.do("add", "Want 9", name="selector")
    you.do("move", "Want 4", way="in")
    assert "    - selector:\n        - want: {archer: 4}  " in text()
    you.do("move", "Want 4", way="out")
    assert Counter(re.findall("#.*", text())) == Counter(re.findall("#.*", before))
    assert "    - want: {archer: 4}           # it works out the range\n" in text()
    after = text()
    for do, expected in (("undo", before), ("redo", after)):
        while "error" not in you.ask(do):
            pass
        assert text() == expected


@pytest.mark.parametrize(
    ("node", "request_", "cause"),
    [
        ("TrainWorkers", {"typed": {"workers": "many"}}, "workers: must be a whole number"),
        ("BuildOrder", {"typed": {"build": "barraks"}}, "did you mean 'barracks'"),
        ("BuildOrder", {"typed": {"build": "[a"}}, "not valid YAML"),
        ("Hold", {"typed": {"hold": "900, 3"}}, "off the map"),
        ("Hold", {"typed": {"hold": "nowhere"}}, "unknown place 'nowhere'"),
        ("Hold", {"typed": {"when": "stock.gold > 1"}}, "unknown variable"),
        ("Tactics", {"do": "add", "name": "attack"}, "unknown node for this place"),
        ("Hold", {"do": "remove"}, "needs a task"),
        ("Hold", {"do": "add", "name": "squad"}, "unknown node for this place"),
        ("Tactics", {"do": "add", "name": "want", "typed": {"want": "worker: 3"}}, "never granted"),
    ],
)
def test_an_edit_that_is_at_fault_says_why_and_changes_nothing(edit, node, request_, cause):
    you = edit(before := SQUADS + "tactics: true\n")
    assert cause in you.ask(request_.pop("do", "set"), node, **request_)["error"]
    assert (text(), you.session.edits.version) == (before, 0)


def test_a_file_that_has_changed_on_disk_is_never_overwritten(edit):
    you = edit(HARD)
    you.set("TrainWorkers", workers="9")
    for theirs in (text() + "# my own line\n", "id: [broken"):
        Path("mine.yaml").write_text(theirs)
        for reply in (you.ask("set", "TrainWorkers", typed={"workers": "8"}), you.ask("undo")):
            assert "has changed on disk" in reply["error"]
        assert text() == theirs
    you.do("reload")
    assert you.ask("open", "TrainWorkers")["behind"]
    Path("mine.yaml").write_text(HARD)
    home, version = you.row("TrainWorkers")["home"], you.session.edits.version
    you.do("reload")
    stale = you.editor.answer(Request("remove", "p2", home, version))
    assert ("changed meanwhile" in stale["error"], text()) == (True, HARD)


def test_only_the_plans_own_text_is_written(edit):
    Path("plans").mkdir()
    shutil.copy(shipped("hard.yaml"), "plans/base.yaml")
    others = [{"id": "other", "extends": "hard"}, {"id": "mine", "extends": "hard"}]
    Path("plans/two.json").write_text(json.dumps(others, indent=2))
    Path("plans/two.json").chmod(0o640)
    you = edit("mine", plans=[Path("plans")])
    you.set("TrainWorkers", workers="9")
    you.do("switch", "ReleaseIdle")
    other, mine = json.loads(text("plans/two.json"))
    assert (other, mine["workers"], [*mine["trees"]]) == (others[0], 9, ["Wave"])
    assert (text("plans/base.yaml"), Path("plans/two.json").stat().st_mode & 0o777) == (HARD, 0o640)
    assert "unknown faction" in you.editor.answer(Request("open", "p1", "[]"))["error"]


def test_typed_text_stays_text(edit):
    you = edit(SQUADS)
    name = 'a: b # "c", {d}\nid: other'
    you.set("Squad guards", name=name)
    assert you.session.match.ai.plan("p2").squads[1].name == name


def test_it_pauses_when_a_node_next_succeeds_and_the_edit_is_tried_from_before(edit):
    signal = "{when: time >= 12, emit: now, once: true}"
    you = edit(f"id: mine\nname: Mine\nthink: 1\ntree: {{each: [{signal}]}}\n")
    you.session.pause_at = "p2", you.row("Emit")["key"]
    you.plays(60)
    assert you.session.game.clock() == 12.25
    you.set("Emit", when="time >= 8")
    you.session.go_back()
    you.plays(10)
    assert [event["at"] for event in you.session.match.events] == [8]


@pytest.mark.parametrize("ends", [["\r"], ["\r\n", "\n"]])
def test_undo_gives_back_the_very_bytes_whatever_ends_the_lines(start, tmp_path, ends):
    file = tmp_path / "mine.yaml"
    before = "".join(map(str.__add__, HARD.splitlines(), cycle(ends))).encode()
    file.write_bytes(before)
    you = Designer(start("you", str(file)))
    you.set("TrainWorkers", workers="9")
    assert b"workers: 9 " in file.read_bytes()
    you.do("undo")
    assert file.read_bytes() == before


@pytest.mark.slow
@pytest.mark.parametrize("names", [["a$", "b"], [f"s{number}" for number in range(13)]])
def test_a_plan_whose_variants_are_no_single_tree_is_edited_by_its_fields(edit, names):
    stances = [{"name": name, "when": "time > 900", "set": {"workers": 5}} for name in names]
    you = edit(f"id: mine\nextends: hard\nstances: {stances}\n")
    you.plays(1)
    assert you.do("open", "TrainWorkers")["fixed"]
    you.set("TrainWorkers", workers="9")
    assert "TrainWorkers (up to 9)" in you.names()
