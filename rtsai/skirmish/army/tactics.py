"""What single units do in a fight: whom they hit, when they step back, and when they wait.

A tactic holds a unit that is idle or on an attack-move. Once none does, the unit is sent on.
"""

from math import hypot, inf
from typing import Literal

from attrs import Factory, define, frozen

from rtsai.core.geometry import Point, distance, nearest, point
from rtsai.core.settings import setting
from rtsai.skirmish.army.battle import BATTLE, Battle, Contact, Prey, away_from, facing
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import SKILL, Subtree
from rtsai.skirmish.settings import counted
from rtsai.skirmish.view.grid import Grid

Tactic = Literal["focus", "threat", "kite", "pullBack", "together"]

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


@frozen(slots=False)
class Pace:
    reflex: float | None = setting(
        "Seconds between two decisions of the tactics while a unit is near an enemy.",
        default=None,
        minimum=0.05,
        maximum=30,
    )
    orders_a_minute: int | None = counted(
        "Tactics give an order only while all of the plan's orders stay under this rate.",
        1,
        default=None,
    )


@frozen(slots=False)
class Aiming:
    focus: bool = setting(
        "Whether units hit the enemy nearest to death, with no more than it takes.", default=True
    )
    threat: bool = setting("Whether they prefer the enemies that do the most damage.", default=True)


class Tactics(Subtree):
    """Leads single units in a fight. Place it after the squads."""

    @frozen(slots=False)
    class Settings(Pace, Aiming):
        kite: bool = setting("Whether units keep away from those they outrange.", default=True)
        pull_back: bool = setting("Whether badly hurt units step out of reach.", default=True)
        together: bool = setting("Whether a squad's quick units wait for the rest.", default=True)


@define
class Skirmishing:
    health: dict[int, float] = Factory(dict)
    """Of each unit that was near an enemy at the last look."""
    paid_until: float = 0.0
    """Under a cap on orders, the time by which those that have been counted are within it."""
    counted: int | None = None


class _Tactic(Commander):
    battle = BATTLE.write()

    def _step_back(self, contact: Contact, foes: list[Entity], length: float) -> bool:
        unit = contact.unit
        if not (place := away_from(foes, unit, length)):
            place = away_from([self.view.enemy_start or unit], unit, length)
        if place is None or distance(place := self.view.on_map(*place), unit) < length / 2:
            return False
        self._settle([unit])
        return self._divert([unit], place)

    def _settle(self, units: list[Entity]) -> None:
        """Decide for some units. Those that a tactic holds already stay held."""
        self.battle.settled.update(ids(units))
        self.orders.hold([unit for unit in units if unit.id in self.orders.held], "tactics")

    def _divert(self, units: list[Entity], to: Point | int) -> bool:
        """Turn them aside with a move, or with an attack on the enemy of that id."""
        if allowed := self.orders.standing.given < self.battle.most_orders:
            method, values = ("attack", [to]) if isinstance(to, int) else ("move", [*to])
            self.orders.tell(method, ids(units), *values)
            self.orders.hold(units, "tactics")
        return allowed


class FindContacts(_Tactic):
    """Finds the armed units that are idle or on an attack-move, and have an enemy near."""

    battle = BATTLE.give()
    skill = SKILL.read()
    Settings = Pace
    settings: Pace

    def act(self) -> bool:
        rules, view, types, memory = (
            self.rules,
            self.view,
            self.rules.types,
            self.state.record(Skirmishing),
        )
        self.battle = battle = Battle(rules)
        self._allow_orders(memory)
        harmless = {id for id in rules.buildings if not types[id].dps}
        enemies = Grid([e for e in view.enemies if e.type not in harmless], rules.near / 3)
        before, memory.health = memory.health, {}
        for friends, foes in facing(self._available() if view.enemies else (), enemies, rules.near):
            memory.health |= {unit.id: unit.health for unit in friends}
            battle.contacts += [
                Contact(unit, friends, foes, before.get(unit.id, 0) - unit.health)
                for unit in friends
            ]
        if not battle.contacts:
            return self.fail("no unit is near an enemy")
        if reflex := self.settings.reflex:
            self.state.reflex = view.now + reflex, self.blueprint.task
        return self.succeed("{} are near an enemy", len(battle.contacts))

    def _allow_orders(self, memory: Skirmishing) -> None:
        given, now, cap = self.orders.standing.given, self.view.now, self.settings.orders_a_minute
        new, memory.counted = given - (given if memory.counted is None else memory.counted), given
        if cap:
            each = 60 / cap
            memory.paid_until = max(memory.paid_until + new * each, now - BURST_SECONDS - each)
            self.battle.most_orders = given + (now - memory.paid_until) // each

    def _available(self) -> list[Entity]:
        """A game's own node keeps full control of the units that it has claimed."""
        orders, fighters, doing = self.orders, self.rules.fighters, self.orders.doing
        others = {
            id for s in self.state.squads if s.kind in ("claim", "transport") for id in s.units
        }
        others.update(id for id, by in orders.held.items() if by != "tactics")
        level = self.skill.level
        marching = {id for id, at in orders.standing.orders.items() if at.order == "attackMove"}
        return [
            unit
            for unit in self.view.units
            if unit.id in marching or (doing[unit.id] == "idle" and unit.type in fighters)
            if unit.id not in others and unit.aboard is None
            if unit.id * 7919 % 101 < 101 * level  # With less skill, it leads only some.
        ]


