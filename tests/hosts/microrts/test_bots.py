"""A researcher's own bot, compiled here and played through the command."""

import os
import shutil
import subprocess
import sys

import pytest

from rtsai.core.errors import HostError, RtsaiError
from rtsai.hosts.microrts.jvm import java_class
from rtsai.lab.match.players import Players, Sources

DIARIST = """
package lab;
import java.nio.file.*;
public class Diarist extends ai.abstraction.WorkerRush {
    String diary = "", folder;
    public Diarist(rts.units.UnitTypeTable table) { super(table); }
    public ai.core.AI clone() { var copy = new Diarist(utt); copy.diary = "clone"; return copy; }
    public void reset() { super.reset(); diary += " reset"; }
    public void preGameAnalysis(rts.GameState state, long time, String folder) {
        this.folder = folder;
        diary += " study " + time + " budget " + getTimeBudget() + " " + getIterationsBudget();
    }
    public void gameOver(int winner) throws Exception {
        diary += " winner " + winner;
        Files.writeString(Path.of(folder, "diary"), diary + " EDITION");
    }
}
"""


def test_a_name_without_a_package_is_a_misspelled_bot():
    loaded = Players(Sources("microrts"))
    assert loaded.players(["bot:lab.MyBot"])[0].bot == "lab.MyBot"
    with pytest.raises(RtsaiError, match=r"unknown bot 'Mayary'.*Mayari"):
        loaded.players(["bot:Mayary"])


@pytest.mark.slow
def test_an_own_bot_is_treated_as_in_a_tournament_and_replayed_when_it_changes(
    installed, require, tmp_path
):
    require(shutil.which("javac"), "javac")
    settings = {
        "RTSAI_MICRORTS": str(installed),
        "RTSAI_MICRORTS_BOTS": "classes",
        "XDG_CACHE_HOME": str(tmp_path / "cache"),
    }
    play = "tournament bot:lab.Diarist bot:PassiveAI --host microrts --map basesWorkers8x8A"
    play += " --games 1 --jobs 1 --results games.jsonl"
    for edition in ("first", "second"):
        (tmp_path / "Diarist.java").write_text(DIARIST.replace("EDITION", edition))
        javac = ["javac", "-cp", installed / "microrts.jar", "-d", "classes", "Diarist.java"]
        subprocess.run(javac, cwd=tmp_path, check=True)
        command = [sys.executable, "-m", "rtsai", *play.split()]
        subprocess.run(command, cwd=tmp_path, env=os.environ | settings, check=True)
        [diary] = tmp_path.rglob("diary")
        assert diary.read_text() == f"clone reset study 1000 budget 100 -1 winner 0 {edition}"
    subprocess.run(
        [*command, "--minutes", "0.1"], cwd=tmp_path, env=os.environ | settings, check=True
    )
    assert diary.read_text().endswith("100 -1 winner -1 second")


@pytest.mark.slow
def test_a_search_goes_on_thinking_between_its_moves(start):
    game = start(None, "bot:NaiveMCTS")
    assert isinstance(game.link.bots[1], java_class("ai.core.ContinuingAI"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("lab.Missing", "no class lab.Missing; name a bot's jar or folder in RTSAI_MICRORTS_BOTS"),
        ("java.lang.String", "is not a bot"),
        ("ai.core.ContinuingAI", "needs a public constructor"),
    ],
)
def test_a_class_that_cannot_play_says_why(start, name, cause):
    with pytest.raises(HostError, match=cause):
        start(None, f"bot:{name}")
