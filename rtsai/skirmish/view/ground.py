"""Who can get where: on foot, by air, by sea or in a transport."""

from collections.abc import Sequence

from rtsai.core.geometry import Point, Spot, distance, nearest, point
from rtsai.core.lazy import lazy
from rtsai.skirmish.host.capabilities import PATHS, WATER
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.chart import Chart
from rtsai.skirmish.host.chokes import Choke, find_choke
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Host
from rtsai.skirmish.view.grid import by_square
from rtsai.skirmish.view.sight import View

MOST_GROUPS = 6
"""However many units there are, paths are asked for this many of them."""


class Ground:
    """One think's answers."""

    def __init__(self, host: Host, rules: Rules, view: View) -> None:
        self._host, self._rules, self._view = host, rules, view
        self._walks: dict[tuple[Point, Point], float | None] = {}
        self.transports: list[EntityType] = []
        """The types that carry its units over the water."""

    @lazy
    def chart(self) -> Chart | None:
        """None on a map without water, unless something flies that could carry units over rock."""
        rules, faction = self._rules, self._view.faction.id
        if faction not in rules.charts:
            rows = () if (host := WATER.of(self._host)) is None else host.water_map(faction)
            lifts = any(kind.carries and kind.moves == "air" for kind in rules.types.values())
            wanted = rows and (lifts or any("~" in row for row in rows))
            size = self._view.map_size
            rules.charts[faction] = Chart(rows, size, rules.near / 3) if wanted else None
        return rules.charts[faction]

    @lazy
    def choke(self) -> Choke | None:
        """None if its start lies open, or if the host has no walking map."""
        view, host, chokes = self._view, WATER.of(self._host), self._rules.chokes
        home = Point(*view.faction.start)
        enemy = nearest((Point(*rival.start) for rival in view.rivals), home)
        if host is None or enemy is None:
            return None
        if (key := (view.faction.id, enemy)) not in chokes:
            rows = host.water_map(view.faction.id)
            found = (
                rows and rows[0] and find_choke(rows, view.map_size, home, enemy, self._rules.near)
            )
            chokes[key] = found or None
        return chokes[key]

    def walk(self, start: Spot, goal: Spot) -> float | None:
        """How far it is on foot; None if there is no way."""
        if (host := PATHS.of(self._host)) is None:
            joined = not self.chart or self.chart.joins("ground", start, goal, self._rules.near / 2)
            return distance(start, goal) if joined else None
        if (way := (point(start), point(goal))) not in self._walks:
            self._walks[way] = host.path_length(self._view.faction.id, *way)
        return self._walks[way]

    def can_reach(self, unit: Entity, goal: Spot, within: float = 0) -> bool:
        """Whether neither water nor land keeps a unit from getting that close by itself."""
        moves = self._rules.types[unit.type].moves
        return self.chart is None or self.chart.joins(moves, unit, goal, within)

    def is_ferried(self, start: Spot, goal: Spot) -> bool:
        """Whether these are on two islands that its transports can go between."""
        if not (self.transports and (chart := self.chart)):
            return False
        here, there = chart.island(start), chart.island(goal)
        return here != there and any(chart.ferries(k.moves, here, there) for k in self.transports)

    def is_carried(self, unit: Entity, goal: Spot) -> bool:
        """Whether it takes a transport, and one can do, to get a unit there."""
        if not self.transports or unit.aboard is not None:
            return bool(self.transports)
        kind = self._rules.types[unit.type]
        return kind.moves == "ground" and not kind.carries and self.is_ferried(unit, goal)

    def gets_to(self, unit: Entity, goal: Spot, within: float) -> bool:
        """Whether it can get that close in any way. This may ask the host for a path."""
        chart, walks = self.chart, self._rules.types[unit.type].moves == "ground"
        if chart and chart.island(goal) and self.is_carried(unit, goal):
            return True
        if walks and (chart is None or chart.island(unit) == chart.island(goal)):
            return self.walk(unit, goal) is not None
        return self.can_reach(unit, goal, within)

    def groups(self, units: Sequence[Entity]) -> list[list[Entity]]:
        """Units that can be taken to get wherever the first of their group can."""
        chart, types, side = self.chart, self._rules.types, self._rules.catalogue.cell

        def sort(unit: Entity) -> object:
            return chart and (unit.type, chart.island(unit)), types[unit.type].moves

        spare = MOST_GROUPS - 1 + len(set(map(sort, units)))
        side *= 1 + len(units) // MOST_GROUPS
        while len(groups := by_square(units, side, sort)) > spare:
            side *= 2
        return groups
