"""`use` and `with`: registered nodes, subtrees and their parameters."""

import pytest
from attrs import define, frozen

from rtsai import DocumentError, GameNode, RtsAi, load_plans, setting

SAY = "say: {takes: {word: hello, after: 0}, when: time >= $after, emit: $word, once: true}"


class Bard(GameNode):
    @frozen
    class Settings:
        song: str = setting("What it sings.", default="la")

    def act(self):
        self.set_variable("song", self.settings.song)
        return self.succeed("it sings {} to {}", self.settings.song, len(self.squad_units()))


class Count(GameNode):
    @define
    class Memory:
        ticks: int = 0

    def act(self):
        self.memory.ticks += 1
        return self.succeed("{}", self.memory.ticks)


def test_parameters_have_defaults_and_each_use_remembers_for_itself(playing):
    uses = "[use: say, {use: say, with: {word: bye, After: 0:02}}, use: say]"
    game = playing(f"trees:\n  {SAY}\ntree: {{each: {uses}}}").play(5)
    assert (game.signals("hello"), game.signals("bye")) == ([0, 0], [2])


def test_a_parameter_may_be_a_list_a_node_or_a_key_and_may_be_handed_on(playing):
    text = """
        trees:
          outer: {takes: {what: }, use: inner, with: {type: $what, then: [emit: a, emit: b]}}
          inner:
            takes: {type: , then: }
            each: [want: {$type: 1}, {sequence: $then, once: true}]
        tree: {use: outer, with: {what: barracks}}
    """
    game = playing(text, stock=500).play(10)
    assert (game.built(), game.signals()) == (["barracks"], ["a", "b"])


@pytest.mark.parametrize(("loud", "signal"), [("yes", "on"), ("off", "off"), (0, "off"), (2, "on")])
def test_a_parameter_can_switch_a_node_off(playing, loud, signal):
    body = (
        "{takes: {loud: }, each: [{enabled: $loud, emit: 'on'}, {enabled: not $loud, emit: 'off'}]}"
    )
    game = playing(f"trees: {{t: {body}}}\ntree: {{use: t, with: {{loud: {loud}}}}}")
    assert game.play(0.5).signals() == [signal]


def test_a_games_node_is_used_as_a_built_in_one_is(playing):
    text = """
        tree:
          each:
            - {use: bard, with: {song: ho}}
            - {when: var.song == ho, emit: x}
            - squad: {name: s, do: {use: bard, name: In the squad}}
    """
    game = playing(text, 2, nodes={"bard": Bard}).play(0.5)
    assert (game.signals(), game.why("In the squad")) == (["x"], "it sings la to 2")


@pytest.mark.parametrize("name", ["Gather", "Produce", "Wave", "GamesSquads", "attack", "repair"])
def test_a_games_node_may_have_the_name_of_a_built_in_one(match, name):
    fields = {
        "gather": {"ore": 1},
        "repair": 1,
        "build": ["house"],
        "waves": [{"at": 1, "size": 1}],
    }
    fields |= {"stock": 99, "soldiers": 1}
    used = [{"use": name, "with": {"song": "ho"}}]
    game = match(**fields, nodes=used, registry={name: Bard}).play(9)
    assert game.log == match(**fields).play(9).log
    assert "it sings ho to 0" in [trace.reason for trace in game.ai.explain("p1")]


@pytest.mark.parametrize("name", ["WaveGate", "BuildOrder", "Rebuild"])
def test_it_does_not_share_a_memory_with_that_one(match, name):
    fields = {"rebuild": True, "build": ["house"], "waves": [{"at": 3, "size": 1}], "soldiers": 1}
    game = match(**fields, nodes=[{"use": name, "before": "defence"}], registry={name: Count})
    assert (len(game.play(4.5).events["wave"]), game.why(name)) == (1, "5")


def test_a_tree_reaches_a_built_in_node_whose_name_the_game_has_taken(playing):
    game = playing("tree: {each: [use: Gather, use: rtsai.Gather]}", nodes={"Gather": Bard}).play(1)
    assert (game.why("Gather"), bool(game.orders("gather"))) == ("it sings la to 0", True)


