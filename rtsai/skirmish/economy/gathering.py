"""Sending workers to nodes."""

from collections.abc import Callable, Iterator, Mapping

from attrs import Factory, define, frozen

from rtsai.core.geometry import Point, distance, nearest, nearest_first, point
from rtsai.core.settings import Share, setting
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.harvest import HARVEST, Harvest
from rtsai.skirmish.economy.wants import Books
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.nodes import DANGER, GROUND
from rtsai.skirmish.settings import counted, listed

BACK_OFF_SECONDS = 5
"""The pause after a search has found no node that anyone can get to."""
MOVE_SECONDS = 4
"""The pause after busy gatherers have been moved, for the stock to show the effect."""
UNSTAFFED_SECONDS = 10
"""How long the wants lack an item that nobody gathers, before a worker is moved to it."""
HANDS_PER_MOVE = 15
"""One more gatherer is moved at a time for each this many."""


def as_shares(written: Mapping[str, float]) -> dict[str, float]:
    """Fractions that add up to 1, from fractions or percentages."""
    in_percent = any(share > 1 for share in written.values())
    if in_percent and sum(written.values()) <= 10:
        raise ValueError("must be shares such as 0.65 or 65%, not a ratio")
    found = {item: n / 100 if in_percent and n >= 1 else n for item, n in written.items()}
    rest = round(1 - sum(found.values()), 9)
    if rest < 0:
        raise ValueError(f"the shares add up to {100 - 100 * rest:g}%; at most 100% is allowed")
    if found:
        found[next(iter(found))] += rest
    return {item: round(share, 9) for item, share in found.items()}


@frozen
class Farmland:
    """Which item is farmed."""

    type: str = setting("The building that yields the item.", names="building")
    within: float = setting("Wild nodes are used only this close to a drop site.", minimum=0)


@define
class Gathering:
    sent: dict[int, Point] = Factory(dict)
    """Where each worker was sent at the last think."""
    unstaffed: dict[str, float] = Factory(dict)
    """Since when nobody has gathered each item that the wants lack."""
    soldiers: dict[int, Point] = Factory(dict)
    """Where each soldier who gathers was. Only the hits on workers are kept."""
    roadblock: Point | None = None
    """Where enemies keep its gatherers from the only nodes of an item."""


class _Sending(Commander):
    harvest = HARVEST.write()

    def _send(self, unit: Entity, node: ResourceNode) -> None:
        self.orders.gather([unit], node)
        self.harvest.book(unit, node)


