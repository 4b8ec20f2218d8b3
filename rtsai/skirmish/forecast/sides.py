"""Putting a side into the model: its own exactly, and an enemy's from what has been seen."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import inf, sqrt

from attrs import define

from rtsai.core.geometry import Point, distance, nearest_first, point, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.economy.construction import crew_for
from rtsai.skirmish.economy.prices import Prices, seconds_for
from rtsai.skirmish.forecast.model import Economy, Product, Purchase, Training
from rtsai.skirmish.forecast.reach import Reach, reach_of
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity, Faction, ResourceNode
from rtsai.skirmish.view.sight import Enemy, View

HALL_LIFE = 1 / 3
"""A producer's price is shared among what it trains in this part of the horizon."""
TOWER = 0.4
"""The share of its strength that a tower brings to a defence, as it may stand elsewhere."""
NEXT_UNITS = 3
"""Research is judged for its army with this many more of each type that it can train soonest."""
NEAR_STEPS = 2
"""Another kind of maker, or a technology, is thought of if it needs this many things at most."""
LEAST_PRICE = 1e-3
AWAY = 0.7
"""An enemy's worker counts as a soldier once it has come this share of the way that is left."""


def progress_of(thing: Enemy) -> float:
    return thing.progress if isinstance(thing, Entity) else 1


