"""One tick: how units and buildings carry out their orders.

A thing acts, then sleeps until that act is over, so a tick costs only what happens in it. Steps
and attacks take effect together at the end of the tick, so acting first is no advantage.
"""

from collections.abc import Callable

from rtsai.hosts.sandbox.effects import Cast, take_effect
from rtsai.hosts.sandbox.ground import DIAGONAL, Plot, Square, Step, apart, between, toss
from rtsai.hosts.sandbox.rules import Building, Unit
from rtsai.hosts.sandbox.state import TICK, Thing
from rtsai.hosts.sandbox.world import FIGHTER, SITE_HEALTH, WALL, World
from rtsai.skirmish.host.services import Order

WATCH = 1.0
"""Seconds between two searches for enemies by an idle fighter."""
SHIFT = 1.0
"""Seconds of building or repair that are done at a time."""
REPAIR_PACE = 0.5
"""How fast a worker repairs, as a fraction of how fast it builds."""
LEAST_HIT = 0.1
FILE_SECONDS = 1.0
"""The time between two enemies who step beside one piece of wall."""
BESIDE = 2
"""The squared distance of a diagonal neighbour."""


class Simulation:
    def __init__(self, world: World) -> None:
        self.world = world
        self._now = world.now
        self._steps: list[tuple[Thing, Step]] = []
        self._attacks: list[tuple[Thing, Thing]] = []
        self._due: list[Thing] = []
        self._used_up: list[Thing] = []
        self._casts: list[Cast] = []
        self._ferrying: list[Thing] = []
        """Those who board, and the transports that unload, at the end of the tick."""
        self._conduct: dict[Order, Callable[[Thing], None]] = {
            "idle": self._stand,
            "gather": self._gather,
            "build": self._work,
            "repair": self._work,
            "move": self._move,
            "attack": self._attack,
            "attackMove": self._attack_move,
            "board": self._board,
            "unload": self._unload,
            "cast": self._cast,
        }

    def tick(self) -> list[tuple[Thing, Thing]]:
        """Advance, and return each attacker with its victim."""
        world = self.world
        world.tick += 1
        self._now = world.now
        self._steps, self._attacks, self._due = [], [], []
        for id in sorted(world.agenda.pop(world.tick, ())):
            thing = world.things.get(id)
            if thing and thing.wake == world.tick:
                self._conduct[thing.order](thing)
        for unit, step in self._steps:
            world.shift(unit, step.x, step.z)
        for building in self._due:
            self._produce(building)
        hits = self._deal_damage() if self._attacks else []
        if self._casts:
            hits += [
                (cast.caster, hurt) for cast in self._casts for hurt in take_effect(world, cast)
            ]
            self._casts = []
        for _, victim in hits:
            if victim.hp <= 0:
                world.remove(victim)
        while self._used_up:
            world.remove(self._used_up.pop())
        if self._ferrying:
            self._ferry()
        return hits

    def _deal_damage(self) -> list[tuple[Thing, Thing]]:
        world, hits = self.world, []
        for attacker, target in self._attacks:
            kind, bonus, boost = attacker.kind, world.bonus[attacker.type], attacker.boost
            force = world.factor(attacker, "damage")
            if boost and boost[1] > self._now:
                force *= boost[0]
            for victim in world.things_within(kind.splash, target) if kind.splash else (target,):
                if victim is attacker or not (factor := bonus.get(victim.type, 1.0)):
                    continue
                if victim is target or not world.view.eludes(attacker.team, victim):
                    hit = kind.damage * factor * force
                    hit = max(hit - victim.kind.armour, hit * LEAST_HIT)
                    victim.hp -= hit / world.factor(victim, "armour")
                    hits.append((attacker, victim))
        return hits

    def _ferry(self) -> None:
        world = self.world
        for unit in filter(world.holds, self._ferrying):
            if unit.order == "unload":
                if beach := world.ground.beside(unit):
                    world.disembark(unit, world.nearest(*unit.post, world.grid.plots(beach)))
            elif unit.order == "board":
                transport = world.things[unit.target or 0]
                if len(transport.cargo) < transport.kind.carries:
                    world.embark(unit, transport)
                    continue
            world.command(unit, "idle")
        self._ferrying = []

    def _spend(self, thing: Thing, seconds: float) -> None:
        # Carrying over the part of a tick that is left keeps speeds and rates of fire exact.
        ready, now = thing.ready, self._now
        thing.ready = ready = (ready if ready > now - TICK else now) + seconds
        self.world.wake(thing, ready)

    def _walk(self, unit: Thing, goal: Square) -> bool:
        """Take a step, unless it is as near as it can get."""
        kind, ground = unit.kind, self.world.ways[unit.moves]
        if not (isinstance(kind, Unit) and (step := ground.step(unit.x, unit.z, goal))):
            return False
        while step:
            if self.world.walls and self._is_held_up(unit, step):
                self._spend(unit, TICK)
                break
            self._steps.append((unit, step))
            self._spend(unit, step.length / kind.speed)
            # The quickest units have time for several steps in a tick.
            step = ground.step(step.x, step.z, goal) if unit.ready <= self._now else None
        return True

    def _is_held_up(self, unit: Thing, step: Step) -> bool:
        """Units share cells, so without this a whole army would pour through a gap at once."""
        walls, x, z = self.world.walls, step.x, step.z
        beside = map(walls.get, ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)))
        wall = next((w for w in beside if w and w.team != unit.team and w.progress == 1), None)
        if wall is None or unit.moves != "ground":
            return False
        if not (is_held := wall.ready > self._now):
            wall.ready = self._now + FILE_SECONDS
        return is_held

    def _reach(self, unit: Thing, goal: Square) -> bool:
        """Whether it stands beside the goal. If not, it walks on, or gives up."""
        if apart(unit.x, unit.z, goal) <= BESIDE:
            return True
        if not self._walk(unit, goal):
            self.world.command(unit, "idle")
        return False

    def _move(self, unit: Thing) -> None:
        if not self._walk(unit, Plot(*unit.post)):
            self.world.command(unit, "idle")

    def _attack_move(self, unit: Thing) -> None:
        if not self._fight(unit):
            self._move(unit)

    def _attack(self, unit: Thing) -> None:
        world = self.world
        target = world.things[unit.target or 0]
        close = apart(unit.x, unit.z, target) <= unit.kind.sight**2 and not target.kind.hidden
        seen = close or world.view.sees(unit.team, target)
        if not (seen and (self._strike(unit, target) or self._close_on(unit, target))):
            world.command(unit, "idle")

    def _board(self, unit: Thing) -> None:
        transport = self.world.things[unit.target or 0]
        if apart(unit.x, unit.z, transport) <= BESIDE:
            self._ferrying.append(unit)
        elif self._walk(unit, transport):
            return
        elif transport.order == "idle" or isinstance(transport.kind, Building):
            self.world.command(unit, "idle")
        else:
            self.world.wake(unit, self._now + WATCH)

    def _unload(self, transport: Thing) -> None:
        if not self._walk(transport, Plot(*transport.post)):
            self._ferrying.append(transport)

    def _cast(self, caster: Thing) -> None:
        world, ability = self.world, caster.kind.ability(caster.casting)
        target = world.things.get(caster.target or 0)
        aim: Square = target or Plot(*caster.post)
        if ability and (target is None or world.view.sees(caster.team, target)):
            if between(caster, aim) <= ability.range * ability.range:
                self._casts.append(Cast(caster, ability, aim))
                caster.cooling[ability.id] = self._now + ability.cooldown
            elif self._walk(caster, aim):
                return
        world.command(caster, "idle")

    def _stand(self, thing: Thing) -> None:
        if thing.rank == FIGHTER and thing.progress == 1:
            busy = self._fight(thing) or (
                thing.post != (thing.x, thing.z) and self._walk(thing, Plot(*thing.post))
            )
            if not busy:
                self.world.wake(thing, self._now + WATCH)
        elif thing.progress < 1:
            self._rise(thing)
            return
        elif thing.due is not None:
            self.world.wake(thing, thing.due)
        if thing.due is not None and thing.due <= self._now and not self.world.is_stopped(thing):
            self._due.append(thing)

    def _rise(self, site: Thing) -> None:
        """A site grows by itself for as long as the building that placed it keeps to it."""
        if (yard := self.world.things.get(site.pick or 0)) and yard.target == site.id:
            self._spend(site, SHIFT)
            if not self.world.is_stopped(yard):
                self._build(site)

    def _fight(self, thing: Thing) -> bool:
        """Strike or close on the best enemy in sight, if there is one."""
        world = self.world
        if thing.kind.needs and world.is_stopped(thing):
            return False
        enemy, stealth = world.things.get(thing.pick or 0), world.view.stealth
        if enemy and (enemy.aboard or (stealth and world.view.eludes(thing.team, enemy))):
            enemy = None
        if enemy and enemy.rank == FIGHTER and self._strike(thing, enemy):
            return True
        thing.pick = None
        if not thing.kind.damage or not (seen := world.sectors.hostiles_seen_by(thing)):
            return False
        if stealth:
            seen = [each for each in seen if not world.view.eludes(thing.team, each[1])]
        bonus, id = world.bonus[thing.type], thing.id
        options = [
            (other.rank, distance, other is not enemy, toss(world.seed, id, other.id), other.id)
            for distance, other in seen
            if bonus.get(other.type, 1)
        ]
        options.sort()
        for option in options:
            if option[0] == WALL and thing.order != "idle":
                break  # A march goes past walls.
            other = world.things[option[-1]]
            if self._strike(thing, other) or self._chase(thing, other):
                thing.pick = other.id
                return True
        return False

    def _chase(self, thing: Thing, enemy: Thing) -> bool:
        if thing.order == "idle" and apart(*thing.post, enemy) > thing.kind.sight**2:
            return False
        if isinstance(thing.kind, Building) or thing.aboard:
            return False
        gap = self.world.ways[thing.moves].gap(thing.x, thing.z, enemy)
        return gap * DIAGONAL <= thing.kind.range and self._close_on(thing, enemy)

    def _close_on(self, unit: Thing, enemy: Thing) -> bool:
        too_close = unit.kind.min_range and between(unit, enemy) < unit.kind.min_range**2
        return not too_close and self._walk(unit, enemy)

    def _strike(self, thing: Thing, enemy: Thing) -> bool:
        kind = thing.kind
        if not kind.min_range * kind.min_range <= between(thing, enemy) <= kind.range * kind.range:
            return False
        while thing.ready <= self._now:
            self._attacks.append((thing, enemy))
            self._spend(thing, kind.reload)
        return True

    def _gather(self, unit: Thing) -> None:
        world = self.world
        if unit.load:
            self._deliver(unit)
        elif (node := world.deposits.get(unit.target or 0)) is None:
            world.command(unit, "idle")
        elif not self._reach(unit, node):
            unit.due = None
        elif unit.due is None or unit.due > self._now:
            unit.due = unit.due or self._now + world.items[node.item].seconds
            world.wake(unit, unit.due)
        else:
            unit.load = min(world.items[node.item].load * world.factor(unit, "load"), node.amount)
            unit.due = None
            node.amount -= unit.load
            world.wake(unit, self._now)
            if node.amount <= 0:
                world.drain(node)

    def _deliver(self, unit: Thing) -> None:
        world = self.world
        # It keeps to one depot, or it could go to and fro between two that a rock hides.
        if (kept := world.things.get(unit.pick or 0)) and self._carry_to(unit, kept):
            return
        depots = sorted(
            (apart(unit.x, unit.z, building), building.id)
            for building in world.buildings[unit.seat].values()
            if isinstance(building.kind, Building)
            and unit.item in building.kind.accepts
            and building.progress == 1
        )
        if not any(self._carry_to(unit, world.things[id]) for _, id in depots):
            world.command(unit, "idle")

    def _carry_to(self, unit: Thing, depot: Thing) -> bool:
        """Drop the load or take a step with it, unless the depot cannot be reached."""
        world = self.world
        if apart(unit.x, unit.z, depot) <= BESIDE:
            world.players[unit.seat].stock[unit.item or ""] += unit.load
            unit.load, unit.pick = 0.0, None
            world.wake(unit, self._now)
        elif world.ways[unit.moves].gap(unit.x, unit.z, depot) <= 1:
            unit.pick = depot.id
            self._walk(unit, depot)
        else:
            return False
        return True

    def _work(self, unit: Thing) -> None:
        world = self.world
        building = world.things[unit.target or 0]
        if isinstance(unit.kind, Building):
            self._stand(unit)
        elif self._reach(unit, building):
            self._spend(unit, SHIFT)
            (self._build if unit.order == "build" else self._repair)(building)
            if unit.order == "repair" and building.hp == building.kind.hp:
                world.command(unit, "idle")

    def _repair(self, building: Thing) -> None:
        whole, share = building.kind.hp, SHIFT / max(building.kind.seconds, SHIFT)
        building.hp = min(building.hp + whole * share * REPAIR_PACE, whole)

    def _build(self, building: Thing) -> None:
        world = self.world
        whole, share = building.kind.hp, SHIFT / max(building.kind.seconds, SHIFT)
        if not building.progress:
            world.view.look_again()
        building.hp = min(round(building.hp + whole * share * (1 - SITE_HEALTH), 9), whole)
        building.progress += share
        if round(building.progress, 9) >= 1:
            building.hp = min(round(building.hp, 6), whole)
            crew = [u for u in world.owned[building.seat].values() if u.target == building.id]
            world.finish(building)
            self._used_up += [unit for unit in crew if unit.kind.consumed][:1]

    def _produce(self, maker: Thing) -> None:
        world, made = self.world, maker.queue[0]
        upgrades = made in world.kinds and world.kinds[made].upgrade_of in world.rules.lineage(
            maker.type
        )
        if made in world.technologies:
            world.players[maker.seat].researched.append(made)
        elif upgrades:
            world.upgrade(maker, made)
        elif door := world.exit(maker, world.kinds[made].moves):
            world.add(maker.seat, made, door.x, door.z)
        else:
            world.wake(maker, max(self._now + WATCH, maker.ready))
            return
        maker.queue, maker.due = maker.queue[1:], None
        self._used_up += [maker] * (maker.kind.consumed and not upgrades)
        start_next(world, maker)


def start_next(world: World, building: Thing) -> None:
    """Begin on the head of a building's queue, unless that is under way."""
    if building.queue and building.due is None:
        head = building.queue[0]
        building.due = world.now + (world.technologies.get(head) or world.kinds[head]).seconds
        world.wake(building, building.ready)
