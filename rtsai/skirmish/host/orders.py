"""Giving orders to the host, and keeping count of who has had one in this think."""

from collections.abc import Sequence
from typing import cast

from rtsai.core.geometry import Spot
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, Host, RepairService, ResearchService
from rtsai.skirmish.state import Duty, FactionState


class Orders:
    """Each order is booked after the host has taken it, so one that raises leaves no trace."""

    def __init__(self, host: Host, faction: str, state: FactionState, ledger: Ledger) -> None:
        self._host, self._faction, self._state, self._ledger = host, faction, state, ledger
        self.taken: set[int] = set()
        """The units and buildings that have had an order in this think."""
        self.new_builders = 0

    def train(self, building: Entity, kind: EntityType, count: int = 1) -> None:
        if kind.role == "research":
            cast(ResearchService, self._host).research(self._faction, building.id, kind.id)
        else:
            self._host.train(self._faction, building.id, kind.id, count)
        self._ledger.spend(kind, count)
        self.taken.add(building.id)

    def place(self, worker: Entity, kind: EntityType, site: Spot) -> None:
        self._host.place(self._faction, worker.id, kind.id, site.x, site.z)
        self._ledger.spend(kind)
        self._book_builders([worker])

    def assist(self, workers: Sequence[Entity], site: Entity) -> None:
        self._host.assist(self._faction, _ids(workers), site.id)
        self._book_builders(workers)

    def repair(self, workers: Sequence[Entity], building: Entity) -> None:
        cast(RepairService, self._host).repair(self._faction, _ids(workers), building.id)
        self._book_builders(workers)

    def gather(self, workers: Sequence[Entity], node: int) -> None:
        self._host.gather(self._faction, _ids(workers), node)
        self._book(workers, None)

    def move(self, units: Sequence[Entity], to: Spot, duty: Duty) -> None:
        self._host.move(self._faction, _ids(units), to.x, to.z)
        self._book(units, duty)

    def attack(self, units: Sequence[Entity], target: int, duty: Duty) -> None:
        self._host.attack(self._faction, _ids(units), target)
        self._book(units, duty)

    def attack_move(self, units: Sequence[Entity], to: Spot, duty: Duty) -> None:
        self._host.attack_move(self._faction, _ids(units), to.x, to.z)
        self._book(units, duty)

    def _book_builders(self, workers: Sequence[Entity]) -> None:
        self.new_builders += len(workers)
        self._book(workers, None)

    def _book(self, units: Sequence[Entity], duty: Duty | None) -> None:
        for unit in units:
            self.taken.add(unit.id)
            if duty:
                self._state.duties[unit.id] = duty
            else:
                self._state.duties.pop(unit.id, None)


def _ids(units: Sequence[Entity]) -> list[int]:
    return [unit.id for unit in units]