class PullBack(_Tactic):
    """Steps a badly hurt unit out of reach, so that its attackers turn to a fresher one."""

    def act(self) -> bool:
        hurt = (c for c in self.battle.open() if c.wound > 0 and c.unit.health <= BADLY_HURT)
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


class Aim(_Tactic):
    """Gives each unit the target in reach whose death removes the most threat the soonest."""

    Settings = Aiming
    settings: Aiming

    def act(self) -> bool:
        battle, held = self.battle, self.orders.held
        if not (battle.contacts and (self.settings.focus or self.settings.threat)):
            return self.fail("there is no fight" if not battle.contacts else "it is switched off")
        battle.focuses = self.settings.focus
        battle.threats = self._threats() if self.settings.threat else {}
        # Those with no target go first. The rest keep theirs until their turn comes.
        alive, contacts = self.view.known_by_id, battle.open()
        most = FIRST_AIMED + len(contacts) // AIMED_ONE_IN
        if len(contacts) > most:
            contacts.sort(key=lambda c: (c.unit.target in alive, self._turn(c.unit)))
        settled = [c.unit for c in contacts[most:] if c.unit.id in held and c.unit.target in alive]
        coming: dict[int, float] = {}
        groups: dict[int, list[Entity]] = {}
        for contact in contacts[:most]:
            unit = contact.unit
            if prey := self._best(unit, battle.prey_of(contact), coming):
                settled.append(unit)
                coming[prey.id] = coming.get(prey.id, 0) + prey.dps * BLOW_SECONDS
                if (unit.order, unit.target) != ("attack", prey.id):
                    groups.setdefault(prey.id, []).append(unit)
                else:
                    self.orders.hold([unit], "tactics")
        self._settle(settled)
        turned = sum(len(units) for id, units in groups.items() if self._divert(units, id))
        if not coming:
            return self.fail("no target is in reach")
        return self.succeed("{} targets, and {} units turn to a new one", len(coming), turned)

    def _threats(self) -> dict[str, float]:
        ours, damage = self.battle.own_types(), self.rules.damage
        theirs = {enemy.type for enemy in self.view.enemies}
        harm = {foe: sum(n * damage(foe, id) for id, n in ours.items()) for foe in theirs}
        most = max(harm.values()) or 1
        return {foe: max(each / most, 0.05) for foe, each in harm.items()}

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
        types, orders, waiting = self.rules.types, self.orders, list[Entity]()
        fighting = {contact.unit.id for contact in self.battle.contacts}
        for squad in self.state.squads:
            if squad.phase != "active" or squad.goal is None or fighting.intersection(squad.units):
                continue
            units = [
                unit
                for unit in self.squads.members(squad)
                if orders.doing[unit.id] == "attackMove" and orders.held.get(unit.id) != "transport"
            ]
            slowest = min((types[unit.type].speed for unit in units), default=inf)
            slow = [unit for unit in units if types[unit.type].speed == slowest]
            if len(slow) < len(units) and (pace := nearest(slow, squad.goal)):
                left = distance(pace, squad.goal) - self.rules.near / 4
                quick = (unit for unit in units if types[unit.type].speed > slowest)
                waiting += (unit for unit in quick if distance(unit, squad.goal) < left)
        self._settle(waiting)
        for unit in (unit for unit in waiting if unit.id not in orders.held):
            self._divert([unit], point(unit))
        return (
            self.succeed("{} wait for the rest", len(waiting))
            if waiting
            else self.fail("none is ahead")
        )
