"""Places as a plan writes them, and where they are in one think."""

from collections.abc import Collection, Iterable, Mapping
from typing import ClassVar, NamedTuple

from attrs import frozen

from rtsai.core.doubts import parts_of
from rtsai.core.geometry import Point, Spot, centre, distance, nearest, nearest_first, point, within
from rtsai.core.located import Faults
from rtsai.core.settings import Share, setting
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, ResourceNode
from rtsai.skirmish.view.ground import Ground
from rtsai.skirmish.view.lines import on_the_grid, wall_line
from rtsai.skirmish.view.sight import Enemy, View

BUILT_IN_PLACES = ("base", "rally", "enemy", "ally")
FOUND_PLACES = ("choke", "expansion", "workplace")
"""The ground gives these, unless the plan or the map has a place of that name."""
AWAY = 1.5
"""In the game's `near`: how far a drop site is from the base to be a place of its own."""
STAYING, CHOSEN_SECONDS = 0.3, 60
"""A site that was the workplace within this time stays so with this share of the gatherers."""


@frozen(cache_hash=True)
class Place:
    """A place on the map. It may be written as its name alone, or as `[x, z]`."""

    shorthand: ClassVar[str] = r"(?P<name>.+)"
    in_order: ClassVar[tuple[str, ...]] = ("x", "z")

    name: str | None = setting(
        "`base`, `rally`, `enemy`, `ally`, `choke`, `expansion`, `workplace` (the drop site of most"
        " gatherers), or a name of the plan or map.",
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


RALLY, CHOKE, EXPANSION, WORKPLACE = (Place(name=name) for name in ("rally", *FOUND_PLACES))


class Circle(NamedTuple):
    x: float
    z: float
    radius: float


class Places:
    """A name is one of the built-in places, or else one of the plan's, or else one of the map's."""

    def __init__(
        self,
        rules: Rules,
        view: View,
        ground: Ground,
        named: Mapping[str, Place],
        pauses: dict[str, float],
    ) -> None:
        self._pauses = pauses
        self._rules, self._view, self._ground, self._named = rules, view, ground, named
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
            case "choke" if self.is_found(place):
                choke, span = self._ground.choke, distance(view.base, view.forward(1))
                return (
                    choke.post
                    if choke
                    else view.forward(self._rules.near / max(span, 3 * self._rules.near))
                )
            case "expansion" if self.is_found(place):
                return self.free_field(self._rules.items)
            case "workplace" if self.is_found(place):
                return self.workplace()
        return view.named_places.get(place.name or "")

    def workplace(self) -> Point:
        """The base, unless most of its gatherers are round a drop site that is far from there."""
        view, rules = self._view, self._rules
        sites = [b for b in view.buildings if rules.types[b.type].accepts]
        far = [site for site in sites if distance(site, view.base) > AWAY * rules.near]
        hands = [unit for unit in view.units if unit.type in rules.workers] if far else []
        for site in far:
            there, chosen = len(within(hands, AWAY * rules.near, site)), f"workplace {site.id}"
            least = STAYING if chosen in self._pauses else 1 / 2
            if there > least * len(hands) and self._is_within_reach(site):
                self._pauses[chosen] = view.now + CHOSEN_SECONDS
                return point(site)
        return view.base

    def is_found(self, place: Place) -> bool:
        named = place.name in self._named or place.name in self._view.named_places
        return place.name in FOUND_PLACES and not named

    def free_field(self, items: Collection[str], *, at_home: bool = False) -> Point | None:
        """The middle of the nearest nodes of these items that have nobody's drop site beside them.

        With `at_home`, those by its start count too, unless it has such a drop site there.
        """
        view, types, near = self._view, self._rules.types, self._rules.near
        taken: list[Spot] = [b for b in view.buildings if set(items) & set(types[b.type].accepts)]
        taken += (e for e in (*view.known, *view.allied) if types[e.type].accepts)
        taken += (
            Point(*f.start) for f in (*view.rivals, *view.allies, *[view.faction] * (not at_home))
        )
        farms = {building.id for building in view.buildings}
        nodes = [
            n
            for n in view.nodes
            if n.item in items and n.id not in farms and not within(taken, near, n)
        ]
        ours = (n for n in nearest_first(nodes, view.base) if self._is_within_reach(n))
        first = next(ours, None)
        return centre(within(nodes, near, first)) if first else None

    def _is_within_reach(self, spot: ResourceNode | Entity) -> bool:
        chart = self._ground.chart
        size = self._rules.types[spot.type].size if isinstance(spot, Entity) else spot.size
        return chart is None or chart.joins("ground", self._view.base, spot, size)

    def spots(self, place: Place, kind: EntityType) -> list[Point]:
        """Where a building that is ordered there goes if it can.

        That is the very spot of a position, and for a wall the free part of a line.
        """
        if not (area := self.find(place)):
            return []
        if kind.id in self._rules.walls:
            choke = self._ground.choke if place.name == "choke" and self.is_found(place) else None
            return wall_line(self._rules, self._view, kind, choke, area, area.radius)
        vague = self.is_found(place) or place.name in BUILT_IN_PLACES or place.forward is not None
        return (
            []
            if vague or kind.stands_on
            else [on_the_grid(area, kind.size, self._rules.catalogue.cell)]
        )

    def _base_among(self, things: Iterable[Enemy], start: Point | None) -> Point | None:
        buildings = (thing for thing in things if thing.type in self._rules.buildings)
        return start and point(nearest(buildings, start) or start)


def places_off_the_map(document: object, size: Point) -> Faults:
    for path, _, place in parts_of(document, type(document), ()):
        if isinstance(place, Place) and ((place.x or 0) > size.x or (place.z or 0) > size.z):
            yield path, f"[{place}] is off the map, which is {size.x:g} by {size.z:g}"
