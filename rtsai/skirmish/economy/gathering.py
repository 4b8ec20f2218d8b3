"""Sending workers to nodes."""

from collections.abc import Mapping

from rtsai.core.geometry import distance, nearest, nearest_first, point
from rtsai.skirmish.economy.harvest import Harvest
from rtsai.skirmish.keys import HARVEST, LEDGER, ORDERS, ROSTER, RULES, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Farms

BACK_OFF_SECONDS = 5
"""The pause after a search has found no node that anyone can get to."""
MOVE_SECONDS = 4
"""The pause after busy gatherers have been moved, for the stock to show the effect."""
HANDS_PER_MOVE = 15
"""One more gatherer is moved at a time for each this many."""
BREACH_SECONDS = 4
"""The pause between two looks for an enemy that is walled off."""


class ShareWork(PlanLeaf):
    """Starts the harvest of this think from the plan's shares."""

    rules = RULES.read()
    view = VIEW.read()
    state = STATE.read()
    roster = ROSTER.read()
    orders = ORDERS.read()
    harvest = HARVEST.write()

    def __init__(self, shares: Mapping[str, float], per_node: int | None) -> None:
        super().__init__(", ".join(f"{share:.0%} {item}" for item, share in shares.items()))
        self.shares, self.per_node = shares, per_node

    def act(self) -> bool:
        view = self.view
        self.harvest = harvest = Harvest(self.rules, view, self.state, self.roster)
        harvest.shares, harvest.per_node = self.shares, self.per_node
        harvest.passages = self.orders.passages
        for unit, sent_to in self.orders.sent_to_gather.items():  # By a game's own node.
            node = next((node for node in view.nodes if node.id == sent_to), None)
            if node and unit in view.by_id:
                harvest.book(view.by_id[unit], node)
        return self.succeed("{} hands", len(harvest.hands))


class PreferFarms(PlanLeaf):
    """Leaves out the wild nodes of the farms' item that lie far from a drop site."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.read()
    harvest = HARVEST.write()

    def __init__(self, settings: Farms) -> None:
        super().__init__(f"beyond {settings.within:g}")
        self.settings = settings

    def act(self) -> bool:
        harvest = self.harvest
        crop = self.ledger.best_of(self.rules.farms(self.settings.type)).yields
        own, within = {building.id for building in self.view.buildings}, self.settings.within
        harvest.filters.append(lambda n: n.item != crop or n.id in own or harvest.haul(n) <= within)
        return self.succeed("distant wild {} is left alone", crop)


class PreferShortHauls(PlanLeaf):
    """Has a gatherer weigh the way from a node to a drop site, and not only its own walk."""

    harvest = HARVEST.write()

    def act(self) -> bool:
        self.harvest.minds_hauls = True
        return self.succeed("nodes near a drop site come first")


class Gather(PlanLeaf):
    """Sends each idle worker to the nearest node of the item furthest under its share."""

    view = VIEW.read()
    roster = ROSTER.read()
    harvest = HARVEST.write()
    state = STATE.write()
    orders = ORDERS.write()

    def act(self) -> bool:
        harvest, state, now = self.harvest, self.state, self.view.now
        earlier, state.sent_to_gather = state.sent_to_gather, {}
        idle = [unit for unit in self.roster.free(harvest.hands) if unit.order != "gather"]
        if not idle:
            return self.fail("no worker is idle")
        # Workers who are idle again straight away could not get to their node.
        for place in dict.fromkeys(earlier[unit.id] for unit in idle if unit.id in earlier):
            state.note_setback("node", place, 0, now)
        if "nodes" not in state.pauses:
            for unit in idle:
                if node := harvest.node_for(unit, harvest.by_need()):
                    self.orders.gather([unit], node.id)
                    harvest.book(unit, node)
                    state.sent_to_gather[unit.id] = point(node)
        if all(state.avoids("node", place) for place in state.sent_to_gather.values()):
            state.pauses.setdefault("nodes", now + BACK_OFF_SECONDS)
        if state.sent_to_gather:
            return self.succeed("{} sent to gather", len(state.sent_to_gather))
        return self.fail("{} idle, but no node is left that has room", len(idle))


class Breach(PlanLeaf):
    """Keeps a gatherer at the node that lies most in the way to an enemy it cannot walk to."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    harvest = HARVEST.write()
    state = STATE.write()
    orders = ORDERS.write()

    def act(self) -> bool:
        view, harvest, base = self.view, self.harvest, self.view.base
        if "breach" in self.state.pauses:
            return self.fail("it looks once in {} s", BREACH_SECONDS)
        self.state.pauses["breach"] = view.now + BREACH_SECONDS
        buildings = [enemy for enemy in view.known if enemy.type in self.rules.buildings]
        enemies = nearest_first(buildings or view.known, base)
        enemy = next((enemy for enemy in enemies if view.walk(base, enemy) is None), None)
        if enemy is None:
            return self.fail("no enemy is walled off")
        nodes = sorted(view.nodes, key=lambda node: distance(base, node) + distance(node, enemy))
        node = next((node for node in nodes if view.walk(base, node) is not None), None)
        if node is None or harvest.crews[node.id]:
            return self.fail("a gatherer is at it" if node else "no node is in the way")
        for unit in nearest_first(self.roster.free(harvest.hands), node):
            if harvest.may_gather(unit, node.item) and view.walk(unit, node) is not None:
                self.orders.gather([unit], node.id)
                harvest.book(unit, node)
                return self.succeed("clearing {} at {:.0f}, {:.0f}", node.item, node.x, node.z)
        return self.fail("no gatherer is free")


