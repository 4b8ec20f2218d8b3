"""What NPCs need of a game: what a person can perceive, and the input that a player has.

Lengths are in metres and times in seconds. A heading is in radians, from +x toward +z, and a turn
that way is a turn to the right. The brain never changes a record that a query returns, and keeps
none beyond an update, so a host may hand out its own.
"""

from collections.abc import Sequence
from typing import Literal, Protocol

from attrs import define, frozen

from rtsai.core.geometry import Point

Pose = Literal["stand", "cower", "handsUp", "tied", "phone"]


@define
class Person:
    """An NPC or a player. One who is in a car has the car's position, heading and speed."""

    id: str
    x: float
    z: float
    heading: float = 0.0
    speed: float = 0.0
    condition: Literal["up", "asleep", "knockedOut", "dead"] = "up"
    """Only `dead` is permanent. One who is asleep is not a body to a witness."""
    car: str | None = None
    at_wheel: bool = False
    alert: bool = False
    """Whether a bodyguard has raised the alarm."""
    aiming: str | None = None
    """Whom a player points a weapon at."""
    tranquilizer: bool = False
    """Whether that weapon is the tranquilizer."""
    interacting: str | None = None
    """At whom a player holds the interaction key."""


@define
class Car:
    id: str
    x: float
    z: float
    heading: float = 0.0
    speed: float = 0.0
    """Below zero in reverse."""
    top_speed: float = 24.0
    turn_radius: float = 4.0
    """Of the circle that it drives at full lock."""
    door: float = 1.6
    """How far to the right of its centre a passenger gets in."""


@frozen
class Stimulus:
    """Something that has just happened, as a host passes it to `RolesAi.notice`."""

    kind: Literal["shot", "blast", "damage", "aim"]
    """`aim` is for a weapon in the hands of anyone but a player."""
    x: float
    z: float
    by: str | None = None
    target: str | None = None
    """Who is damaged or aimed at."""
    hearing: float | None = None
    """How far a shot or a blast carries; by default, as far as any noise."""
    tranquilizer: bool = False


@define
class Input:
    """An NPC's controls, which stay as they are until the next are given."""

    move: Point | None = None
    """Where to go on foot, as a click would say. The way around obstacles is the host's."""
    run: bool = False
    steer: float = 0.0
    """From -1, full left, to 1."""
    throttle: float = 0.0
    """From -1, full reverse, to 1."""
    brake: float = 0.0
    enter: str | None = None
    """The car to get into, as a passenger."""
    leave: bool = False
    pose: Pose = "stand"


class HostOnFoot(Protocol):
    """A game with no drivers. Lists come in an order that is the same in every run."""

    def time(self) -> float:
        """The game's clock, which stops when the game does."""

    def hour(self) -> float:
        """The time of day, from 0 up to 24."""

    def person(self, id: str) -> Person | None: ...

    def players(self) -> Sequence[Person]: ...

    def fallen(self) -> Sequence[Person]:
        """Those who lie dead or knocked out."""

    def sees(self, viewer: str, other: str) -> bool:
        """Whether nothing hides one person from another."""

    def control(self, npc: str, input: Input) -> None: ...


class Host(HostOnFoot, Protocol):
    """A game with drivers. Passengers need only `car`."""

    def car(self, id: str) -> Car | None: ...

    def cars_near(self, x: float, z: float, radius: float) -> Sequence[Car]:
        """At least the cars within the radius."""

    def red_light(self, place: str, coming_from: str) -> bool:
        """Whether traffic on the road between these two places must stop at the first."""
