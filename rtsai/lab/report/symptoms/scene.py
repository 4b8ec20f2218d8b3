"""One frame of a match with nothing hidden, and the questions that the signs ask of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from math import inf

from attrs import define

from rtsai.core.geometry import Spot, distance, nearest, nearest_first, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Faction, Hit, Host, ResourceNode
from rtsai.skirmish.view.fights import outcome_in_the_open, tally
from rtsai.skirmish.view.grid import Grid
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.sight import View

MOST_PATHS = 6
"""How many places one question tries to find a way to."""


@define(slots=False)
class Scene:
    host: Host
    rules: Rules
    at: float
    factions: Sequence[Faction]
    things: Mapping[int, Entity]
    before: Mapping[int, Entity]
    """The things of the frame before."""
    hits: Sequence[Hit]
    orders: Mapping[str, Sequence[tuple[str, int]]]
    """By faction, the kind and the receiver of each order that a plan has given since then."""

    @lazy
    def dead(self) -> list[Entity]:
        victims = dict.fromkeys(hit.target for hit in self.hits)
        return [self.before[id] for id in victims if id in self.before and id not in self.things]

    @lazy
    def attackers(self) -> set[int | None]:
        return {hit.attacker for hit in self.hits}


class Outlook:
    """A scene as it concerns one faction."""

    def __init__(self, scene: Scene, faction: Faction, earlier: "Outlook | None") -> None:
        self.scene, self.faction, self.rules, self.at = scene, faction, scene.rules, scene.at
        self.near = scene.rules.near
        self.team = {each.id for each in scene.factions if each.team == faction.team}
        self.own = [thing for thing in scene.things.values() if thing.faction == faction.id]
        self.last_blow: float = earlier.last_blow if earlier else -inf
        """When an enemy was last hit."""
        self.last_raid: float = earlier.last_raid if earlier else -inf
        """When one of its buildings or workers was last hit."""
        if self.blows_dealt:
            self.last_blow = self.at
        if any(hit.type not in self.rules.soldiers for hit in self.blows_taken):
            self.last_raid = self.at

    @lazy
    def buildings(self) -> list[Entity]:
        """Those that are finished."""
        return [e for e in self.own if e.type in self.rules.buildings and e.progress >= 1]

    @lazy
    def workers(self) -> list[Entity]:
        return [unit for unit in self.own if unit.type in self.rules.workers]

    @lazy
    def fighters(self) -> list[Entity]:
        return [unit for unit in self.own if unit.type in self.rules.fighters]

    @lazy
    def foes(self) -> list[Entity]:
        things = self.scene.things.values()
        return [e for e in things if e.faction not in self.team and e.aboard is None]

    @lazy
    def foe_grid(self) -> Grid[Entity]:
        return Grid(self.foes, self.near)

    @lazy
    def threats(self) -> list[Entity]:
        """The enemies' soldiers and towers."""
        armed = self.rules.combatants.difference(self.rules.workers)
        return [foe for foe in self.foes if foe.type in armed and foe.progress >= 1]

    @lazy
    def blows_taken(self) -> list[Hit]:
        return [hit for hit in self.scene.hits if hit.faction == self.faction.id]

    @lazy
    def blows_dealt(self) -> list[Hit]:
        """On its enemies, by whomever."""
        return [hit for hit in self.scene.hits if hit.faction not in self.team]

    @lazy
    def view(self) -> View:
        return View(self.scene.host, self.rules, self.faction, self.at, lambda _: None)

    @lazy
    def ground(self) -> Ground:
        ground, types = Ground(self.scene.host, self.rules, self.view), self.rules.types
        ground.transports = [types[id] for id in sorted(self.view.done) if types[id].carries]
        return ground

    def odds(self, ours: Iterable[Entity], theirs: Iterable[Entity]) -> float:
        return outcome_in_the_open(self.rules, tally(ours), tally(theirs)).odds

    def price(self, things: Iterable[Entity]) -> float:
        return sum(self.rules.price(thing.type) for thing in things)

    def is_fighting(self, unit: Entity) -> bool:
        """A victim may not know who hit it, so any blow within the unit's reach counts."""
        span = self.rules.span
        return unit.id in self.scene.attackers or any(
            hit.attacker is None
            and distance(unit, hit) <= span(unit.type, hit.type) + self.near / 5
            for hit in self.blows_dealt
        )

    def can_get_at(self, unit: Entity, foe: Entity) -> bool:
        rules = self.rules
        return bool(rules.damage(unit.type, foe.type)) and self.ground.gets_to(
            unit, foe, rules.span(unit.type, foe.type)
        )

    def can_attack(self, units: Iterable[Entity], foes: Sequence[Entity]) -> bool:
        """Whether one of the units could get at one of the foes."""
        samples = {unit.type: unit for unit in units}.values()
        return any(
            self.can_get_at(unit, foe)
            for unit in samples
            for foe in nearest_first(foes, unit)[:MOST_PATHS]
        )

    def is_safe(self, start: Spot, goal: Spot) -> bool:
        """Whether a worker could walk straight there, out of reach of soldiers and towers."""
        dx, dz = goal.x - start.x, goal.z - start.z
        for foe in self.threats:
            along = ((foe.x - start.x) * dx + (foe.z - start.z) * dz) / (dx * dx + dz * dz or 1)
            share, reach = min(max(along, 0), 1), self.rules.reach(foe.type) + self.near / 4
            gap = abs(complex(start.x + share * dx - foe.x, start.z + share * dz - foe.z))
            if gap <= reach:
                return False
            if gap <= self.near and self.can_get_at(foe, nearest(self.own, foe) or foe):
                return False
        return True

    def open_nodes(self, worker: Entity, item: str | None = None) -> list[ResourceNode]:
        """Some at which this worker could gather in safety, and from which it could deliver."""
        types, crews = self.rules.types, Counter(u.target for u in self.own if u is not worker)
        accepted = {each for building in self.buildings for each in types[building.type].accepts}
        if not any(kind.accepts for kind in types.values()):
            accepted = set(self.rules.items)
        items = accepted.intersection(types[worker.type].gathers, [item] if item else accepted)
        nodes = (
            node
            for node in self.view.nodes
            if node.item in items and (node.slots is None or crews[node.id] < node.slots)
            if not self.view.left_to_an_ally(node)
        )
        return [
            node
            for node in nearest_first(nodes, worker)[:MOST_PATHS]
            if self.is_safe(worker, node) and self.is_safe(self.view.base, node)
            if self.ground.walk(worker, node) is not None
            if self.ground.walk(self.view.base, node) is not None
        ]

    def is_at_home(self, spot: Spot) -> bool:
        return bool(within(self.buildings, self.near, spot))
