"""Guards that raise the alarm: blows, intruders, towers, and enemies on the gatherers' road."""

from math import cos, sin, tau

from rtsai.core.geometry import Point, Spot, distance, within
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit
from rtsai.skirmish.keys import ALARM, DANGER, ROSTER, RULES, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.view.fights import outcome_in_the_open, tally
from rtsai.skirmish.view.sight import Enemy, View

QUIET_SECONDS = 5
"""How long after the last hit the defenders count as idle again."""
UNSEEN = -1
"""The id of an intruder that is known only by its blows."""
BEARINGS = 6
"""In how many directions a hidden attacker is looked for."""
SORTIE_ODDS = 1.5
"""The odds at which defenders go out to an enemy that does not come to them."""


def unseen(place: Spot) -> Entity:
    return Entity(UNSEEN, "", "", place.x, place.z)


def search_ring(rules: Rules, view: View, victim: Spot) -> list[Point]:
    """Places from which all that could hit the victim can be seen."""
    radius = max(rules.longest_range - rules.near / 4, rules.near / 2)
    turns = (tau * n / BEARINGS for n in range(BEARINGS))
    return [view.on_map(victim.x + radius * cos(a), victim.z + radius * sin(a)) for a in turns]


class Ignore(PlanLeaf):
    state = STATE.write()

    def act(self) -> bool:
        self.state.hits.clear()
        return self.fail("this plan does not defend")


class _Watch(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()

    def _keep_hits_on_the_base(self) -> list[Hit]:
        rules, state = self.rules, self.state
        state.hits = [
            hit
            for hit in state.hits
            if hit.type in rules.buildings or self.view.at_home(hit, rules.near)
        ]
        return state.hits


class BaseHit(_Watch):
    """Passes when a building, or a worker near one, has been hit and not yet answered for."""

    def act(self) -> bool:
        if not (hits := self._keep_hits_on_the_base()):
            return self.fail("the base is quiet")
        self.state.alarm_until = hits[-1].at + QUIET_SECONDS
        return self.succeed("{} hit at {:.0f}, {:.0f}", hits[-1].type, hits[-1].x, hits[-1].z)


class NoteLosses(_Watch):
    """Marks the places abroad where workers have died, which makes them dangerous for a while."""

    def act(self) -> bool:
        view, rules = self.view, self.rules
        dead = (
            h for h in self.state.hits if h.type in rules.workers and h.target not in view.by_id
        )
        abroad = [hit for hit in dead if not within(view.finished, rules.near, hit)]
        for hit in abroad:
            self.state.note_setback("loss", hit, rules.near / 2, view.now)
        return self.succeed("{} workers have just died abroad", len(abroad))


class _Sortie(_Watch):
    roster = ROSTER.read()
    alarm = ALARM.write()

    def _can_beat(self, foes: list[Enemy]) -> bool:
        """Counting the soldiers that are at home or defending."""
        squads = (s for s in self.state.squads if s.kind == "defence")
        posted = {id for squad in squads for id in squad.units}
        ours = self.roster.defenders() + [u for u in self.view.units if u.id in posted]
        return outcome_in_the_open(self.rules, tally(ours), tally(foes)).odds >= SORTIE_ODDS


class IntrudersNear(_Sortie):
    """Passes when enemies are near a building, or hit one from farther off or unseen.

    A tower is an intruder too. Until it can be beaten, it is left alone with those that it covers.
    """

    def __init__(self, radius: float | None) -> None:
        super().__init__()
        self.radius = radius

    def act(self) -> bool:
        view, rules = self.view, self.rules
        hits, self.state.hits = self._keep_hits_on_the_base(), []
        attackers = {hit.attacker for hit in hits}
        foes = self._intruders(attackers)
        towers = [e for e in foes if e.type in rules.buildings and e.progress >= 1]
        if towers and not self._can_beat([e for e in foes if e.progress >= 1]):
            foes = [e for e in foes if all(distance(e, t) > rules.reach(t.type) for t in towers)]
            if not foes:
                return self.fail("{} towers are near, and too strong to attack", len(towers))
        if not foes and hits and not any(enemy.id in attackers for enemy in view.enemies):
            foes.append(unseen(hits[-1]))
            # An attacker that is named in mid-fight and cannot be seen has just died.
            unknown = hits[-1].attacker is None or self.state.alarm_until <= view.now
            self.alarm.hidden = unknown and not all(
                view.in_sight(search_ring(rules, view, hits[-1]))
            )
        self.alarm.foes = foes
        return (
            self.succeed("{} near the base", len(foes)) if foes else self.fail("no enemy is near")
        )

    def _intruders(self, attackers: set[int | None]) -> list[Entity]:
        view, rules, types = self.view, self.rules, self.rules.types
        radius = rules.near if self.radius is None else self.radius
        extent = (distance(b, view.base) + types[b.type].size for b in view.buildings)
        reach = max(radius, rules.longest_range) + max(extent, default=0)
        close = {enemy.id for enemy in within(view.enemies, reach, view.base)}
        return [
            enemy
            for enemy in view.enemies
            if (types[enemy.type].dps or enemy.type not in rules.buildings)
            and (
                enemy.id in attackers
                or (enemy.id in close and view.at_home(enemy, max(radius, rules.reach(enemy.type))))
            )
        ]


class RoadBlocked(_Sortie):
    """Passes when enemies that it can beat keep the gatherers from the only nodes of an item."""

    danger = DANGER.read()

    def act(self) -> bool:
        if not (place := self.state.roadblock):
            return self.fail("the gatherers' roads are open")
        threats = within(self.danger.threats, self.rules.near, place)
        foes = [enemy for threat in threats for enemy in threat.enemies]
        if not (foes and self._can_beat(foes)):
            return self.fail("it is too weak to clear the road at {:.0f}, {:.0f}", *place)
        self.alarm.foes = [Entity(e.id, e.type, e.faction, e.x, e.z, e.health) for e in foes]
        return self.succeed("{} block the gatherers' road at {:.0f}, {:.0f}", len(foes), *place)
