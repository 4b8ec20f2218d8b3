"""Leaving the lane: to overtake, to park, and to get around what a driver is stuck on."""

from math import copysign

from rtsai.roles.keys import INPUT, ROADS, SENSES, STATE
from rtsai.roles.nodes.driving import CAR_GAP_METRES, CAR_WIDTH, CROSSING_METRES, STANDING, Driving

KERB_METRES = 4.0
"""From the middle of a lane to the middle of a parked car."""
NEATLY = 0.4
"""The metres off the kerb's line that leave a parked car clear of the lane."""
BAY_METRES = 16.0
"""The free kerb that it needs to pull in."""
CLEAR_OF_CROSSING_METRES = 22.0
PASSING_SECONDS = 1.5
"""It pulls out behind a car that it would reach in this time, were that standing."""
STUCK_SECONDS = 1.5
BACKING_SECONDS = (1.0, 2.2)
"""It backs out for a time between these, so that two cars stuck on each other act apart."""
DETOUR_SECONDS = 3.5


class _Lanes(Driving):
    senses = SENSES.read()
    state = STATE.write()

    @property
    def kerb(self) -> float:
        return self.rules.lane + copysign(KERB_METRES, self.rules.lane)

    def room(self, lane: float, behind: float = CAR_GAP_METRES - 2) -> float:
        """The free metres ahead in a lane; none if a car is alongside."""
        helm, room = self.helm, float("inf")
        for other in helm.cars:
            along, right = helm.stretch.locate(other)
            if abs(right - lane) < CAR_WIDTH and along > helm.along - behind:
                room = min(room, max(0, along - helm.along))
        return room


class PullOver(_Lanes):
    """Takes the first free kerb that is clear of a crossing. After a race, either side will do."""

    roads = ROADS.read()

    def act(self) -> bool:
        if not self.errand.parks:
            return self.fail("not there yet")
        helm, trip = self.helm, self.state.trip
        kerbs = (self.kerb, -self.kerb) if self.state.entry else (self.kerb,)
        at_kerb = any(abs(helm.right - kerb) < NEATLY for kerb in kerbs)
        if at_kerb and helm.along > CROSSING_METRES:
            trip.parked, helm.speed = True, 0
            return self.succeed("at the kerb")
        if self.senses.now < trip.lane_until:
            return self.fail("getting round something first")
        if not any(trip.lane == kerb and self.room(kerb, 0) > CAR_GAP_METRES + 1 for kerb in kerbs):
            free = (kerb for kerb in kerbs if self.room(kerb, behind=0) > BAY_METRES)
            trip.lane = None if self._near_crossing() else next(free, None)
        return self.succeed("looking for a free kerb" if trip.lane is None else "pulling in")

    def _near_crossing(self) -> bool:
        stretch = self.helm.stretch
        corner = stretch.bend(self.roads.onward(stretch)) > 0.5
        crossing = corner or len(self.roads.exits[stretch.end]) > 2
        return crossing and stretch.length - self.helm.along < CLEAR_OF_CROSSING_METRES


class ChooseLane(_Lanes):
    def act(self) -> bool:
        trip, own = self.state.trip, self.rules.lane
        if self.senses.now < trip.lane_until:
            return self.succeed("getting round something")
        if trip.lane is None and not self.errand.overtakes:
            return self.succeed("its own")
        needed = 2 * CAR_GAP_METRES + abs(self.car.speed) * PASSING_SECONDS
        room = self.room(own, behind=0 if trip.lane is None else CAR_GAP_METRES - 2)
        if room > needed:
            trip.lane = None
        elif self.errand.overtakes:
            other = self.room(-own, behind=0 if trip.lane == -own else CAR_GAP_METRES - 2)
            if abs(other - room) > CAR_GAP_METRES:
                trip.lane = -own if other > room else None
        elif room > self.room(trip.lane or own, behind=0):
            trip.lane = None
        return self.succeed("its own" if trip.lane is None else "passing")


class Stuck(_Lanes):
    """Passes when it has tried for a while to move and could not, and until it has backed out."""

    def act(self) -> bool:
        now, helm, trip = self.senses.now, self.helm, self.state.trip
        if now < trip.backing_until:
            return self.succeed("backing out")
        blocked = helm.blocker is not None and self.errand.speed > 1 and not helm.queueing
        if abs(self.car.speed) > STANDING or not (blocked or helm.speed > 1):
            trip.stalled_since = None
            return self.fail("no")
        if trip.stalled_since is None:
            trip.stalled_since = now
        patient = helm.speed <= 1 and not self.errand.overtakes
        if now - trip.stalled_since < (self.rules.patience_seconds if patient else STUCK_SECONDS):
            return self.fail("standing for {:.0f} s", now - trip.stalled_since)
        own, dice = self.rules.lane, self.state.dice
        lanes = [lane for lane in (own, -own, self.kerb) if lane != (trip.lane or own)]
        free = [lane for lane in lanes if self.room(lane) > 2 * CAR_GAP_METRES]
        least, most = BACKING_SECONDS
        trip.backing_until = now + least + (most - least) * dice.random()
        trip.lane, trip.stalled_since = dice.choice(free or lanes), None
        trip.lane_until = trip.backing_until + DETOUR_SECONDS
        return self.succeed("it cannot go on")


class BackOut(Driving):
    input = INPUT.write()

    def act(self) -> bool:
        # In reverse, the opposite lock swings the nose toward where it wants to go.
        self.input.steer, self.input.throttle = -self.input.steer, -1.0
        return self.succeed("in reverse")
