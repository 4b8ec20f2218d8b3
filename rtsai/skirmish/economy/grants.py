"""The steps by which the producer grants one want: the rules, the price, a maker and a place."""

from functools import partial
from math import floor, inf

from attrs import define
from py_trees.common import Status

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, centre, nearest_first, point, within
from rtsai.core.nodes import Node, Sequence
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.sites import Square, find_site, first_site
from rtsai.skirmish.economy.timeline import Timeline
from rtsai.skirmish.economy.wants import Books, Option, Placement, Project, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS, Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import DANGER, EVENTS, GROUND, PLACES, SKILL, PlanLeaf

RETRY_SECONDS = 10
"""The pause after a search finds no site, or after builders have been sent to one."""
BASE_RADIUS = 3
"""How far from the base a site is looked for, in multiples of the game's `near`."""
ON_DEMAND = ("supply", "dropSite", "farm", "colony", "capacity", "income")


@define
class Grant:
    """A want on its way through its tree."""

    want: Want
    timeline: Timeline
    saves_from: float | None = None
    """If it is left waiting, the earliest time for which its cost is to be booked."""
    builders: list[Entity] | tuple[()] = ()
    site: Point | None = None

    def settle(self, tree: Sequence) -> None:
        assert isinstance(tree.current_child, Node)
        template, values = tree.current_child.reason
        if tree.status is Status.RUNNING and self.saves_from is not None:
            self.timeline.book(self.want.kind.cost, self.saves_from)
            tree.current_child.reason = template, values = template + ", saving up", values
        self.want.outcome = template, *values


GRANT = Key[Grant]("grant")


class _Step(Commander):
    grant = GRANT.write()
    ledger = LEDGER.write()
    events = EVENTS.write()

    @property
    def kind(self) -> EntityType:
        return self.grant.want.kind

    @property
    def project(self) -> Project:
        want, books = self.grant.want, self.state.record(Books)
        project = books.project(want.purpose, want.key, want.step)
        if project and project.type != want.kind.id and not project.placement:
            books.projects.remove(project)
            project = None
        if project is None:
            project = Project(want.kind.id, want.purpose, want.step, self.view.now, want.key)
            books.projects.append(project)
        project.wanted = True
        return project

    def _approved(self, site: Point) -> bool:
        if (project := self.project).verdict is None:
            details = {"type": project.type, "reason": project.purpose, "step": project.step}
            project.verdict = bool(self.events.ask("ai.build", **details, x=site.x, z=site.z))
        return project.verdict or self.fail("{}: a hook has cancelled it", project.type)


class Allowed(_Step):
    """Passes when the game's rules allow it. While a prerequisite is on its way, it waits."""

    skill = SKILL.read()

    def act(self) -> bool | None:
        want, ledger, types = self.grant.want, self.ledger, self.rules.types
        kinds = [types[id] for id in want.mix] or [want.kind]
        if self.skill.distracted:
            return self.wait("{}: its mind is on other things", want.kind.id)
        counted = want.purpose in ("want", "prerequisite", "capacity")
        counted &= want.kind.role not in UNITS
        if counted and ledger.ordered[want.kind.id]:  # The next think sees if that is enough.
            return self.wait("{}: one has just been ordered", want.kind.id)
        if not all(barriers := [ledger.barrier(kind) for kind in kinds]):
            if not want.mix and (first := ledger.forerunner(want.kind)):
                return self.wait("{}: a {} must come first", want.kind.id, first.id)
            return self.succeed("allowed")
        barrier = next(filter(None, barriers))
        needs = self.rules.missing(kinds[0].id, self.view.done, self.view.faction.race)
        if not (needs and not want.mix and (barrier.lifting or want.prerequisites)):
            return self.fail("{}: {}", kinds[0].id, barrier.cause)
        built = {site.type: site.progress for site in self.view.sites}
        if not want.patience:
            self.grant.saves_from = sum(types[id].seconds * (1 - built.get(id, 0)) for id in needs)
        return self.wait("{}: {}", want.kind.id, barrier.cause)


