"""The base of the sandbox's other games. Each has a rules file and plans of its name."""

from pathlib import Path
from typing import Any, ClassVar

from attrs import evolve

from rtsai.hosts import sandbox
from rtsai.hosts.game import Engine, Setup


class Shipped(sandbox.Sandbox):
    name: ClassVar[str]

    def __init__(self, setup: Setup) -> None:
        super().__init__(evolve(setup, rules=setup.rules or self.own_rules()))

    @classmethod
    def file(cls) -> Path:
        return Path(__file__).with_name(f"{cls.name}.yaml")

    @classmethod
    def own_rules(cls) -> dict[str, Any]:
        return sandbox.read_rules(cls.file())

    @classmethod
    def engine(cls) -> Engine:
        return evolve(
            sandbox.ENGINE,
            name=cls.name,
            start=cls,
            catalogue=lambda rules: sandbox.ENGINE.catalogue(rules or cls.own_rules()),
            plans=cls.name,
            rules=cls.file(),
        )
