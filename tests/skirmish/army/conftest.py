import pytest

from rtsai import RtsAi
from rtsai.hosts.game import Seat

WATER = range(20, 34)


@pytest.fixture
def at_sea(stage, plan, arms, land):
    """A match of the game in arms.yaml, with a strait between the two sides unless it is `dry`."""

    def at_sea(units, theirs=(), dry=False, rock=(), fog=False, **fields):
        rows = land(rock=rock)
        rows = [
            "".join("~" if x in WATER and not dry and c == "." else c for x, c in enumerate(row))
            for row in rows
        ]
        seats = Seat("p1", 1, "quiet", race="north"), Seat("p2", 2, race="north")
        game = stage([row.replace("w", ".") for row in rows], seats, rules=arms, fog=fog)
        game.ours = [game.spawn("p1", *unit) for unit in units]
        game.theirs = [game.spawn("p2", *unit) for unit in theirs]
        game.plans = [plan(**fields)]
        game.attach(RtsAi(game, game.plans))
        return game

    return at_sea
