from contextlib import ExitStack, closing

import pytest

from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.zeroad import ENGINE
from rtsai.hosts.zeroad.server import PROGRAM


@pytest.fixture
def start(require):
    """Start a match in the real engine, with `p1` against `p2`. It ends with the test."""
    require(PROGRAM.find(), "0 A.D.")
    with ExitStack() as stack:

        def begin(ai=None, bot=None, races=(None, None), **setup):
            seats = (Seat("p1", 1, ai=ai, race=races[0]), Seat("p2", 2, bot=bot, race=races[1]))
            return stack.enter_context(closing(ENGINE.start(Setup(seats, seed=11, **setup))))

        yield begin
