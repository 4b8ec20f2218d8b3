"""The payloads of the events and the hooks, described for the schema and the clients made from it.

The opponent sends them as plain mappings. A test holds those of real matches to these records.
"""

from typing import Any

from attrs import frozen

from rtsai.core.tree import NodeTrace


@frozen
class Target:
    """Where a wave is going."""

    x: float
    z: float


@frozen
class _Event:
    faction: str
    at: float
    """Match seconds."""


@frozen
class _Departure(_Event):
    wave: int
    """Counted from 1. A strike has 0."""
    size: int
    planned: int
    due: float
    """When it was to leave."""
    target: Target


@frozen
class WaveEvent(_Departure):
    """A wave leaves."""


@frozen
class StrikeEvent(_Departure):
    """A strike leaves."""


@frozen
class LapseEvent(_Event):
    """A wave lapses."""

    wave: int
    planned: int
    reason: str


@frozen
class RetreatEvent(_Event):
    """A wave falls back."""

    size: int


@frozen
class SquadEvent(_Event):
    """A squad is formed or changes its phase."""

    id: int
    name: str
    phase: str
    units: list[int]


@frozen
class TriggerEvent(_Event):
    """A trigger fires."""

    name: str


@frozen
class SignalEvent(_Event):
    """A tree reaches an `emit`."""

    name: str


@frozen
class ForecastEvent(_Event):
    """It says how many soldiers it expects to have when `due`, and the most that enemies could."""

    due: float
    soldiers: float
    enemy: float


@frozen
class DefendEvent(_Event):
    """Defenders are sent."""

    size: int
    attacker: int | None
    x: float
    z: float
    ally: bool = False
    """Whether they go to an ally's base."""


@frozen
class BuildEvent(_Event):
    """A site is seen, or research begins."""

    type: str
    reason: str
    step: int | None
    waited: float
    x: float
    z: float


@frozen
class SkipEvent(_Event):
    """A build step is skipped."""

    type: str
    step: int
    reason: str


@frozen
class VariantEvent(_Event):
    """An opening or a stance is chosen."""

    name: str | None
    """None for the plan itself."""


@frozen
class VetoEvent(_Event):
    """A hook cancels."""

    hook: str
    payload: dict[str, Any]


@frozen
class ThinkEvent(_Event):
    """A think has ended."""

    plan: str


@frozen
class UpdateEvent:
    """An update begins."""

    at: float


@frozen
class _Hook:
    faction: str
    plan: str
    x: float
    z: float


@frozen
class AttackHook(_Hook):
    """A wave or a strike is about to leave. The ruling may send it elsewhere."""

    wave: int
    size: int
    planned: int
    at: float
    squad: str | None = None
    """The name of a squad that has the task `attack`. Its `wave` is 0."""


@frozen
class BuildHook(_Hook):
    """A building is about to be placed, or research to begin."""

    type: str
    reason: str
    step: int | None


@frozen
class DefendHook(_Hook):
    """Defenders are about to be sent."""

    attacker: int | None
    target: int | None
    size: int


@frozen
class Explanation:
    """One computer faction in the reply to `explain`."""

    faction: str
    plan: str | None
    step: int
    """How many steps of the build order have passed."""
    wave: int
    """How many waves have left or lapsed."""
    next_wave: float | None
    nodes: list[NodeTrace]


def record_of(name: str) -> type | None:
    """`WaveEvent` for `rts.ai.wave`, and `AttackHook` for `ai.attack`."""
    kind = "Event" if name.startswith("rts.") else "Hook"
    return globals().get(name.rpartition(".")[2].title() + kind)
