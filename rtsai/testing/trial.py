"""The match in which a host is tried: two seats, both played by hand through the services."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from copy import copy
from math import cos, dist, inf, sin, tau
from typing import Any, TypeVar

from rtsai.hosts.game import Game
from rtsai.skirmish.host.capabilities import PERMITS, RESEARCH, SUPPLY, WATER, has_method
from rtsai.skirmish.host.catalogue import EntityType, Role
from rtsai.skirmish.host.chart import Chart
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit, Point, ResourceNode

T = TypeVar("T")

GLANCE_SECONDS = 0.5
"""The time between two looks while waiting. A real engine is slow to answer."""
STEPS_A_TICK = 1000
"""A clock that has not moved after this many steps has stopped."""
TRICKLE_SECONDS = 10
"""An income that has brought nothing in this long is taken to be none."""
GATHERERS = 4
SPARE_ROOM = 3
"""A type with a `limit` is tried while this many more of it are allowed."""
SITE_RINGS = 12


class Broken(Exception):
    """How a promise is broken."""


class Untried(Exception):
    """Why a promise does not apply to this game."""


class Spent(Untried):
    """What a promise needs, and the earlier promises have used up or destroyed."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


def at(thing: Entity | ResourceNode | Hit) -> Point:
    return Point(thing.x, thing.z)


def named(entity: Entity) -> str:
    return f"{entity.faction}'s {entity.type} {entity.id}"


