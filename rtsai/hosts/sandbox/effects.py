"""What each effect of an ability does to the world."""

from typing import NamedTuple

from rtsai.hosts.sandbox.ground import Square
from rtsai.hosts.sandbox.rules import Ability, Unit
from rtsai.hosts.sandbox.state import Thing
from rtsai.hosts.sandbox.world import World

FOR_FRIENDS = ("heal", "boost")


class Cast(NamedTuple):
    caster: Thing
    ability: Ability
    aim: Square
    """Its target, or else a cell."""


def suits(ability: Ability, caster: Thing, target: Thing) -> bool:
    """Whether an ability can be aimed at a thing."""
    if target.aboard:
        return False
    if ability.effect in FOR_FRIENDS:
        return target.team == caster.team and isinstance(target.kind, Unit)
    return target.team != caster.team and (ability.effect != "capture" or target.progress == 1)


def take_effect(world: World, cast: Cast) -> list[Thing]:
    """Returns those whom it has hurt. They are left standing, even at no hit points."""
    caster, ability, aim = cast
    if ability.effect == "summon":
        _summon(world, cast)
        return []
    if ability.radius:
        there = world.things_within(ability.radius, aim)
        touched = [thing for thing in there if not world.view.eludes(caster.team, thing)]
    else:
        touched = [aim] if isinstance(aim, Thing) and world.holds(aim) else []
    for thing in touched:
        if ability.effect == "damage":
            thing.hp -= ability.amount / world.factor(thing, "armour")
        elif ability.effect == "stun":
            thing.ready = max(thing.ready, world.now + ability.seconds)
            world.wake(thing, thing.ready)
        elif not suits(ability, caster, thing):
            continue
        elif ability.effect == "heal":
            thing.hp = min(thing.hp + ability.amount, thing.kind.hp)
        elif ability.effect == "boost":
            thing.boost = (ability.amount, world.now + ability.seconds)
        elif thing.hp > 0 and world.holds(thing):
            _capture(world, caster, thing)
    return touched if ability.effect == "damage" else []


def _summon(world: World, cast: Cast) -> None:
    kind = world.kinds[cast.ability.summons or ""]
    x, z, _ = world.free_cell_near(cast.aim.x, cast.aim.z, kind.moves)
    for _ in range(int(cast.ability.amount)):
        world.add(cast.caster.seat, kind.id, x, z)


def _capture(world: World, caster: Thing, prize: Thing) -> None:
    """It changes sides under a new id, and those aboard it are lost."""
    world.remove(prize)
    if not world.players[caster.seat].defeated:
        world.add(caster.seat, prize.type, prize.x, prize.z).hp = prize.hp
