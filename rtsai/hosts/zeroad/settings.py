"""From our `Setup` to the game's own description of a match."""

from typing import Any

from rtsai.core.errors import RtsaiError, unknown
from rtsai.hosts.game import Seat, Setup

BOTS = tuple(f"petra-{level}" for level in range(6))
CIVILISATIONS = (
    *("athen", "brit", "cart", "gaul", "han", "iber", "kush"),
    *("mace", "maur", "pers", "ptol", "rome", "sele", "spart"),
)
"""The game's own codes. The first is the default."""
MOST_SEATS = 8

# Random maps without water, on which every base can be reached on foot. The first is the default.
LANDS = ("mainland", "anatolian_plateau", "deep_forest")
# And those on which no walk leads to the enemy.
SEAS = ("english_channel", "aegean_sea", "islands")
SIZES = {"": 128, "/small": 192, "/medium": 256}
"""Tiles a side, by the ending of the map's name."""
MAPS = {land + ending: (land, tiles) for land in LANDS + SEAS for ending, tiles in SIZES.items()}


def match_settings(setup: Setup) -> dict[str, Any]:
    """An ordinary game of conquest, with the game's default stock and population cap."""
    name = setup.map or LANDS[0]
    if name not in MAPS:
        raise RtsaiError(f"unknown 0 A.D. map {name!r}; choose from {', '.join(MAPS)}")
    if not 2 <= len(setup.seats) <= MOST_SEATS:
        raise RtsaiError(f"0 A.D. seats 2 to {MOST_SEATS} players, not {len(setup.seats)}")
    land, tiles = MAPS[name]
    seed = setup.seed % 2**32
    return {
        "mapType": "random",
        "map": f"maps/random/{land}",
        "script": f"{land}.js",
        "gameSpeed": 1,
        "settings": {
            "mapType": "random",
            "mapName": land.replace("_", " ").title(),
            "Size": tiles,
            "Seed": seed,
            "AISeed": seed,
            "Biome": "generic/temperate",
            "CircularMap": True,
            "PlayerPlacement": "circle",
            "RevealMap": setup.fog is False,
            "PopulationCap": 300,
            "StartingResources": 300,
            "CheatsEnabled": False,
            "LockTeams": True,
            "VictoryConditions": ["conquest"],
            "TriggerScripts": [
                "scripts/TriggerHelper.js",
                "scripts/ConquestCommon.js",
                "scripts/Conquest.js",
            ],
            "PlayerData": [_player(seat, setup) for seat in setup.seats],
        },
    }


def civilisation(seat: Seat) -> str:
    if seat.race not in (None, *CIVILISATIONS):
        raise RtsaiError(unknown("0 A.D. civilisation", str(seat.race), CIVILISATIONS))
    return seat.race or CIVILISATIONS[0]


def _player(seat: Seat, setup: Setup) -> dict[str, Any]:
    teams = [other.team for other in setup.seats]
    shared = sorted({team for team in teams if teams.count(team) > 1})
    player = {
        "Name": seat.bot or seat.faction,
        "Civ": civilisation(seat),
        "Team": shared.index(seat.team) if seat.team in shared else -1,
        "AI": "",
    }
    if seat.bot is None:
        return player
    if seat.bot not in BOTS:
        raise RtsaiError(unknown("0 A.D. bot", seat.bot, BOTS))
    return player | {"AI": "petra", "AIDiff": BOTS.index(seat.bot), "AIBehavior": "balanced"}
