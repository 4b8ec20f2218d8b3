"""Putting up buildings, for whichever node wants one, and seeing that they get finished."""

from collections.abc import Mapping
from functools import partial

from attrs import frozen

from rtsai.core.geometry import centre, nearest, nearest_first, point, within
from rtsai.core.settings import Share, setting
from rtsai.skirmish.economy.sites import Square, find_site
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import (
    DANGER,
    EVENTS,
    LEDGER,
    ORDERS,
    REQUEST,
    ROSTER,
    RULES,
    STATE,
    VIEW,
    BuildRequest,
)
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.state import Placement, Project

PATIENCE_SECONDS = 30
"""How long a build step waits for stock before its cost is set aside."""
RETRY_SECONDS = 10
"""The pause after a search finds no site, or after builders have been sent to one."""
WALK_SECONDS = 120
"""How long a builder may take to start on its site."""
BASE_RADIUS = 3
"""How far from the base a site is looked for, in multiples of the game's `near`."""


class ConfirmSites(PlanLeaf):
    """Looks for the site of each order to build, since the host may have dropped it in silence."""

    rules = RULES.read()
    view = VIEW.read()
    ledger = LEDGER.write()
    state = STATE.write()
    orders = ORDERS.write()
    events = EVENTS.write()

    def act(self) -> bool:
        state = self.state
        state.projects = [p for p in state.projects if p.wanted or p.placement]
        awaited = 0
        for project in tuple(state.projects):
            project.wanted = False
            if not (placement := project.placement):
                continue
            if self.view.shows(project.type, placement):
                self._complete(project, placement)
            elif self._is_coming(placement):
                self.ledger.expect(self.rules.types[project.type])
                awaited += 1
            else:
                state.note_setback("site", placement, self.rules.catalogue.cell, self.view.now)
                project.placement = None
        return self.succeed("{} awaited", awaited)

    def _is_coming(self, placement: Placement) -> bool:
        builder = self.view.by_id.get(placement.builder)
        if builder is None or builder.order != "build":
            return False
        if self.view.now - placement.at <= WALK_SECONDS:
            return True
        self.orders.move([builder], builder, standby=True)  # Or it and the next might both build.
        return False

    def _complete(self, project: Project, at: Placement) -> None:
        state = self.state
        state.projects.remove(project)
        if project.step:
            state.built[project.step] = state.built.get(project.step, 0) + 1
        self.events.tell(
            "rts.ai.build",
            type=project.type,
            reason=project.purpose,
            step=project.step,
            waited=at.at - project.since,
            x=at.x,
            z=at.z,
        )


@frozen
class BuildSettings:
    save_up: bool = False
    """Whether a building that is short of stock has its cost set aside at once."""
    farm: str | None = None
    """The type of farm for which room is left around the drop sites."""
    wary: bool = False
    """Whether ground under an enemy's tower is used last."""


