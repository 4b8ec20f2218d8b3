"""The supply planner: routes from each site to the capital, and what the income buys."""

from collections import Counter

from rtsai.core.located import fold
from rtsai.missions.areas import Area, Distances, Ground
from rtsai.missions.board import Mission
from rtsai.missions.keys import BOARD, HOST, KNOWLEDGE, RECRUIT, ROUTES, TELL, VIEW
from rtsai.missions.nodes.bases import FactionLeaf


class _Router(FactionLeaf):
    knowledge = KNOWLEDGE.read()
    routes = ROUTES.write()
    host = HOST.write()
    tell = TELL.write()

    def hostile_areas(self) -> set[Area]:
        sites = self.knowledge.sites.values()
        held = (site.area for site in sites if site.owner not in (None, self.view.faction))
        return {*self.view.enemy_at, *held}

    def set_route(self, site: Area, route: list[Area], change: str, cause: str) -> None:
        self.host.set_route(self.view.faction, site, route)
        if route:
            self.routes[site] = route
        else:
            del self.routes[site]
        self.tell("missions.route", {"site": site, "change": change, "cause": cause})


class DropLostSites(_Router):
    def act(self) -> bool:
        view = self.view
        lost = [s for s in sorted(self.routes) if not (view.holds(s) and view.holds(view.capital))]
        for site in lost:
            fallen = view.capital if view.holds(site) else site
            self.set_route(site, [], "dropped", f"{view.name(fallen)} has fallen")
        return self.succeed("routes dropped: {}", len(lost)) if lost else self.fail("none is lost")


class CloseCutRoutes(_Router):
    def act(self) -> bool:
        hostile, passable, cut = self.hostile_areas(), self.knowledge.costs, 0
        for site, route in sorted(self.routes.items()):
            gap = next((area for area in route if area in hostile or area not in passable), None)
            if gap is not None:
                cause = f"the route from {self.view.name(site)} is cut at {self.view.name(gap)}"
                self.set_route(site, [], "cut", cause)
                cut += 1
        return self.succeed("routes cut: {}", cut) if cut else self.fail("none is cut")


class LinkSites(_Router):
    """Lays a route, over explored ground and around the enemy, from each site that has none."""

    def act(self) -> bool:
        view, knowledge = self.view, self.knowledge
        if not view.holds(view.capital):
            return self.fail("there is no capital to supply")
        held = (area for area in knowledge.sites if view.holds(area) and area != view.capital)
        unlinked = sorted(area for area in held if area not in self.routes)
        hostile = self.hostile_areas()
        safe = Ground(
            view.ground.neighbours,
            lambda area: None if area in hostile else knowledge.explored_cost(area),
        )
        home = Distances(safe, view.capital)
        for site in unlinked:
            if route := home.way_from(site):
                cause = f"the {knowledge.sites[site].kind} at {view.name(site)} is linked up"
                self.set_route(site, route, "laid", cause)
        if stranded := [view.name(site) for site in unlinked if site not in self.routes]:
            return self.fail("no safe way from {}", ", ".join(stranded))
        return self.succeed("sites linked: {}", len(self.routes))


class ChooseRecruit(FactionLeaf):
    """Picks the kind of which the army has least, for its weight."""

    host = HOST.read()
    kind = RECRUIT.write()

    def act(self) -> bool:
        offered = sorted(self.host.prices(self.view.faction))
        army = {fold(kind): weight for kind, weight in self.priorities.army.items()}
        weights = {kind: army.get(fold(kind), 1) for kind in offered}
        wanted = [kind for kind in offered if weights[kind] > 0]
        if not wanted:
            return self.fail("the capital can raise nothing that it wants")
        counts = Counter(unit.kind for unit in self.view.own.values())
        self.kind = min(wanted, key=lambda kind: (counts[kind] + 1) / weights[kind])
        return self.succeed("{} is next", self.kind)


class CanAfford(FactionLeaf):
    host = HOST.read()
    kind = RECRUIT.read()

    def act(self) -> bool:
        faction = self.view.faction
        funds, price = self.host.funds(faction), self.host.prices(faction)[self.kind]
        answer = self.succeed if funds >= price else self.fail
        return answer("{} costs {:g}, and it has {:g}", self.kind, price, funds)


class Recruit(FactionLeaf):
    host = HOST.write()
    view = VIEW.write()
    board = BOARD.write()
    kind = RECRUIT.read()
    tell = TELL.write()

    def act(self) -> bool:
        faction = self.view.faction
        self.host.recruit(faction, self.kind)
        for unit in self.host.units(faction):
            if unit.faction == faction and unit.id not in self.view.own:
                self.view.confirm(unit)
                self.board.missions[unit.id] = Mission(since=self.view.turn)
                cause = f"the capital raises {unit.kind} {unit.id}"
                self.tell("missions.recruit", {"unit": unit.id, "kind": unit.kind, "cause": cause})
                return self.succeed("{}", cause)
        return self.fail("{} is ordered, and none has appeared", self.kind)
