"""Where the named places are in one think."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rtsai.core.geometry import Point, nearest, point, within
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.view.sight import Enemy, View


class Circle(NamedTuple):
    x: float
    z: float
    radius: float


class Places:
    """A name is one of the built-in places, or else one of the plan's, or else one of the map's."""

    def __init__(self, rules: Rules, view: View, named: Mapping[str, Place], rally: float) -> None:
        self._rules, self._view, self._named, self._rally = rules, view, named, rally
        self._found: dict[Place, Circle | None] = {}

    def find(self, place: Place) -> Circle | None:
        """None for an ally or an enemy that is not there, or a name that the map lacks."""
        if place not in self._found:
            defined = self._named.get(place.name or "", place)
            radius = place.radius or defined.radius or self._rules.near
            at = self._position(defined)
            self._found[place] = at and Circle(*self._view.on_map(*at), radius)
        return self._found[place]

    def enemies_within(self, area: Circle) -> list[Entity]:
        """Those in sight. It looks only at the strips of the map that the area touches."""
        strips, width = self._strips, self._rules.near
        first, last = (area.x - area.radius) // width, (area.x + area.radius) // width
        nearby = (e for strip, enemies in strips.items() if first <= strip <= last for e in enemies)
        return within(nearby, area.radius, area)

    @lazy
    def _strips(self) -> dict[float, list[Entity]]:
        strips: dict[float, list[Entity]] = {}
        for enemy in self._view.enemies:
            strips.setdefault(enemy.x // self._rules.near, []).append(enemy)
        return strips

    def _position(self, place: Place) -> Point | None:
        view = self._view
        if place.x is not None and place.z is not None:
            return Point(place.x, place.z)
        if place.forward is not None:
            (x, z), home, far = view.forward(place.forward), view.base, view.forward(1)
            return Point(x - (far.z - home.z) * place.aside, z + (far.x - home.x) * place.aside)
        match place.name:
            case "base":
                return view.base
            case "rally":
                return view.forward(self._rally)
            case "enemy":
                return self._base_among(view.known, view.enemy_start)
            case "ally":
                starts = (Point(*ally.start) for ally in view.allies)
                return self._base_among(view.allied, nearest(starts, view.base))
        return view.named_places.get(place.name or "")

    def _base_among(self, things: Iterable[Enemy], start: Point | None) -> Point | None:
        buildings = (thing for thing in things if thing.type in self._rules.buildings)
        return start and point(nearest(buildings, start) or start)
