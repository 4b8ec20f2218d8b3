"""A want on its way through the producer, and the steps that check the rules and the price."""

from attrs import define
from py_trees.common import Status

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, point
from rtsai.core.nodes import Node, Sequence
from rtsai.skirmish.command.ledger import LEDGER
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.timeline import Timeline
from rtsai.skirmish.economy.wants import Books, Placement, Project, Want
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import UNITS
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import EVENTS, SKILL

RETRY_SECONDS = 10
"""The pause after a search finds no site, or after builders have been sent to one."""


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


class Step(Commander):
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


class Allowed(Step):
    """Passes when the game's rules allow it. While a prerequisite is on its way, it waits."""

    skill = SKILL.read()

    def act(self) -> bool | None:
        want, ledger, types = self.grant.want, self.ledger, self.rules.types
        kinds = [types[id] for id in want.options]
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


class Afford(Step):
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


class Research(Step):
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
