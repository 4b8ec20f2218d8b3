"""One faction's picture of one turn, with the searches that its units share. It is never saved."""

from collections.abc import Iterable
from itertools import islice

from rtsai.missions.areas import Area, Distances, Ground, spread, within_steps
from rtsai.missions.knowledge import Contact, Knowledge
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Sight, Site, Unit

AREAS_A_UNIT = 2.5
"""The room that a crowd needs, given that it comes at its goal from one side."""
SHARED_WAY_STEPS = 5
"""How close two far-off goals must be for one way to serve both."""
ENEMY_DETOUR = 8
"""Movement points that a unit walks out of its way for each enemy that stands in it."""


def strength(units: Iterable[Unit]) -> float:
    return sum(sorted(unit.strength for unit in units))  # Sorted, since floats mind the order.


class View:
    """Looks at the world, and adds what it sees to the faction's knowledge."""

    def __init__(
        self, sight: Sight, faction: str, knowledge: Knowledge, priorities: Priorities
    ) -> None:
        self._sight = sight
        self._knowledge = knowledge
        self.faction = faction
        self.turn = sight.turn()
        self.name = sight.name
        self.capital = sight.capital(faction)
        self.visible = frozenset(sight.visible(faction))
        units = sorted(sight.units(faction))
        enemies = (unit for unit in units if unit.faction != faction)
        knowledge.see_ground(sight, self.visible, self.turn)
        knowledge.see_sites(faction, sight.sites(faction), self.visible)
        knowledge.see_enemies(enemies, self.visible, self.turn, priorities.stale_after)

        self.ground = Ground(sight.neighbours, knowledge.costs.get)
        self.own = {unit.id: unit for unit in units if unit.faction == faction}
        self.friend_at = {unit.at: unit for unit in self.own.values()}
        self.enemies = {
            id: contact.unit
            for id, contact in sorted(knowledge.contacts.items())
            if self.turn - contact.turn < priorities.lost_after
        }
        """Those in sight, and those not yet lost, where they were last seen."""
        self.enemy_at = {unit.at: unit for unit in self.enemies.values()}
        self.reserved: dict[Area, int] = {}
        """Areas that a unit is waiting to step into, which no other may take."""
        self.decided: set[int] = set()
        """The units whose missions are already this turn's."""
        self.content: set[int] = set()
        """The units that have fought, or have no need to move."""
        self.started_at = {unit.id: unit.at for unit in self.own.values()}
        self.unexplored = knowledge.costs.keys() - knowledge.scouting.seen.keys()
        self.explored_out: set[Area] = set()
        """Areas from which a search for unexplored ground has already failed."""
        crowded = {
            unit.at: knowledge.costs[unit.at] + ENEMY_DETOUR
            for unit, _ in knowledge.contacts.values()
            if unit.at in knowledge.costs
        }
        self._roads = Ground(sight.neighbours, (knowledge.costs | crowded).get)
        self._ways: dict[Area, Distances] = {}
        self._distances: dict[Area, Distances] = {}
        self._around: dict[tuple[Area, int], dict[Area, int]] = {}

    def distances(self, goal: Area) -> Distances:
        if goal not in self._distances:
            self._distances[goal] = Distances(self.ground, goal)
        return self._distances[goal]

    def way_to(self, goal: Area, roughly: bool = False) -> Distances:
        """As `distances`, but around the enemy, so that a held pass is not the only way tried.

        `roughly` takes a way that is already worked out, if one ends close by.
        """
        if roughly:
            goal = next((a for a in self.around(goal, SHARED_WAY_STEPS) if a in self._ways), goal)
        if goal not in self._ways:
            self._ways[goal] = Distances(self._roads, goal)
        return self._ways[goal]

    def is_near(self, area: Area, goal: Area, near: float) -> bool:
        return area == goal or (near > 0 and self.distances(goal).of(area) <= near)

    def around(self, area: Area, steps: int) -> dict[Area, int]:
        """The areas within so many steps, nearest first."""
        if (area, steps) not in self._around:
            self._around[area, steps] = within_steps(self.ground, area, steps)
        return self._around[area, steps]

    def enemies_around(self, area: Area, steps: int) -> list[Unit]:
        if not self.enemy_at:
            return []
        return [self.enemy_at[near] for near in self.around(area, steps) if near in self.enemy_at]

    def enemies_beside(self, area: Area) -> list[Unit]:
        return [self.enemy_at[a] for a in self.ground.neighbours(area) if a in self.enemy_at]

    def friends_around(self, area: Area, steps: int) -> list[Unit]:
        return [self.friend_at[near] for near in self.around(area, steps) if near in self.friend_at]

    def sites_around(self, area: Area, steps: int) -> list[Site]:
        sites = self._knowledge.sites
        return [sites[near] for near in self.around(area, steps) if near in sites]

    def holds(self, area: Area) -> bool:
        site = self._knowledge.sites.get(area)
        return site is not None and site.owner == self.faction

    def is_free(self, area: Area, unit: int) -> bool:
        """Whether this unit could step there, as far as the faction knows."""
        taken = area in self.friend_at or area in self.enemy_at
        passable = area in self._knowledge.costs
        return passable and not taken and self.reserved.get(area, unit) == unit

    def room_for(self, crowd: int, goal: Area) -> float:
        """The movement points around a goal within which so many units fit."""
        nearest = islice(spread(self.ground, goal), int(crowd * AREAS_A_UNIT) + 1)
        return max(self.distances(goal).of(area) for area, _ in nearest)

    def confirm(self, *units: Unit) -> None:
        """Look again at the units that an order concerned, and at any site that they took."""
        for unit in units:
            (self.friend_at if unit.faction == self.faction else self.enemy_at).pop(unit.at, None)
        for unit in units:
            now = self._sight.unit(self.faction, unit.id)
            if now is None:
                for record in (self.own, self.enemies, self._knowledge.contacts):
                    record.pop(unit.id, None)
            elif now.faction != self.faction:
                self.enemies[now.id] = self.enemy_at[now.at] = now
                self._knowledge.contacts[now.id] = Contact(now, self.turn)
            else:
                self.own[now.id] = self.friend_at[now.at] = now
                if now.at in self._knowledge.sites and not self.holds(now.at):
                    sites = self._sight.sites(self.faction)
                    self._knowledge.sites.update({site.area: site for site in sites})
