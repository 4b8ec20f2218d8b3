"""From standing orders to this cycle's actions. The engine knows only single steps and blows."""

from rtsai.hosts.microrts import labour
from rtsai.hosts.microrts.fighting import CONTACT_STEPS, Contact, strike
from rtsai.hosts.microrts.turn import Turn
from rtsai.hosts.microrts.world import Action, Unit, World

REST_CYCLES = 4
"""How long a unit that can do nothing waits before it looks again, unless something stirs."""
GIVE_UP_CYCLES = 40
"""A unit held up for this long close to its goal has arrived."""
ARRIVED_STEPS = 3
SIGHT_STEPS = 5
"""How far a unit on an attack-move walks to bring an enemy in range."""
GUARD_STEPS = 2
"""The same for an idle unit."""
AT_HAND_STEPS = 2
"""A building this close comes before an armed enemy that is further off."""


def actions(world: World, player: int) -> list[tuple[Unit, Action]]:
    turn, zone = None, world.grid.zone
    ours, theirs = world.stirred[player], world.stirred[1 - player]
    for unit in world.units[player].values():
        if unit.action or not (unit.kind.step or unit.owes):
            continue
        if world.time < unit.wake and not (
            theirs & zone(unit.cell, CONTACT_STEPS) or ours & zone(unit.cell, 1)
        ):
            continue
        turn = turn or Turn(world, player)
        unit.wake = world.time + (REST_CYCLES if unit.kind.step else 1)
        action = _act(turn, unit) if unit.kind.step else labour.train(turn, unit)
        if action:
            turn.commit(unit, action)
            unit.stalled = 0
        else:
            unit.stalled = world.time - unit.free_at
    return turn.chosen if turn else []


def _act(turn: Turn, unit: Unit) -> Action | None:
    if unit.order == "move":
        return _walk(turn, unit)[0]
    contact = turn.armed & turn.grid.zone(unit.cell, CONTACT_STEPS)
    if contact and (blow := strike(turn, unit, armed=True)):
        return blow
    way = 0
    if unit.order == "gather":
        planned = labour.gather(turn, unit)
    elif unit.order == "build":
        planned = labour.build(turn, unit)
    elif unit.order == "attack":
        planned, way = _chase(turn, unit)
    elif unit.order == "attackMove":
        planned, way = _engage(turn, unit, SIGHT_STEPS) or _walk(turn, unit)
    else:
        planned, way = _engage(turn, unit, GUARD_STEPS) or (labour.make_room(turn, unit), 0)
    unit.backing &= not contact
    if unit.backing or (not planned and unit.shoved > turn.now):
        planned = labour.give_way(turn, unit)
    return Contact(turn, unit).choose(planned, way) if contact else planned


Intent = tuple[Action | None, int]
"""What a unit would do if nothing threatened it, and all the steps that would serve as well."""


def _engage(turn: Turn, unit: Unit, steps: int) -> Intent | None:
    """Go for an enemy within so many steps: one close at hand, and an armed one, first."""
    grid, weapon = turn.grid, unit.kind.range
    if turn.enemy_buildings & grid.reach(unit.cell, weapon)[0]:
        return strike(turn, unit, armed=False), 0
    for limit in sorted({min(AT_HAND_STEPS, steps), steps}):
        zone = grid.zone(unit.cell, limit + weapon + 1)
        for enemies in filter(None, (turn.armed & zone, turn.enemy_buildings & zone)):
            way = turn.way(unit, grid.in_range(enemies, weapon), limit)
            if way is not None:
                if not way and (blow := strike(turn, unit, armed=False)):
                    return blow, 0
                return turn.step(unit, way, enemies.bit_length() - 1), way
    return None


def _chase(turn: Turn, unit: Unit) -> Intent:
    prey = turn.enemies.get(unit.target or 0)
    way = turn.way(unit, turn.grid.in_range(1 << prey.dest, unit.kind.range)) if prey else None
    if prey is None or way is None:
        labour.stand_down(unit)
        return None, 0
    if not way and not prey.kind.step and (blow := strike(turn, unit, armed=False)):
        return blow, 0
    return turn.step(unit, way, prey.dest), way


def _walk(turn: Turn, unit: Unit) -> Intent:
    """Head for the goal, or for the nearest ground to it that the unit can get to."""
    grid = turn.grid
    goal = 1 << unit.goal
    way = turn.way(unit, goal if goal & grid.open else grid.spread(goal))
    if way is None:
        ground = grid.region(1 << unit.cell, grid.open)
        nearest, _ = grid.flood(goal, grid.all, ground & ~turn.keep_clear or ground)
        unit.goal = unit.cell if nearest >> unit.cell & 1 else nearest.bit_length() - 1
        return None, 0
    left = grid.distance(unit.cell, unit.goal)
    there = left <= (0 if goal & turn.vacant else 1)
    if there or (
        left <= ARRIVED_STEPS and (not goal & turn.vacant or unit.stalled > GIVE_UP_CYCLES)
    ):
        labour.stand_down(unit)
        return None, 0
    return turn.step(unit, way, unit.goal), way