@define(slots=False)
class Side:
    """What a faction has, and what that lets it buy."""

    rules: Rules
    view: View
    prices: Prices
    horizon: float
    faction: Faction
    have: Mapping[str, float]
    """Its finished buildings, its technologies and its units, by type."""
    worth: Mapping[str, float]
    """The strength of one of each type that has been weighed."""
    trains: Sequence[str]
    """The soldiers that it might train."""
    flows: Mapping[str, float]
    """What it can spend in a second of each item that is not in common."""
    banned: Collection[str] = ()

    def strength_of(self, id: str) -> float:
        return self.worth.get(id, self.rules.power.get(id, 0))

    def price(self, kind: EntityType) -> float:
        """With its share of a house, and of what gives the capacities that it needs."""
        price = self.prices.of(kind.cost) + kind.supply * self._lodging
        for name, need in kind.needs.items():
            for giver in self.rules.givers(name)[:1]:
                price += self.prices.of(giver.cost) * need / giver.gives[name]
        return max(price, LEAST_PRICE)

    def _wait_for(self, kind: EntityType) -> float:
        flows = self.flows
        return max((kind.cost.get(item, 0) / flows[item] for item in flows), default=0)

    def route(self, id: str, owned: Collection[str] | None = None) -> list[str] | None:
        """What it must buy before it can make a type. None if nothing leads to that."""
        route = self.rules.missing(id, self._types if owned is None else owned, self.faction.race)
        barred = self.banned and any(step in self.banned for step in (id, *(route or ())))
        return None if barred else route

    def purchase(self, id: str, *, waits: bool = False) -> Purchase:
        """A building also costs the time of its builders."""
        rules, kind = self.rules, self.rules.types[id]
        seconds, price = seconds_for(kind), self.price(kind)
        if rules.is_workers_job(id):
            crew = crew_for(rules, id, sum(self.have.get(id, 0) for id in rules.workers))
            price += (seconds + 2 * crew * self._walk) * bool(self.gatherers)
            seconds = seconds / crew + self._walk
        seconds += self._wait_for(kind) / 2
        guard = TOWER * self.strength_of(id) * (kind.role == "building")
        purchase = Purchase(id, price, seconds, waits, guard)
        if kind.income or kind.upgrade_of:
            income = self.prices.of(kind.income) - self.prices.of(
                rules.types[kind.upgrade_of or ""].income
            )
            purchase = purchase._replace(income=income, replaces=kind.upgrade_of or "")
        return self._with_effects(purchase, kind) if kind.improves else purchase

    def _with_effects(self, purchase: Purchase, technology: EntityType) -> Purchase:
        """It counts for the share of the army and of the earners that it improves."""
        rules, improved = self.rules, self.rules.improved_by(technology.id)

        def share(weights: Mapping[str, float]) -> float:
            return sum(n for id, n in weights.items() if id in improved) / (
                sum(weights.values()) or 1
            )

        army = {id: n * self.strength_of(id) for id, n in self.have.items() if id in rules.fighters}
        army |= {id: army.get(id, 0) + NEXT_UNITS * self.strength_of(id) for id in self.trains[:2]}
        earners = {
            id: self.have.get(id, 0) for id in (*self.gatherers, *(k.id for k in rules.earners))
        }
        return purchase._replace(
            might=1 + (sqrt(technology.damage * (technology.armour or 1)) - 1) * share(army),
            pace=1 + (technology.load - 1) * share(earners),
        )

    def purchases(self, ids: Iterable[str]) -> list[Purchase]:
        """Each waits if it cannot be made with what the side has."""
        return [self.purchase(id, waits=bool(self.route(id))) for id in ids]

    def products(self, ids: Iterable[str]) -> list[Product]:
        """The best first."""
        found = [product for id in ids for product in self._products(self.rules.types[id])]
        return sorted(found, key=lambda product: -product.quality)

    def _products(self, kind: EntityType) -> Iterator[Product]:
        if (route := self.route(kind.id)) is None:
            return
        rules, makers = self.rules, self.rules.makers[kind.id]
        price, seconds, strength = self.price(kind), seconds_for(kind), self.strength_of(kind.id)
        most = 1 / wait if (wait := self._wait_for(kind)) else inf
        for maker in makers:
            there, before = maker in self.have or maker in route, rules.types[maker].upgrade_of
            if not there and self.reach.before(maker).steps > NEAR_STEPS:
                continue
            if (way := [] if there else self.route(maker)) is not None:
                built = rules.makers[maker] and (not before or self.have.get(before))
                hall = self.purchase(maker) if built and maker not in self.banned else None
                time = seconds / rules.types[maker].pace
                rent = hall.price * time / (HALL_LIFE * self.horizon) if hall else 0
                needs = frozenset([*(id for id in route + way if id not in makers), maker])
                facts = kind.supply, strength, float(bool(kind.gathers)), strength / (price + rent)
                yield Product(kind.id, maker, price, time, *facts, needs, hall, most)

    def claims(self) -> list[tuple[float, Purchase]]:
        """The buildings that it will put on its free nodes, one builder after another."""
        rules, found = self.rules, list[tuple[float, Purchase]]()
        for kind in [k for k in rules.earners if k.stands_on and self.route(k.id) == []][:1]:
            builders = sum(self.have.get(maker, 0) for maker in rules.makers[kind.id])
            claim, speed = self.purchase(kind.id), self.rules.near / 2 / (self._walk or 1e-9)
            nodes = (node for node in self._own_nodes if node.item == kind.stands_on)
            for index, node in enumerate(nearest_first(nodes, self.view.base)):
                turns = 1 + index / max(builders / 2, 1)
                found.append(
                    (claim.seconds * turns + distance(node, self.view.base) / speed, claim)
                )
        return found

    def training(self, counts: Mapping[str, float]) -> Training:
        soldiers = {id: n for id, n in counts.items() if id in self.rules.fighters}
        workers = sum(counts.get(id, 0) for id in self.gatherers)
        strength = sum(n * self.strength_of(id) for id, n in soldiers.items())
        return Training(workers, sum(soldiers.values()), strength)

    def economy(self, things: Sequence[Enemy], funds: float, trickle: float) -> Economy:
        """`things` are its units and its buildings, finished or not."""
        view, types = self.view, self.rules.types
        power = {type: self.strength_of(type) for type in self.have}
        army = [thing for thing in things if types[thing.type].role == "soldier"]
        buildings = [thing for thing in things if thing.type in self.rules.buildings]
        sites = [(self.purchase(b.type), done) for b in buildings if (done := progress_of(b)) < 1]
        places, left = self._nodes()
        return Economy(
            now=view.now,
            funds=funds,
            trickle=trickle,
            workers=sum(self.have.get(id, 0) for id in self.gatherers),
            helpers=sum(bool(types[unit.type].gathers) for unit in army),
            places=places,
            left=left,
            room=view.supply.cap - sum(types[t.type].supply for t in things)
            if view.supply
            else inf,
            soldiers=sum(bool(power.get(unit.type)) for unit in army),
            strength=sum(power.get(u.type, 0) * sqrt(max(u.health, 0)) for u in army),
            guard=TOWER * sum(power.get(b.type, 0) for b in buildings if progress_of(b) >= 1),
            training=Training(),
            have=self.have,
            rising=[(purchase.seconds * (1 - done), purchase) for purchase, done in sites],
            hires=self.products(self.gatherers),
            troops=self.products(self.trains),
        )

    @lazy
    def gatherers(self) -> list[str]:
        rules, ours = self.rules, self.rules.of_race(self.faction.race)
        kinds = (rules.types[id] for id in rules.workers if id in ours)
        return [kind.id for kind in kinds if kind.gathers and kind.moves != "water"]

    @lazy
    def reach(self) -> Reach:
        return reach_of(self.rules, self._types, self.faction.race)

    @lazy
    def _types(self) -> frozenset[str]:
        """Without the soldiers that lead to nothing, so that it seldom changes."""
        types = self.rules.types
        return frozenset(
            id
            for id in self.have
            if types[id].makes or types[id].role != "soldier" or id in self.rules.trainers
        )

    @lazy
    def _walk(self) -> float:
        """The seconds that a builder takes to get to a site."""
        speed = max((self.rules.types[id].speed for id in self.rules.workers), default=0)
        return self.rules.near / 2 / speed if speed else 0

    @lazy
    def _lodging(self) -> float:
        """The price of one supply."""
        ours, builders = self.rules.of_race(self.faction.race), bool(self.gatherers)
        houses = (kind for kind in self.rules.houses(None) if kind.id in ours)
        each = ((self.prices.of(k.cost) + builders * k.seconds) / k.provides for k in houses)
        return min(each, default=0)

    @lazy
    def _own_nodes(self) -> list[ResourceNode]:
        """Those that are no nearer to another faction."""
        view, start = self.view, Point(*self.faction.start)
        everybody = (view.faction, *view.rivals, *view.allies)
        others = [Point(*each.start) for each in everybody if each.id != self.faction.id]
        return [n for n in view.nodes if all(distance(n, start) <= distance(n, o) for o in others)]

    def _nodes(self) -> tuple[float, float]:
        """The places and the work that they have. With farms, there is no end to either."""
        ours, rates = self.rules.of_race(self.faction.race), self.prices.rates
        if not self.gatherers or not ours.isdisjoint(self.rules.farmsteads):
            return inf, inf
        own = self._own_nodes or self.view.nodes
        places = sum(inf if node.slots is None else node.slots for node in own)
        return places, sum(node.amount / rates.get(node.item, inf) for node in own)


