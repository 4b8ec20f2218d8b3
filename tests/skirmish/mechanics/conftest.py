import pytest

from rtsai import RtsAi
from rtsai.hosts.game import Seat

HOMES = {(8, 12): "1", (56, 12): "2"}


@pytest.fixture
def odd(stage, plan, shapes):
    """A match of shapes.yaml, with no points and no units at the start unless `rules` says so."""

    def odd(marks=(), rules=(), fog=False, depth=25, **fields):
        cells = HOMES | dict(marks)
        rows = ["".join(cells.get((x, z), ".") for x in range(64)) for z in range(depth)]
        seats = Seat("p1", 1, "quiet"), Seat("p2", 2)
        game = stage(
            rows, seats, fog=fog, rules=shapes(**{"start": {}, "points": None, **dict(rules)})
        )
        game.attach(RtsAi(game, [plan(**{"waves": False} | fields)]))
        return game

    return odd


@pytest.fixture
def rifles():
    return [{"unit": "rifle", "weight": 1}]
