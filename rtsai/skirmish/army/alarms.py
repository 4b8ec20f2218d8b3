"""Guards that raise the alarm: blows, intruders, towers, and enemies on the gatherers' road."""

from collections.abc import Callable, Sequence
from math import sqrt

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, distance, within
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.army.distractions import is_bait
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.economy.gathering import Gathering
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Hit
from rtsai.skirmish.nodes import DANGER, GROUND, ODDS, STATE, VIEW, Variable
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import Enemy, View

QUIET_SECONDS = 5
"""How long after the last hit the defenders count as idle again."""
ASK_SECONDS = 3
"""The least time between two questions to the hooks."""
ASKED = "defence"
UNSEEN = -1
"""The id of an intruder that is known only by its blows."""
MOST_PATHS, LOOK_SECONDS = 3, 10
"""For so few intruders, it asks this often whether they have a way in."""
SORTIE_ODDS = 1.5
"""The odds at which defenders go out to an enemy that does not come to them."""
_SIXTH = sqrt(3) / 2
BEARINGS = ((1, 0), (0.5, _SIXTH), (-0.5, _SIXTH), (-1, 0), (-0.5, -_SIXTH), (0.5, -_SIXTH))
"""The directions in which a hidden attacker is looked for."""


@define
class Alert:
    until: float = 0.0
    seen_at: float = 0.0
    """When an intruder was last seen."""
    militia: float = 0.0
    """How close to an enemy the workers who fight must be."""
    vetoed: bool = False
    """The hooks' last answer."""
    unanswered: Hit | None = None
    raiders: dict[int, float] = Factory(dict)
    """When each enemy soldier that is still known of first came near the base."""


@define
class Alarm:
    """An attack on the base, on its way from the guards to the defenders' tree."""

    foes: list[Entity] = Factory(list)
    """The enemies to fight. One that is known only by its hits has the id `UNSEEN`."""
    hit: Hit | None = None
    """The blow that is being answered, if the alarm is for one."""
    hidden: bool = False
    """Whether fog hides the attacker, so that it must be searched for."""
    foe_for: Callable[[Entity], Entity | None] = lambda unit: None
    """Finds the one that a defender is to go for."""
    recruits: list[Entity] = Factory(list)
    called: list[Entity] = Factory(list)
    """The defenders who need an order in this think."""
    post: Point | None = None
    """Where defenders who are too weak to go out wait for the enemy."""


ALARM = Key[Alarm]("alarm")


def is_penned(state: FactionState, foe: Entity) -> bool:
    """Whether no way leads between it and the base."""
    return f"penned {foe.id}" in state.pauses


def search_ring(rules: Rules, view: View, victim: Spot) -> list[Point]:
    """Places from which all that could hit the victim can be seen."""
    radius = max(rules.longest_range - rules.near / 4, rules.near / 2)
    return [view.on_map(victim.x + radius * x, victim.z + radius * z) for x, z in BEARINGS]


class _Watch(Commander):
    alarm = ALARM.give()
    ground = GROUND.read()

    @property
    def alert(self) -> Alert:
        return self.state.record(Alert)

    def _posted(self) -> list[Entity]:
        return self.squads.members(*self.squads.of_kind("defence"))

    def _could_hide_an_attacker(self, victim: Spot) -> bool:
        return not all(self.view.in_sight(search_ring(self.rules, self.view, victim)))

    def _note_the_penned(self, foes: list[Entity]) -> None:
        pauses, until = self.state.pauses, self.view.now + LOOK_SECONDS
        for foe in foes if len(foes) <= MOST_PATHS else ():
            if self.rules.types[foe.type].moves == "ground" and f"traced {foe.id}" not in pauses:
                pauses[f"traced {foe.id}"] = until
                if self.ground.walk(foe, self.view.base) is None:
                    pauses[f"penned {foe.id}"] = until

    def _hits_on_the_base(self) -> list[Hit]:
        rules, view = self.rules, self.view
        own = (hit for hit in self.state.hits if hit.faction == view.faction.id)
        return [hit for hit in own if hit.type in rules.buildings or view.at_home(hit, rules.near)]


class BaseHit(_Watch):
    """Passes when a building, or a worker near one, has been hit and not yet answered for."""

    offers = (
        Variable(
            "alarm",
            "Whether it is defending its base.",
            lambda board: STATE(board).record(Alert).until > VIEW(board).now,
            bool,
        ),
    )

    def act(self) -> bool:
        self.alarm, alert = Alarm(), self.alert
        if not (hit := next(reversed(self._hits_on_the_base()), alert.unanswered)):
            return self.fail("the base is quiet")
        alert.until, alert.unanswered = hit.at + QUIET_SECONDS, hit
        if ASKED in self.state.pauses:
            if not alert.vetoed:  # They are about to be called, so no wave may take them first.
                self.orders.taken.update(ids(self.roster.free_soldiers()))
            return self.fail("it answers once in {} s at most", ASK_SECONDS)
        alert.unanswered, attacker = None, self.view.known_by_id.get(hit.attacker)
        if attacker and f"foe {attacker.id}" in self.state.pauses:
            return self.fail("its defenders cannot get at the {}", attacker.type)
        self._note_the_penned([attacker] if isinstance(attacker, Entity) else [])
        foe = attacker if isinstance(attacker, Entity) else Entity(UNSEEN, "", "", hit.x, hit.z)
        self.alarm = Alarm([foe], hit, hit.attacker is None and self._have_found_nobody(hit))
        return self.succeed("{} hit at {:.0f}, {:.0f}", hit.type, hit.x, hit.z)

    def _have_found_nobody(self, hit: Hit) -> bool:
        """Whether defenders have got to the victim, and there is ground that they do not see."""
        there = within(self._posted(), self.rules.near / 2, hit)
        return bool(there) and self._could_hide_an_attacker(hit)


