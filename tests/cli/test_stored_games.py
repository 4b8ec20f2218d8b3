"""`--results` keeps a game only while all the code that played it is the same."""

import json
import os
import time
from importlib.metadata import version
from pathlib import Path

import pytest

ADAPTER = """
import os
from pathlib import Path
from rtsai.hosts.sandbox import Sandbox
{top}

class make(Sandbox):
    def over(self): return self.clock() > 0
    def step(self):
        with open("played", "a") as log: log.write("x")
        Path("played").read_text()
        super().step()
    def winner(self):
        {late}
        return WINNER
"""
DATA = "WINNER = (Path(__file__).parent / 'data/winner.txt').read_text()[-3:-1]"
# What the adapter does as it is imported, what it does in a game, and the file that decides.
GAMES = {
    "a package beside it": ("from world.rules import WINNER", "", "world/rules.py"),
    "an import within a game": ("", "from world.deep.rules import WINNER", "world/deep/rules.py"),
    "a package elsewhere": ("", "from far.deep.rules import WINNER", "../lib/far/deep/rules.py"),
    "a file of data": (DATA, "", "data/winner.txt"),
}


@pytest.mark.slow
@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=[pytest.mark.slow] * bool(n)) for n, game in enumerate(GAMES)]
)
def test_a_game_is_played_again_only_if_what_it_loaded_has_changed(shell, folder, game):
    top, late, file = GAMES[game]
    Path("adapter.py").write_text(ADAPTER.format(top=top, late=late))
    Path(file).parent.mkdir(parents=True)

    def won_and_played(winner, age):
        Path(file).write_text(f"WINNER = '{winner}'")
        os.utime(file, (time.time() - age,) * 2)  # Python's own cache counts in whole seconds.
        Path("played").write_text("")
        words = "tournament easy hard --host adapter:make --games 1 --results r.jsonl --json"
        table = json.loads(shell(*words.split(), PYTHONPATH=str(folder.parent / "lib")).stdout)
        return table["games"][0]["winner"], len(Path("played").read_text())

    assert won_and_played("p1", 300) == ("p1", 1)
    assert won_and_played("p2", 200) == ("p2", 1)
    Path("unused.py").write_text("")
    assert won_and_played("p1", 100) == ("p1", 0)


@pytest.mark.slow
def test_a_game_that_uses_installed_libraries_is_kept_under_their_versions(shell):
    top = "import multiprocessing, hypothesis, jsonschema\nWINNER = 'p1'"
    Path("adapter.py").write_text(ADAPTER.format(top=top, late=""))
    words = "tournament easy hard --host adapter:make --games 1 --results r.jsonl"
    for _ in range(2):
        shell(*words.split())
    assert Path("played").read_text() == "x"
    code = json.loads(Path("r.jsonl").read_text().splitlines()[1])["state"]["outcome"]["code"]
    assert code["jsonschema"] == version("jsonschema")
    assert "jsonschema.validators" not in code
