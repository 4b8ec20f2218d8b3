"""What soldiers would do by themselves and should not: stop for a decoy, chase bait, stand fire."""

from collections.abc import Iterator
from operator import attrgetter

from attrs import Factory, define

from rtsai.core.geometry import Point, Spot, centre, distance, nearest, point, within
from rtsai.skirmish.army.battle import away_from
from rtsai.skirmish.army.marching import MOST_TRIES
from rtsai.skirmish.command.orders import StandingOrder, ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import GROUND, ODDS, Subtree
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.grid import by_square
from rtsai.skirmish.view.sight import Enemy
from rtsai.skirmish.view.worth import decoys

LEASH = 0.5
"""How far, in the game's `near`, soldiers follow an enemy before they see that it is bait."""
TEASE_SECONDS = 12
"""A soldier that has kept just out of their reach this long is bait too."""
LOST_SECONDS = 3
"""A chase outlasts a gap this long, in which fog may hide the enemy."""
BAIT_SECONDS = 90
"""How long an enemy is known as bait."""
MOST_BAIT = 2
"""More enemies together than this are an army."""
HARM = 0.25
"""The share of its health that an enemy must lose to be worth following further."""
MENDED_SECONDS, LEAST_DENT = 30, 0.05
"""A building that is mended must lose this much more of its health in that time."""
BLOCKED_SECONDS = 30
"""How long a squad fights the walls that it could not walk past."""


def is_bait(state: FactionState, enemy: Enemy) -> bool:
    return f"bait {enemy.id}" in state.pauses


class KeepFocus(Subtree):
    """Overrules what soldiers would do by themselves. A tree without it gets one at its end."""


@define
class Chase:
    start: Point
    """Where its pursuers were when they took it up."""
    gap: float
    """How far off it was then."""
    health: float
    since: float = 0.0
    """When they took it up, or last had it in reach."""
    seen_at: float = 0.0


class SpotBait(Commander):
    """Calls the defenders back from enemies that they have followed and cannot catch.

    One that is alone is then known as bait. A quick army is only let go.
    """

    @define
    class Memory:
        chases: dict[int, Chase] = Factory(dict)

    memory: Memory

    def act(self) -> bool:
        now, earlier, called = self.view.now, self.memory.chases, list[Entity]()
        self.memory.chases = {id: c for id, c in earlier.items() if now - c.seen_at < LOST_SECONDS}
        for enemy, pursuers, alone in self._pursuits():
            chase, first = earlier.get(enemy.id), nearest(pursuers, enemy) or enemy
            if not chase or enemy.health < chase.health - HARM:
                chase = Chase(point(first), distance(first, enemy), enemy.health, now)
            self.memory.chases[enemy.id], chase.seen_at = chase, now
            if self._is_caught(enemy, pursuers):
                chase.since = now
                continue
            run = min(distance(chase.start, first), distance(chase.start, enemy) - chase.gap)
            teases = now - chase.since >= TEASE_SECONDS and enemy.type in self.rules.fighters
            escapes = run >= LEASH * self.rules.near
            if alone and (escapes or teases):
                self.state.pauses[f"bait {enemy.id}"] = now + BAIT_SECONDS
            if escapes or is_bait(self.state, enemy):
                called += self._call_back(enemy, pursuers)
        if called:
            return self.succeed("{} are called back", len(called))
        return self.fail("{} enemies are being followed", len(self.memory.chases))

    def _pursuits(self) -> Iterator[tuple[Entity, list[Entity], bool]]:
        """Each with those who are too slow, and whether it is alone. One stands for a crowd."""
        view, rules, doing, types = self.view, self.rules, self.orders.doing, self.rules.types
        armed = self.roster.soldiers + self.roster.workers
        moving = [unit for unit in armed if doing[unit.id] in ("attack", "attackMove")]
        units = [e for e in view.enemies if e.type not in rules.buildings] if moving else []
        defenders = [unit for unit in moving if self._is_defending(unit)] if units else []
        for group in by_square(units, rules.near):
            for enemy in group if len(group) <= MOST_BAIT else [min(group, key=attrgetter("id"))]:
                around = group if group[MOST_BAIT:] else view.enemy_grid.within(rules.near, enemy)
                crowd = [each for each in around if each.type not in rules.buildings]
                alone, speed = len(crowd) <= MOST_BAIT, types[enemy.type].speed
                close = within(moving if alone else defenders, 1.25 * rules.near, enemy)
                if alone:
                    slower = [unit for unit in close if types[unit.type].speed <= speed]
                else:
                    speed = min(types[each.type].speed for each in crowd) if close else 0
                    slower = [unit for unit in close if types[unit.type].speed < speed]
                if slower:
                    yield enemy, slower, alone

    def _is_defending(self, unit: Entity) -> bool:
        return not (squad := self.squads.owner(unit.id)) or squad.kind == "defence"

    def _is_caught(self, enemy: Entity, pursuers: list[Entity]) -> bool:
        rules = self.rules
        return any(
            distance(unit, enemy) <= rules.span(unit.type, enemy.type) + rules.catalogue.cell / 2
            for unit in pursuers
            if rules.damage(unit.type, enemy.type)
        )

    def _call_back(self, enemy: Entity, pursuers: list[Entity]) -> list[Entity]:
        """A squad that is bound elsewhere is left to `Disengage`."""
        view, near = self.view, self.rules.near
        if not view.buildings or view.at_home(enemy, near / 2):
            return []
        ours = filter(self._is_defending, pursuers)
        if away := [unit for unit in ours if not view.at_home(unit, near / 2)]:
            self.orders.move(away, nearest(view.buildings, away[0]) or view.base, standby=True)
        return away


