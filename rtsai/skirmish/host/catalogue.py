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
    """The units, buildings and technologies that it can make. Any type may make any."""
    consumed: bool = field(default=False, kw_only=True)
    """Whether it is a unit that is used up by what it makes."""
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
    pace: float = field(default=1.0, kw_only=True)
    """What divides the `seconds` of all that it makes. For a technology, what multiplies that."""
    tags: tuple[str, ...] = field(default=(), kw_only=True)
    """Names for the classes that it belongs to. A plan may write one in place of a type."""

    supply: int = field(default=0, kw_only=True)
    """Supply that it uses."""
    provides: int = field(default=0, kw_only=True)
    """Supply that it adds once finished."""
    gives: Mapping[str, float] = field(factory=dict, kw_only=True)
    """Capacities, such as power, that it adds once finished."""
    needs: Mapping[str, float] = field(factory=dict, kw_only=True)
    """Capacities that a building uses. While one is short, those that need it may do nothing."""
    income: Mapping[str, float] = field(factory=dict, kw_only=True)
    """What it earns in a second, with nobody gathering."""
    stands_on: str | None = field(default=None, kw_only=True)
    """The item on one of whose nodes it must be built. That node is then no longer listed."""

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
    """Its damage multiplier against types and tags: 1 if unlisted, 0 for what it cannot hit.

    A type's own entry holds alone, and otherwise those of its tags are multiplied.
    """
    reload: float = field(default=0.0, kw_only=True)
    """Seconds between two hits. Without it, damage is steady and `armour` comes off a second's."""
    armour: float = field(default=0.0, kw_only=True)
    """What comes off each hit. For a technology, what divides the damage taken; 0 is as 1."""
    min_range: float = field(default=0.0, kw_only=True)
    sight: float | None = field(default=None, kw_only=True)
    """How far off it finds a target by itself. By default, as far as its range."""
    hidden: bool = field(default=False, kw_only=True)
    """Whether it is seen and hit only within `detects` of an enemy."""
    detects: float = field(default=0.0, kw_only=True)

    improves: tuple[str, ...] = field(default=(), kw_only=True)
    """The types and tags that gain by a technology's `damage`, `armour`, `load` and `pace`."""
    damage: float = field(default=1.0, kw_only=True)
    """What a technology multiplies their damage by."""
    load: float = field(default=1.0, kw_only=True)
    """What a technology multiplies their loads and their `income` by."""

    moves: Moves = field(default="ground", kw_only=True)
    can_hit: tuple[Moves, ...] | None = field(default=None, kw_only=True)
    """By default ground and water, and air too if its range is over one and a half cells."""
    splash: float = field(default=0.0, kw_only=True)
    """The radius around its target in which an attack also hurts, friends too."""
    carries: int = field(default=0, kw_only=True)
    """How many ground units it has room for: as a transport, or as a building to shoot from."""
    abilities: tuple[Ability, ...] = field(default=(), kw_only=True)
    upgrade_of: str | None = field(default=None, kw_only=True)
    """The building or unit that turns into this one where it stands, and that it still counts as.

    If a unit `makes` it, that unit places it on that building, as a module.
    """
    shore: bool = field(default=False, kw_only=True)
    """Whether it is a building that must stand beside water."""


@frozen
class Race:
    """A side that has only part of the game's types: those that its first ones lead to."""

    id: str
    starts: tuple[str, ...]
    """The types of unit and building with which it begins."""


@frozen
class Territory:
    """The rules of a game in which points on the map are taken and held."""

    radius: float
    """How close to a point soldiers must stand."""
    seconds: float = field(default=0.0, kw_only=True)
    """How long the soldiers of one team must be alone there."""
    income: Mapping[str, float] = field(factory=dict, kw_only=True)
    """What each point pays in a second."""
    victory: float | None = field(default=None, kw_only=True)
    """The score that wins. Each point that is held scores one a second."""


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
    points: Territory | None = field(default=None, kw_only=True)
    least_hit: float = field(default=0.1, kw_only=True)
    """The share of a hit that no armour takes off."""

    def ids(self, *roles: Role) -> tuple[str, ...]:
        """The types that have one of these roles, or all types."""
        return tuple(kind.id for kind in self.types if not roles or kind.role in roles)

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
