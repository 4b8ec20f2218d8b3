"""Who gathers what in one think, and where another gatherer would do most good."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import filterfalse
from math import inf

from attrs import Factory, define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import distance, nearest
from rtsai.core.lazy import lazy
from rtsai.skirmish.command.roster import Roster
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.danger import Danger, Threat
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.sight import View

MOST_PATHS = 3
TRIPS = 4
"""A haul counts this many times as much as the walk to a node, for a plan with drop sites."""


@define(slots=False)
class Harvest:
    _rules: Rules
    _view: View
    _ground: Ground
    _state: FactionState
    _roster: Roster
    _danger: Danger
    _wary: bool
    """Whether gatherers keep from a dangerous way even before any has died on it."""
    shares: Mapping[str, float]
    per_node: int | None
    minds_hauls: bool
    filters: list[Callable[[ResourceNode], bool]] = Factory(list)
    """A node is used only if it passes each of these."""
    _hauls: dict[int, float] = Factory(dict)
    _blockers: dict[object, Threat | None] = Factory(dict)

    @lazy
    def hands(self) -> list[Entity]:
        return self._roster.hands()

    @lazy
    def gatherers(self) -> list[Entity]:
        return [unit for unit in self._view.units if unit.order == "gather"]

    @lazy
    def staff(self) -> Counter[str | None]:
        """The gatherers of each item."""
        return Counter([unit.item for unit in self.gatherers])

    @lazy
    def crews(self) -> Counter[int | None]:
        """The gatherers at each node."""
        return Counter([unit.target for unit in self.gatherers])

    @lazy
    def nodes(self) -> dict[str, list[ResourceNode]]:
        """The nodes that the plan would use, by item."""
        nodes: dict[str, list[ResourceNode]] = {item: [] for item in self._rules.items}
        usable: Iterable[ResourceNode] = self._view.nodes
        for passes in [*self.filters, self._is_served] if self._ground.chart else self.filters:
            usable = filter(passes, usable)
        for node in usable:
            nodes.setdefault(node.item, []).append(node)
        types = self._rules.types
        accepted = {
            item for building in self._view.finished for item in types[building.type].accepts
        }
        for item in nodes.keys() - accepted:  # A load could not be delivered.
            if any(item in kind.accepts for kind in types.values()):
                nodes[item] = []
        return nodes

    def _is_served(self, node: ResourceNode) -> bool:
        """Whether a load can be carried from it to a drop site without crossing water."""
        chart, sites = self._ground.chart, self._drop_sites.get(node.item, ())
        return (
            not chart or not sites or any(chart.joins("ground", node, b, half) for b, half in sites)
        )

    @lazy
    def knows_of_danger(self) -> bool:
        return bool(self._danger.killers or (self._wary and self._danger.threats))

    def blocker(self, node: ResourceNode) -> Threat | None:
        """What makes it dangerous. This costs more than a filter, so few nodes are asked about."""
        rules, view, square = self._rules, self._view, self._rules.near / 4
        if not (self.knows_of_danger and rules.workers):
            return None
        if (key := (node.item, node.x // square, node.z // square)) not in self._blockers:
            sites = (b for b in view.finished if node.item in rules.types[b.type].accepts)
            home = nearest(sites, node) or view.base
            gatherers = (id for id in rules.workers if node.item in rules.types[id].gathers)
            far, type = distance(home, node) > rules.near, next(gatherers, rules.workers[0])
            feared = self._danger.blocker(home, node, type) if far and self._wary else None
            self._blockers[key] = feared or self._danger.killer_along(home, node)
        return self._blockers[key]

    def wanting(self, item: str) -> float:
        """How many gatherers the item is under its share."""
        return self.shares.get(item, 0) * len(self.hands) - self.staff[item]

    def by_need(self) -> list[str]:
        """The items: those under their share, furthest first, and then in the plan's order.

        What soldiers can gather comes after what only workers can.
        """

        def rank(item: str) -> tuple[bool, float]:
            under = max(round(self.wanting(item), 6), 0)
            return not under or item in self._roster.soldiers_gather, -under

        items = dict.fromkeys([*self.shares, *self._rules.items])
        return sorted(items, key=rank)

    def haul(self, node: ResourceNode) -> float:
        """How far it is to the edge of a drop site, counting those still being built."""
        if node.id not in self._hauls:
            sites = self._drop_sites.get(node.item, ())
            self._hauls[node.id] = min((distance(node, b) - half for b, half in sites), default=inf)
        return self._hauls[node.id]

    @lazy
    def _drop_sites(self) -> dict[str, list[tuple[Entity, float]]]:
        sites: dict[str, list[tuple[Entity, float]]] = {}
        for building in self._view.buildings:
            kind = self._rules.types[building.type]
            for item in kind.accepts:
                sites.setdefault(item, []).append((building, kind.size / 2))
        return sites

    def places(self, node: ResourceNode) -> float:
        return min(inf if node.slots is None else node.slots, self.per_node or inf)

    def may_gather(self, unit: Entity, item: str) -> bool:
        kind = self._rules.types[unit.type]
        return item in kind.gathers and (
            kind.role == "worker" or item in self._roster.soldiers_gather
        )

    def node_for(self, unit: Entity, items: Iterable[str]) -> ResourceNode | None:
        """The best node with room, of the first of these items that has one."""
        crews, state = self.crews, self._state
        rooms = (
            [node for node in self.nodes[item] if crews[node.id] < self.places(node)]
            for item in items
            if self.may_gather(unit, item)
        )
        failed: list[ResourceNode] = []
        for nodes in filter(None, rooms):
            nodes.sort(key=lambda node: self._effort(unit, node))
            for node in filterfalse(self.blocker, self._within_reach(unit, nodes)):
                if not state.avoids("node", node):
                    return node
                failed.append(node)
        # A host may have dropped the orders, so one that there is a way to is tried again.
        return next(
            (n for n in failed[:MOST_PATHS] if self._ground.walk(unit, n) is not None), None
        )

    def _within_reach(self, unit: Entity, nodes: list[ResourceNode]) -> list[ResourceNode]:
        """Those that it can get to by itself, and then those to which it can be carried."""
        ground = self._ground
        if ground.chart is None:
            return nodes
        near = [node for node in nodes if ground.can_reach(unit, node, node.size)]
        return near + [node for node in nodes if ground.is_carried(unit, node)]

    def _effort(self, unit: Entity, node: ResourceNode) -> float:
        hauled = self.minds_hauls and node.item in self._drop_sites
        return distance(unit, node) + (TRIPS * self.haul(node) if hauled else 0)

    def book(self, unit: Entity, node: ResourceNode) -> None:
        """Count a unit that has just been sent to a node."""
        if unit.order == "gather":
            self.staff[unit.item] -= 1
            self.crews[unit.target] -= 1
        self.staff[node.item] += 1
        self.crews[node.id] += 1


HARVEST = Key[Harvest]("harvest")
