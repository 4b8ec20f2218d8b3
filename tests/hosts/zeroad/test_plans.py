"""The shipped plans and the manual's page, played by the opponent in the real engine."""

import json
import re
import shlex
import signal
import subprocess
import sys
import time
from math import dist
from pathlib import Path

import pytest

from rtsai import RtsAi
from rtsai.hosts.zeroad import ENGINE
from rtsai.hosts.zeroad.server import PROGRAM
from rtsai.skirmish.plan.checking import check_plan
from rtsai.skirmish.plan.library import shipped_plans
from rtsai.skirmish.plan.mods import mod_from

PAGE = (Path(__file__).parents[3] / "docs" / "0ad.md").read_text("utf-8")


def test_the_four_plans_suit_the_game_without_a_warning():
    catalogue = ENGINE.catalogue(None)
    warnings = {plan.id: check_plan(plan, catalogue)[1] for plan in shipped_plans(ENGINE.plans)}
    assert warnings == {"easy": [], "normal": [], "hard": [], "expert": [], "auto": []}


def test_the_manual_names_types_that_exist():
    table = PAGE.partition("| Kind |")[2].partition("\n\n")[0]
    names = set(re.findall(r"`(\w+)`", table))
    assert "woman" in names
    assert names <= set(ENGINE.catalogue(None).ids())


@pytest.mark.slow
def test_the_manuals_first_match_builds_up_and_leaves_a_report_and_a_replay(require, tmp_path):
    require(PROGRAM.find(), "0 A.D.")
    words = shlex.split(re.search(r"^rtsai play .*", PAGE, re.MULTILINE)[0])
    command = [sys.executable, "-m", *words, "--json"]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    built = {event["type"] for event in result["events"] if event["event"] == "rts.ai.build"}
    assert result["seconds"] == 240
    assert built >= {"house", "field"}
    assert (tmp_path / "match.html").exists()
    assert '"type":"gather"' in (tmp_path / "replay" / "commands.txt").read_text()


@pytest.mark.slow
def test_an_early_wave_crosses_the_fog_and_meets_petra(start):
    rush = {"id": "hard", "waves": [{"at": 30, "size": 5}]}
    game = start(ai="hard", bot="petra-1")
    mod = mod_from({"rts_ai_plans": {"patch": [rush]}})
    ai, waves = RtsAi(game, shipped_plans(ENGINE.plans), mods=[mod]), []
    ai.on("rts.ai.wave", waves.append)
    while game.clock() < 180 and "centre" not in {enemy.type for enemy in game.enemies("p1")}:
        ai.update()
        game.step()
    assert 45 < game.clock() < 180
    assert [tuple(wave["target"].values()) for wave in waves] == [game.factions()[1].start]
    assert sum(entity.type == "woman" for entity in game.entities("p1")) > 4


@pytest.mark.slow
def test_ctrl_c_ends_the_real_engine(require):
    require(PROGRAM.find(), "0 A.D.")
    command = [sys.executable, "-m", "rtsai", "play", "easy", "bot:petra-0", "--host", "0ad"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as match:
        listing, children = Path(f"/proc/{match.pid}/task/{match.pid}/children"), []
        while len(children) < 2 and match.poll() is None:
            time.sleep(1)
            children = listing.read_text().split()
        match.send_signal(signal.SIGINT)
        assert "Traceback" not in match.communicate(timeout=60)[1]
    assert [Path("/proc", pid).exists() for pid in children] == [False, False]


@pytest.mark.slow
def test_a_squad_of_a_mix_is_trained_and_patrols_between_places(start):
    squad = {"name": "watch", "units": {"spearman": 3, "javelin_cavalry": 1}}
    squad |= {"do": {"patrol": ["ridge", "base"]}}
    fields = {"id": "hard", "places": {"ridge": {"forward": "30%"}}, "squads": [squad]}
    game, mod = start(ai="hard"), mod_from({"rts_ai_plans": {"patch": [fields]}})
    ai, events = RtsAi(game, shipped_plans(ENGINE.plans), mods=[mod]), []
    ai.on("rts.ai.squad", events.append)
    home, enemy = (faction.start for faction in game.factions())
    way = []
    while game.clock() < 150:
        ai.update()
        game.step()
        members = [e for e in game.entities("p1") if events and e.id in events[-1]["units"]]
        if events and events[-1]["phase"] == "active":
            way.append(min(dist((e.x, e.z), home) for e in members) / dist(home, enemy))
    assert sorted(member.type for member in members) == ["javelin_cavalry", *["spearman"] * 3]
    out = next(frame for frame, share in enumerate(way) if share > 0.2)
    assert min(way[out:]) < 0.15
