"""The town as a `Host`: bodies that move by their input alone."""

from collections import Counter
from math import atan2, cos, floor, sin
from typing import Any

from attrs import Factory, define

from rtsai.core.dice import Dice
from rtsai.core.geometry import distance
from rtsai.core.saves import seal, unseal
from rtsai.hosts.demos.roles import bodies
from rtsai.hosts.demos.roles.document import PLAYER, TownPlan
from rtsai.roles import Car, Input, Person, Point
from rtsai.roles.cast import hour_of
from rtsai.roles.roads import Roads

GREEN_SECONDS, ALL_RED_SECONDS = 8.0, 2.5
TOP_SPEEDS = (20.0, 26.0)
FIRST_CAR_METRES, NEXT_CAR_METRES, KERB = 12.0, 8.0, 2.6
"""Cars start in a row before their place. The kerb is so many lanes from the centre line."""
DOOR_REACH, DOOR_SPEED = 3.0, 1.5
BLOCK_METRES = 40.0
"""The side of the squares by which cars are looked up."""
SAVE_KIND, SAVE_FORMAT = "town", 1


@define
class Street:
    """All that changes."""

    time: float = 0.0
    people: list[Person] = Factory(list)
    cars: list[Car] = Factory(list)
    inputs: dict[str, Input] = Factory(dict)
    crashes: int = 0
    """How often a car has hit something at more than a walking pace."""


class Town:
    """Each driver starts in its own car. The seed picks top speeds and the lights' phases."""

    def __init__(self, plan: TownPlan, seed: int = 0) -> None:
        self.plan = plan
        self.roads = Roads(plan.places, plan.roads)
        self._dice = Dice(f"{seed}/town")
        self._phases = {place: self._dice.random() for place in plan.lights}
        self._rows: Counter[str] = Counter()
        self.street = Street()
        for npc in plan.npcs:
            person = Person(npc.id, *plan.places[npc.at])
            if npc.role == "driver":
                car = self._add_car(npc.id, npc.at, parked=not (npc.route or npc.follow))
                person = Person(npc.id, car.x, car.z, car.heading, car=car.id, at_wheel=True)
            self.street.people.append(person)
        if plan.player:
            self.street.people.append(Person(PLAYER, *plan.places[plan.player]))
        if plan.car:
            self._add_car(PLAYER, plan.car, parked=True)
        self._index()

    def time(self) -> float:
        return self.street.time

    def hour(self) -> float:
        return (hour_of(self.plan.clock) + 24 * self.street.time / self.plan.day_seconds) % 24

    def person(self, id: str) -> Person | None:
        return self._people.get(id)

    def players(self) -> list[Person]:
        return [self._people[PLAYER]] if PLAYER in self._people else []

    def fallen(self) -> list[Person]:
        return self._fallen

    def sees(self, viewer: str, other: str) -> bool:
        pair = self._people[viewer], self._people[other]
        return not any(bodies.hides(building, *pair) for building in self.plan.buildings)

    def car(self, id: str) -> Car | None:
        return self._cars.get(id)

    def cars_near(self, x: float, z: float, radius: float) -> list[Car]:
        return [
            car
            for across in range(_block(x - radius), _block(x + radius) + 1)
            for down in range(_block(z - radius), _block(z + radius) + 1)
            for car in self._blocks.get((across, down), ())
        ]

    def red_light(self, place: str, coming_from: str) -> bool:
        if place not in self._phases:
            return False
        half = GREEN_SECONDS + ALL_RED_SECONDS
        stretch = self.roads.exits[coming_from][place]
        second = abs(stretch.east) < abs(stretch.south)
        moment = self.street.time + (2 * self._phases[place] + second) * half
        return moment % (2 * half) >= GREEN_SECONDS

    def control(self, npc: str, input: Input) -> None:
        self.street.inputs[npc] = input

    def step(self, seconds: float) -> None:
        street, idle = self.street, Input(brake=1.0)
        street.time = round(street.time + seconds, 6)
        able = [(each, street.inputs.get(each.id, idle)) for each in street.people]
        able = [(each, input) for each, input in able if each.condition == "up"]
        wheels = {each.car: input for each, input in able if each.at_wheel}
        for car in street.cars:
            speed, near = car.speed, self.cars_near(car.x, car.z, 4 * bodies.CAR_RADIUS)
            others = (other for other in near if other is not car)
            if not bodies.drive(
                car, wheels.get(car.id, idle), seconds, others, self.plan.buildings
            ):
                street.crashes += abs(speed) > bodies.RUN_SPEED
        for person, input in able:
            if person.car is None and input.enter:
                self._enter(person, self._cars[input.enter])
            elif person.car is None:
                bodies.walk(person, input, seconds)
            elif input.leave and abs(person.speed) <= DOOR_SPEED:
                self.put_out(person)
        for person in street.people:
            if person.car is not None:
                car = self._cars[person.car]
                person.x, person.z, person.heading = car.x, car.z, car.heading
                person.speed = car.speed
        self._sort()

    def put_out(self, person: Person) -> None:
        """Stand somebody beside their car: a driver on its left, and a passenger on its right."""
        if person.car is not None:
            car = self._cars[person.car]
            right = -car.door if person.at_wheel else car.door
            person.x, person.z = car.x - right * sin(car.heading), car.z + right * cos(car.heading)
            person.car, person.at_wheel, person.speed = None, False, 0.0

    def save(self) -> dict[str, Any]:
        return seal(SAVE_KIND, SAVE_FORMAT, self.street)

    def load(self, data: object) -> None:
        self.street = unseal(SAVE_KIND, SAVE_FORMAT, Street, data)
        self._index()

    def _enter(self, person: Person, car: Car) -> None:
        if distance(person, car) <= DOOR_REACH and abs(car.speed) <= DOOR_SPEED:
            person.car, person.at_wheel = car.id, person.id == PLAYER

    def _add_car(self, owner: str, place: str, *, parked: bool) -> Car:
        """On the first road that is listed as leading to the place, or else at the place itself."""
        (x, z), heading, row = self.plan.places[place], 0.0, self._rows[place]
        self._rows[place] += 1
        back = FIRST_CAR_METRES + row * NEXT_CAR_METRES
        spot = Point(x - row * NEXT_CAR_METRES, z)
        if place in self.roads:
            stretch = self.roads.exits[next(iter(self.roads.exits[place]))][place]
            spot = stretch.point(
                stretch.length - back, self.plan.rules.lane * (KERB if parked else 1)
            )
            heading = atan2(stretch.south, stretch.east)
        slowest, fastest = TOP_SPEEDS
        top_speed = slowest + (fastest - slowest) * self._dice.random()
        self.street.cars.append(Car(f"{owner}'s car", *spot, heading, top_speed=top_speed))
        return self.street.cars[-1]

    def _index(self) -> None:
        self._people = {person.id: person for person in self.street.people}
        self._cars = {car.id: car for car in self.street.cars}
        self._sort()

    def _sort(self) -> None:
        self._fallen = [p for p in self.street.people if p.condition in ("dead", "knockedOut")]
        self._blocks: dict[tuple[int, int], list[Car]] = {}
        for car in self.street.cars:
            self._blocks.setdefault((_block(car.x), _block(car.z)), []).append(car)


def _block(metres: float) -> int:
    return floor(metres / BLOCK_METRES)
