"""A defence that goes by the predicted fight: it waits when outmatched, then fights as one."""

from bisect import bisect_left
from itertools import accumulate

from rtsai.core.geometry import distance, nearest, nearest_first, within
from rtsai.skirmish.army.alarms import UNSEEN
from rtsai.skirmish.army.battle import away_from
from rtsai.skirmish.army.defence import MeetInProportion, nearest_foes
from rtsai.skirmish.army.roster import BUILDING
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import ALARM
from rtsai.skirmish.view.fights import outcome

SURE_ODDS = 1.6
"""Workers join a fight until its odds are this good."""


class MeetByOdds(MeetInProportion):
    """Calls up as many as the predicted fight needs, and keeps too few from going out alone."""

    UNEMPLOYED = ("idle", "move")

    def _recruit(self, foes: list[Entity], posted: list[Entity]) -> list[Entity]:
        rules, view, guard = self.rules, self.view, self.guard
        first = nearest(foes, view.base) or foes[0]
        if first.id == UNSEEN or not any(rules.types[foe.type].dps for foe in foes):
            return super()._recruit(foes, posted)
        army = list({e.id: e for e in (*foes, *within(view.enemies, rules.near, first))}.values())
        foe_for, least = nearest_foes(foes, rules, view), guard.odds or 1

        def able(units: list[Entity]) -> list[Entity]:
            return nearest_first(filter(foe_for, units), first)

        def odds(units: list[Entity]) -> float:
            return outcome(rules, posted + units, army).odds

        def enough(units: list[Entity], besides: list[Entity], share: float) -> list[Entity]:
            """The first of the units, up to that share of the strength of all."""
            strengths = accumulate((rules.strength([unit]) for unit in units), initial=0.0)
            wanted = share * rules.strength(posted + besides + units)
            count = bisect_left(list(strengths), wanted - rules.strength(posted + besides))
            return besides + units[:count]

        soldiers = able(self.roster.defenders())
        if (alone := odds(soldiers)) >= least:
            return enough(soldiers, [], guard.ratio / alone)
        hands = within(self.roster.workers, guard.militia, first)
        workers = able(self.roster.free(hands))
        if (together := odds(soldiers + workers)) < SURE_ODDS:
            owner = self.squads.owner
            if builders := able([u for u in hands if u.order in BUILDING and not owner(u.id)]):
                workers += builders
                together = odds(soldiers + workers)
        recalled = able(self._recallable()) if together < SURE_ODDS else []
        # Workers who wait while one of them is hunted down only make the odds worse.
        hunted = any(within(hands, rules.reach(e.type) + rules.near / 5, e) for e in army)
        if self._is_cornered(army) or together >= (1 if hunted else SURE_ODDS):
            return enough(workers, soldiers + recalled, SURE_ODDS / max(together, SURE_ODDS))
        self.alarm.post = away_from(army, view.base, rules.near / 4) or view.base
        return soldiers + recalled

    def _is_cornered(self, army: list[Entity]) -> bool:
        """Whether the fight has begun, or is about to reach the middle of the base."""
        rules, view = self.rules, self.view
        if self.squads.first("militia"):
            return True
        return any(distance(e, view.base) <= rules.reach(e.type) + rules.near / 5 for e in army)


class WaitAtPost(SquadLeaf):
    """Keeps outmatched defenders among the workers until the enemy comes to them."""

    alarm = ALARM.read()

    def act(self) -> bool:
        if not (post := self.alarm.post):
            return self.fail("they need not wait")
        near = self.rules.near / 4
        away = [u for u in self.members if u.order != "move" and distance(u, post) > near]
        if away:
            self.orders.move(away, post)
        return self.succeed("too few to go out, so they wait at {:.0f}, {:.0f}", *post)
