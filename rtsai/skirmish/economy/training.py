"""Giving orders to train, and keeping up the workers."""

from collections.abc import Iterable, Mapping
from itertools import filterfalse
from operator import itemgetter

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import LEDGER, ORDERS, ROSTER, RULES, VIEW
from rtsai.skirmish.leaves import PlanLeaf

QUEUED_ORDERS = 2
"""A queue holds this many orders at most, so that stock is not tied up in it."""


class Trainer(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    ledger = LEDGER.write()
    orders = ORDERS.write()

    def __init__(self, batch: int, detail: str = "") -> None:
        super().__init__(detail)
        self.batch = batch

    def _producers(self, of: Iterable[str]) -> list[Entity]:
        """The buildings that could take an order for any of these types, the least busy first."""
        taken, makers = self.orders.taken, {m for id in of for m in self.rules.makers[id]}
        able = [b for b in self.view.finished if b.type in makers and b.id not in taken]
        return sorted(filter(self._room, able), key=lambda building: len(building.queue))

    def _room(self, building: Entity) -> int:
        batch, queued = self.batch, len(building.queue)
        holds = min(QUEUED_ORDERS * batch, self.rules.types[building.type].queue)
        return max(min(holds - queued, batch), 0)

    def _train(self, building: Entity, kind: EntityType, wanted: float, *, essential: bool) -> int:
        most = int(min(self._room(building), wanted))
        count = self.ledger.affordable(kind, most, essential=essential)
        # While a batch is in training there is time to save for a full one.
        if not count or (building.queue and count < min(self.batch, wanted)):
            return 0
        self.orders.train(building, kind, count)
        return count

    def _why_not(self, kind: EntityType, *, essential: bool) -> bool:
        if lack := self.ledger.shortfall(kind, essential=essential):
            saving = not essential and not self.ledger.shortfall(kind, essential=True)
            return self.fail("{}: {:.0f} {} short" + saving * " while it saves up", kind.id, *lack)
        if kind.supply > self.ledger.supply_free:
            return self.fail("{}: no supply is free", kind.id)
        return self.fail("{}: saving for a full batch", kind.id)

    def _coming(self, type: str) -> int:
        return self.view.queued.get(type, 0) + self.ledger.ordered.get(type, 0)

    def _workers(self) -> int:
        """How many it has, counting those queued."""
        return len(self.roster.workers) + sum(map(self._coming, self.rules.workers))


class TrainWorkers(Trainer):
    def act(self) -> bool:
        wanted, before = self.roster.worker_cap, self._workers()
        if before >= wanted:
            return self.fail("{} of {}", before, wanted)
        have, passed_over = before, None
        for building in self._producers(self.rules.workers):
            kinds = (self.rules.types[id] for id in self.rules.types[building.type].makes)
            kind = next(
                (k for k in kinds if k.role == "worker" and not self.ledger.barrier(k)), None
            )
            if kind and have < wanted:
                have += self._train(building, kind, wanted - have, essential=True)
                passed_over = kind
        if have > before:
            return self.succeed("{} of {}, counting {} just ordered", have, wanted, have - before)
        if passed_over:
            return self._why_not(passed_over, essential=True)
        return self.fail("{} of {}, and no building is free to train one", have, wanted)


class TrainWorkerMix(Trainer):
    """Keeps each type of worker at its share of the plan's number, and one of each at least."""

    def __init__(self, mix: Mapping[str, float], batch: int) -> None:
        super().__init__(batch, ", ".join(f"{weight:g} {name}" for name, weight in mix.items()))
        self.mix = mix

    def act(self) -> bool:
        trained, passed_over = 0, None
        for building in self._producers(self.rules.all_named(self.mix)):
            makes = self.rules.types[building.type].makes
            if short := [(kind, n) for kind, n in self._shortages() if kind.id in makes]:
                passed_over, wanted = short[0]
                trained += self._train(building, passed_over, wanted, essential=True)
        if trained:
            return self.succeed("{} ordered", trained)
        if passed_over:
            return self._why_not(passed_over, essential=True)
        return self.fail("no type is short, or no building is free to train it")

    def _shortages(self) -> list[tuple[EntityType, int]]:
        """The types that can be trained, and how many each lacks. The scarcest comes first."""
        rules, total, shortages = self.rules, sum(self.mix.values()), []
        for name, weight in self.mix.items():
            have = rules.count(self.ledger.owned, name)
            wanted = max(round(self.roster.worker_cap * weight / total), 1)
            kinds = (rules.types[id] for id in rules.named(name, "worker", "soldier"))
            if have < wanted and (kind := next(filterfalse(self.ledger.barrier, kinds), None)):
                shortages.append((have / wanted, kind, wanted - have))
        return [(kind, lack) for _, kind, lack in sorted(shortages, key=itemgetter(0))]
