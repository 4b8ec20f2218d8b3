"""`rtsai test`: each kind of expectation can pass and can fail, and a failure says why."""

import json
import re
from pathlib import Path

import pytest

from rtsai.lab.match.plan_names import BUILT_IN_SQUADS

STILL = {"think": 1, "workers": 0, "supplyMargin": 0, "build": [], "army": [], "waves": False}
GUARD = {"name": "guard", "units": {"soldier": 2}, "when": "story.go", "do": {"hold": "post"}}
TWO = {"at": 2, "spawn": "soldier", "count": 2}
STANCE = {"name": "wary", "when": "time > 9", "set": {"workers": 1}}
GO = {"at": 4, "story": {"go": True}}


@pytest.fixture
def write(plan_file):
    def write(expect, happen=(), file="m/a.test.yaml", plan=(), **more):
        fields = STILL | {"places": {"post": {"forward": 0.3, "radius": 3}}, "squads": [GUARD]}
        plan_file("m/mine.yaml", **fields | dict(plan))
        test = {"players": ["mine.yaml", "bot:idle"], "happen": list(happen), "expect": expect}
        Path(file).write_text(json.dumps(test | more, indent=1))
        return file

    return write


@pytest.fixture
def verdicts(rtsai, write):
    """The failures of each of some expectations, all tried in one match."""

    def verdicts(passing, failing, happen=(TWO, GO), **more):
        rtsai("test", write(passing, happen, **more))
        file = write(failing, happen, **more)
        result = json.loads(rtsai("test", file, "--json", status=1).stdout)
        assert (result["passed"], result["failed"]) == (0, 1)
        failures = result["tests"][0]["failures"]
        assert len(failures) == len(failing)
        return failures

    return verdicts


def test_each_kind_of_time(verdicts):
    soldiers = {"units": "soldier"}
    passing = [{"by": 2}, {"at": 3}, {"after": 2, "until": 5}, {"notBefore": 2, "by": 2}]
    failing = [{"by": 1}, {"at": 1}, {"until": 5}, {"notBefore": 3}, {"notBefore": 3, "by": 9}]
    failures = verdicts([soldiers | t for t in passing], [soldiers | t for t in failing])
    assert "expected by 0:01: p1 has at least 1 soldier\nbut at 0:01 it had 0" in failures[0]
    assert (
        "expected not before 0:03: p1 has at least 1 soldier\nbut at 0:02 it had 2" in failures[3]
    )


def test_units_are_counted_by_tag_faction_and_place(verdicts):
    far = {"spawn": "archer", "faction": "p2", "near": "post"}
    passing = [
        {"at": 2, "units": "melee", "atLeast": 2, "atMost": 2, "near": "base"},
        {"at": 0, "units": "ranged", "faction": "p2", "near": "post"},
        {"until": 2, "units": "archer", "atMost": 0},
    ]
    failing = [
        {"at": 2, "units": "soldier", "atMost": 1},
        {"at": 2, "units": "soldier", "near": "enemy"},
    ]
    assert "it had 0 (2 elsewhere)" in verdicts(passing, failing, [TWO, far])[1]


def test_squads_and_their_events(verdicts):
    active = {"event": "squad", "with": {"name": "guard", "phase": "active"}}
    passing = [
        {"by": 30, "squad": "guard", "phase": "active", "near": "post", "atLeast": 2},
        {"notBefore": 4, "by": 30} | active,
    ]
    failing = [{"by": 3, "squad": "guard"}, {"after": 25, "by": 30} | active]
    formed, _ = verdicts(passing, failing)
    assert "there was no squad guard" in formed
    assert re.search(r"waiting for story.go == true  \(m.mine.yaml:\d+\)", formed)


def test_a_payload_is_compared(verdicts):
    wave = {"plan": {"waves": [{"at": 3, "size": 2}]}, "happen": [TWO]}
    [small] = verdicts(
        [{"by": 4, "event": "rts.ai.wave", "with": {"size": ">= 2", "target.x": "> 0"}}],
        [{"by": 4, "event": "wave", "with": {"size": "> 2"}}],
        **wave,
    )
    assert "others at 0:03, size 2" in small
    assert "WaveGate" in small


def never(event, **payload):
    return {"until": 1, "event": event, "with": payload, "atMost": 0}


