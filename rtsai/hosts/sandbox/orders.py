"""Which orders are legal, and what each sets in motion."""

from collections.abc import Sequence
from math import isfinite

from rtsai.hosts.sandbox.effects import suits
from rtsai.hosts.sandbox.ground import Plot, Square, apart, between, plot_at
from rtsai.hosts.sandbox.rules import Building, Product, Unit
from rtsai.hosts.sandbox.simulation import SHIFT, start_next
from rtsai.hosts.sandbox.state import Deposit, Thing
from rtsai.hosts.sandbox.world import World
from rtsai.skirmish.host.services import Order, Supply


class Refusal(Exception):
    """An illegal order, with the cause. It changes nothing."""


def require(condition: object, cause: str) -> None:
    if not condition:
        raise Refusal(cause)


class Orders:
    """The orders of one seat, each to one unit or building."""

    def __init__(self, world: World, seat: int) -> None:
        self.world, self.seat = world, seat
        self.owned, self.player = world.owned[seat], world.players[seat]

    def supply(self) -> Supply:
        used = capacity = 0
        for thing in self.owned.values():
            if isinstance(own := thing.kind, Unit):
                used += own.supply
            if thing.progress == 1:
                capacity += own.provides
            for queued in thing.queue:
                used += self._added_supply(thing, queued)
        cap = self.world.rules.supply_cap
        return Supply(used, min(capacity, cap), cap)

    def train(self, building: int, type: str) -> None:
        kind = self.world.kinds.get(type)
        if not isinstance(kind, Unit):
            raise Refusal("not a unit")
        self._enqueue(building, kind, kind.limit)

    def research(self, building: int, type: str) -> None:
        require(type in self.world.technologies, "not a technology")
        require(type not in self.player.researched, "limit reached")
        self._enqueue(building, self.world.technologies[type], 1)

    def upgrade(self, building: int, type: str) -> None:
        kind = self.world.kinds.get(type)
        if not (kind and kind.upgrade_of and self.world.facts.is_queued(type)):
            raise Refusal("not an upgrade")
        queued = map(self.world.facts.types.__getitem__, self._maker(building).queue)
        require(not any(each.upgrade_of for each in queued), "already upgrading")
        self._enqueue(building, kind, kind.limit)

    def place(self, worker: int, type: str, x: float, z: float) -> None:
        world, unit, kind = self.world, self._builder(worker), self.world.kinds.get(type)
        if not isinstance(kind, Building):
            raise Refusal("not a building")
        require(isfinite(x) and isfinite(z), "off the map")
        plot = plot_at(x, z, kind.size)
        require(world.grid.holds(plot), "off the map")
        if kind.upgrade_of:
            self._add_module(unit, kind, plot)
            return
        nodes = world.nodes_under(plot) if kind.stands_on else []
        require(not kind.stands_on or kind.stands_on in [n.item for n in nodes], "not on a node")
        is_free = world.has_room(kind, plot, world.ground.free)
        require(is_free and not any(map(world.cover_of, nodes)), "ground taken")
        require(nodes or plot in (world.slots_for(kind.size) or [plot]), "not on a slot")
        # Friends step aside for a site. Enemies do not, or placing one would push them about.
        walkers = (enemy for enemy in world.enemies_of(unit.team) if enemy.moves == "ground")
        require(all(apart(enemy.x, enemy.z, plot) for enemy in walkers), "ground taken")
        require(world.suits(kind, plot), "not on the shore")
        self._buy(unit, kind, kind.limit)
        self._set_to_work(unit, world.add(self.seat, type, plot.x, plot.z, site=True))

    def _add_module(self, unit: Thing, kind: Building, plot: Plot) -> None:
        """The building is a site of the new type until it is finished."""
        there = (b for b in self.owned.values() if (b.x, b.z, b.progress) == (plot.x, plot.z, 1))
        parent = next((b for b in there if b.type == kind.upgrade_of), None)
        if parent is None or self.world.facts.is_queued(kind.id):
            raise Refusal("nothing to build on")
        self._buy(unit, kind, kind.limit)
        parent.progress = 1e-9  # Unlike a new site, it goes on seeing.
        self.world.upgrade(parent, kind.id)
        self._set_to_work(unit, parent)

    def _set_to_work(self, builder: Thing, site: Thing) -> None:
        self.world.command(builder, "build", site.id)
        if isinstance(builder.kind, Building):
            site.pick = builder.id
            self.world.wake(site, max(site.ready, self.world.now + SHIFT))

    def cancel(self, id: int) -> None:
        building, world = self._building(id), self.world
        is_site = building.progress < 1 and not building.kind.upgrade_of
        require(is_site or building.queue, "nothing to cancel")
        for type in [building.type] if is_site else building.queue:
            for item, cost in world.facts.types[type].cost.items():
                self.player.stock[item] += cost
        building.queue, building.due = (), None
        if is_site:
            world.remove(building)

    def assist(self, worker: int, site: int) -> None:
        unit, building = self._builder(worker), self._building(site)
        require(building.progress < 1, "already finished")
        require(building.type in unit.kind.makes, "cannot make that")
        self._set_to_work(unit, building)

    def repair(self, worker: int, target: int) -> None:
        unit, building = self._unit(worker), self._building(target)
        require(isinstance(unit.kind, Unit) and unit.kind.repairs, "cannot repair")
        require(building.progress == 1, "not finished")
        self.world.command(unit, "repair", target)

    def gather(self, worker: int, node: int) -> None:
        unit, deposit = self._unit(worker), self.world.deposits.get(node)
        farm = self.world.things.get(node)
        if deposit is None or (farm and farm.seat != self.seat) or self._is_covered(deposit):
            raise Refusal("no such node")
        require(isinstance(unit.kind, Unit) and deposit.item in unit.kind.gathers, "cannot gather")
        if (unit.order, unit.target) == ("gather", node):
            return
        if farm and isinstance(farm.kind, Building):
            hands = sum((u.order, u.target) == ("gather", node) for u in self.owned.values())
            require(hands < farm.kind.slots, "node full")
        if unit.item != deposit.item:
            unit.item, unit.load = deposit.item, 0.0
        self.world.command(unit, "gather", node)

    def _is_covered(self, node: Deposit) -> bool:
        return self.world.has_covers and self.world.cover_of(node) is not None

    def unload(self, id: int, x: float, z: float) -> None:
        if id not in self.world.buildings[self.seat]:
            self.go(id, "unload", x, z)
            return
        world, building, goal = self.world, self.owned[id], self._cell(x, z)
        require(building.cargo, "nobody aboard")
        require(doors := world.ground.beside(building), "no way out")
        world.disembark(building, world.nearest(goal.x, goal.z, world.grid.plots(doors)))

    def go(self, id: int, order: Order, x: float, z: float) -> None:
        unit, goal = self._unit(id), self._cell(x, z)
        require(order != "unload" or unit.cargo, "nobody aboard")
        self.world.command(unit, order)
        unit.post = (goal.x, goal.z)

    def attack(self, id: int, target: int) -> None:
        unit, enemy = self._unit(id), self.world.things.get(target)
        if enemy is None or enemy.aboard:
            raise Refusal("no such target")
        require(enemy.team != unit.team, "not an enemy")
        require(self.world.view.sees(unit.team, enemy), "hidden target")
        require(
            unit.kind.damage and self.world.bonus[unit.type].get(enemy.type, 1), "cannot hit that"
        )
        self.world.command(unit, "attack", target)

    def board(self, id: int, transport: int) -> None:
        unit, carrier = self._unit(id), self._builder(transport)
        require(carrier.kind.carries, "not a transport")
        require(len(carrier.cargo) < carrier.kind.carries, "transport full")
        require(unit.moves == "ground" and not unit.kind.carries, "cannot be carried")
        self.world.command(unit, "board", transport)

    def cast(self, id: int, name: str, target: int | None, x: float, z: float) -> None:
        world = self.world
        caster = self._building(id) if id in world.buildings[self.seat] else self._unit(id)
        if (ability := caster.kind.ability(name)) is None:
            raise Refusal("no such ability")
        require(name in caster.ready_abilities(world.now), "not ready")
        require(not world.is_stopped(caster), "a capacity is short")
        aim: Square
        if target is None:
            require(ability.radius or ability.effect == "summon", "needs a target")
            aim = self._cell(x, z)
        elif (thing := world.things.get(target)) and world.view.sees(caster.team, thing):
            require(suits(ability, caster, thing), "wrong target")
            aim = thing
        else:
            raise Refusal("no such target")
        in_range = between(caster, aim) <= ability.range * ability.range
        require(in_range or isinstance(caster.kind, Unit), "out of range")
        world.command(caster, "cast", target)
        caster.casting, caster.post = name, (aim.x, aim.z)

    def _cell(self, x: float, z: float) -> Square:
        grid = self.world.grid
        require(0 <= x <= grid.width and 0 <= z <= grid.height, "off the map")
        return grid.cell_at(x, z)

    def _unit(self, id: int) -> Thing:
        require(id in self.owned and isinstance(self.owned[id].kind, Unit), "not its unit")
        require(not self.owned[id].aboard, "aboard a transport")
        require(not self.owned[id].queue, "busy making something")
        return self.owned[id]

    def _builder(self, id: int) -> Thing:
        """A unit that is free to take an order, or a finished building."""
        return self._maker(id) if id in self.world.buildings[self.seat] else self._unit(id)

    def _maker(self, id: int) -> Thing:
        is_unit = id in self.owned and self.owned[id].type in self.world.facts.trainers
        maker = self.owned[id] if is_unit else self._building(id)
        require(maker.progress == 1, "not finished")
        require(not maker.aboard, "aboard a transport")
        return maker

    def _added_supply(self, maker: Thing, type: str) -> int:
        kind, own = self.world.kinds.get(type), maker.kind
        if not isinstance(kind, Unit):
            return 0
        replaces = isinstance(own, Unit) and (own.consumed or kind.upgrade_of == own.id)
        return kind.supply - (own.supply if isinstance(own, Unit) and replaces else 0)

    def _building(self, id: int) -> Thing:
        require(id in self.world.buildings[self.seat], "not its building")
        return self.owned[id]

    def _enqueue(self, id: int, product: Product, limit: int | None) -> None:
        maker = self._maker(id)
        # What adds supply can be trained when none is free.
        if isinstance(product, Unit) and product.supply > product.provides:
            supply = self.supply()
            added = self._added_supply(maker, product.id)
            require(supply.used + added <= supply.capacity, "no supply")
        require(len(maker.queue) < (1 if maker.kind.consumed else maker.kind.queue), "queue full")
        self._buy(maker, product, limit)
        if isinstance(maker.kind, Unit):
            self.world.command(maker, "idle")
        maker.queue += (product.id,)
        start_next(self.world, maker)

    def _buy(self, maker: Thing, product: Product, limit: int | None) -> None:
        upgrades = isinstance(product, Building | Unit) and product.upgrade_of == maker.type
        require(upgrades or product.id in maker.kind.makes, "cannot make that")
        require(self._has(product.requires), "prerequisite missing")
        if limit is not None:
            count = sum((t.type, *t.queue).count(product.id) for t in self.owned.values())
            require(count < limit, "limit reached")
        stock = self.player.stock
        require(all(stock[item] >= cost for item, cost in product.cost.items()), "cannot afford")
        for item, cost in product.cost.items():
            stock[item] -= cost

    def _has(self, needs: Sequence[str]) -> bool:
        if not needs:
            return True
        standing = {b.type for b in self.world.buildings[self.seat].values() if b.progress == 1}
        had = (id for type in standing for id in self.world.rules.lineage(type))
        return {*had, *self.player.researched}.issuperset(needs)
