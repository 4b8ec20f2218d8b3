"""0 A.D. as a host: the installed game, run headless."""

from rtsai.hosts.game import Engine
from rtsai.hosts.zeroad.game import ZeroAdGame
from rtsai.hosts.zeroad.rules import recorded_rules
from rtsai.hosts.zeroad.settings import BOTS

__all__ = ["ENGINE"]

MATCH_MINUTES = 40.0

ENGINE = Engine(
    name="0ad",
    start=ZeroAdGame,
    catalogue=lambda _rules: recorded_rules().catalogue,
    plans="0ad",
    bots=BOTS,
    minutes=lambda _map: MATCH_MINUTES,
)
