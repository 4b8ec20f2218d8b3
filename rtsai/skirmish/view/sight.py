"""What a faction sees at one think. Each query is put to the host once at most, when needed."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import inf, isfinite

from rtsai.core.events import log
from rtsai.core.geometry import Spot, distance, nearest, point
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.capabilities import (
    ALLIES,
    ENEMY_RESEARCH,
    FOG,
    PERMITS,
    PLACES,
    POINTS,
    RESEARCH,
    STORY,
    SUPPLY,
)
from rtsai.skirmish.host.rules import Figures, Rules
from rtsai.skirmish.host.screening import Warn, note_unknown_types, with_finite
from rtsai.skirmish.host.services import (
    CapturePoint,
    Entity,
    Faction,
    Host,
    PermitService,
    Point,
    ResourceNode,
    Supply,
)
from rtsai.skirmish.state import Sighting
from rtsai.skirmish.view.fights import EVEN
from rtsai.skirmish.view.grid import Grid

Enemy = Entity | Sighting


class View:
    def __init__(
        self, host: Host, rules: Rules, faction: Faction, now: float, warn: Warn = log.warning
    ) -> None:
        self._host, self._rules, self._warn = host, rules, warn
        self._allowed: dict[str, bool] = {}
        self.faction, self.now = faction, now
        own = with_finite(host.entities(faction.id), "entities()", warn)
        self.units = [entity for entity in own if entity.type in rules.units]
        self.buildings = [entity for entity in own if entity.type in rules.buildings]
        """Finished or not."""
        self.finished = [building for building in self.buildings if building.progress >= 1]
        self.sites = [building for building in self.buildings if building.progress < 1]
        self.remembered: list[Sighting] = []
        """The enemies that are out of sight but not forgotten."""
        self.edge = EVEN
        """How research and detectors stand between it and its enemies."""

    @lazy
    def by_id(self) -> dict[int, Entity]:
        return {unit.id: unit for unit in self.units}

    @lazy
    def researched(self) -> frozenset[str]:
        host = RESEARCH.of(self._host)
        return frozenset(() if host is None else host.researched(self.faction.id))

    @lazy
    def figures(self) -> Figures:
        return self._rules.figures(self.researched)

    def enemy_research(self) -> Collection[str] | None:
        """What the enemies in sight show of theirs. None if this game does not tell."""
        host = ENEMY_RESEARCH.of(self._host)
        return None if host is None else host.enemy_research(self.faction.id)

    @lazy
    def makers(self) -> list[Entity]:
        """All that can have a queue."""
        trainers = self._rules.trainers
        return self.finished + [u for u in (self.units if trainers else ()) if u.type in trainers]

    @lazy
    def yards(self) -> list[Entity]:
        """Its buildings that put up buildings."""
        yards = self._rules.yards
        return [building for building in (self.finished if yards else ()) if building.type in yards]

    @lazy
    def done(self) -> Counter[str]:
        """Units, finished buildings and finished technologies, by type."""
        return Counter([e.type for e in self.units + self.finished] + sorted(self.researched))

    @lazy
    def queued(self) -> Counter[str]:
        return Counter([type for maker in self.makers for type in maker.queue])

    def owned(self) -> Counter[str]:
        """All that is done or under way, by type."""
        queued = [type for maker in self.makers for type in maker.queue]
        things = [e.type for e in self.units + self.buildings]
        return Counter(things + queued + sorted(self.researched))

    def shows(self, type: str, place: Spot) -> bool:
        """Whether what was ordered there can be seen: a site, or a technology in a queue."""
        kind = self._rules.types[type]
        if kind.upgrade_of:
            there = (b for b in self.buildings if distance(b, place) < kind.size / 2)
            return any(type in (b.type, *b.queue) for b in there)
        if kind.role == "research":
            return bool(self.queued[type] or self.done[type])
        return any(b.type == type and distance(b, place) < kind.size * 0.9 for b in self.buildings)

    def stock(self) -> dict[str, float]:
        return dict(self._host.stock(self.faction.id))

    @lazy
    def supply(self) -> Supply | None:
        host = SUPPLY.of(self._host)
        return None if host is None else host.supply(self.faction.id)

    @lazy
    def nodes(self) -> Sequence[ResourceNode]:
        return with_finite(self._host.nodes(self.faction.id), "nodes()", self._warn)

    @lazy
    def enemies(self) -> Sequence[Entity]:
        enemies = with_finite(self._host.enemies(self.faction.id), "enemies()", self._warn)
        note_unknown_types(enemies, self._rules, self._warn)
        return enemies

    @lazy
    def known(self) -> list[Enemy]:
        """The enemies in sight or remembered."""
        return [*self.enemies, *self.remembered]

    @lazy
    def known_by_id(self) -> dict[int | None, Enemy]:
        return {enemy.id: enemy for enemy in self.known}

    @lazy
    def enemy_types(self) -> Counter[str]:
        return Counter([enemy.type for enemy in self.known])

    @lazy
    def enemy_grid(self) -> Grid[Entity]:
        """Those in sight."""
        return Grid(self.enemies, self._rules.near / 2)

    @lazy
    def rivals(self) -> list[Faction]:
        return [f for f in self._host.factions() if f.team != self.faction.team and not f.defeated]

    @lazy
    def allies(self) -> list[Faction]:
        us = self.faction
        mates = (f for f in self._host.factions() if f.team == us.team and f.id != us.id)
        return [mate for mate in mates if not mate.defeated]

    @lazy
    def allied(self) -> Sequence[Entity]:
        """The units and buildings of its allies that it sees."""
        if not self.allies or (host := ALLIES.of(self._host)) is None:
            return []
        return with_finite(host.allied_entities(self.faction.id), "allied_entities()", self._warn)

    @lazy
    def named_places(self) -> Mapping[str, Point]:
        places = {} if (host := PLACES.of(self._host)) is None else host.named_places()
        return {name: Point(*at) for name, at in places.items() if all(map(isfinite, at))}

    @lazy
    def points(self) -> Sequence[CapturePoint]:
        points = (
            () if (host := POINTS.of(self._host)) is None else host.capture_points(self.faction.id)
        )
        return with_finite(points, "capture_points()", self._warn)

    @lazy
    def scores(self) -> Mapping[str, float]:
        return {} if (host := POINTS.of(self._host)) is None else host.scores(self.faction.id)

    @lazy
    def base(self) -> Point:
        """Its building that is nearest to where it started."""
        start = Point(*self.faction.start)
        return point(nearest(self.buildings, start) or start)

    @lazy
    def map_size(self) -> Point:
        return Point(*self._host.map_size())

    @lazy
    def enemy_start(self) -> Point | None:
        return nearest((Point(*rival.start) for rival in self.rivals), self.base)

    def forward(self, share: float, home: Spot | None = None) -> Point:
        """The point that lies this share of the way from the base to the nearest enemy's start."""
        (x, z), (far_x, far_z) = point(home or self.base), self.enemy_start or self.base
        return self.on_map(x + (far_x - x) * share, z + (far_z - z) * share)

    def on_map(self, x: float, z: float) -> Point:
        edge = self._rules.catalogue.cell / 2
        width, depth = self.map_size
        return Point(min(max(x, edge), width - edge), min(max(z, edge), depth - edge))

    def at_home(self, spot: Spot, radius: float, buildings: Iterable[Entity] | None = None) -> bool:
        """Whether it is that close to the edge of one of these buildings, or of the faction's."""
        types, homes = self._rules.types, self.buildings if buildings is None else buildings
        return any(distance(spot, b) <= radius + types[b.type].size / 2 for b in homes)

    @lazy
    def allied_homes(self) -> list[Point]:
        """The allies' starts and drop sites."""
        depots = (point(b) for b in self.allied if self._rules.types[b.type].accepts)
        return [*(Point(*ally.start) for ally in self.allies), *depots]

    def left_to_an_ally(self, spot: Spot) -> bool:
        """Whether it is close to one of the `allied_homes`, and closer than to its own."""
        if not (home := nearest(self.allied_homes, spot)):
            return False
        types, away = self._rules.types, distance(home, spot)
        own = (distance(b, spot) for b in self.buildings if types[b.type].accepts)
        return away <= 1.5 * self._rules.near and away < min(own, default=inf)

    @property
    def has_fog(self) -> bool:
        return FOG.offered_by(self._host)

    def in_sight(self, spots: Sequence[Spot]) -> Sequence[bool]:
        if not spots or (host := FOG.of(self._host)) is None:
            return [True] * len(spots)
        return host.in_sight(self.faction.id, list(map(point, spots)))

    def allows(self, type: str) -> bool:
        if (host := self._permits) is None:
            return True
        if type not in self._allowed:
            self._allowed[type] = bool(host.allows(self.faction.id, type))
        return self._allowed[type]

    @lazy
    def _permits(self) -> PermitService | None:
        return PERMITS.of(self._host)

    def find_site(self, type: str, spots: Sequence[Point]) -> Point | None:
        found = self._host.find_site(self.faction.id, type, spots)
        sites = [] if found is None else [Point(*found)]
        return next(iter(with_finite(sites, "find_site()", self._warn)), None)

    def story(self) -> object:
        host = STORY.of(self._host)
        return {} if host is None else host.story()
