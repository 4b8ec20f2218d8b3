"""Carrying units over the water: who must cross, and in which transports.

A unit whose order leads to another island is held until it has been carried there.
"""

from collections.abc import Sequence
from typing import ClassVar

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, centre, nearest_first
from rtsai.core.settings import setting
from rtsai.skirmish.command.orders import Orders, Pending, ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.chart import Chart
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import GROUND, Subtree
from rtsai.skirmish.settings import counted
from rtsai.skirmish.state import Priority, Squad, recall
from rtsai.skirmish.view.sight import View

ESCORT_SECONDS = 60
"""How long fliers and ships wait for the transports that they are to go with."""

Route = tuple[int | None, int | None]
"""From one island to another."""


@frozen
class Transport:
    """Carrying units to other islands. With only a type, it is written as that name alone."""

    shorthand: ClassVar[str] = r"(?P<type>.+)"

    type: str = setting("The transport, or a tag.", names="unit")
    most: int = counted("The most that it trains. With 0 it uses only those it has.", default=4)


@define
class Crossing:
    """One trip of a squad of transports. `start` and `goal` are islands of the chart."""

    start: int | None = None
    goal: int | None = None
    progress_at: float = 0.0
    """When the last passenger came aboard."""
    pickup: Point | None = None
    mooring: Point | None = None
    called: list[int] = Factory(list)
    """The transports that have been sent to the mooring."""
    aboard: int = 0
    landing: Point | None = None
    review_at: float = 0.0
    tries: int = 0
    """How often the order to unload has been given for this landing."""


def crossing_of(squad: Squad) -> Crossing:
    return recall(squad.memories, "crossing", Crossing)


@define
class Travellers:
    since: dict[int, float] = Factory(dict)
    called_by: dict[int, int] = Factory(dict)
    """The squad of transports that has called each to a beach."""


@frozen
class Fleet:
    """A faction's transports and their passengers in one think."""

    _rules: Rules
    _view: View
    _orders: Orders
    _memory: Travellers
    chart: Chart
    transports: list[Entity]

    def travellers(self) -> list[Entity]:
        """Those that are held for a transport, and are not where they are bound for yet."""
        return [unit for unit in self._view.units if unit.id in self._memory.since]

    def waiting(self) -> dict[Route, list[Entity]]:
        """Those who walk and have yet to board."""
        groups: dict[Route, list[Entity]] = {}
        for unit in self.travellers():
            if unit.aboard is None and self._rules.types[unit.type].moves == "ground":
                groups.setdefault((self.chart.island(unit), self.bound_for(unit)), []).append(unit)
        return groups

    def aboard(self, transports: Sequence[Entity]) -> list[Entity]:
        carriers = set(ids(transports))
        return [unit for unit in self._view.units if unit.aboard in carriers]

    def goal_of(self, unit: Entity) -> Spot:
        """Where it is to be taken: home, if it has no orders that lead to dry land."""
        order = self._orders.standing.orders.get(unit.id)
        return order if order and self.chart.island(order) else self._view.base

    def bound_for(self, unit: Entity) -> int | None:
        return self.chart.island(self.goal_of(unit))


FLEET = Key[Fleet]("fleet")


class AllowCrossings(Commander):
    """Lets the nodes after it choose targets and nodes on other islands."""

    ground = GROUND.write()
    fleet = FLEET.give()

    @frozen
    class Settings:
        type: str | None = setting(
            "The transport, or a tag. By default, any.", default=None, names="unit"
        )

    settings: Settings

    def act(self) -> bool:
        rules, view, chart = self.rules, self.view, self.ground.chart
        own = rules.of_race(view.faction.race)
        named = self.settings.type
        types = [
            id for id in (rules.named(named, *UNITS) if named else rules.soldiers) if id in own
        ]
        if not (types := [id for id in types if rules.types[id].carries]) or chart is None:
            return self.fail("this map has no water" if types else "its race has no such transport")
        self.ground.transports = [rules.types[id] for id in types]
        self.fleet = Fleet(
            rules,
            view,
            self.orders,
            self.state.record(Travellers),
            chart,
            [u for u in view.units if u.type in types],
        )
        self.roster.soldiers = [unit for unit in self.roster.soldiers if unit.type not in types]
        return self.succeed("it has a fleet of {}", len(self.fleet.transports))


class Crossings(Subtree):
    """Carries the units that the nodes before it have sent over the water."""


class OfFleet(Commander):
    fleet = FLEET.read()
    ground = GROUND.read()

    def _walks(self, unit: Entity) -> bool:
        return self.rules.types[unit.type].moves == "ground"


