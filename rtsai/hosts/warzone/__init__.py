"""Warzone 2100 as a host: the installed game, run headless."""

from rtsai.hosts.game import Engine
from rtsai.hosts.warzone.game import WarzoneGame
from rtsai.hosts.warzone.rules import installed_rules
from rtsai.hosts.warzone.settings import BOTS

__all__ = ["ENGINE"]

MATCH_MINUTES = 45.0

ENGINE = Engine(
    name="warzone",
    start=WarzoneGame,
    catalogue=lambda _rules: installed_rules().catalogue,
    plans="warzone",
    bots=tuple(BOTS),
    minutes=lambda _map: MATCH_MINUTES,
)
