"""Training what the squads lack."""

from collections import Counter

from rtsai.skirmish.army.recruiting import types_for, unfilled
from rtsai.skirmish.economy.training import Trainer
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.keys import RECRUITMENT


class TrainForSquads(Trainer):
    """Comes ahead of the army mix, and keeps from it the stock that a recruit is short of."""

    recruitment = RECRUITMENT.read()

    def act(self) -> bool:
        if not any(self.recruitment.lacking.values()):
            return self.fail("no squad lacks a unit")
        wanted = Counter[str]()
        for lacking in self.recruitment.lacking.values():
            wanted.update(lacking)
        coming = self.view.queued + self.ledger.ordered
        self.fail("all that they lack is in training")
        needs = unfilled(wanted, coming, self.rules)
        trained = sum(self._train_for(name, count) for name, count in needs.items())
        return self.succeed("{} ordered", trained) if trained else False

    def _train_for(self, name: str, wanted: int) -> int:
        """Order up to that many. If it orders none, its reason says why."""
        ledger, types = self.ledger, self.rules.types
        kinds = [types[id] for id in types_for(name, self.rules)]
        kind = next((kind for kind in kinds if not ledger.barrier(kind)), None)
        if kind is None:
            barrier = ledger.barrier(kinds[-1] if kinds else types[name])
            self.fail("{}: {}", name, barrier and barrier.cause)
            return 0
        self.fail("{}: no building is free to train it", kind.id)
        return self._order(kind, wanted)

    def _order(self, kind: EntityType, wanted: int) -> int:
        trained = 0
        for building in self._producers([kind.id]):
            if trained < wanted:
                if count := self._train(building, kind, wanted - trained, essential=False):
                    trained += count
                else:
                    self._why_not(kind, essential=False)
                    self.ledger.save_for(kind.cost)
                    self.orders.taken.add(building.id)
                    break
        return trained
