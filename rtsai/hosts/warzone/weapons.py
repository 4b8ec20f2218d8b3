"""A weapon's figures in the catalogue's terms, and the names and units that all types share."""

import re
from typing import Any

from rtsai.hosts.warzone.install import Row, Stats

ITEM = "power"
TILE = 128
"""The game's lengths are in these parts of a tile."""
TICKS_A_SECOND = 10
SORTIE_SECONDS = 60.0
"""What an aircraft is taken to need to fly out, attack, come back and rearm."""


def slug(name: str) -> str:
    """`half_tracks` for `Half-tracks`."""
    return "_".join(re.findall(r"[a-z0-9]+", name.lower()))


def family(weapon: Row) -> str:
    """The tag of the weapons that share their research, such as `cannon`."""
    return family_tag(weapon["weaponSubClass"])


def family_tag(name: str) -> str:
    return f"{slug(name).removesuffix('s')}_weapon"


def strength_tag(strength: str) -> str:
    return f"{slug(strength)}_building"


def sight(stats: Stats, sensor: str = "DefaultSensor1Mk1") -> float:
    return float(stats["sensor"][sensor].get("range", 0) / TILE)


def armament(stats: Stats, weapon: Row, *, flies: bool = False) -> dict[str, Any]:
    """The fields of an `EntityType` that has this weapon. Misses count; burns do not."""
    rounds, pause = weapon.get("numRounds") or 1, weapon.get("firePause", 0) / TICKS_A_SECOND
    salvo = max(pause * (rounds - 1) + weapon.get("reloadTime", 0) / TICKS_A_SECOND, pause * rounds)
    if flies:
        salvo = SORTIE_SECONDS / (weapon.get("numAttackRuns") or 1)
    chance = (weapon.get("shortHit", 100) + weapon.get("longHit", 100)) / 200
    reload, effect, flags = salvo / rounds / chance, weapon["weaponEffect"], weapon.get("flags", "")
    factors = {slug(way): percent for way, percent in stats["weaponmodifier"][effect].items()}
    factors |= {
        strength_tag(s): percent for s, percent in stats["structuremodifier"][effect].items()
    }
    can_hit = {"AirOnly": ("air",), "ShootAir": ("ground", "air")}.get(flags, ("ground",))
    return {
        "dps": round(weapon.get("damage", 0) / reload, 3),
        "reload": round(reload, 3),
        "range": weapon["longRange"] / TILE,
        "min_range": weapon.get("minRange", 0) / TILE,
        "splash": weapon.get("radius", 0) / TILE,
        "bonus": {tag: percent / 100 for tag, percent in factors.items()},
        "can_hit": can_hit,
    }
