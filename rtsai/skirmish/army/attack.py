"""The tree of a wave: when it gives up, when it changes its target, and when it is over."""

from collections.abc import Collection

from rtsai.core.geometry import distance, nearest, nearest_first, within
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import DANGER, EVENTS, RULES, TARGETS
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.squad_state import Goal, Priority
from rtsai.skirmish.view.fights import CERTAIN

AROUND = 2.0
"""How far, in the game's `near`, the enemies are whose losses count as a wave's progress."""
MARGIN = 1.05
"""A wave leaves only at odds this much above those at which it would turn back."""


class PreferTargets(PlanLeaf):
    """Has waves go for some types ahead of any other target."""

    rules = RULES.read()
    targets = TARGETS.write()

    def __init__(self, types: Collection[str]) -> None:
        super().__init__(", ".join(types))
        self.types = types

    def act(self) -> bool:
        self.targets.preferred = self.rules.all_named(self.types)
        return self.succeed("waves go for these first")


class SkipUnhittable(PlanLeaf):
    """Keeps a wave from choosing a target that none of its units can hit."""

    targets = TARGETS.write()

    def act(self) -> bool:
        self.targets.only_hittable = True
        return self.succeed("waves go only for what they can hit")


class SkipStrongholds(PlanLeaf):
    """Keeps a wave from choosing a target from whose known towers it would have to fall back."""

    targets = TARGETS.write()

    def __init__(self, odds: float) -> None:
        super().__init__(f"under {odds:g} to 1")
        self.odds = odds

    def act(self) -> bool:
        self.targets.least_odds = self.odds * MARGIN
        return self.succeed("waves go only where they would not have to fall back")


class StillCalled(SquadLeaf):
    """Passes while a gate goes on asking for a wave that is gathering."""

    def act(self) -> bool:
        wanted, self.squad.wanted = self.squad.wanted, False
        return self.succeed("its gate is open") if wanted else self.fail("its gate has closed")


class ReleaseIdle(SquadLeaf):
    """Frees each unit that has carried out its order."""

    def act(self) -> bool:
        idle = [unit for unit in self.members if unit.order == "idle"]
        self.squads.release(ids(idle))
        return self.succeed("{} have finished, and are free", len(idle))


class ReleaseReturned(SquadLeaf):
    """Frees each unit that is back at the rally point, or has stopped on the way."""

    def __init__(self, rally: float) -> None:
        super().__init__()
        self.rally = rally

    def act(self) -> bool:
        place, near = self.view.forward(self.rally), self.rules.near
        back = [u for u in self.members if u.order == "idle" or distance(u, place) <= near]
        self.squads.release(ids(back))
        return self.succeed("{} are back, and {} on the way", len(back), len(self.squad.units))


class _OnTheWay(SquadLeaf):
    @property
    def goal(self) -> Goal:
        if self.squad.goal is None:  # Only a save that has been tampered with can lack one.
            self.squad.goal = Goal(*self.view.base, self.view.now)
        return self.squad.goal

    @property
    def front(self) -> Entity:
        """The unit that is nearest to the goal."""
        members = self.members
        return nearest(members, self.goal) or members[0]

    def _avoid_goal(self) -> None:
        self.state.note_setback("target", self.goal, self.rules.near / 4, self.view.now, times=2)


class FallBack(_OnTheWay):
    """Calls home a wave that is predicted to lose, so that its soldiers join the next."""

    danger = DANGER.read()
    events = EVENTS.write()

    def __init__(self, ratio: float, rally: float) -> None:
        super().__init__(f"under {ratio:g} to 1")
        self.ratio, self.rally = ratio, rally

    def act(self) -> bool:
        view, rules, front = self.view, self.rules, self.front
        rally = view.forward(self.rally)
        if distance(front, rally) <= rules.near or view.at_home(front, rules.near):
            return self.fail("it is still at home")
        if not view.can_reach(front, view.base) and front.aboard is None:
            return self.fail("there is no way back over the water")
        if (odds := self.danger.odds_at(front)) >= self.ratio:
            return self.fail(
                "it is in no danger" if odds == CERTAIN else "its odds are {:.1f} to 1", odds
            )
        self.orders.move(nearest_first(self.members, self.goal), rally)
        self.squads.set_phase(self.squad, "returning", Priority.ERRAND)
        self.events.tell("rts.ai.retreat", size=len(self.squad.units))
        return self.succeed("{} fall back, at {:.1f} to 1", len(self.squad.units), odds)


