"""Matches in which p1 plays a tree that is written as YAML."""

from textwrap import dedent

import pytest

from rtsai import RtsAi, load_plans

HEAD = "id: quiet\nname: Quiet\nthink: 1\n"
"""So a test's text begins on line 4."""


@pytest.fixture
def written(tmp_path):
    """The plans in a file. A plan's `id`, `name` and `think` may be left out."""

    def written(text, **options):
        text = dedent(text).lstrip("\n")
        (file := tmp_path / "my.yaml").write_text(text if "id: " in text[:4] else HEAD + text)
        return load_plans(file, **options)

    return written


@pytest.fixture
def playing(stage, written):
    def playing(text, soldiers=0, seed=0, nodes=None, **world):
        game = stage(**world)
        game.soldiers, game.plans = game.squad(soldiers), written(text)
        game.attach(RtsAi(game, game.plans, seed=seed, nodes=nodes))
        game.signals = lambda name=None: [
            each["at"] if name else each["name"]
            for each in game.events["signal"]
            if name in (None, each["name"])
        ]
        game.phases = lambda phase: [
            each["at"] for each in game.events["squad"] if each["phase"] == phase
        ]
        return game

    return playing
