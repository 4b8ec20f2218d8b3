"""A node for each effect of an ability, which weighs what a cast at each target is worth."""

from abc import abstractmethod
from collections.abc import Collection
from statistics import mean
from typing import ClassVar

from attrs import evolve, frozen

from rtsai.core.geometry import Point, Spot, distance, nearest, point, within
from rtsai.core.settings import setting
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.catalogue import Ability, Effect
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.mechanics.abilities import CAST_SECONDS, RETRY_SECONDS
from rtsai.skirmish.mechanics.casting import CASTING, CastOrder, Chance
from rtsai.skirmish.mechanics.splash import FRIENDS_COUNT
from rtsai.skirmish.nodes import GROUND, PLACES
from rtsai.skirmish.view.places import Place
from rtsai.skirmish.view.sight import Enemy

DESPERATE = 0.5
"""Below this health, a caster takes any target, since it may not get another chance."""


class _Effect(Commander):
    effect: ClassVar[Effect | None]
    casting = CASTING.write()
    ground = GROUND.read()

    def act(self) -> bool:
        chances = self.casting.open(self.effect)
        if not chances:
            return self.fail("none is ready")
        used: list[tuple[Chance, str]] = []
        for chance in chances:
            if all(chance.caster is not other.caster for other, _ in used):
                used += [(chance, how)] if (how := self.use(chance)) else []
        if not used:
            return self.fail("{}: no target is worth it", chances[0].ability.id)
        self.casting.used += (f"{chance.ability.id} {how}" for chance, how in used)
        return self.succeed("{} cast, such as {} {}", len(used), used[0][0].ability.id, used[0][1])

    @abstractmethod
    def use(self, chance: Chance) -> str | None:
        """Cast it if that is worth it, and say on what."""

    def _cast(self, chance: Chance, at: Spot, target: int | None = None) -> None:
        caster, ability, until = chance.caster, chance.ability.id, self.view.now + CAST_SECONDS
        self.orders.tell("use_ability", caster.id, ability, target, at.x, at.z)
        self.orders.hold([caster] if caster.id in self.view.by_id else [], "cast")
        self.orders.taken.add(caster.id)
        cast = CastOrder(caster.id, caster.type, ability, target, at.x, at.z, until)
        self.casting.casts.orders.append(cast)

    def _friends(self) -> list[Entity]:
        return [unit for unit in self.view.units if unit.aboard is None]

    def _fighters_near(self, spot: Spot) -> list[Entity]:
        types, foes = self.rules.types, self.view.enemy_grid.within(self.rules.near, spot)
        return [foe for foe in foes if types[foe.type].dps and types[foe.type].role != "worker"]


class _Aimed(_Effect):
    """Casts at the target for which the worth of all that it touches is greatest."""

    def use(self, chance: Chance) -> str | None:
        caster, ability, casting = chance.caster, chance.ability, self.casting
        walks = self.rules.types[caster.type].speed > 0
        reach = ability.range + walks * self.rules.near * self.leeway(caster)
        bodies = [
            b for b in self.targets(ability) if casting.gap(caster, b) <= reach + ability.radius
        ]
        if not bodies:
            return None
        values = {body.id: self.value(ability, body) for body in bodies}
        others = (
            within(self.bystanders(), reach + 2 * ability.radius, caster) if ability.radius else []
        )
        values |= {body.id: -FRIENDS_COUNT * self.value(ability, body) for body in others}

        # Friends may close on the target before the cast falls.
        wider = evolve(ability, radius=ability.radius + walks * self.rules.near / 5)

        def worth(aim: Enemy) -> float:
            touched = casting.touched(ability, aim, bodies) if ability.radius else [aim]
            return sum(values[b.id] for b in [*touched, *casting.touched(wider, aim, others)])

        in_reach = [b for b in bodies if values[b.id] and self._in_reach(chance, b, reach)]
        aim = max(casting.aims(ability, in_reach), key=worth, default=None)
        least = self.least(ability) * (caster.health >= DESPERATE)
        if aim is None or (best := worth(aim)) <= 0 or best < (chance.least or least):
            if ability.range > 2 * self.rules.near:  # It has the whole map to search.
                self.state.pauses[f"cast {caster.id} {ability.id}"] = self.view.now + RETRY_SECONDS
            return None
        self._cast(chance, aim, aim.id if isinstance(aim, Entity) else None)
        return f"on {aim.type}, worth {best:.0f}"

    def _in_reach(self, chance: Chance, body: Enemy, reach: float) -> bool:
        caster, range = chance.caster, chance.ability.range
        gap = self.casting.gap(caster, body)
        if gap > range and chance.ability.radius and self.rules.types[body.type].speed:
            others = (friend for friend in self.bystanders() if friend.id != caster.id)
            if within(others, self.rules.near, body):  # By then it may be among them.
                return False
        return gap <= range or (gap <= reach and self.ground.can_reach(caster, body, range))

    def leeway(self, caster: Entity) -> float:
        """How far it walks to get in range, in the game's `near`."""
        return 0.25

    def targets(self, ability: Ability) -> Collection[Enemy]:
        return self.view.enemies

    def bystanders(self) -> Collection[Entity]:
        """The friends that it would harm."""
        return ()

    @abstractmethod
    def value(self, ability: Ability, body: Enemy) -> float: ...

    def least(self, ability: Ability) -> float:
        """The least that a cast must be worth, unless the plan says."""
        return 0

    def _usual_worth(self, ability: Ability) -> float:
        """What it is worth on one unhurt soldier, on average over the game's types."""
        rules = self.rules
        bodies = [Entity(-1, id, "", -rules.near, -rules.near) for id in rules.fighters]
        return mean(self.value(ability, body) for body in bodies) if bodies else 0


