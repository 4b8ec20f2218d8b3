"""Keeping gatherers out of danger."""

from rtsai.core.geometry import distance, nearest, point
from rtsai.skirmish.host.services import ResourceNode
from rtsai.skirmish.keys import DANGER, HARVEST, ORDERS, ROSTER, RULES, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.view.danger import Threat


class AvoidTowers(PlanLeaf):
    """Keeps gatherers from the nodes that a known enemy building shoots at."""

    rules = RULES.read()
    view = VIEW.read()
    harvest = HARVEST.write()

    def act(self) -> bool:
        rules = self.rules
        towers = [
            (enemy, kind.size / 2 + kind.range + rules.near / 4)
            for enemy in self.view.known
            if enemy.type in rules.buildings and (kind := rules.types[enemy.type]).dps
        ]
        if not towers:
            return self.fail("no enemy tower is known")
        self.harvest.filters.append(lambda n: all(distance(n, at) > reach for at, reach in towers))
        return self.succeed("{} known", len(towers))


class AvoidDanger(PlanLeaf):
    """Keeps gatherers from distant nodes to which the way is dangerous, and notes a roadblock."""

    rules = RULES.read()
    view = VIEW.read()
    danger = DANGER.read()
    state = STATE.write()
    harvest = HARVEST.write()

    def act(self) -> bool:
        harvest, state = self.harvest, self.state
        state.roadblock = None
        if not (self.danger.threats and self.rules.workers):
            return self.fail("no danger is known")
        blockers: dict[tuple[str, float, float], Threat | None] = {}
        square = self.rules.near / 4

        def blocker(node: ResourceNode) -> Threat | None:
            if (key := (node.item, node.x // square, node.z // square)) not in blockers:
                blockers[key] = self._blocker(node)
            return blockers[key]

        harvest.is_safe = lambda node: blocker(node) is None
        for item in (item for item in harvest.shares if not harvest.staff[item]):
            nodes = harvest.nodes[item]
            if all(map(blocker, nodes)) and (node := nearest(nodes, self.view.base)):
                state.roadblock = point(blocker(node) or node)
                return self.succeed("no safe way leads to {}", item)
        return self.succeed("{} threats are known", len(self.danger.threats))

    def _blocker(self, node: ResourceNode) -> Threat | None:
        view, rules = self.view, self.rules
        sites = (b for b in view.finished if node.item in rules.types[b.type].accepts)
        home = nearest(sites, node) or view.base
        if distance(home, node) <= rules.near:
            return None
        gatherers = (id for id in rules.workers if node.item in rules.types[id].gathers)
        return self.danger.blocker(home, node, next(gatherers, rules.workers[0]))


class Evacuate(PlanLeaf):
    """Takes gatherers off the nodes that have become dangerous."""

    view = VIEW.read()
    danger = DANGER.read()
    roster = ROSTER.read()
    harvest = HARVEST.write()
    orders = ORDERS.write()

    def act(self) -> bool:
        harvest = self.harvest
        worked = self.view.nodes if self.danger.threats and harvest.gatherers else ()
        unsafe = {n.id for n in worked if harvest.crews.get(n.id) and not harvest.is_safe(n)}
        units = unsafe and [u for u in self.roster.free(harvest.gatherers) if u.target in unsafe]
        if not units:
            return self.fail("no gatherer is in danger")
        for unit in units:
            if node := harvest.node_for(unit, harvest.by_need()):
                self.orders.gather([unit], node.id)
                harvest.book(unit, node)
            else:
                self.orders.move([unit], self.view.base, standby=True)
        return self.succeed("{} called away", len(units))
