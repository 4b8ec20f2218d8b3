"""The one way to attack: when a squad gives up, when it changes its target, and when it is done."""

from attrs import frozen

from rtsai.core.geometry import Spot, centre, distance, nearest, nearest_first, point, within
from rtsai.core.settings import setting
from rtsai.skirmish.army.distractions import is_bait
from rtsai.skirmish.army.marching import (
    CANCELLED,
    MOST_TRIES,
    STUCK,
    SquadLeaf,
    TaskLeaf,
    may_send_again,
)
from rtsai.skirmish.army.targets import DEFENDED, PARTY, AttackStyle, Party, is_given_up
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import EVENTS, GROUND, ODDS, Subtree
from rtsai.skirmish.state import Goal, Priority, Task
from rtsai.skirmish.view.fights import CERTAIN
from rtsai.skirmish.view.places import Circle, Place
from rtsai.skirmish.view.sight import Enemy
from rtsai.skirmish.view.worth import decoys, stakes

AROUND = 2.0
"""How far, in the game's `near`, the enemies are whose losses count as progress."""
STALL_SECONDS = 30
AIM_SECONDS = 5
"""The time between two looks for a better target."""
SENT = "sent"
"""The task of a wave that its gate has aimed and sent. The first attack of its tree takes it up."""


class Attack(Subtree):
    """Fights its way to a place and clears it. At `enemy`, it goes on until no target is left."""

    key = "attack"

    @frozen
    class Settings(AttackStyle):
        attack: Place = setting("The place to clear, or `enemy`.")


class Wave(Subtree):
    """Leads a wave or a strike that has left."""

    Settings = AttackStyle


class BeginAttack(TaskLeaf):
    """Asks the hooks, once for each attack."""

    party = PARTY.give()
    ground = GROUND.read()
    events = EVENTS.write()

    @frozen
    class Settings:
        at: Place = setting("The place to clear, or `enemy`.")

    settings: Settings

    def act(self) -> bool | None:
        if self.squad.task.slot == SENT:
            self.squad.task.slot = self.blueprint.task
        return super().act()

    def begin(self) -> bool:
        if not (area := self.places.find(self.settings.at)):
            return self.fail("there is no {}", self.settings.at)
        squad, size = self.squad, len(self.squad.units)
        details = {"wave": 0, "squad": squad.name, "size": size, "planned": size}
        answer = self.events.ask("ai.attack", **details, at=self.view.now, x=area.x, z=area.z)
        if answer is None:
            return self.give_up(CANCELLED)
        if (answer["x"], answer["z"]) != (area.x, area.z):
            squad.task.redirect = self.view.on_map(answer["x"], answer["z"])
        return True

    def carry_out(self) -> bool:
        at, redirect = self.settings.at, self.squad.task.redirect
        area = None if at.name == "enemy" else self.places.find(at)
        if redirect:
            area = Circle(*redirect, area.radius if area else self.rules.near)
        members, goal = self.members, self.squad.goal
        self.party = Party(self.ground, members, goal and nearest(members, goal), area, True)
        return self.succeed("it is under way")


class _OnTheWay(SquadLeaf):
    Settings = AttackStyle
    settings: AttackStyle

    def label(self) -> str:
        return type(self).__name__

    def front(self, goal: Goal) -> Entity:
        """The unit that is nearest to the goal."""
        members = self.members
        return nearest(members, goal) or members[0]

    def abandon(self, goal: Spot) -> None:
        self.state.note_setback("target", goal, self.rules.near / 4, self.view.now, times=2)


class ComeTogether(_OnTheWay):
    """Waits until four fifths of the squad are together, for as long as `assemble` allows."""

    def act(self) -> bool | None:
        squad, task = self.squad, self.squad.task
        if not task.assembled:
            late = self.view.now - task.begun_at >= (self.settings.assemble or 0)
            if not late and self.go(squad.goal or centre(self.members)) == "on the way":
                return self.wait("they are coming together")
            task.assembled, task.tries, squad.goal = True, 0, None
        return self.succeed("they have come together")


