"""A cast, with what the demo world needs besides: its lights, its buildings and a script."""

from pathlib import Path
from typing import ClassVar, Literal, NamedTuple

from attrs import frozen

from rtsai.core.errors import unknown
from rtsai.core.files import shipped
from rtsai.core.located import Faults, Located
from rtsai.core.reader import load
from rtsai.core.settings import Seconds, setting
from rtsai.roles.cast import Cast, read_as, time_of_day

PLAYER = "player"

Verb = Literal[
    "walk",
    "run",
    "aim",
    "shoot",
    "dart",
    "untie",
    "drag",
    "enter",
    "drive",
    "leave",
    "race",
    "flee",
]


class Building(NamedTuple):
    x: float
    z: float
    width: float
    depth: float


@frozen
class Cue:
    """A line of the script, written `0:12 walk market`. It ends the player's last doing."""

    shorthand: ClassVar[str] = r"(?P<at>\S+)\s+(?P<do>\S+)(?:\s+(?P<what>.+))?"

    at: Seconds = setting("When.", minimum=0)
    do: Verb = setting("What the player, or for `race` and `flee` the mission, does.")
    what: str = setting("The place, the NPC or the race.", default="")


@frozen
class TownPlan(Cast):
    seconds: Seconds = setting("How long the demo runs.", default=120, minimum=1, maximum=1800)
    clock: str = setting("The time of day at the start.", default="7:45", convert=time_of_day)
    day_seconds: Seconds = setting("How long a day takes.", default=1440, minimum=1)
    lights: tuple[str, ...] = setting(
        "The crossings that have lights.", default=(), names="place", one_or_more=True
    )
    buildings: tuple[Building, ...] = setting(
        "Each as `[x, z, width, depth]` from its corner. They stop cars and sight.", default=()
    )
    player: str | None = setting("Where the player starts.", default=None, names="place")
    car: str | None = setting("Where the player's car is parked.", default=None, names="place")
    script: tuple[Cue, ...] = setting("What happens, in order.", default=())

    def problems(self) -> Faults:
        yield from Cast.problems(self)
        on_road = {place: None for road in self.roads for place in road}
        npcs = [npc.id for npc in self.npcs]
        drivers = [npc for npc in self.npcs if npc.role == "driver"]
        objects = {
            **dict.fromkeys(("walk", "run"), ("place", list(self.places))),
            **dict.fromkeys(("aim", "shoot", "dart", "untie"), ("NPC", npcs)),
            "drag": ("driver", [driver.id for driver in drivers]),
            "flee": ("driver with a getaway", [each.id for each in drivers if each.getaway]),
            "drive": ("place on a road", list(on_road)),
            "race": ("race", list(self.races)),
        }
        for index, cue in enumerate(self.script):
            what, known = objects.get(cue.do, ("", [""]))
            if cue.what not in known:
                cause = unknown(what, cue.what, known) if what else f"{cue.do} stands alone"
                yield ("script", index), cause
            elif cue.do not in ("race", "flee") and self.player is None:
                yield ("script", index), "needs a `player`"
            elif cue.do in ("enter", "drive") and self.car is None:
                yield ("script", index), "needs a `car`"
            elif index and cue.at < self.script[index - 1].at:
                yield ("script", index), "is earlier than the line before it"
        for index, npc in enumerate(self.npcs):
            if npc.id == PLAYER:
                yield ("npcs", index, "id"), f"{PLAYER!r} is the id of the demo's player"
            named = [(("guards", n), guard) for n, guard in enumerate(npc.guards)]
            for path, name in [*named, (("follow",), npc.follow or PLAYER)]:
                if name != PLAYER and name not in npcs:
                    yield ("npcs", index, *path), unknown("person", name, [*npcs, PLAYER])


def load_town(path: Path | None = None) -> TownPlan:
    return read_as(TownPlan, load(Located, path or shipped("roles", "town.yaml")))