def test_every_name_that_an_event_can_have_is_accepted(rtsai, write):
    plan = {"triggers": {"on": "time > 9"}, "stances": [STANCE]}
    expect = [
        never("trigger", name="on", faction="p1"),
        never("variant", name="Wary"),
        never("squad", name="wave 2", phase="!= ended"),
        never("build", type="house", reason="dropSite", step=">= 1"),
        never("veto", hook="ai.build", **{"payload.type": "house", "payload.plan": "mine"}),
        never("wave", size="< $planned", due="1:00"),
        never("defend", ally=True),
    ]
    rtsai("test", write(expect, plan=plan))


def test_the_squads_that_the_opponent_forms_can_be_named(ask):
    events = ask("play", "expert", "hard", "--fog", "--map", "arena", "--minutes", 5)["events"]
    names = {event["name"] for event in events if event["event"] == "rts.ai.squad"}
    assert len(names) >= 3
    assert [name for name in names if not BUILT_IN_SQUADS.fullmatch(name)] == []


def test_conditions_stock_and_a_change_of_plan(verdicts, plan_file):
    plan_file("m/busy.yaml", workers=9)
    happen = [{"stock": {"ore": 7}}, {"at": 2, "plan": "busy.yaml"}]
    passing = [
        {"at": 1, "that": "stock.ore < 20"},
        {"at": 2, "faction": "p2", "that": "own.hq == 1"},
    ]
    [failure] = verdicts(passing, [{"by": 4, "that": "own.workers >= 9"}], happen)
    assert re.search(r"own.workers was \d\n +TrainWorkers.*ore short", failure)


def test_a_failure_of_auto_gives_the_reasons_of_its_own_nodes(verdicts):
    failing = [{"by": 4, "that": "own.workers >= 9"}, {"by": 4, "event": "strike"}]
    passing = [{"at": 4, "that": "own.hq == 1"}]
    workers, strike = verdicts(passing, failing, (), players=["auto", "bot:idle"])
    assert "ChooseWorkers" in workers
    assert re.search(r"ChanceGate.*no soldier is free", strike)


def test_a_kill_an_attack_and_a_winner(verdicts):
    raid = [
        {"spawn": "soldier", "faction": "p2", "near": "post"},
        {"attack": "enemy", "faction": "p2"},
    ]
    verdicts(
        [{"by": 20, "units": "soldier", "faction": "p2", "near": {"name": "enemy", "radius": 6}}],
        [{"by": 1, "winner": "p1"}],
        raid,
    )
    rout = [{"at": 1, "kill": type, "faction": "p2"} for type in ("worker", "hq")]
    _, late = verdicts(
        [{"by": 5, "winner": "p1"}], [{"by": 5, "winner": "p2"}, {"at": 9, "units": "hq"}], rout
    )
    assert "the match was over at 0:01" in late


def test_buildings_are_spawned_on_free_ground(rtsai, write):
    rtsai(
        "test", write([{"at": 0, "units": "house", "atLeast": 3}], [{"spawn": "house", "count": 3}])
    )


