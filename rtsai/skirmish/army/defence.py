"""The one way to defend: who is called up against an alarm."""

from collections.abc import Callable, Sequence
from math import sqrt
from operator import attrgetter

from attrs import define, frozen

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Spot, nearest, nearest_first, within
from rtsai.core.lazy import lazy
from rtsai.core.settings import setting
from rtsai.skirmish.army.alarms import (
    ALARM,
    ASK_SECONDS,
    ASKED,
    BEARINGS,
    UNSEEN,
    Alarm,
    Alert,
    Vigil,
    is_penned,
)
from rtsai.skirmish.army.battle import away_from
from rtsai.skirmish.army.distractions import is_bait
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import BUILDING, Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import EVENTS, GROUND, ODDS, PLACES, Subtree, Variable
from rtsai.skirmish.state import Priority
from rtsai.skirmish.view.grid import by_square
from rtsai.skirmish.view.ground import Ground

SURE_ODDS = 1.6
"""Workers join a fight until its odds are this good."""
HOLDING, HOLDING_SECONDS, RESOLVE = "holding", 10, 1.25
"""Defenders who have just drawn back go out again only at odds that are this much better."""
MANY_FOES = 24
"""Among more intruders than this, a defender is sent at one of the nearest."""


@frozen
class Guard(Vigil):
    """A defence that matches the threat. It meets enemies as they come near, before any hit."""

    ratio: float = setting(
        "The strength to send, as a multiple of the intruders'.",
        default=2.0,
        minimum=0.1,
        maximum=100,
    )
    militia: float = setting(
        "Workers this close to an intruder fight when the soldiers are too few.",
        default=0.0,
        minimum=0,
    )
    workers_fight: bool = setting(
        "In place of `militia`: whether those within twice the catalogue's `near` do.",
        default=False,
    )
    odds: float | None = setting(
        "The predicted odds at which soldiers go out to intruders. At worse odds they wait among"
        " the workers, and all fight together when the enemy gets there.",
        default=None,
        minimum=0.1,
        maximum=100,
    )
    recall: bool = setting(
        "Whether waves come home when the intruders are stronger than all defenders.", default=False
    )


class DefendReaction(Subtree):
    """In a `muster`: calls up defenders against intruders, as many as are needed."""

    @frozen
    class Settings(Guard):
        watch: bool = setting(
            "Whether it meets intruders on sight. Otherwise all free soldiers answer each hit.",
            default=True,
        )


@define(slots=False)
class Levy:
    """The fight that an alarm would come to, as `CallSoldiers` has weighed it."""

    node: "CallSoldiers"
    alarm: Alarm
    first: Entity
    army: list[Entity]
    """The intruders, and those who are with the first of them."""
    posted: list[Entity]
    able: Callable[[list[Entity]], list[Entity]]
    """Those of some units that can get at an intruder, the nearest first."""
    odds: float = 0.0

    def odds_with(self, units: list[Entity]) -> float:
        ours = self.posted + self.alarm.recruits + units + self.allies
        return self.node.odds.between(ours, self.army)

    @lazy
    def allies(self) -> list[Entity]:
        return self.node.odds.allies_at(self.first)

    def call(self, units: list[Entity], strength: float) -> int:
        """Add the first of these units, until the defenders have that strength."""
        weigh, before = self.node.rules.strength, len(self.alarm.recruits)
        have = weigh(self.posted + self.alarm.recruits)
        for unit in units:
            if have >= strength:
                break
            self.alarm.recruits.append(unit)
            have += weigh([unit])
        return len(self.alarm.recruits) - before

    @lazy
    def threat(self) -> float:
        return max(self.node.rules.strength(self.army), 1e-9)

    @property
    def reach(self) -> float:
        """How close to the intruders the workers who fight must be."""
        settings = self.node.settings
        return settings.militia or 2 * self.node.rules.near * settings.workers_fight

    @lazy
    def hands(self) -> list[Entity]:
        return within(self.node.roster.workers, self.reach, self.first)

    @lazy
    def militia(self) -> tuple[list[Entity], float]:
        """The workers who could join, builders only if need be, and the odds with them."""
        node = self.node
        workers = self.able(node.roster.free(self.hands))
        if (odds := self.odds_with(workers)) < SURE_ODDS:
            building = [
                u for u in self.hands if u.order in BUILDING and not node.squads.owner(u.id)
            ]
            if builders := self.able(building):
                return workers + builders, self.odds_with(workers + builders)
        return workers, odds

    def _is_in_reach(self, units: Sequence[Spot]) -> bool:
        rules = self.node.rules
        return any(within(units, rules.reach(e.type) + rules.near / 5, e) for e in self.army)

    def hunted(self) -> bool:
        return self._is_in_reach(self.hands)

    def cornered(self) -> bool:
        armed = not set(ids(self.node.roster.workers)).isdisjoint(ids(self.posted))
        return armed or self._is_in_reach([self.node.view.base])


