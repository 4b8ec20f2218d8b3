"""Answering an attack on the base: the gate that calls up defenders, and their tree."""

from math import inf

from rtsai.core.geometry import Spot, distance, nearest, nearest_first, within
from rtsai.core.nodes import Sequence
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit
from rtsai.skirmish.keys import ALARM, EVENTS, ORDERS, ROSTER, RULES, SQUADS, STATE, VIEW, Alarm
from rtsai.skirmish.leaves import Clock, PlanLeaf
from rtsai.skirmish.plan.parts import Guard
from rtsai.skirmish.state import Priority, SquadKind

QUIET_SECONDS = 5
"""How long after the last hit the defenders count as idle again."""
ASK_SECONDS = 3
"""The least time between two questions to the hooks."""
UNSEEN = -1
"""The id of an intruder that is known only by its blows."""
_ASKED = "defence"


class DefendReaction(Sequence):
    """`think` is the time between two thinks, for which an alarm has to last."""

    def __init__(self, defend: bool, guard: Guard | None, think: float) -> None:
        steps: list[PlanLeaf]
        if not defend:
            steps = [Ignore("defend is off")]
        elif guard:
            steps = [IntrudersNear(guard.radius), MeetInProportion(guard, think)]
        else:
            steps = [BaseHit(), SendDefenders()]
        super().__init__("DefendReaction", steps)


class StandDown(PlanLeaf):
    """Ends the defence once the base is quiet, and frees the militia with no enemy in `reach`."""

    rules = RULES.read()
    view = VIEW.read()
    state = STATE.read()
    squads = SQUADS.write()
    alarm = ALARM.write()

    def __init__(self, reach: float) -> None:
        super().__init__()
        self.reach = reach

    def act(self) -> bool:
        view, squads, reach = self.view, self.squads, self.reach
        self.alarm = Alarm([], [])
        done = [
            unit.id
            for squad in squads.of_kind("militia")
            for unit in squads.members(squad)
            if not (
                within(view.enemies, reach, unit) and view.at_home(unit, self.rules.near + reach)
            )
        ]
        if view.now >= self.state.alarm_until:
            done += (id for squad in squads.of_kind("defence") for id in squad.units)
        if not done:
            return self.fail("no defender has finished")
        squads.release(done)
        return self.succeed("{} are free again", len(done))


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


