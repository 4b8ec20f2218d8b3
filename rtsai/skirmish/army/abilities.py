"""Using abilities: a node for each effect, which weighs what a cast at each target is worth."""

from abc import abstractmethod
from collections.abc import Collection
from statistics import mean
from typing import ClassVar

from rtsai.core.geometry import Point, Spot, distance, nearest, point, within
from rtsai.core.nodes import Each, Sequence
from rtsai.skirmish.army.casting import Casting, Chance
from rtsai.skirmish.host.catalogue import Ability, Effect
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import CASTING, ORDERS, RULES, SQUADS, STATE, VARIABLES, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.arms import AbilityUse
from rtsai.skirmish.squad_state import Priority
from rtsai.skirmish.state import Cast
from rtsai.skirmish.view.sight import Enemy

CAST_SECONDS = 10
"""How long a caster may take to get in range."""
RETRY_SECONDS = 3
"""The pause after an order to cast has come to nothing, or a superweapon has found no target."""
FRIENDS_COUNT = 2
"""Harm to friends counts this many times as much as harm to enemies."""
DESPERATE = 0.5
"""Below this health, a caster takes any target, since it may not get another chance."""


class Abilities(Sequence):
    def __init__(self, uses: Collection[AbilityUse]) -> None:
        effects = [Capture(), Strike(), Stun(), Summon(), Heal(), Boost(), UseAsTold()]
        super().__init__("Abilities", [FindCasters(uses), Each("ByEffect", effects)])


class _OfCasts(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    squads = SQUADS.read()
    state = STATE.write()
    orders = ORDERS.write()

    def _casters(self) -> list[Entity]:
        types, view = self.rules.types, self.view
        return [entity for entity in (*view.units, *view.finished) if types[entity.type].abilities]


class ConfirmCasts(_OfCasts):
    """Sees which casts are done, lost or dropped, and sends their casters on with their squads."""

    def act(self) -> bool:
        state, now = self.state, self.view.now
        if not state.casts:
            return self.fail("none is under way")
        casters, lost = {caster.id: caster for caster in self._casters()}, 0
        for cast in [cast for cast in state.casts if cast.pending]:
            caster, ability = casters.get(cast.caster), self.rules.ability(cast.type, cast.ability)
            if caster and caster.order == "cast" and now < cast.until:
                continue
            elapsed = now - (cast.until - CAST_SECONDS)
            if (
                caster
                and ability
                and (cast.ability not in caster.ready or ability.cooldown <= elapsed)
            ):
                lasts = ability.effect in ("stun", "boost")
                cast.pending, cast.until = False, now + ability.seconds * lasts
            else:
                cast.pending, cast.until, lost = False, now, lost + 1
                state.pauses[f"cast {cast.caster} {cast.ability}"] = now + RETRY_SECONDS
            if caster and caster.order in ("idle", "cast") and caster.id in self.view.by_id:
                self._send_on(caster, cast)
        state.casts = [cast for cast in state.casts if cast.pending or cast.until > now]
        waiting = sum(cast.pending for cast in state.casts)
        return self.succeed("{} under way, {} came to nothing", waiting, lost)

    def _send_on(self, caster: Entity, cast: Cast) -> None:
        squad = self.squads.owner(caster.id)
        if cast.marching and squad and squad.goal:
            self.orders.attack_move([caster], squad.goal, standby=squad.phase == "gathering")
            self.view.show_as(caster, "attackMove")
        elif caster.order == "cast":
            self.orders.move([caster], caster, standby=True)


class FindCasters(_OfCasts):
    """Passes when some ability is ready, and its conditions hold."""

    variables = VARIABLES.read()
    casting = CASTING.write()

    def __init__(self, uses: Collection[AbilityUse]) -> None:
        super().__init__(", ".join(use.id for use in uses if use.id))
        self.uses = {use.id: use for use in uses}

    def act(self) -> bool:
        chances, held = [], None
        for caster in filter(self._is_available, self._casters()):
            for ability in self.rules.types[caster.type].abilities:
                paused = f"cast {caster.id} {ability.id}" in self.state.pauses
                if ability.id not in caster.ready or paused:
                    continue
                use = self.uses.get(ability.id) or self.uses.get(None) or AbilityUse()
                if unmet := self.variables.unmet(use.when):
                    held = ability.id, unmet
                else:
                    chances.append(Chance(caster, ability, use.worth, bool(use.when)))
        self.casting = Casting(self.rules, self.state, chances)
        if chances:
            return self.succeed("{} ready", len(chances))
        return self.fail("{} is waiting for {}", *held) if held else self.fail("none is ready")

    def _is_available(self, caster: Entity) -> bool:
        """Not one that is crossing the water or falling back, or that a game's node holds."""
        squad = self.squads.owner(caster.id)
        if squad and (squad.kind == "claim" or squad.phase == "returning"):
            return False
        return caster.id not in self.state.passages and caster.order not in ("build", "move")


class _Effect(_OfCasts):
    effect: ClassVar[Effect]
    casting = CASTING.read()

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
        return self.succeed("{} cast, such as {} {}", len(used), used[0][0].ability.id, used[0][1])

    @abstractmethod
    def use(self, chance: Chance) -> str | None:
        """Cast it if that is worth it, and say on what."""

    def _cast(self, chance: Chance, at: Spot, target: int | None = None) -> None:
        caster, ability, until = chance.caster, chance.ability.id, self.view.now + CAST_SECONDS
        marching = caster.order == "attackMove" or caster.id in self.orders.taken
        free = (
            caster.id in self.view.by_id and self.squads.priority_of(caster) <= Priority.GATHERING
        )
        self.orders.use_ability(caster, ability, target, at, standby=free)
        cast = Cast(caster.id, caster.type, ability, target, at.x, at.z, until, marching)
        self.state.casts.append(cast)

    def _friends(self) -> list[Entity]:
        return [unit for unit in self.view.units if unit.aboard is None]

    def _fighters_near(self, spot: Spot) -> list[Entity]:
        types, foes = self.rules.types, within(self.view.enemies, self.rules.near, spot)
        return [foe for foe in foes if types[foe.type].dps and types[foe.type].role != "worker"]


class _Aimed(_Effect):
    """Casts at the target for which the worth of all that it touches is greatest."""

    def use(self, chance: Chance) -> str | None:
        caster, ability, casting = chance.caster, chance.ability, self.casting
        walks = self.rules.types[caster.type].speed > 0
        reach = ability.range + walks * self.rules.near / 4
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

        def worth(aim: Enemy) -> float:
            touched = casting.touched(ability, aim, [*bodies, *others]) if ability.radius else [aim]
            return sum(values[body.id] for body in touched)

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
        return gap <= range or (gap <= reach and self.view.can_reach(caster, body, range))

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
        foes = within(self.view.enemies, rules.reach(body.type) + rules.near / 4, body)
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
