"""From our `Setup` to the files that describe a match to the game."""

import json

from rtsai.core.errors import RtsaiError, unknown
from rtsai.hosts.game import Seat, Setup

BOTS = {
    "nexus": "nexus.js",
    "nullbot": "nb_generic.js",
    "cobra": "Cobra.js",
    "semperfi": "semperfi.js",
    "bonecrusher": "bonecrusher/bonecrusher.js",
}
"""Each with its script in the game's folder of opponents."""
MAPS = {
    "startup": "Sk-Startup",
    "highground": "Sk-HighGround",
    "roughness": "Roughness",
    "vision": "Vision",
    "urbanchasm": "Sk-UrbanChasm",
}
"""The game's fixed maps for two. The first is the default."""
MATCH_FILE = "rtsai.json"
OPPONENTS = "multiplay/skirmish"


def players(setup: Setup) -> list[Seat]:
    """The seats in the order of the game's players. It runs no bot as the first of them."""
    if len(setup.seats) != 2 or len({seat.team for seat in setup.seats}) != 2:
        raise RtsaiError("Warzone 2100 seats two players, in two teams")
    if all(seat.bot for seat in setup.seats):
        raise RtsaiError("in Warzone 2100, one of the two players must be a plan")
    return sorted(setup.seats, key=lambda seat: seat.bot is not None)


def match_files(setup: Setup) -> dict[str, str]:
    """An ordinary skirmish with no bases and no scavengers. Medium gives a bot no bonus."""
    name = setup.map or next(iter(MAPS))
    if name not in MAPS:
        raise RtsaiError(f"unknown Warzone 2100 map {name!r}; choose from {', '.join(MAPS)}")
    if setup.fog is False:
        raise RtsaiError("Warzone 2100 is always played under fog")
    rules = {"bases": 1, "powerLevel": 1, "scavengers": 0, "maxPlayers": 2, "version": 2}
    match: dict[str, object] = {"challenge": {"map": MAPS[name], **rules}}
    for number, seat in enumerate(players(setup)):
        match[f"player_{number}"] = {
            "team": number,
            "position": setup.seats.index(seat),
            "difficulty": "Medium",
            "ai": f"{OPPONENTS}/rtsai.js",
        }
    return {
        f"tests/{MATCH_FILE}": json.dumps(match),
        f"{OPPONENTS}/rtsai.json": json.dumps({"AI": {"js": "rtsai.js", "name": "rtsai"}}),
        f"{OPPONENTS}/rtsai.js": _script(players(setup)[1].bot),
    }


def _script(bot: str | None) -> str:
    """The second player's. Named directly, a script in a subfolder would not be found."""
    if bot is None:
        return "// A plan plays this seat.\n"
    if bot not in BOTS:
        raise RtsaiError(unknown("Warzone 2100 bot", bot, BOTS))
    return f'include("{OPPONENTS}/{BOTS[bot]}");\n'
