"""Running an errand: the way, the lane, the wheel and the pedals.

`FindWay` puts a `Helm` on the blackboard, and each node after it may lower its speed.
"""

from collections.abc import Iterator, Sequence
from math import copysign, cos, hypot, inf, sin, sqrt

from attrs import define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, distance
from rtsai.core.nodes import Leaf
from rtsai.roles.keys import HOST, INPUT, ROADS, RULES, SENSES, STATE
from rtsai.roles.nodes.errands import CAR, ERRAND, PARKING_SPEED
from rtsai.roles.roads import ON_ROAD_METRES, Stretch
from rtsai.roles.services import Car

TURN_IN_METRES = 7.0
"""How far before a right-angled corner it starts to turn."""
CORNER_RADIUS = 7.0
LOST_METRES = 30.0
STOP_LINE_METRES = 12.0
"""From the middle of a car that waits at a light to the middle of the crossing."""
CROSSING_METRES = 10.0
"""A car this near the middle of a crossing is in it."""
SAME_WAY = 0.7
"""The cosine of the widest angle between two cars that go the same way."""
QUEUE_METRES = 80.0
"""This near a red light or a busy crossing, a standing car is a queue and not an obstacle."""
CAR_GAP_METRES = 7.0
"""From the middle of a standing car to that of the one in front."""
CAR_WIDTH = 3.1
"""With a margin: two cars whose middles pass closer than this would touch."""
LOOK_METRES, LOOK_SECONDS = 4.0, 0.45
"""It steers for the point of its lane that is so many metres and seconds ahead."""
METRES_A_THINK = 5.0
"""A driver that thinks seldom goes no farther than this between two thinks."""
PEDAL_SPEED = 2.0
"""The metres a second off its speed at which a pedal is on the floor."""
STANDING = 0.3


@define
class Helm:
    """What one think works out."""

    stretch: Stretch
    along: float
    right: float
    cars: Sequence[Car]
    """Others that are near enough to matter."""
    pace: float
    """The seconds until its next think."""
    speed: float
    aim: Point = Point(0, 0)
    queueing: bool = False
    blocker: Car | None = None


HELM = Key[Helm]("helm")


class FindWay(Leaf):
    senses = SENSES.read()
    car = CAR.read()
    errand = ERRAND.read()
    roads = ROADS.read()
    rules = RULES.read()
    host = HOST.read()
    state = STATE.write()
    helm = HELM.write()

    def act(self) -> bool:
        car, errand, trip = self.car, self.errand, self.state.trip
        stretch = self.roads.exits[trip.way[0]][trip.way[1]] if trip.way else None
        lost = stretch is None or distance(car, stretch.closest(car)) > LOST_METRES
        if lost or trip.goals != errand.goals:
            stretch = self.roads.nearest(car) if lost else stretch
            way = self.roads.way(stretch, errand.goals) if stretch else None
            if way is None:
                return self.fail("no road leads from here to {}", " and ".join(errand.goals))
            trip.goals, trip.way = errand.goals, way
        stretch, along, right = self._move_on()
        pace = self.state.pace or self.rules.drive_seconds
        speed = min(errand.speed, car.top_speed, METRES_A_THINK / pace if pace else inf)
        sight = 2 * CAR_GAP_METRES + abs(car.speed) + car.speed**2 / (2 * self.rules.grip)
        cars = [other for other in self.host.cars_near(car.x, car.z, sight) if other.id != car.id]
        self.helm = Helm(stretch, along, right, cars, pace, speed)
        return self.succeed("from {} to {}", stretch.start, stretch.end)

    def _move_on(self) -> tuple[Stretch, float, float]:
        """Strike off the places that it has passed. Past its goals, the way leads straight on."""
        exits, trip = self.roads.exits, self.state.trip
        way, trip.passed = trip.way, []
        while True:
            stretch = exits[way[0]][way[1]]
            if len(way) == 2:
                way.append(self.roads.onward(stretch).end)
            along, right = stretch.locate(self.car)
            early = TURN_IN_METRES * min(1, stretch.bend(exits[way[1]][way[2]]))
            short = along < stretch.length - early or abs(right) > ON_ROAD_METRES
            if short or stretch.end in trip.passed:
                return stretch, along, right
            trip.passed.append(stretch.end)
            del way[0]


class Driving(Leaf):
    car = CAR.read()
    errand = ERRAND.read()
    rules = RULES.read()
    helm = HELM.write()

    def slow_to(self, speed: float, within: float) -> bool:
        """Go no faster than lets it be at `speed` in so many metres, and say if that tells."""
        helm = self.helm
        room = within - max(0, self.car.speed) * 2 * helm.pace
        limit = sqrt(max(0, speed**2 + 2 * self.rules.grip * room)) if room > 0 else speed
        if limit >= helm.speed:
            return False
        helm.speed = limit
        return True


class _LooksAhead(Driving):
    roads = ROADS.read()
    state = STATE.read()

    def ahead(self, metres: float) -> Iterator[tuple[float, Stretch, Stretch | None]]:
        """How far off each place within `metres` is, and the stretches to it and from it."""
        way, exits, stretch = self.state.trip.way, self.roads.exits, self.helm.stretch
        to_go = stretch.length - self.helm.along
        for index in range(2, len(way) + 1):
            if to_go > metres:
                return
            following = exits[stretch.end][way[index]] if index < len(way) else None
            yield to_go, stretch, following
            if following:
                stretch, to_go = following, to_go + following.length


