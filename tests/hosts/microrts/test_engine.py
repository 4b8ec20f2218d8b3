import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from rtsai.core.errors import HostError, RtsaiError
from rtsai.hosts.microrts import ENGINE, jvm
from rtsai.hosts.microrts.rules import BLOW_CYCLES, HARVEST_CYCLES, RETURN_CYCLES

pytestmark = pytest.mark.slow

WORK_CYCLES = (HARVEST_CYCLES, RETURN_CYCLES)
CROWDED = "8x8/FourBasesWorkers8x8"
START = """
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.microrts import ENGINE, jvm
game = ENGINE.start(Setup((Seat("p1", 1), Seat("p2", 2, bot="PassiveAI"))))
"""


def run(game, cycles):
    for _ in range(cycles):
        game.step()


def only(entities, type):
    (found,) = [entity for entity in entities if entity.type == type]
    return found


def python(script, **env):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, capture_output=True, text=True, timeout=90, env=os.environ | env)


@pytest.mark.parametrize("rules", [None, {"unitTable": 1}, {"unitTable": 2}])
def test_plans_are_checked_against_the_engines_own_figures(start, rules):
    game = start(None, None, rules=rules)
    assert game.catalogue() == ENGINE.catalogue(rules)
    for row in game.link.state.getUnitTypeTable().getUnitTypes():
        assert not row.canAttack or row.attackTime == BLOW_CYCLES
        assert not row.canHarvest or (row.harvestTime, row.returnTime) == WORK_CYCLES


@pytest.mark.parametrize("bots", [("CoacAI", "Mayari"), ("RandomBiasedAI", "RangedRush")])
def test_what_we_read_back_is_the_whole_state_on_every_cycle(start, bots):
    game = start(*(f"bot:{name}" for name in bots), map=CROWDED)
    world, state = game.link.world, game.link.state
    while not game.over() and world.time < 1000:
        game.step()
        real = {
            world.grid.cell(u.getX(), u.getY()): (u.getPlayer(), u.getHitPoints(), u.getResources())
            for u in state.getUnits()
        }
        ours = {cell: (u.player, u.hp, u.carrying) for cell, u in world.at.items()}
        assert real == ours | {cell: (-1, 1, node.amount) for cell, node in world.nodes.items()}
        assert world.stock == [state.getPlayer(player).getResources() for player in (0, 1)]


def test_a_barracks_is_paid_for_when_ordered_and_is_a_site_until_it_stands(start):
    game = start(None, None)
    run(game, 1)
    assert game.started()
    worker = only(game.entities("p1"), "Worker")
    game.place("p1", worker.id, "Barracks", 4.5, 1.5)
    assert game.stock("p1") == {"minerals": 0}
    run(game, 70)
    site = only(game.entities("p1"), "Barracks")
    assert site.progress == pytest.approx(0.5)
    assert only(game.entities("p1"), "Worker").target == site.id
    run(game, 50)
    assert only(game.entities("p1"), "Barracks").progress == 1
    assert only(game.entities("p1"), "Worker").order == "idle"
    assert game.stock("p1") == {"minerals": 0}


def test_a_seed_gives_the_same_game_and_the_bots_print_nothing(start, capfd):
    def ending(seed):
        game = start("bot:RandomBiasedAI", "bot:Mayari", map=CROWDED, seed=seed)
        run(game, 300)
        return game.entities("p1"), game.entities("p2")

    assert ending(1) == ending(1) != ending(2)
    assert capfd.readouterr() == ("", "")


def test_a_seed_gives_a_bot_the_same_shuffles(start):
    def shuffled(seed):
        start(None, "bot:Mayari", seed=seed)
        cards = jvm.java_class("java.util.ArrayList")(list("abcdefghijkl"))
        jvm.java_class("java.util.Collections").shuffle(cards)
        return list(cards)

    assert shuffled(1) == shuffled(1) != shuffled(2)


@pytest.mark.parametrize("bot", ENGINE.bots)
def test_every_bot_starts_and_plays(start, bot):
    game = start(None, f"bot:{bot}", map="8x8/basesWorkers8x8A")
    run(game, 3)
    assert game.clock() == 0.3


def test_a_wrong_bot_lists_the_right_ones(start):
    with pytest.raises(RtsaiError, match=r"unknown microRTS bot 'Petra'.*CoacAI, Mayari"):
        start(None, "bot:Petra")


def test_a_bot_that_throws_gives_one_line(start):
    game = start(None, "bot:PassiveAI")
    parse = jvm.java_class("java.lang.Integer").parseInt
    game.link.bots[1] = SimpleNamespace(getAction=lambda *_: parse("two\nlines"))
    with pytest.raises(HostError, match=r"^microRTS failed: .*NumberFormatException.*two lines.$"):
        game.step()


def test_a_bot_that_loops_for_ever_ends_the_process_with_one_line(installed):
    loop = "jvm.java_class('java.math.BigInteger').TWO.pow(50_000).nextProbablePrime()"
    hurry = "jvm.PATIENCE_SECONDS = jvm.GRACE_SECONDS = 1"
    done = python(f"{START}{hurry}; game.link.ask = lambda _: {loop}; game.step()")
    assert done.returncode == 1
    assert done.stderr == "microRTS stopped answering: one cycle took over 1 s\n"


def test_a_bot_that_waits_for_ever_is_stopped_and_the_next_game_plays(start, monkeypatch):
    game = start(None, "bot:PassiveAI")
    forever = jvm.java_class("java.util.concurrent.Semaphore")(0).acquire
    game.link.bots[1] = SimpleNamespace(getAction=lambda *_: forever())
    with monkeypatch.context() as patch, pytest.raises(HostError, match="stopped answering"):
        patch.setattr(jvm, "PATIENCE_SECONDS", 0.5)
        game.step()
    again = start(None, "bot:WorkerRush")
    run(again, 2000)
    assert again.winner() == "p2"


def test_an_engine_that_shuts_java_down_says_so(installed):
    quit = "game.link.ask = lambda _: jvm.java_class('java.lang.System').exit(0); game.step()"
    done = python(START + quit)
    assert done.returncode == 1
    assert done.stderr == "microRTS shut Java down in the middle of a match\n"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import sys; sys.modules['jpype'] = None", "HostError: microRTS needs JPype"),
        ("import jpype; jpype._core.getDefaultJVMPath = lambda: 'none.so'", "needs Java 17"),
    ],
)
def test_missing_java_is_named(installed, fault, cause):
    assert cause in python(fault + START).stderr.splitlines()[-1]


def test_a_damaged_jar_is_named(installed, tmp_path):
    (tmp_path / "microrts.jar").write_text("cut short")
    (tmp_path / "maps").symlink_to(installed / "maps")
    last_line = python(START, RTSAI_MICRORTS=str(tmp_path)).stderr.splitlines()[-1]
    assert f"the microRTS in {tmp_path} has no class" in last_line