class FallBack(_OnTheWay):
    """Calls home a squad that is predicted to lose. It succeeds once that is back."""

    odds = ODDS.read()
    ground = GROUND.read()
    events = EVENTS.write()

    def label(self) -> str:
        return f"FallBack (under {self.settings.retreat or 0:g} to 1)"

    def act(self) -> bool | None:
        squad, view, near, rally = self.squad, self.view, self.rules.near, self.places.rally
        if squad.phase == "returning":
            return self._go_back()
        if not (squad.goal and squad.units):
            return self.fail("it has not set out")
        front = self.front(squad.goal)
        if distance(front, rally) <= near or view.at_home(front, near):
            return self.fail("it is still at home")
        if not self.ground.can_reach(front, view.base) and front.aboard is None:
            return self.fail("there is no way back over the water")
        if (odds := self.odds.at(front)) >= (self.settings.retreat or 0):
            safe = odds == CERTAIN
            return self.fail("it is in no danger" if safe else "its odds are {:.1f} to 1", odds)
        if self.odds.should_stand(front, rally):
            return self.fail("at {:.1f} to 1, it would lose more by running", odds)
        self.orders.move(nearest_first(self.members, squad.goal), rally)
        squad.goal = Goal(*rally, view.now)
        self.squads.set_phase(squad, "returning", max(Priority(squad.priority), Priority.ERRAND))
        self.events.tell("rts.ai.retreat", size=len(squad.units))
        return self.wait("{} fall back, at {:.1f} to 1", len(squad.units), odds)

    def _go_back(self) -> bool | None:
        """A wave frees each unit as it arrives, so that it can join the next."""
        squad, rally, near, doing = (
            self.squad,
            self.places.rally,
            self.rules.near,
            self.orders.doing,
        )
        back = [u for u in self.members if doing[u.id] == "idle" or distance(u, rally) <= near]
        away = len(squad.units) - len(back)
        if squad.kind == "wave":
            self.squads.release(ids(back))
        return (self.wait if away else self.succeed)(
            "{} are back, and {} on the way", len(back), away
        )


class ReleaseIdle(SquadLeaf):
    """Frees each unit that has carried out its order. Past bait, it goes to the enemy's start."""

    def act(self) -> bool | None:
        squad, now = self.squad, self.view.now
        target = self.view.known_by_id.get(squad.goal.target if squad.goal else None)
        start = self.view.enemy_start if target and is_bait(self.state, target) else None
        squad.sent_to = start or squad.sent_to
        if squad.sent_to and (start or squad.task.slot != SENT):  # Or a task has turned it aside.
            self.orders.attack_move(self.members, squad.sent_to)
            squad.task, squad.goal = Task(SENT, now), Goal(*squad.sent_to, now)
        goal = squad.goal
        self.squads.release([id for id in squad.units if self.orders.doing[id] == "idle"])
        if not (squad.units and goal):
            return self.succeed("all have finished, and are free")
        target = self.view.known_by_id.get(goal.target)
        what = f"the {target.type}" if target else "the place"
        return self.wait("marching on {} at {:.0f}, {:.0f}", what, goal.x, goal.z)


class TargetGone(_OnTheWay):
    """Passes when it has no target, or when a squad that was sent to a place is there."""

    party = PARTY.read()

    def act(self) -> bool:
        view, goal, near = self.view, self.squad.goal, self.rules.near
        if goal is None:
            return self.succeed("it has no target")
        if goal.target is not None:
            target, area = view.known_by_id.get(goal.target), self.party.area
            gone = not target or (area and distance(target, area) > area.radius)
            if gone:
                return self.succeed("its target is gone")
            if is_given_up(self, goal, goal.target) and view.now >= self.squad.task.retry_at:
                self.squad.task.retry_at = view.now + AIM_SECONDS
                return self.succeed("its target has been abandoned")
            return self.fail("its target stands")
        stopped = all(self.orders.doing[id] == "idle" for id in self.squad.units)
        if not stopped and distance(self.front(goal), goal) > near / 2:
            return self.fail("it is not there yet")
        if self.party.area:
            self.squad.task.tries += stopped
        elif not any(map(self._is_a_target, within(view.known, near, goal))):
            self.abandon(goal)
        self.squad.goal = None
        return self.succeed("it has arrived")

    def _is_a_target(self, enemy: Enemy) -> bool:
        """A unit that it only remembers is none."""
        there = isinstance(enemy, Entity) or enemy.type in self.rules.buildings
        hit = any(self.rules.damage(type, enemy.type) for type in self.party.types)
        return there and hit and not is_given_up(self, enemy, enemy.id)


