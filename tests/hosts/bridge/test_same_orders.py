"""The sandbox played through the bridge, against the sandbox played directly."""

import json
from pathlib import Path

import pytest
from attrs import evolve

from rtsai import Point, RtsAi, load_plans
from rtsai.core.files import shipped
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.calls import ORDERS
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.bridge.payloads import record_of
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, Scenario
from rtsai.hosts.sandbox.dustbowl import Dustbowl
from rtsai.hosts.sandbox.frontline import Frontline
from rtsai.hosts.sandbox.isles import Isles
from rtsai.skirmish.events import EVENTS

MISSION = Path(__file__).parents[3] / "docs" / "examples" / "mission"
HOOKS = ("ai.attack", "ai.build", "ai.defend")


def game_of(*plans, fog=False, seed=3):
    seats = tuple(Seat(f"p{n}", n, ai=plan) for n, plan in enumerate(plans, 1))
    return logged_game(Sandbox(Setup(seats, seed=seed, fog=fog)))


def logged_game(game):
    """It keeps a list of the orders that it is given."""
    game.log = []

    def logged(name, give):
        return lambda *args: (game.log.append(json.dumps([game.clock(), name, args])), give(*args))

    for name in (method.__name__ for method in ORDERS.values() if hasattr(game, method.__name__)):
        setattr(game, name, logged(name, getattr(game, name)))
    return game


def bridged(game, hooks=None, **hello):
    side = EngineSide(game, Bridge(lambda line: side.answer(line)).tell)
    side.hooks = hooks or {}
    side.hello(**hello)
    return side


def play(game, ai, seconds):
    while game.clock() < seconds and not game.over():
        ai.update()
        game.step()


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("plans", "fog", "seconds"),
    [
        (("hard", "normal"), True, 240),
        slow(("hard", "hard"), False, 900),
        slow(("hard", "easy"), True, 900),
        slow(("expert", "hard"), False, 900),
        slow(("expert", "expert"), True, 900),
        slow(("expert", "hard", "normal", "hard"), True, 480),
    ],
    ids=str,
)
def test_the_bridge_gives_the_same_orders_and_events_as_a_direct_call(plans, fog, seconds):
    direct, remote = game_of(*plans, fog=fog), game_of(*plans, fog=fog)
    ai, side, waves = RtsAi(direct, seed=5), bridged(remote, seed=5), []
    ai.on("rts.ai.wave", lambda wave: waves.append({"event": "rts.ai.wave", **wave}))
    play(direct, ai, seconds)
    play(remote, side, seconds)
    assert remote.log == direct.log
    assert any("attack_move" in order for order in remote.log)
    assert [event for event in side.events if event["event"] == "rts.ai.wave"] == waves


class Twins:
    """One match twice over: played directly, and through a bridge."""

    def __init__(self, start, plans):
        self.direct, self.remote = logged_game(start()), logged_game(start())
        self.ai, self.events, self.payloads = RtsAi(self.direct, load_plans(plans)), [], []
        for name in EVENTS:
            self.ai.on(name, lambda event, name=name: self.events.append({"event": name, **event}))
        hooks = {name: lambda p, name=name: self.payloads.append((name, p)) for name in HOOKS}
        self.side = bridged(self.remote, hooks, plans=[str(plans)], events=EVENTS)

    def play(self, seconds):
        play(self.direct, self.ai, seconds)
        play(self.remote, self.side, seconds)

    def orders_given(self, fits):
        """The kinds of order, once all has been found alike and as the schema describes it."""
        assert self.remote.log == self.direct.log
        told = [event for event in self.side.events if event["event"] != "rts.ai.update"]
        assert told == [event for event in self.events if event["event"] != "rts.ai.update"]
        named = [*((event["event"], event) for event in self.side.events), *self.payloads]
        shapes = {(name, *p, *map(type, p.values())): (record_of(name), p) for name, p in named}
        for record, payload in shapes.values():
            fits(record.__name__, payload)
            assert payload.keys() - {"event"} <= {field.key for field in fields_of(record)}
        return {json.loads(order)[1] for order in self.remote.log}


def test_squads_places_triggers_and_allies_are_the_same_as_in_a_direct_call(fits):
    seats = Seat("p1", 1), Seat("p2", 1, "friend"), Seat("p3", 2, "warlord+gentle")
    twins = Twins(lambda: Scenario(seats=seats, map=MISSION / "valley.yaml"), MISSION / "plans")
    ai, side = twins.ai, twins.side

    def at(seconds):
        twins.play(seconds)
        ai.update()
        side.update(due=True)

    at(5)
    for game in (twins.direct, twins.remote):
        game.variables["hornBlown"] = True
        game.places = {**game.places, "gate": Point(45.0, 12.0)}
    members = [unit.id for unit in twins.direct.entities("p2") if unit.type == "soldier"][:2]
    squad = {"name": "lookout", "do": {"hold": "south"}}
    ai.form_squad("p2", squad, members)
    side.send("formSquad", faction="p2", squad=squad, members=members)
    at(20)
    assert ai.dismiss_squad("p2", "lookout") is True
    assert side.send("dismissSquad", faction="p2", name="lookout") is True
    ai.ask_ally("p2", "attack", "north", 15)
    side.send("askAlly", faction="p2", action="attack", place="north", seconds=15)
    twins.play(60)
    for game in (twins.direct, twins.remote):
        game.spawn("p3", "knight", 6.0, 2.0)
    twins.play(180)

    assert "attack_move" in twins.orders_given(fits)
    active = {event["name"] for event in side.events if event.get("phase") == "active"}
    assert active >= {"gate guard", "north raid", "lookout", "Asked to help"}
    assert any(event.get("ally") for event in side.events)
    assert "rts.ai.trigger" in {event["event"] for event in side.events}