class TiltShares(PlanLeaf):
    """Gives an item less of the workers the more of it lies unspent."""

    rules = RULES.read()
    ledger = LEDGER.read()
    state = STATE.read()
    harvest = HARVEST.write()

    def __init__(self, pile: float) -> None:
        super().__init__(f"halved at {pile:g}")
        self.pile = pile

    def act(self) -> bool:
        spare, pile = dict(self.ledger.stock), self.pile
        for project in self.state.projects:
            if project.short_since is not None and not project.placement:
                for item, cost in self.rules.types[project.type].cost.items():
                    spare[item] = spare.get(item, 0) - cost
        weights = {
            item: share / (1 + (max(spare.get(item, 0), 0) / pile) ** 2)
            for item, share in self.harvest.shares.items()
        }
        total = sum(weights.values())
        self.harvest.shares = shares = {item: weight / total for item, weight in weights.items()}
        template = ", ".join(["{} {:.0%}"] * len(shares))
        return self.succeed(template, *(part for pair in shares.items() for part in pair))


class MoveBusyWorkers(PlanLeaf):
    """Moves gatherers from the item most over its share to one that is under."""

    view = VIEW.read()
    roster = ROSTER.read()
    harvest = HARVEST.write()
    state = STATE.write()
    orders = ORDERS.write()

    def act(self) -> bool:
        if "move" in self.state.pauses:
            return self.fail("waiting for the last move to tell")
        moved = 0
        while moved <= len(self.harvest.hands) // HANDS_PER_MOVE and self._move_one():
            moved += 1
        self.state.pauses["move"] = self.view.now + MOVE_SECONDS
        return self.succeed("{} moved", moved) if moved else self.fail("the shares are met")

    def _move_one(self) -> bool:
        harvest = self.harvest
        items = sorted(harvest.by_need(), key=harvest.wanting)
        for poor in reversed(items):
            for rich in items:
                # A move has to leave both nearer to their shares, or it would only be undone.
                if harvest.wanting(poor) < 0.75 or harvest.wanting(rich) > -0.75:
                    break
                able = [
                    unit
                    for unit in self.roster.free(harvest.gatherers)
                    if unit.item == rich and harvest.may_gather(unit, poor)
                ]
                if able and (node := harvest.node_for(able[0], [poor])):
                    unit = nearest(able, node) or able[0]
                    self.orders.gather([unit], node.id)
                    harvest.book(unit, node)
                    return True
        return False
