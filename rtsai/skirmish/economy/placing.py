"""The steps by which the producer places a building: a builder, a site and the order."""

from functools import partial

from rtsai.core.geometry import Point, centre, nearest_first, point, within
from rtsai.skirmish.economy.grants import RETRY_SECONDS, Step
from rtsai.skirmish.economy.sites import Square, find_site, first_site
from rtsai.skirmish.economy.wants import Books, Placement
from rtsai.skirmish.nodes import DANGER, GROUND, PLACES

BASE_RADIUS = 3
"""How far from the base a site is looked for, in multiples of the game's `near`."""
ON_DEMAND = ("supply", "dropSite", "farm", "colony", "capacity", "income")


class FindBuilder(Step):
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


class FindSite(Step):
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


class PlaceSite(Step):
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