LEVY = Key[Levy]("levy")


class CallSoldiers(Commander):
    """Calls up the nearest free soldiers who can hit the intruders, until they are enough."""

    alarm = ALARM.write()
    levy = LEVY.give()
    muster = MUSTER.read()
    ground = GROUND.read()
    odds = ODDS.read()
    Settings = Guard
    settings: Guard
    offers = (
        Variable(
            "defence.odds",
            "In a defence, the odds of all the soldiers at home against the intruders.",
            lambda board: LEVY(board).odds,
        ),
        Variable(
            "defence.withWorkers",
            "The same with the workers within `militia`.",
            lambda board: LEVY(board).militia[1],
        ),
        Variable(
            "defence.hunted",
            "Whether the intruders are about to hit one of those workers.",
            lambda board: LEVY(board).hunted(),
            bool,
        ),
        Variable(
            "defence.cornered",
            "Whether workers fight already, or the intruders are at the middle of the base.",
            lambda board: LEVY(board).cornered(),
            bool,
        ),
    )

    def label(self) -> str:
        return "CallSoldiers"

    def act(self) -> bool:
        alarm, rules, view, ratio = self.alarm, self.rules, self.view, self.settings.ratio
        if not (first := nearest(alarm.foes, view.base)):
            return self.fail("there is no alarm")
        penned = {foe.id for foe in alarm.foes if is_penned(self.state, foe)}
        alarm.foe_for = foe_for = nearest_foes(alarm.foes, rules, self.ground, penned)
        army = {e.id: e for e in (*alarm.foes, *view.enemy_grid.within(rules.near, first))}
        posted = self.squads.members(*self.squads.led_by(self.muster))

        def able(units: list[Entity]) -> list[Entity]:
            return nearest_first(filter(foe_for, units), first)

        self.levy = levy = Levy(self, alarm, first, list(army.values()), posted, able)
        soldiers = able(self.roster.defenders())
        levy.odds = levy.odds_with(soldiers) / (RESOLVE if HOLDING in self.state.pauses else 1)
        if alarm.hidden:
            alarm.recruits = soldiers[: max(len(BEARINGS) - len(posted), 0)]
        elif all(is_bait(self.state, foe) for foe in levy.army):
            levy.call(soldiers, levy.threat)
        elif alarm.hit or levy.odds < max(ratio, self.settings.odds or 1):
            alarm.recruits = soldiers
        else:
            levy.call(soldiers, ratio * levy.threat)
        return self.succeed("{} more, of {} that are free", len(alarm.recruits), len(soldiers))


class _OfLevy(Commander):
    levy = LEVY.write()


class RecallWaves(_OfLevy):
    """Calls up the nearest soldiers of the waves that are out."""

    def act(self) -> bool:
        levy, away = self.levy, self.squads.members(*self.squads.of_kind("wave", "active"))
        called = levy.call(levy.able(away), levy.node.settings.ratio * levy.threat)
        return self.succeed("{} turn back", called) if called else self.fail("no wave is out")


