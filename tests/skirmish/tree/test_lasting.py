"""A tree plays on through a save, a reload and the bridge, as does what an edit leaves alone."""

from pathlib import Path

import pytest

from rtsai import RtsAi, load_plans
from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat

RAIDER = Path(__file__).with_name("raider.yaml")
TREE = """
trees:
  post: {takes: {at: base}, sequence: [move: $at, wait: 4, emit: there]}
tree:
  each:
    - use: Gather
    - {emit: first, once: true}
    - {set: {n: $var.n + 1}, cooldown: 3}
    - {emit: third, when: var.n == 3}
    - {start: time == 2, for: 20, each: [emit: tick, {want: {house: 2}, at: [28, 18]}]}
    - {cooldown: 2, random: [{emit: a, weight: 2}, {for: 3, want: {hq: 5}, saveUp: false}]}
    - want: {soldier: 8, archer: 1}
    - squad:
        name: s
        units: {soldier: 2}
        againAfter: 9
        times: 2
        do: [{use: post, with: {at: [26, 6]}}, {patrol: [base, [26, 6]], for: 7}, emit: done]
"""
SHORTHAND = """
extends: easy
build: [barracks, house, range]
waves: [{at: 2, size: 3}, {at: 9, size: 4}]
assemble: 20
rally: 30%
tactics: true
reflex: 0.25
squads: [{name: s, units: {soldier: 1}, do: [wait: 6, move: [26, 6], emit: there]}]
openings:
  - {name: a, weight: 1, until: time > 25, set: {build: [house, barracks, barracks]}}
  - {name: b, weight: 1, set: {build: [house, range]}}
stances: [{name: wary, layer: true, when: time > 4 and time < 16, scale: {workers: 2}}]
"""
MANY = SHORTHAND.replace(
    "stances: [", "stances: [" + "".join(f"{{name: x{n}, when: time < 0}}, " for n in range(12))
)


def edited(text):
    """With another name, and more nodes or fields that do nothing."""
    idle = "    - {when: time < 0, once: true, each: [want: {house: 1}, use: Tactics]}\n"
    more = "repair: 10%\ntriggers: {never: time > 999}\n" if "extends" in text else ""
    return f"id: quiet\nname: Other\nthink: 1{text}{more}".replace("each:\n", f"each:\n{idle}")


def test_a_tree_alone_is_a_whole_opponent(stage):
    game = stage(seats=(Seat("p1", 1, "raider"), Seat("p2", 2)), stock=2000)
    game.attach(RtsAi(game, load_plans(RAIDER)))
    workers = game.count("worker", "p2")
    game.play(240)
    assert (game.count("worker"), game.count("knight"), game.ai.warnings) == (10, 6, [])
    assert [type for type in game.built() if type != "house"] == ["forge", "stable"]
    assert game.count("worker", "p2") < workers
    game.remove(*(knight.id for knight in game.find("p1", "knight")[1:]))
    game.squad(4, x=60, z=2, faction="p2")
    assert [each["name"] for each in game.play(240.5).events["signal"]] == ["bloodied"]
    assert game.why("Set angry") == "angry is True"
    lines = {trace.name: trace.line for trace in game.ai.explain("p1")}
    assert (lines["Want 6 knight"], lines["Move (base)"]) == (15, 8)


@pytest.mark.parametrize("text", [TREE, SHORTHAND, MANY], ids=["tree", "shorthand", "variants"])
@pytest.mark.parametrize("way", ["load", "reload"])
def test_what_an_edit_leaves_alone_goes_on_as_it_was(playing, written, through_lua, text, way):
    def play(moments):
        game = playing(text, 4, stock=1000)
        game.spawn("p2", "soldier", 36, 12)
        for count, moment in enumerate(moments):
            plans = written(text if count % 2 else edited(text))
            saved = through_lua(game.play(moment).ai.save())
            if way == "load":
                game.attach(RtsAi(game, plans)).load(saved)
            else:
                game.ai.reload(plans)
        told = {name: each for name, each in game.play(45).events.items() if each}
        return game.log, told, game.ai.factions()

    assert play([0.5, 2.5, 3.5, 5.25, 8.5, 10.5, 12.25, 14.5, 19.25, 27.5]) == play([])


def test_a_wave_that_is_waiting_for_its_size_still_leaves_after_an_edit(match, plan):
    waves = [{"at": 2, "size": 5}]
    game = match(waves=waves, soldiers=2).play(10)
    saved = game.ai.save()
    game.attach(RtsAi(game, [plan(waves=waves, name="Other", growth=1)])).load(saved)
    assert [(wave["at"], wave["size"]) for wave in game.play(40).events["wave"]] == [(32, 2)]


def test_a_task_that_is_edited_starts_afresh_and_those_before_it_stay_done(playing, written):
    text = "tree: {squad: {name: s, do: [emit: a, wait: %d, emit: b]}}"
    game = playing(text % 5, 1).play(2.5)
    game.ai.reload(written(text % 4))
    assert (game.play(9).signals("a"), game.signals("b")) == ([0], [7])


def test_a_games_squad_does_not_depend_on_the_order_of_a_saves_keys(playing, through_lua):
    def play(loaded):
        game = playing("tree: {each: []}")
        game.set_stock("p1", ore=0, wood=120)
        wants = {"want": {"barracks": 1, "house": 1}}
        game.squad(1)
        game.ai.form_squad("p1", {"name": "s", "do": wants})
        if loaded:
            game.ai.load(through_lua(game.ai.save()))
        return game.play(9).log

    assert play(loaded=True) == play(loaded=False)


def test_a_games_squad_whose_subtree_is_gone_is_dismissed(playing, written):
    game = playing("trees: {post: {hold: base}}\ntree: {each: []}", 1)
    game.ai.form_squad("p1", {"name": "s", "do": {"use": "post"}})
    game.play(1.5).ai.reload(written("tree: {each: []}"))
    assert game.play(4).phases("ended") == [2]
    assert "unknown node 'post'" in game.why("GamesSquads")


def test_a_tree_crosses_the_bridge_with_its_signals_and_its_save(playing, stage):
    direct, game = playing(TREE, 4, stock=1000).play(40), stage(stock=1000)
    game.squad(4)
    sides = [EngineSide(game, Bridge(lambda line, n=n: sides[n].answer(line)).tell) for n in (0, 1)]
    for side in sides:
        side.hello(plans=[direct.plans[0].document()], events=["rts.ai.signal"])
    game.run_until(10.5, sides[0].update)
    sides[1].send("load", save=sides[0].send("save"), clock=game.clock())
    game.run_until(40, sides[1].update)
    signals = [(each["name"], each["at"]) for side in sides for each in side.events]
    assert signals == [(each["name"], each["at"]) for each in direct.events["signal"]]
    assert game.log == direct.log