class SlowForCorners(_LooksAhead):
    def act(self) -> bool:
        grip, errand, slowed_for = self.rules.grip, self.errand, None
        braking = self.helm.speed**2 / (2 * grip) + METRES_A_THINK * 2 + TURN_IN_METRES
        for metres, stretch, following in self.ahead(braking):
            bend = stretch.bend(following) if following else 0
            speed = sqrt(grip * CORNER_RADIUS) / bend if bend else inf
            if errand.ends and stretch.end == errand.goals[0]:
                speed = min(speed, PARKING_SPEED)
            if self.slow_to(speed, metres - TURN_IN_METRES * min(1, bend)):
                slowed_for = stretch.end
        return self.succeed("for {}", slowed_for) if slowed_for else self.fail("none is near")


class StopAtRed(_LooksAhead):
    host = HOST.read()

    def act(self) -> bool:
        if not self.errand.obeys_lights:
            return self.fail("it does not obey lights")
        for metres, stretch, _ in self.ahead(QUEUE_METRES):
            if self.host.red_light(stretch.end, stretch.start):
                # It goes on if even twice its usual braking would leave it in the crossing.
                if self.car.speed**2 / (4 * self.rules.grip) > metres - TURN_IN_METRES:
                    continue
                self.slow_to(0, metres - STOP_LINE_METRES)
                self.helm.queueing = True
                return self.succeed("red at {}", stretch.end)
        return self.fail("no red light ahead")


class GiveWay(_LooksAhead):
    """Waits outside a crossing for cars from other roads that are in it or will be there first."""

    senses = SENSES.read()
    host = HOST.read()

    def act(self) -> bool:
        if not self.errand.obeys_lights or self.senses.now < self.state.trip.lane_until:
            return self.fail("it is in a hurry")
        for metres, stretch, _ in self.ahead(QUEUE_METRES):
            if len(self.roads.exits[stretch.end]) > 2 and metres > CROSSING_METRES:
                if first := self._ahead_of_it(stretch, stretch.point(stretch.length, 0)):
                    held = self.slow_to(0, metres - STOP_LINE_METRES)
                    if abs(first.speed) > STANDING:
                        self.helm.queueing = True
                    elif held:
                        self.helm.blocker = first
                    return self.succeed("to {} at {}", first.id, stretch.end)
                break
        return self.fail("to nobody")

    def _ahead_of_it(self, stretch: Stretch, centre: Point) -> Car | None:
        own = distance(self.car, centre), self.car.id
        for other in self.host.cars_near(*centre, 2 * CROSSING_METRES):
            metres, east, south = distance(other, centre), cos(other.heading), sin(other.heading)
            if (metres, other.id) >= own or east * stretch.east + south * stretch.south > SAME_WAY:
                continue
            closing = other.speed * ((centre.x - other.x) * east + (centre.z - other.z) * south)
            coming = closing > STANDING * metres and metres < 2 * CROSSING_METRES
            if coming or metres < CROSSING_METRES:
                return other
        return None


class Steer(Driving):
    """Follows the arc that leads to a point ahead in its lane."""

    state = STATE.read()
    input = INPUT.write()

    def act(self) -> bool:
        car, helm, lane = self.car, self.helm, self.state.trip.lane
        look = LOOK_METRES + abs(car.speed) * max(LOOK_SECONDS, 1.5 * helm.pace)
        aim = helm.stretch.point(helm.along + look, self.rules.lane if lane is None else lane)
        x, z, east, south = aim.x - car.x, aim.z - car.z, cos(car.heading), sin(car.heading)
        ahead, right = x * east + z * south, z * east - x * south
        lock = 2 * right / (x * x + z * z) * car.turn_radius if ahead > 0 else copysign(1, right)
        helm.aim, self.input.steer = aim, max(-1, min(1, lock))
        if lock:
            radius = car.turn_radius / abs(self.input.steer)
            helm.speed = min(helm.speed, sqrt(self.rules.grip * radius * 1.5))
        return self.succeed("{:+z.1f}", self.input.steer)


class KeepDistance(Driving):
    """Slows for cars on the line to the point that it steers for, and in its lane from there."""

    def act(self) -> bool:
        car, helm = self.car, self.helm
        x, z = helm.aim.x - car.x, helm.aim.z - car.z
        length = hypot(x, z)
        east, south, lane = x / length, z / length, helm.stretch.locate(helm.aim)[1]
        for other in helm.cars:
            x, z = other.x - car.x, other.z - car.z
            ahead = x * east + z * south
            if ahead <= 0:
                continue
            off = z * east - x * south if ahead < length else helm.stretch.locate(other)[1] - lane
            if abs(off) < CAR_WIDTH:
                away = other.speed * (cos(other.heading) * east + sin(other.heading) * south)
                speed = max(0, away) * min(1, ahead / (CAR_GAP_METRES + 1))
                if self.slow_to(speed, ahead - CAR_GAP_METRES):
                    helm.blocker = other
                    helm.queueing &= cos(other.heading - car.heading) > 0
        if helm.blocker:
            return self.succeed("behind {}", helm.blocker.id)
        return self.fail("the road is clear")


class WorkPedals(Driving):
    input = INPUT.write()

    def act(self) -> bool:
        speed, wanted, input = self.car.speed, self.helm.speed, self.input
        # The longer a pedal will stay down, the more gently it is pressed.
        short = (wanted - speed) / (PEDAL_SPEED * max(1, 4 * self.helm.pace))
        if wanted < STANDING or speed < -STANDING:
            input.brake = 1.0
        else:
            input.throttle, input.brake = max(0, min(1, short)), max(0, min(1, -2 * short))
        return self.succeed("for {:.0f} m/s", wanted)
