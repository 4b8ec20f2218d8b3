"""Who works and who fights in one think, and the base of the nodes that give them orders."""

from collections.abc import Iterable

from rtsai.core.blackboard import Key
from rtsai.skirmish.command.orders import ORDERS, Orders
from rtsai.skirmish.command.squads import SQUADS, Squads
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PlanLeaf
from rtsai.skirmish.state import Priority
from rtsai.skirmish.view.sight import View

BUILDING = ("build", "repair")
"""The orders of a builder."""


class Roster:
    def __init__(self, rules: Rules, view: View, squads: Squads, orders: Orders) -> None:
        self._rules, self._view, self._squads, self._orders = rules, view, squads, orders
        self.soldiers_gather: tuple[str, ...] = ()
        """The items that free soldiers gather."""
        self.kept_workers = 0
        """If the army has workers in it, how many are not to be counted there."""
        workers = frozenset(rules.workers)
        posted = {id for squad in squads.of_kind("plan") for id in squad.units}
        self.workers = [u for u in view.units if u.type in workers and u.id not in posted]
        others = workers | rules.civilians
        self.soldiers = [unit for unit in view.units if unit.type not in others]

    def free(self, units: Iterable[Entity]) -> list[Entity]:
        """Those that the economy may give a task."""
        return self._squads.free(units)

    def free_soldiers(self) -> list[Entity]:
        """Those that a squad may take: those in none, and a wave that is still gathering."""
        return self._squads.free(self.soldiers, Priority.GATHERING)

    def defenders(self) -> list[Entity]:
        """Those that the defence may take: the free soldiers, and those that a squad lends."""
        priority_of = self._squads.priority_of
        lent = [unit for unit in self.soldiers if priority_of(unit) == Priority.LENDING]
        return self.free_soldiers() + lent

    def hands(self) -> list[Entity]:
        """The workers, and the soldiers who work while they are in no squad."""
        if not self.soldiers_gather:
            return self.workers
        types, owner = self._rules.types, self._squads.owner
        return self.workers + [
            u for u in self.soldiers if types[u.type].gathers and not owner(u.id)
        ]

    def builders_to_spare(self) -> int:
        """How many more may build or repair, so that half of those who can gather still do."""
        hands, types = self.hands() + self._view.yards, self._rules.types
        busy = sum(unit.order in BUILDING for unit in hands) + self._orders.new_builders
        others = sum(not types[unit.type].gathers for unit in hands)
        return max(others + (len(hands) - others) // 2, 1) - busy

    def builders_for(self, type: str) -> list[Entity]:
        makers = self._rules.makers[type]
        units = self.hands() if self._rules.is_workers_job(type) else self.soldiers
        taken = self._orders.taken
        yards = [b for b in self._view.yards if b.order != "build" and b.id not in taken]
        return [each for each in yards + self.free(units) if each.type in makers]


ROSTER = Key[Roster]("roster")


class Commander(PlanLeaf):
    """The base of the leaves that take units and give them orders."""

    roster = ROSTER.write()
    squads = SQUADS.write()
    orders = ORDERS.write()
