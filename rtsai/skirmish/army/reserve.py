"""The soldiers that are in no squad."""

from attrs import frozen

from rtsai.core.geometry import distance
from rtsai.core.settings import setting
from rtsai.skirmish.army.marching import may_send_again
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.nodes import PLACES, PlanLeaf
from rtsai.skirmish.view.places import Place

RALLY_SECONDS = 10
"""The pause before a soldier who has not got to the rally point is sent there again."""


class RallyPoint(PlanLeaf):
    """Says where the place `rally` is, for the nodes after it. Without it, that is the base."""

    places = PLACES.write()

    @frozen
    class Settings:
        at: Place = setting("The place.")

    settings: Settings

    def act(self) -> bool:
        self.places.set_rally(self.settings.at)
        return self.succeed("at {:.0f}, {:.0f}", *self.places.rally)


class Rally(Commander):
    """Sends the free soldiers to wait at the place `rally`."""

    places = PLACES.read()

    def act(self) -> bool:
        pauses, doing, free = (
            self.state.pauses,
            self.orders.doing,
            self.roster.free(self.roster.soldiers),
        )
        place, radius = self.places.rally, self.rules.crowd(len(free))
        astray = ("idle", "attack") if self.roster.soldiers_gather else ("idle", "attack", "gather")
        strays = [
            unit
            for unit in free
            if doing[unit.id] in astray
            and distance(unit, place) > radius
            and f"rally {unit.id}" not in pauses
            and may_send_again(self, unit, place)
        ]
        if not strays:
            return self.fail("nobody is away from it")
        self.orders.attack_move(strays, place, standby=True)
        pauses.update({f"rally {unit.id}": self.view.now + RALLY_SECONDS for unit in strays})
        return self.succeed("{} sent to {:.0f}, {:.0f}", len(strays), *place)