class Stalled(_OnTheWay):
    """Passes when a wave has long neither come closer nor worn down the enemies around it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(f"after {seconds:g} s")
        self.seconds = seconds

    def act(self) -> bool:
        view, goal, front, near = self.view, self.goal, self.front, self.rules.near
        # Measuring a walk is slow, so that waits until the wave seems to be in trouble.
        if view.now - goal.progress_at >= self.seconds / 2:
            left = view.walk(front, goal) or 0
            if goal.closest is None or left < goal.closest - near / 8:
                goal.closest, goal.progress_at = left, view.now
        # Damage that is repaired again and again is no progress.
        around = within(view.enemies, AROUND * near, front)
        opposition = sum(enemy.health for enemy in around)
        if opposition < goal.opposition:
            goal.progress_at = view.now
        if opposition < goal.opposition or len(around) != goal.opponents:
            goal.opposition, goal.opponents = opposition, len(around)
        if view.now - goal.progress_at < self.seconds:
            return self.fail("it is making progress")
        self._avoid_goal()
        return self.succeed("no progress in {:g} s", self.seconds)


class TargetGone(_OnTheWay):
    """Passes when the target no longer exists, or a wave that was sent to a place is there."""

    def act(self) -> bool:
        view, goal, near = self.view, self.goal, self.rules.near
        if goal.target is not None:
            gone = goal.target not in view.known_by_id
            return self.succeed("its target is gone") if gone else self.fail("its target stands")
        stopped = all(unit.order == "idle" for unit in self.members)
        if not stopped and distance(self.front, goal) > near / 2:
            return self.fail("it is not there yet")
        if not within(view.known, near, goal):
            self._avoid_goal()
        return self.succeed("it has arrived")


class NextTarget(_OnTheWay):
    """Sends the wave at another target, or ends it when none is left."""

    targets = TARGETS.read()

    def act(self) -> bool:
        units = nearest_first(self.members, self.goal)
        target = self.targets.choose(units, units[0])
        if target is None:
            self.squads.end(self.squad)
            return self.succeed("no target is left, so {} are free", len(units))
        units = self.targets.able(units, target)
        self.squads.release(sorted(set(self.squad.units).difference(ids(units))))
        self.orders.attack_move(units, target)
        self.squad.goal = Goal(target.x, target.z, self.view.now, target.id)
        return self.succeed("{} sent at {}", len(units), target.what)


class Disengage(_OnTheWay):
    """Walks units away from a target that was given up, which an attack-move would pick again."""

    danger = DANGER.read()

    def act(self) -> bool:
        view, goal, near = self.view, self.goal, self.rules.near
        given_up = [s for s in self.state.setbacks if s.trouble == "target" and s.times > 1]
        lures = [
            enemy
            for place in given_up
            for enemy in within(view.enemies, place.radius, place)
            if enemy.id != goal.target
        ]
        if not given_up:
            return self.fail("it has given up no target")
        members = self.members
        held = [u for u in members if within(lures, near, u) and not self._is_fighting(u, lures)]
        leaving = set(ids(held))
        if freed := [u for u in members if u.order in ("move", "attack") and u.id not in leaving]:
            self.orders.attack_move(freed, goal)
        if not held:
            return self.fail("nothing holds it back")
        if isinstance(target := view.known_by_id.get(goal.target), Entity):
            if units := [unit for unit in held if unit.target != target.id]:
                self.orders.attack(units, target.id)
        elif units := [unit for unit in held if unit.order != "move"]:
            self.orders.move(units, goal)
        return self.succeed("{} are leaving {}", len(held), lures[0].type)

    def _is_fighting(self, unit: Entity, lures: list[Entity]) -> bool:
        threats = self.danger.along(unit, unit)
        return any(enemy not in lures for threat in threats for enemy in threat.enemies)


class PressOn(_OnTheWay):
    """Follows a target that has moved, and sends on the units that have stopped."""

    def act(self) -> bool:
        goal, near = self.goal, self.rules.near
        target = self.view.known_by_id.get(goal.target)
        units = nearest_first(self.members, goal)
        if target and distance(target, goal) > near / 2:
            goal.x, goal.z = target.x, target.z
        else:
            idle = (unit for unit in units if unit.order == "idle")
            units = [unit for unit in idle if target or distance(unit, goal) > near / 4]
        if units:
            self.orders.attack_move(units, goal)
        what = target.type if target else "a place"
        return self.succeed("going for {} at {:.0f}, {:.0f}", what, goal.x, goal.z)
