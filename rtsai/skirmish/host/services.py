"""What the opponent needs of a game: the things that a player can see and do.

A host is one object with the methods of `Host`, and any of the optional services below it,
which `capabilities.py` lists. It keeps these promises:

- Queries answer for one faction and reveal only what that faction's player could see.
- Lists come in an order that is the same in every run, and an id is never used twice.
- Any order may be refused in silence. One that is accepted shows in the queries by the time
  the clock has moved on, and takes the place of the unit's previous order.
- The host carries orders out and holds no strategy.

Positions are the centres of things, from (0, 0) to `map_size()`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Literal, Protocol

from attrs import define, frozen

from rtsai.core.geometry import Point as Point
from rtsai.skirmish.host.catalogue import Catalogue

Order = Literal[
    "idle", "gather", "build", "repair", "move", "attack", "attackMove", "board", "unload", "cast"
]


@frozen
class Faction:
    """A seat in the match. Factions of different teams are enemies."""

    id: str
    team: int
    start: Point
    ai: str | None = None
    """The id of the plan that plays it; None for a person or for the engine's own bot."""
    defeated: bool = False
    race: str | None = None
    """In a game with races, the id of its own."""


@define
class Entity:
    """A unit or a building as a player sees it. An enemy hides `order` and what follows."""

    id: int
    type: str
    faction: str
    x: float
    z: float
    health: float = 1.0
    """The fraction of its hit points that is left."""
    progress: float = 1.0
    """Below 1 for a building site. A site may change its id when it is finished."""
    order: Order = "idle"
    """Its standing order. Fighting back on its own, or stepping aside, is still `idle`."""
    target: int | None = None
    """The node, site or enemy of that order. None for a builder whose site has yet to appear."""
    item: str | None = None
    """What it gathers, on the way back from the node too."""
    queue: tuple[str, ...] = ()
    """What it is training or researching: an entry for each unit, of a batch too."""
    aboard: int | None = None
    """The transport or building that it is in. It has that one's position, and takes no orders."""
    ready: tuple[str, ...] = ()
    """The abilities that it could use now."""


@define
class ResourceNode:
    """A place to gather from. A finished farm is listed as one, under the building's id."""

    id: int
    item: str
    x: float
    z: float
    amount: float
    slots: int | None = None
    """How many gatherers it has room for; None for any number."""
    size: float = 1.0


@frozen
class Hit:
    """The payload of `combat.damaged`. The victim may be dead by the time it is read."""

    faction: str
    """The victim's owner."""
    target: int
    type: str
    """The victim's type."""
    attacker: int | None
    """None when the victim's owner cannot tell who it was."""
    x: float
    z: float
    at: float
    """Match seconds."""


@frozen
class CapturePoint:
    """A place that soldiers take by standing there. Everybody knows who holds it."""

    x: float
    z: float
    team: int | None = None


@frozen
class Supply:
    used: int
    """Counting the units in queues."""
    capacity: int
    """What the finished buildings provide, up to `cap`."""
    cap: int


class Match(Protocol):
    def clock(self) -> float:
        """Match seconds. It never runs backwards, and stands still during a pause."""

    def started(self) -> bool: ...

    def over(self) -> bool: ...

    def map_size(self) -> Point: ...

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        """Call `listener` with each hit from now on. There may be several listeners."""


class Production(Protocol):
    def factions(self) -> Sequence[Faction]:
        """Every seat, in order. It is read on each frame, so keep the list rather than build it."""

    def catalogue(self) -> Catalogue: ...

    def stock(self, faction: str) -> Mapping[str, float]:
        """What can be spent now: net of every accepted order, whenever the game charges for it."""

    def train(self, faction: str, building: int, type: str, count: int) -> None:
        """Queue units in a building, or in a unit that `makes` them."""

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        """The first of `spots` where the building is legal, can be reached and plugs no pass.

        A game with fixed slots or a grid of its own may give a legal place near one instead.
        """

    def place(self, faction: str, worker: int, type: str, x: float, z: float) -> None:
        """Have a worker put up a building. Its order is `build` until the building is finished.

        A building that `makes` buildings is given this order, and `assist`, as a worker is.
        """

    def assist(self, faction: str, workers: Sequence[int], site: int) -> None:
        """Have workers build on a site that already stands."""


