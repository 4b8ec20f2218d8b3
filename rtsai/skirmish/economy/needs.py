"""Guards that find a building to be needed: a house, a lost building, a drop site or a farm."""

from collections import Counter
from math import ceil

from rtsai.core.geometry import centre, nearest_first, point, within
from rtsai.core.nodes import Sequence
from rtsai.skirmish.economy.construction import Build, BuildSettings
from rtsai.skirmish.economy.provisions import Provisions
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.keys import DANGER, HARVEST, LEDGER, REQUEST, RULES, STATE, VIEW, BuildRequest
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import DropSites, Farms
from rtsai.skirmish.state import FactionState, Purpose

MOST_FARM_SITES = 2
MOST_FIELDS = 48
"""How many nodes are looked at in search of a richer field."""


class SupplyGuard(Sequence):
    def __init__(self, margin: int, house: str | None, building: BuildSettings) -> None:
        super().__init__("SupplyGuard", [SupplyShort(margin, house), Build(building)])


class SupplyShort(PlanLeaf):
    """Passes when free supply, counting houses under way, is below the plan's margin."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.read()
    request = REQUEST.write()

    def __init__(self, margin: int, house: str | None) -> None:
        super().__init__(f"under {margin} free")
        self.margin, self.house = margin, house

    def act(self) -> bool:
        supply, ledger = self.view.supply, self.ledger
        houses = self.rules.houses(self.house)
        if supply is None or not houses:
            return self.fail("no building adds supply in this game")
        if supply.capacity + ledger.supply_coming >= supply.cap:
            return self.fail("the game's cap of {} is reached", supply.cap)
        figures = "{} free and {} coming", ledger.supply_free, ledger.supply_coming
        if ledger.supply_free + ledger.supply_coming >= self.margin:
            return self.fail(*figures)
        house = next((kind for kind in houses if not ledger.barrier(kind)), houses[0])
        self.request = BuildRequest(house, "supply")
        return self.succeed(*figures)


class BuildingLost(PlanLeaf):
    """Passes when it has fewer of a building than it once had, or no headquarters."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.read()
    state = STATE.write()
    request = REQUEST.write()

    def __init__(self, provisions: Provisions) -> None:
        super().__init__()
        self.provisions = provisions

    def act(self) -> bool:
        self._take_stock()
        on_demand = self.provisions.on_demand(self.rules)
        types, ledger = self.rules.types, self.ledger
        # What other guards build on demand is left to them, except the last headquarters.
        lost = [
            types[id]
            for id, most in sorted(self.state.most_owned.items())
            if self.rules.count(ledger.owned, id)
            < (self._restores_income(types[id]) if id in on_demand else most)
            and not ledger.barrier(types[id])
        ]
        if not lost:
            return self.fail("nothing is missing")
        kind = min(lost, key=lambda kind: (not self._restores_income(kind), not kind.makes))
        self.request = BuildRequest(kind, "rebuild", urgent=self._restores_income(kind))
        return self.succeed("{} has been lost", kind.id)

    def _take_stock(self) -> None:
        view, state, types = self.view, self.state, self.rules.types
        plots = [point(building) for building in view.buildings]
        for plot in state.plots:
            if plot not in plots:
                state.note_setback("site", plot, self.rules.near / 2, view.now)
        state.plots = plots
        for id, count in Counter(building.type for building in view.buildings).items():
            state.most_owned[id] = max(state.most_owned.get(id, 0), count)
        if not any(self._makes_workers(types[id]) for id in state.most_owned):
            state.most_owned |= dict.fromkeys(self._first_headquarters(), 1)

    def _first_headquarters(self) -> list[str]:
        """What a faction that has never had one should build, once it can pay for it."""
        ledger, kinds = self.ledger, map(self.rules.types.__getitem__, sorted(self.rules.buildings))
        able = [
            k
            for k in kinds
            if self._makes_workers(k) and not (ledger.barrier(k) or ledger.shortfall(k))
        ]
        return [k.id for k in sorted(able, key=lambda k: (-len(k.accepts), sum(k.cost.values())))][
            :1
        ]

    def _makes_workers(self, kind: EntityType) -> bool:
        return any(id in self.rules.workers for id in kind.makes)

    def _restores_income(self, kind: EntityType) -> bool:
        types = self.rules.types
        if self.rules.count(self.ledger.owned, kind.id):
            return False
        accepted = {item for b in self.view.buildings for item in types[b.type].accepts}
        return self._makes_workers(kind) or not accepted.issuperset(kind.accepts)


