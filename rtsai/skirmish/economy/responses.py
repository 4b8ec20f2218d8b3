"""The economy's answers to the state of the game: a threat, a surplus and the supply cap."""

from math import floor

from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import LEDGER, MIX, ORDERS, REQUEST, ROSTER, RULES, VIEW, BuildRequest
from rtsai.skirmish.leaves import PlanLeaf


class LeaveSupply(PlanLeaf):
    """Caps the workers so that a share of the game's supply is left for soldiers."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.write()

    def __init__(self, share: float) -> None:
        super().__init__(f"{share:.0%} for the army")
        self.share = share

    def act(self) -> bool:
        each = max((self.rules.types[id].supply for id in self.rules.workers), default=0)
        if not (each and (supply := self.view.supply)):
            return self.fail("workers use no supply in this game")
        most = floor(supply.cap * (1 - self.share) / each)
        self.roster.worker_cap = min(self.roster.worker_cap, most)
        return self.succeed("up to {} workers", self.roster.worker_cap)


class _OfProducers(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    orders = ORDERS.read()
    mix = MIX.read()
    ledger = LEDGER.write()

    def _trainable(self) -> list[EntityType]:
        """The types of the mix that it has room for, the most wanted first."""
        kinds = (self.rules.types[id] for id in sorted(self.mix, key=lambda id: -self.mix[id]))
        ledger = self.ledger
        return [k for k in kinds if k.supply <= ledger.supply_free and not ledger.barrier(k)]

    def _producers(self, kind: EntityType) -> list[Entity]:
        return [b for b in self.view.buildings if b.type in self.rules.makers[kind.id]]

    def _is_busy(self, building: Entity) -> bool:
        return bool(building.queue) or building.id in self.orders.taken


class KeepStockForSoldiers(_OfProducers):
    """Keeps the price of a soldier from everything else, for each producer that stands idle."""

    def act(self) -> bool:
        waiting: dict[int, EntityType] = {}
        for kind in self._trainable():
            for building in self._producers(kind):
                if building.progress >= 1 and not self._is_busy(building):
                    waiting.setdefault(building.id, kind)
        for kind in waiting.values():
            self.ledger.save_for(kind.cost, urgent=True)
        return self.succeed("{} producers are waiting for stock", len(waiting))


class StockPilesUp(_OfProducers):
    """Passes when every producer is busy and stock is left over, and asks for another."""

    roster = ROSTER.read()
    request = REQUEST.write()

    def __init__(self, pile: float) -> None:
        super().__init__(f"over {pile:g}")
        self.pile = pile

    def act(self) -> bool:
        ledger, roster = self.ledger, self.roster
        piled = {item for item in ledger.stock if ledger.spare(item) >= self.pile}
        kinds = [k for k in self._trainable() if piled.intersection(k.cost)] if piled else []
        if not kinds or (roster.army_cap is not None and len(roster.soldiers) >= roster.army_cap):
            return self.fail("nothing piles up that it could spend on soldiers")
        if not all(self._is_busy(b) for kind in kinds for b in self._producers(kind)):
            return self.fail("a producer is idle or still being built")
        for kind in sorted(kinds, key=lambda k: len(self._producers(k)) / self.mix[k.id]):
            makers = (self.rules.types[id] for id in self.rules.makers[kind.id])
            able = (k for k in makers if k.role == "building" and not ledger.barrier(k))
            if maker := min(able, key=lambda k: sum(k.cost.values()), default=None):
                self.request = BuildRequest(maker, "surplus")
                return self.succeed("{} piles up, so it wants another {}", min(piled), maker.id)
        return self.fail("it can build no producer")
