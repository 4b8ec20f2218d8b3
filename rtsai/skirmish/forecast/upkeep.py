"""Houses, farms and drop sites, with their figures worked out from the game and the match."""

from math import ceil, inf, sqrt

from rtsai.skirmish.economy.needs import DropSiteRules, DropSiting, Farming
from rtsai.skirmish.economy.wants import Asking, Saving, Want
from rtsai.skirmish.forecast.outlook import FORESIGHT

HOUSE_MARGIN = 1.3
"""A house is begun this many times its building time before it is needed."""
NEAREST_SITE, FARMLAND = 0.5, 0.75
"""In the game's `near`: the least haul that calls for a drop site, and the most for wild crops."""
FEWEST_HAULERS = 3
SITE_RETURN = 5
"""The nodes near a drop site must hold this many times its price."""


class SupplyAhead(Asking):
    """Wants houses in time for what its producers are training."""

    foresight = FORESIGHT.read()

    def act(self) -> bool | None:
        view, ledger, types = self.view, self.ledger, self.rules.types
        houses, supply = self.rules.houses(None), view.supply
        if not (houses and supply) or supply.capacity + ledger.supply_coming >= supply.cap:
            return self.succeed("it needs no house")
        house = next((kind for kind in houses if not ledger.barrier(kind)), houses[0])
        busy = [types[b.queue[0]] for b in view.finished if b.queue]
        rate = sum(kind.supply / (kind.seconds or inf) for kind in busy)
        largest = (types[id].supply for id in self.foresight.outlook.mix)
        margin = max(ceil(rate * house.seconds * HOUSE_MARGIN), 1, *largest)
        free, coming = ledger.supply_free, ledger.supply_coming
        figures = "{} free and {} coming, of {} needed", free, coming, margin
        if free + coming >= margin:
            return self.succeed(*figures)
        return self.ask(Want(house, "supply", firm=True, prerequisites=True), *figures)


class ChooseDropSites(DropSiting):
    """Wants a drop site where the walking that it saves would pay for it."""

    foresight = FORESIGHT.read()
    Settings = Saving

    def act(self) -> bool | None:
        rules, foresight, ours = (
            self.rules,
            self.foresight,
            self.rules.of_race(self.view.faction.race),
        )
        built = (kind for kind in rules.drop_sites if kind.id in ours and not kind.shore)
        if not (kinds := [kind for kind in built if kind.id not in self.ledger.banned]):
            return self.succeed("it can build none")
        taken = {
            item for building in self.view.buildings for item in rules.types[building.type].accepts
        }
        for item in (
            item for item, share in sorted(self.books.demand.items()) if share and item not in taken
        ):
            if kind := next((kind for kind in kinds if item in kind.accepts), None):
                want = Want(kind, "dropSite", key=item, firm=True, prerequisites=True)
                return self.ask(want, "no building takes {}", item)
        price = foresight.side.purchase(kinds[0].id).price
        dearness = sqrt(price / foresight.outlook.horizon)
        limits = DropSiteRules(
            types=tuple(kind.id for kind in kinds),
            beyond=rules.near * max(dearness, NEAREST_SITE),
            gatherers=round(FEWEST_HAULERS * max(dearness, 1)),
            worth=SITE_RETURN * price * min(foresight.prices.rates.values(), default=0),
        )
        return self.want_site(limits)


class ChooseFarms(Farming):
    """Wants a farm whenever the wild nodes near its drop sites have too few places."""

    Settings = Saving

    def act(self) -> bool | None:
        rules, harvest, ours = self.rules, self.harvest, self.rules.of_race(self.view.faction.race)
        farms = [rules.types[id] for id in rules.farmsteads if id in ours]
        status: bool | None = self.succeed("it has no kind of farm")
        for item in dict.fromkeys(farm.yields or "" for farm in farms):
            own, reach = {building.id for building in self.view.buildings}, FARMLAND * rules.near
            nodes = [n for n in harvest.nodes[item] if n.id in own or harvest.haul(n) <= reach]
            farm = self.ledger.best_of([farm for farm in farms if farm.yields == item])
            if (status := self.want_farm(farm, nodes)) is None:
                break
        return status
