"""Who could use an ability in one think, and what the casts that are under way will do."""

from collections.abc import Collection
from typing import NamedTuple

from attrs import Factory, define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Spot, distance
from rtsai.skirmish.host.catalogue import Ability, Effect
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.grid import by_square
from rtsai.skirmish.view.sight import Enemy

MOST_AIMS = 48
"""How many targets are weighed for one cast."""


@define
class CastOrder:
    """An order to use an ability, from when it is given until its effect is over."""

    caster: int
    type: str
    ability: str
    target: int | None
    x: float
    z: float
    until: float
    pending: bool = True


@define
class Casts:
    orders: list[CastOrder] = Factory(list)


class Chance(NamedTuple):
    """An ability that is ready, and that the plan allows."""

    caster: Entity
    ability: Ability
    least: float | None
    """The plan's least worth."""
    conditional: bool
    """Whether the plan gives it a `when`."""


class Casting:
    def __init__(self, rules: Rules, casts: Casts, chances: list[Chance]) -> None:
        self._rules, self.casts, self.chances = rules, casts, chances
        self.used: list[str] = []

    def open(self, effect: Effect | None) -> list[Chance]:
        """The chances of that effect whose casters have not cast in this think."""
        busy = {cast.caster for cast in self.casts.orders if cast.pending}
        return [
            c
            for c in self.chances
            if effect in (None, c.ability.effect) and c.caster.id not in busy
        ]

    def coming_to(self, body: Enemy, effect: Effect) -> list[Ability]:
        """The casts of that effect that are about to touch it, or that still hold it."""
        return [
            ability
            for cast in self.casts.orders
            if (ability := self._rules.ability(cast.type, cast.ability))
            and ability.effect == effect
            and (
                body.id == cast.target
                or (ability.radius and distance(body, cast) <= ability.radius)
            )
        ]

    def worth(self, type: str) -> float:
        """Its price, or its hit points in a game where it has none."""
        kind = self._rules.types[type]
        return sum(kind.cost.values()) or kind.hp

    def worth_of_hp(self, type: str) -> float:
        return self.worth(type) / (self._rules.types[type].hp or 1)

    def touched(self, ability: Ability, aim: Enemy, bodies: Collection[Enemy]) -> list[Enemy]:
        """Those of some bodies that a cast at the aim would touch."""
        if not ability.radius:
            return [body for body in bodies if body.id == aim.id]
        return [body for body in bodies if self.gap(aim, body) <= ability.radius]

    def gap(self, spot: Spot, body: Enemy) -> float:
        """How far it is to the body: to its edge, if it is a building."""
        edge = self._rules.types[body.type].size / 2 if body.type in self._rules.buildings else 0
        return distance(spot, body) - edge

    def aims(self, ability: Ability, bodies: Collection[Enemy]) -> list[Enemy]:
        """The bodies to try as targets. Of a crowd, one for each of the fullest squares."""
        if len(bodies) <= MOST_AIMS or not ability.radius:
            return list(bodies)
        groups = sorted(by_square(bodies, ability.radius), key=len, reverse=True)
        return [group[0] for group in groups[:MOST_AIMS]]


CASTING = Key[Casting]("casting")
