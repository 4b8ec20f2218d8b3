"""Getting a leader, losing one, and following on foot and into cars."""

from math import cos, sin

from rtsai.core.geometry import Point, distance
from rtsai.core.nodes import Leaf
from rtsai.roles.keys import HOST, INPUT, NEWS, RULES, SENSES, STATE
from rtsai.roles.nodes.threats import gunman, has_run_out
from rtsai.roles.services import Person

ALMOST_STOPPED = 1.0
"""In metres a second: slow enough to get in or out."""
DOOR_METRES = 1.0
RUN_BEYOND_METRES = 1.5
"""It runs to catch up when it is this much farther behind than it should be."""


class _Recruits(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    state = STATE.write()
    news = NEWS.write()

    def follow(self, player: Person) -> bool:
        state = self.state
        state.leader, state.left_since, state.hiding_since = player.id, None, None
        state.tied = state.abandoned = state.arrived = False
        self.news.append(("npc.leader", {"leader": player.id}))
        return self.succeed("{} becomes its leader", player.id)


class WalkedUpTo(_Recruits):
    def act(self) -> bool:
        for player in self.senses.players:
            on_foot = player.condition == "up" and player.car is None
            if on_foot and distance(self.senses.me, player) <= self.rules.meet_range:
                return self.follow(player)
        return self.fail("nobody is near")


class TakenAtGunpoint(_Recruits):
    def act(self) -> bool:
        player = gunman(self.senses, self.rules)
        return self.follow(player) if player else self.fail("nobody aims at it")


class Untied(_Recruits):
    def act(self) -> bool:
        me, now, state = self.senses.me, self.senses.now, self.state
        for player in self.senses.players:
            if player.interacting == me.id and distance(me, player) <= self.rules.meet_range:
                if state.untying_since is None:
                    state.untying_since = now
                if has_run_out(state, state.untying_since, self.rules.untie_seconds, now):
                    state.untying_since = None
                    self.news.append(("npc.untied", {"player": player.id}))
                    return self.follow(player)
                return self.fail("{} is untying it", player.id)
        state.untying_since = None
        return self.fail("nobody holds the key at it")


class _Led(Leaf):
    senses = SENSES.read()
    rules = RULES.read()
    host = HOST.read()
    state = STATE.read()

    def leader(self) -> Person | None:
        """None as well for one who is dead, or has left the game."""
        leader = None if self.state.leader is None else self.host.person(self.state.leader)
        return leader if leader and leader.condition != "dead" else None


class HasLeader(_Led):
    state = STATE.write()

    def act(self) -> bool:
        if leader := self.leader():
            return self.succeed("{}", leader.id)
        self.state.leader = None
        return self.fail("no")


class Abandoned(_Led):
    state = STATE.write()
    news = NEWS.write()

    def act(self) -> bool:
        state, now = self.state, self.senses.now
        if state.leader is None:
            return self.succeed("yes") if state.abandoned else self.fail("it has had no leader")
        if leader := self.leader():
            if distance(self.senses.me, leader) <= self.rules.leave_range:
                state.left_since = None
                return self.fail("{} is near", leader.id)
            if state.left_since is None:
                state.left_since = now
            if not has_run_out(state, state.left_since, self.rules.leave_seconds, now):
                return self.fail("{} has been away for {:.0f} s", leader.id, now - state.left_since)
        self.news.append(("npc.abandoned", {"leader": state.leader}))
        state.leader, state.left_since, state.abandoned = None, None, True
        return self.succeed("its leader has gone" if leader else "its leader is dead")


class Cower(Leaf):
    senses = SENSES.read()
    state = STATE.write()
    input = INPUT.write()
    news = NEWS.write()

    def act(self) -> bool:
        if self.state.hiding_since is None:
            self.state.hiding_since, self.state.arrived = self.senses.now, True
            self.news.append(("npc.hiding", {}))
        self.input.pose = "cower"
        return self.succeed("until somebody comes")


class RideAlong(_Led):
    def act(self) -> bool:
        leader, car = self.leader(), self.senses.me.car
        if leader and car is not None and car == leader.car:
            return self.succeed("in {}", car)
        return self.fail("not in its leader's car")


class GetOut(Leaf):
    senses = SENSES.read()
    input = INPUT.write()

    def act(self) -> bool:
        me = self.senses.me
        if me.car is None:
            return self.fail("on foot")
        if abs(me.speed) > ALMOST_STOPPED:
            self.input.brake = 1.0 if me.at_wheel else 0.0
            return self.succeed("waits for {} to stop", me.car)
        self.input.leave = True
        return self.succeed("leaves {}", me.car)


class GetIn(_Led):
    input = INPUT.write()

    def act(self) -> bool:
        if not hasattr(self.host, "car"):
            return self.fail("the host has no car()")
        leader = self.leader()
        car = self.host.car(leader.car) if leader and leader.at_wheel and leader.car else None
        if car is None:
            return self.fail("its leader is at no wheel")
        door = Point(car.x - car.door * sin(car.heading), car.z + car.door * cos(car.heading))
        metres = distance(self.senses.me, door)
        if metres <= DOOR_METRES and abs(car.speed) <= ALMOST_STOPPED:
            self.input.enter = car.id
            return self.succeed("gets into {}", car.id)
        self.input.move, self.input.run = door, True
        return self.succeed("{:.0f} m from the door of {}", metres, car.id)


class WalkBehind(_Led):
    input = INPUT.write()

    def act(self) -> bool:
        me, leader, spacing = self.senses.me, self.leader(), self.rules.follow_distance
        if leader is None:
            return self.fail("it has no leader")
        metres = distance(me, leader)
        if metres > spacing:
            back = spacing / metres
            x, z = leader.x + (me.x - leader.x) * back, leader.z + (me.z - leader.z) * back
            self.input.move, self.input.run = Point(x, z), metres > spacing + RUN_BEYOND_METRES
        return self.succeed("{:.0f} m behind {}", metres, leader.id)
