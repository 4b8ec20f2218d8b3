"""The three smaller brains, each at work in a little world of its own."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, Protocol, cast, get_args

from py_trees.behaviour import Behaviour

from rtsai.core.located import Problem

Name = Literal["grid", "roles", "hex"]
NAMES: tuple[str, ...] = get_args(Name)


class Demo(Protocol):
    """What each of these modules offers. Without a file, it takes the shipped document."""

    KEYS: Collection[str]
    """The keys at the top of a file that mark it as this brain's."""

    def run(self, file: Path | None, seed: int, report: Path | None) -> dict[str, Any]: ...

    def account(self, result: dict[str, Any]) -> str: ...

    def check(self, path: Path) -> tuple[Any, list[Problem]]:
        """The document as plain data, and its warnings."""

    def tree(self, path: Path | None) -> Behaviour: ...


def demo(name: str) -> Demo:
    return cast(Demo, import_module(f"{__name__}.{name}"))