class Gather(_Sending):
    """Sends each idle worker to the nearest node of the item that is furthest under its share."""

    harvest = HARVEST.give()
    ledger = LEDGER.read()
    ground = GROUND.read()
    danger = DANGER.read()

    @frozen
    class Settings:
        shares: dict[str, Share] | None = listed(
            "Each item's share of the workers. The first item takes what is left over."
            " By default, the shares follow what the wants lack, and busy workers are moved too.",
            default=None,
            minimum=0,
            names="item",
            convert=as_shares,
        )
        rebalance: float | None = setting(
            "The stock at which an item's share is halved. Busy workers are moved too.",
            default=None,
            minimum=1,
        )
        per_node: int | None = counted("The most gatherers to send to one node.", 1, default=None)
        soldiers: tuple[str, ...] = listed(
            "The items that free soldiers gather, if they can. With no `shares`, all but crops.",
            default=(),
            names="item",
            one_or_more=True,
        )
        farms: Farmland | None = setting("Prefer farms to distant wild nodes.", default=None)
        short_hauls: bool = setting("Whether nodes near a drop site come first.", default=True)
        wary: bool = setting(
            "Whether it keeps away from danger before any worker has died of it.", default=True
        )
        spare_allies: bool = setting("Whether it leaves its allies their nodes.", default=True)

    settings: Settings

    def label(self) -> str:
        listed = ", ".join(f"{n:.0%} {item}" for item, n in (self.settings.shares or {}).items())
        return f"Gather ({listed})" if listed else "Gather"

    def act(self) -> bool:
        settings, view = self.settings, self.view
        unfarmed = () if settings.shares is not None else self.rules.unfarmed
        self.roster.soldiers_gather = settings.soldiers or unfarmed
        self._note_losses()
        self.harvest = harvest = Harvest(
            *(self.rules, view, self.ground, self.state, self.roster, self.danger, settings.wary),
            shares=self._shares(),
            per_node=settings.per_node,
            minds_hauls=settings.short_hauls,
        )
        harvest.filters += self._filters(harvest)
        for unit, sent_to in self.orders.sent_to_gather.items():  # By a game's own node.
            node = next((node for node in view.nodes if node.id == sent_to), None)
            if node and unit in view.by_id:
                harvest.book(view.by_id[unit], node)
        self.state.record(Gathering).roadblock = self._roadblock() if settings.wary else None
        moved = self._move_busy() if settings.shares is None or settings.rebalance else 0
        sent = self._send_idle()
        moved += self._staff_what_is_lacking()
        return sent or (moved > 0 and self.succeed("{} moved to another item", moved))

    def _staff_what_is_lacking(self) -> bool:
        """Whatever the shares say, an item that the wants have long lacked gets one gatherer."""
        harvest, memory, now = self.harvest, self.state.record(Gathering), self.view.now
        lacking = self.state.record(Books).lacking
        since = {
            item: memory.unstaffed.get(item, now) for item in lacking if not harvest.staff[item]
        }
        memory.unstaffed = since
        for item in (item for item in since if now - since[item] >= UNSTAFFED_SECONDS):
            since[item], more_urgent = now - UNSTAFFED_SECONDS / 2, lacking[: lacking.index(item)]
            able = [
                unit
                for unit in self.roster.free(harvest.gatherers)
                if harvest.may_gather(unit, item)
                if harvest.staff[unit.item] > 1 or unit.item not in more_urgent
            ]
            unit = max(able, key=lambda unit: harvest.staff[unit.item], default=None)
            if unit and (node := harvest.node_for(unit, [item])):
                self._send(unit, node)
                return True
        return False

    def _note_losses(self) -> None:
        """A place where gatherers have died is dangerous for a while."""
        view, rules, memory = self.view, self.rules, self.state.record(Gathering)
        for id, place in sorted(memory.soldiers.items()):
            if id not in view.by_id:
                self.state.note_setback("loss", place, rules.near / 2, view.now)
        at_work = (u for u in self.roster.soldiers if u.order == "gather")
        memory.soldiers = {u.id: point(u) for u in at_work if u.type not in rules.workers}
        for hit in self.state.hits:
            dead = hit.faction == view.faction.id and hit.target not in view.by_id
            if dead and hit.type in rules.workers:
                self.state.note_setback("loss", hit, rules.near / 2, view.now)

    def _shares(self) -> dict[str, float]:
        books, written, pile = (
            self.state.record(Books),
            self.settings.shares,
            self.settings.rebalance,
        )
        if written is None:
            weights = {item: books.demand.get(item, 0) for item in self.rules.items}
        elif pile:
            spare = dict(self.ledger.stock)
            for project in books.projects:
                if project.short_since is not None and not project.placement:
                    for item, cost in self.rules.types[project.type].cost.items():
                        spare[item] = spare.get(item, 0) - cost
            piles = {item: max(spare.get(item, 0), 0) / pile for item in written}
            # A pile counts twice if nothing has lacked the item for a good while.
            powers = {item: 1 + (books.demand.get(item, 0) < pile / 100) for item in written}
            weights = {i: n / (1 + piles[i] * piles[i]) ** powers[i] for i, n in written.items()}
        else:
            return written
        total = sum(weights.values())
        return {item: weight / total for item, weight in weights.items()} if total else {}

    def _filters(self, harvest: Harvest) -> Iterator[Callable[[ResourceNode], bool]]:
        rules, view, farms = self.rules, self.view, self.settings.farms
        if self.settings.spare_allies and view.allies:
            yield lambda node: not view.left_to_an_ally(node)
        armed = {id for id in rules.buildings if rules.types[id].dps} if self.settings.wary else ()
        if armed and (towers := [enemy for enemy in view.known if enemy.type in armed]):
            margin = rules.near / 4
            yield lambda n: all(distance(n, t) > rules.reach(t.type) + margin for t in towers)
        if farms and (kinds := rules.farms(farms.type)):
            crop, own = self.ledger.best_of(kinds).yields, {b.id for b in view.buildings}
            yield lambda n: n.item != crop or n.id in own or harvest.haul(n) <= farms.within

    def _roadblock(self) -> Point | None:
        harvest = self.harvest
        for item in harvest.shares if self.danger.threats else ():
            nodes = () if harvest.staff[item] else harvest.nodes[item]
            if all(map(harvest.blocker, nodes)) and (node := nearest(nodes, self.view.base)):
                return point(harvest.blocker(node) or node)
        return None

    def _send_idle(self) -> bool:
        harvest, state, now = self.harvest, self.state, self.view.now
        memory = state.record(Gathering)
        earlier, memory.sent = memory.sent, {}
        idle = [unit for unit in self.roster.free(harvest.hands) if unit.order != "gather"]
        if not idle:
            return self.fail("no worker is idle")
        # Workers who are idle again straight away could not get to their node.
        for place in dict.fromkeys(earlier[unit.id] for unit in idle if unit.id in earlier):
            state.note_setback("node", place, 0, now)
        for unit in idle if "nodes" not in state.pauses else ():
            if node := harvest.node_for(unit, harvest.by_need()):
                self._send(unit, node)
                memory.sent[unit.id] = point(node)
        if all(state.avoids("node", place) for place in memory.sent.values()):
            state.pauses.setdefault("nodes", now + BACK_OFF_SECONDS)
        if memory.sent:
            return self.succeed("{} sent to gather", len(memory.sent))
        return self.fail("{} idle, but no node is left that has room", len(idle))

    def _move_busy(self) -> int:
        """Move gatherers from the item most over its share to one that is under."""
        if "move" in self.state.pauses:
            return 0
        moved = 0
        while moved <= len(self.harvest.hands) // HANDS_PER_MOVE and self._move_one():
            moved += 1
        self.state.pauses["move"] = self.view.now + MOVE_SECONDS
        return moved

    def _move_one(self) -> bool:
        harvest = self.harvest
        items = sorted(harvest.by_need(), key=harvest.wanting)
        for poor in reversed(items):
            for rich in items:
                # A move has to leave both nearer to their shares, or it would only be undone.
                if harvest.wanting(poor) < 0.75 or harvest.wanting(rich) > -0.75:
                    break
                if harvest.staff[rich] == 1 and rich in self.state.record(Books).lacking:
                    continue
                able = [
                    unit
                    for unit in self.roster.free(harvest.gatherers)
                    if unit.item == rich and harvest.may_gather(unit, poor)
                ]
                if able and (node := harvest.node_for(able[0], [poor])):
                    unit = nearest(able, node) or able[0]
                    self._send(unit, node)
                    return True
        return False