class _Response(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.write()
    squads = SQUADS.write()
    alarm = ALARM.write()
    events = EVENTS.write()

    def _posted(self, kind: SquadKind) -> list[Entity]:
        return self.squads.held_by(self.view.units, self.squads.of_kind(kind))

    def _call_up(self, kind: SquadKind, units: list[Entity]) -> None:
        if squad := self.squads.first(kind):
            self.squads.claim(squad, ids(units))
        elif units:
            self.squads.form(kind, kind.capitalize(), Priority.DEFENCE, ids(units))

    def _ask(self, size: int, attacker: int | None, target: int | None, place: Spot) -> bool:
        state, details = self.state, {"attacker": attacker, "x": place.x, "z": place.z}
        state.pauses[_ASKED] = self.view.now + ASK_SECONDS
        answer = self.events.ask("ai.defend", target=target, size=size, **details)
        state.defence_vetoed = answer is None
        return answer is not None

    def _announce(self, size: int, attacker: int | None, place: Spot) -> None:
        self.events.tell("rts.ai.defend", size=size, attacker=attacker, x=place.x, z=place.z)


class SendDefenders(_Response):
    """Calls up the idle soldiers against the attacker, or to the victim."""

    orders = ORDERS.write()

    def act(self) -> bool:
        state, roster = self.state, self.roster
        if _ASKED in state.pauses:
            if not state.defence_vetoed:
                # They are about to be called, so no wave may take them first.
                self.orders.taken.update(unit.id for unit in roster.free_soldiers())
            return self.fail("it answers once in {} s at most", ASK_SECONDS)
        hit = state.hits[-1]
        state.hits.clear()
        fresh = roster.free_soldiers()
        units = fresh + [unit for unit in self._posted("defence") if unit.order != "attack"]
        if not units:
            return self.fail("no soldier is free")
        if not self._ask(len(units), hit.attacker, hit.target, hit):
            return self.fail("a hook has cancelled it")
        attacker = next((enemy for enemy in self.view.enemies if enemy.id == hit.attacker), None)
        self._call_up("defence", fresh)
        self.alarm = Alarm([attacker or _unseen(hit)], units)
        self._announce(len(units), hit.attacker, hit)
        return self.succeed("{} sent at {}", len(units), attacker.type if attacker else "the place")


class IntrudersNear(_Watch):
    """Passes when enemy units are near a building, or hit one from farther off or unseen."""

    alarm = ALARM.write()

    def __init__(self, radius: float | None) -> None:
        super().__init__()
        self.radius = radius

    def act(self) -> bool:
        view, rules, state = self.view, self.rules, self.state
        radius = rules.near if self.radius is None else self.radius
        hits, state.hits = self._keep_hits_on_the_base(), []
        attackers = {hit.attacker for hit in hits}
        reach = radius + max(
            (distance(b, view.base) + rules.types[b.type].size for b in view.buildings), default=0
        )
        self.alarm.foes = intruders = [
            enemy
            for enemy in view.enemies
            if enemy.type not in rules.buildings
            and (
                enemy.id in attackers
                or (distance(enemy, view.base) <= reach and view.at_home(enemy, radius))
            )
        ]
        if not intruders and hits and not any(enemy.id in attackers for enemy in view.enemies):
            intruders.append(_unseen(hits[-1]))
        if not intruders:
            return self.fail("no enemy is near")
        return self.succeed("{} near the base", len(intruders))


class MeetInProportion(_Response):
    """Calls up the nearest who can hit the intruders, until they are strong enough."""

    def __init__(self, guard: Guard, think: float) -> None:
        super().__init__(f"{guard.ratio:g} to 1")
        self.guard, self.linger = guard, max(guard.linger, think)

    def act(self) -> bool:
        state, view, rules = self.state, self.view, self.rules
        types = {unit.type for unit in view.units if rules.types[unit.type].dps}
        foes = [e for e in self.alarm.foes if any(rules.can_hit(type, e.type) for type in types)]
        if not foes:
            return self.fail("none of its units can hit them")
        state.alarm_until = view.now + self.linger
        posted = self._posted("defence") + self._posted("militia")
        recruits = self._recruit(foes, posted)
        review = _ASKED not in state.pauses
        units = recruits + [unit for unit in posted if review or unit.order == "idle"]
        if not units:
            return self.fail("{} defend, and no more are needed or free", len(posted))
        first = nearest_first(foes, view.base)[0]
        attacker = None if first.id == UNSEEN else first.id
        if review:
            self._ask(len(posted) + len(recruits), attacker, None, first)
        if state.defence_vetoed:
            return self.fail("a hook has cancelled it")
        workers = set(ids(self.roster.workers))
        self._call_up("defence", [unit for unit in recruits if unit.id not in workers])
        self._call_up("militia", [unit for unit in recruits if unit.id in workers])
        self.alarm = Alarm(foes, units)
        if recruits and review:
            self._announce(len(posted) + len(recruits), attacker, first)
        return self.succeed("{} defend against {}", len(posted) + len(recruits), len(foes))

    def _recruit(self, foes: list[Entity], posted: list[Entity]) -> list[Entity]:
        """Free soldiers first; then, while the base is outmatched, waves and workers."""
        rules, roster, guard = self.rules, self.roster, self.guard
        threat = max(rules.strength(foes), 1e-9)
        strength = rules.strength(posted)
        reserves, ratio = [(roster.free_soldiers(), inf)], guard.ratio
        if guard.militia:
            reserves.append((roster.free(roster.workers), guard.militia))
        if guard.recall:
            waves = self.squads.of_kind("wave", "active")
            reserves.append((self.squads.held_by(roster.soldiers + roster.workers, waves), inf))
        recruits: list[Entity] = []
        for tier, (units, reach) in enumerate(reserves):
            if strength >= threat * (min(ratio, 1) if tier else ratio):
                break
            distances = [(distance(u, foe), u) for u in units if (foe := _foe_for(u, foes, rules))]
            for away, unit in sorted(distances, key=lambda pair: pair[0]):
                if strength < ratio * threat and away <= reach:
                    recruits.append(unit)
                    strength += rules.strength([unit])
        return recruits


class AnswerHit(SquadLeaf):
    """Turns the defenders that have been called on the attacker, or sends them to the victim."""

    alarm = ALARM.read()

    def act(self) -> bool:
        if not (units := self.alarm.called):
            return self.fail("it stays until {}", Clock(self.state.alarm_until))
        [foe] = self.alarm.foes
        if foe.id == UNSEEN:
            self.orders.attack_move(units, foe)
        else:
            self.orders.attack(units, foe.id)
        return self.succeed("{} sent at {}", len(units), foe.type or "the place")


class Engage(SquadLeaf):
    """Sends each defender that has been called at the nearest intruder that it can hit."""

    alarm = ALARM.read()

    def act(self) -> bool:
        foes, groups = self.alarm.foes, dict[int, list[Entity]]()
        for unit in self.squads.held_by(self.alarm.called, [self.squad]):
            if foe := _foe_for(unit, foes, self.rules):
                groups.setdefault(foe.id, []).append(unit)
        if not groups:
            return self.fail("they all have their orders" if foes else "no intruder is near")
        by_id = {foe.id: foe for foe in foes}
        for id, group in groups.items():
            self.orders.attack_move(group, by_id[id])
        return self.succeed("{} sent at {} intruders", sum(map(len, groups.values())), len(groups))


def _unseen(hit: Hit) -> Entity:
    return Entity(UNSEEN, "", "", hit.x, hit.z)


def _foe_for(unit: Entity, foes: list[Entity], rules: Rules) -> Entity | None:
    if not rules.types[unit.type].dps:
        return None
    return nearest((foe for foe in foes if rules.can_hit(unit.type, foe.type)), unit)