def test_a_happening_that_comes_to_nothing_fails_the_test(rtsai, write):
    file = write([{"until": 2, "units": "hq"}], [{"at": 1, "kill": "knight"}])
    assert "at 0:01, p1 has no knight to kill" in rtsai("test", file, status=1).stdout


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ([], "could never fail"),
        ([{"units": "hq"}], "needs one of by, at"),
        ([{"by": 1}], "needs exactly one of that, units"),
        ([{"by": 1, "notBefore": 2, "units": "hq"}], "ends before it begins"),
        ([{"by": "3:00:00", "units": "hq"}], "must be from 0 to 7200"),
        ([{"by": 1, "units": "hq", "atLeast": 0}], "for none, write `atMost: 0`"),
        ([{"by": 1, "that": "alarm", "near": "base"}], "is only for `units` or `squad`"),
        ([{"notBefore": 1, "units": "solder"}], "did you mean 'soldier'"),
        ([{"notBefore": 1, "event": "waev"}], "did you mean 'wave'"),
        ([{"notBefore": 1, "squad": "gaurd"}], "did you mean 'guard'"),
        ([{"notBefore": 1, "units": "hq", "near": "psot"}], "did you mean 'post'"),
        ([{"notBefore": 1, "that": "near.psot.own > 0"}], "post"),
        ([{"notBefore": 1, "that": "since.nothing > 0"}], "since.nothing"),
        ([{"by": 1, "units": "hq", "faction": "p3"}], "unknown faction 'p3'"),
        ([never("wave", sise=3)], "did you mean 'size'"),
        ([never("wave", **{"target.y": 3})], "key of a wave event 'target.y'"),
        ([never("wave", size="< $planed")], "did you mean 'planned'"),
        ([never("wave", size="three")], "must be a number, not 'three'"),
        ([never("wave", faction="p2")], "write `faction` beside `event`"),
        ([never("trigger", name="alertd")], "did you mean 'alerted'"),
        ([never("trigger", name="!= alertd")], "did you mean 'alerted'"),
        ([never("variant", name="warry")], "did you mean 'wary'"),
        ([never("squad", name="gaurd")], "did you mean 'guard'"),
        ([never("squad", phase="activ")], "did you mean 'active'"),
        ([never("build", type="baracks")], "did you mean 'barracks'"),
        ([never("build", reason="suply")], "did you mean 'supply'"),
        ([never("think", plan="mien")], "did you mean 'mine'"),
        ([never("veto", hook="ai.atack")], "did you mean 'ai.attack'"),
        ([never("veto", **{"payload.tpye": "hq"})], "did you mean 'payload.type'"),
        ([never("wave") | {"faction": "p2"}], "p2 is not played by a plan"),
        ([{"by": 9, "event": "wave", "atMost": 0}], "is met at once"),
        ([{"notBefore": 9, "squad": "guard", "phase": "ended"}], "an ended squad is gone"),
    ],
)
def test_check_and_test_both_name_a_fault_at_its_line(rtsai, write, expect, message):
    for command in ("check", "test"):
        file = write(expect, plan={"triggers": {"alerted": "time > 0"}, "stances": [STANCE]})
        told = rtsai(command, file, status=1).output
        assert re.search(rf"a.test.yaml:\d+:\d+: expect.*{re.escape(message)}", told)


@pytest.mark.parametrize(
    "expected", [{"notBefore": 1, "squad": "guard"}, never("squad", name="guard")]
)
def test_a_name_must_be_one_of_that_factions_own_plans(rtsai, write, expected):
    players = ["easy", "mine.yaml"]
    told = rtsai("test", write([expected], players=players), status=1).stdout
    assert re.search(r"unknown squad 'guard'; .* \(for p1\)", told)
    rtsai("test", write([expected], [{"plan": "mine.yaml"}], players=players))


def test_a_story_variable_that_nothing_reads_fails_the_test(rtsai, write):
    file = write([{"notBefore": 2, "squad": "guard"}], [{"story": {"goo": True}}])
    told = rtsai("test", file, status=1).stdout
    assert re.search(r"happen\[0\].story.goo: no plan or hook .* did you mean 'go'", told)


def test_a_place_of_the_test_must_be_on_the_map(rtsai, write):
    file = write([{"until": 1, "units": "hq", "near": [300, 5], "atMost": 0}])
    assert "expect[0].near: [300, 5] is off the map" in rtsai("test", file, status=1).stdout


def test_a_happening_that_comes_after_the_verdict_fails_the_test(rtsai, write):
    kill, enough = [{"at": 30, "kill": "worker"}], {"by": 60, "units": "worker"}
    told = rtsai("test", write([enough], kill), status=1).stdout
    assert "this never happened, since every expectation was met by 0:00" in told
    rout = [{"kill": type, "faction": "p2"} for type in ("worker", "hq")]
    told = rtsai("test", write([{"by": 60, "winner": "p1"}], rout + kill), status=1).stdout
    assert "this never happened, since the match was over" in told


def test_a_test_may_end_before_a_shared_happening_that_another_test_sees(rtsai, write):
    before = {"name": "before", "expect": [{"notBefore": 1, "units": "soldier"}]}
    after = {"name": "after", "expect": [{"by": 3, "units": "soldier"}]}
    rtsai("test", write([], [TWO], tests=[before, after]))
    assert "never happened" in rtsai("test", write([], [TWO], tests=[before]), status=1).stdout


