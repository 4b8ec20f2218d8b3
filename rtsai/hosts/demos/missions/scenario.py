"""The document that sets up a hex game: its map, its factions and their priorities."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import frozen

from rtsai.core.located import Located
from rtsai.core.settings import origin, setting
from rtsai.hosts.demos.missions.hexes import Hex, HexMap
from rtsai.hosts.demos.missions.rules import TERRAIN, Rules, Terrain
from rtsai.missions import Priorities

MOST_HEXES_ACROSS = 100


class Size(NamedTuple):
    columns: int
    rows: int


@frozen
class Placement:
    """A unit at the start."""

    at: Hex = setting("Where it stands.")
    kind: str | None = setting("Its kind; the cheapest unless given.", default=None, names="unit")


@frozen
class Side:
    """A faction."""

    id: str = setting("Its name.")
    capital: Hex | None = setting("Where its capital is, on a drawn map.", default=None)
    units: tuple[Placement, ...] | None = setting(
        "Its units on a drawn map, in place of `startingUnits`.", default=None, most=500
    )
    holds: tuple[Hex, ...] = setting("The points and depots that it starts with.", default=())
    priorities: Priorities | None = setting(
        "Its own priorities, in place of all of the scenario's.", default=None
    )


@frozen
class Scenario:
    """A hex game. Without `hexes`, the map and all that is on it come from the seed."""

    format: int = setting("The version of this layout.", default=1, minimum=1, maximum=1)
    hexes: tuple[str, ...] = setting(
        "The map, a letter a hex and a line a row. Spaces are ignored.",
        default=(),
        one_or_more=True,
        most=MOST_HEXES_ACROSS,
    )
    size: Size = setting("The columns and rows of a seeded map.", default=Size(22, 16))
    terrain: Mapping[str, Terrain] = setting(
        "More kinds of ground, by their letters.", factory=dict, most=50
    )
    points: tuple[Hex, ...] = setting("Strategic points, on a drawn map.", default=(), most=500)
    depots: tuple[Hex, ...] = setting("Depots, on a drawn map.", default=(), most=500)
    factions: tuple[Side, ...] = setting(
        "From two to eight, or to four on a seeded map.",
        factory=lambda: tuple(Side(id=f"p{seat}") for seat in range(1, 5)),
        most=8,
    )
    starting_units: int = setting(
        "The units that each faction has around its capital.", default=6, minimum=0, maximum=500
    )
    priorities: Priorities = setting("For each faction that has none.", factory=Priorities)
    rules: Rules = setting("The numbers of the game.", factory=Rules)
    turns: int = setting("After this many it is a draw.", default=200, minimum=1, maximum=1000)
    origin: Located = origin()

    def rows(self) -> list[str]:
        lines = ("".join(line.split()) for text in self.hexes for line in text.splitlines())
        return [line for line in lines if line]

    def legend(self) -> dict[str, Terrain]:
        return TERRAIN | dict(self.terrain)

    def hex_map(self) -> HexMap:
        legend = self.legend()
        return HexMap([[legend[letter].cost for letter in row] for row in self.rows()])

    def priorities_of(self, side: Side) -> Priorities:
        return side.priorities or self.priorities
