"""What a game says about itself once, before the match: its items, its types and its scale."""

from collections.abc import Mapping
from typing import Literal, get_args

from attrs import field, frozen

Role = Literal["worker", "soldier", "building", "research"]


@frozen
class EntityType:
    """One kind of unit, building or technology. A game fills in only the fields it has."""

    id: str
    role: Role
    cost: Mapping[str, float] = field(factory=dict, kw_only=True)
    makes: tuple[str, ...] = field(default=(), kw_only=True)
    """What a building trains or researches, or what a unit can place."""
    requires: tuple[str, ...] = field(default=(), kw_only=True)
    """Finished buildings and technologies that the faction needs first."""
    limit: int | None = field(default=None, kw_only=True)
    """The most that one faction may have, counting those under way."""
    queue: int = field(default=5, kw_only=True)
    """How many units a building's queue holds, the one in training included."""
    size: float = field(default=1.0, kw_only=True)
    """The side of a building's square footprint."""
    seconds: float = field(default=0.0, kw_only=True)
    """The time it takes to make."""
    tags: tuple[str, ...] = field(default=(), kw_only=True)
    """Names for the classes that it belongs to. A plan may write one in place of a type."""

    supply: int = field(default=0, kw_only=True)
    """Supply that it uses."""
    provides: int = field(default=0, kw_only=True)
    """Supply that it adds once finished."""

    gathers: tuple[str, ...] = field(default=(), kw_only=True)
    """Items that it can gather. Soldiers may gather too."""
    accepts: tuple[str, ...] = field(default=(), kw_only=True)
    """Items that gatherers can drop off here."""
    yields: str | None = field(default=None, kw_only=True)
    """The item of a farm: a building that is listed as a resource node once finished."""
    repairs: bool = field(default=False, kw_only=True)
    """Whether it takes the `repair` order."""

    hp: float = field(default=1.0, kw_only=True)
    dps: float = field(default=0.0, kw_only=True)
    """Damage a second. Workers may fight too."""
    range: float = field(default=0.0, kw_only=True)
    speed: float = field(default=0.0, kw_only=True)
    bonus: Mapping[str, float] = field(factory=dict, kw_only=True)
    """Its damage multiplier against other types: 1 if unlisted, 0 for one that it cannot hit."""


@frozen
class Catalogue:
    """A game's items and types, and the lengths in which its world is measured."""

    items: tuple[str, ...]
    types: tuple[EntityType, ...]
    near: float = field(kw_only=True)
    """The scale of length: how far from a building is still at home, about a unit's sight."""
    cell: float = field(default=1.0, kw_only=True)
    """The building grid. A footprint's corner is offered on multiples of it."""
    lane: float = field(default=1.0, kw_only=True)
    """The gap that lets a unit walk between two buildings."""

    def ids(self, *roles: Role) -> tuple[str, ...]:
        """The types that have one of these roles, or all types."""
        return tuple(kind.id for kind in self.types if kind.role in (roles or get_args(Role)))
