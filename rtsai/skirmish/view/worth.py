"""What it gains to destroy an enemy's building beyond its price, and which wall is in the way."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import inf

from rtsai.core.geometry import Spot, distance
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.sight import Enemy, View

LOST_SECONDS = 60
"""How long an income is taken to be lost with its building."""
MOST_WALLS = 4
"""For how many pieces of wall the way is measured."""


def stakes(rules: Rules, view: View) -> dict[int, float]:
    """By id: a minute of a building's income, and the price of all that would stop without it."""
    found: dict[int, float] = {}
    for rival in view.rivals if rules.capacities or rules.earners else ():
        theirs = [enemy for enemy in view.known if enemy.faction == rival.id]
        counts, by_type = Counter(enemy.type for enemy in theirs), dict[str, float]()
        for kind in (rules.types[id] for id in counts if id in rules.buildings):
            short = {n for n, gift in kind.gives.items() if 0 <= rules.spare(counts, n) < gift}
            stopped = (id for id in counts if not short.isdisjoint(rules.types[id].needs))
            by_type[kind.id] = sum(rules.price(id) * counts[id] for id in stopped)
            by_type[kind.id] += LOST_SECONDS * sum(kind.income.values()) * (not kind.makes)
        found |= {enemy.id: by_type[enemy.type] for enemy in theirs if by_type.get(enemy.type)}
    return found


@lru_cache(8)
def decoys(rules: Rules) -> frozenset[str]:
    """The walls, and the other buildings that do nothing for their owner but stand in the way."""
    kinds = rules.catalogue.types
    needed = {id for kind in kinds for id in (*kind.requires, kind.upgrade_of)}
    needed.update(rules.all_named(id for kind in kinds for id in kind.requires))

    def is_of_use(kind: EntityType) -> bool:
        works = kind.makes, kind.accepts, kind.provides, kind.yields, kind.gives, kind.income
        return any((*works, kind.dps, kind.abilities, kind.carries, kind.detects))

    idle = (kind.id for kind in kinds if kind.id not in needed and not is_of_use(kind))
    return rules.walls | rules.buildings.intersection(idle)


def wall_in_the_way(
    rules: Rules, view: View, ground: Ground, units: Sequence[Entity], start: Spot, goal: Spot
) -> Enemy | None:
    """The piece to break, if there is no way round or if that would take longer."""
    walls = [enemy for enemy in view.known if enemy.type in decoys(rules)]
    walkers = [unit for unit in units if rules.types[unit.type].moves == "ground"]
    if not (walls and walkers):
        return None
    speed, way_round = min(rules.types[u.type].speed for u in walkers), ground.walk(start, goal)
    best, least = None, inf if way_round is None else way_round - rules.near / 2
    walls.sort(key=lambda wall: 1.1 * distance(start, wall) + distance(wall, goal))
    for wall in walls[:MOST_WALLS]:
        dps = sum(rules.damage(unit.type, wall.type) for unit in walkers)
        delay = speed * rules.types[wall.type].hp * wall.health / dps if dps else inf
        if distance(start, wall) + delay + distance(wall, goal) >= least:
            continue
        there, on = ground.walk(start, wall), ground.walk(wall, goal)
        if on is None:  # There may be another wall behind it.
            on = distance(wall, goal) + rules.near if way_round is None else inf
        if there is not None and there + delay + on < least:
            best, least = wall, there + delay + on
    return best
