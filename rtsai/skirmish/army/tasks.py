"""The tasks of a plan's squads. Each waits while it is under way, and passes once it is done."""

from abc import abstractmethod
from collections.abc import Collection, Sequence

from rtsai.core.geometry import Point, Spot, centre, nearest, nearest_first, within
from rtsai.skirmish.army.marching import Marching
from rtsai.skirmish.army.scouting import Squares
from rtsai.skirmish.army.targets import Target, Targets
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import DANGER, EVENTS
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.squad_state import Errand
from rtsai.skirmish.view.places import Circle

STUCK, CANCELLED = "it cannot get there", "a hook has cancelled it"
PAUSE_SECONDS = {STUCK: 30, CANCELLED: 3}
"""How long a task goes on failing for each of these causes, before it is tried again."""
AIM_SECONDS = 5
"""The time between two looks for a better target."""


class TaskLeaf(Marching):
    mark = ""
    """What its squad's `Duty` knows it by."""

    def act(self) -> bool | None:
        squad = self.squad
        if self.mark in squad.duty.done:
            return self.succeed("done")
        if not self.members:
            return self.wait("its units are lent out")
        if squad.errand.task != self.mark:
            for cause in PAUSE_SECONDS:
                if self._pause_for(cause) in self.state.pauses:
                    return self.fail(cause)
            before, squad.errand = squad.errand, Errand(self.mark)
            if not self.begin():
                squad.errand = before
                return False
        if status := self.carry_out():
            squad.duty.done.append(self.mark)
        return status

    def begin(self) -> bool:
        """Start or resume it. If that fails, the squad carries on as it was."""
        return True

    @abstractmethod
    def carry_out(self) -> bool | None: ...

    def give_up(self, cause: str) -> bool:
        self.state.pauses[self._pause_for(cause)] = self.view.now + PAUSE_SECONDS[cause]
        self.squad.errand.task = ""
        return self.fail(cause)

    def _pause_for(self, cause: str) -> str:
        return f"{self.squad.tag}{self.mark} {cause}"


class _AtPlace(TaskLeaf):
    def __init__(self, place: Place, detail: str = "") -> None:
        super().__init__(f"{place}{detail}")
        self.where = place

    def begin(self) -> bool:
        return bool(self.places.find(self.where)) or self.fail("there is no {}", self.where)

    def carry_out(self) -> bool | None:
        area = self.places.find(self.where)
        return self.at(area) if area else self.succeed("{} is gone", self.where)

    @abstractmethod
    def at(self, area: Circle) -> bool | None: ...


class Move(_AtPlace):
    def at(self, area: Circle) -> bool | None:
        match self.go(area, fight=False):
            case "there":
                return self.succeed("it has arrived")
            case "stuck":
                return self.give_up(STUCK)
        return self.wait("on the way to {:.0f}, {:.0f}", area.x, area.z)


class Hold(_AtPlace):
    def at(self, area: Circle) -> bool | None:
        doing = self.guard(area)
        return self.give_up(STUCK) if doing == "stuck" else self.wait("{}", doing)


class Attack(_AtPlace):
    """Clears a place. At `enemy`, it goes from target to target until none is left."""

    danger = DANGER.read()
    events = EVENTS.write()

    def __init__(self, place: Place, targets: Collection[str]) -> None:
        super().__init__(place, f", {' and '.join(targets)} first" if targets else "")
        self.targets = targets

    def begin(self) -> bool:
        if not (area := self.places.find(self.where)):
            return super().begin()
        squad, size = self.squad, len(self.squad.units)
        details = {"wave": 0, "squad": squad.name, "size": size, "planned": size}
        answer = self.events.ask("ai.attack", **details, at=self.view.now, x=area.x, z=area.z)
        if answer is None:
            return self.give_up(CANCELLED)
        if (answer["x"], answer["z"]) != (area.x, area.z):
            squad.errand.redirect = self.view.on_map(answer["x"], answer["z"])
        return True

    def at(self, area: Circle) -> bool | None:
        preferred = self.rules.all_named(self.targets)
        if redirect := self.squad.errand.redirect:
            area = Circle(*redirect, area.radius)
        elif self.where.name == "enemy" and (target := self._target(preferred)):
            return self._go_for(target, preferred)
        if foe := self.foe_within(area, preferred):
            return self._go_for(Target(foe.x, foe.z, foe.type, foe.id), preferred)
        self.squad.errand.target = None
        match self.go(area):
            case "there":
                return self.succeed("no enemy is left there")
            case "stuck":
                return self.give_up(STUCK)
        return self.wait("on the way to {:.0f}, {:.0f}", area.x, area.z)

    def _target(self, preferred: Collection[str]) -> Target | None:
        view, errand = self.view, self.squad.errand
        if view.now < errand.aim_at and (enemy := view.known_by_id.get(errand.target)):
            return Target(enemy.x, enemy.z, enemy.type, enemy.id)
        errand.aim_at = view.now + AIM_SECONDS
        targets = Targets(self.rules, view, self.state, self.danger)
        targets.preferred, targets.only_hittable = preferred, True
        targets.passages = self.orders.passages
        units = nearest_first(self.members, centre(self.members))
        return targets.choose(units, units[0])

    def _go_for(self, target: Target, preferred: Collection[str]) -> bool | None:
        errand, near, id = self.squad.errand, self.rules.near, target.id
        errand.target = id
        if id is not None and target.what in preferred and self._can_strike(target):
            if others := [u for u in self.members if (u.order, u.target) != ("attack", id)]:
                self.orders.attack(others, id)
            errand.heading = None
        elif self.go(target, radius=None if id is None else 0) != "on the way":
            # It is an empty start, or an enemy that the squad has stood beside to no effect.
            self.state.note_setback("target", target, near / 4, self.view.now, times=2)
        return self.wait("going for {} at {:.0f}, {:.0f}", target.what, target.x, target.z)

    def _can_strike(self, target: Target) -> bool:
        """An order to attack one enemy ignores all others, so it waits until the squad is close."""
        seen = isinstance(self.view.known_by_id.get(target.id), Entity)
        return seen and bool(within(self.members, self.rules.near, target))


