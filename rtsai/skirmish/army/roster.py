"""Who works and who fights in one think."""

from collections.abc import Iterable

from rtsai.skirmish.army.squads import Squads
from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.squad_state import Priority
from rtsai.skirmish.view.sight import View

BUILDING = ("build", "repair")
"""The orders of a builder."""


class Roster:
    def __init__(self, rules: Rules, view: View, squads: Squads, orders: Orders) -> None:
        self._rules, self._squads, self._orders = rules, squads, orders
        self.worker_cap = 0
        self.army_cap: int | None = None
        self.soldiers_gather: tuple[str, ...] = ()
        """The items that free soldiers gather."""
        workers = frozenset(rules.workers)
        self.workers = [unit for unit in view.units if unit.type in workers]
        self.soldiers = [unit for unit in view.units if unit.type not in workers]

    def free(self, units: Iterable[Entity]) -> list[Entity]:
        """Those that the economy may give a task."""
        return self._squads.free(units)

    def free_soldiers(self) -> list[Entity]:
        """Those that a gate may take: the reserve, and a wave that is still gathering."""
        return self._squads.free(self.soldiers, Priority.GATHERING)

    def defenders(self) -> list[Entity]:
        """Those that the defence may take: the free soldiers, and those that a squad lends."""
        priority_of = self._squads.priority_of
        lent = [unit for unit in self.soldiers if priority_of(unit) == Priority.LENDING]
        return self.free_soldiers() + lent

    def hands(self) -> list[Entity]:
        """The workers, and the soldiers who work while they are in the reserve."""
        if not self.soldiers_gather:
            return self.workers
        types, priority_of = self._rules.types, self._squads.priority_of
        return self.workers + [
            unit
            for unit in self.soldiers
            if types[unit.type].gathers and priority_of(unit) == Priority.RESERVE
        ]

    def builders_to_spare(self) -> int:
        """How many more may build or repair, so that half of the hands still gather."""
        hands = self.hands()
        busy = sum(unit.order in BUILDING for unit in hands) + self._orders.new_builders
        return max(len(hands) // 2, 1) - busy

    def builders_for(self, type: str) -> list[Entity]:
        makers = self._rules.makers[type]
        units = self.hands() if self._rules.is_workers_job(type) else self.soldiers
        return [unit for unit in self.free(units) if unit.type in makers]