class Build(PlanLeaf):
    """Pays for the requested building, finds it a site and a builder, and asks the hooks."""

    request = REQUEST.read()
    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    danger = DANGER.read()
    ledger = LEDGER.write()
    state = STATE.write()
    orders = ORDERS.write()
    events = EVENTS.write()

    def __init__(self, settings: BuildSettings) -> None:
        super().__init__("saves up" * settings.save_up)
        self.settings = settings

    def act(self) -> bool | None:
        request, now = self.request, self.view.now
        kind, project = request.kind, self._project(request)
        if project.placement:
            return self.wait("{}: its builder is on the way", project.type)
        if project.verdict is False:
            return self.fail("{}: a hook has cancelled it", kind.id)
        if barrier := self.ledger.barrier(kind):
            return self.fail("{}: {}", kind.id, barrier.cause)
        if now < project.retry_at:
            return self._no_site(request)
        if lack := self.ledger.shortfall(kind, essential=request.purpose == "supply"):
            project.short_since = now if project.short_since is None else project.short_since
            saving = self._save_up(project)
            return self.wait("{}: {:.0f} {} short" + saving * ", saving up", kind.id, *lack)
        queued = kind.role == "research" or kind.upgrade_of
        status = self._research(project) if queued else self._place(project)
        if status is None and now >= project.retry_at:
            self._save_up(project)
        return status

    def _save_up(self, project: Project) -> bool:
        """Set the cost aside if it is time to, and say whether it was."""
        request, since = self.request, project.short_since
        overdue = request.step and since is not None and self.view.now - since >= PATIENCE_SECONDS
        if saving := bool(request.urgent or overdue or self.settings.save_up):
            self.ledger.save_for(request.kind.cost, urgent=request.urgent)
        return saving

    def _project(self, request: BuildRequest) -> Project:
        state = self.state
        project = state.project(request.purpose, request.step)
        if project and project.type != request.kind.id and not project.placement:
            state.projects.remove(project)
            project = None
        if project is None:
            project = Project(request.kind.id, request.purpose, request.step, self.view.now)
            state.projects.append(project)
        project.wanted = True
        return project

    def _place(self, project: Project) -> bool | None:
        request, view = self.request, self.view
        if self.roster.builders_to_spare() < 1:
            return self.wait("{}: half of the workers are building already", project.type)
        if not (builders := self.roster.builders_for(project.type)):
            return self.wait("{}: no worker is free to build it", project.type)
        around, radius = self._ground(project)
        search = partial(find_site, request.kind, around, radius, self.rules, view, self.state)
        reserved = self._reserved() + self._under_fire()
        site = search(reserved) or (search(()) if reserved else None)
        if site is None:
            project.failed_searches += 1
            project.retry_at = view.now + RETRY_SECONDS
            return self._no_site(request)
        if not (builders := [unit for unit in builders if view.can_reach(unit, site)]):
            project.retry_at = view.now + RETRY_SECONDS
            return self.wait("{}: no free worker is on that island", project.type)
        if not self._approved(project, site):
            return self.fail("{}: a hook has cancelled it", project.type)
        builder = nearest_first(builders, site)[0]
        self.orders.place(builder, request.kind, site)
        project.placement = Placement(*site, builder.id, view.now)
        return self.succeed("{} placed at {:g}, {:g}", project.type, *site)

    def _ground(self, project: Project) -> tuple[Point, float]:
        """Where to look for a site, and how far. Each search for a dock tries further along."""
        request, chart, near = self.request, self.view.chart, self.rules.near
        around = request.around or self.view.base
        if request.kind.shore and chart and (beaches := chart.harbours(chart.island(around))):
            beach = nearest_first(beaches, around)[4 * project.failed_searches % len(beaches)]
            return point(beach), near
        return around, request.radius or BASE_RADIUS * near

    def _research(self, project: Project) -> bool | None:
        kind, types = self.request.kind, self.rules.types
        labs = [
            building
            for building in self.view.finished
            if building.type in self.rules.makers[kind.id]
            and not (kind.upgrade_of and any(types[id].upgrade_of for id in building.queue))
            and len(building.queue) < types[building.type].queue
            and building.id not in self.orders.taken
        ]
        if not labs:
            return self.wait("{}: every building that could make it is busy", kind.id)
        lab = min(labs, key=lambda building: len(building.queue))
        if not self._approved(project, point(lab)):
            return self.fail("{}: a hook has cancelled it", kind.id)
        self.orders.train(lab, kind)
        project.placement = Placement(lab.x, lab.z, lab.id, self.view.now)
        return self.succeed("upgrading to {}" if kind.upgrade_of else "researching {}", kind.id)

    def _no_site(self, request: BuildRequest) -> bool | None:
        """Only a step that has its turn in the order holds up those after it."""
        report = self.wait if request.in_turn else self.fail
        return report(
            "{}: no legal spot; it looks again every {} s", request.kind.id, RETRY_SECONDS
        )

    def _approved(self, project: Project, site: Point) -> bool:
        if project.verdict is None:
            details = {"type": project.type, "reason": project.purpose, "step": project.step}
            answer = self.events.ask("ai.build", **details, x=site.x, z=site.z)
            project.verdict = answer is not None
            if project.step and not project.verdict:
                self.state.dropped.append(project.step)
                self.state.vetoed.append(project.type)
        return project.verdict

    def _under_fire(self) -> list[Square]:
        threats, buildings = self.danger.threats if self.settings.wary else (), self.rules.buildings
        fixed = (t for t in threats if not t.enemies or t.enemies[0].type in buildings)
        return [Square(threat.x, threat.z, 2 * threat.radius) for threat in fixed]

    def _reserved(self) -> list[Square]:
        """Ground that is used last: the gatherers' way home, and the room for the plan's farms."""
        view, rules, farms = self.view, self.rules, self.settings.farm
        if self.request.purpose in ("dropSite", "farm"):
            return []
        farm = self.ledger.best_of(rules.farms(farms)) if farms else None
        squares: list[Square] = []
        for home in view.buildings:
            if (kind := rules.types[home.type]).accepts:
                nodes = (n for n in within(view.nodes, rules.near, home) if n.item in kind.accepts)
                squares += (Square(*centre([home, node]), 0) for node in nodes)
            if farm and farm.yields in kind.accepts:
                ring = farm.size + rules.catalogue.lane
                squares.append(Square(home.x, home.z, kind.size + 2 * ring))
        return squares


