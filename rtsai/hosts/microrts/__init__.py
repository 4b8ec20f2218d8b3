"""microRTS as a host: the Java engine, run inside this process through JPype."""

from rtsai.hosts.game import Engine
from rtsai.hosts.microrts.game import MicroRtsGame
from rtsai.hosts.microrts.names import BOTS, cycle_limit
from rtsai.hosts.microrts.rules import CATALOGUE, CYCLES_A_SECOND

__all__ = ["ENGINE"]

ENGINE = Engine(
    name="microrts",
    start=MicroRtsGame,
    catalogue=lambda _rules: CATALOGUE,
    plans="microrts",
    bots=tuple(BOTS),
    minutes=lambda name: cycle_limit(name) / CYCLES_A_SECOND / 60,
)