class Patrol(TaskLeaf):
    """Goes round some places for ever, and passes over one that it cannot reach."""

    def __init__(self, route: Sequence[Place]) -> None:
        super().__init__(" to ".join(map(str, route)))
        self.route = route

    def carry_out(self) -> bool | None:
        errand = self.squad.errand
        for _ in range(2):  # On arriving, it turns to the next place at once.
            place = self.route[errand.leg % len(self.route)]
            if (area := self.places.find(place)) and self.go(area) == "on the way":
                break
            errand.leg = (errand.leg + 1) % len(self.route)
        return self.wait("on the way to {}", place)


class Scout(TaskLeaf):
    """Walks round a place, or through all the ground that it does not see."""

    def __init__(self, place: Place | None) -> None:
        super().__init__(str(place or "the whole map"))
        self.where = place

    def carry_out(self) -> bool | None:
        errand, route = self.squad.errand, self._route()
        while errand.leg < len(route):
            stop = route[errand.leg]
            needless = not self.where and self.view.in_sight([stop])[0]
            if not needless and self.go(stop, fight=False) == "on the way":
                return self.wait("on the way to {:.0f}, {:.0f}", *stop)
            errand.leg += 1
        return self.succeed("it has looked everywhere")

    def _route(self) -> list[Point]:
        view = self.view
        if not self.where:
            squares = Squares(view.map_size, self.rules.near)
            rows = [
                range(r * squares.columns, (r + 1) * squares.columns) for r in range(squares.rows)
            ]
            return [squares.centre(a) for r, row in enumerate(rows) for a in row[:: (-1) ** r]]
        if not (area := self.places.find(self.where)):
            return []
        sides = ((0, 0), (1, 0), (0, 1), (-1, 0), (0, -1))
        return [view.on_map(area.x + i * area.radius, area.z + j * area.radius) for i, j in sides]


class Escort(TaskLeaf):
    """Guards another squad, or one own or allied thing of a type, until that is gone."""

    def __init__(self, ward: str) -> None:
        super().__init__(ward)
        self.ward = ward

    def begin(self) -> bool:
        return bool(self._ward()) or self.fail("there is no {} to escort", self.ward)

    def carry_out(self) -> bool | None:
        if not (ward := self._ward()):
            return self.succeed("{} is gone", self.ward)
        return self.wait("{}", self.guard(Circle(ward.x, ward.z, self.rules.near)))

    def _ward(self) -> Spot | None:
        squad, squads, view = self.squad, self.squads, self.view
        for other in squads.of_kind("plan"):
            if other.name == self.ward and other is not squad and (units := squads.members(other)):
                return centre(units)
        if not (types := self.rules.named(self.ward)):
            return None
        things = [
            thing
            for thing in (*view.units, *view.buildings, *view.allied)
            if thing.type in types
            and thing.id not in squad.units
            and squad.errand.target in (None, thing.id)
        ]
        if ward := nearest(things, centre(self.members)):
            squad.errand.target = ward.id
        return ward


class Wait(TaskLeaf):
    """Stands where it is, until the `TimeUp` ahead of it passes."""

    def begin(self) -> bool:
        self.halt()
        self.squad.goal = None
        return True

    def carry_out(self) -> bool | None:
        return self.wait("it stands")
