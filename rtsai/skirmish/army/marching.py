"""The bases of the leaves of a squad's tree, which move it with no more orders than it needs."""

from abc import abstractmethod
from typing import Literal

from py_trees.common import Status

from rtsai.core.geometry import Spot, centre, distance, nearest, point
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PLACES, SQUAD
from rtsai.skirmish.state import Goal, Task
from rtsai.skirmish.view.places import Circle

Progress = Literal["on the way", "there", "stuck"]

RETRY_SECONDS = 3
"""The pause before units that have stopped short are sent on. It grows with each try."""
AGAIN_SECONDS, HOPELESS_SECONDS = 10, 90
"""The pause before a unit is sent again on a walk that has got it nowhere, and after two such."""
MOST_TRIES = 3
"""A squad that has stopped short this often is stuck."""
STRAGGLERS = 0.2
"""The share of a squad that need not be there yet when it arrives."""
STUCK, CANCELLED = "it cannot get there", "a hook has cancelled it"
PAUSE_SECONDS = {STUCK: 30, CANCELLED: 3}
"""How long a task goes on failing for each of these causes, before it is tried again."""


def may_send_again(node: Commander, unit: Entity, to: Spot) -> bool:
    """Not if it has lately been sent there from where it stands, for it can get no nearer."""
    square, pauses, now = node.rules.near / 4, node.state.pauses, node.view.now
    trip = f"sent {unit.id} {unit.x:.0f} {unit.z:.0f} {to.x // square} {to.z // square}"
    if trip in pauses:
        return False
    pauses[trip] = now + (HOPELESS_SECONDS if f"{trip} before" in pauses else AGAIN_SECONDS)
    pauses[f"{trip} before"] = pauses[trip] + AGAIN_SECONDS
    return True


class SquadLeaf(Commander):
    """A leaf of a squad's tree."""

    squad = SQUAD.write()
    places = PLACES.read()
    needs_units = True

    def update(self) -> Status:
        if self.squad.units or not self.needs_units:
            return super().update()
        self.wait("it has no unit, or they are lent out")
        return Status.RUNNING

    @property
    def members(self) -> list[Entity]:
        return self.squads.members(self.squad)

    def unemployed(self, units: list[Entity]) -> list[Entity]:
        """Those that have no order from this squad: they have stopped, or have just joined."""
        doing, standby = self.orders.doing, self.orders.standing.standby
        return [u for u in units if doing[u.id] in ("idle", "gather") or u.id in standby]

    def go(self, to: Spot, *, fight: bool = True, radius: float | None = None) -> Progress:
        """Send those who need an order. Idle units within `radius` are left where they stand."""
        squad, members, now, near = self.squad, self.members, self.view.now, self.rules.near
        task, radius = squad.task, self.rules.crowd(len(members)) if radius is None else radius
        away, doing = [unit for unit in members if distance(unit, to) > radius], self.orders.doing
        send: list[Entity] = []
        if task.heading is None or distance(task.heading, to) > near / 4:
            task.heading, task.tries, squad.goal = point(to), 0, Goal(to.x, to.z, now)
            send = [u for u in members if doing[u.id] != "idle" or distance(u, to) > radius]
        elif away and now >= task.retry_at:
            send = self.unemployed(away)
            task.tries = min(task.tries + 1, MOST_TRIES) if len(send) == len(away) else 0
        elif not away:
            task.tries = 0
        there = len(away) <= STRAGGLERS * len(members)
        stopped = there and any(
            doing[unit.id] == "idle" or distance(unit, to) <= radius / 4 for unit in members
        )
        if send:
            (self.orders.attack_move if fight else self.orders.move)(send, to)
            task.retry_at = now + RETRY_SECONDS * (1 + task.tries)
        if there or task.tries < MOST_TRIES:
            return "there" if stopped else "on the way"
        return "there" if any(distance(unit, to) <= near for unit in members) else "stuck"

    def halt(self) -> None:
        members = self.members
        if busy := [unit for unit in members if self.orders.doing[unit.id] != "idle"]:
            self.orders.attack_move(busy, centre(members))

    def guard(self, area: Circle) -> str:
        """Fight the enemies there, or else keep to the middle. It says which it is doing."""
        rules = self.rules
        if foes := self.view.enemy_grid.within(area.radius, area):
            armed = {unit.type for unit in self.members if rules.types[unit.type].dps}
            prey = (foe for foe in foes if any(rules.can_hit(type, foe.type) for type in armed))
            if foe := nearest(prey, area):
                self.go(foe, radius=0)
                return f"fighting {foe.type}"
        return self.go(area)

    def give_up(self, cause: str) -> bool:
        self.state.pauses[self.pause_for(cause)] = self.view.now + PAUSE_SECONDS[cause]
        self.squad.task.slot = "given up"
        return self.fail(cause)

    def pause_for(self, cause: str) -> str:
        return f"#{self.squad.id} {self.blueprint.task} {cause}"


class TaskLeaf(SquadLeaf):
    """It is running while it is under way, and succeeds once it is done."""

    def act(self) -> bool | None:
        squad = self.squad
        if squad.task.slot != self.blueprint.task:
            for cause in PAUSE_SECONDS:
                if self.pause_for(cause) in self.state.pauses:
                    return self.fail(cause)
            before = squad.task, squad.goal
            squad.task, squad.goal = Task(self.blueprint.task, self.view.now), None
            if not self.begin():
                squad.task, squad.goal = before
                return False
            self.squads.set_phase(squad, "active")
        return self.carry_out()

    def begin(self) -> bool:
        """Start or resume it. If that fails, the squad carries on as it was."""
        return True

    @abstractmethod
    def carry_out(self) -> bool | None: ...


class Disband(SquadLeaf):
    """Ends a squad, and frees its units."""

    needs_units = False

    def act(self) -> bool:
        size = len(self.squad.units)
        self.squads.end(self.squad)
        return self.succeed("it has nothing left to do, so {} are free", size)


class GoHome(SquadLeaf):
    """Frees a squad's units, on their way to the rally point."""

    def act(self) -> bool:
        units = self.members
        self.orders.move(units, self.places.rally)
        self.squads.end(self.squad)
        return self.succeed("{} are free, and go home", len(units))
