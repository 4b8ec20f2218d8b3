"""Training workers and soldiers."""

from collections.abc import Mapping
from itertools import filterfalse
from math import ceil, inf
from operator import itemgetter

from rtsai.core.nodes import Sequence
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import LEDGER, MIX, ORDERS, ROSTER, RULES, VARIABLES, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Adapt, Troop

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

    def _producers(self) -> list[Entity]:
        """The buildings that could take an order, the least busy first."""
        taken, types = self.orders.taken, self.rules.types
        able = (b for b in self.view.finished if types[b.type].makes and b.id not in taken)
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
        return self.view.queued[type] + self.ledger.ordered[type]

    def _workers(self) -> int:
        """How many it has, counting those queued."""
        return len(self.roster.workers) + sum(map(self._coming, self.rules.workers))


class TrainWorkers(Trainer):
    def act(self) -> bool:
        wanted, before = self.roster.worker_cap, self._workers()
        if before >= wanted:
            return self.fail("{} of {}", before, wanted)
        have, passed_over = before, None
        for building in self._producers():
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
        for building in self._producers():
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


class ArmyWeights(Sequence):
    def __init__(self, army: tuple[Troop, ...], counter: float, training: "TrainArmy") -> None:
        countering = [CounterSeenEnemy(counter)] if counter else []
        super().__init__("ArmyWeights", [ChooseMix(army), *countering, training])


class ChooseMix(PlanLeaf):
    """Takes the weights of the army's entries whose conditions hold."""

    ledger = LEDGER.read()
    variables = VARIABLES.read()
    mix = MIX.write()

    def __init__(self, army: tuple[Troop, ...]) -> None:
        super().__init__(", ".join(f"{troop.weight:g} {troop.unit}" for troop in army))
        self.army = army

    def act(self) -> bool:
        mix: dict[str, float] = {}
        self.mix = mix
        for troop in self.army:
            if troop.weight and not (troop.when and self.variables.unmet(troop.when)):
                id = self.ledger.best(troop.unit, *UNITS).id
                mix[id] = mix.get(id, 0) + troop.weight
        return self.succeed("{} types", len(mix)) if mix else self.fail("no unit is wanted")


class CounterSeenEnemy(PlanLeaf):
    """Weighs each type by the damage it would deal to the enemy's soldiers, over what it takes."""

    rules = RULES.read()
    variables = VARIABLES.read()
    mix = MIX.write()

    def __init__(self, lean: float) -> None:
        super().__init__()
        self.lean = lean

    def act(self) -> bool:
        types, mix = self.rules.types, self.mix
        seen = self.variables.enemy_types
        foes = [(types[id], n) for id, n in seen.items() if types[id].role == "soldier"]
        if not foes:
            return self.succeed("no enemy soldier has been seen")

        def edge(id: str) -> float:
            dealt = sum(n * types[id].bonus.get(foe.id, 1) for foe, n in foes)
            taken = sum(n * foe.bonus.get(id, 1) for foe, n in foes)
            return (dealt + 1) / (taken + 1)

        self.mix = {id: weight * edge(id) ** self.lean for id, weight in mix.items()}
        return self.succeed("{} does best against what it has seen", max(mix, key=edge))


class TrainArmy(Trainer):
    """Has each building train, of what it can make, the type furthest under its weight."""

    mix = MIX.read()

    def __init__(self, batch: int, save_up: bool) -> None:
        super().__init__(batch, "saves up" * save_up)
        self.save_up = save_up

    def act(self) -> bool:
        army, cap = self._army(), self.roster.army_cap
        room = inf if cap is None else cap - self._size()
        if room < 1:
            return self.fail("the army is at its cap of {}", cap)
        trained, passed_over = 0, None
        waiting, types = self._producers(), self.rules.types
        mix = {
            id: n for id, n in self.mix.items() if waiting and not self.ledger.barrier(types[id])
        }
        while trained < room and (choice := self._next_order(waiting, mix, army)):
            building, kind = choice
            waiting.remove(building)
            count = self._train(building, kind, room - trained, essential=False)
            army[kind.id] += count
            trained += count
            if not count:
                passed_over = passed_over or kind
                if self.save_up and not building.queue:
                    self.ledger.save_for(kind.cost)
        if trained:
            return self.succeed("{} ordered", trained)
        if passed_over:
            return self._why_not(passed_over, essential=False)
        return self.fail("no building is free to train any of them")

    def _army(self) -> dict[str, int]:
        """The soldiers of each type in the mix, counting those queued."""
        army = {id: self._coming(id) for id in self.mix}
        for id in self.rules.workers:
            if id in army:
                army[id] = min(army[id], self._spare_workers())
        for unit in self.roster.soldiers:
            if unit.type in army:
                army[unit.type] += 1
        return army

    def _spare_workers(self) -> int:
        return max(self._workers() - max(self.roster.worker_cap, len(self.roster.workers)), 0)

    def _size(self) -> int:
        queued = sum(map(self._coming, self.rules.soldiers))
        return len(self.roster.soldiers) + queued + self._spare_workers()

    def _next_order(
        self, buildings: list[Entity], mix: dict[str, float], army: dict[str, int]
    ) -> tuple[Entity, EntityType] | None:
        """An empty queue goes first, and then the type that is furthest under."""
        types = self.rules.types
        weights, soldiers = sum(mix.values()), sum(army[id] for id in mix) or 1
        ranked = sorted(mix, key=lambda id: army[id] / soldiers - mix[id] / weights)
        options = [
            (bool(building.queue), rank, index)
            for rank, id in enumerate(ranked)
            for index, building in enumerate(buildings)
            if id in types[building.type].makes and self.ledger.room(types[id]) >= 1
        ]
        if not options:
            return None
        _, rank, index = min(options)
        return buildings[index], types[ranked[rank]]


class KeepPace(PlanLeaf):
    """Caps the army and the workers at a lead over the enemy's, within the plan's bounds."""

    rules = RULES.read()
    ledger = LEDGER.read()
    variables = VARIABLES.read()
    roster = ROSTER.write()

    def __init__(self, settings: Adapt, army: tuple[Troop, ...]) -> None:
        super().__init__(f"a lead of {settings.lead:g}")
        self.settings, self.army = settings, army

    def act(self) -> bool:
        roster, power, adapt = self.roster, self.rules.power, self.settings
        theirs = sum(
            n * power.get(id, 0)
            for id, n in self.variables.enemy_types.items()
            if self.rules.types[id].role == "soldier"
        )
        kinds = (self.ledger.best(troop.unit, *UNITS) for troop in self.army)
        each = [power[kind.id] for kind in kinds if power[kind.id]] or [1]
        unseen = self.variables.outlook.unseen
        soldiers = theirs * len(each) / sum(each) + unseen("soldier")
        army = max(ceil(adapt.lead * soldiers), adapt.min_army)
        workers = ceil(adapt.lead * (self.variables.enemy("worker") + unseen("worker")))
        workers = max(workers, adapt.min_workers)
        roster.army_cap = army if roster.army_cap is None else min(army, roster.army_cap)
        roster.worker_cap = min(workers, roster.worker_cap)
        return self.succeed("up to {} soldiers, {} workers", roster.army_cap, roster.worker_cap)
