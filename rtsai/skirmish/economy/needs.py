"""Wants for the buildings that a need calls for: houses, drop sites, farms and producers."""

from collections import Counter
from math import ceil
from typing import Literal

from attrs import Factory, define, frozen

from rtsai.core.geometry import Point, centre, nearest_first, point, within
from rtsai.core.settings import setting
from rtsai.skirmish.economy.harvest import HARVEST
from rtsai.skirmish.economy.wants import PATIENCE_SECONDS, Asking, Saving, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.nodes import DANGER
from rtsai.skirmish.settings import counted, listed

MOST_FARM_SITES = 2
PILE_A_SITE = 3
"""For each producer that is going up, a surplus must be larger by this many times its price."""
MOST_FIELDS = 48
"""How many nodes are looked at in search of a richer field."""


class SupplyGuard(Asking):
    """Wants a house when free supply, counting houses under way, is below a margin."""

    headed = True

    @frozen
    class Settings(Saving):
        margin: int = counted("It builds when its free supply falls below this.", default=3)
        house: str | None = setting(
            "The supply building. By default, the cheapest that can be built now.",
            default=None,
            names="building",
        )

    settings: Settings

    def label(self) -> str:
        return f"SupplyShort (under {self.settings.margin} free)"

    def act(self) -> bool | None:
        supply, ledger = self.view.supply, self.ledger
        houses = self.rules.houses(self.settings.house)
        if supply is None or not houses:
            return self.succeed("no building adds supply in this game")
        if supply.capacity + ledger.supply_coming >= supply.cap:
            return self.succeed("the game's cap of {} is reached", supply.cap)
        figures = "{} free and {} coming", ledger.supply_free, ledger.supply_coming
        if ledger.supply_free + ledger.supply_coming >= self.settings.margin:
            return self.succeed(*figures)
        house = next((kind for kind in houses if not ledger.barrier(kind)), houses[0])
        return self.ask(Want(house, "supply", patience=self.settings.patience, firm=True), *figures)


class Rebuild(Asking):
    """Wants a building of which it has fewer than it once had. What restores income comes first.

    A tree that does not place it gets one at its start, with `lost: vital`.
    """

    @frozen(slots=False)
    class Settings(Saving):
        lost: Literal["all", "vital", "none"] = setting(
            "Which are replaced. One is `vital` if the income or a want cannot do without it.",
            default="all",
        )

    settings: Settings

    @define
    class Memory:
        most_owned: dict[str, int] = Factory(dict)
        plots: list[Point] = Factory(list)
        """Where its buildings stood at the last think."""

    def act(self) -> bool | None:
        if self.settings.lost == "none":
            return self.succeed("it replaces nothing")
        self._take_stock()
        kinds = map(self.rules.types.__getitem__, sorted(self.memory.most_owned))
        lost = [kind for kind in kinds if self._is_lacking(kind) and not self.ledger.barrier(kind)]
        self.books.needed.clear()
        if not lost:
            return self.succeed("nothing is missing")
        kind = min(lost, key=lambda kind: (not self._restores_income(kind), not kind.makes))
        urgent = self._restores_income(kind)
        patience = 0 if urgent else min(self.settings.patience, PATIENCE_SECONDS)
        return self.ask(
            Want(kind, "rebuild", patience=patience, firm=urgent), "it lacks a {}", kind.id
        )

    def _is_lacking(self, kind: EntityType) -> bool:
        """What is built for a need, such as a house, is left to that need unless it is vital."""
        count = self.rules.count(self.ledger.owned, kind.id)
        if count >= self.memory.most_owned[kind.id]:
            return False
        if self.settings.lost == "all" and kind.id not in self.books.on_demand:
            return True
        return not count and (kind.id in self.books.needed or self._restores_income(kind))

    def _take_stock(self) -> None:
        view, memory, types = self.view, self.memory, self.rules.types
        plots = [point(building) for building in view.buildings]
        for plot in memory.plots:
            if plot not in plots:
                self.state.note_setback("site", plot, self.rules.near / 2, view.now)
        memory.plots = plots
        for id in memory.most_owned.keys() - types.keys():  # The game has changed since a save.
            del memory.most_owned[id]
        lineages = (id for building in view.buildings for id in self.rules.lineage(building.type))
        for id, count in Counter(lineages).items():
            memory.most_owned[id] = max(memory.most_owned.get(id, 0), count)
        wants = self.settings.lost == "all" or self.books.lacking or self.books.needed
        if wants and not self._has_had_or_wants_headquarters():
            memory.most_owned |= dict.fromkeys(self._first_headquarters(), 1)

    def _has_had_or_wants_headquarters(self) -> bool:
        types = (*self.memory.most_owned, *(project.type for project in self.books.projects))
        return any(self._makes_workers(self.rules.types[id]) for id in types)

    def _first_headquarters(self) -> list[str]:
        """What a faction that has never had one should build, once it can pay for it."""
        ledger, rules = self.ledger, self.rules
        able = [
            kind
            for kind in map(rules.types.__getitem__, sorted(rules.buildings))
            if self._makes_workers(kind) and not ledger.barrier(kind)
            if all(ledger.stock.get(item, 0) >= cost for item, cost in kind.cost.items())
        ]
        able.sort(key=lambda kind: (-len(kind.accepts), rules.price(kind.id)))
        return [kind.id for kind in able[:1]]

    def _makes_workers(self, kind: EntityType) -> bool:
        return any(id in self.rules.workers for id in kind.makes)

    def _restores_income(self, kind: EntityType) -> bool:
        types = self.rules.types
        if self.rules.count(self.ledger.owned, kind.id):
            return False
        accepted = {item for b in self.view.buildings for item in types[b.type].accepts}
        return self._makes_workers(kind) or not accepted.issuperset(kind.accepts)


