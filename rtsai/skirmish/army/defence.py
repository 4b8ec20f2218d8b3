"""Answering an attack on the base: the gate that calls up defenders, and their tree."""

from collections.abc import Callable
from math import inf

from rtsai.core.geometry import Spot, distance, nearest, nearest_first, within
from rtsai.skirmish.army.alarms import (
    BEARINGS,
    UNSEEN,
    search_ring,
    unseen,
)
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import ALARM, EVENTS, ORDERS, ROSTER, RULES, SQUADS, STATE, VIEW, Alarm
from rtsai.skirmish.leaves import Clock, PlanLeaf
from rtsai.skirmish.plan.parts import Guard
from rtsai.skirmish.squad_state import Priority, SquadKind
from rtsai.skirmish.view.sight import View

ASK_SECONDS = 3
"""The least time between two questions to the hooks."""
MANY_FOES = 24
"""Among more intruders than this, a defender is sent at one of the nearest."""
_ASKED = "defence"


class StandDown(PlanLeaf):
    """Ends the defence once the base is quiet, and frees the militia that has nobody to fight."""

    rules = RULES.read()
    view = VIEW.read()
    state = STATE.read()
    squads = SQUADS.write()
    alarm = ALARM.write()

    def __init__(self, guard: Guard | None) -> None:
        super().__init__()
        self.reach = guard.militia if guard else 0
        self.linger = guard.linger if guard else 0

    def act(self) -> bool:
        view, squads, reach = self.view, self.squads, self.reach
        self.alarm = Alarm([], [])
        quiet = view.now >= self.state.alarm_until - self.linger + ASK_SECONDS
        done = [
            unit.id
            for squad in squads.of_kind("militia")
            for unit in squads.members(squad)
            if quiet
            or not (
                within(view.enemies, reach, unit) and view.at_home(unit, self.rules.near + reach)
            )
        ]
        if view.now >= self.state.alarm_until:
            done += (id for squad in squads.of_kind("defence") for id in squad.units)
        if not done:
            return self.fail("no defender has finished")
        squads.release(done)
        return self.succeed("{} are free again", len(done))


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
        attacker = next((enemy for enemy in self.view.enemies if enemy.id == hit.attacker), None)
        fresh, posted = (
            [unit for unit in units if not attacker or self.rules.can_hit(unit.type, attacker.type)]
            for units in (roster.defenders(), self._posted("defence"))
        )
        units = fresh + [unit for unit in posted if unit.order != "attack"]
        if not units:
            return self.fail("no soldier is free that can hit it")
        if not self._ask(len(units), hit.attacker, hit.target, hit):
            return self.fail("a hook has cancelled it")
        self._call_up("defence", fresh)
        self.alarm = Alarm([attacker or unseen(hit)], units)
        self._announce(len(units), hit.attacker, hit)
        return self.succeed("{} sent at {}", len(units), attacker.type if attacker else "the place")


class MeetInProportion(_Response):
    """Calls up the nearest who can hit the intruders, until they are strong enough."""

    UNEMPLOYED: tuple[str, ...] = ("idle",)
    """The orders of a defender that needs a new one at once."""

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
        units = recruits + [unit for unit in posted if review or unit.order in self.UNEMPLOYED]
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
        self.alarm.foes, self.alarm.called = foes, units
        if recruits and review:
            self._announce(len(posted) + len(recruits), attacker, first)
        return self.succeed("{} defend against {}", len(posted) + len(recruits), len(foes))

    def _recruit(self, foes: list[Entity], posted: list[Entity]) -> list[Entity]:
        """Free soldiers first; then, while the base is outmatched, waves and workers."""
        rules, roster, guard = self.rules, self.roster, self.guard
        threat = max(rules.strength(foes), 1e-9)
        strength = rules.strength(posted)
        reserves, ratio = [(roster.defenders(), inf)], guard.ratio
        if guard.militia:
            reserves.append((roster.free(roster.workers), guard.militia))
        reserves.append((self._recallable(), inf))
        recruits: list[Entity] = []
        if self.alarm.hidden and roster.soldiers:
            armed = (unit for unit in roster.free_soldiers() if unit.type in rules.fighters)
            return nearest_first(armed, foes[0])[: max(BEARINGS - len(posted), 0)]
        foe_for = nearest_foes(foes, rules, self.view)
        for tier, (units, reach) in enumerate(reserves):
            if strength >= threat * (min(ratio, 1) if tier else ratio):
                break
            distances = [(distance(u, foe), u) for u in units if (foe := foe_for(u))]
            for away, unit in sorted(distances, key=lambda pair: pair[0]):
                if strength < ratio * threat and away <= reach:
                    recruits.append(unit)
                    strength += rules.strength([unit])
        return recruits

    def _recallable(self) -> list[Entity]:
        waves = self.squads.of_kind("wave", "active") if self.guard.recall else []
        return self.squads.held_by(self.roster.soldiers + self.roster.workers, waves)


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


