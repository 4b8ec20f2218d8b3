"""microRTS as a host: the Java engine, run inside this process through JPype."""

from rtsai.hosts.game import Engine
from rtsai.hosts.microrts.bots import BOTS, is_class_name
from rtsai.hosts.microrts.game import MicroRtsGame
from rtsai.hosts.microrts.install import own_bot_files
from rtsai.hosts.microrts.maps import cycle_limit
from rtsai.hosts.microrts.rules import (
    CYCLES_A_SECOND,
    RECORDED_TABLES,
    catalogue_of,
    read_rules,
    table_number,
)

__all__ = ["ENGINE"]

ENGINE = Engine(
    name="microrts",
    start=MicroRtsGame,
    catalogue=lambda rules: catalogue_of(RECORDED_TABLES[table_number(rules)]),
    plans="microrts",
    bots=tuple(BOTS),
    minutes=lambda name: cycle_limit(name) / CYCLES_A_SECOND / 60,
    read_rules=read_rules,
    takes_bot=is_class_name,
    sources=own_bot_files,
)