def own_economy(side: Side, funds: float, trickle: float, ordered: Iterable[str]) -> Economy:
    """`ordered` are the buildings whose builders are on the way."""
    view, types = side.view, side.rules.types
    economy = side.economy(view.units + view.buildings, funds, trickle)
    economy.training = side.training(view.queued)
    economy.room -= sum(types[id].supply * n for id, n in view.queued.items())
    studied = side.purchases(id for id in view.queued if types[id].role not in UNITS)
    economy.rising += [(each.seconds / 2, each) for each in studied]
    economy.rising += [(each.seconds, each) for each in map(side.purchase, ordered)]
    economy.rising += side.claims()
    return economy


def enemy_economy(
    side: Side, things: Sequence[Enemy], hidden: Mapping[str, float], unexplained: float
) -> Economy:
    """Each producer is taken to have a unit in training.

    `hidden` counts the unseen by role. There are more soldiers if `unexplained` buys more.
    """
    rules, types, economy = side.rules, side.rules.types, side.economy(things, 0, 0)
    homes = [point(t) for t in things if types[t.type].accepts] or [Point(*side.faction.start)]
    for worker in (thing for thing in things if thing.type in side.gatherers):
        away = min(distance(worker, home) for home in homes)
        marching = away > max(rules.near, AWAY * distance(worker, side.view.base))
        if (
            types[worker.type].dps
            and marching
            and not within(side.view.nodes, rules.near / 2, worker)
        ):
            economy.workers -= 1
            economy.soldiers += 1
            economy.strength += side.strength_of(worker.type)
    if side.view.now:
        busy = Counter[str]()
        for maker, product in {p.maker: p for p in (*economy.hires, *economy.troops)[::-1]}.items():
            busy[product.type] += int(side.have.get(maker, 0) * (product.needs <= side.have.keys()))
        economy.training = side.training(busy)
    economy.workers += hidden.get("worker", 0) * bool(side.gatherers)
    economy.staff = economy.workers + economy.helpers
    economy.room -= hidden.get("worker", 0)
    for troop in sorted(economy.troops, key=lambda t: len(t.needs - side.have.keys()))[:1]:
        paid_for = min(unexplained / troop.price, economy.room / (troop.supply or 1e-9))
        count = max(hidden.get("soldier", 0), paid_for)
        economy.soldiers += count
        economy.strength += count * troop.strength
        economy.room -= count * troop.supply
    return economy
