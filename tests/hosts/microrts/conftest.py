import importlib.util
import shutil
from random import Random

import pytest

from rtsai.core.errors import HostError
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.microrts import ENGINE
from rtsai.hosts.microrts.grid import Grid
from rtsai.hosts.microrts.install import engine_folder
from rtsai.hosts.microrts.rules import RECORDED_TABLES
from rtsai.hosts.microrts.world import World

LETTERS = {
    "K" if name == "Barracks" else name[0]: kind for name, kind in RECORDED_TABLES[2].items()
}


@pytest.fixture
def scene():
    """A world from a picture: capitals are ours, K is a barracks, $ a node and # a wall."""

    def draw(*rows):
        world = World(Grid(len(rows[0]), len(rows)), Random(0))
        for y, row in enumerate(rows):
            for x, mark in enumerate(row):
                cell = world.grid.cell(x, y)
                if mark == "#":
                    world.grid.block(cell)
                elif mark == "$":
                    world.add_node(cell, 10)
                elif kind := LETTERS.get(mark.upper()):
                    world.add(world.new_id(), kind, int(mark.islower()), cell, kind.hp)
        return world

    return draw


@pytest.fixture(scope="session")
def installed(require):
    require(importlib.util.find_spec("jpype") and shutil.which("java"), "JPype and Java")
    try:
        return engine_folder()
    except HostError:
        return require(None, "microRTS (rtsai install microrts)")


@pytest.fixture
def start(installed):
    """A real game. A player is a plan's id, `bot:NAME`, or None for the test's own orders."""

    def start(*players, map=None, seed=0, rules=None):
        seats = tuple(
            Seat(f"p{team}", team, bot=player[4:])
            if player and player.startswith("bot:")
            else Seat(f"p{team}", team, ai=player)
            for team, player in enumerate(players, 1)
        )
        return ENGINE.start(Setup(seats, seed=seed, map=map, rules=rules))

    return start
