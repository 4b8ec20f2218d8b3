"""A game's own nodes, which run in the engine."""

import json
import re

import pytest

from rtsai import HostError
from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario

SENTRY = {"name": "sentry", "settings": {"postX": "number", "from": "seconds", "motto": "text"}}


def hello(**given):
    node = {"use": "sentry", "with": given}
    plan = {"id": "watch", "extends": "easy", "think": 1, "waves": [{"at": 8, "size": 2}]}
    return {"nodes": [SENTRY], "plans": [plan | {"nodes": [node]}]}


def stage():
    game = Scenario(seats=(Seat("p1", 1, "watch"), Seat("p2", 2)))
    game.soldiers = [game.spawn("p1", "soldier", *game.factions()[0].start) for _ in range(3)]
    return game


def sentry(game, turns):
    def act(turn):
        turns.append(turn)
        if turn["claimed"]:
            return {"status": "running", "reason": "on {guard}", "memory": {"n": len(turns)}}
        walk = {"order": "move", "units": game.soldiers[:1], "x": turn["settings"]["postX"], "z": 9}
        return {"status": "success", "claim": game.soldiers[:1], "orders": [walk]}

    return act


def test_a_node_gets_its_settings_claims_a_unit_and_orders_it(bridged):
    game, turns = stage(), []
    given = {"post_x": "12", "from": "1:30"}
    side = bridged(game, own_nodes={"sentry": sentry(game, turns)}, **hello(**given))
    game.run_until(1, side.update)
    assert game.entity(game.soldiers[0]).order == "move"
    game.run_until(12, side.update)
    assert turns[0]["settings"] == {"postX": 12, "from": 90}
    assert (turns[-1]["claimed"], turns[-1]["memory"]) == (game.soldiers[:1], {"n": 11})
    assert [e["size"] for e in side.events if e["event"] == "rts.ai.wave"] == [2]
    [trace] = (n for n in side.send("explain")[0]["nodes"] if n["name"] == "sentry")
    assert (trace["status"], trace["reason"]) == ("running", "on {guard}")


def test_its_memory_and_its_claim_last_through_a_save_until_it_releases(bridged):
    game, turns = stage(), []
    side = bridged(game, own_nodes={"sentry": sentry(game, turns)}, **hello(postX=12))
    game.run_until(3, side.update)

    def release(turn):
        turns.append(turn)
        return {"status": "failure", "release": turn["claimed"]}

    later = bridged(game, own_nodes={"sentry": release}, **hello(postX=12))
    later.send("load", save=side.send("save"), clock=game.clock())
    game.run_until(5, later.update)
    assert [(t["claimed"], t["memory"]) for t in turns[3:]] == [
        (game.soldiers[:1], {"n": 3}),
        ([], {"n": 3}),
    ]


def test_a_node_claims_the_unit_that_it_has_just_created(bridged):
    game, claims = stage(), []

    def summon(turn):
        claims.append(turn["claimed"])
        return {"status": "success", "claim": turn["claimed"] or [game.spawn("p1", "archer", 9, 9)]}

    game.run_until(2, bridged(game, own_nodes={"sentry": summon}, **hello()).update)
    assert claims == [[], [game.find("p1", "archer")[0].id]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (hello(postX="far"), "with.postX: must be a number"),
        (hello(moto="x"), "did you mean 'motto'?"),
        (hello() | {"nodes": []}, "unknown node 'sentry'"),
        ({"nodes": [{"name": ""}]}, "name: must not be empty"),
        (hello() | {"nodes": [SENTRY] * 2}, "'sentry' is listed twice"),
        ({"nodes": [SENTRY | {"settings": {"a": "text", "A": "text"}}]}, "each needs a name"),
    ],
)
def test_a_plan_is_checked_against_the_nodes_in_hello(bridged, changes, cause):
    with pytest.raises(HostError, match=re.escape(cause)):
        bridged(stage(), **changes)


MOVE = {"order": "move", "units": [1], "x": 1, "z": 1}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"status": "done"}, "must be one of success, failure, running"),
        ({"memory": {"a": "x" * 70_000}}, "size limit of 65536 bytes"),
        ({"memory": {"a": json.loads("[" * 16 + "]" * 16)}}, "nesting limit of 16 levels"),
        ({"orders": [MOVE] * 1001}, "limit of 1000 entries"),
        ({"orders": [MOVE, 3]}, "orders[1]: unknown order"),
        ({"orders": [MOVE | {"x": None}]}, "orders[0].x"),
        ({"orders": [MOVE | {"faction": "p2"}]}, "gives orders only for 'p1'"),
        ({"orders": [{"order": "train", "building": 1, "type": "elf", "count": 1}]}, "type 'elf'"),
    ],
)
def test_a_result_that_is_wrong_is_refused_and_asked_for_again(changes, cause):
    game, errors = stage(), []

    def answer(line):
        if error := json.loads(line).get("error"):
            errors.append(error)
            return '{"kind": "answer", "value": {"status": "failure"}}'
        return side.answer(line)

    side = EngineSide(game, Bridge(answer).tell)
    side.nodes["sentry"] = lambda _: {"status": "success", "claim": game.soldiers} | changes
    side.hello(**hello())
    side.update()
    assert [cause in error for error in errors] == [True]
    assert '"claim"' not in json.dumps(side.send("save"))


def test_an_engine_whose_node_fails_aborts_the_think_and_plays_on():
    game = stage()

    def answer(line):
        broken = json.loads(line)["question"] == "node" and game.clock() == 0
        return '{"kind": "abort"}' if broken else side.answer(line)

    side = EngineSide(game, Bridge(answer).tell)
    side.nodes["sentry"] = lambda _: {"status": "failure"}
    side.hello(**hello())
    with pytest.raises(HostError, match="aborted"):
        side.update()
    game.step()
    game.run_until(10, side.update)
    assert "rts.ai.wave" in {event["event"] for event in side.events}
