"""Who works, who fights and who is free, in one think."""

from collections.abc import Iterable

from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.state import Duty, FactionState
from rtsai.skirmish.view.sight import View

_AT_EASE = ("idle", "gather")
_BUILDING = ("build", "repair")


class Roster:
    def __init__(
        self, plan: Plan, rules: Rules, view: View, state: FactionState, orders: Orders
    ) -> None:
        self._plan, self._rules, self._state, self._orders = plan, rules, state, orders
        self.worker_cap, self.army_cap = plan.workers, plan.army_cap
        self.workers: list[Entity] = []
        self.soldiers: list[Entity] = []
        for unit in view.units:
            (self.workers if rules.types[unit.type].role == "worker" else self.soldiers).append(
                unit
            )
        if any(rules.types[troop.unit].role == "worker" for troop in plan.army):
            self._enlist_spare_workers()

    def _enlist_spare_workers(self) -> None:
        """Workers beyond the plan's number are soldiers. Those at work stay at it."""
        duties = self._state.duties
        at_home = [
            unit
            for unit in self.workers
            if unit.order not in _BUILDING and duties.get(unit.id) not in ("wave", "retreat")
        ]
        at_home.sort(key=lambda unit: (unit.order != "gather", unit.id in duties))
        kept = {unit.id for unit in at_home[: self.worker_cap]}
        kept |= {unit.id for unit in self.workers if unit.order in _BUILDING}
        self.soldiers += [unit for unit in self.workers if unit.id not in kept]
        self.workers = [unit for unit in self.workers if unit.id in kept]

    def free(self, units: Iterable[Entity]) -> list[Entity]:
        """Those who can be given a task: idle, gathering, or on their way to wait somewhere."""
        taken, duties = self._orders.taken, self._state.duties
        return [
            unit
            for unit in units
            if unit.id not in taken
            and (
                duties[unit.id] in ("standby", "assemble")
                if unit.id in duties
                else unit.order in _AT_EASE
            )
        ]

    def free_soldiers(self) -> list[Entity]:
        return self.free(self.soldiers)

    def on_duty(self, duty: Duty) -> list[Entity]:
        duties = self._state.duties
        return [unit for unit in self.soldiers + self.workers if duties.get(unit.id) == duty]

    def hands(self) -> list[Entity]:
        """The workers, and the soldiers who work while they are at home."""
        if not self._plan.soldiers_gather:
            return self.workers
        duties, types = self._state.duties, self._rules.types
        return self.workers + [
            unit
            for unit in self.soldiers
            if types[unit.type].gathers and duties.get(unit.id, "standby") == "standby"
        ]

    def builders_to_spare(self) -> int:
        """How many more may build or repair, so that half of the hands still gather."""
        hands = self.hands()
        busy = sum(unit.order in _BUILDING for unit in hands) + self._orders.new_builders
        return max(len(hands) // 2, 1) - busy

    def builders_for(self, type: str) -> list[Entity]:
        makers = self._rules.makers[type]
        units = self.hands() if self._rules.is_workers_job(type) else self.soldiers
        return [unit for unit in self.free(units) if unit.type in makers]
