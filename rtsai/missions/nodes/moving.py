"""Movement that does not jam. In order: go around a friend, have it give way, swap, or wait.

A unit that waits reserves its step and tries again when the others have moved. After a turn of that
it swaps with a friend who is stuck too. Out of patience, it moves first and swaps with anyone.
"""

from math import inf

from rtsai.missions.areas import Area, Distances
from rtsai.missions.board import PATIENCE
from rtsai.missions.keys import BOARD, HOST, KNOWLEDGE, MISSION, TELL, VIEW
from rtsai.missions.nodes.bases import UnitLeaf
from rtsai.missions.services import Unit

GIVE_UP_AFTER = 3
"""Turns without a step after which a scout leaves its area for later."""


class _Mover(UnitLeaf):
    host = HOST.write()
    view = VIEW.write()
    mission = MISSION.write()
    board = BOARD.read()

    @property
    def goal(self) -> Area:
        assert self.mission.goal is not None, "the tree asks for a goal first"
        return self.mission.goal

    @property
    def way(self) -> Distances:
        return self.view.way_to(self.goal, self.mission.explores_afar)

    def step(self, unit: Unit, to: Area) -> bool:
        """Whether the unit is there afterwards."""
        if unit.moves_left > 0:
            self.host.step(unit.id, to)
            self.view.confirm(unit)
        return unit.id in self.view.own and self.view.own[unit.id].at == to

    def go_on(self) -> None:
        """Walk for as long as there are moves and a free way."""
        while self.unit in self.view.own and self.me.moves_left > 0:
            steps = self.free_steps()
            if not steps or not all(self.step(self.me, area) for area in steps):
                return

    def free_steps(self) -> list[Area]:
        """One step nearer to the goal, or else two that lead around whoever is in the way."""
        view, me, way = self.view, self.me, self.way
        for area in way.onward(me.at):
            if view.is_free(area, me.id):
                return [area]
        here = way.of(me.at)
        arrived = view.is_near(me.at, self.goal, self.mission.near)
        for aside in () if arrived else view.ground.neighbours(me.at):
            # A step back is taken only with the step that makes up for it, or it would be undone.
            both = me.moves_left > (view.ground.cost(aside) or 0)
            if view.is_free(aside, me.id) and (both or way.of(aside) <= here):
                for area in way.onward(aside):
                    if way.of(area) < here and view.is_free(area, me.id):
                        return [aside, area]
        return []

    def blockers(self) -> list[Unit]:
        """The friends in its way who could still move. One whose turn is to come may yet leave."""
        view, me = self.view, self.me
        ahead = map(view.friend_at.get, self.way.onward(me.at) if me.moves_left > 0 else ())
        able = [friend for friend in ahead if friend and friend.moves_left > 0]
        return able if self.waited() >= PATIENCE else [f for f in able if f.id in view.decided]

    def waited(self) -> int:
        return self.mission.waited(self.view.turn)

    def is_resting(self, friend: Unit) -> bool:
        """Whether it has nowhere to go and nobody to fight."""
        mission = self.board.missions[friend.id]
        if self.view.enemies_beside(friend.at):
            return False
        goal = mission.goal
        return goal is None or self.view.is_near(friend.at, goal, mission.near)

    def rest(self, reason: str, *values: object) -> bool:
        """Succeed as a unit that is where it should be."""
        self.view.content.add(self.unit)
        return self.settle(reason, *values)

    def settle(self, reason: str, *values: object) -> bool:
        """Succeed, and note how far is left, which decides who moves first."""
        me = self.view.own.get(self.unit)
        to_go = self.way.of(me.at) if me and self.mission.goal is not None else 0
        self.mission.to_go = to_go if to_go < inf else 0
        return self.succeed(reason, *values)


class StandsFast(_Mover):
    def act(self) -> bool:
        view, mission, at = self.view, self.mission, self.me.at
        if mission.goal is None:
            return self.rest("it has nowhere to go")
        if mission.goal == at:
            return self.rest("it has reached {}", view.name(at))
        if mission.quarry is not None and view.enemies_beside(at):
            return self.rest("it is in the fight")
        return self.fail("it is bound for {}", view.name(mission.goal))


