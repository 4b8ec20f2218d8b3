"""Places as a plan writes them, and where they are in one think."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple

from attrs import frozen

from rtsai.core.doubts import parts_of
from rtsai.core.geometry import Point, nearest, point
from rtsai.core.located import Faults
from rtsai.core.settings import Share, setting
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.view.sight import Enemy, View

BUILT_IN_PLACES = ("base", "rally", "enemy", "ally")


@frozen(cache_hash=True)
class Place:
    """A place on the map. It may be written as its name alone, or as `[x, z]`."""

    shorthand: ClassVar[str] = r"(?P<name>.+)"
    in_order: ClassVar[tuple[str, ...]] = ("x", "z")

    name: str | None = setting(
        "`base`, `rally`, `enemy`, `ally`, or a place that the plan or the map names.",
        default=None,
        names="place",
    )
    x: float | None = setting("Its position in x.", default=None, minimum=0)
    z: float | None = setting("Its position in z.", default=None, minimum=0)
    forward: Share | None = setting(
        "In place of a position: a share of the way from the base to the enemy.",
        default=None,
        minimum=-1,
        maximum=1,
    )
    aside: Share = setting(
        "With `forward`: how far to the right of that line, as the pages draw it, as a share of"
        " its length.",
        default=0.0,
        minimum=-1,
        maximum=1,
    )
    radius: float | None = setting(
        "What is this close counts as near it. By default, the catalogue's `near`.",
        default=None,
        minimum=0,
    )

    def problems(self) -> Faults:
        if (self.x is None) != (self.z is None):
            yield ("x" if self.x is None else "z",), "is missing"
        elif [self.name, self.x, self.forward].count(None) != 2:
            yield (), "a place has one of these: a name, a position such as [30, 14], or `forward`"
        elif self.aside and self.forward is None:
            yield ("aside",), "needs `forward`"

    def __str__(self) -> str:
        if self.forward is not None:
            return f"{self.forward:.0%} of the way"
        return f"{self.x:g}, {self.z:g}" if self.name is None else self.name


RALLY = Place(name="rally")


class Circle(NamedTuple):
    x: float
    z: float
    radius: float


class Places:
    """A name is one of the built-in places, or else one of the plan's, or else one of the map's."""

    def __init__(self, rules: Rules, view: View, named: Mapping[str, Place]) -> None:
        self._rules, self._view, self._named = rules, view, named
        self._found: dict[Place, Circle | None] = {}
        self.has_rally = False
        """Whether a node has set the rally point, which is otherwise the base."""

    def find(self, place: Place) -> Circle | None:
        """None for an ally or an enemy that is not there, or a name that the map lacks."""
        if place not in self._found:
            defined = self._named.get(place.name or "", place)
            radius = place.radius or defined.radius or self._rules.near
            at = self._position(defined)
            self._found[place] = at and Circle(*self._view.on_map(*at), radius)
        return self._found[place]

    def set_rally(self, place: Place) -> None:
        self._found[RALLY], self.has_rally = self.find(place), True

    @property
    def rally(self) -> Point:
        return point(self.find(RALLY) or self._view.base)

    def _position(self, place: Place) -> Point | None:
        view = self._view
        if place.x is not None and place.z is not None:
            return Point(place.x, place.z)
        if place.forward is not None:
            (x, z), home, far = view.forward(place.forward), view.base, view.forward(1)
            return Point(x - (far.z - home.z) * place.aside, z + (far.x - home.x) * place.aside)
        match place.name:
            case "base" | "rally":
                return view.base
            case "enemy":
                return self._base_among(view.known, view.enemy_start)
            case "ally":
                starts = (Point(*ally.start) for ally in view.allies)
                return self._base_among(view.allied, nearest(starts, view.base))
        return view.named_places.get(place.name or "")

    def _base_among(self, things: Iterable[Enemy], start: Point | None) -> Point | None:
        buildings = (thing for thing in things if thing.type in self._rules.buildings)
        return start and point(nearest(buildings, start) or start)


def places_off_the_map(document: object, size: Point) -> Faults:
    for path, _, place in parts_of(document, type(document), ()):
        if isinstance(place, Place) and ((place.x or 0) > size.x or (place.z or 0) > size.z):
            yield path, f"[{place}] is off the map, which is {size.x:g} by {size.z:g}"
