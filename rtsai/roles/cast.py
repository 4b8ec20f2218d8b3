"""The document: places, the roads between them, races, and a spec for each NPC."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import ClassVar, Literal, TypeVar

from attrs import frozen

from rtsai.core.geometry import Point, distance
from rtsai.core.located import DocumentError, Faults, FieldPath, Located
from rtsai.core.reader import load, read
from rtsai.core.settings import fields_of, origin, setting
from rtsai.roles.roads import Roads
from rtsai.roles.rules import Rules

Role = Literal["driver", "target", "resident", "vip", "hostage", "witness"]

SHORTEST_ROAD = 1.0
"""In metres. Two places any closer give a road no direction."""

DEMO_KEYS = ("seconds", "clock", "daySeconds", "lights", "buildings", "player", "car", "script")
"""A cast file may set a scene for the demo with these, which mean nothing to another game."""

_ON_FOOT = {"home", "refuge", "route", "schedule", "guards"}
_FIELDS: dict[Role, set[str]] = {
    "driver": {"route", "loop", "follow", "distance", "getaway"},
    "target": _ON_FOOT,
    "resident": _ON_FOOT - {"route", "schedule"} | {"work", "leisure"},
    "vip": set(),
    "hostage": {"refuge", "tied"},
    "witness": _ON_FOOT - {"home"} | {"tied"},
}


def time_of_day(text: str) -> str:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3])(?::([0-5][0-9]))?", text.strip())
    if not found:
        raise ValueError(f"must be a time of day from 0:00 to 23:59, such as 8:30, not {text!r}")
    return f"{int(found[1])}:{found[2] or '00'}"


def hour_of(time: str) -> float:
    hours, minutes = time.split(":")
    return int(hours) + int(minutes) / 60


@frozen
class Visit:
    """A line of a schedule, written `8:30 office`."""

    shorthand: ClassVar[str] = r"(?P<at>[\d:.,]+)\s+(?P<place>.+)"

    at: str = setting("The time of day at which it sets out.", convert=time_of_day)
    place: str = setting("Where it goes.", names="place")


def _place(description: str) -> str | None:
    place: str | None = setting(description, default=None, names="place")
    return place


@frozen(kw_only=True)
class Npc:
    id: str = setting("The id of its person in the game.")
    role: Role = setting("What it does. A resident is a target with a ready-made day.")
    at: str = setting("Its own place, where it stays if it has nothing to do.", names="place")
    home: str | None = _place("A target's home; by default, its own place.")
    refuge: str | None = _place("Where it runs to; by default, its home or else its own place.")
    route: tuple[str, ...] = setting(
        "Places to visit in order. On foot, a route loops.",
        default=(),
        names="place",
        one_or_more=True,
    )
    schedule: tuple[Visit, ...] = setting(
        "Where to be from each time of day.", default=(), one_or_more=True
    )
    work: str | None = _place("Where a resident is from 8:00.")
    leisure: str | None = _place("Where a resident is from 17:00 to 21:00; by default, at home.")
    guards: tuple[str, ...] = setting("The ids of its bodyguards.", default=(), one_or_more=True)
    tied: bool | None = setting("Whether it starts tied, as a hostage does.", default=None)
    loop: bool = setting("Whether a driver starts its route again at the end.", default=False)
    follow: str | None = setting("The id of a car or a person for a driver to tail.", default=None)
    distance: float = setting("The metres that it tails at.", default=15, minimum=0, maximum=1000)
    getaway: str | None = _place("Where a driver makes for when it is ordered to flee.")
    origin: Located = origin()

    def problems(self) -> Faults:
        for field in fields_of(Npc):
            given = not field.required and getattr(self, field.name) != field.default
            if given and field.name not in _FIELDS[self.role]:
                roles = ", ".join(role for role, names in _FIELDS.items() if field.name in names)
                yield (field.key,), f"means nothing to a {self.role}; it is for: {roles}"
        if self.route and self.schedule:
            yield ("schedule",), "a routine is a route or a schedule, not both"
        if self.role == "resident" and not self.work:
            yield ("work",), "is missing. A resident needs a place of work"
        if self.role == "driver" and self.loop and len(self.route) < 2:
            yield ("loop",), "needs a route of two places or more"
        if self.follow == self.id:
            yield ("follow",), "a driver cannot tail itself"
        times = [visit.at for visit in self.schedule]
        for index, time in enumerate(times):
            if time in times[:index]:
                yield ("schedule", index), f"duplicate time {time}"

    def off_road(self, roads: Roads) -> Faults:
        if self.role == "driver":
            stops = [(("route", index), place) for index, place in enumerate(self.route)]
            getaway = [(("getaway",), self.getaway)] if self.getaway else []
            yield from _off_road(roads, [*stops, *getaway])

    @property
    def shelter(self) -> str:
        return self.refuge or self.home or self.at

    @property
    def day(self) -> tuple[Visit, ...]:
        """Its schedule, which for a resident is ready-made."""
        if not self.work:
            return self.schedule
        home = self.home or self.at
        day = {"8:00": self.work, "17:00": self.leisure or home, "21:00": home}
        return tuple(Visit(at=time, place=place) for time, place in day.items())


@frozen
class Race:
    gates: tuple[str, ...] = setting(
        "The places to pass in order. The last is the finish.", names="place", one_or_more=True
    )
    laps: int = setting("How often to pass them all.", default=1, minimum=1, maximum=1000)

    def problems(self) -> Faults:
        if not self.gates:
            yield ("gates",), "a race needs a gate at least"
        elif self.laps > 1 and len(set(self.gates)) < 2:
            yield ("gates",), "a race of several laps needs two different gates at least"


@frozen
class Cast:
    format: int = setting("The version of this language.", default=1, minimum=1, maximum=1)
    rules: Rules = setting("The constants that all NPCs share.", default=Rules())
    places: Mapping[str, Point] = setting(
        "Each place's name and its `[x, z]`.", minimum=-1e6, maximum=1e6
    )
    roads: tuple[tuple[str, ...], ...] = setting(
        "Two-way roads, each straight from one of its places to the next.",
        default=(),
        names="place",
    )
    races: Mapping[str, Race] = setting("The races that a mission can start.", factory=dict)
    npcs: tuple[Npc, ...] = setting("The NPCs that are there from the start.", default=())
    origin: Located = origin()

    def problems(self) -> Faults:
        if not self.places:
            yield ("places",), "must hold a place"
        for index, road in enumerate(self.roads):
            if len(road) < 2:
                yield ("roads", index), "a road needs two places at least"
            for a, b in pairwise(road):
                if distance(self.places[a], self.places[b]) < SHORTEST_ROAD:
                    yield ("roads", index), f"{a!r} and {b!r} are too close to have a road between"
        roads = Roads(self.places, self.roads)
        for name, race in self.races.items():
            gates = [(("races", name, "gates", n), gate) for n, gate in enumerate(race.gates)]
            yield from _off_road(roads, gates)
        ids: set[str] = set()
        for index, npc in enumerate(self.npcs):
            if npc.id in ids:
                yield ("npcs", index, "id"), f"duplicate id {npc.id!r}"
            ids.add(npc.id)
            yield from ((("npcs", index, *path), cause) for path, cause in npc.off_road(roads))


C = TypeVar("C", bound=Cast)


def load_cast(path: str | PathLike[str]) -> Cast:
    """Read a cast file, less the demo's keys. A `DocumentError` lists all that is wrong."""
    document = load(Located, Path(path))
    for key in filter(document.get, DEMO_KEYS):
        document = document.without(key)
    return read_as(Cast, document)


def read_as(cls: type[C], document: Located) -> C:
    """A cast, or a document that adds to one, with its names held against its own places."""
    places = document.get("places")
    if not places and not document.get("npcs"):
        cause = "is not a cast of NPCs: it has neither `places` nor `npcs`"
        raise DocumentError.at(document.place, cause)
    names = {"place": places.value} if places and isinstance(places.value, dict) else {}
    return read(cls, document, names)


def _off_road(roads: Roads, stops: Sequence[tuple[FieldPath, str]]) -> Faults:
    on_road = [place for _, place in stops if place in roads]
    for path, place in stops:
        if place not in roads:
            yield path, f"{place!r} is on no road; make it one of a road's places"
        elif roads.distance(on_road[0], place) is None:
            yield path, f"no road leads from {on_road[0]!r} to {place!r}"