class Stalled(_OnTheWay):
    """Passes when a squad has long neither come closer nor worn down the enemies around it."""

    ground = GROUND.read()

    def label(self) -> str:
        return f"Stalled (after {self.settings.retarget or STALL_SECONDS:g} s)"

    def act(self) -> bool:
        view, goal, near = self.view, self.squad.goal, self.rules.near
        if goal is None:
            return self.fail("it has no target")
        front, seconds = self.front(goal), self.settings.retarget or STALL_SECONDS
        if "transport" in map(self.orders.held.get, self.squad.units):
            goal.progress_at, goal.closest = view.now, None
        # Measuring a walk is slow, so that waits until the squad seems to be in trouble.
        if view.now - goal.progress_at >= seconds / 2:
            left = self.ground.walk(front, goal) or 0
            if goal.closest is None or left < goal.closest - near / 8:
                goal.closest, goal.progress_at = left, view.now
        # Damage that is repaired again and again is no progress.
        around = view.enemy_grid.within(AROUND * near, front)
        lows, known = goal.lows, view.known_by_id
        worn = any(enemy.health < lows.get(enemy.id, 0) for enemy in around)
        if worn or not known.keys() >= lows.keys():
            goal.progress_at = view.now
        goal.lows = {e.id: min(e.health, lows.get(e.id, 1)) for e in around}
        if view.now - goal.progress_at < seconds:
            return self.fail("it is making progress")
        # They may have stopped for something on the way, and then the target is not to blame.
        fixed = (e for e in within(around, near, front) if e.type in self.rules.buildings)
        fresh = (e for e in fixed if not self.state.avoids("target", e))
        self.abandon(nearest(fresh, front) or goal)
        self.squad.goal = None
        self.squad.task.tries += 1
        return self.succeed("no progress in {:g} s", seconds)


class BetterTarget(_OnTheWay):
    """Passes, now and then, while it sees one of its `targets` and goes for something else."""

    def act(self) -> bool:
        view, task, preferred = (
            self.view,
            self.squad.task,
            self.rules.all_named(self.settings.targets),
        )
        target = view.known_by_id.get(self.squad.goal.target if self.squad.goal else None)
        if view.now < task.retry_at or (target and target.type in preferred):
            return self.fail("its target will do")
        task.retry_at = view.now + AIM_SECONDS
        seen = any(view.enemy_types[type] for type in preferred)
        return self.succeed("a better one is known") if seen else self.fail("none is known")


class TakeTarget(SquadLeaf):
    """Sends the squad at the target that has been found, or ends the attack if there is none."""

    party = PARTY.read()

    def act(self) -> bool | None:
        party, squad, target = self.party, self.squad, self.party.target
        if party.area and squad.task.tries >= MOST_TRIES:
            return self.give_up(STUCK)
        if target is None:
            squad.goal = None
            waits = party.why == DEFENDED and squad.kind == "plan"
            if waits:
                self.halt()
            return (self.wait if waits else self.succeed)(party.why)
        if not (squad.goal and squad.goal.target == target.id):
            if squad.kind == "wave":
                self.squads.release(sorted(set(squad.units).difference(ids(party.units))))
            self.orders.attack_move(nearest_first(party.units, target), target)
            squad.goal = Goal(target.x, target.z, self.view.now, target.id)
        return self.wait("{} sent at {}", len(party.units), target.what)


class PressOn(_OnTheWay):
    """Follows a target that has moved, and sends on the units that have stopped."""

    def act(self) -> bool | None:
        if not (goal := self.squad.goal):
            return self.fail("it has no target")
        near, doing, units = self.rules.near, self.orders.doing, self.members
        target = self.view.known_by_id.get(goal.target)
        if isinstance(target, Entity) and self._is_hunted(target):
            goal.x, goal.z = point(target)
            able = (u for u in units if self.rules.damage(u.type, target.type))
            others = [u for u in able if (doing[u.id], u.target) != ("attack", target.id)]
            self.orders.attack(others, target)
        else:
            if target and distance(target, goal) > near / 2:
                goal.x, goal.z = point(target)
            else:
                astray = [unit for unit in units if doing[unit.id] in ("move", "attack")]
                units = [*filter(self._is_to_go_on, self.unemployed(units)), *astray]
            self.orders.attack_move(nearest_first(units, goal), goal)
        what = target.type if target else "a place"
        return self.wait("going for {} at {:.0f}, {:.0f}", what, goal.x, goal.z)

    def _is_to_go_on(self, unit: Entity) -> bool:
        """One that has nothing to do there, or stops again at once, is not sent at every think."""
        goal, rules = self.squad.goal, self.rules
        assert goal
        target = self.view.known_by_id.get(goal.target)
        hits = target and rules.damage(unit.type, target.type)
        if not hits and distance(unit, goal) <= rules.near / (2 if target else 4):
            return False
        return may_send_again(self, unit, goal)

    def _is_hunted(self, target: Entity) -> bool:
        """An order to attack one enemy ignores all others, so it is for a raid's prey, close by.

        It is for a wall or a plant too, when no soldier is near.
        """
        prey = self.squad.kind == "plan" and target.type in self.rules.all_named(
            self.settings.targets
        )
        rules, view = self.rules, self.view
        if not prey and (target.type in decoys(rules) or target.id in stakes(rules, view)):
            around = view.enemy_grid.within(rules.near, target)
            prey = not any(enemy.type in rules.fighters for enemy in around)
        return prey and bool(within(self.members, rules.near, target))