@frozen(slots=False)
class DropSiteRules:
    types: tuple[str, ...] = listed(
        "The buildings to use: the first that accepts the item.", names="building", one_or_more=True
    )
    beyond: float = setting("One is built when gatherers carry items further than this.", minimum=1)
    gatherers: int = counted("How many must be carrying that far from one place.", 1, default=2)
    worth: float = setting(
        "The least that the nodes near a site must hold. If they hold less, it looks elsewhere.",
        default=0.0,
        minimum=0,
    )


class DropSiting(Asking):
    """The base of the nodes that want drop sites."""

    harvest = HARVEST.read()
    danger = DANGER.read()
    settings: Saving
    limits: DropSiteRules

    def want_site(self, limits: DropSiteRules) -> bool | None:
        self.limits = limits
        harvest, beyond = self.harvest, self.limits.beyond
        if (project := self.books.project("dropSite")) and project.placement:
            return self.wait("a drop site is on its way")
        needs = []
        for item, nodes in harvest.nodes.items():
            far = [n for n in nodes if harvest.crews[n.id] > 0 and harvest.haul(n) > beyond]
            if far and (kind := self._drop_site_for(item)):
                busy = [node for node in far if self._is_busy(node, far)]
                fields = busy and self._worth_it(busy, nodes)
                needs += [(node, kind) for node in fields if self._is_safe(node, kind)]
        if not needs:
            return self.succeed("no long haul calls for one")
        node, kind = needs[self.books.attempts("dropSite") % len(needs)]
        want = Want(kind, "dropSite", patience=self.settings.patience)
        want.around, want.radius = centre(self._field(node)), beyond / 2 + kind.size / 2
        return self.ask(want, "{} is hauled {:.0f}", node.item, harvest.haul(node))

    def _is_safe(self, node: ResourceNode, site: EntityType) -> bool:
        builders = self.rules.makers[site.id]
        return not self.danger.blocker(self.view.base, node, builders[0])

    def _is_busy(self, node: ResourceNode, far: list[ResourceNode]) -> bool:
        crew = sum(self.harvest.crews[n.id] for n in within(far, self.limits.beyond, node))
        return crew >= self.limits.gatherers

    def _worth_it(self, busy: list[ResourceNode], nodes: list[ResourceNode]) -> list[ResourceNode]:
        """The busy nodes that lie in rich fields; else other rich ones, unless one is served."""
        harvest, beyond = self.harvest, self.limits.beyond
        if rich := [node for node in busy if self._is_rich(self._field(node))]:
            return rich
        if self._is_rich([node for node in nodes if harvest.haul(node) <= beyond]):
            return []
        far = nearest_first((n for n in nodes if harvest.haul(n) > beyond), self.view.base)
        return [node for node in far[:MOST_FIELDS] if self._is_rich(self._field(node))]

    def _field(self, node: ResourceNode) -> list[ResourceNode]:
        return within(self.harvest.nodes[node.item], self.limits.beyond / 2, node)

    def _is_rich(self, nodes: list[ResourceNode]) -> bool:
        return sum(node.amount for node in nodes) >= self.limits.worth

    def _drop_site_for(self, item: str) -> EntityType | None:
        kinds = (self.rules.types[id] for id in self.rules.all_named(self.limits.types))
        return next((k for k in kinds if item in k.accepts and not self.ledger.barrier(k)), None)


