"""Which soldiers to train: the plan's weights, and all that bends or caps them."""

from collections.abc import Iterable
from math import ceil, inf

from py_trees.behaviour import Behaviour

from rtsai.core.nodes import Sequence
from rtsai.skirmish.economy.training import Trainer
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import LEDGER, MIX, ROOM, ROSTER, RULES, VARIABLES
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Adapt, Troop


class ArmyWeights(Sequence):
    def __init__(self, army: tuple[Troop, ...], steps: Iterable[Behaviour]) -> None:
        super().__init__("ArmyWeights", [ChooseMix(army), *steps])


class ChooseMix(PlanLeaf):
    """Takes the weights of the army's entries whose conditions hold, and that are under `max`."""

    ledger = LEDGER.read()
    variables = VARIABLES.read()
    mix = MIX.write()
    room = ROOM.write()

    def __init__(self, army: tuple[Troop, ...]) -> None:
        super().__init__(", ".join(f"{troop.weight:g} {troop.unit}" for troop in army))
        self.army = army

    def act(self) -> bool:
        mix: dict[str, float] = {}
        rooms: dict[str, float] = {}
        self.mix, self.room = mix, rooms
        for troop in self.army:
            if troop.weight and not (troop.when and self.variables.unmet(troop.when)):
                id = self.ledger.best(troop.unit, *UNITS).id
                room = inf if troop.max is None else troop.max - self.variables.owned(troop.unit)
                if room > 0:
                    mix[id] = mix.get(id, 0) + troop.weight
                    rooms[id] = max(rooms.get(id, 0), room)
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
        foes = [
            (id, n)
            for id, n in seen.items()
            if types[id].role == "soldier" and (types[id].dps or not types[id].carries)
        ]
        if not foes:
            return self.succeed("no enemy soldier has been seen")

        def factor(attacker: str, victim: str) -> float:
            return types[attacker].bonus.get(victim, 1) * self.rules.can_hit(attacker, victim)

        def edge(id: str) -> float:
            dealt = sum(n * factor(id, foe) for foe, n in foes)
            taken = sum(n * factor(foe, id) for foe, n in foes)
            return (dealt + 1) / (taken + 1)

        self.mix = {id: weight * edge(id) ** self.lean for id, weight in mix.items()}
        return self.succeed("{} does best against what it has seen", max(mix, key=edge))


class HoldMix(PlanLeaf):
    """Stops the types that are ahead of their share, until those that can be trained catch up."""

    rules = RULES.read()
    ledger = LEDGER.read()
    mix = MIX.read()
    room = ROOM.write()

    def act(self) -> bool:
        ledger, types, room = self.ledger, self.rules.types, self.room
        mix = {id: weight for id, weight in self.mix.items() if not ledger.barrier(types[id])}
        # The type that is furthest behind sets the size of army that the others may fill up to.
        size = min(((ledger.owned[id] + 1) / weight for id, weight in mix.items()), default=0)
        for id, weight in mix.items():
            room[id] = min(room[id], ceil(round(size * weight, 6)) + 1 - ledger.owned[id])
        if held := [id for id in mix if room[id] < 1]:
            return self.succeed("{} must wait for the others", " and ".join(held))
        return self.succeed("no type is over its share")


class TrainArmy(Trainer):
    """Has each building train, of what it can make, the type furthest under its weight."""

    mix = MIX.read()
    room = ROOM.write()

    def __init__(self, batch: int, save_up: bool) -> None:
        super().__init__(batch, "saves up" * save_up)
        self.save_up = save_up

    def act(self) -> bool:
        cap = self.roster.army_cap
        room = inf if cap is None else cap - self._size()
        if room < 1:
            return self.fail("the army is at its cap of {}", cap)
        trained, passed_over = 0, None
        waiting, types = self._producers(self.mix), self.rules.types
        able = (id for id in self.mix if not self.ledger.barrier(types[id]))
        mix, army = ({id: self.mix[id] for id in able}, self._army()) if waiting else ({}, {})
        while waiting and trained < room and (choice := self._next_order(waiting, mix, army)):
            building, kind = choice
            waiting.remove(building)
            wanted = min(room - trained, self.room[kind.id])
            count = self._train(building, kind, wanted, essential=False)
            army[kind.id] += count
            self.room[kind.id] -= count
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
        types, room, ledger = self.rules.types, self.room, self.ledger
        weights, soldiers = sum(mix.values()), sum(army[id] for id in mix) or 1
        ranked = sorted(mix, key=lambda id: army[id] / soldiers - mix[id] / weights)
        options = [
            (bool(building.queue), rank, index)
            for rank, id in enumerate(ranked)
            if room[id] >= 1 and ledger.room(types[id]) >= 1
            for index, building in enumerate(buildings)
            if id in types[building.type].makes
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
