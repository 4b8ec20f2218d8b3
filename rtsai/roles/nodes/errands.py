"""Where a driver is going, and how fast. Each node here sets the errand that `driving` runs."""

from collections.abc import Sequence
from math import inf, sqrt

from attrs import frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import distance
from rtsai.core.nodes import Leaf
from rtsai.roles.keys import CAST, HOST, INPUT, NEWS, ROADS, RULES, SENSES, STATE
from rtsai.roles.services import Car

ALREADY_THERE_METRES = 12.0
PARKING_SPEED = 4.0
TAIL_GAIN = 0.8
"""Metres a second faster than its quarry, for each metre that it is too far behind."""


@frozen
class Errand:
    goals: tuple[str, ...]
    """The next place to pass and the one after, which tells it how to take the corner."""
    speed: float = inf
    ends: bool = False
    """Whether it will park after the first of the goals."""
    obeys_lights: bool = False
    overtakes: bool = False
    parks: bool = False


PARK = Errand((), PARKING_SPEED, parks=True)

CAR = Key[Car]("car")
ERRAND = Key[Errand]("errand")


class OutOfCar(Leaf):
    senses = SENSES.read()
    host = HOST.read()
    car = CAR.write()

    def act(self) -> bool:
        me = self.senses.me
        car = self.host.car(me.car) if me.at_wheel and me.car is not None else None
        if car is None:
            return self.succeed("it is at no wheel")
        self.car = car
        return self.fail("at the wheel of {}", car.id)


class NotParked(Leaf):
    errand = ERRAND.read()
    state = STATE.write()

    def act(self) -> bool:
        trip = self.state.trip
        # One that was there before it set out has no kerb to look for.
        trip.parked = self.errand.parks and (trip.parked or not trip.way)
        return self.fail("parked") if trip.parked else self.succeed("under way")


class StayParked(Leaf):
    input = INPUT.write()

    def act(self) -> bool:
        self.input.throttle, self.input.brake = 0.0, 1.0
        return self.succeed("brakes on")


class _Errand(Leaf):
    car = CAR.read()
    cast = CAST.read()
    state = STATE.write()
    errand = ERRAND.write()
    news = NEWS.write()

    def has_passed(self, place: str) -> bool:
        """True once for each time that it goes by, and for a place that it starts at."""
        trip = self.state.trip
        if place in trip.passed:
            del trip.passed[: trip.passed.index(place) + 1]
            return True
        return not trip.way and distance(self.car, self.cast.places[place]) <= ALREADY_THERE_METRES

    def park(self, place: str) -> bool:
        if not self.state.arrived:
            self.state.arrived = True
            self.news.append(("npc.arrived", {"place": place}))
        self.errand = PARK
        return self.succeed("has reached {}", place)


class Flee(_Errand):
    def act(self) -> bool:
        getaway = self.state.getaway
        if getaway is None:
            return self.fail("no such order")
        if self.state.arrived or self.has_passed(getaway):
            return self.park(getaway)
        self.errand = Errand((getaway,), ends=True, overtakes=True)
        return self.succeed("making for {}", getaway)


class RunRace(_Errand):
    senses = SENSES.read()
    roads = ROADS.read()

    def act(self) -> bool:
        entry = self.state.entry
        if entry is None:
            return self.fail("in no race")
        race = self.cast.races[entry.race]
        gates, count = race.gates, len(race.gates)
        total = count * race.laps
        while entry.gates < total and self.has_passed(gates[entry.gates % count]):
            entry.covered += self._leg(gates, entry.gates)
            entry.gates += 1
        if entry.gates == total:
            if entry.finished_at is None:
                entry.finished_at, entry.metres = self.senses.now, entry.covered
                self.news.append(("npc.finished", {"race": entry.race}))
            self.state.arrived, self.errand = True, PARK
            return self.succeed("has finished")
        goals = tuple(gates[n % count] for n in range(entry.gates, min(entry.gates + 2, total)))
        if way := self.state.trip.way:
            stretch = self.roads.exits[way[0]][way[1]]
            to_go = stretch.length - stretch.locate(self.car)[0]
            to_go += self.roads.distance(stretch.end, goals[0]) or 0
            entry.metres = entry.covered + self._leg(gates, entry.gates) - to_go
        self.errand = Errand(goals, ends=len(goals) == 1, overtakes=True)
        return self.succeed("lap {} of {}, to {}", entry.gates // count + 1, race.laps, goals[0])

    def _leg(self, gates: Sequence[str], passed: int) -> float:
        """The metres to the next gate from the one before, which for the first is the finish."""
        index = passed % len(gates)
        return self.roads.distance(gates[index - 1], gates[index]) or 0


class Tail(_Errand):
    host = HOST.read()
    roads = ROADS.read()
    rules = RULES.read()

    def __init__(self, quarry: str, distance: float) -> None:
        super().__init__(f"tail {quarry} at {distance:g} m")
        self.quarry, self.distance = quarry, distance

    def act(self) -> bool:
        quarry = self.host.car(self.quarry) or self.host.person(self.quarry)
        stretch = self.roads.nearest(quarry, self.state.trip.goals) if quarry else None
        if quarry is None or stretch is None:
            return self.fail("{} is nowhere to be found", self.quarry)
        # One who has left the road is tailed as far as the road goes.
        behind = min(distance(self.car, quarry), distance(self.car, stretch.closest(quarry)))
        spare = behind - self.distance
        closing = min(TAIL_GAIN * spare, sqrt(self.rules.grip * max(spare, 0)))
        together = self.state.trip.way[:2] == [stretch.start, stretch.end]
        goals = (stretch.end,) if together else (stretch.start, stretch.end)
        self.errand = Errand(goals, max(0, abs(quarry.speed) + closing))
        return self.succeed("{:.0f} m behind", behind)


class DriveRoute(_Errand):
    rules = RULES.read()

    def __init__(self, route: Sequence[str], *, loop: bool) -> None:
        super().__init__(f"{'loop round' if loop else 'visit'} {', '.join(route)}")
        self.route, self.loop = route, loop

    def act(self) -> bool:
        state, route = self.state, self.route
        for _ in route:
            if state.stop == len(route) or not self.has_passed(route[state.stop]):
                break
            state.stop = (state.stop + 1) % len(route) if self.loop else state.stop + 1
        if state.stop == len(route):
            return self.park(route[-1])
        ends = not self.loop and state.stop == len(route) - 1
        here, after = route[state.stop], route[(state.stop + 1) % len(route)]
        goals = (here,) if ends else (here, after)
        self.errand = Errand(goals, self.rules.cruise_speed, ends, obeys_lights=True)
        return self.succeed("to {}", here)
