"""What a release has made public keeps working, and what it has stored keeps opening."""

import inspect
import json
import pkgutil
import re
from pathlib import Path

import pytest
from py_trees.behaviours import Success
from typer.main import get_command

from rtsai import RtsAi, load_mod, load_plans
from rtsai.cli import app
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, read_rules
from rtsai.lab.match.saves import resume_match
from rtsai.skirmish.plan.library import digest_of

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
REBUILT_SINCE_FORMAT_1 = {"assembly", "duties", "squads"}
WINNERS = dict.fromkeys(["assembly", "wave", "retreat", "defence", "scouting"], "p1")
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


@pytest.mark.parametrize(
    ("moment", "duty", "kind", "phase"),
    [
        ("assembly", "assemble", "wave", "gathering"),
        ("wave", "wave", "wave", "active"),
        ("retreat", "retreat", "wave", "returning"),
        ("defence", "defence", "defence", "active"),
        ("scouting", "scout", "scout", "active"),
    ],
)
def test_a_match_stored_in_mid_manoeuvre_opens_whole_and_plays_on(moment, duty, kind, phase):
    path = SAMPLES / f"match-1-{moment}.json"
    stored = json.loads(path.read_bytes())["state"]["ai"]["state"]["factions"]
    with resume_match(path, minutes=30) as match:
        states, on_duty = match.ai.save()["state"]["factions"], 0
        for faction, old in stored.items():
            new, kept = states[faction], old.keys() - REBUILT_SINCE_FORMAT_1
            assert {key: new[key] for key in kept} == {key: old[key] for key in kept}
            squads = [s for s in new["squads"] if (s["kind"], s["phase"]) == (kind, phase)]
            units = sorted(id for squad in squads for id in squad["units"])
            assert units == sorted(int(id) for id, held in old["duties"].items() if held == duty)
            on_duty += len(units)
        assert on_duty > 0
        match.run()
        assert match.game.winner() == WINNERS[moment]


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
