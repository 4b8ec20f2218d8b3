"""What the water asks of the economy: transports, a yard for them, and bases on new islands."""

from math import ceil

from rtsai.core.geometry import centre, distance, nearest
from rtsai.skirmish.economy.training import Trainer
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import ResourceNode
from rtsai.skirmish.keys import (
    DANGER,
    LEDGER,
    ORDERS,
    PASSAGES,
    REQUEST,
    ROSTER,
    RULES,
    STATE,
    VIEW,
    BuildRequest,
)
from rtsai.skirmish.leaves import PlanLeaf

RUNNING_LOW = 0.5
"""It settles an island when its own hold less of an item than this share of what is there."""


class TransportsShort(PlanLeaf):
    """Passes when it has too little room for those who wait, or who would have to in an attack."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    ledger = LEDGER.read()
    passages = PASSAGES.read()

    def __init__(self, most: int) -> None:
        super().__init__(f"up to {most}")
        self.most = most

    def act(self) -> bool:
        passages, view, types = self.passages, self.view, self.rules.types
        units = passages.travellers()
        if view.enemy_start and passages.serves(view.base, view.enemy_start):
            units += self.roster.free_soldiers()
        seats = len({unit.id for unit in units if types[unit.type].moves == "ground"})
        wanted = min(ceil(seats / self.ledger.best_of(passages.kinds).carries), self.most)
        have = sum(self.ledger.owned[kind.id] for kind in passages.kinds)
        report = self.succeed if have < wanted else self.fail
        return report("it has {}, and needs {} for {} units", have, wanted, seats)


class YardMissing(PlanLeaf):
    """Passes when a transport needs a building that is not even begun."""

    rules = RULES.read()
    ledger = LEDGER.read()
    passages = PASSAGES.read()
    request = REQUEST.write()

    def act(self) -> bool:
        ledger, types = self.ledger, self.rules.types
        kind = transport = ledger.best_of(self.passages.kinds)
        for _ in types:  # No chain of prerequisites is longer, unless it is a loop.
            if (barrier := ledger.barrier(kind)) is None or barrier.lifting or not barrier.missing:
                break
            kind = types[barrier.missing]
        if kind is transport or barrier or kind.role not in ("building", "research"):
            return self.fail("no building is missing that it could begin")
        self.request = BuildRequest(kind, "transport")
        return self.succeed("{} needs {}", transport.id, kind.id)


class TrainTransport(Trainer):
    """Trains one, or saves up for it."""

    passages = PASSAGES.read()

    def act(self) -> bool:
        kind = self.ledger.best_of(self.passages.kinds)
        if barrier := self.ledger.barrier(kind):
            return self.fail("{}: {}", kind.id, barrier.cause)
        yards = self._producers([kind.id])
        if not yards:
            return self.fail("{}: no building is free to train it", kind.id)
        if self._train(yards[0], kind, 1, essential=True):
            return self.succeed("{} ordered", kind.id)
        self.ledger.save_for(kind.cost)
        self.ledger.supply_free -= min(kind.supply, max(self.ledger.supply_free, 0))
        return self._why_not(kind, essential=True)


class RicherIsland(PlanLeaf):
    """Passes when its islands run low on an item, and a safe one that is nobody's has more."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.read()
    danger = DANGER.read()
    passages = PASSAGES.read()
    state = STATE.write()
    request = REQUEST.write()

    def __init__(self, items: tuple[str, ...], drop_sites: tuple[str, ...]) -> None:
        super().__init__()
        self.items, self.drop_sites = items, drop_sites

    def act(self) -> bool:
        view, state, rules = self.view, self.state, self.rules
        if (project := state.project("colony")) and project.placement:
            return self.fail("a drop site is on its way")
        for item in self.items or rules.items[:1]:
            if (field := self._field(item)) and (kind := self._drop_site(item)):
                middle = centre(field)
                if project and project.failed_searches:
                    state.note_setback("site", field[0], rules.near, view.now, times=2)
                    return self.fail("there is no room at {:.0f}, {:.0f}", *middle)
                self.request = BuildRequest(kind, "colony", around=middle, radius=rules.near)
                return self.succeed("there is more {} at {:.0f}, {:.0f}", item, *middle)
        return self.fail("its own islands hold enough, or no other is safe")

    def _field(self, item: str) -> list[ResourceNode]:
        """The nodes around the nearest one on an island that is worth settling."""
        view, rules, chart = self.view, self.rules, self.passages.chart
        islands: dict[int | None, list[ResourceNode]] = {}
        for node in view.nodes:
            if node.item == item:
                islands.setdefault(chart.island(node), []).append(node)
        homes = {chart.island(b) for b in view.buildings if item in rules.types[b.type].accepts}
        left = sum(node.amount for home in homes for node in islands.get(home, ()))
        theirs = {chart.island(e) for e in view.known if e.type in rules.buildings}
        theirs |= {chart.island(rival.start) for rival in view.rivals}
        worker = next(iter(rules.workers), "")
        options = [
            node
            for island, nodes in islands.items()
            if island not in homes | theirs and left < RUNNING_LOW * sum(n.amount for n in nodes)
            for node in nodes
            if self.passages.serves(view.base, node)
            and not self.state.avoids("site", node)
            and not self.danger.at(node, worker)
        ]
        if (first := nearest(options, view.base)) is None:
            return []
        others = (node for node in islands[chart.island(first)] if node is not first)
        return [first, *(node for node in others if distance(node, first) <= rules.near)]

    def _drop_site(self, item: str) -> EntityType | None:
        rules = self.rules
        kinds = [rules.types[id] for id in rules.all_named(self.drop_sites)] or sorted(
            rules.types.values(), key=lambda kind: sum(kind.cost.values())
        )
        able = (k for k in kinds if item in k.accepts and not (k.upgrade_of or k.shore))
        return next((kind for kind in able if not self.ledger.barrier(kind)), None)


class SendSettler(PlanLeaf):
    """Passes once a builder is on the new island and can pay. It sends one if need be."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    request = REQUEST.read()
    passages = PASSAGES.read()
    ledger = LEDGER.write()
    orders = ORDERS.write()

    def act(self) -> bool | None:
        kind, goal = self.request.kind, self.request.around or self.view.base
        passages = self.passages
        island, makers = passages.chart.island(goal), self.rules.makers[kind.id]
        free = self.roster.builders_for(kind.id)
        there = [unit for unit in free if passages.chart.island(unit) == island]
        if there and not self.ledger.shortfall(kind):
            return self.succeed("a builder is there")
        self.ledger.save_for(kind.cost)
        if there:
            self.orders.taken.add(there[0].id)
            return self.wait("a builder is there, and waits for the price of {}", kind.id)
        bound = {passages.bound_for(u) for u in passages.travellers() if u.type in makers}
        landed = (u for u in self.view.units if u.type in makers and u.aboard is None)
        if island in bound or any(passages.chart.island(unit) == island for unit in landed):
            return self.wait("a builder is on the way")
        if not (settler := nearest(free, goal)):
            return self.wait("no builder is free")
        self.orders.move([settler], goal)
        return self.wait("a builder is sent")