class HaulTooLong(PlanLeaf):
    """Passes when enough gatherers work at nodes that are far from any drop site."""

    rules = RULES.read()
    view = VIEW.read()
    harvest = HARVEST.read()
    ledger = LEDGER.read()
    state = STATE.read()
    danger = DANGER.read()
    request = REQUEST.write()

    def __init__(self, settings: DropSites) -> None:
        super().__init__(f"over {settings.beyond:g}")
        self.settings = settings

    def act(self) -> bool:
        harvest, beyond = self.harvest, self.settings.beyond
        if (project := self.state.project("dropSite")) and project.placement:
            return self.fail("a drop site is on its way")
        needs = []
        for item, nodes in harvest.nodes.items():
            far = [n for n in nodes if harvest.crews[n.id] > 0 and harvest.haul(n) > beyond]
            if far and (kind := self._drop_site_for(item)):
                busy = [node for node in far if self._is_busy(node, far)]
                fields = busy and self._worth_it(busy, nodes)
                needs += [(node, kind) for node in fields if self._is_safe(node, kind)]
        if not needs:
            return self.fail("no long haul calls for one")
        node, kind = needs[_attempts(self.state, "dropSite") % len(needs)]
        field = centre(self._field(node))
        self.request = BuildRequest(
            kind, "dropSite", around=field, radius=beyond / 2 + kind.size / 2
        )
        return self.succeed("{} is hauled {:.0f}", node.item, harvest.haul(node))

    def _is_safe(self, node: ResourceNode, site: EntityType) -> bool:
        builders = self.rules.makers[site.id]
        return not self.danger.blocker(self.view.base, node, builders[0])

    def _is_busy(self, node: ResourceNode, far: list[ResourceNode]) -> bool:
        crew = sum(self.harvest.crews[n.id] for n in within(far, self.settings.beyond, node))
        return crew >= self.settings.gatherers

    def _worth_it(self, busy: list[ResourceNode], nodes: list[ResourceNode]) -> list[ResourceNode]:
        """The busy nodes that lie in rich fields; else other rich ones, unless one is served."""
        harvest, beyond = self.harvest, self.settings.beyond
        if rich := [node for node in busy if self._is_rich(self._field(node))]:
            return rich
        if self._is_rich([node for node in nodes if harvest.haul(node) <= beyond]):
            return []
        far = nearest_first((n for n in nodes if harvest.haul(n) > beyond), self.view.base)
        return [node for node in far[:MOST_FIELDS] if self._is_rich(self._field(node))]

    def _field(self, node: ResourceNode) -> list[ResourceNode]:
        return within(self.harvest.nodes[node.item], self.settings.beyond / 2, node)

    def _is_rich(self, nodes: list[ResourceNode]) -> bool:
        return sum(node.amount for node in nodes) >= self.settings.worth

    def _drop_site_for(self, item: str) -> EntityType | None:
        kinds = (self.rules.types[id] for id in self.rules.all_named(self.settings.types))
        return next((k for k in kinds if item in k.accepts and not self.ledger.barrier(k)), None)


class FarmsShort(PlanLeaf):
    """Passes when the farms' item has fewer places than its share of the gatherers."""

    rules = RULES.read()
    view = VIEW.read()
    harvest = HARVEST.read()
    ledger = LEDGER.read()
    state = STATE.read()
    request = REQUEST.write()

    def __init__(self, settings: Farms) -> None:
        super().__init__(settings.type)
        self.settings = settings

    def act(self) -> bool:
        harvest, farm = self.harvest, self.ledger.best_of(self.rules.farms(self.settings.type))
        item = farm.yields or ""
        nodes = harvest.nodes[item]
        sites = self.ledger.owned[farm.id] - self.view.done[farm.id]
        farms = {building.id for building in self.view.finished}
        each = next((harvest.places(node) for node in nodes if node.id in farms), 1)
        places = sum(map(harvest.places, nodes)) + (sites and sites * each)
        wanted = ceil(round(harvest.shares.get(item, 0) * len(harvest.hands), 6))
        figures = "{:g} places for {} gatherers", places, wanted
        if places >= wanted or sites >= MOST_FARM_SITES:
            return self.fail(*figures)
        if not (homes := self._drop_sites(item)):
            return self.fail("no building accepts {}", item)
        home = homes[_attempts(self.state, "farm") % len(homes)]
        self.request = BuildRequest(farm, "farm", around=point(home), radius=1.5 * self.rules.near)
        return self.succeed(*figures)

    def _drop_sites(self, item: str) -> list[Entity]:
        homes = (b for b in self.view.finished if item in self.rules.types[b.type].accepts)
        return nearest_first(homes, self.view.base)


def _attempts(state: FactionState, purpose: Purpose) -> int:
    """How many searches have found no site, so that the next can try another place."""
    project = state.project(purpose)
    return project.failed_searches if project else 0
