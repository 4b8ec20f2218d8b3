"""Orders to units and buildings.

An order to a unit is pending until the node `SendOrders` ends the think. Before that, a mechanic
may *hold* the unit: a tactic turns it aside, or it waits for a transport. When no node holds it
any more, `SendOrders` gives it its standing order again. So squads need to know of no mechanic.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, cast

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, point
from rtsai.skirmish.command.ledger import Ledger
from rtsai.skirmish.host import services
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, Host, Order, ResourceNode
from rtsai.skirmish.view.sight import View

Holder = Literal["tactics", "transport", "cast", "passing", "splash"]
_SHOWN_AS: dict[str, Order] = {
    "move": "move",
    "attack_move": "attackMove",
    "attack": "attack",
    "gather": "gather",
    "assist": "build",
}


@frozen
class StandingOrder:
    """Where a unit is bound for. If it was idle, this is where it stood."""

    order: Literal["move", "attackMove", "idle"]
    x: float
    z: float


@define
class Standing:
    orders: dict[int, StandingOrder] = Factory(dict)
    held: dict[int, Holder] = Factory(dict)
    standby: set[int] = Factory(set)
    """The units whose present order no longer matters, so that they may be given another."""
    given: int = 0
    """How many orders there have been in the match."""


class Pending(NamedTuple):
    method: str
    at: Point
    target: int | None = None

    @property
    def standing(self) -> StandingOrder:
        return StandingOrder("attackMove" if "attack" in self.method else "move", *self.at)


class Orders:
    """One think's orders. Each is booked after the host has taken it, or as it becomes pending."""

    def __init__(self, host: Host, view: View, standing: Standing, ledger: Ledger) -> None:
        self._host, self._faction, self._ledger = host, view.faction.id, ledger
        self.standing = standing
        self.doing: dict[int, Order] = {unit.id: unit.order for unit in view.units}
        """The order of each unit. For one that a mechanic holds, it is its standing order."""
        doing, orders = self.doing, standing.orders
        self.held = standing.held = {
            id: by for id, by in standing.held.items() if id in doing and id in orders
        }
        doing |= {id: orders[id].order for id in self.held}
        standing.orders = {
            id: order
            for id, order in orders.items()
            if id in self.held or doing.get(id, "idle") != "idle"
        }
        standing.standby = {id for id in standing.standby if doing.get(id, "idle") != "idle"}
        self.pending: dict[int, Pending] = {}
        self.still_held: set[int] = set()
        self.taken: set[int] = set()
        """The units and buildings that have had an order in this think."""
        self.given: list[tuple[str, Sequence[int]]] = []
        """The method and the receivers of each order that the host has had, for reports."""
        self.new_builders = 0
        self.sent_to_gather: dict[int, int] = {}
        """The node that each of those was sent to."""

    def train(self, building: Entity, kind: EntityType, count: int = 1) -> None:
        faction = self._faction
        if kind.role == "research":
            cast(services.ResearchService, self._host).research(faction, building.id, kind.id)
        elif kind.upgrade_of:
            host = cast(services.UpgradeService, self._host)
            host.upgrade_building(faction, building.id, kind.id)
        else:
            self._host.train(faction, building.id, kind.id, count)
        self.given.append(("train", [building.id]))
        self.book_training(building.id, kind, count)

    def place(self, worker: Entity, kind: EntityType, site: Spot) -> None:
        self._host.place(self._faction, worker.id, kind.id, site.x, site.z)
        self.given.append(("place", [worker.id]))
        self.book_builders([worker.id], kind)

    def repair(self, workers: Sequence[Entity], building: Entity) -> None:
        cast(services.RepairService, self._host).repair(self._faction, ids(workers), building.id)
        self.book_builders(ids(workers))

    def assist(self, workers: Sequence[Entity], site: Entity) -> None:
        self.new_builders += len(workers)
        if yards := [each.id for each in workers if each.id not in self.doing]:
            self._host.assist(self._faction, yards, site.id)  # No mechanic holds a building.
            self.book(yards, "build")
        self._post(
            [u for u in workers if u.id not in yards], Pending("assist", point(site), site.id)
        )

    def gather(self, workers: Sequence[Entity], node: ResourceNode) -> None:
        self.sent_to_gather |= dict.fromkeys(ids(workers), node.id)
        self._post(workers, Pending("gather", point(node), node.id))

    def move(self, units: Sequence[Entity], to: Spot, *, standby: bool = False) -> None:
        self._post(units, Pending("move", point(to)), standby)

    def attack(self, units: Sequence[Entity], target: Entity) -> None:
        self._post(units, Pending("attack", point(target), target.id))

    def attack_move(self, units: Sequence[Entity], to: Spot, *, standby: bool = False) -> None:
        self._post(units, Pending("attack_move", point(to)), standby)

    def _post(self, units: Sequence[Entity], order: Pending, standby: bool = False) -> None:
        if numbers := ids(units):
            self.book(numbers, _SHOWN_AS[order.method], standby=standby)
            self.pending |= dict.fromkeys(numbers, order)
            if order.target is None:
                self.standing.orders |= dict.fromkeys(numbers, order.standing)

    def hold(self, units: Iterable[Entity], by: Holder) -> None:
        """Keep units from their standing orders. A hold that a think does not renew is over."""
        orders = self.standing.orders
        for unit in units:
            if pending := self.pending.pop(unit.id, None):
                orders[unit.id] = pending.standing
            elif unit.id not in orders:
                orders[unit.id] = StandingOrder("idle", unit.x, unit.z)
            self.held[unit.id], self.doing[unit.id] = by, orders[unit.id].order
            self.still_held.add(unit.id)

    def tell(self, method: str, units: list[int] | int, *values: object) -> None:
        """Give an order at once, to units that a mechanic holds."""
        getattr(self._host, method)(self._faction, units, *values)
        self.given.append((method, units if isinstance(units, list) else [units]))
        self.standing.given += 1

    def send(self) -> tuple[int, int]:
        """Give the pending orders, and send on the units that are let go. It counts both."""
        standing, sent = self.standing, len(self.pending)
        released = sorted(self.held.keys() - self.still_held)
        for id in released:
            del self.held[id]
            order = standing.orders[id]
            method = "move" if order.order == "move" else "attack_move"
            self.pending[id] = Pending(method, point(order))
            if order.order == "idle":
                standing.orders[id] = self.pending[id].standing
                standing.standby.add(id)
        groups: dict[Pending, list[int]] = {}
        for id, pending in self.pending.items():
            groups.setdefault(pending, []).append(id)
        self.pending = {}
        for (name, at, target), units in groups.items():
            getattr(self._host, name)(self._faction, units, *(at if target is None else [target]))
            self.given.append((name, units))
        return sent, len(released)

    def book(self, units: Sequence[int], order: Order = "move", *, standby: bool = False) -> None:
        """Note an order. Units on `standby` only go somewhere to wait, and so they stay free."""
        standing = self.standing
        self.taken.update(units)
        self.doing |= dict.fromkeys(units, order)
        standing.given += 1
        for id in units:
            self.pending.pop(id, None)
            self.held.pop(id, None)
            standing.orders.pop(id, None)
        (standing.standby.update if standby else standing.standby.difference_update)(units)

    def book_training(self, building: int, kind: EntityType, count: int) -> None:
        self._ledger.spend(kind, count)
        self.book([building])

    def book_builders(self, workers: Sequence[int], placed: EntityType | None = None) -> None:
        if placed:
            self._ledger.spend(placed)
        self.new_builders += len(workers)
        self.book(workers, "build")


def ids(units: Iterable[Entity]) -> list[int]:
    return [unit.id for unit in units]


ORDERS = Key[Orders]("orders")
