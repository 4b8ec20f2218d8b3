"""The blackboard of a faction's tree and of each of its units' trees, and the events they tell."""

from collections.abc import Callable
from typing import NamedTuple

from rtsai.core.blackboard import Key
from rtsai.core.events import Payload
from rtsai.missions.areas import Area
from rtsai.missions.board import Board, Mission
from rtsai.missions.knowledge import Knowledge
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Host, Unit
from rtsai.missions.view import View

EVENTS = (
    "missions.state",
    "missions.call",
    "missions.capital",
    "missions.offensive",
    "missions.route",
    "missions.recruit",
    "missions.displaced",
)


class Offer(NamedTuple):
    """A mission that a guard has found, for the next node to start."""

    why: tuple[str, tuple[object, ...]]
    goal: Area | None
    near: float = 0
    quarry: int | None = None
    post: bool = False
    """Whether the goal is a site that needs no second unit."""


class Odds(NamedTuple):
    friends: list[Unit]
    foes: list[Unit]


HOST: Key[Host] = Key("host")
PRIORITIES: Key[Priorities] = Key("priorities")
KNOWLEDGE: Key[Knowledge] = Key("knowledge")
BOARD: Key[Board] = Key("board")
ROUTES: Key[dict[Area, list[Area]]] = Key("routes")
VIEW: Key[View] = Key("view")
TELL: Key[Callable[[str, Payload], None]] = Key("tell")
RECRUIT: Key[str] = Key("recruit")

UNIT: Key[int] = Key("unit")
MISSION: Key[Mission] = Key("mission")
OFFER: Key[Offer] = Key("offer")
ODDS: Key[Odds] = Key("odds")
