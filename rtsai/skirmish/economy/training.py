"""The step by which the producer grants a want for units."""

from math import floor, inf

from rtsai.skirmish.economy.grants import Step
from rtsai.skirmish.economy.wants import Books, Option
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity


class Train(Step):
    """Has each free building train, of the types that it can make, the one furthest under."""

    def act(self) -> bool | None:
        want, ledger, types = self.grant.want, self.ledger, self.rules.types
        options = want.options
        given = {id: 0 if want.extra else ledger.ordered[id] for id in options}
        mix = {
            id: Option(option.weight, option.have + given[id], option.room - given[id])
            for id, option in options.items()
            if not ledger.barrier(types[id])
        }
        if len(mix) > 1:  # Or they would wait for ever for the type that is furthest under.
            dry = [id for id in mix if self.grant.timeline.is_out_of_reach(types[id].cost)]
            mix = {id: option for id, option in mix.items() if id not in dry} or mix
        left, trained, makers = want.count - sum(given.values()), 0, self._makers(mix)
        self.wait("no building is free to train it" if left >= 1 else "it is under way")
        while left - trained >= 1 and (choice := self._next_order(makers, mix)):
            building, kind = choice
            makers.remove(building)
            count = self._order(building, kind, min(left - trained, mix[kind.id].room))
            mix[kind.id].have += count
            mix[kind.id].room -= count
            trained += count
            left -= not count and not want.mix  # This building saves for one of them.
        if not want.patience:
            self._save_for_the_next(mix, left - trained)
        return self.succeed("{} ordered", trained) if trained else None

    def _save_for_the_next(self, mix: dict[str, Option], count: float) -> None:
        """A building that cannot queue its next unit must find the price when it is free."""
        free_at, types, timeline = (
            self.state.record(Books).free_at,
            self.rules.types,
            self.grant.timeline,
        )
        for building in self.view.finished if free_at else ():
            if count >= 1 and building.id in free_at and building.id not in timeline.kept_for:
                made = (id for id in types[building.type].makes if id in mix and mix[id].room >= 1)
                if id := max(made, key=lambda id: mix[id].weight, default=None):
                    timeline.book(types[id].cost, free_at[building.id] - self.view.now)
                    timeline.kept_for.add(building.id)
                    count -= 1

    def _makers(self, mix: dict[str, Option]) -> list[Entity]:
        """The buildings that could take an order, the least busy first."""
        taken, makers = self.orders.taken, {m for id in mix for m in self.rules.makers[id]}
        able = [m for m in self.view.makers if m.type in makers and m.id not in taken]
        if self.rules.trainers:
            able = [m for m in able if not self.squads.owner(m.id) and m.order != "build"]
        return sorted(filter(self._room, able), key=lambda building: len(building.queue))

    def _room(self, building: Entity) -> int:
        batch: int = self.settings.batch
        holds = min(self.settings.queued * batch, self.rules.types[building.type].queue)
        if building.type in self.rules.trainers:  # It may be used up, or be wanted elsewhere.
            holds = 1
        return max(min(holds - len(building.queue), batch), 0)

    def _next_order(
        self, buildings: list[Entity], mix: dict[str, Option]
    ) -> tuple[Entity, EntityType] | None:
        """An empty queue goes first, and then the type that is furthest under."""
        types = self.rules.types
        weights, units = sum(o.weight for o in mix.values()), sum(o.have for o in mix.values()) or 1
        ranked = sorted(mix, key=lambda id: mix[id].have / units - mix[id].weight / weights)
        options = [
            (bool(building.queue), rank, index)
            for rank, id in enumerate(ranked if buildings else ())
            if mix[id].room >= 1 and self.ledger.room(types[id]) >= 1
            for index, building in enumerate(buildings)
            if building.type in self.rules.makers[id]
        ]
        if not options:
            return None
        _, rank, index = min(options)
        return buildings[index], types[ranked[rank]]

    def _order(self, building: Entity, kind: EntityType, wanted: float) -> int:
        """Train as many as it can. If that is none, its reason says why."""
        ledger, timeline = self.ledger, self.grant.timeline
        bounds = [timeline.spare(item) / cost for item, cost in kind.cost.items() if cost > 0]
        bounds.append(ledger.supply_free / kind.supply if kind.supply > kind.provides else inf)
        count = floor(min(self._room(building), wanted, ledger.room(kind), *bounds))
        # While a batch is in training there is time to save for a full one.
        if count >= (min(self.settings.batch, wanted) if building.queue else 1):
            self.orders.train(building, kind, count)
            if min(self.settings.queued, self.rules.types[building.type].queue) == 1:
                self.state.record(Books).free_at[building.id] = round(
                    self.view.now + kind.seconds, 6
                )
            return count
        saving = not (self.grant.want.patience or building.queue)
        if lack := timeline.shortfall(kind.cost):
            behind = all(ledger.stock.get(item, 0) >= cost for item, cost in kind.cost.items())
            why = " while it saves up for something else" if behind else saving * ", saving up"
            self.wait("{}: {:.0f} {} short" + why, kind.id, *lack)
        elif kind.supply > max(ledger.supply_free, kind.provides):
            self.wait("{}: no supply is free", kind.id)
        else:
            self.wait("{}: saving for a full batch", kind.id)
        if saving:
            timeline.book(kind.cost)
            ledger.supply_free -= min(kind.supply, max(ledger.supply_free, 0))
            self.orders.taken.add(building.id)
        return 0
