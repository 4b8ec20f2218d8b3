"""A faction's mission board: who is doing what, who has called for help, and the offensive."""

from collections.abc import Collection
from enum import StrEnum

from attrs import Factory, define

from rtsai.missions.areas import Area

PATIENCE = 2
"""Turns of waiting after which a unit moves before the others, and swaps with any in its way."""
FAR_OFF = 10
"""Movement points beyond which one stretch of unexplored ground is as good as the next to it."""


class State(StrEnum):
    IDLE = "IDLE"
    EXPLORE = "EXPLORE"
    PATROL = "PATROL"
    ATTACK_UNIT = "ATTACK_UNIT"
    ATTACK_DEPOT = "ATTACK_DEPOT"
    DEFEND_POINT = "DEFEND_POINT"
    SUPPORT_ATTACK = "SUPPORT_ATTACK"


@define
class Mission:
    state: State = State.IDLE
    since: int = 0
    """The turn on which the unit entered this state."""
    goal: Area | None = None
    near: float = 0
    """Movement points from the goal that count as being there, for a goal that a crowd shares."""
    quarry: int | None = None
    """The enemy that it is after."""
    to_go: float = 0
    """Movement points that were left to walk after its last move."""
    stuck_since: int | None = None

    def waited(self, turn: int) -> int:
        return 0 if self.stuck_since is None else turn - self.stuck_since

    @property
    def explores_afar(self) -> bool:
        return self.state is State.EXPLORE and self.to_go > FAR_OFF


@define
class Call:
    """A call for support, which lasts until the caller is dead, or its enemy dead or lost."""

    caller: int
    helpers: list[int] = Factory(list)


@define
class Offensive:
    target: Area
    rally: Area
    since: int
    """The turn on which it began to mass."""
    rally_room: float = 0
    """Movement points from the rally within which the whole force fits."""
    scouts: list[int] = Factory(list)
    """Those who are excused."""
    force: list[int] = Factory(list)
    """Those who set out together; empty while it is massing."""
    strength: float = 0
    """Of the force, as it set out."""


@define
class Board:
    missions: dict[int, Mission] = Factory(dict)
    calls: dict[int, Call] = Factory(dict)
    """By the id of the enemy."""
    posts: dict[Area, int] = Factory(dict)
    """The one unit that is taking or holding each depot or point."""
    guards: list[int] = Factory(list)
    """Those whom the capital needs, nearest first. The first stands on it."""
    guard_room: float = 0
    offensive: Offensive | None = None

    def call_answered_by(self, unit: int) -> int | None:
        """The enemy against whom this unit has been sent to help."""
        return next((enemy for enemy, call in self.calls.items() if unit in call.helpers), None)

    def release(self, unit: int) -> None:
        """Take a unit off its post."""
        goal = self.missions[unit].goal
        if goal is not None and self.posts.get(goal) == unit:
            del self.posts[goal]

    def withdraw(self, units: Collection[int]) -> None:
        """Take units off the calls that they have answered, so that others are sent."""
        for call in self.calls.values():
            call.helpers = [helper for helper in call.helpers if helper not in units]
