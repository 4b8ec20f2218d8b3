"""The simple tasks of a squad. Attacking and scouting have modules of their own."""

from abc import abstractmethod

from attrs import frozen

from rtsai.core.geometry import Spot, centre, nearest, point
from rtsai.core.located import Faults
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.army.marching import STUCK, TaskLeaf
from rtsai.skirmish.nodes import Clock
from rtsai.skirmish.settings import listed, timed
from rtsai.skirmish.view.places import Circle, Place


class _AtPlace(TaskLeaf):
    @property
    def where(self) -> Place:
        place: Place = getattr(self.settings, self.key)
        return place

    def begin(self) -> bool:
        return bool(self.places.find(self.where)) or self.fail("there is no {}", self.where)

    def carry_out(self) -> bool | None:
        area = self.places.find(self.where)
        return self.at(area) if area else self.succeed("{} is gone", self.where)

    @abstractmethod
    def at(self, area: Circle) -> bool | None: ...


class Move(_AtPlace):
    """Walks to a place without stopping to fight. It is done when it has arrived."""

    key = "move"

    @frozen
    class Settings:
        move: Place = setting("Where to walk to.")

    def at(self, area: Circle) -> bool | None:
        match self.go(area, fight=False):
            case "there":
                return self.succeed("it has arrived")
            case "stuck":
                return self.give_up(STUCK)
        return self.wait("on the way to {:.0f}, {:.0f}", area.x, area.z)


class Hold(_AtPlace):
    """Stays at a place, and fights what comes within its radius. It is never done."""

    key = "hold"

    @frozen
    class Settings:
        hold: Place = setting("Where to stay.")

    def at(self, area: Circle) -> bool | None:
        doing = self.guard(area)
        return self.give_up(STUCK) if doing == "stuck" else self.wait("{}", doing)


class Patrol(TaskLeaf):
    """Goes round some places for ever, fighting on the way. It passes over one that is cut off."""

    key = "patrol"

    @frozen
    class Settings:
        patrol: tuple[Place, ...] = listed("The places to go round.")

        def problems(self) -> Faults:
            if len(self.patrol) < 2:
                yield ("patrol",), "needs two places or more; to stay at one, write `hold`"

    settings: Settings

    def label(self) -> str:
        return f"Patrol ({' to '.join(map(str, self.settings.patrol))})"

    def carry_out(self) -> bool | None:
        task, route = self.squad.task, self.settings.patrol
        for _ in range(2):  # On arriving, it turns to the next place at once.
            place = route[task.leg % len(route)]
            if (area := self.places.find(place)) and self.go(area) == "on the way":
                break
            task.leg = (task.leg + 1) % len(route)
        later = map(self.places.find, route[task.leg + 1 :] + route[: task.leg])
        task.later_stops = [point(stop) for stop in later if stop]
        return self.wait("on the way to {}", place)


class Escort(TaskLeaf):
    """Guards another squad, or the nearest own or allied thing of a type, until that is gone."""

    key = "escort"

    @frozen
    class Settings:
        escort: str = setting("The squad or the type to stay with.", names="squad or type")

    settings: Settings

    def begin(self) -> bool:
        return bool(self._ward()) or self.fail("there is no {} to escort", self.settings.escort)

    def carry_out(self) -> bool | None:
        if not (ward := self._ward()):
            return self.succeed("{} is gone", self.settings.escort)
        return self.wait("{}", self.guard(Circle(ward.x, ward.z, self.rules.near)))

    def _ward(self) -> Spot | None:
        squad, view, name = self.squad, self.view, self.settings.escort
        for other in self.state.squads:
            if other.name == name and other is not squad and (units := self.squads.members(other)):
                return centre(units)
        types = self.rules.named(name)
        things = [
            thing
            for thing in ((*view.units, *view.buildings, *view.allied) if types else ())
            if thing.type in types
            and thing.id not in squad.units
            and squad.task.ward in (None, thing.id)
        ]
        if ward := nearest(things, centre(self.members)):
            squad.task.ward = ward.id
        return ward


class Wait(TaskLeaf):
    """Stands for a time."""

    key = "wait"

    @frozen
    class Settings:
        wait: Seconds = timed("How long to stand.")

    settings: Settings

    def begin(self) -> bool:
        self.halt()
        return True

    def carry_out(self) -> bool | None:
        begun = self.squad.progress.setdefault(f"{self.blueprint.slot} for", self.view.now)
        end = round(begun + self.settings.wait, 6)
        return (self.succeed if self.view.now >= end else self.wait)("until {}", Clock(end))