class HoldForTransport(OfFleet):
    """Holds each unit whose order leads to another island. Fliers and ships wait to go along."""

    def act(self) -> bool:
        fleet, orders, memory, now = (
            self.fleet,
            self.orders,
            self.state.record(Travellers),
            self.view.now,
        )
        bound = orders.standing.orders
        lost = (
            u
            for u in fleet.aboard(fleet.transports)
            if u.id not in bound and u.id not in orders.pending
        )
        orders.move(list(lost), self.view.base, standby=True)
        groups: dict[Pending, list[Entity]] = {}
        for id, order in orders.pending.items():
            groups.setdefault(order, []).append(self.view.by_id[id])
        held = [u for order, units in groups.items() for u in self._held(units, order, memory)]
        earlier = [unit for unit in fleet.travellers() if orders.held.get(unit.id) == "transport"]
        held += (u for u in earlier if self._walks(u) and self.ground.is_carried(u, bound[u.id]))
        orders.hold(held, "transport")
        since, memory.since = memory.since, {id: memory.since.get(id, now) for id in ids(held)}
        due = self._islands_due()
        escorts = [
            unit
            for unit in earlier
            if not self._walks(unit) and fleet.bound_for(unit) in due
            if now - since.get(unit.id, now) < ESCORT_SECONDS
        ]
        orders.hold(escorts, "transport")
        memory.since |= {id: since.get(id, now) for id in ids(escorts)}
        memory.called_by = {id: by for id, by in memory.called_by.items() if id in memory.since}
        return self.succeed("{} wait to cross, or are crossing", len(memory.since))

    def _held(self, units: list[Entity], order: Pending, memory: Travellers) -> list[Entity]:
        walkers = list(filter(self._walks, units))
        held = [unit for unit in walkers if self.ground.is_carried(unit, order.at)]
        if held and order.standing.order == "attackMove":
            starting = len(held) == len(walkers) and memory.since.keys().isdisjoint(ids(held))
            others = (unit for unit in units if not self._walks(unit))
            held += [unit for unit in others if starting or unit.id in memory.since]
        return held

    def _islands_due(self) -> set[int | None]:
        """Those for which passengers are waiting, and no transport has left yet."""
        crossings = [(s.phase, crossing_of(s)) for s in self.squads.of_kind("transport")]
        due = {goal for _, goal in self.fleet.waiting()}
        due |= {crossing.goal for phase, crossing in crossings if phase == "gathering"}
        return due - {c.goal for phase, c in crossings if phase == "active" and not c.tries}


class CallTransports(OfFleet):
    """In a `muster`: gives those who wait on an island as many free transports as they need."""

    muster = MUSTER.read()

    def act(self) -> bool:
        squads, fleet = self.squads, self.fleet
        free = [u for u in fleet.transports if squads.priority_of(u) <= Priority.GATHERING]
        for laden in [unit for unit in free if fleet.aboard([unit])]:
            squads.form(self.muster, "transport", "Transports", Priority.ERRAND, [laden.id])
            free.remove(laden)
        called, routes = 0, fleet.waiting()
        for route, waiting in sorted(routes.items(), key=lambda entry: -len(entry[1])):
            chosen = self._call(route, waiting, free)
            free = [unit for unit in free if unit not in chosen]
            called += len(chosen)
        if called:
            return self.succeed("{} called", called)
        count = sum(map(len, routes.values()))
        if count and not squads.of_kind("transport", "gathering"):
            return self.fail("{} wait, and no transport that can reach them is free", count)
        return self.fail("no more are needed or free")

    def _call(self, route: Route, waiting: list[Entity], free: list[Entity]) -> list[Entity]:
        squads, types, chosen = self.squads, self.rules.types, list[Entity]()
        boarding = squads.of_kind("transport", "gathering")
        squad = next(
            (s for s in boarding if (crossing_of(s).start, crossing_of(s).goal) == route), None
        )
        members = squads.members(squad) if squad else []
        lack = len(waiting) + len(self.fleet.aboard(members))
        lack -= sum(types[unit.type].carries for unit in members)
        for unit in nearest_first(free, centre(waiting)):
            alike = types[unit.type].moves == types[(*members, *chosen, unit)[0].type].moves
            if lack > 0 and alike and self._can_serve(unit, route):
                chosen.append(unit)
                lack -= types[unit.type].carries
        if squad:
            squads.claim(squad, ids(chosen))
        elif chosen:
            squad = squads.form(
                self.muster, "transport", "Transports", Priority.ERRAND, ids(chosen), "gathering"
            )
            squad.memories["crossing"] = Crossing(*route, self.view.now)
        return chosen

    def _can_serve(self, transport: Entity, route: Route) -> bool:
        chart = self.fleet.chart
        sea = chart.region("water", transport)
        flies = self.rules.types[transport.type].moves == "air"
        return flies or all(sea in chart.seas(island) for island in route)