class Strike(_Aimed):
    """Destroys the most worth, with the least harm to friends."""

    effect = "damage"

    def targets(self, ability: Ability) -> Collection[Enemy]:
        view, buildings = self.view, self.rules.buildings
        standing = [s for s in view.remembered if ability.radius and s.type in buildings]
        return [*view.enemies, *standing]

    def bystanders(self) -> Collection[Entity]:
        return [*self._friends(), *self.view.buildings, *self.view.allied]

    def value(self, ability: Ability, body: Enemy) -> float:
        left = body.health * self.rules.types[body.type].hp
        left -= sum(other.amount for other in self.casting.coming_to(body, "damage"))
        return min(ability.amount, max(left, 0)) * self.casting.worth_of_hp(body.type)

    def least(self, ability: Ability) -> float:
        return self._usual_worth(ability) * (2 if ability.radius else 0.5)


class Stun(_Aimed):
    """Stops the dearest fighters that are near its own units, and none twice."""

    effect = "stun"

    def bystanders(self) -> Collection[Entity]:
        return self._friends()

    def value(self, ability: Ability, body: Enemy) -> float:
        if body.type in self.rules.workers or not self.rules.types[body.type].dps:
            return 0
        return 0 if self.casting.coming_to(body, "stun") else self.casting.worth(body.type)

    def least(self, ability: Ability) -> float:
        return self._usual_worth(ability) * bool(ability.radius)


class Capture(_Aimed):
    """Takes the dearest enemy that no other caster is after."""

    effect = "capture"

    def targets(self, ability: Ability) -> Collection[Enemy]:
        return [enemy for enemy in self.view.enemies if enemy.progress >= 1]

    def value(self, ability: Ability, body: Enemy) -> float:
        taken = self.casting.coming_to(body, "capture")
        return 0 if taken else self.casting.worth(body.type) * body.health


class Heal(_Aimed):
    """Heals where most worth has been lost, allowing for the healing that is on its way."""

    effect = "heal"

    def leeway(self, caster: Entity) -> float:
        return 1 if self.orders.doing.get(caster.id) == "idle" else super().leeway(caster)

    def targets(self, ability: Ability) -> Collection[Enemy]:
        return [unit for unit in self._friends() if unit.health < 1]

    def value(self, ability: Ability, body: Enemy) -> float:
        whole = self.rules.types[body.type].hp or 1
        wound = (1 - body.health) * whole
        wound -= sum(other.amount for other in self.casting.coming_to(body, "heal"))
        if wound < min(ability.amount, whole / 2) / 2:
            return 0
        return self.casting.worth(body.type) * wound / whole


class Boost(_Aimed):
    """Boosts the dearest units that are about to fight, and none twice."""

    effect = "boost"

    def targets(self, ability: Ability) -> Collection[Enemy]:
        return [unit for unit in self._friends() if unit.type in self.rules.fighters]

    def value(self, ability: Ability, body: Enemy) -> float:
        rules = self.rules
        foes = self.view.enemy_grid.within(rules.reach(body.type) + rules.near / 4, body)
        fights = any(rules.can_hit(body.type, foe.type) for foe in foes)
        fresh = not self.casting.coming_to(body, "boost")
        return self.casting.worth(body.type) * body.health if fights and fresh else 0


class Summon(_Effect):
    """Summons between the caster and an enemy fighter that is near."""

    effect = "summon"

    def use(self, chance: Chance) -> str | None:
        caster, ability = chance.caster, chance.ability
        # A building's may reach any fight. A unit's is for its own.
        front = [caster] if caster.id in self.view.by_id else [caster, *self._friends()]
        for friend in within(front, ability.range, caster):
            foes = self._fighters_near(friend)
            worth = sum(self.casting.worth(foe.type) for foe in foes)
            if (foe := nearest(foes, friend)) and worth >= (chance.least or 0):
                spare = (ability.range - distance(caster, friend)) / (distance(friend, foe) or 1)
                share, (x, z) = min(spare / 2, 0.5), point(friend)
                self._cast(chance, Point(x + (foe.x - x) * share, z + (foe.z - z) * share))
                return f"against {foe.type}"
        return None


class UseAsTold(_Effect):
    """Uses an ability that the catalogue cannot describe, on the spot, when its `when` holds."""

    effect = "other"

    def use(self, chance: Chance) -> str | None:
        if not chance.conditional:
            return None
        self._cast(chance, chance.caster)
        return "as its `when` holds"


class CastAtPlace(_Effect):
    """Uses each ready ability at a place, if its caster can get in range."""

    effect = None
    places = PLACES.read()

    @frozen
    class Settings:
        at: Place = setting("The place.")

    def use(self, chance: Chance) -> str | None:
        caster, area = chance.caster, self.places.find(self.settings.at)
        if area and (
            self.rules.types[caster.type].speed or distance(caster, area) <= chance.ability.range
        ):
            self._cast(chance, area)
            return f"at {self.settings.at}"
        return None
