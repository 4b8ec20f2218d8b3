"""What a game says about itself once, before the match: its items, its types and its scale."""

from collections.abc import Mapping
from typing import Literal, get_args

from attrs import field, frozen

Role = Literal["worker", "soldier", "building", "research"]
Moves = Literal["ground", "water", "air"]
Effect = Literal["heal", "damage", "boost", "stun", "summon", "capture", "other"]


@frozen
class Ability:
    """Something that a unit or a building does on command: a spell, a skill or a superweapon."""

    id: str
    effect: Effect = "other"
    """`other` is for an effect that none of these describe. It is used only at a plan's word."""
    amount: float = field(default=0.0, kw_only=True)
    """Hit points healed or taken, the multiplier of a boost, or how many units are summoned."""
    range: float = field(default=0.0, kw_only=True)
    radius: float = field(default=0.0, kw_only=True)
    """0 for one target. Damage and stuns in a radius hit friends too."""
    cooldown: float = field(default=0.0, kw_only=True)
    """Seconds from one use until it is ready again."""
    seconds: float = field(default=0.0, kw_only=True)
    """How long a boost or a stun lasts."""
    summons: str | None = field(default=None, kw_only=True)
    """The type that it summons."""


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

    moves: Moves = field(default="ground", kw_only=True)
    can_hit: tuple[Moves, ...] | None = field(default=None, kw_only=True)
    """By default ground and water, and air too if its range is over one and a half cells."""
    splash: float = field(default=0.0, kw_only=True)
    """The radius around its target in which an attack also hurts, friends too."""
    carries: int = field(default=0, kw_only=True)
    """How many ground units it has room for, as a transport."""
    abilities: tuple[Ability, ...] = field(default=(), kw_only=True)
    upgrade_of: str | None = field(default=None, kw_only=True)
    """The building that turns into this one where it stands, and that it still counts as."""
    shore: bool = field(default=False, kw_only=True)
    """Whether it is a building that must stand beside water."""


@frozen
class Race:
    """A side that has only part of the game's types: those that its first ones lead to."""

    id: str
    starts: tuple[str, ...]
    """The types of unit and building with which it begins."""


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
    races: tuple[Race, ...] = field(default=(), kw_only=True)

    def ids(self, *roles: Role) -> tuple[str, ...]:
        """The types that have one of these roles, or all types."""
        return tuple(kind.id for kind in self.types if kind.role in (roles or get_args(Role)))

    def targets_of(self, kind: EntityType) -> tuple[Moves, ...]:
        """Which of ground, water and air a type's weapon can hit."""
        if kind.can_hit is not None:
            return kind.can_hit
        return get_args(Moves) if kind.range > 1.5 * self.cell else ("ground", "water")

    def of_race(self, race: str | None) -> set[str]:
        """The types that a race can come to have. For no race, or an unlisted one, that is all."""
        starts = next((each.starts for each in self.races if each.id == race), self.ids())
        found, more = set[str](), set(starts)
        while more - found:
            found |= more
            had = [kind for kind in self.types if kind.id in found]
            more = {id for kind in had for id in kind.makes}
            more |= {kind.id for kind in self.types if kind.upgrade_of in found}
        return found
