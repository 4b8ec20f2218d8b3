"""What a host says that the opponent cannot use. The match goes on, with one warning for each."""

from collections.abc import Callable, Iterable, Sequence
from math import isfinite
from typing import TypeVar

from rtsai.core.geometry import Spot
from rtsai.skirmish.host.rules import Body, Rules

S = TypeVar("S", bound=Spot)
Warn = Callable[[str], None]


def with_finite(things: Sequence[S], query: str, warn: Warn) -> Sequence[S]:
    """Those whose position and health are numbers. A NaN would be remembered, and saved."""
    if isfinite(sum([thing.x + thing.z + getattr(thing, "health", 0) for thing in things])):
        return things
    warn(f"the host's {query} gave a position or a health that is NaN or infinite; it is ignored")
    return [thing for thing in things if isfinite(thing.x + thing.z + getattr(thing, "health", 0))]


def note_unknown_types(enemies: Iterable[Body], rules: Rules, warn: Warn) -> None:
    for type in sorted({enemy.type for enemy in enemies}.difference(rules.types)):
        warn(f"the enemy's type {type!r} is not in the catalogue; it counts as a harmless unit")