@pytest.mark.parametrize("user", ["plan", "layer"])
def test_subtrees_are_shared_in_a_file_of_their_own(stage, tmp_path, user):
    head, tree = "id: quiet\nname: Q\nthink: 1\n", "tree: {use: twice}"
    (tmp_path / "z.yaml").write_text(
        f"trees:\n  twice: [use: say, use: say]\n  {SAY}\n  x: [emit: x]"
    )
    (tmp_path / "a.yaml").write_text(
        head + tree
        if user == "plan"
        else f"{head}tree: {{each: []}}\n---\nid: l\nlayer: on\n{tree}"
    )
    game = stage()
    game.attach(RtsAi(game, load_plans(tmp_path), difficulty="l" if user == "layer" else None))
    assert (len(game.play(3).events["signal"]), game.ai.warnings) == (2, [])
    lines = {(t.file[-6:], t.line) for t in game.ai.explain("p1") if t.name.startswith("Emit")}
    assert lines == {("z.yaml", 3)}


WAVES = "extends: easy\nbuild: []\nwaves: [{at: 1, size: 2}]\n"


@pytest.mark.parametrize("name", ["wave", "Wave"])
def test_shorthand_may_replace_a_stock_subtree_and_keep_the_rest(playing, name):
    game = playing(f"{WAVES}trees: {{{name}: [wait: 2, emit: turn, use: GoHome]}}", 2).play(9)
    assert (len(game.events["wave"]), game.signals("turn"), game.phases("ended")) == (1, [3], [3])
    assert game.orders("gather")


@pytest.mark.parametrize("name", ["wave", "Wave"])
def test_a_replacement_may_use_the_stock_subtree_and_its_settings(playing, name):
    own = f"trees: {{{name}: [emit: at $retarget, use: {name}]}}"
    game, usual = (playing(f"{WAVES}retarget: 20\n{more}", 2).play(40) for more in (own, ""))
    assert (game.signals(), game.log) == (["at 20.0"], usual.log)


def test_a_subtree_that_the_plan_uses_replaces_no_stock_one_of_a_like_name(playing):
    text = """
        trees: {attack: [emit: horn, attack: enemy]}
        tree: {squad: {name: s, do: {use: attack}}}
    """
    game = playing(text, 2).play(3)
    assert (game.signals(), len(game.orders("attack_move"))) == (["horn"], 1)


@pytest.mark.parametrize("name", ["wavee", "Explore"])
def test_a_subtree_that_nothing_uses_is_warned_of(playing, name):
    [warning] = playing(f"extends: easy\ntrees: {{{name}: {{hold: base}}}}").ai.warnings
    assert warning.endswith(f"my.yaml:5:9: trees.{name}: nothing uses it")


def chain(body, length, last="{emit: x}"):
    links = (f"  t{n}: {body}".replace("NEXT", f"t{n + 1}") for n in range(length))
    return "\n".join(["tree: {use: t0}", "trees:", *links, f"  t{length}: {last}"])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (chain("{use: NEXT}", 0, "{use: t0}"), "uses itself: t0 -> t0"),
        (chain("{each: [use: NEXT]}", 2, "{not: {use: t1}}"), "uses itself: t1 -> t2 -> t1"),
        (chain("{use: NEXT}", 110), "limit of 100 levels"),
        (chain("{takes: {x: 1}, use: NEXT, with: {x: [$x]}}", 40), "nesting limit"),
        (chain("{takes: {x: a}, use: NEXT, with: {x: $x $x}}", 40), "1000 letters"),
        (chain("{takes: {x: 1}, use: NEXT, with: {x: [$x, $x, $x]}}", 25), "100,000 values"),
        pytest.param(chain("[use: NEXT, use: NEXT]", 25), "100,000 values", marks=pytest.mark.slow),
    ],
    ids=lambda value: value[-20:],
)
def test_subtrees_that_would_grow_without_end_are_refused(playing, text, cause):
    with pytest.raises(DocumentError, match=cause) as raised:
        playing(text)
    assert len(raised.value.problems) == 1


@pytest.mark.parametrize(
    ("keys", "length"), [("", 98), (", when: time >= 0, for: 9, once: on", 24)]
)
def test_the_deepest_tree_that_is_allowed_plays(playing, keys, length):
    game = playing(chain(f"{{use: NEXT{keys}}}", length)).play(0.5)
    assert (game.signals(), game.why("Emit")) == (["x"], "the game is told")
    with pytest.raises(DocumentError, match="limit of 100 levels"):
        playing(chain(f"{{use: NEXT{keys}}}", length + 1))