class Command(Protocol):
    def entities(self, faction: str) -> Sequence[Entity]:
        """The faction's own living units, buildings and sites."""

    def enemies(self, faction: str) -> Sequence[Entity]:
        """Those of other teams that it sees now."""

    def gather(self, faction: str, workers: Sequence[int], node: int) -> None:
        """Gather and carry until the node is dry; then stand idle or go on at a node close by."""

    def move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        """Walk there without stopping to fight; then stand idle."""

    def attack(self, faction: str, units: Sequence[int], target: int) -> None:
        """Attack until the target is dead, hidden or out of reach; then stand idle."""

    def attack_move(self, faction: str, units: Sequence[int], x: float, z: float) -> None:
        """Go there, fighting the enemies on the way; stand idle once there with none about."""


class Nodes(Protocol):
    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        """The nodes that the faction knows of and may use, without the dry ones."""


class Host(Match, Production, Command, Nodes, Protocol):
    """Everything that a game must provide."""


class SupplyService(Protocol):
    def supply(self, faction: str) -> Supply:
        """The faction's `Supply`. Required if a type `provides` any."""


class ResearchService(Protocol):
    def research(self, faction: str, building: int, type: str) -> None:
        """Queues a technology. Required if a type's role is `research`."""

    def researched(self, faction: str) -> Collection[str]:
        """The finished technologies. Required with `research`."""


class RepairService(Protocol):
    def repair(self, faction: str, workers: Sequence[int], building: int) -> None:
        """The workers repair the building. Required if a type `repairs`."""


class FogService(Protocol):
    def in_sight(self, faction: str, points: Sequence[Point]) -> Sequence[bool]:
        """A bool for each point. Without it, everything is in sight."""


class PathService(Protocol):
    def path_length(self, faction: str, start: Point, goal: Point) -> float | None:
        """The rough length of the walk from beside `start` to beside `goal`, or None if there is
        no way. Without it, every walk is a straight line.
        """


class PermitService(Protocol):
    def allows(self, faction: str, type: str) -> bool:
        """Whether the faction may make the type now."""


class StoryService(Protocol):
    def story(self) -> Mapping[str, object]:
        """A dict of the variables."""


class PlaceService(Protocol):
    def named_places(self) -> Mapping[str, Point]:
        """A dict of the map's places, which plans can then name. They may move in a match."""


class AllyService(Protocol):
    def allied_entities(self, faction: str) -> Sequence[Entity]:
        """The units and buildings of its allies that it sees now, with their orders hidden."""


class WaterService(Protocol):
    def water_map(self, faction: str) -> Sequence[str]:
        """Rows of equal length that cover the map from z = 0: `.` is where units walk, `~` where
        ships sail, `=` both and `#` neither. Ground must touch water where troops can land. It
        leaves buildings out, and is asked once. Without it, no squad is carried.
        """


class TransportService(Protocol):
    def board_transport(self, faction: str, units: Sequence[int], transport: int) -> None:
        """The units walk to the transport and go `aboard`; their order is `board` until then.
        Required if a type `carries`.
        """

    def unload_transport(self, faction: str, transport: int, x: float, z: float) -> None:
        """The transport goes as near as it can to that ground and lets everybody off; its order
        is `unload` until then.
        """


class AbilityService(Protocol):
    def use_ability(
        self, faction: str, caster: int, ability: str, target: int | None, x: float, z: float
    ) -> None:
        """The caster gets in range and uses it once, on the target or, without one, at the
        position; its order is `cast` until then. Required if a type has `abilities`.
        """


class UpgradeService(Protocol):
    def upgrade_building(self, faction: str, building: int, type: str) -> None:
        """Queues an upgrade, after which the building or unit has that type. Required if a type is
        an `upgrade_of` another.
        """


class PointService(Protocol):
    def capture_points(self, faction: str) -> Sequence[CapturePoint]:
        """Each `CapturePoint`, always in one order."""

    def scores(self, faction: str) -> Mapping[str, float]:
        """The score of each faction's team, by faction."""


class EnemyResearchService(Protocol):
    def enemy_research(self, faction: str) -> Collection[str]:
        """What the enemies in sight show of theirs. Without it, they are taken to keep pace."""


class CancelService(Protocol):
    def cancel_production(self, faction: str, building: int) -> None:
        """Removes a site, or empties a queue, and gives back the price."""