class Evacuate(_Sending):
    """Takes gatherers off the nodes that have become dangerous.

    A tree that gathers, and does not place it, gets one at its end.
    """

    danger = DANGER.read()

    def act(self) -> bool:
        harvest = self.harvest
        worked = self.view.nodes if harvest.gatherers and harvest.knows_of_danger else ()
        unsafe = {n.id for n in worked if harvest.crews.get(n.id) and harvest.blocker(n)}
        units = unsafe and [u for u in self.roster.free(harvest.gatherers) if u.target in unsafe]
        if not units:
            return self.fail("no gatherer is in danger")
        for unit in units:
            if node := harvest.node_for(unit, harvest.by_need()):
                self._send(unit, node)
            else:
                self.orders.move([unit], self.danger.refuge(self.view.base), standby=True)
        return self.succeed("{} called away", len(units))


class Breach(_Sending):
    """Keeps a gatherer at the node that lies most in the way to an enemy it cannot walk to.

    It asks for several paths, so give it a `cooldown`.
    """

    ground = GROUND.read()

    def act(self) -> bool:
        view, harvest, base, walk = self.view, self.harvest, self.view.base, self.ground.walk
        buildings = [enemy for enemy in view.known if enemy.type in self.rules.buildings]
        enemies = nearest_first(buildings or view.known, base)
        enemy = next((enemy for enemy in enemies if walk(base, enemy) is None), None)
        if enemy is None:
            return self.succeed("no enemy is walled off")
        nodes = sorted(view.nodes, key=lambda node: distance(base, node) + distance(node, enemy))
        node = next((node for node in nodes if walk(base, node) is not None), None)
        if node is None or harvest.crews[node.id]:
            return self.succeed("a gatherer is at it" if node else "no node is in the way")
        for unit in nearest_first(self.roster.free(harvest.hands), node):
            if harvest.may_gather(unit, node.item) and walk(unit, node) is not None:
                self._send(unit, node)
                return self.succeed("clearing {} at {:.0f}, {:.0f}", node.item, node.x, node.z)
        return self.succeed("no gatherer is free")
