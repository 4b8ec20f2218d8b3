"""What single units do in a fight: whom they hit, when they step back, and when they wait.

A tactic diverts a unit from its attack-move, and `Resume` sends it on afterwards. In between, the
rest of the tree sees the attack-move, so squads need to know nothing of tactics.
"""

from collections.abc import Collection, Iterator
from math import hypot, inf

from rtsai.core.geometry import Point, distance, nearest, point
from rtsai.core.nodes import Each
from rtsai.skirmish.army.battle import Battle, Contact, Prey, away_from, facing
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import BATTLE, ORDERS, RULES, STATE, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Tactic
from rtsai.skirmish.state import March

BADLY_HURT = 0.4
"""The health below which a unit is pulled back."""
STEP_SECONDS = 0.5
"""The longest walk that is worth making to get into range, or out of it."""
KITE_SECONDS = 1
"""A unit runs from a chaser that is this close to reaching it."""
BLOW_SECONDS = 0.5
"""The catalogue has no rate of fire, so one blow is taken to be this much of a unit's damage."""
LOYALTY = 1.3
"""How much better a target must be to replace the one that a unit has."""
FIRST_AIMED, AIMED_ONE_IN = 30, 6
"""One update aims this many units, and one more for each so many that are in the fight."""
BURST_SECONDS = 5
"""Under a cap on orders, those that are not given can be saved up for this long."""


class Tactics(Each):
    def __init__(self, chosen: Collection[Tactic], reflex: float | None, cap: int | None) -> None:
        super().__init__("Tactics", _steps(chosen, reflex, cap))


def _steps(chosen: Collection[Tactic], reflex: float | None, cap: int | None) -> Iterator[PlanLeaf]:
    yield FindContacts(reflex)
    if cap:
        yield AllowOrders(cap)
    for name, node in _NODES.items():
        if name in chosen:
            yield node()
    if "focus" in chosen or "threat" in chosen:
        yield Aim()
    if "together" in chosen:
        yield KeepTogether()
    yield Resume()
    if cap:
        yield CountOrders(cap)