class Advance(_Mover):
    def act(self) -> bool:
        start = self.me.at
        self.go_on()
        me = self.view.own.get(self.unit)
        if me is None:
            return self.succeed("it is lost on the way")
        if me.at == start:
            return self.fail("no free step leads nearer" if me.moves_left else "no moves are left")
        return self.settle("walks from {} to {}", self.view.name(start), self.view.name(me.at))


class NearEnough(_Mover):
    def act(self) -> bool:
        if self.view.is_near(self.me.at, self.goal, self.mission.near):
            return self.rest("it has its place in the crowd")
        return self.fail("it has further to go")


class _Displacer(_Mover):
    tell = TELL.write()

    def tell_of(self, friend: Unit, deed: str) -> None:
        """The friend's own tree does not know that it was moved, so an event says so."""
        view = self.view
        if (now := view.own.get(friend.id)) and (me := view.own.get(self.unit)):
            way = f"from {view.name(friend.at)} to {view.name(now.at)}"
            cause = f"{friend.kind} {friend.id} {deed} {me.kind} {me.id}, {way}"
            moved = {"unit": friend.id, "friend": me.id, "area": now.at, "cause": cause}
            self.tell("missions.displaced", moved)


class AskToGiveWay(_Displacer):
    """A resting friend steps aside, unless it is standing guard on its own goal."""

    def act(self) -> bool:
        view, way = self.view, self.way
        for friend in self.blockers():
            mission = self.board.missions[friend.id]
            if not self.is_resting(friend) or (mission.goal == friend.at and not mission.near):
                continue
            room = [a for a in view.ground.neighbours(friend.at) if view.is_free(a, friend.id)]
            # In a pass, a friend that stepped ahead would only be in the way again.
            aside = [a for a in room if self.goal == mission.goal or a not in way.onward(friend.at)]
            if aside and self.step(friend, aside[0]):
                self.tell_of(friend, "steps aside for")
                self.go_on()
                return self.settle("{} {} gives way", friend.kind, friend.id)
        return self.fail("no friend in its way can step aside")


class Swap(_Displacer):
    def act(self) -> bool:
        view, me = self.view, self.me
        for friend in self.blockers():
            if cause := self.cause(friend):
                self.host.swap(me.id, friend.id)
                view.confirm(me, friend)
                if me.id not in view.own or self.me.at != me.at:
                    self.tell_of(friend, "swaps with")
                    self.go_on()
                    return self.settle("swaps with {} {}, {}", friend.kind, friend.id, cause)
        return self.fail("no friend in its way should swap yet")

    def cause(self, friend: Unit) -> str:
        theirs = self.board.missions[friend.id]
        way = None if theirs.goal is None else self.view.way_to(theirs.goal, theirs.explores_afar)
        if way and self.me.at in way.onward(friend.at):
            return "who is going the other way"
        if self.is_resting(friend):
            return "who is going nowhere"
        # One who has just gained a place would lose it again, and both would stand still.
        unmoved = self.view.started_at.get(friend.id) == friend.at
        return "having waited long enough" if unmoved and self.waited() else ""


class Wait(_Mover):
    """Reserves its next step. A scout that stays stuck leaves its area for later."""

    knowledge = KNOWLEDGE.write()

    def act(self) -> bool:
        view, me = self.view, self.me
        if self.waited() >= GIVE_UP_AFTER:
            self.knowledge.scouting.give_up(me.id, view.turn + self.priorities.stale_after)
        onward = self.way.onward(me.at)
        if not onward:
            return self.settle("it knows no way there")
        if enemy := view.enemy_at.get(onward[0]):
            return self.settle("{} {} bars the way", enemy.kind, enemy.id)
        area = next((area for area in onward if area not in view.reserved), onward[0])
        if me.moves_left > 0 and not view.enemies_beside(me.at):
            view.reserved.setdefault(area, me.id)
        if friend := view.friend_at.get(area):
            return self.settle("waits for {} {} at {}", friend.kind, friend.id, view.name(area))
        return self.settle("waits to enter {}", view.name(area))
