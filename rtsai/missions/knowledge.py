"""What a faction knows of the world. Whether it can see an area just now is a separate matter."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from attrs import Factory, define

from rtsai.missions.areas import Area, Areas
from rtsai.missions.scouting import Scouting
from rtsai.missions.services import Site, Unit

UNEXPLORED_COST = 1
"""Movement points that an area is taken to cost until somebody has seen it."""


class Contact(NamedTuple):
    """An enemy as it was last seen."""

    unit: Unit
    turn: int


@define
class Knowledge:
    scouting: Scouting = Factory(Scouting)
    costs: dict[Area, int] = Factory(dict)
    """The open ground that it has explored, and the unexplored areas that touch that ground."""
    sites: dict[Area, Site] = Factory(dict)
    contacts: dict[int, Contact] = Factory(dict)

    def explored_cost(self, area: Area) -> int | None:
        return self.costs.get(area) if area in self.scouting.seen else None

    def see_ground(self, areas: Areas, visible: Collection[Area], turn: int) -> None:
        seen = self.scouting.seen
        opened = []
        for area in visible:
            cost = areas.cost(area)
            if cost is None:
                self.costs.pop(area, None)
                continue
            if area not in seen or area not in self.costs:
                opened.append(area)
            self.costs[area] = cost
        self.scouting.see(visible, turn)
        for area in opened:
            unexplored = (beside for beside in areas.neighbours(area) if beside not in seen)
            self.costs.update(dict.fromkeys(unexplored, UNEXPLORED_COST))

    def see_sites(self, faction: str, sites: Iterable[Site], visible: Collection[Area]) -> None:
        for area, site in list(self.sites.items()):
            if area in visible:
                del self.sites[area]
            elif site.owner == faction:  # Its own are always in sight, so this one has been taken.
                self.sites[area] = site._replace(owner=None)
        self.sites.update({site.area: site for site in sites})

    def see_enemies(
        self, enemies: Iterable[Unit], visible: Collection[Area], turn: int, stale_after: int
    ) -> None:
        """An enemy is forgotten when its place is seen to be empty, or the sighting is stale."""
        self.contacts = {
            id: contact
            for id, contact in self.contacts.items()
            if contact.unit.at not in visible and turn - contact.turn < stale_after
        } | {enemy.id: Contact(enemy, turn) for enemy in enemies}