class _Tactic(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    battle = BATTLE.write()
    orders = ORDERS.write()

    def _step_back(self, contact: Contact, foes: list[Entity], length: float) -> bool:
        unit = contact.unit
        if not (place := away_from(foes, unit, length)):
            place = away_from([self.view.enemy_start or unit], unit, length)
        if place is None or distance(place := self.view.on_map(*place), unit) < length / 2:
            return False
        self.battle.settled.add(unit.id)
        return self._divert([unit], place)

    def _divert(self, units: list[Entity], to: Point | int) -> bool:
        if allowed := self.orders.given < self.battle.most_orders:
            self.orders.divert(units, to)
        return allowed


class FindContacts(_Tactic):
    """Finds the armed units that are idle or on an attack-move, and have an enemy near."""

    def __init__(self, reflex: float | None) -> None:
        super().__init__(f"every {reflex:g} s in a fight" if reflex else "")
        self.reflex = reflex

    def act(self) -> bool:
        rules, view, state, types = self.rules, self.view, self.state, self.rules.types
        self.battle = battle = Battle(rules)
        earlier, units = state.marches, self._available()
        state.marches = {
            unit.id: march
            for unit in units
            if (march := earlier.get(unit.id)) and (march.diverted or not self._stands(unit))
        }
        enemies = [e for e in view.enemies if types[e.type].dps or e.type not in rules.buildings]
        for unit, friends, foes in facing(units, enemies, rules.near):
            march = state.marches.setdefault(unit.id, March(unit.x, unit.z, idle=True))
            wound = max(earlier.get(unit.id, march).health - unit.health, 0)
            march.health = unit.health
            really = view.diverted.get(unit.id, unit)
            battle.contacts.append(Contact(really, march, friends, foes, wound))
        if not battle.contacts:
            return self.fail("no unit is near an enemy")
        state.next_reflex = self.reflex and view.now + self.reflex
        return self.succeed("{} are near an enemy", len(battle.contacts))

    def _stands(self, unit: Entity) -> bool:
        return unit.order == "idle" and unit.id not in self.orders.taken

    def _available(self) -> list[Entity]:
        """A game's own node keeps full control of the units that it has claimed."""
        state, fighters = self.state, self.rules.fighters
        claimed = {id for s in state.squads if s.kind in ("claim", "transport") for id in s.units}
        return [
            unit
            for unit in self.view.units
            if (unit.id in state.marches or (unit.type in fighters and self._stands(unit)))
            and unit.id not in claimed
            and unit.aboard is None
        ]


class AllowOrders(_Tactic):
    """Works out how many orders the cap leaves."""

    def __init__(self, cap: int) -> None:
        super().__init__(f"{cap} a minute")
        self.each = 60 / cap

    def act(self) -> bool:
        state, now = self.state, self.view.now
        state.orders_paid_until = max(state.orders_paid_until, now - BURST_SECONDS - self.each)
        self.battle.most_orders = (now - state.orders_paid_until) // self.each
        left = self.battle.most_orders - self.orders.given
        return self.succeed("{:g} are left", left) if left > 0 else self.fail("none is left")


class CountOrders(AllowOrders):
    def act(self) -> bool:
        self.state.orders_paid_until += self.orders.given * self.each
        return self.succeed("{} given", self.orders.given)


class PullBack(_Tactic):
    """Steps a badly hurt unit out of reach, so that its attackers turn to a fresher one."""

    def act(self) -> bool:
        hurt = (c for c in self.battle.open() if c.wound and c.unit.health <= BADLY_HURT)
        pulled = sum(map(self._pull_back, hurt))
        return self.succeed("{} step back", pulled) if pulled else self.fail("none needs to")

    def _pull_back(self, contact: Contact) -> bool:
        rules, unit, gap = self.rules, contact.unit, self.battle.gap
        foes = [f for f in contact.foes if rules.damage(f.type, unit.type) and gap(f, unit) <= 0]
        if not foes or all(friend.health <= unit.health for friend in contact.friends):
            return False
        depth = -min(gap(foe, unit) for foe in foes)
        if depth >= rules.types[unit.type].speed * STEP_SECONDS:
            return False
        return self._step_back(contact, foes, depth + rules.catalogue.cell)


class Kite(_Tactic):
    """Keeps a unit out of the reach of enemies that it outranges and outruns."""

    def act(self) -> bool:
        battle, rules, kited = self.battle, self.rules, 0
        types, outrun = rules.types, {id: self._outrun_by(id) for id in battle.own_types()}
        for contact in battle.open():
            unit = contact.unit
            slow = outrun[unit.type]
            chasers = [
                foe
                for foe in (contact.foes if slow else ())
                if foe.type in slow
                and battle.gap(foe, unit) <= types[foe.type].speed * KITE_SECONDS
            ]
            if chasers:
                kited += self._step_back(contact, chasers, types[unit.type].range / 2)
        return self.succeed("{} keep their distance", kited) if kited else self.fail("none can")

    def _outrun_by(self, id: str) -> set[str]:
        rules, kind = self.rules, self.rules.types[id]
        slower = (other for other in rules.catalogue.types if other.speed < kind.speed)
        return {o.id for o in slower if o.range < kind.range / 2 and rules.damage(o.id, id)}


class WeighThreats(_Tactic):
    """Has units prefer the enemies that do the most damage to those in the fight."""

    def act(self) -> bool:
        battle, damage = self.battle, self.rules.damage
        if not battle.contacts:
            return self.fail("there is no fight")
        ours, theirs = battle.own_types(), sorted({enemy.type for enemy in self.view.enemies})
        harm = {foe: sum(n * damage(foe, id) for id, n in ours.items()) for foe in theirs}
        most = max(harm.values()) or 1
        battle.threats = {foe: max(each / most, 0.05) for foe, each in harm.items()}
        return self.succeed("{} is the greatest threat", max(harm, key=harm.__getitem__))


class FocusFire(_Tactic):
    """Has units prefer the enemies that are nearest to death, and send no more than it takes."""

    def act(self) -> bool:
        self.battle.focuses = True
        return self.succeed("the weakest go first")


class Aim(_Tactic):
    """Gives each unit the target in reach whose death removes the most threat the soonest."""

    def act(self) -> bool:
        battle = self.battle
        coming: dict[int, float] = {}
        groups: dict[int, list[Entity]] = {}
        # Those with no target go first. The rest keep theirs until their turn comes.
        alive = {enemy.id for enemy in self.view.enemies}
        contacts = battle.open()
        most = FIRST_AIMED + len(contacts) // AIMED_ONE_IN
        if len(contacts) > most:
            contacts.sort(key=lambda c: (c.unit.target in alive, self._turn(c.unit)))
        for contact in contacts[most:]:
            if contact.march.diverted and contact.unit.target in alive:
                battle.settled.add(contact.unit.id)
        for contact in contacts[:most]:
            unit = contact.unit
            if prey := self._best(unit, battle.prey_of(contact), coming):
                battle.settled.add(unit.id)
                coming[prey.id] = coming.get(prey.id, 0) + prey.dps * BLOW_SECONDS
                if (unit.order, unit.target) != ("attack", prey.id) or not contact.march.diverted:
                    groups.setdefault(prey.id, []).append(unit)
        turned = sum(len(units) for id, units in groups.items() if self._divert(units, id))
        if not coming:
            return self.fail("no target is in reach")
        return self.succeed("{} targets, and {} units turn to a new one", len(coming), turned)

    def _turn(self, unit: Entity) -> int:
        """A place in the queue that changes from one update to the next."""
        return (unit.id + round(self.view.now * 4)) * 7919 % 101

    def _best(self, unit: Entity, choice: list[Prey], coming: dict[int, float]) -> Prey | None:
        """Walking past one enemy to get at another costs more than it gains."""
        rules, x, z = self.rules, unit.x, unit.z
        gaps = [hypot(x - prey.x, z - prey.z) - prey.span for prey in choice]
        least = max(min(gaps, default=inf), 0)
        if least > rules.types[unit.type].speed * STEP_SECONDS:
            return None
        best, most, reach = None, 0.0, least + rules.catalogue.cell / 2
        for gap, prey in zip(gaps, choice, strict=True):
            if gap <= reach:
                worth = prey.worth * LOYALTY if prey.id == unit.target else prey.worth
                if worth > most and coming.get(prey.id, 0) >= prey.enough:
                    worth /= 100
                if worth > most:
                    best, most = prey, worth
        return best


class KeepTogether(_Tactic):
    """Holds back the quick units of a squad that have run ahead of its slowest."""

    def act(self) -> bool:
        rules, view, marches, held = self.rules, self.view, self.state.marches, 0
        fighting = {contact.unit.id for contact in self.battle.contacts}
        for squad in self.state.squads:
            if squad.phase != "active" or squad.goal is None or fighting.intersection(squad.units):
                continue
            units = [view.by_id[id] for id in squad.units if id in marches and id in view.by_id]
            slowest = min((rules.types[unit.type].speed for unit in units), default=inf)
            slow = [unit for unit in units if rules.types[unit.type].speed == slowest]
            if len(slow) == len(units) or not (pace := nearest(slow, squad.goal)):
                continue
            left = distance(pace, squad.goal) - rules.near / 4
            for unit in units:
                if rules.types[unit.type].speed > slowest and distance(unit, squad.goal) < left:
                    self.battle.settled.add(unit.id)
                    held += 1
                    if not marches[unit.id].diverted:
                        self._divert([unit], point(unit))
        return self.succeed("{} wait for the rest", held) if held else self.fail("none is ahead")


class Resume(_Tactic):
    """Sends on the units that a tactic has finished with."""

    def act(self) -> bool:
        view, groups = self.view, dict[Point, list[Entity]]()
        for id, march in self.state.marches.items():
            if march.diverted and id not in self.battle.settled:
                groups.setdefault(point(march), []).append(view.by_id[id])
        for place, units in groups.items():
            self.orders.resume(units, place)
        sent = sum(map(len, groups.values()))
        return self.succeed("{} go on", sent) if sent else self.fail("none has been diverted")


_NODES: dict[Tactic, type[_Tactic]] = {
    "pullBack": PullBack,
    "kite": Kite,
    "threat": WeighThreats,
    "focus": FocusFire,
}
