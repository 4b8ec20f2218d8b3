"""The promises, tried on an engine that speaks to the bridge. The suite stands in for the plans."""

from typing import cast

from rtsai.core.errors import HostError
from rtsai.hosts.bridge.messages import Hello, Update
from rtsai.hosts.bridge.remote import Remote
from rtsai.hosts.bridge.wire import EngineGone, Exchange, Line, insist
from rtsai.hosts.game import Game
from rtsai.testing.verdicts import PATIENCE_SECONDS, Verdicts, examine_running


class Bridged(Remote):
    """A remote host that can be stepped, by asking for an update on the very next frame."""

    def step(self) -> None:
        line = self._exchange(self.done(events=[], warnings=[], nextThink=self.clock()))
        self.forget()
        insist(self._exchange, line, Update, self.take_up)


def examine_engine(first: Line | None, exchange: Exchange) -> Verdicts:
    try:
        game = insist(exchange, first, Hello, lambda hello: Bridged(hello, exchange))
        game.step()
        return examine_running(cast(Game, game), PATIENCE_SECONDS)
    except EngineGone:
        raise HostError("the engine's lines ended before the suite was done") from None
