"""Using abilities: who is ready to cast, and what has become of the casts."""

from typing import ClassVar

from attrs import frozen

from rtsai.core.located import Faults
from rtsai.core.settings import Scalar, setting
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.mechanics.casting import CASTING, Casting, Casts, Chance
from rtsai.skirmish.nodes import SQUAD, VARIABLES, Subtree
from rtsai.skirmish.settings import Conditions, conditions, listed
from rtsai.skirmish.view.places import Place

CAST_SECONDS = 10
"""How long a caster may take to get in range."""
RETRY_SECONDS = 3
"""The pause after an order to cast has come to nothing, or a superweapon has found no target."""


@frozen
class AbilityUse:
    """An entry of `abilities`. Those that have none are used by their effects alone."""

    shorthand: ClassVar[str] = r"(?P<id>.+)"

    id: str | None = setting(
        "The ability. Without it, this is for all that have no entry.",
        default=None,
        names="ability",
    )
    when: Conditions = conditions("It is used only while these hold.")
    worth: float | None = setting(
        "The least that a cast must be worth: the price of the hit points that it takes or heals,"
        " or of the units that it affects. By default, a blast waits for two soldiers.",
        default=None,
        minimum=0,
    )


class Cast(Subtree):
    """Uses an ability where it is worth most. In a squad's tree, only the squad's units cast."""

    key = "cast"

    @frozen
    class Settings:
        cast: Scalar = setting("The ability, or `true` for all.", names="ability")
        at: Place | None = setting("Where to cast it, whatever it is worth there.", default=None)
        abilities: tuple[AbilityUse, ...] = listed(
            "A `when` or a least `worth` for single abilities.", default=(), or_all=True
        )

        def problems(self) -> Faults:
            if not (self.cast is True or isinstance(self.cast, str)):
                yield ("cast",), "must be the name of an ability, or true for all"


class _OfCasts(Commander):
    def _casters(self) -> list[Entity]:
        types, view = self.rules.types, self.view
        return [entity for entity in (*view.units, *view.finished) if types[entity.type].abilities]


class ConfirmCasts(_OfCasts):
    """Sees which casts are done, lost or dropped. It holds the casters of the others."""

    internal = True

    def act(self) -> bool:
        casts, now = self.state.record(Casts), self.view.now
        if not casts.orders:
            return self.fail("none is under way")
        casters, lost = {caster.id: caster for caster in self._casters()}, 0
        for cast in [cast for cast in casts.orders if cast.pending]:
            caster, ability = casters.get(cast.caster), self.rules.ability(cast.type, cast.ability)
            if caster and caster.order == "cast" and now < cast.until:
                self.orders.hold([caster] if caster.id in self.view.by_id else [], "cast")
                continue
            elapsed, cast.pending = now - (cast.until - CAST_SECONDS), False
            if (
                caster
                and ability
                and (cast.ability not in caster.ready or ability.cooldown <= elapsed)
            ):
                cast.until = now + ability.seconds * (ability.effect in ("stun", "boost"))
            else:
                cast.until, lost = now, lost + 1
                self.state.pauses[f"cast {cast.caster} {cast.ability}"] = now + RETRY_SECONDS
        casts.orders = [cast for cast in casts.orders if cast.pending or cast.until > now]
        waiting = sum(cast.pending for cast in casts.orders)
        return self.succeed("{} under way, {} came to nothing", waiting, lost)


class FindCasters(_OfCasts):
    """Passes when some ability is ready, and its conditions hold."""

    prelude = ConfirmCasts
    variables = VARIABLES.read()
    casting = CASTING.give()
    Settings = Cast.Settings
    settings: Cast.Settings

    def label(self) -> str:
        return (
            "FindCasters" if self.settings.cast is True else f"FindCasters ({self.settings.cast})"
        )

    def act(self) -> bool:
        chances, held, named = [], None, self.settings.cast
        uses = {use.id: use for use in self.settings.abilities}
        for caster in filter(self._is_available, self._casters()):
            for ability in self.rules.types[caster.type].abilities:
                paused = f"cast {caster.id} {ability.id}" in self.state.pauses
                if ability.id not in caster.ready or paused or named not in (True, ability.id):
                    continue
                use = uses.get(ability.id) or uses.get(None) or AbilityUse()
                if unmet := self.variables.unmet(use.when):
                    held = ability.id, unmet
                else:
                    chances.append(
                        Chance(caster, ability, use.worth, bool(use.when) or named is not True)
                    )
        self.casting = Casting(self.rules, self.state.record(Casts), chances)
        if chances:
            return self.succeed("{} ready", len(chances))
        return self.fail("{} is waiting for {}", *held) if held else self.fail("none is ready")

    def _is_available(self, caster: Entity) -> bool:
        """Not one that is crossing the water or falling back, or that a game's node holds."""
        squad, orders = self.squads.owner(caster.id), self.orders
        if self.blueprint.in_squad:
            return squad is SQUAD(self.tree_values) and orders.held.get(caster.id) != "transport"
        if squad and (squad.kind == "claim" or squad.phase == "returning"):
            return False
        return orders.held.get(caster.id) != "transport" and orders.doing.get(caster.id) not in (
            "build",
            "move",
        )


class HasCast(Commander):
    """Passes if any ability has just been used."""

    casting = CASTING.read()

    def act(self) -> bool:
        used = self.casting.used
        return (
            self.succeed("{} cast, such as {}", len(used), used[0])
            if used
            else self.fail("no target is worth it")
        )