class Train(_Step):
    """Has each free building train, of the types that it can make, the one furthest under."""

    def act(self) -> bool | None:
        want, ledger, types = self.grant.want, self.ledger, self.rules.types
        options = want.mix or {want.kind.id: Option(1, 0, want.count)}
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


class Afford(_Step):
    """Passes when a building or a technology can be paid for without delaying an earlier want."""

    def act(self) -> bool | None:
        grant, kind, now, project = self.grant, self.kind, self.view.now, self.project
        if project.placement:
            return self.wait("{}: its builder is on the way", project.type)
        if project.verdict is False:
            return self.fail("{}: a hook has cancelled it", kind.id)
        if now < project.retry_at:
            return self.fail("{}: no legal spot; it looks again every {} s", kind.id, RETRY_SECONDS)
        if (lack := grant.timeline.shortfall(kind.cost)) and project.short_since is None:
            project.short_since = now
        since = now if project.short_since is None else project.short_since
        grant.saves_from = 0 if now - since >= grant.want.patience else None
        return self.wait("{}: {:.0f} {} short", kind.id, *lack) if lack else self.succeed("it can")


class Research(_Step):
    """Queues a technology or an upgrade in the least busy building that can make it."""

    def act(self) -> bool | None:
        kind, types = self.kind, self.rules.types
        labs = [
            building
            for building in self.view.makers
            if building.type in self.rules.makers[kind.id]
            and not (kind.upgrade_of and any(types[id].upgrade_of for id in building.queue))
            and len(building.queue) < types[building.type].queue
            and building.id not in self.orders.taken
        ]
        if not labs:
            return self.wait("{}: every building that could make it is busy", kind.id)
        lab = min(labs, key=lambda building: len(building.queue))
        if not self._approved(point(lab)):
            return False
        self.orders.train(lab, kind)
        self.project.placement = Placement(lab.x, lab.z, lab.id, self.view.now)
        return self.succeed("upgrading to {}" if kind.upgrade_of else "researching {}", kind.id)


class FindBuilder(_Step):
    """Passes when a worker is free to build it, and half of the workers would still gather."""

    def act(self) -> bool | None:
        if self.roster.builders_to_spare() < 1:
            some = "half of the workers are" if self.roster.hands() else "its yard is"
            return self.wait("{}: {} building already", self.kind.id, some)
        chosen = self.grant.want.builders
        builders = self.roster.builders_for(self.kind.id) if chosen is None else chosen
        self.grant.builders = builders
        if not builders:
            return self.wait("{}: no worker is free to build it", self.kind.id)
        return self.succeed("{} are free", len(builders))


