"""The nodes that begin and end every think, whatever the plan's own tree is."""

from rtsai.skirmish.army.recruiting import dismiss
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.nodes import VIEW, PlanLeaf
from rtsai.skirmish.view.memory import remember


class RememberEnemies(PlanLeaf):
    """Keeps what fog has hidden, and counts who has died on each side."""

    view = VIEW.write()

    def act(self) -> bool:
        view = self.view
        remember(self.rules, view, self.state)
        return self.succeed("{} in sight, {} remembered", len(view.enemies), len(view.remembered))


class DismissUnled(Commander):
    """Frees the squads that no node has just led, and the claims of nodes that are gone."""

    settings: frozenset[str]
    """The slots of the game's own nodes in the tree."""

    def act(self) -> bool:
        squads, state = self.squads, self.state
        unled = [s for s in state.squads if s.kind != "claim" and s not in squads.tended]
        for squad in unled:
            dismiss(state, squads, squad)
        for claim in squads.of_kind("claim"):
            in_a_squad = any(claim.owner.startswith(f"#{squad.id} ") for squad in state.squads)
            if not (in_a_squad or claim.owner in self.settings):
                squads.end(claim)
        return (
            self.succeed("{} dismissed", len(unled)) if unled else self.fail("every squad is led")
        )


class SendOrders(Commander):
    """Gives the host the units' orders, and sends on the units that no mechanic holds any more."""

    def act(self) -> bool:
        sent, released = self.orders.send()
        return self.succeed(
            "{} ordered, {} sent on, {} held", sent, released, len(self.orders.held)
        )
