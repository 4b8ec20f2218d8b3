import pytest

from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.grid import Battler, Bestiary, Cell, GridAi
from rtsai.hosts.demos.grid import GridWorld

SKILLS = {
    "bite": {},
    "claw": {},
    "kick": {},
    "bolt": {"mp": 4, "range": 5},
    "rage": {"tp": 30},
    "arrow": {"minRange": 2, "range": 4},
    "blast": {"range": 4, "area": 1},
    "trap": {"range": 1, "emptyCell": True},
    "mend": {"effect": "heal", "range": 3},
    "guard": {"effect": "support", "range": 0},
}


@pytest.fixture
def bestiary():
    """One enemy, an orc. An action may be given as a skill's name alone."""

    def make(*actions, weights="rating", **enemy):
        actions = [{"skill": a} if isinstance(a, str) else a for a in actions]
        enemies = [{"id": "orc", "actions": actions, **enemy}]
        return read(Bestiary, locate({"weights": weights, "skills": SKILLS, "enemies": enemies}))

    return make


@pytest.fixture
def fight():
    """The orc at (1, 3) among foes and allies, each a cell or a cell and a battler's fields."""

    def battler(name, side, x, z, fields=()):
        return Battler(name, "orc", side, Cell(x, z), **{"hp": 100, "max_hp": 100, **dict(fields)})

    def make(bestiary, foes=((2, 3),), allies=(), at=(1, 3), seed=0, **orc):
        battlers = [battler("orc", "p1", *at, orc)]
        battlers += [battler(f"foe{n}", "p2", *foe) for n, foe in enumerate(foes)]
        battlers += [battler(f"ally{n}", "p1", *ally) for n, ally in enumerate(allies)]
        return GridAi(GridWorld(bestiary, battlers), bestiary, seed)

    return make
