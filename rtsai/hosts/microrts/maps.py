"""The engine's maps, by the names that users type."""

from functools import cache
from pathlib import Path

from rtsai.core.errors import RtsaiError
from rtsai.hosts.microrts.install import engine_folder

DEFAULT_MAP = "16x16/basesWorkers16x16A"
OPEN_MAPS = {
    "8x8/basesWorkers8x8A": 3000,
    "8x8/FourBasesWorkers8x8": 3000,
    "NoWhereToRun9x8": 4000,
    "16x16/basesWorkers16x16A": 4000,
    "16x16/TwoBasesBarracks16x16": 4000,
    "DoubleGame24x24": 5000,
    "BWDistantResources32x32": 6000,
    "BroodWar/(4)BloodBath.scmB": 8000,
}
"""The open maps of the competition of 2023, and the cycle at which a game on each is a draw."""
MAPS_OF_2025 = {
    **{f"16x16/basesWorkers16x16{letter}": 5000 for letter in ("", *"ACDIL")},
    "16x16/TwoBasesBarracks16x16": 5000,
    "16x16/EightBasesWorkers16x16": 5000,
    "16x16/melee16x16Mixed8": 5000,
    "16x16/melee16x16Mixed12": 5000,
}
OTHER_MAP_CYCLES = 8000


def map_name(typed: str | None) -> str:
    """A map's name as the engine spells it, whatever the case, slashes and `.xml`."""
    wanted = (typed or DEFAULT_MAP).replace("\\", "/").casefold()
    wanted = wanted.removeprefix("maps/").removesuffix(".xml")
    names = _maps_in(engine_folder() / "maps")
    for name in names:
        if wanted in (name.casefold(), name.casefold().rpartition("/")[2]):
            return name
    raise RtsaiError(f"unknown microRTS map {typed!r}; choose from {', '.join(names)}")


@cache
def _maps_in(folder: Path) -> list[str]:
    return sorted(f.relative_to(folder).with_suffix("").as_posix() for f in folder.rglob("*.xml"))


def map_file(typed: str | None) -> Path:
    return engine_folder() / "maps" / f"{map_name(typed)}.xml"


def cycle_limit(typed: str | None) -> int:
    return (MAPS_OF_2025 | OPEN_MAPS).get(map_name(typed), OTHER_MAP_CYCLES)
