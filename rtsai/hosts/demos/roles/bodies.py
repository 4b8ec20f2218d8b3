"""How people and cars move under their input, and what buildings stop."""

from collections.abc import Iterable, Sequence
from math import atan2, copysign, cos, hypot, remainder, sin, tau

from rtsai.core.geometry import distance
from rtsai.hosts.demos.roles.document import Building
from rtsai.roles import Car, Input, Person, Point

WALK_SPEED, RUN_SPEED = 1.6, 4.5
ENGINE, BRAKES, DRAG = 6.0, 10.0, 0.3
"""In metres a second squared."""
REVERSE_SPEED = 3.0
TYRE_GRIP = 10.0
"""A car that asks more of its tyres than this, sideways, runs wide."""
CAR_RADIUS = 1.4


def walk(person: Person, input: Input, seconds: float) -> None:
    person.speed = 0.0
    if input.move and (metres := distance(person, input.move)):
        stride = min(metres, (RUN_SPEED if input.run else WALK_SPEED) * seconds)
        x, z = input.move.x - person.x, input.move.z - person.z
        person.x += x * stride / metres
        person.z += z * stride / metres
        person.heading, person.speed = atan2(z, x), stride / seconds


def drive(
    car: Car, input: Input, seconds: float, others: Iterable[Car], buildings: Sequence[Building]
) -> bool:
    """Move the car, unless that would run it into something, which stops it dead."""
    speed = car.speed + input.throttle * ENGINE * seconds
    speed = copysign(max(0, abs(speed) - (input.brake * BRAKES + DRAG) * seconds), speed)
    car.speed = speed = max(-REVERSE_SPEED, min(car.top_speed, speed))
    if not speed:
        return True
    tightest = TYRE_GRIP / speed**2
    curve = max(-tightest, min(tightest, input.steer / car.turn_radius))
    heading = remainder(car.heading + curve * speed * seconds, tau)
    to = Point(car.x + cos(heading) * speed * seconds, car.z + sin(heading) * speed * seconds)
    closing = (other for other in others if distance(to, other) < 2 * CAR_RADIUS)
    if any(distance(to, other) < distance(car, other) for other in closing) or any(
        _clearance(to, building) < CAR_RADIUS for building in buildings
    ):
        car.speed = 0.0
        return False
    car.x, car.z, car.heading = to.x, to.z, heading
    return True


def hides(building: Building, one: Person, other: Person) -> bool:
    """Whether the line between two people runs through a building."""
    enters, leaves = 0.0, 1.0
    for start, end, low, size in (
        (one.x, other.x, building.x, building.width),
        (one.z, other.z, building.z, building.depth),
    ):
        if start != end:
            near, far = sorted(
                ((low - start) / (end - start), (low + size - start) / (end - start))
            )
            enters, leaves = max(enters, near), min(leaves, far)
        elif not low < start < low + size:
            return False
    return enters < leaves


def _clearance(point: Point, building: Building) -> float:
    x = max(building.x - point.x, 0, point.x - building.x - building.width)
    z = max(building.z - point.z, 0, point.z - building.z - building.depth)
    return hypot(x, z)
