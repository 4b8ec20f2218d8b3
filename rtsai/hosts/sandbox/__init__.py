"""The default host: a small, real, deterministic RTS whose rules are a document."""

from rtsai.hosts.game import Engine
from rtsai.hosts.sandbox.catalogue import catalogue_of
from rtsai.hosts.sandbox.game import BOTS, Sandbox
from rtsai.hosts.sandbox.map_files import read_map
from rtsai.hosts.sandbox.rules import DEFAULT_RULES, EXTENDED_RULES, read_rules, rules_from
from rtsai.hosts.sandbox.scenario import Scenario

__all__ = [
    "DEFAULT_RULES",
    "ENGINE",
    "EXTENDED_RULES",
    "Sandbox",
    "Scenario",
    "read_map",
    "read_rules",
]

ENGINE = Engine(
    name="sandbox",
    start=Sandbox,
    catalogue=lambda rules: catalogue_of(rules_from(rules)),
    bots=BOTS,
    read_rules=read_rules,
    read_map=read_map,
    rules=DEFAULT_RULES,
)