@define
class Dent:
    """The lowest health of an enemy building, and how often it has been mended since."""

    low: float
    last: float
    since: float
    mended: int = 0


class Disengage(Commander):
    """Walks soldiers past what an attack-move would stop for in vain.

    That is a decoy, bait, a target that was abandoned, or one that is mended as fast as it is hit.
    """

    @define
    class Memory:
        dents: dict[int, Dent] = Factory(dict)

    memory: Memory

    def act(self) -> bool:
        self._note_the_mended()
        orders, lures = self.orders, self._lures()
        marches: dict[tuple[StandingOrder, int | None], list[Entity]] = {}
        for unit in self.roster.soldiers if lures else ():
            bound, squad = orders.standing.orders.get(unit.id), self.squads.owner(unit.id)
            led = orders.held.get(unit.id) if unit.id in orders.still_held else None
            ours = led in (None, "tactics") and not (squad and squad.kind in ("claim", "transport"))
            if ours and bound and bound.order == "attackMove":
                target = squad.goal.target if squad and squad.goal else None
                marches.setdefault((bound, target), []).append(unit)
        held = sum(self._lead(units, *march, lures) for march, units in marches.items())
        return self.succeed("{} walk past", held) if held else self.fail("nothing holds them back")

    def _note_the_mended(self) -> None:
        earlier, now, dents = self.memory.dents, self.view.now, dict[int, Dent]()
        for enemy in self.view.enemies:
            if enemy.type in self.rules.buildings and (enemy.health < 1 or enemy.id in earlier):
                dent = earlier.get(enemy.id)
                if not dent or enemy.health < dent.low - LEAST_DENT or enemy.progress < 1:
                    dent = Dent(enemy.health, enemy.health, now)
                dent.mended += enemy.health > dent.last
                dent.last = enemy.health
                if now - dent.since < MENDED_SECONDS:
                    dents[enemy.id] = dent
                elif dent.mended >= MOST_TRIES and not self._is_left_alone(enemy):
                    self.state.note_setback("target", enemy, self.rules.near / 3, now, 2)
        self.memory.dents = dents

    def _is_left_alone(self, enemy: Entity) -> bool:
        return not within(self.roster.soldiers, self.rules.near, enemy)

    def _lures(self) -> set[int]:
        view, state, rules = self.view, self.state, self.rules
        places = [s for s in state.setbacks if s.trouble == "target" and s.times > 1]
        lures = [e for s in places for e in view.enemy_grid.within(s.radius, s)]
        walls = decoys(rules)
        if walls or any(pause.startswith("bait ") for pause in state.pauses):
            lures += (e for e in view.enemies if e.type in walls or is_bait(state, e))
        return set(ids(lures))

    def _lead(self, units: list[Entity], goal: Spot, target: int | None, lures: set[int]) -> int:
        """A lure that they are sent at, or that is where they are sent, is none."""
        view, near, types = self.view, self.rules.near, self.rules.types
        if target in lures or _blocked(goal) in self.state.pauses:
            return 0
        held: list[Entity] = []
        for group in by_square(units, near / 3, attrgetter("type")):
            around = view.enemy_grid.within(near, first := group[0])
            close = [e for e in around if e.id in lures if target or distance(e, goal) > near / 4]
            # It would turn to a real enemy by itself only once that is in its sight.
            sight = (types[first.type].sight or near) - self.rules.catalogue.cell
            others = (types[e.type] for e in within(around, sight, first) if e not in close)
            if close and not any(kind.speed or kind.dps for kind in others):
                held += group * (not self._has_caught(first, close))
        return self._send(held, view.known_by_id.get(target), goal) if held else 0

    def _has_caught(self, unit: Entity, lures: list[Entity]) -> bool:
        span, bait = self.rules.span, (e for e in lures if is_bait(self.state, e))
        return any(distance(unit, enemy) <= span(unit.type, enemy.type) for enemy in bait)

    def _send(self, units: list[Entity], target: Enemy | None, goal: Spot) -> int:
        """Those who are close to a target are sent at it, and the others walk on."""
        orders, near, damage = self.orders, self.rules.near, self.rules.damage
        passing = {id for id, by in orders.held.items() if by == "passing"}
        prey = target if isinstance(target, Entity) else None
        there = within(units, near if prey else near / 4, goal)
        striking = [unit for unit in there if prey and damage(unit.type, prey.type)]
        walking = [unit for unit in units if unit not in there]
        if any(unit.order == "idle" and unit.id in passing for unit in walking + striking):
            self.state.pauses[_blocked(goal)] = self.view.now + BLOCKED_SECONDS
            return 0
        if prey and (turning := [unit for unit in striking if unit.target != prey.id]):
            orders.tell("attack", ids(turning), prey.id)
        if starting := [u for u in walking if u.order != "move" or u.id in orders.pending]:
            orders.tell("move", ids(starting), goal.x, goal.z)
        orders.hold(striking + walking, "passing")
        return len(striking + walking)


