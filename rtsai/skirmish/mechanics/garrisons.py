"""Buildings that shelter units, who shoot from them."""

from attrs import define

from rtsai.core.geometry import distance, nearest_first, within
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import Subtree
from rtsai.skirmish.state import Priority, Squad, recall
from rtsai.skirmish.view.sight import View

WARNING = 1.5
"""How far from a shelter, in the game's `near`, an enemy calls for its crew."""
IDLE_SECONDS = 12
"""A crew that has had nobody in its range for this long comes out."""


@define
class Shelter:
    building: int = 0
    needed_at: float = 0.0


def _raiders(rules: Rules, view: View, building: Entity) -> list[Entity]:
    near = view.enemy_grid.within(WARNING * rules.near, building)
    return [enemy for enemy in near if enemy.type in rules.fighters]


class ManGarrisons(Subtree):
    """Mans its shelters under attack, hides workers in them, and lets all out afterwards."""


class CallCrews(Commander):
    """In a `muster`: fills a threatened shelter with soldiers who shoot, and then with workers."""

    muster = MUSTER.read()

    def act(self) -> bool:
        view, squads, called = self.view, self.squads, 0
        crews = {
            recall(s.memories, "shelter", Shelter).building: s for s in squads.led_by(self.muster)
        }
        for building in (b for b in view.finished if self.rules.types[b.type].carries):
            if units := self._recruits(building, squad := crews.get(building.id)):
                squad = squad or squads.form(
                    self.muster, "garrison", "Garrison", Priority.ERRAND, units
                )
                squad.memories["shelter"], called = (
                    Shelter(building.id, view.now),
                    called + len(units),
                )
                squads.claim(squad, units)
        return (
            self.succeed("{} called", called) if called else self.fail("nobody is needed or free")
        )

    def _recruits(self, building: Entity, squad: Squad | None) -> list[int]:
        rules, view, types, squads = self.rules, self.view, self.rules.types, self.squads
        crew = squad.units if squad else []
        if strays := [
            u.id for u in view.units if u.aboard == building.id and not squads.owner(u.id)
        ]:
            return strays
        foes, room = _raiders(rules, view, building), types[building.type].carries - len(crew)
        if not foes or room <= 0 or f"shelter {building.id}" in self.state.pauses:
            return []
        free = [
            unit
            for unit in nearest_first(within(view.units, WARNING * rules.near, building), building)
            if types[unit.type].moves == "ground" and not (types[unit.type].carries or unit.queue)
            if unit.aboard is None and self._is_at_hand(unit)
        ]
        shooters = [
            u for u in free if "ranged" in rules.tags(u.type) and not types[u.type].min_range
        ]
        workers = [u for u in free if u.type in rules.workers and within(foes, rules.near * 0.7, u)]
        return ids([u for u in shooters if u.type not in rules.hidden] + workers)[:room]

    def _is_at_hand(self, unit: Entity) -> bool:
        priority = self.squads.priority_of(unit)
        return priority < Priority.ERRAND and priority != Priority.WAVE and unit.order != "build"


class ManShelter(SquadLeaf):
    """Keeps a crew in its shelter while enemies are near enough to shoot, or to hide from."""

    def act(self) -> bool | None:
        rules, view, members = self.rules, self.view, self.members
        shelter = recall(self.squad.memories, "shelter", Shelter)
        if not (building := next((b for b in view.finished if b.id == shelter.building), None)):
            return self.succeed("its shelter is gone")
        foes, half = _raiders(rules, view, building), rules.types[building.type].size / 2
        reach = max(
            rules.reach(u.type) if u.type in rules.fighters else rules.near for u in members
        )
        if any(distance(foe, building) <= reach + half + rules.catalogue.cell for foe in foes):
            shelter.needed_at = view.now
        if view.now - shelter.needed_at < (IDLE_SECONDS if foes else IDLE_SECONDS / 3):
            if outside := ids(u for u in members if u.aboard is None and u.order != "board"):
                self.orders.tell("board_transport", outside, building.id)
                self.orders.book(outside, "board")
            return self.wait("{} enemies are near", len(foes))
        if foes:  # They are outranged, or the fight is elsewhere.
            self.state.pauses[f"shelter {building.id}"] = view.now + IDLE_SECONDS
        if any(unit.aboard for unit in members):
            self.orders.tell("unload_transport", building.id, *view.base)
            return self.wait("they are coming out")
        self.halt()
        return self.succeed("they are needed no more")
