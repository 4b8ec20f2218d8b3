"""All that lasts from one tick to the next, as plain records. A save is these and no more.

A field made with `setting` is left out of a save while it is at its default.
"""

from attrs import define, field

from rtsai.core.geometry import Point
from rtsai.core.settings import setting
from rtsai.hosts.sandbox.rules import Building, Unit
from rtsai.skirmish.host.catalogue import Moves
from rtsai.skirmish.host.services import Order

TICK = 0.25
"""Seconds in one step of the simulation."""


@define(eq=False)
class Thing:
    """A unit or a building. `x` and `z` are its cell, or the corner of its footprint."""

    id: int
    type: str
    seat: int
    x: int
    z: int
    hp: float
    progress: float = 1.0
    order: Order = "idle"
    target: int | None = None
    post: tuple[int, int] = (0, 0)
    """Where it is going, or where it stands guard."""
    pick: int | None = None
    """The enemy that it has picked for itself, the depot that it carries to, or a site's yard."""
    item: str | None = None
    load: float = 0.0
    queue: tuple[str, ...] = ()
    due: float | None = None
    """When its load is gathered, or the head of its queue is made."""
    ready: float = 0.0
    """When its last step or attack is over. No new order brings that forward."""
    wake: int = 0
    """The tick at which it next acts."""
    aboard: int | None = setting("The transport or the building that it is in.", default=None)
    casting: str | None = setting("The ability of its order to cast.", default=None)
    cooling: dict[str, float] = setting("When each used ability is ready again.", factory=dict)
    boost: tuple[float, float] | None = setting("A multiplier, and when it ends.", default=None)

    # These follow from the above. They are kept at hand for speed, and not saved.
    kind: Unit | Building = field(init=False)
    moves: Moves = field(init=False)
    cargo: list["Thing"] = field(init=False, factory=list)
    size: int = field(init=False)
    team: int = field(init=False)
    rank: int = field(init=False)
    """Enemies pick the lowest first: fighters, workers, buildings and then walls."""
    dx: float = field(init=False)
    dz: float = field(init=False)
    """From its corner to the position that players see."""

    def ready_abilities(self, now: float) -> tuple[str, ...]:
        abilities = self.kind.abilities if self.progress == 1 and not self.aboard else ()
        return tuple(each.id for each in abilities if self.cooling.get(each.id, 0) <= now)


@define(eq=False)
class Deposit:
    """A resource node, or the crop of a finished farm under the farm's id."""

    id: int
    item: str
    x: int
    z: int
    amount: float
    whole: float
    """The amount that it began with, which is all that is known of it from afar."""
    size: int = 1


@define
class Player:
    stock: dict[str, float]
    start: tuple[int, int]
    researched: list[str] = field(factory=list)
    defeated: bool = False
    score: int = setting("What its team's points have scored.", default=0)


@define
class Flag:
    """A point."""

    x: int
    z: int
    team: int | None = None
    taker: int | None = None
    """The team whose soldiers are alone there, and `since` when."""
    since: float = 0.0


@define
class State:
    rows: tuple[str, ...]
    players: list[Player]
    things: list[Thing] = field(factory=list)
    deposits: list[Deposit] = field(factory=list)
    tick: int = 0
    ids: int = 0
    """How many ids have been given out."""
    places: dict[str, Point] = setting("The map's named places.", factory=dict)
    slots: tuple[tuple[int, int], ...] = setting("The only cells to build on.", default=())
    flags: list[Flag] = setting("The points.", factory=list)
