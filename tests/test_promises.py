"""What a release has made public keeps working, and what it has stored keeps opening."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import pytest
from attrs import define
from py_trees.behaviours import Success
from typer.main import get_command

from rtsai import GameNode, RtsAi, load_mod, load_plans, plan_from
from rtsai.cli import app
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, Scenario, read_rules
from rtsai.lab.match.saves import resume_match
from rtsai.skirmish.plan.checking import compile_plan
from rtsai.skirmish.plan.library import digest_of, whole_plans

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
DUTIES = {
    "assemble": ("wave", "gathering"),
    "wave": ("wave", "active"),
    "retreat": ("wave", "returning"),
    "defence": ("defence", "active"),
    "militia": ("defence", "active"),
    "scout": ("scout", "active"),
}
SHOWN = (SAMPLES / "api.txt").read_text("utf-8").splitlines()


def started(first, second, **options):
    seats = Seat("p1", 1, first), Seat("p2", 2, second)
    game = Sandbox(Setup(seats, 5, "arena", True, read_rules(SAMPLES / "rules-1.yaml")))
    plans = load_plans(SAMPLES / "plan-1.yaml")
    return game, RtsAi(game, plans, nodes={"cheer": Success}, **options)


def play(game, ai, until):
    while game.clock() < until and not game.over():
        ai.update()
        game.step()


def test_the_names_that_the_manual_has_shown_take_the_same_arguments():
    for name, bracket, listed in (line.partition("(") for line in SHOWN if line[0] != "$"):
        found = pkgutil.resolve_name(name)
        if bracket:
            before = re.findall(r"\w+", listed)
            now = [p for p in inspect.signature(found).parameters.values() if p.name != "self"]
            assert [p.name for p in now if p.name in before] == before, name
            assert all(p.default is not p.empty for p in now if p.name not in before), name


def test_the_flags_that_the_manual_has_shown_are_still_there():
    commands = get_command(app).commands
    for _, _, name, *flags in (line.split() for line in SHOWN if line.startswith("$")):
        assert {*flags} <= {f for p in commands[name].params for f in p.opts + p.secondary_opts}


def test_stored_plans_keep_the_digests_by_which_saves_name_them():
    assert list(map(digest_of, load_plans(SAMPLES / "plan-1.yaml"))) == [
        "1ccbc02cf9ab877b",
        "71b1b6ec9481f86e",
    ]


def squads_in(faction):
    """As (kind, phase, units), from a faction's state in any format."""
    if "duties" not in faction:
        listed = [(s["kind"], s["phase"], s["units"]) for s in faction["squads"]]
    else:
        listed = [(*DUTIES[d], [int(id)]) for id, d in faction["duties"].items() if d in DUTIES]
    kinds = {"militia": "defence"}
    return sorted((kinds.get(k, k), p, id) for k, p, ids in listed if k != "reserve" for id in ids)


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("match-?-*.json")), ids=lambda p: p.stem)
def test_a_match_stored_in_mid_manoeuvre_opens_whole_and_plays_on(path):
    stored = json.loads(path.read_bytes())["state"]["ai"]["state"]["factions"]
    with resume_match(path, minutes=30) as match:
        states, warnings = match.ai.save()["state"]["factions"], match.ai.warnings
        assert [squads_in(states[id]) for id in stored] == list(map(squads_in, stored.values()))
        # In the sample of format 3, no scheduled wave has left.
        waves = [0 if path.stem == "match-3-trees" else s["wave"] for s in stored.values()]
        assert [row["wave"] for row in match.ai.factions()] == waves
        assert not [warning for warning in warnings if "edited" in warning]
        out = {(id, s["id"]) for id in states for s in states[id]["squads"] if s["units"]}
        events, end = [], match.game.clock() + 60
        match.ai.on("rts.ai.squad", events.append)
        play(match.game, match.ai, match.game.clock() + 1.1)
        ended = {(e["faction"], e["id"]) for e in events if e["phase"] == "ended"}
        assert len(out - ended) > len(out) / 2
        play(match.game, match.ai, end)
        assert match.game.over() or match.game.clock() >= end


def test_a_crossing_that_was_stored_lands_its_passengers():
    with resume_match(SAMPLES / "match-2-crossing.json", minutes=30) as match:
        game = match.game
        aboard = {e.id for f in ("p1", "p2") for e in game.entities(f) if e.aboard is not None}
        play(game, match.ai, game.clock() + 45)
        landed = [e for f in ("p1", "p2") for e in game.entities(f) if e.id in aboard]
        assert landed
        assert all(e.aboard is None for e in landed)


def test_a_stored_squad_does_not_do_its_finished_tasks_again():
    with resume_match(SAMPLES / "match-2-mission.json", minutes=30) as match:
        play(match.game, match.ai, match.game.clock() + 1.1)
        moves = [t for t in match.ai.explain("p3") if t.name.startswith("Move (north)")]
        assert [(t.status, t.reason) for t in moves] == [("success", "done")]


@pytest.mark.parametrize("folder", ["", "isles", "microrts", "0ad"])
def test_the_stored_plans_of_each_game_open(folder):
    plans = load_plans(SAMPLES / "plans-2" / folder, bases=())
    assert all(compile_plan(plan).children for plan in whole_plans(plans))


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
    play(game, ai, 300)
    assert ai.factions()[1]["wave"] > stored["factions"][1]["wave"]


class Tally(GameNode):
    """It holds one knight, and is done after five thinks."""

    @define
    class Memory:
        thinks: int = 0

    def act(self):
        self.memory.thinks += 1
        if self.memory.thinks == 1:
            self.claim([k.id for k in self.host.find("p1", "knight")])
            self.release(self.claimed()[1:])
        return (self.wait if self.memory.thinks < 5 else self.succeed)(
            "{} {}", self.memory.thinks, len(self.claimed())
        )


def test_a_games_nodes_keep_their_stored_memories_and_claims():
    stored = json.loads((SAMPLES / "skirmish-save-2-nodes.json").read_bytes())
    game = Scenario(seats=(Seat("p1", 1, "own"), Seat("p2", 2)))
    game.load(stored["world"])
    ai = RtsAi(game, [plan_from(stored["plan"])], nodes={"WaveGate": Tally, "tally": Tally})
    ai.load(stored["ai"])
    game.run_until(8.5, ai.update)
    told = [
        t.reason for t in ai.explain("p1") if re.fullmatch(r"\d \d", t.reason) and t.kind == "leaf"
    ]
    assert told == ["9 1", "3 1"]
    assert ai.factions()[0]["nextWave"] == 40
