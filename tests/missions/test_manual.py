"""The examples in docs/hex.md."""

import re
import runpy
from pathlib import Path

from rtsai.hosts.demos.missions import HexGame, load_scenario
from rtsai.hosts.demos.missions.game import EVENTS
from rtsai.missions import Host

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "hex.md").read_text(encoding="utf-8")
EXAMPLE = DOCS / "examples/provinces.py"


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


def test_the_embedding_example_takes_the_point_beats_the_levy_and_wins(capsys):
    game = runpy.run_path(str(EXAMPLE))["game"]
    assert "1 ATTACK_UNIT: sees levy 2 at Fen" in capsys.readouterr().out
    assert game.routes[1] == [1, 0]
    assert game.places[5].owner == "duchy"


def test_the_python_block_is_the_examples_own():
    (quoted,) = blocks("python")
    assert quoted in EXAMPLE.read_text(encoding="utf-8")


def test_each_yaml_block_can_be_played(tmp_path):
    for block in blocks("yaml"):
        (tmp_path / "mine.yaml").write_text(block)
        game = HexGame(load_scenario(tmp_path / "mine.yaml"))
        game.play_turn()
        assert game.ai.missions(game.factions[0])


def test_every_method_and_event_is_listed():
    assert all(f"`{name}(" in PAGE for name in dir(Host) if not name.startswith("_"))
    assert all(f"`{event}`" in PAGE for event in EVENTS)