class DropSites(DropSiting):
    """Wants a drop site where enough gatherers work far from one. A headquarters is one too."""

    @frozen(slots=False)
    class Settings(DropSiteRules, Saving): ...

    settings: Settings

    def act(self) -> bool | None:
        return self.want_site(self.settings)


class Farming(Asking):
    """The base of the nodes that want farms."""

    harvest = HARVEST.read()
    settings: Saving

    def want_farm(self, farm: EntityType, nodes: list[ResourceNode]) -> bool | None:
        """If these nodes of its item have too few places."""
        harvest, view, item = self.harvest, self.view, farm.yields or ""
        sites = self.ledger.owned[farm.id] - view.done[farm.id]
        own = {building.id for building in view.finished}
        each = next((harvest.places(node) for node in nodes if node.id in own), 1)
        places = sum(map(harvest.places, nodes)) + (sites and sites * each)
        wanted = ceil(round(harvest.shares.get(item, 0) * len(harvest.hands), 6))
        figures = "{:g} places for {} gatherers", places, wanted
        if places >= wanted or sites >= MOST_FARM_SITES:
            return self.succeed(*figures)
        if not (homes := [b for b in view.finished if item in self.rules.types[b.type].accepts]):
            return self.fail("no building accepts {}", item)
        home = nearest_first(homes, view.base)[self.books.attempts("farm") % len(homes)]
        want = Want(farm, "farm", patience=self.settings.patience)
        want.around, want.radius = point(home), 1.5 * self.rules.near
        return self.ask(want, *figures)


class Farms(Farming):
    """Wants a farm whenever its item has fewer places than its share of the gatherers."""

    @frozen
    class Settings(Saving):
        type: str = setting("The building that yields the item.", names="building")

    settings: Settings

    def act(self) -> bool | None:
        if not (farms := self.rules.farms(self.settings.type)):
            return self.fail("{} yields nothing", self.settings.type)
        farm = self.ledger.best_of(farms)
        return self.want_farm(farm, self.harvest.nodes[farm.yields or ""])


class Surplus(Asking):
    """Wants another producer for the army before it, when all are busy and stock is left over."""

    @frozen
    class Settings:
        pile: float = setting("How much of an item must be left unspent.", minimum=0)

    settings: Settings

    def act(self) -> bool | None:
        rules, ledger = self.rules, self.ledger
        piled = {item for item, spare in self.books.spare.items() if spare >= self.settings.pile}
        wanted = (want.mix for want in self.wants if piled and want.purpose == "army")
        weights = {id: option.weight for mix in wanted for id, option in mix.items()}
        kinds = [
            kind
            for kind in map(rules.types.__getitem__, weights)
            if piled.intersection(kind.cost)
            if kind.supply <= ledger.supply_free
            if not (barrier := ledger.barrier(kind)) or (barrier.lifting and self._producers(kind))
        ]
        if not kinds:
            return self.succeed("nothing piles up that it could spend on soldiers")
        producers = {b.id: b for kind in kinds for b in self._producers(kind)}.values()
        coming = sum(rules.price(b.type) for b in producers if b.progress < 1)
        beyond = max(self.books.spare.values()) - self.settings.pile
        if beyond < PILE_A_SITE * coming or any(b.progress >= 1 and not b.queue for b in producers):
            return self.succeed("a producer is idle or still being built")
        kinds.sort(key=lambda k: (len(self._producers(k)) / weights[k.id], -weights[k.id]))
        for kind in kinds:
            makers = (id for id in rules.makers[kind.id] if id in rules.buildings)
            if able := [id for id in makers if not ledger.barrier(rules.types[id])]:
                want = Want(rules.types[min(able, key=rules.price)], "surplus")
                return self.ask(want, "{} piles up", min(piled))
        return self.fail("it can build no producer")

    def _producers(self, kind: EntityType) -> list[Entity]:
        return [b for b in self.view.buildings if b.type in self.rules.makers[kind.id]]
