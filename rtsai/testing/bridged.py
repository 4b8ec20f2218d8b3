"""The promises, tried on an engine that speaks to the bridge. The suite stands in for the plans."""

from typing import cast

from rtsai.core.errors import HostError
from rtsai.hosts.bridge.messages import Hello, Update
from rtsai.hosts.bridge.remote import Remote
from rtsai.hosts.bridge.wire import Aborted, EngineGone, Exchange, Line, insist
from rtsai.hosts.game import Game
from rtsai.testing.verdicts import PATIENCE_SECONDS, Verdicts, examine_running


class Bridged(Remote):
    """A remote host that can be stepped, by asking for an update on the very next frame."""

    def step(self, **reply: object) -> None:
        line = self._exchange(self.done(events=[], warnings=[], nextThink=self.clock(), **reply))
        self.forget()
        insist(self._exchange, line, Update, self.apply)


def examine_engine(first: Line | None, exchange: Exchange) -> Verdicts:
    try:
        hello: Hello = insist(exchange, first, Hello, lambda hello: hello)
        game = Bridged(hello, exchange)
        game.step(**({} if hello.capabilities is None else {"value": hello.reply()}))
        return examine_running(cast(Game, game), PATIENCE_SECONDS)
    except Aborted:
        raise HostError("the engine could not answer a question of the suite") from None
    except EngineGone:
        raise HostError("the engine's lines ended before the suite was done") from None
