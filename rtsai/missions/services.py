"""What the missions brain needs of a game: the map, what a faction sees, orders and supply.

An order returns nothing and may be refused in silence. The brain confirms it by looking.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol

from rtsai.missions.areas import Area, Areas

SiteKind = Literal["capital", "depot", "point"]


class Unit(NamedTuple):
    """A combat unit. An area holds one at most, and every other faction's is an enemy."""

    id: int
    faction: str
    kind: str
    at: Area
    strength: float
    """Its worth in a fight as it is now, on any scale on which the worth of units adds up."""
    moves: int
    """Movement points a turn."""
    moves_left: int
    """While this is above zero it can take one more step, whatever that costs."""


class Site(NamedTuple):
    """A place that passes to the faction whose unit walks onto it."""

    area: Area
    kind: SiteKind
    owner: str | None


class Sight(Areas, Protocol):
    """The brain asks the `cost` only of areas that are in sight."""

    def turn(self) -> int: ...

    def name(self, area: Area, /) -> str:
        """What reasons and events call an area."""

    def capital(self, faction: str, /) -> Area:
        """The faction's own capital, whoever holds it now."""

    def visible(self, faction: str, /) -> Iterable[Area]:
        """The areas in sight, which include those of its units and sites."""

    def units(self, faction: str, /) -> Iterable[Unit]:
        """Its own units, and the enemies in sight."""

    def unit(self, faction: str, id: int, /) -> Unit | None:
        """One of `units`, as it is now; None if it is dead or out of sight."""

    def sites(self, faction: str, /) -> Iterable[Site]:
        """The sites in sight."""


class Orders(Protocol):
    def step(self, unit: int, to: Area, /) -> None:
        """Move to an empty neighbouring area."""

    def swap(self, unit: int, friend: int, /) -> None:
        """Exchange the places of two neighbours, both of whom have moves left."""

    def strike(self, unit: int, enemy: int, /) -> None:
        """Attack a neighbour. That needs no moves, and ends the unit's turn."""


class Supply(Protocol):
    def set_route(self, faction: str, site: Area, route: Sequence[Area], /) -> None:
        """Send a site's income along these areas, from the site to the capital; empty stops it."""

    def funds(self, faction: str, /) -> float: ...

    def prices(self, faction: str, /) -> Mapping[str, float]:
        """The kinds of unit that the capital could raise now, given the funds."""

    def recruit(self, faction: str, kind: str, /) -> None: ...


class Host(Sight, Orders, Supply, Protocol):
    """A game that the missions brain can play."""