def _blocked(goal: Spot) -> str:
    return f"blocked {goal.x:.0f} {goal.z:.0f}"


class AnswerFire(Commander):
    """Sends idle soldiers who are shot from beyond their sight at the shooter, or out of reach."""

    ground = GROUND.read()
    odds = ODDS.read()

    @define
    class Memory:
        health: dict[int, float] = Factory(dict)
        """Of the idle soldiers who are hurt."""

    memory: Memory

    def act(self) -> bool:
        doing, before, near = self.orders.doing, self.memory.health, self.rules.near
        idle = [unit for unit in self.roster.soldiers if doing[unit.id] == "idle"]
        self.memory.health = {
            unit.id: unit.health for unit in self.roster.soldiers if unit.health < 1
        }
        hurt = (u for u in idle if u.health < before.get(u.id, 1) and self.state.last_think)
        victim = next((unit for unit in hurt if self._is_helpless(unit)), None)
        if not victim:
            return self.fail("nobody stands under fire")
        units = [unit for unit in within(idle, near / 2, victim) if self._may_leave(unit)]
        shooters = self._shooters(victim)
        shooter = nearest(shooters, victim)
        able = [unit for unit in units if shooter and self._can_get_at(unit, shooter)]
        if shooter and able and self.odds.between(able, shooters) >= 1:
            self.orders.attack_move(able, shooter, standby=True)
            return self.succeed("{} go for the {}", len(able), shooter.type)
        base, length = self.view.base, max(self.rules.longest_range, near) / 2
        refuge = away_from(shooters, centre(units), length) if units else None
        if not refuge and distance(victim, base) > near / 2:
            refuge = base
        if not (units and refuge):
            return self.fail("{} is under fire, and has nowhere to go", victim.type)
        self.orders.move(units, self.view.on_map(*refuge), standby=True)
        return self.succeed("{} step out of reach", len(units))

    def _is_helpless(self, unit: Entity) -> bool:
        """Whether the game leaves it standing, since it sees nothing that it could hit."""
        rules, kind = self.rules, self.rules.types[unit.type]
        sight = max(kind.sight or 0, kind.range) + rules.catalogue.cell
        close = self.view.enemy_grid.within(sight, unit)
        prey = (foe for foe in close if rules.damage(unit.type, foe.type))
        armed = kind.dps and unit.aboard is None and self._may_leave(unit)
        return bool(armed) and not any(self._can_get_at(unit, foe) for foe in [*prey][:2])

    def _may_leave(self, unit: Entity) -> bool:
        squad = self.squads.owner(unit.id)
        return not (squad and squad.kind in ("claim", "transport", "defence"))

    def _shooters(self, victim: Entity) -> list[Entity]:
        rules, cell = self.rules, self.rules.catalogue.cell
        around = self.view.enemy_grid.within(rules.longest_range + rules.near / 2, victim)
        able = (foe for foe in around if rules.damage(foe.type, victim.type))
        reached = (e for e in able if distance(e, victim) <= rules.span(e.type, victim.type) + cell)
        return sorted(reached, key=attrgetter("id"))

    def _can_get_at(self, unit: Entity, foe: Entity) -> bool:
        span = self.rules.span(unit.type, foe.type)
        return bool(self.rules.damage(unit.type, foe.type)) and (
            distance(unit, foe) <= span or self.ground.gets_to(unit, foe, span)
        )