class Trial:
    """Gets a game into the situations that the promises speak of, with a player's means alone."""

    def __init__(self, game: Game, patience: float) -> None:
        self.game: Any = game
        self.patience = patience
        self.catalogue = game.catalogue()
        self.rules = Rules(self.catalogue)
        self.kinds = {kind.id: kind for kind in self.catalogue.types}
        self.near = self.catalogue.near
        self.seats = list(game.factions())
        rivals = [seat for seat in self.seats if seat.team != self.seats[0].team]
        expect(rivals, f"factions() must list the two teams that were seated: {self.seats}")
        self.us, self.them = self.seats[0].id, rivals[0].id
        self.hits: list[Hit] = []
        self.echoes: list[Hit] = []
        """What a second listener has heard."""
        game.on("combat.damaged", self.hits.append)
        game.on("combat.damaged", self.echoes.append)
        self.watch: Callable[[], None] = lambda: None
        self.used = False
        """Whether earlier promises may have cost the match its units, its nodes or its room."""
        self.post: Point | None = None
        """Where the first fight was."""

    def needs(self, present: object, otherwise: str) -> None:
        """As `expect`, for something that a new match must have and a used one may have lost."""
        if self.used and not present:
            raise Spent(f"after the earlier promises, {otherwise}")
        expect(present, otherwise)

    def offers(self, method: str) -> None:
        if not has_method(self.game, method):
            raise Untried(f"the host has no {method}()")

    def needs_repeats(self) -> None:
        if not getattr(self.game, "repeatable", True):
            raise Untried("the host says that it is not `repeatable`")

    def chart(self) -> Chart | None:
        if (host := WATER.of(self.game)) is None:
            return None
        return Chart(host.water_map(self.us), Point(*self.game.map_size()), self.near / 3)

    def needs_one_island(self) -> None:
        starts = {faction.id: Point(*faction.start) for faction in self.game.factions()}
        if (chart := self.chart()) and not chart.joins(
            "ground", starts[self.us], starts[self.them]
        ):
            raise Untried("water lies between the two seats on this map")

    # Time

    def tick(self) -> None:
        """Step until the clock has moved on, by when an accepted order must show."""
        before = self.game.clock()
        for _ in range(STEPS_A_TICK):
            self.needs(not self.game.over(), f"the match is over at {before:g} s")
            self.game.step()
            now = self.game.clock()
            expect(now >= before, f"the clock ran backwards, from {before:g} to {now:g}")
            if now > before:
                return
        raise Broken(f"the clock stands at {before:g} after {STEPS_A_TICK} steps")

    def run(self, seconds: float) -> None:
        end = self.game.clock() + seconds
        while self.game.clock() < end:
            self.tick()
        self.watch()

    def until(self, found: Callable[[], T | None], otherwise: str) -> T:
        end = self.game.clock() + self.patience
        while not (result := found()):
            expect(self.game.clock() < end, f"after {self.patience:g} s, {otherwise}")
            self.run(GLANCE_SECONDS)
        return result

    # Looking

    def own(self, faction: str, *roles: Role) -> list[Entity]:
        """The faction's finished entities of these roles."""
        entities = map(copy, self.game.entities(faction))  # A host may hand out its live records.
        return [e for e in entities if self.kinds[e.type].role in roles and e.progress >= 1]

    def find(self, entity: Entity) -> Entity | None:
        """The entity as it is now, or None if it is dead."""
        entities = self.game.entities(entity.faction)
        return next((copy(e) for e in entities if e.id == entity.id), None)

    def now(self, entity: Entity) -> Entity:
        if found := self.find(entity):
            return found
        self.needs(all(hit.target != entity.id for hit in self.hits), f"{named(entity)} is killed")
        raise Broken(f"{named(entity)} is gone from entities()")

    def walkers(self, faction: str) -> list[Entity]:
        """Its units that an enemy can see and hit, workers first."""
        units = self.own(faction, "worker") + self.own(faction, "soldier")
        return [u for u in units if not (u.type in self.rules.hidden or u.aboard or u.queue)]

    def unit(self, faction: str) -> Entity:
        """A worker, or in a game without any, a soldier. It is trained if need be."""
        if not self.own(faction, "worker") and (self.used or not self.walkers(faction)):
            self.recruit(faction, "worker")
        if not self.walkers(faction):
            self.recruit(faction, "soldier")
        if not (units := self.walkers(faction)):
            raise Spent(f"{faction} has no unit, and can train none this early")
        return units[0]

    def set_to_work(self, unit: Entity) -> None:
        """Give it an order that lasts: to gather if it can, and else to walk to the enemy."""
        if items := self.kinds[unit.type].gathers:
            self.game.gather(unit.faction, [unit.id], self.node(unit, items).id)
        else:
            self.game.attack_move(unit.faction, [unit.id], *self.seats[-1].start)

    def node(self, worker: Entity, items: Iterable[str]) -> ResourceNode:
        """The nearest node of one of these items."""
        nodes: list[ResourceNode] = [n for n in self.game.nodes(worker.faction) if n.item in items]
        self.needs(nodes, f"nodes({worker.faction!r}) lists no node of {' or '.join(items)}")
        return min(nodes, key=lambda node: dist(at(node), at(worker)))

    def options(self, faction: str, *roles: Role) -> list[tuple[Entity, EntityType]]:
        """What the faction may make now, stock aside, with who makes it. The cheapest is first."""
        makers = self.own(faction, "worker", "building")
        owned, researched = Counter(maker.type for maker in makers), self.researched(faction)
        had = {*owned, *researched}
        permits = PERMITS.of(self.game)
        found = {
            kind.id: (maker, kind)
            for maker in reversed(makers)
            for kind in map(self.kinds.__getitem__, self.kinds[maker.type].makes)
            if kind.role in roles and had.issuperset(kind.requires) and not kind.upgrade_of
            if kind.role == "building" or maker.type in self.rules.buildings
        }
        # The suite makes more than one of a unit or a building.
        plenty = (
            (maker, kind)
            for maker, kind in found.values()
            if kind.role == "research" or (kind.limit or inf) - owned[kind.id] >= SPARE_ROOM
            if kind.id not in researched and kind.limit != 0
        )
        allowed = [o for o in plenty if permits is None or permits.allows(faction, o[1].id)]
        stock = self.game.stock(faction)
        gathered = {item for maker in makers for item in self.kinds[maker.type].gathers}

        def effort(kind: EntityType) -> tuple[bool, float]:
            dry = any(n > stock[item] for item, n in kind.cost.items() if item not in gathered)
            return dry, self.rules.price(kind.id)

        return sorted(allowed, key=lambda option: effort(option[1]))

    def researched(self, faction: str) -> Collection[str]:
        return () if (host := RESEARCH.of(self.game)) is None else host.researched(faction)

    def spots(self, faction: str, kind: EntityType) -> list[Point]:
        """Rings of spots round the faction's start, with their corners on the building grid."""
        x, z = next(seat.start for seat in self.seats if seat.id == faction)
        cell, half = self.catalogue.cell, kind.size / 2
        width, depth = self.game.map_size()

        def snapped(centre: float) -> float:
            return round((centre - half) / cell) * cell + half

        spots = (
            Point(snapped(x + radius * cos(angle)), snapped(z + radius * sin(angle)))
            for ring in range(SITE_RINGS)
            for radius in [self.near * (0.5 + ring / SITE_RINGS)]
            for angle in (tau * turn / 16 for turn in range(16))
        )
        inside = (s for s in spots if half <= s.x <= width - half and half <= s.z <= depth - half)
        return list(dict.fromkeys(inside))

    # Doing

    def halt(self, faction: str) -> None:
        """Stop every unit, so that the stock stands still."""

        def busy() -> list[Entity]:
            return [unit for unit in self.own(faction, "worker", "soldier") if unit.order != "idle"]

        for unit in busy():
            self.game.move(faction, [unit.id], unit.x, unit.z)
        self.tick()
        self.until(lambda: not busy(), "a unit told to move to where it stood is not idle")

    def earn(self, faction: str, kind: EntityType) -> dict[str, float]:
        """Gather or wait until the type can be paid for, and return the stock."""
        if faction == self.us and not kind.gives:
            self._end_shortages(kind)
        for item, price in kind.cost.items():
            if self.game.stock(faction)[item] < price:
                self._gather(faction, item, price)
        self.halt(faction)
        return dict(self.game.stock(faction))

    def _end_shortages(self, kind: EntityType) -> None:
        for name in self.rules.capacities:
            while kind.needs.get(name, 0) > self.rules.spare(self._counts(), name):
                givers = [o for o in self.options(self.us, "building") if o[1].gives.get(name)]
                if not givers:
                    raise Untried(f"nothing that can be built this early gives {name}")
                self.build(*givers[0])

    def _counts(self) -> Counter[str]:
        return Counter(entity.type for entity in self.game.entities(self.us))

    def build(self, builder: Entity, kind: EntityType, spots: Sequence[Point] = ()) -> Entity:
        self.earn(self.us, kind)
        spot = self.site(kind, spots)
        self.game.place(self.us, builder.id, kind.id, *spot)
        self.until(lambda: self.finished(kind, spot), f"no finished {kind.id} stands at {spot}")
        return self.until(lambda: self.standing(kind, spot), f"the {kind.id} has gone")

    def _gather(self, faction: str, item: str, amount: float) -> None:
        if not any(item in self.kinds[w.type].gathers for w in self.own(faction, "worker")):
            end = self.game.clock() + self.patience
            while (before := self.game.stock(faction)[item]) < amount:
                self.run(TRICKLE_SECONDS)
                if self.game.stock(faction)[item] <= before or self.game.clock() > end:
                    raise Spent(
                        f"{faction} has nobody to gather {item}, and too little of it comes in"
                    )
            return

        def enough() -> bool:
            workers = [w for w in self.own(faction, "worker") if item in self.kinds[w.type].gathers]
            if self.game.stock(faction)[item] >= amount:
                return True
            self.needs(self.own(faction, "worker"), f"{faction} has no worker to gather {item}")
            for worker in workers[:GATHERERS]:
                if worker.item != item or worker.order != "gather":
                    self.game.gather(faction, [worker.id], self.node(worker, [item]).id)
            return False

        self.until(enough, f"{faction}'s gatherers have not brought in {amount:g} {item}")

    def building_to_try(self) -> tuple[Entity, EntityType]:
        """A source of soldiers or of research that we lack; else a house; else the cheapest."""
        if self.used and not self.own(self.us, "worker"):
            self.recruit(self.us, "worker")
        options = [
            (builder, kind)
            for builder, kind in self.options(self.us, "building")
            if not (kind.shore or kind.stands_on or kind.id in self.rules.walls)
        ]
        if not options:
            raise Untried("nothing can be built at the start")
        roles: tuple[Role, ...] = ("soldier", "research")
        lacking = [set(self.catalogue.ids(r)) for r in roles if not self.options(self.us, r)]
        sources = [o for ids in lacking for o in options if ids.intersection(o[1].makes)]
        houses = [o for o in options if o[1].provides]
        return (sources or houses or options)[0]

    def site(self, kind: EntityType, spots: Sequence[Point] = ()) -> Point:
        spots = list(spots) or self.spots(self.us, kind)
        spot: Point = self.game.find_site(self.us, kind.id, spots)
        self.needs(spot, f"find_site() takes none of {len(spots)} spots for a {kind.id}")
        return spot

    def standing(self, kind: EntityType, spot: Point) -> Entity | None:
        """Our building or site of that type on that spot."""
        ours = (e for e in self.game.entities(self.us) if e.type == kind.id)
        return next((e for e in ours if dist(at(e), spot) <= kind.size / 2), None)

    def finished(self, kind: EntityType, spot: Point) -> bool:
        building = self.standing(kind, spot)
        return building is not None and building.progress >= 1

    def newcomer(self, faction: str, kind: EntityType, known: Iterable[Entity]) -> Entity:
        old = {entity.id for entity in known}

        def new() -> list[Entity]:
            return [e for e in self.own(faction, kind.role) if e.id not in old]

        return self.until(new, f"the {kind.id} that {faction} trained has not appeared")[0]

    def has_supply_for(self, faction: str, kind: EntityType) -> bool:
        supply = self.game.supply(faction) if SUPPLY.offered_by(self.game) else None
        return not (supply and kind.supply) or supply.used + kind.supply <= supply.capacity

    def recruit(self, faction: str, role: Role) -> Entity | None:
        """A newly trained unit of that role, if the faction can make one."""
        options = (o for o in self.options(faction, role) if not (o[1].hidden or o[1].min_range))
        for building, kind in sorted(options, key=lambda o: role == "soldier" and not o[1].dps)[:1]:
            if not self.has_supply_for(faction, kind):
                break
            self.earn(faction, kind)
            known = self.own(faction, role)
            self.game.train(faction, building.id, kind.id, 1)
            return self.newcomer(faction, kind, known)
        return None

    def fighter(self) -> Entity:
        """Our healthiest soldier, a new one, or failing that a worker who fights."""
        soldiers = (u for u in self.walkers(self.us) if u.type in self.rules.fighters)
        armed = [unit for unit in soldiers if not self.kinds[unit.type].min_range]
        if armed:
            return max(armed, key=lambda unit: unit.health)
        unit = self.recruit(self.us, "soldier") or self.recruit(self.us, "worker")
        if unit is None:
            raise Spent(f"{self.us} can train nobody to fight")
        if not self.kinds[unit.type].dps:
            raise Untried("nothing that can be trained early has any dps")
        return unit

    def go_home(self, *units: Entity) -> None:
        starts = {seat.id: seat.start for seat in self.seats}
        for unit in filter(self.find, units):
            self.game.move(unit.faction, [unit.id], *starts[unit.faction])
