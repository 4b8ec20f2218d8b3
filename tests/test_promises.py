"""What a release has made public keeps working, and what it has stored keeps opening."""

import json
import runpy
from pathlib import Path

from py_trees.behaviours import Success

from rtsai import RtsAi, load_mod, load_plans
from rtsai.core.saves import digest
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, read_rules
from rtsai.skirmish.plan.library import digest_of

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
REBUILT_SINCE_FORMAT_1 = {"assembly", "duties", "squads"}
ORDERS = ("gather", "train", "place", "assist", "move", "attack", "attack_move")


def started(first, second, **options):
    seats = Seat("p1", 1, first), Seat("p2", 2, second)
    game = Sandbox(Setup(seats, 5, "arena", True, read_rules(SAMPLES / "rules-1.yaml")))
    plans = load_plans(SAMPLES / "plan-1.yaml")
    return game, RtsAi(game, plans, nodes={"cheer": Success}, **options)


def play(game, ai, until):
    while game.clock() < until and not game.over():
        ai.update()
        game.step()


def test_the_public_names_signatures_commands_and_flags_are_as_listed():
    listed = runpy.run_path(ROOT / "tools" / "public_api.py")["public_api"]()
    assert list(listed) == (SAMPLES / "api.txt").read_text("utf-8").splitlines()


def test_stored_plans_keep_the_digests_by_which_saves_name_them():
    assert list(map(digest_of, load_plans(SAMPLES / "plan-1.yaml"))) == [
        "1ccbc02cf9ab877b",
        "71b1b6ec9481f86e",
    ]


def test_a_plan_of_basic_fields_gives_the_orders_that_it_always_has():
    game, ai = started("basic", "basic")
    orders = []

    def noting(name, give):
        return lambda *args: orders.append([game.clock(), name, *args]) or give(*args)

    for name in ORDERS:
        setattr(game, name, noting(name, getattr(game, name)))
    play(game, ai, 360)
    assert {"gather", "train", "place", "attack", "attack_move"} <= {order[1] for order in orders}
    assert digest(orders) == "ebd6c0fc5b4473eb"


def test_a_stored_mod_opens():
    game = Sandbox(Setup((Seat("p1", 1, "hard"), Seat("p2", 2))))
    mod = load_mod(SAMPLES / "mod-1.yaml")
    assert (RtsAi(game, mods=[mod]).plan("p1").workers, len(mod.hooks)) == (10, 2)


def test_a_stored_save_opens_whole_and_plays_on():
    stored = json.loads((SAMPLES / "skirmish-save-1.json").read_bytes())
    game, ai = started("full", "basic")
    game.load(stored["world"])
    warnings = list(ai.warnings)
    ai.load(stored["ai"])
    assert (ai.factions(), ai.warnings) == (stored["factions"], warnings)
    # A migration may move what a save holds, but what it leaves in place must not change.
    for faction, state in stored["ai"]["state"]["factions"].items():
        now = ai.save()["state"]["factions"][faction]
        kept = state.keys() & now.keys() - REBUILT_SINCE_FORMAT_1
        assert {key: now[key] for key in kept} == {key: state[key] for key in kept}
        assert state.keys() - kept <= REBUILT_SINCE_FORMAT_1
    play(game, ai, 300)
    assert ai.factions()[1]["wave"] > stored["factions"][1]["wave"]