class FindSite(_Step):
    """Looks for the nearest place that the host accepts, and that a free builder can get to."""

    danger = DANGER.read()
    ground = GROUND.read()
    places = PLACES.read()

    def act(self) -> bool:
        grant, view, types, project = self.grant, self.view, self.rules.types, self.project
        awaited = [
            Square(other.placement.x, other.placement.z, types[other.type].size)
            for other in self.state.record(Books).projects
            if other.placement
        ]
        grant.site = site = self._site(awaited)
        grant.builders = [u for u in grant.builders if site and self.ground.can_reach(u, site)]
        if site and grant.builders:
            return self.succeed("at {:g}, {:g}", *site)
        project.retry_at = view.now + RETRY_SECONDS
        if site:
            return self.fail("{}: no free worker is on that island", project.type)
        project.failed_searches += 1
        return self.fail(
            "{}: no legal spot; it looks again every {} s", project.type, RETRY_SECONDS
        )

    def _site(self, awaited: list[Square]) -> Point | None:
        want, kind, view, (around, radius) = self.grant.want, self.kind, self.view, self._area()
        if kind.upgrade_of:
            parents = [b for b in view.finished if b.type == kind.upgrade_of]
            bare = (b for b in nearest_first(parents, around) if not within(awaited, 0, b))
            return next(map(point, bare), None)
        spots = want.spots
        if kind.stands_on and not spots:
            nodes = (node for node in view.nodes if node.item == kind.stands_on)
            spots = [point(node) for node in nearest_first(nodes, around)]
        if site := first_site(kind, spots, view, awaited, self._avoids):
            return site
        if kind.stands_on or want.radius == 0:
            return None
        search = partial(find_site, kind, around, radius, self.rules, view, awaited, self._avoids)
        last = self._kept_free() + self._under_fire()
        return search(last) or (search(()) if last else None)

    def _area(self) -> tuple[Point, float]:
        """Where to look for a site, and how far. Each search for a dock tries further along."""
        want, chart, near = self.grant.want, self.ground.chart, self.rules.near
        serves = want.kind.accepts and not want.kind.shore and want.purpose in ("want", "order")
        field = (
            self.places.free_field(want.kind.accepts, at_home=True)
            if serves and not want.around
            else None
        )
        if field and (self.project.failed_searches or self.danger.at(field, want.kind.id)):
            field = None
        around = want.around or field or self.view.base
        if want.kind.shore and chart and (beaches := chart.harbours(chart.island(around))):
            beach = nearest_first(beaches, around)[4 * self.project.failed_searches % len(beaches)]
            return point(beach), near
        return around, want.radius or BASE_RADIUS * near

    def _avoids(self, spot: Point) -> bool:
        spared = self.settings.spare_allies and self.view.left_to_an_ally(spot)
        return spared or self.state.avoids("site", spot)

    def _under_fire(self) -> list[Square]:
        threats, buildings = self.danger.threats if self.settings.wary else (), self.rules.buildings
        fixed = (t for t in threats if not t.enemies or t.enemies[0].type in buildings)
        return [Square(threat.x, threat.z, 2 * threat.radius) for threat in fixed]

    def _kept_free(self) -> list[Square]:
        """Ground that is used last: the gatherers' way home, and the room for the plan's farms."""
        view, rules = self.view, self.rules
        if self.grant.want.purpose in ("dropSite", "farm"):
            return []
        farms = rules.farms(self.settings.farm or "")
        farm = self.ledger.best_of(farms) if farms else None
        squares: list[Square] = []
        for home in view.buildings:
            if (kind := rules.types[home.type]).accepts:
                nodes = (n for n in within(view.nodes, rules.near, home) if n.item in kind.accepts)
                squares += (Square(*centre([home, node]), 0) for node in nodes)
            if farm and farm.yields in kind.accepts:
                ring = farm.size + rules.catalogue.lane
                squares.append(Square(home.x, home.z, kind.size + 2 * ring))
        return squares


class PlaceSite(_Step):
    """Asks the hooks, and sends the nearest builder."""

    def act(self) -> bool:
        grant = self.grant
        assert grant.site
        if not self._approved(grant.site):
            return False
        builder = nearest_first(grant.builders, grant.site)[0]
        self.orders.place(builder, self.kind, grant.site)
        self.project.placement = Placement(*grant.site, builder.id, self.view.now)
        if grant.want.purpose in ON_DEMAND or self.kind.id in self.rules.walls:
            self.state.record(Books).on_demand.add(self.kind.id)
        return self.succeed("{} placed at {:g}, {:g}", self.kind.id, *grant.site)


FOR_UNITS = Allowed, Train
FOR_RESEARCH = Allowed, Afford, Research
FOR_BUILDINGS = Allowed, Afford, FindBuilder, FindSite, PlaceSite
TREES: dict[tuple[type[PlanLeaf], ...], str] = {
    FOR_UNITS: "Each unit",
    FOR_RESEARCH: "Each technology",
    FOR_BUILDINGS: "Each building",
}


def steps_for(kind: EntityType, rules: Rules) -> tuple[type[PlanLeaf], ...]:
    if kind.role in UNITS:
        return FOR_UNITS
    return FOR_RESEARCH if rules.is_queued(kind.id) else FOR_BUILDINGS
