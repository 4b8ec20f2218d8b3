from pathlib import Path
from types import SimpleNamespace

import pytest

from rtsai import RtsAi
from rtsai.core.settings import plain
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab import Recorder
from rtsai.lab.documents.ejecting import ejected, read_back
from rtsai.lab.match.playing import Player
from rtsai.skirmish.plan.library import plan_from, shipped_plans
from rtsai.skirmish.tree.registry import BUILT_IN


@pytest.fixture(scope="session")
def stage():
    """A sandbox in which p1 plays `hard` with some fields changed, against a plan or nobody."""
    shipped = {plan.id: plan for plan in shipped_plans()}

    def stage_(changes=(), against=None, as_a_tree=False, **scenario):
        mine = plan_from(plain(shipped["hard"]) | {"id": "mine", **dict(changes)})
        if as_a_tree:
            text = ejected(Player("mine", "mine", mine), BUILT_IN)
            [mine] = read_back(text, Path("mine.yaml"))
        game = Scenario(seats=(Seat("p1", 1, mine.id), Seat("p2", 2, against)), **scenario)
        return game, RtsAi(game, [mine, *shipped.values()], seed=scenario.get("seed", 0))

    return stage_


@pytest.fixture(scope="session")
def record(stage):
    """Stage a match and record it."""

    def record_(seconds, *plan, **scenario):
        game, ai = stage(*plan, **scenario)
        with Recorder(ai) as recorder:
            game.run_until(seconds, ai.update)
        return SimpleNamespace(game=game, ai=ai, recorder=recorder)

    return record_
