"""The tree that leads the defenders who have been called up."""

from operator import attrgetter

from rtsai.core.geometry import distance, nearest
from rtsai.skirmish.army.alarms import (
    ALARM,
    ASK_SECONDS,
    UNSEEN,
    Alert,
    search_ring,
)
from rtsai.skirmish.army.marching import MOST_TRIES, SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import Clock, Subtree

IGNORE_SECONDS = 60
"""How long intruders that the defenders could not get at are left alone."""


class Defend(Subtree):
    """Leads the defenders of the base, until it has been quiet for a while."""


class _Defending(SquadLeaf):
    alarm = ALARM.read()


class StandDown(_Defending):
    """Passes once the base is quiet. Before that, it frees the workers who have nobody to fight."""

    def act(self) -> bool:
        view, alert = self.view, self.state.record(Alert)
        reach, leash = alert.militia, self.rules.near + alert.militia
        if view.now >= alert.until and not self.alarm.foes:
            return self.succeed("the base is quiet")
        hands, quiet = set(ids(self.roster.workers)), view.now >= alert.seen_at + ASK_SECONDS
        hands.difference_update(ids(self.alarm.recruits))
        done = [
            unit.id
            for unit in self.members
            if unit.id in hands
            if quiet or not (view.enemy_grid.within(reach, unit) and view.at_home(unit, leash))
        ]
        self.squads.release(done)
        if not self.squad.units:
            return self.succeed("its workers have nobody to fight")
        return self.fail("it stays until {}", Clock(alert.until))


class SearchAround(_Defending):
    """Fans the defenders out from the victim of a hidden attacker, as far as a weapon reaches."""

    def act(self) -> bool | None:
        view, rules, called = self.view, self.rules, set(ids(self.alarm.called))
        if not (self.alarm.hidden and called):
            return self.fail("no attacker is hidden")
        hit, members = self.alarm.foes[0], self.members
        ring = search_ring(rules, view, hit)
        first = ring.index(nearest(ring, view.enemy_start or hit) or ring[0])
        leg = 1.5 * distance(ring[0], ring[1]) + rules.catalogue.cell
        for index, unit in enumerate(members):
            if unit.id in called:
                # Too few to look everywhere at once go round the ring.
                lap = int(view.now * rules.types[unit.type].speed / leg) * (
                    len(members) < len(ring)
                )
                bearing = first + index * len(ring) // len(members) + lap
                self.orders.attack_move([unit], ring[bearing % len(ring)])
        return self.wait("{} look for what hits {:.0f}, {:.0f}", len(members), hit.x, hit.z)


class WaitAtPost(_Defending):
    """Keeps outmatched defenders where `HoldAmongWorkers` has put them."""

    def act(self) -> bool | None:
        if not (post := self.alarm.post):
            return self.fail("they need not wait")
        near, doing = self.rules.near / 4, self.orders.doing
        away = [u for u in self.members if doing[u.id] != "move" and distance(u, post) > near]
        self.orders.move(away, post)
        return self.wait("too few to go out, so they wait at {:.0f}, {:.0f}", *post)


class Engage(_Defending):
    """Sends each defender that has been called at the attacker, or at the nearest intruder."""

    def act(self) -> bool | None:
        alarm, groups = self.alarm, dict[int, list[Entity]]()
        if self._is_in_vain():
            return self.wait("they cannot get at the intruders, and leave them alone")
        for unit in alarm.called:
            if self.squads.owner(unit.id) is self.squad and (foe := alarm.foe_for(unit)):
                groups.setdefault(foe.id, []).append(unit)
        for foe in (foe for foe in alarm.foes if foe.id in groups):
            known = alarm.hit and foe.id != UNSEEN
            (self.orders.attack if known else self.orders.attack_move)(
                sorted(groups[foe.id], key=attrgetter("id")), foe
            )
        if not groups:
            return self.wait("they all have their orders" if alarm.foes else "no intruder is near")
        return self.wait("{} sent at {} intruders", sum(map(len, groups.values())), len(groups))

    def _is_in_vain(self) -> bool:
        """Whether they have been sent several times, and have all stopped again each time."""
        task, foes = self.squad.task, [foe for foe in self.alarm.foes if foe.id != UNSEEN]
        stopped = all(unit.order == "idle" for unit in self.members)
        task.tries = task.tries + bool(self.alarm.called) if foes and stopped else 0
        if task.tries <= MOST_TRIES:
            return False
        task.tries = 0
        self.state.pauses |= {f"foe {foe.id}": self.view.now + IGNORE_SECONDS for foe in foes}
        return True
