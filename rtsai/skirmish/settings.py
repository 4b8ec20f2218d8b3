"""The kinds of setting that the nodes and the plan's fields have in common."""

from typing import Any

from rtsai.core.conditions import Condition
from rtsai.core.settings import setting

MOST_ENTRIES = 200
MOST_UNITS = 100_000
LONGEST_SECONDS = 1_000_000

Conditions = tuple[Condition, ...]


def conditions(description: str, key: str | None = None) -> Any:
    return setting(description, default=(), one_or_more=True, most=MOST_ENTRIES, key=key)


def counted(description: str, least: int = 0, **more: Any) -> Any:
    return setting(description, minimum=least, maximum=MOST_UNITS, **more)


def listed(description: str, **more: Any) -> Any:
    return setting(description, most=MOST_ENTRIES, **more)


def timed(description: str, **more: Any) -> Any:
    return setting(description, minimum=0, maximum=LONGEST_SECONDS, **more)


def not_blank(name: str) -> str:
    if not name.strip():
        raise ValueError("must not be empty")
    return name.strip()
