"""The hex game's terrain, units and economy."""

from collections.abc import Mapping

from attrs import frozen

from rtsai.core.settings import Share, setting


@frozen
class Terrain:
    """A kind of ground."""

    name: str = setting("What it is called.")
    cost: int | None = setting(
        "Movement points to enter. Without it, nothing can.", default=None, minimum=1, maximum=20
    )
    cover: Share = setting(
        "The share of each attack's damage that it blocks.", default=0, minimum=0, maximum=0.9
    )


TERRAIN = {
    ".": Terrain(name="plain", cost=1),
    "f": Terrain(name="forest", cost=2, cover=0.2),
    "h": Terrain(name="hills", cost=2, cover=0.3),
    "m": Terrain(name="marsh", cost=3),
    "^": Terrain(name="mountain"),
    "~": Terrain(name="water"),
}


@frozen
class Troops:
    """A kind of unit."""

    strength: int = setting("Its health, which also sets its damage.", minimum=1, maximum=1000)
    moves: int = setting("Movement points a turn.", minimum=1, maximum=20)
    price: int = setting("What the capital pays for one.", minimum=1)
    points: int = setting("The linked strategic points needed to raise it.", default=0, minimum=0)


@frozen
class Rules:
    """The numbers of the game."""

    units: Mapping[str, Troops] = setting(
        "The kinds of unit. Factions start with the cheapest.",
        factory=lambda: {
            "infantry": Troops(strength=20, moves=2, price=24),
            "cavalry": Troops(strength=26, moves=3, price=36, points=3),
        },
        most=20,
    )
    sight: int = setting("How many hexes a unit or a site sees.", default=2, minimum=1, maximum=10)
    capital_income: int = setting("What a capital yields a turn.", default=3, minimum=0)
    depot_income: int = setting("What a depot yields a turn.", default=2, minimum=0)
    point_income: int = setting("What a strategic point yields a turn.", default=1, minimum=0)
    transport_moves: int = setting(
        "A transport's movement points a turn.", default=4, minimum=1, maximum=100
    )
    army_limit: int = setting(
        "The units that a faction can keep, before one more for each linked site.",
        default=7,
        minimum=0,
        maximum=1000,
    )