class ArmWorkers(_OfLevy):
    """Calls up the nearest workers, until the fight is safe."""

    def act(self) -> bool:
        levy, (workers, odds) = self.levy, self.levy.militia
        self.state.record(Alert).militia = levy.reach
        total = self.rules.strength(levy.posted + levy.alarm.recruits + workers)
        called = levy.call(workers, total * SURE_ODDS / max(odds, SURE_ODDS))
        return self.succeed("{} take up arms, at {:.1f} to 1", called, odds)


class HoldAmongWorkers(_OfLevy):
    """Has the defenders wait behind the workers, so that the enemy must come among those."""

    places = PLACES.read()

    def act(self) -> bool:
        base, self.state.pauses[HOLDING] = self.places.workplace(), self.view.now + HOLDING_SECONDS
        self.levy.alarm.post = away_from(self.levy.army, base, self.rules.near / 4) or base
        return self.succeed("too few to go out, at {:.1f} to 1", self.levy.odds)


class SendDefenders(_OfLevy):
    """Asks the hooks, once in 3 s at most, and puts those who are called up in one squad."""

    muster = MUSTER.read()
    events = EVENTS.write()

    def act(self) -> bool:
        levy, alarm, doing = self.levy, self.levy.alarm, self.orders.doing
        alert, review = self.state.record(Alert), ASKED not in self.state.pauses
        busy = ("attack",) if review else ("attack", "attackMove")
        units = alarm.recruits + [unit for unit in levy.posted if doing[unit.id] not in busy]
        size, hit, first = len(levy.posted) + len(alarm.recruits), alarm.hit, levy.first
        if not units:
            return self.fail("{} defend, and no more are needed or free", size)
        seen, place = None if first.id == UNSEEN else first.id, hit or first
        details = {
            "size": size,
            "attacker": hit.attacker if hit else seen,
            "x": place.x,
            "z": place.z,
        }
        if review:
            self.state.pauses[ASKED] = self.view.now + ASK_SECONDS
            alert.vetoed = not self.events.ask("ai.defend", target=hit and hit.target, **details)
        if alert.vetoed:
            alarm.post = None
            return self.fail("a hook has cancelled it")
        if squad := self.squads.first(self.muster):
            self.squads.claim(squad, ids(alarm.recruits))
        else:
            self.squads.form(self.muster, "defence", "Defence", Priority.DEFENCE, ids(units))
        alarm.called = units
        if review and (alarm.recruits or hit):
            self.events.tell("rts.ai.defend", **details)
        return self.succeed("{} defend against {}", size, len(alarm.foes))


def nearest_foes(
    foes: list[Entity], rules: Rules, ground: Ground, penned: set[int]
) -> Callable[[Entity], Entity | None]:
    """Finds the nearest foe that a unit can reach and hit. Those close together count as one."""
    square = rules.catalogue.cell * sqrt(max(len(foes) // 8, 1)) * (1 + (len(foes) > MANY_FOES))
    some = [group[0] for group in by_square(foes, square, attrgetter("type"))]
    prey: dict[str, list[Entity]] = {}
    found: dict[tuple[str, float, float], Entity | None] = {}

    def foe_for(unit: Entity) -> Entity | None:
        key = unit.type, unit.x // square, unit.z // square
        if key not in found:
            if unit.type not in prey:
                shoots = rules.reach(unit.type) > rules.near / 4
                hit = (foe for foe in some if rules.damage(unit.type, foe.type))
                prey[unit.type] = [foe for foe in hit if shoots or foe.id not in penned]
            able = prey[unit.type]
            if ground.chart:
                able = [f for f in able if ground.can_reach(unit, f, rules.span(unit.type, f.type))]
            found[key] = nearest(able, unit)
        return found[key]

    return foe_for
