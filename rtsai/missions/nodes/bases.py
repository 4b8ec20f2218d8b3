"""The keys that every node of a faction's tree, or of a unit's, reads."""

from rtsai.core.nodes import Leaf
from rtsai.missions.areas import Area
from rtsai.missions.keys import MISSION, OFFER, PRIORITIES, UNIT, VIEW, Offer
from rtsai.missions.services import Unit


def head_count(number: int) -> str:
    """For a reason, in which a bare number would read as a unit's id."""
    return "1 unit" if number == 1 else f"{number} units"


class FactionLeaf(Leaf):
    view = VIEW.read()
    priorities = PRIORITIES.read()


class UnitLeaf(FactionLeaf):
    unit = UNIT.read()
    mission = MISSION.read()

    @property
    def me(self) -> Unit:
        return self.view.own[self.unit]


class Finder(UnitLeaf):
    """A guard that passes when it finds the unit something to do, and leaves that on offer."""

    offer = OFFER.write()

    def propose(
        self,
        goal: Area | None,
        reason: str,
        *values: object,
        near: float = 0,
        quarry: int | None = None,
        post: bool = False,
    ) -> bool:
        self.offer = Offer((reason, values), goal, near, quarry, post)
        return self.succeed(reason, *values)