class ManSites(PlanLeaf):
    """Sends workers to a site that has lost its builder, or has fewer than the plan asks."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.write()
    orders = ORDERS.write()
    danger = DANGER.read()

    def __init__(self, builders: Mapping[str, int], wary: bool) -> None:
        super().__init__("not into danger" * wary)
        self.builders, self.wary = builders, wary

    def act(self) -> bool:
        view, pauses = self.view, self.state.pauses
        if not view.sites:
            return self.fail("no site is open")
        crews = [unit.target for unit in view.units if unit.order == "build"]
        sent = 0
        for site in sorted(view.sites, key=lambda site: crews.count(site.id)):
            lacking = self._crew_size(site.type) - crews.count(site.id)
            if (
                lacking > 0
                and f"site {site.id}" not in pauses
                and (crew := self._crew(site, lacking))
            ):
                self.orders.assist(crew, site)
                pauses[f"site {site.id}"] = view.now + RETRY_SECONDS
                sent += len(crew)
        return self.succeed("{} sent to build", sent) if sent else self.fail("nobody to send")

    def _crew_size(self, type: str) -> int:
        by_tag = (n for name, n in self.builders.items() if type in self.rules.named(name))
        return self.builders.get(type) or max(by_tag, default=1)

    def _crew(self, site: Entity, size: int) -> list[Entity]:
        size = max(min(size, self.roster.builders_to_spare()), 0)
        crew = nearest_first(self.roster.builders_for(site.type), site)[:size]
        return [u for u in crew if not (self.wary and self.danger.blocker(u, site, u.type))]


class Repair(PlanLeaf):
    """Sends a worker to the worst damaged building that has none, once the fighting is over."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.write()
    orders = ORDERS.write()

    @frozen
    class Settings:
        below: Share = setting("The health below which it repairs.", minimum=0, maximum=1)

    def __init__(self, settings: Settings) -> None:
        super().__init__(f"under {settings.below:.0%}")
        self.below = settings.below

    def act(self) -> bool:
        view, state, roster = self.view, self.state, self.roster
        tended = {unit.target for unit in view.units if unit.order == "repair"}
        damaged = [
            b
            for b in view.finished
            if b.health < self.below and b.id not in tended and f"site {b.id}" not in state.pauses
        ]
        if not damaged:
            return self.fail("nothing needs a repair")
        if view.now < state.alarm_until:
            return self.fail("not while the base is under attack")
        worst = min(damaged, key=lambda building: building.health)
        able = (unit for unit in roster.free(roster.hands()) if self.rules.types[unit.type].repairs)
        if roster.builders_to_spare() < 1 or not (worker := nearest(able, worst)):
            return self.fail("{}: no worker is free to repair it", worst.type)
        self.orders.repair([worker], worst)
        state.pauses[f"site {worst.id}"] = view.now + RETRY_SECONDS
        return self.succeed("repairing {} at {:.0%}", worst.type, worst.health)