@pytest.mark.slow
def test_races_tactics_abilities_and_transports_are_the_same_as_in_a_direct_call(fits):
    seats = Seat("p1", 1, "expert", race="north"), Seat("p2", 2, "hard", race="south")
    twins = Twins(lambda: Isles(Setup(seats)), shipped("isles"))
    twins.play(540)
    wanted = {"attack", "board_transport", "unload_transport", "use_ability", "upgrade_building"}
    assert twins.orders_given(fits) >= wanted


@pytest.mark.slow
@pytest.mark.parametrize("game", [Dustbowl, Frontline])
def test_yards_power_stealth_and_points_are_the_same_as_in_a_direct_call(fits, game):
    seats = Seat("p1", 1, "expert"), Seat("p2", 2, "hard")
    twins = Twins(lambda: game(Setup(seats, fog=True)), shipped(game.name))
    twins.play(360)
    assert twins.orders_given(fits) >= {"place", "train", "attack_move"}


def test_a_hook_cancels_a_building_and_sends_a_wave_elsewhere():
    game = game_of("hard", None)
    hooks = {
        "ai.build": lambda payload: {"cancel": payload["type"] == "range"},
        "ai.attack": lambda _: {"x": 20, "z": 21},
    }
    side = bridged(game, hooks)
    play(game, side, 200)
    built = {entity.type for entity in game.entities("p1")}
    assert "barracks" in built
    assert "range" not in built
    wave = next(event for event in side.events if event["event"] == "rts.ai.wave")
    assert wave["target"] == {"x": 20, "z": 21}


def test_a_new_bridge_takes_up_a_save_and_gives_the_same_orders():
    game = game_of("hard", None)
    side = bridged(game)
    play(game, side, 100)
    side.update(due=True)
    world, mind, game.log[:] = game.save(), side.send("save"), []
    play(game, side, 200)

    later = game_of("hard", None)
    later.load(world)
    resumed = bridged(later)
    resumed.send("load", save=mind, clock=later.clock())
    play(later, resumed, 200)
    assert later.log == game.log != []


def test_a_change_of_plan_and_of_seats_gives_the_same_orders():
    direct, remote = game_of("easy", None), game_of("easy", None)
    ai, side = RtsAi(direct), bridged(remote)
    play(direct, ai, 60)
    play(remote, side, 60)
    ai.update()
    ai.set_plan("p1", "hard")
    side.update(due=True)
    side.send("setPlan", faction="p1", plan="hard")
    for game, player in ((direct, ai), (remote, side)):
        seats = [game.factions()[0], evolve(game.factions()[1], ai="normal")]
        game.factions = seats.copy
        play(game, player, 120)
    assert remote.log == direct.log
    assert [(row["faction"], row["plan"]) for row in side.send("explain")] == [
        ("p1", "hard"),
        ("p2", "normal"),
    ]


def test_a_frame_on_which_nobody_thinks_needs_no_message():
    game = game_of("easy", None)
    side = bridged(game, events=["rts.ai.update"])
    play(game, side, 30)
    updates = [event["at"] for event in side.events]
    assert updates == list(range(0, 30, 3))


def test_a_mod_s_hook_reads_the_story_that_the_engine_sends():
    truce = {"hook": "ai.attack", "if": [{"var": "story.truce", "op": "==", "value": True}]}
    early = {"patch": [{"id": "easy", "waves": [{"at": 70, "size": 1}], "every": 10, "growth": 0}]}
    game = game_of("easy", None)
    side = bridged(game, mods=[{"hooks": [truce | {"cancel": True}], "rts_ai_plans": early}])
    game.variables["truce"] = True
    play(game, side, 120)
    assert "rts.ai.veto" in {event["event"] for event in side.events}
    assert "rts.ai.wave" not in {event["event"] for event in side.events}
    game.variables["truce"] = False
    play(game, side, 150)
    assert "rts.ai.wave" in {event["event"] for event in side.events}


def test_a_trees_signals_cross_the_bridge_unasked():
    tree = {"when": "time > 2", "emit": "horn", "once": True}
    game = game_of("own", None)
    side = bridged(game, plans=[{"id": "own", "name": "Own", "think": 1, "tree": tree}])
    play(game, side, 6)
    assert side.events == [{"event": "rts.ai.signal", "faction": "p1", "at": 3, "name": "horn"}]
