from contextlib import ExitStack, closing

import pytest

from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.warzone import ENGINE, settings
from rtsai.hosts.warzone.install import PROGRAM
from rtsai.hosts.warzone.rules import installed_rules


@pytest.fixture
def rules(require):
    require(PROGRAM.find(), "Warzone 2100")
    return installed_rules()


@pytest.fixture
def start(rules, monkeypatch):
    """Start a match in the real game, with `p1` against `p2`. It ends with the test.

    `stage` is a script that runs as the second player's, and may cheat to set a scene.
    """
    with ExitStack() as stack:

        def begin(ai=None, bot=None, stage=None, **setup):
            if stage:
                monkeypatch.setattr(settings, "_script", lambda bot: stage)
            seats = (Seat("p1", 1, ai=ai), Seat("p2", 2, bot=bot))
            return stack.enter_context(closing(ENGINE.start(Setup(seats, **setup))))

        yield begin
