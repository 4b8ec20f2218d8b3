"""Branches, and the keys that may stand on any node, in a faction's tree and in a squad's."""

from collections import Counter

import pytest

YES, NO, BUSY = "{when: time >= 0}", "{when: time < 0}", "{want: {hq: 2}}"


def status(game, name):
    return next(trace.status for trace in game.ai.explain("p1") if trace.name == name)


@pytest.fixture(params=["faction", "squad"])
def running(request, playing):
    """A node that is tried at each think, whatever it has returned."""

    def running(node, **options):
        tree = f"{{each: [{node}, {{wait: 900}}]}}"
        squad = f"{{squad: {{name: s, do: {tree}}}}}"
        return playing(f"tree: {squad if request.param == 'squad' else node}", 1, **options)

    return running


@pytest.mark.parametrize(
    ("branch", "children", "result", "reached"),
    [
        ("sequence", [YES, YES], "success", True),
        ("sequence", [YES, NO], "failure", False),
        ("sequence", [BUSY, YES], "running", False),
        ("selector", [NO, NO], "success", True),
        ("selector", [NO, YES], "success", False),
        ("selector", [BUSY, NO], "running", False),
        ("each", [NO, YES], "success", True),
        ("each", [BUSY, NO], "running", True),
    ],
)
def test_a_branch_goes_on_or_stops_by_what_its_children_return(
    running, branch, children, result, reached
):
    game = running(f"{{name: it, {branch}: [{', '.join(children)}, emit: last]}}").play(0.5)
    assert (status(game, "it"), game.signals()) == (result, ["last"] * reached)


@pytest.mark.parametrize(
    ("child", "result"), [(YES, "failure"), (NO, "success"), (BUSY, "running")]
)
def test_not_turns_success_and_failure_round(running, child, result):
    assert status(running(f"{{name: it, not: {child}}}").play(0.5), "it") == result


@pytest.mark.parametrize(
    ("keys", "times"),
    [
        ("when: time >= 2 and time <= 4", [2, 3, 4]),
        ("until: time >= 3 and time < 8", [0, 1, 2, 8, 9]),
        ("for: 3", [0, 1, 2]),
        ("cooldown: 4", [0, 4, 8]),
        ("once: true", [0]),
        ("once: true, when: time >= 5", [5]),
        ("cooldown: 3, when: time >= 2", [2, 5, 8]),
        ("for: 2, when: time < 4 or time >= 6", [0, 1, 6, 7]),
        ("start: time == 3", [3]),
        ("enabled: false", []),
    ],
)
def test_keys_on_a_node_say_when_it_runs(running, keys, times):
    assert running(f"{{emit: x, {keys}}}").play(9.5).signals("x") == times


def test_what_has_started_goes_on_until_it_is_done(running):
    node = "{start: time == 2 or time == 7, for: 3, each: [emit: x, want: {hq: 2}]}"
    assert running(node).play(11.5).signals("x") == [2, 3, 4, 7, 8, 9]


def test_a_cooldown_begins_only_when_its_node_has_succeeded(running):
    node = "{cooldown: 3, for: 2, each: [emit: x, want: {hq: 2}]}"
    assert running(node).play(9.5).signals("x") == [0, 1, 5, 6]


@pytest.mark.parametrize("branch", ["sequence", "selector"])
@pytest.mark.parametrize("first", ["{emit: a, once: true}", "{use: first}"])
def test_a_branch_passes_over_what_was_done_once(playing, branch, first):
    text = f"trees: {{first: {{emit: a, once: true}}}}\ntree: {{{branch}: [{first}, emit: b]}}"
    game = playing(text).play(2.5)
    assert (game.signals("a"), game.signals("b")[-2:]) == ([0], [1, 2])


def test_nodes_that_are_written_alike_remember_apart_unless_they_have_one_id(playing):
    twice = "tree: {each: [{emit: x, once: true%s}, {emit: x, once: true%s}]}"
    assert playing(twice % ("", "")).play(3).signals("x") == [0, 0]
    assert playing(twice % (", id: a", ", id: a")).play(3).signals("x") == [0]


def test_random_draws_by_weight_and_by_the_seed(running):
    node = "{random: [{emit: a, weight: 3}, {emit: b}, {emit: c, weight: 0}]}"
    first, again, other = (running(node, seed=seed).play(200).signals() for seed in (1, 1, 2))
    assert first == again != other
    assert 130 < Counter(first)["a"] < 170
    assert set(first) == {"a", "b"}


def test_random_draws_another_when_one_fails_and_keeps_to_one_that_is_running(running):
    assert running(f"{{random: [{NO}, emit: a, {NO}]}}").play(9.5).signals() == ["a"] * 10
    busy = "{each: [emit: %s, want: {hq: 2}]}"
    node = f"{{random: [{busy % 'a'}, {busy % 'b'}]}}"
    drawn = [set(running(node, seed=seed).play(9).signals()) for seed in range(6)]
    assert {frozenset(each) for each in drawn} == {frozenset("a"), frozenset("b")}


def test_a_faction_tries_its_sequence_afresh_and_a_squad_does_each_step_once(playing):
    steps = "[emit: a, when: time >= 0, {hold: base, until: time >= 3}, emit: b]"
    game = playing(f"tree: {{squad: {{name: s, do: {steps}}}}}", 1).play(6)
    assert (game.signals("a"), game.signals("b"), game.phases("ended")) == ([0], [3], [3])
    game = playing("tree: {sequence: [emit: a, when: time >= 2, emit: b]}").play(2.5)
    assert game.signals() == ["a", "a", "a", "b"]


def test_a_squads_steps_begin_again_when_a_test_among_them_has_failed(playing):
    steps = "[when: time < 2 or time >= 4, emit: a, wait: 3, emit: b]"
    game = playing(f"tree: {{squad: {{name: s, do: {steps}}}}}", 1).play(9)
    assert (game.signals("a"), game.signals("b")) == ([0, 4], [7])


def test_each_squad_of_a_name_has_its_own_once(playing):
    squad = "{name: s, units: {soldier: 1}, againAfter: 2, times: 2, repeat: true, do: %s}"
    game = playing("tree: {squad: %s}" % (squad % "[{emit: a, once: true}, wait: 1]"), 2)
    assert game.play(9).signals("a") == [0, 2]


def test_a_signal_tells_the_faction_its_name_and_the_time(playing):
    [signal] = playing("tree: {emit: horn, when: time == 2}").play(4).events["signal"]
    assert signal.items() >= {"faction": "p1", "name": "horn", "at": 2}.items()


@pytest.mark.parametrize(
    ("values", "test"),
    [
        ("{angry: true}", "var.angry"),
        ("{mood: Grim}", "var.mood == grim"),
        ("{price: $5 each}", "var.price == $5 each"),
        ("{n: $var.n + 2}", "var.n == 6"),
        ("{then: $time, ore: $own.workers * 2}", "var.then == 2 and var.ore == $own.workers * 2"),
        ("{a: $var.b, b: 1}", "var.a == 1"),
    ],
)
def test_what_is_set_can_be_read(playing, values, test):
    game = playing(f"tree:\n  each:\n  - set: {values}\n  - {{when: {test}, emit: x}}").play(2.5)
    assert game.signals("x")[-1:] == [2]


def test_a_variable_that_is_set_to_a_missing_one_is_missing(playing):
    game = playing("tree: {each: [set: {a: $var.b}, {when: var.a != 1, emit: x}]}")
    assert game.play(2).signals() == []
