"""Finishing a match that is all but won, whatever the plan's own attacks are waiting for."""

from attrs import define, frozen

from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.army.scouting import Squares
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.nodes import ODDS, Clock, Subtree
from rtsai.skirmish.state import Priority
from rtsai.skirmish.view.memory import Intel, unseen

SURE_ODDS = 2
"""Against all that is left of the enemy, its workers included."""


class Finish(Subtree):
    """Leads the soldiers who hunt down what is left of a beaten enemy."""


class FinishGate(Commander):
    """In a `muster`: takes the free soldiers once the enemy has long been unable to fight on.

    A tree that attacks, and does not place it, gets one at its end.
    """

    muster = MUSTER.read()
    odds = ODDS.read()

    @frozen
    class Settings:
        after: Seconds = setting(
            "How long it leaves that to the plan's own attacks.",
            default=45.0,
            minimum=0,
            maximum=3600,
        )

    @define
    class Memory:
        beaten_at: float | None = None

    settings: Settings
    memory: Memory

    def act(self) -> bool:
        memory, now, squad = self.memory, self.view.now, self.squads.first(self.muster)
        if not self._is_beaten():
            memory.beaten_at = None
            if squad:
                self.squads.end(squad)
            return self.fail("the enemy can fight on")
        memory.beaten_at = now if memory.beaten_at is None else memory.beaten_at
        if now < (due := memory.beaten_at + self.settings.after):
            return self.fail("the enemy is beaten; it sets out at {}", Clock(due))
        free = [unit for unit in self.roster.free_soldiers() if self.rules.types[unit.type].dps]
        army = free + (self.squads.members(squad) if squad else [])
        if not free or self.odds.in_the_open(army, self.view.known) < self._least_odds():
            return self.fail("too few soldiers are free")
        if squad:
            self.squads.claim(squad, ids(free))
        else:
            memory.beaten_at = now - self.settings.after / 2  # In case it comes back at once.
            self.squads.form(self.muster, "wave", "Finish", Priority.WAVE, ids(free))
        return self.succeed("{} go to finish it", len(free))

    def _least_odds(self) -> float:
        armed = not self.rules.combatants.isdisjoint(self.view.enemy_types)
        return SURE_ODDS * armed

    def _is_beaten(self) -> bool:
        """It has had losses or has vanished, and it has no unit or nothing that makes one."""
        view, rules, types = self.view, self.rules, self.view.enemy_types
        trains = any(rules.types[id].makes for id in types if id in rules.buildings)
        hides = trains and unseen(self.state, "worker") + unseen(self.state, "soldier")
        if not view.rivals or hides or (trains and not rules.buildings.issuperset(types)):
            return False
        if not Squares(rules, view, self.state).has_seen_the_starts():
            return False
        vanished = not view.enemies or self.memory.beaten_at is not None
        return vanished or bool(self.state.record(Intel).killed)
