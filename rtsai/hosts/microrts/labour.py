"""Carrying out the peaceful orders: gathering, building and training."""

from rtsai.hosts.microrts.grid import each
from rtsai.hosts.microrts.turn import Turn
from rtsai.hosts.microrts.world import Action, Unit, Verb

PATCH_STEPS = 2
"""Nodes this close to a gatherer's own serve as well, while that has no free side."""
NEXT_NODE_STEPS = 8
"""How far a gatherer looks for another node when its own is dry."""
BACKING_ODDS = 0.6
"""The chance that a unit which has stepped aside takes another step."""
LANE_STEPS = 3
"""An exit is a lane that others need if the way around it leads further than this."""
FEW_GATHERERS = 2
"""With fewer, or fewer than bases, a new worker steps out toward the nodes and not the enemy."""


def gather(turn: Turn, unit: Unit) -> Action | None:
    grid, nodes = turn.grid, turn.world.nodes
    beside = grid.spread(1 << unit.cell)
    if unit.carrying:
        if bases := turn.bases & beside:
            return Action(Verb.RETURN, next(each(bases)))
        return turn.step(unit, turn.way(unit, grid.spread(turn.bases)) or 0, unit.goal)
    if unit.goal not in nodes and not _next_node(turn, unit):
        stand_down(unit)
        return None
    patch = turn.nodes & grid.zone(unit.goal, PATCH_STEPS)
    if grid.zone(unit.goal, 1) & (turn.vacant | 1 << unit.cell) & ~turn.gaps:
        patch = 1 << unit.goal
    stands = grid.spread(patch) & grid.open
    stands = stands & ~turn.gaps or stands
    if stands >> unit.cell & 1:
        return _mine(turn, patch & beside)
    way = turn.way(unit, stands)
    if way is None and not _next_node(turn, unit, steps=-1):
        stand_down(unit)
    # Two that meet head on along a row of nodes would otherwise make way for each other for ever.
    if way == 0 and unit.shoved > turn.now and turn.nodes & beside:
        return _mine(turn, turn.nodes & beside)
    return turn.step(unit, way or 0, unit.goal)


def _mine(turn: Turn, cells: int) -> Action | None:
    """Take a load from the richest of these nodes, unless others are already taking the last."""
    nodes = turn.world.nodes
    cell = max(each(cells), key=lambda cell: nodes[cell].amount)
    mining = Action(Verb.HARVEST, cell)
    taken = sum(other.action == mining for other in turn.own.values())
    taken += sum(action == mining for _, action in turn.chosen)
    return mining if nodes[cell].amount > taken else None


def _next_node(turn: Turn, unit: Unit, steps: int = NEXT_NODE_STEPS) -> bool:
    grid = turn.grid
    sides, _ = grid.flood(1 << unit.cell, grid.open, grid.spread(turn.nodes), steps)
    if sides:
        unit.goal = next(each(grid.spread(sides) & turn.nodes))
        unit.target = turn.world.nodes[unit.goal].id
    return bool(sides)


def build(turn: Turn, unit: Unit) -> Action | None:
    grid, site = turn.grid, 1 << unit.goal
    if not unit.owes or not site & grid.open:
        stand_down(unit)
        return None
    sides = grid.spread(site) ^ site
    if sides >> unit.cell & 1:
        return Action(Verb.PRODUCE, unit.goal, unit.owes) if site & turn.vacant else None
    way = turn.way(unit, sides)
    if way is None:
        stand_down(unit)
    return turn.step(unit, way or 0, unit.goal)


def train(turn: Turn, building: Unit) -> Action | None:
    """The exit is shut for the whole of the training, so it is chosen with care."""
    grid = turn.grid
    exits = grid.spread(1 << building.cell) & turn.vacant
    for unit in turn.own.values():
        if unit.owes and unit.kind.step:
            exits &= ~(1 << unit.goal)
    if not exits:
        return None
    gatherers = sum(unit.order == "gather" for unit in turn.own.values())
    worker = building.owes is not None and building.owes.role == "worker"
    to_nodes = worker and gatherers < max(turn.bases.bit_count(), FEW_GATHERERS)
    lanes = sum(1 << cell for cell in each(exits) if grid.plugs(cell, grid.open, LANE_STEPS))
    exits = exits & ~lanes or exits
    if not worker:
        exits = exits & ~grid.spread(turn.nodes | turn.bases) or exits
    heading = turn.nodes if to_nodes else turn.armed | turn.enemy_buildings
    best, _ = grid.flood(heading, grid.open | heading, exits)
    if not best:
        best, _ = grid.flood(heading, grid.all, exits)
    return Action(Verb.PRODUCE, turn.world.dice.choice(list(each(best or exits))), building.owes)


def make_room(turn: Turn, unit: Unit) -> Action | None:
    """Step off a cell that others need."""
    if not turn.keep_clear >> unit.cell & 1:
        return None
    room = turn.vacant & ~turn.keep_clear
    return turn.step(unit, turn.way(unit, room, NEXT_NODE_STEPS) or 0, unit.cell)


def give_way(turn: Turn, unit: Unit) -> Action | None:
    """Step aside for a friend, or pass the request on to those who hem this unit in."""
    beside = turn.grid.zone(unit.cell, 1) & ~(1 << unit.shoved_from | 1 << unit.cell)
    free = beside & turn.vacant
    if not free:
        unit.backing = False
        turn.shove(unit, beside)
        return None
    # One step does not clear a lane, and units that back off by equal lengths meet again.
    unit.shoved, unit.shoved_from = 0, unit.cell
    unit.backing = turn.world.dice.random() < BACKING_ODDS
    return Action(Verb.MOVE, turn.world.dice.choice(list(each(free & ~turn.keep_clear or free))))


def stand_down(unit: Unit) -> None:
    unit.order, unit.target, unit.owes = "idle", None, None
