"""What the water asks of the economy: transports, and bases on new islands."""

from math import ceil

from attrs import frozen

from rtsai.core.geometry import Point, centre, distance, nearest
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.economy.wants import Asking, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.mechanics.transport import OfFleet
from rtsai.skirmish.nodes import DANGER
from rtsai.skirmish.settings import counted, listed

RUNNING_LOW = 0.5
"""It settles an island when its own hold less of an item than this share of what is there."""


class WantTransports(OfFleet, Asking):
    """Wants room for those who wait to cross, or who would have to in an attack."""

    @frozen
    class Settings:
        most: int = counted("The most transports that it trains.", default=4)

    settings: Settings

    def act(self) -> bool | None:
        view, ground, units = self.view, self.ground, self.fleet.travellers()
        if view.enemy_start and ground.is_ferried(view.base, view.enemy_start):
            units += self.roster.free_soldiers()
        seats, kind = (
            len(set(ids(filter(self._walks, units)))),
            self.ledger.best_of(ground.transports),
        )
        wanted = min(ceil(seats / kind.carries), self.settings.most)
        have = sum(self.ledger.owned[each.id] for each in ground.transports)
        figures = "it has {}, and needs {} for {} units", have, wanted, seats
        return (
            self.ask(Want(kind, "transport", prerequisites=True), *figures)
            if have < wanted
            else self.succeed(*figures)
        )


class Settle(OfFleet, Asking):
    """Wants a drop site on a safe island that has more of an item than its own have left."""

    danger = DANGER.read()

    @frozen
    class Settings:
        items: tuple[str, ...] = listed("By default, the game's first.", default=(), names="item")
        types: tuple[str, ...] = listed(
            "The drop sites to use. By default, the cheapest.", default=(), names="building"
        )

    settings: Settings

    def act(self) -> bool | None:
        rules, project = self.rules, self.books.project("colony")
        if project and project.placement:
            return self.wait("a drop site is on its way")
        for item in self.settings.items or rules.items[:1]:
            if (field := self._field(item)) and (kind := self._drop_site(item)):
                middle = centre(field)
                if project and project.failed_searches:
                    self.state.note_setback("site", field[0], rules.near, self.view.now, times=2)
                    return self.fail("there is no room at {:.0f}, {:.0f}", *middle)
                want = Want(kind, "colony", around=middle, radius=rules.near)
                want.builders = self._settler(kind, middle)
                return self.ask(want, "there is more {} at {:.0f}, {:.0f}", item, *middle)
        return self.succeed("its own islands hold enough, or no other is safe")

    def _settler(self, kind: EntityType, goal: Point) -> list[Entity]:
        """A free builder on that island, which is kept from other work. It sends one if need be."""
        fleet, makers, free = (
            self.fleet,
            self.rules.makers[kind.id],
            self.roster.builders_for(kind.id),
        )
        island = fleet.chart.island(goal)
        if there := [unit for unit in free if fleet.chart.island(unit) == island][:1]:
            self.orders.taken.update(ids(there))
            return there
        islands = {fleet.bound_for(unit) for unit in fleet.travellers() if unit.type in makers}
        landed = (u for u in self.view.units if u.type in makers and u.aboard is None)
        if island not in islands.union(map(fleet.chart.island, landed)) and (
            settler := nearest(free, goal)
        ):
            self.orders.move([settler], goal)
        return []

    def _field(self, item: str) -> list[ResourceNode]:
        """The nodes around the nearest one on an island that is worth settling."""
        view, rules, chart = self.view, self.rules, self.fleet.chart
        islands: dict[int | None, list[ResourceNode]] = {}
        for node in view.nodes:
            if node.item == item:
                islands.setdefault(chart.island(node), []).append(node)
        homes = {chart.island(b) for b in view.buildings if item in rules.types[b.type].accepts}
        left = sum(node.amount for home in islands if home in homes for node in islands[home])
        theirs = {chart.island(e) for e in view.known if e.type in rules.buildings}
        theirs |= {chart.island(rival.start) for rival in view.rivals}
        worker = next(iter(rules.workers), "")
        options = [
            node
            for island, nodes in islands.items()
            if island not in homes | theirs and left < RUNNING_LOW * sum(n.amount for n in nodes)
            for node in nodes
            if self.ground.is_ferried(view.base, node)
            and not self.state.avoids("site", node)
            and not self.danger.at(node, worker)
        ]
        if (first := nearest(options, view.base)) is None:
            return []
        others = (node for node in islands[chart.island(first)] if node is not first)
        return [first, *(node for node in others if distance(node, first) <= rules.near)]

    def _drop_site(self, item: str) -> EntityType | None:
        rules = self.rules
        kinds = [rules.types[id] for id in rules.all_named(self.settings.types)] or sorted(
            rules.types.values(), key=lambda kind: sum(kind.cost.values())
        )
        able = (k for k in kinds if item in k.accepts and not (k.upgrade_of or k.shore))
        return next((kind for kind in able if not self.ledger.barrier(kind)), None)