@frozen
class Vigil:
    radius: float | None = setting(
        "An enemy this close to a building is an intruder. By default, the catalogue's `near`.",
        default=None,
        minimum=0,
    )
    linger: Seconds = setting(
        "How long the defenders stay at their post afterwards.",
        default=15.0,
        minimum=0,
        maximum=600,
    )


class _Sortie(_Watch):
    odds = ODDS.read()
    Settings = Vigil
    settings: Vigil

    def _can_beat(self, foes: Sequence[Enemy]) -> bool:
        """Counting the soldiers that are at home or defending."""
        return self.odds.in_the_open(self.roster.defenders() + self._posted(), foes) >= SORTIE_ODDS

    def _raise(self, foes: list[Entity], reason: str, *values: object) -> bool:
        rules, now = self.rules, self.view.now
        ours = {type for type in self.view.done if type in rules.units and rules.types[type].dps}
        prey = {t for t in {foe.type for foe in foes} if any(rules.can_hit(id, t) for id in ours)}
        self.alarm.foes = [foe for foe in foes if foe.type in prey]
        if not prey:
            return self.fail("none of its units can hit them")
        think = now - (self.state.last_think or now)
        self.alert.seen_at, self.alert.until = now, now + max(self.settings.linger, think)
        return self.succeed(reason, *values)


class IntrudersNear(_Sortie):
    """Passes when enemies are near a building, or hit one from farther off or unseen.

    A tower is an intruder too. Until it can be beaten, it is left alone with those that it covers.
    """

    def act(self) -> bool:
        view, rules, hits = self.view, self.rules, self._hits_on_the_base()
        self.alarm, attackers = Alarm(), {hit.attacker for hit in hits}
        foes = self._intruders(attackers)
        self._note_the_penned(foes)
        foes = [foe for foe in foes if self._matters(foe, attackers)]
        raiders, known = self.alert.raiders, view.known_by_id
        new = {foe.id: view.now for foe in foes[:MOST_PATHS] if foe.type in rules.fighters}
        self.alert.raiders = new | {id: at for id, at in raiders.items() if id in known}
        towers = [e for e in foes if e.type in rules.buildings and e.progress >= 1]
        if towers and not self._can_beat([e for e in foes if e.progress >= 1]):
            foes = [e for e in foes if all(distance(e, t) > rules.reach(t.type) for t in towers)]
            if not foes:
                return self.fail("{} towers are near, and too strong to attack", len(towers))
        if not foes and hits and not any(enemy.id in attackers for enemy in view.enemies):
            foes.append(Entity(UNSEEN, "", "", hits[-1].x, hits[-1].z))
            # An attacker that is named in mid-fight and cannot be seen has just died.
            unknown = hits[-1].attacker is None or self.alert.until <= view.now
            self.alarm.hidden = unknown and self._could_hide_an_attacker(hits[-1])
        return (
            self._raise(foes, "{} near the base", len(foes))
            if foes
            else self.fail("no enemy is near")
        )

    def _matters(self, foe: Entity, attackers: set[int | None]) -> bool:
        """Bait, and one with no way in, matter only while they hit something."""
        if f"foe {foe.id}" in self.state.pauses:
            return False
        return foe.id in attackers or not (is_bait(self.state, foe) or is_penned(self.state, foe))

    def _intruders(self, attackers: set[int | None]) -> list[Entity]:
        view, rules, types, grid = self.view, self.rules, self.rules.types, self.view.enemy_grid
        radius = rules.near if self.settings.radius is None else self.settings.radius
        reach = {type: max(radius, rules.reach(type)) for type in view.enemy_types}
        found, longest = attackers.copy(), max(reach.values(), default=0)
        for building in view.buildings if reach else ():
            half = types[building.type].size / 2
            for enemy in grid.within(longest + half, building):
                if enemy.id not in found and distance(enemy, building) <= reach[enemy.type] + half:
                    found.add(enemy.id)
        intruders = (enemy for enemy in view.enemies if enemy.id in found)
        return [e for e in intruders if types[e.type].dps or e.type not in rules.buildings]


class RoadBlocked(_Sortie):
    """Passes when enemies that it can beat keep the gatherers from the only nodes of an item."""

    danger = DANGER.read()

    def act(self) -> bool:
        self.alarm = Alarm()
        if not (place := self.state.record(Gathering).roadblock):
            return self.fail("the gatherers' roads are open")
        threats = within(self.danger.threats, self.rules.near, place)
        known = [enemy for threat in threats for enemy in threat.enemies]
        if not (known and self._can_beat(known)):
            return self.fail("it is too weak to clear the road at {:.0f}, {:.0f}", *place)
        foes = [Entity(e.id, e.type, e.faction, e.x, e.z, e.health) for e in known]
        return self._raise(
            foes, "{} block the gatherers' road at {:.0f}, {:.0f}", len(foes), *place
        )
