"""The branch that carries units over the water: who must cross, and in which transports."""

from rtsai.core.geometry import centre, nearest_first
from rtsai.core.nodes import Each
from rtsai.skirmish.army.crossings import crossing_tree
from rtsai.skirmish.army.passages import Passages, Route
from rtsai.skirmish.army.squad_trees import EachSquad
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import ORDERS, PASSAGES, ROSTER, RULES, SQUADS, STATE, TARGETS, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.squad_state import Crossing, Priority
from rtsai.skirmish.state import Passage

ESCORT_SECONDS = 60
"""How long fliers and ships wait for the transports that they are to go with."""


class AllowCrossings(PlanLeaf):
    """Lets orders lead to other islands, and keeps the transports out of the army."""

    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    roster = ROSTER.write()
    orders = ORDERS.write()
    targets = TARGETS.write()
    passages = PASSAGES.write()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.type = name

    def act(self) -> bool:
        rules, view, state = self.rules, self.view, self.state
        own = rules.of_race(view.faction.race)
        named = (rules.types[id] for id in rules.named(self.type, *UNITS) if id in own)
        kinds = [kind for kind in named if kind.carries]
        if not kinds or view.chart is None:
            state.passages.clear()
            return self.fail("this map has no water" if kinds else "its race has no such transport")
        passages = Passages(rules, view, state, view.chart, kinds)
        self.passages = self.orders.passages = self.targets.passages = passages
        fleet = set(ids(passages.fleet))
        self.roster.soldiers = [unit for unit in self.roster.soldiers if unit.id not in fleet]
        for squad in state.squads:
            if squad.goal and not state.passages.keys().isdisjoint(squad.units):
                squad.goal.progress_at, squad.goal.closest = view.now, None  # It has not stalled.
        return self.succeed("{} to carry, with a fleet of {}", len(state.passages), len(fleet))


class CanCross(PlanLeaf):
    """Passes if `AllowCrossings` has."""

    orders = ORDERS.read()

    def act(self) -> bool:
        return self.succeed("it can") if self.orders.passages else self.fail("it cannot")


class Carrying(Each):
    def __init__(self) -> None:
        crossings = EachSquad("Crossings", "transport", crossing_tree)
        super().__init__("Carrying", [GoOnAshore(), CallTransports(), crossings, SendEscorts()])


class _OfPassages(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    passages = PASSAGES.read()
    state = STATE.write()
    squads = SQUADS.write()
    orders = ORDERS.write()

    def _send_on(self, units: list[Entity]) -> None:
        """End their passages, and give them the orders that those stood for."""
        groups: dict[tuple[Point, bool, bool], list[Entity]] = {}
        for unit in units:
            passage, standby = self.state.passages.pop(unit.id), unit.id in self.state.standby
            key = Point(passage.x, passage.z), passage.fight, standby
            groups.setdefault(key, []).append(unit)
        for (goal, fight, standby), group in groups.items():
            (self.orders.attack_move if fight else self.orders.move)(group, goal, standby=standby)


class GoOnAshore(_OfPassages):
    """Gives each unit that has landed the order that it crossed for."""

    def act(self) -> bool:
        passages, state, types = self.passages, self.state, self.rules.types
        for unit in passages.aboard(passages.fleet):
            state.passages.setdefault(unit.id, Passage(*self.view.base, False, self.view.now))
        landed = [
            unit
            for unit in passages.travellers()
            if types[unit.type].moves == "ground"
            and not passages.carries(unit, state.passages[unit.id])
        ]
        self._send_on(landed)
        return self.succeed("{} go on", len(landed)) if landed else self.fail("nobody has landed")


class CallTransports(_OfPassages):
    """Gives those who wait on one island for another as many free transports as they need."""

    def act(self) -> bool:
        squads, passages, now = self.squads, self.passages, self.view.now
        free = [u for u in passages.fleet if squads.priority_of(u) <= Priority.GATHERING]
        for laden in [unit for unit in free if passages.aboard([unit])]:
            squad = squads.form("transport", "Transports", Priority.ERRAND, [laden.id])
            squad.crossing = Crossing(None, None, now)
            free.remove(laden)
        called, routes = 0, passages.waiting()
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
        squad = next((s for s in boarding if s.crossing and s.crossing.route == route), None)
        members = squads.members(squad) if squad else []
        lack = len(waiting) + len(self.passages.aboard(members))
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
                "transport", "Transports", Priority.ERRAND, ids(chosen), "gathering"
            )
            squad.crossing = Crossing(*route, self.view.now)
        return chosen

    def _can_serve(self, transport: Entity, route: Route) -> bool:
        chart = self.passages.chart
        sea = chart.region("water", transport)
        flies = self.rules.types[transport.type].moves == "air"
        return flies or all(sea in chart.seas(island) for island in route)


class SendEscorts(_OfPassages):
    """Lets the fliers and ships of a squad go once its transports have left."""

    def act(self) -> bool:
        passages, types, now = self.passages, self.rules.types, self.view.now
        escorts = [u for u in passages.travellers() if types[u.type].moves != "ground"]
        if not escorts:
            return self.fail("none is waiting")
        crossings = [(s.phase, s.crossing) for s in self.squads.of_kind("transport")]
        due = {goal for _, goal in passages.waiting()}
        due |= {c.goal for phase, c in crossings if c and phase == "gathering"}
        due -= {c.goal for phase, c in crossings if c and phase == "active" and not c.tries}
        going = [
            unit
            for unit in escorts
            if passages.bound_for(unit) not in due
            or now - self.state.passages[unit.id].since >= ESCORT_SECONDS
        ]
        self._send_on(going)
        report = self.succeed if going else self.fail
        return report("{} go, and {} wait", len(going), len(escorts) - len(going))
