"""Giving orders to the host, and keeping count of who has had one in this think."""

from collections.abc import Sequence
from typing import cast

from rtsai.core.geometry import Spot
from rtsai.skirmish.army.passages import Passages
from rtsai.skirmish.economy.ledger import Ledger
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import (
    AbilityService,
    Entity,
    Host,
    RepairService,
    ResearchService,
    TransportService,
    UpgradeService,
)
from rtsai.skirmish.state import FactionState, March


class Orders:
    """Each order is booked after the host has taken it, so one that raises leaves no trace."""

    def __init__(self, host: Host, faction: str, state: FactionState, ledger: Ledger) -> None:
        self._host, self._faction, self._state, self._ledger = host, faction, state, ledger
        self.taken: set[int] = set()
        """The units and buildings that have had an order in this think."""
        self.given = 0
        """How many orders there have been."""
        self.keeps_marches = False
        """Whether it notes where each attack-move leads, so that a tactic can interrupt it."""
        self.passages: Passages | None = None
        """With these, an order that leads to another island waits for a transport."""
        self.new_builders = 0
        self.sent_to_gather: dict[int, int] = {}
        """The node that each of those was sent to."""

    def train(self, building: Entity, kind: EntityType, count: int = 1) -> None:
        if kind.role == "research":
            cast(ResearchService, self._host).research(self._faction, building.id, kind.id)
        elif kind.upgrade_of:
            cast(UpgradeService, self._host).upgrade_building(self._faction, building.id, kind.id)
        else:
            self._host.train(self._faction, building.id, kind.id, count)
        self.book_training(building.id, kind, count)

    def place(self, worker: Entity, kind: EntityType, site: Spot) -> None:
        self._host.place(self._faction, worker.id, kind.id, site.x, site.z)
        self.book_builders([worker.id], kind)

    def assist(self, workers: Sequence[Entity], site: Entity) -> None:
        if workers := self._on_foot(workers, site):
            self._host.assist(self._faction, _ids(workers), site.id)
            self.book_builders(_ids(workers))

    def repair(self, workers: Sequence[Entity], building: Entity) -> None:
        cast(RepairService, self._host).repair(self._faction, _ids(workers), building.id)
        self.book_builders(_ids(workers))

    def gather(self, workers: Sequence[Entity], node: int) -> None:
        if workers := self._on_foot(workers, self.passages.locate(node) if self.passages else None):
            self._host.gather(self._faction, _ids(workers), node)
            self.book_gatherers(_ids(workers), node)

    def move(self, units: Sequence[Entity], to: Spot, *, standby: bool = False) -> None:
        if units := self._on_foot(units, to, standby=standby):
            self._host.move(self._faction, _ids(units), to.x, to.z)
            self.book(_ids(units), standby=standby)

    def attack(self, units: Sequence[Entity], target: int) -> None:
        place = self.passages.locate(target) if self.passages else None
        if units := self._on_foot(units, place, fight=True):
            self._host.attack(self._faction, _ids(units), target)
            self.book(_ids(units))

    def attack_move(self, units: Sequence[Entity], to: Spot, *, standby: bool = False) -> None:
        """A unit that a tactic has diverted goes there once its fight is over."""
        if not (ids := _ids(self._on_foot(units, to, fight=True, standby=standby))):
            return
        marches = self._state.marches
        before = {id: marches[id] for id in ids if id in marches}
        at_once = [id for id in ids if not (id in before and before[id].diverted)]
        if at_once:
            self._host.attack_move(self._faction, at_once, to.x, to.z)
        self.book(ids, standby=standby)
        for id in ids if self.keeps_marches else ():
            marches[id] = march = before.get(id) or March(to.x, to.z)
            march.x, march.z, march.idle = to.x, to.z, False

    def _on_foot(
        self,
        units: Sequence[Entity],
        to: Spot | None,
        *,
        fight: bool = False,
        standby: bool = False,
    ) -> Sequence[Entity]:
        """Book a passage for those who need one to get there, and return the others."""
        if not (self.passages and to and (held := self.passages.for_order(units, to, fight))):
            return units
        self.book(list(held), standby=standby)
        self._state.passages |= held
        return [unit for unit in units if unit.id not in held]

    def divert(self, units: Sequence[Entity], to: Spot | int) -> None:
        """Interrupt their marches with a move, or with an attack on the enemy of that id."""
        if isinstance(to, int):
            self._host.attack(self._faction, _ids(units), to)
        else:
            self._host.move(self._faction, _ids(units), to.x, to.z)
        self.given += 1
        for unit in units:
            self._state.marches[unit.id].diverted = True

    def resume(self, units: Sequence[Entity], to: Spot) -> None:
        """Send diverted units on. One that was idle goes back to its post, and stays free."""
        self._host.attack_move(self._faction, _ids(units), to.x, to.z)
        self.given += 1
        for unit in units:
            march = self._state.marches[unit.id]
            if march.idle:
                self._state.standby.add(unit.id)
            march.diverted = march.idle = False

    def call_to_beach(self, units: Sequence[Entity], beach: Spot) -> None:
        """This and `board` leave their passages as they are."""
        self._host.move(self._faction, _ids(units), beach.x, beach.z)
        self.given += 1

    def board(self, units: Sequence[Entity], transport: Entity) -> None:
        cast(TransportService, self._host).board_transport(self._faction, _ids(units), transport.id)
        self.given += 1

    def unload(self, transport: Entity, at: Spot) -> None:
        cast(TransportService, self._host).unload_transport(self._faction, transport.id, at.x, at.z)
        self.book([transport.id])

    def use_ability(
        self, caster: Entity, ability: str, target: int | None, at: Spot, *, standby: bool
    ) -> None:
        host = cast(AbilityService, self._host)
        host.use_ability(self._faction, caster.id, ability, target, at.x, at.z)
        self.book([caster.id], standby=standby)

    def book(self, units: Sequence[int], *, standby: bool = False) -> None:
        """Note an order. Units on `standby` only go somewhere to wait, and so they stay free."""
        self.taken.update(units)
        self.given += 1
        for id in units if self._state.marches else ():
            self._state.marches.pop(id, None)
        for id in units if self._state.passages else ():
            self._state.passages.pop(id, None)
        if standby:
            self._state.standby.update(units)
        else:
            self._state.standby.difference_update(units)

    def book_training(self, building: int, kind: EntityType, count: int) -> None:
        self._ledger.spend(kind, count)
        self.taken.add(building)
        self.given += 1

    def book_builders(self, workers: Sequence[int], placed: EntityType | None = None) -> None:
        if placed:
            self._ledger.spend(placed)
        self.new_builders += len(workers)
        self.book(workers)

    def book_gatherers(self, workers: Sequence[int], node: int) -> None:
        self.sent_to_gather |= dict.fromkeys(workers, node)
        self.book(workers)


def _ids(units: Sequence[Entity]) -> list[int]:
    return [unit.id for unit in units]
