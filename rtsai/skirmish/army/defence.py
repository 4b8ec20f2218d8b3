"""Answering an attack on the base: with every idle soldier, or in proportion."""

from math import inf

from rtsai.core.geometry import Spot, distance, nearest, nearest_first
from rtsai.core.nodes import Sequence
from rtsai.skirmish.host.services import Entity, Hit
from rtsai.skirmish.keys import EVENTS, INTRUDERS, ORDERS, ROSTER, RULES, STATE, VIEW
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Guard
from rtsai.skirmish.view.memory import PlanLeaf

QUIET_SECONDS = 5
"""How long after the last hit the defenders count as idle again."""
ASK_SECONDS = 3
"""The least time between two questions to the hooks."""
UNSEEN = -1
"""The id of an intruder that is known only by its blows."""
_ASKED = "defence"


class DefendReaction(Sequence):
    def __init__(self, plan: Plan) -> None:
        steps: list[PlanLeaf]
        if not plan.defend:
            steps = [Ignore(plan, "(defend is off)")]
        elif guard := plan.guard:
            steps = [IntrudersNear(plan, guard), MeetInProportion(plan, guard)]
        else:
            steps = [BaseHit(plan), SendDefenders(plan)]
        super().__init__("DefendReaction", steps)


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
    orders = ORDERS.write()
    events = EVENTS.write()

    def _ask(self, size: int, attacker: int | None, target: int | None, place: Spot) -> bool:
        state, details = self.state, {"attacker": attacker, "x": place.x, "z": place.z}
        state.pauses[_ASKED] = self.view.now + ASK_SECONDS
        answer = self.events.ask("ai.defend", target=target, size=size, **details)
        state.defence_vetoed = answer is None
        return answer is not None

    def _announce(self, size: int, attacker: int | None, place: Spot) -> None:
        self.events.tell("rts.ai.defend", size=size, attacker=attacker, x=place.x, z=place.z)


class SendDefenders(_Response):
    """Turns the idle soldiers on the attacker, or sends them to the victim."""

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
        units = fresh + [unit for unit in roster.on_duty("defence") if unit.order != "attack"]
        if not units:
            return self.fail("no soldier is free")
        if not self._ask(len(units), hit.attacker, hit.target, hit):
            return self.fail("a hook has cancelled it")
        attacker = next((enemy for enemy in self.view.enemies if enemy.id == hit.attacker), None)
        if attacker:
            self.orders.attack(units, attacker.id, "defence")
        else:
            self.orders.attack_move(units, hit, "defence")
        self._announce(len(units), hit.attacker, hit)
        return self.succeed("{} sent at {}", len(units), attacker.type if attacker else "the place")


class IntrudersNear(_Watch):
    """Passes when enemy units are near a building, or hit one from farther off or unseen."""

    intruders = INTRUDERS.write()

    def __init__(self, plan: Plan, guard: Guard) -> None:
        super().__init__(plan)
        self.guard = guard

    def act(self) -> bool:
        view, rules, state = self.view, self.rules, self.state
        radius = rules.near if self.guard.radius is None else self.guard.radius
        hits, state.hits = self._keep_hits_on_the_base(), []
        attackers = {hit.attacker for hit in hits}
        reach = radius + max(
            (distance(b, view.base) + rules.types[b.type].size for b in view.buildings), default=0
        )
        self.intruders = intruders = [
            enemy
            for enemy in view.enemies
            if enemy.type not in rules.buildings
            and (
                enemy.id in attackers
                or (distance(enemy, view.base) <= reach and view.at_home(enemy, radius))
            )
        ]
        if not intruders and hits and not any(enemy.id in attackers for enemy in view.enemies):
            intruders.append(Entity(UNSEEN, "", "", hits[-1].x, hits[-1].z))
        if not intruders:
            return self.fail("no enemy is near")
        return self.succeed("{} near the base", len(intruders))


class MeetInProportion(_Response):
    """Calls up the nearest who can hit the intruders, until they are strong enough."""

    intruders = INTRUDERS.read()

    def __init__(self, plan: Plan, guard: Guard) -> None:
        super().__init__(plan, f"({guard.ratio:g} to 1)")
        self.guard = guard

    def act(self) -> bool:
        state, view, rules = self.state, self.view, self.rules
        types = {unit.type for unit in view.units if rules.types[unit.type].dps}
        foes = [e for e in self.intruders if any(rules.can_hit(type, e.type) for type in types)]
        if not foes:
            return self.fail("none of its units can hit them")
        state.alarm_until = view.now + max(self.guard.linger, self.plan.think)
        posted = self.roster.on_duty("defence") + self.roster.on_duty("militia")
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
        self._send(units, foes)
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
            reserves.append((roster.on_duty("wave"), inf))
        recruits: list[Entity] = []
        for tier, (units, reach) in enumerate(reserves):
            if strength >= threat * (min(ratio, 1) if tier else ratio):
                break
            distances = [(distance(u, foe), u) for u in units if (foe := self._foe_for(u, foes))]
            for away, unit in sorted(distances, key=lambda pair: pair[0]):
                if strength < ratio * threat and away <= reach:
                    recruits.append(unit)
                    strength += rules.strength([unit])
        return recruits

    def _foe_for(self, unit: Entity, foes: list[Entity]) -> Entity | None:
        rules = self.rules
        if not rules.types[unit.type].dps:
            return None
        return nearest((foe for foe in foes if rules.can_hit(unit.type, foe.type)), unit)

    def _send(self, units: list[Entity], foes: list[Entity]) -> None:
        workers = {unit.id for unit in self.roster.workers}
        groups: dict[tuple[int, bool], list[Entity]] = {}
        for unit in units:
            if foe := self._foe_for(unit, foes):
                groups.setdefault((foes.index(foe), unit.id in workers), []).append(unit)
        for (index, militia), group in groups.items():
            self.orders.attack_move(group, foes[index], "militia" if militia else "defence")
        self.state.prune_squads()
