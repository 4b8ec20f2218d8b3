"""Getting back the price of what is about to be destroyed."""

from rtsai.core.geometry import distance
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity

MARGIN_SECONDS = 1.0


class CancelDoomed(Commander):
    """Cancels a site, or a building's queue, that will not last until the next think."""

    def act(self) -> bool:
        view, struck = self.view, {hit.target for hit in self.state.hits}
        at_stake = (b for b in view.buildings if b.id in struck and (b.progress < 1 or b.queue))
        doomed = [building for building in at_stake if self._is_doomed(building)] if struck else []
        for building in doomed:
            self.orders.tell("cancel_production", building.id)
            self.orders.taken.add(building.id)
            if building.progress < 1:  # Or the money would go straight back into the fire.
                self.state.note_setback("site", building, self.rules.near / 2, view.now, times=2)
        return (
            self.succeed("{} cancelled", len(doomed)) if doomed else self.fail("nothing is doomed")
        )

    def _is_doomed(self, building: Entity) -> bool:
        rules, view, type = self.rules, self.view, building.type
        near = view.enemy_grid.within(rules.longest_range + rules.near, building)
        reaching = (
            e
            for e in near
            if distance(e, building) <= rules.span(e.type, type) + rules.catalogue.cell
        )
        seconds = (self.state.next_think or view.now) - view.now + MARGIN_SECONDS
        harm = seconds * sum(rules.damage(enemy.type, type) for enemy in reaching)
        return harm >= building.health * rules.types[type].hp
