"""Remembering the enemies that fog has hidden."""

from rtsai.core.geometry import point
from rtsai.skirmish.host.services import Point
from rtsai.skirmish.keys import RULES, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.state import Sighting
from rtsai.skirmish.view.unseen import count_unseen

UNIT_MEMORY_SECONDS = 150
"""How long an enemy unit that has gone out of sight is still counted."""


class RememberEnemies(PlanLeaf):
    """Keeps what fog has hidden: a building until it is seen to be gone, a unit for a while."""

    rules = RULES.read()
    view = VIEW.write()
    state = STATE.write()

    def act(self) -> bool:
        view, state = self.view, self.state
        if not view.has_fog:
            return self.succeed("nothing is hidden in this game")
        visible = {enemy.id for enemy in view.enemies}
        rivals = {rival.id for rival in view.rivals}
        hidden = [s for s in state.sightings if s.id not in visible and s.faction in rivals]
        gone = self._gone(hidden)
        buildings, now = self.rules.buildings, view.now
        forgotten: list[Sighting] = []
        for last in (s for s in hidden if s.id not in gone):
            fresh = last.type in buildings or now - last.at < UNIT_MEMORY_SECONDS
            (view.remembered if fresh else forgotten).append(last)
        met = {s.id for s in state.sightings} if state.unseen else visible
        count_unseen(
            self.rules, view, state, [e for e in view.enemies if e.id not in met], forgotten
        )
        state.sightings = view.remembered + [
            Sighting(e.id, e.type, e.faction, e.x, e.z, e.health, now) for e in view.enemies
        ]
        return self.succeed("{} in sight, {} remembered", len(visible), len(view.remembered))

    def _gone(self, hidden: list[Sighting]) -> set[int]:
        """Those who would be in sight if they were still there."""
        looks = [(s.id, place) for s in hidden for place in self._whereabouts(s)]
        seen = self.view.in_sight([place for _, place in looks])
        return {id for id, _ in looks} - {
            id for (id, _), visible in zip(looks, seen, strict=True) if not visible
        }

    def _whereabouts(self, last: Sighting) -> list[Point]:
        """Where it may be. A hurt unit that vanishes has died, more often than walked away."""
        kind, view = self.rules.types[last.type], self.view
        if kind.role != "building" and last.at != self.state.last_think:
            return []
        if kind.role == "building" or last.health < 1:
            return [point(last)]
        step = kind.speed * (view.now - last.at) + self.rules.catalogue.cell
        return [view.on_map(last.x + i, last.z + j) for i in (-step, step) for j in (-step, step)]