class SearchAround(SquadLeaf):
    """Fans the defenders out from the victim of a hidden attacker, as far as a weapon reaches."""

    alarm = ALARM.read()

    def act(self) -> bool:
        view, rules, called = self.view, self.rules, set(ids(self.alarm.called))
        if not (self.alarm.hidden and called):
            return self.fail("no attacker is hidden")
        [hit] = self.alarm.foes
        ring = search_ring(rules, view, hit)
        first, members = ring.index(nearest(ring, view.enemy_start or hit) or ring[0]), self.members
        for index, unit in enumerate(members):
            if unit.id in called:
                # Too few to look everywhere at once go round the ring.
                lap = int(
                    view.now
                    * rules.types[unit.type].speed
                    / (1.5 * distance(ring[0], ring[1]) + rules.catalogue.cell)
                )
                bearing = first + index * BEARINGS // len(members) + lap * (len(members) < BEARINGS)
                self.orders.attack_move([unit], ring[bearing % BEARINGS])
        return self.succeed("{} look for what hits {:.0f}, {:.0f}", len(members), hit.x, hit.z)


class Engage(SquadLeaf):
    """Sends each defender that has been called at the nearest intruder that it can hit."""

    alarm = ALARM.read()

    def act(self) -> bool:
        foes, groups = self.alarm.foes, dict[int, list[Entity]]()
        foe_for = nearest_foes(foes, self.rules, self.view)
        for unit in self.squads.held_by(self.alarm.called, [self.squad]):
            if foe := foe_for(unit):
                groups.setdefault(foe.id, []).append(unit)
        if not groups:
            return self.fail("they all have their orders" if foes else "no intruder is near")
        by_id = {foe.id: foe for foe in foes}
        for id, group in groups.items():
            self.orders.attack_move(group, by_id[id])
        return self.succeed("{} sent at {} intruders", sum(map(len, groups.values())), len(groups))


def nearest_foes(foes: list[Entity], rules: Rules, view: View) -> Callable[[Entity], Entity | None]:
    """Finds the nearest foe that a unit can reach and hit. Those close together count as one."""
    square = rules.catalogue.cell * max(len(foes) // 8, 1) ** 0.5 * (1 + (len(foes) > MANY_FOES))
    some = list({(f.type, f.x // square, f.z // square): f for f in reversed(foes)}.values())
    prey: dict[str, list[Entity]] = {}
    found: dict[tuple[str, float, float], Entity | None] = {}

    def foe_for(unit: Entity) -> Entity | None:
        key = unit.type, unit.x // square, unit.z // square
        if key not in found:
            if unit.type not in prey:
                prey[unit.type] = [foe for foe in some if rules.damage(unit.type, foe.type)]
            able = prey[unit.type]
            if view.chart:
                able = [f for f in able if view.can_reach(unit, f, rules.span(unit.type, f.type))]
            found[key] = nearest(able, unit)
        return found[key]

    return foe_for