def test_the_tests_of_a_file_share_its_top(ask, write):
    tests = [
        {"name": "more", "happen": [TWO], "expect": [{"at": 2, "units": "soldier", "atLeast": 4}]},
        {"name": "other", "players": ["easy", "bot:idle"]},
    ]
    write([{"at": 2, "units": "soldier", "atLeast": 2}], [TWO], tests=tests)
    assert ask("test", ".")["passed"] == 2
    assert [test["name"] for test in ask("test", "m", "-k", "OTH")["tests"]] == ["other"]
    assert [document["kind"] for document in ask("check", "m")["documents"]] == ["test"]


def test_finding_no_test_is_an_error(rtsai, write):
    assert "holds no file named" in rtsai("test", ".", status=1).stderr
    rtsai("test", write([{"at": 0, "units": "hq"}]), "-k", "none", status=1)


def test_each_failed_test_has_its_report_and_none_lands_on_an_input(rtsai, write):
    tests = [
        {"name": type, "expect": [{"at": 2, "units": type}]} for type in ("hq", "range", "forge")
    ]
    file = write([], tests=tests)
    assert "1 passed, 2 failed" in rtsai("test", file, "--report", "r.html", status=1).stdout
    assert sorted(path.name for path in Path().glob("*.html")) == ["r-2.html", "r.html"]
    for input in (file, "m/mine.yaml"):
        assert "would overwrite" in rtsai("test", file, "--report", input, status=1).stderr


def test_the_manuals_test_passes_and_fails_as_it_shows(rtsai):
    page = (Path(__file__).parents[2] / "docs/testing.md").read_text("utf-8")
    plan, tests, failure = re.findall(r"```(?:yaml|text)\n(.*?)```", page, re.DOTALL)
    Path("sentry.yaml").write_text(plan)
    Path("sentry.test.yaml").write_text(tests)
    assert "2 passed" in rtsai("test", "sentry.test.yaml").stdout
    Path("sentry.yaml").write_text(plan.replace("story.gateOpen", "story.gateOpen and time >= 60"))
    assert failure in rtsai("test", "sentry.test.yaml", "-k", "gate", status=1).stdout


def test_a_squads_variables_are_read_after_its_health_is_set(verdicts):
    hurt = {"at": 6, "health": {"soldier": "40%"}, "count": 1}
    looked_for = {"at": 7, "squad": "guard"}
    [failure] = verdicts(
        [looked_for | {"that": "squad.health == 70%"}],
        [looked_for | {"that": "squad.size >= 3"}],
        [TWO, GO, hurt],
    )
    assert "squad.size was 2" in failure
    assert "Hold (post)" in failure


def test_a_squads_place_and_its_variables_can_be_asked_together(verdicts):
    hurt = {"at": 6, "health": {"soldier": "40%"}, "count": 1}
    at_its_post = {"after": 7, "by": 40, "squad": "guard", "near": "post", "atLeast": 2}
    [failure] = verdicts(
        [at_its_post | {"that": "squad.health < 80%"}],
        [at_its_post | {"that": "squad.health > 80%"}],
        [TWO, GO, hurt],
    )
    assert "2 units in guard near post, while squad.health > 0.8" in failure
    assert "squad.health was 0.7" in failure


def test_a_failure_about_where_soldiers_are_cites_the_wave(verdicts):
    plan = {"squads": [], "waves": [{"at": 3, "size": 2}], "every": 60, "growth": 0}
    there = {"at": 6, "units": "soldier", "near": "enemy", "atLeast": 2}
    [failure] = verdicts([{"at": 6, "squad": "Wave", "atLeast": 2}], [there], [TWO], plan=plan)
    assert "at least 2 soldiers near enemy" in failure
    assert "Wave 1: active, 2 units" in failure
    assert "marching on the hq" in failure


def test_what_is_optional_may_come_to_nothing_and_what_repeats_does(verdicts):
    happen = [{"kill": ["knight", "archer"], "optional": True}, TWO | {"every": 2, "times": 3}]
    happen += [{"at": 8, "kill": "worker", "spare": 1}, {"at": 8, "drain": "ore"}]
    holds = "done.soldier == 6 and done.worker == 1 and nodes.ore == 0"
    verdicts([{"at": 9, "that": holds}], [{"at": 5, "that": "done.soldier == 6"}], happen)


def test_a_report_of_the_last_test_is_written_if_all_pass(rtsai, write):
    rtsai("test", write([{"at": 2, "units": "hq"}]), "--report", "match.html")
    assert Path("match.html").exists()
