"""Isles: the sandbox with the rules of its third game, as `--host isles` names it."""

from pathlib import Path

from attrs import evolve

from rtsai.hosts import sandbox
from rtsai.hosts.game import Setup

ISLES_RULES = Path(__file__).with_name("isles.yaml")


class Isles(sandbox.Sandbox):
    def __init__(self, setup: Setup) -> None:
        super().__init__(evolve(setup, rules=setup.rules or sandbox.read_rules(ISLES_RULES)))


ENGINE = evolve(
    sandbox.ENGINE,
    name="isles",
    start=Isles,
    catalogue=lambda rules: sandbox.ENGINE.catalogue(rules or sandbox.read_rules(ISLES_RULES)),
    plans="isles",
    rules=ISLES_RULES,
)
