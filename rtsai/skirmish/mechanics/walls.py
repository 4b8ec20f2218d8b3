"""Walling a base in. A build step does the same with `along: choke`."""

from math import inf

from rtsai.skirmish.economy.wants import Asking, Want
from rtsai.skirmish.nodes import GROUND, PLACES
from rtsai.skirmish.view.places import CHOKE


class WallOff(Asking):
    """Closes the ways into the base with walls, if they are narrow, and leaves a gap."""

    places = PLACES.read()
    ground = GROUND.read()

    def act(self) -> bool | None:
        rules, ledger = self.rules, self.ledger
        kinds = [
            rules.types[id] for id in sorted(rules.walls) if not ledger.barrier(rules.types[id])
        ]
        if not (kinds and self.ground.choke):
            return self.fail("the base lies open" if kinds else "it can build no wall")
        kind = min(kinds, key=lambda kind: rules.price(kind.id) / kind.size)
        if not (spots := self.places.spots(CHOKE, kind)):
            return self.succeed("the wall stands")
        want = Want(kind, key=self.blueprint.slot, spots=spots, radius=0, patience=inf)
        return self.ask(want, "{} pieces to go", len(spots))
