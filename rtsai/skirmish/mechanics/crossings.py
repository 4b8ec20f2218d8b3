"""The tree of a squad of transports: it takes passengers aboard, finds a beach, and lands them."""

from collections import Counter
from math import sqrt

from rtsai.core.geometry import Point, Spot, centre, distance, nearest_first, point
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.host.chart import Beach
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.mechanics.transport import FLEET, Crossing, Travellers, crossing_of
from rtsai.skirmish.nodes import DANGER, Subtree
from rtsai.skirmish.state import Goal

STILL_SECONDS, STRAGGLER_SECONDS, APPROACH_SECONDS = 8, 25, 120
"""How long boarding may make no progress: with nobody on the way, with some aboard, and at most."""
REVIEW_SECONDS = 3
"""The time between two looks for a better beach."""
DETOUR = 6
"""How far it goes round, in the game's `near`, to avoid defenders as strong as its passengers."""
MOST_TRIES = 2
"""How often the order to unload is given at one beach."""
_COMPASS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class Cross(Subtree):
    """Leads a squad of transports: it takes passengers aboard, finds a beach, and lands them."""


class _OfCrossing(SquadLeaf):
    fleet = FLEET.read()
    danger = DANGER.read()

    @property
    def crossing(self) -> Crossing:
        return crossing_of(self.squad)

    def _waiting(self) -> list[Entity]:
        return self.fleet.waiting().get((self.crossing.start, self.crossing.goal), [])

    def _beaches(self, island: int | None, around: Spot) -> list[Beach]:
        """Where its transports can call. One that flies can do so inland too."""
        rules, chart, view, first = self.rules, self.fleet.chart, self.view, self.members[0]
        beaches = chart.beaches(island)
        if rules.types[first.type].moves == "air":
            ring = ((x / sqrt(x * x + z * z), z / sqrt(x * x + z * z)) for x, z in _COMPASS)
            spots = [
                *(Point(around.x + x * rules.near, around.z + z * rules.near) for x, z in ring),
                *map(point, [around, *beaches]),
            ]
            beaches = [Beach(*at, at, island or 0, 0) for at in spots if chart.island(at) == island]
        else:
            beaches = [beach for beach in beaches if beach.sea == chart.region("water", first)]
        built = [*view.buildings, *(e for e in view.known if e.type in rules.buildings)]
        room = 2 * rules.catalogue.lane
        clear = [
            beach
            for beach in beaches
            if not self.state.avoids("beach", beach)
            and all(distance(beach, b) > rules.types[b.type].size / 2 + room for b in built)
        ]
        return clear or beaches

    def _defenders(self, beach: Spot) -> float:
        return self.rules.strength(e for t in self.danger.along(beach, beach) for e in t.enemies)

    def _give_up(self, beach: Spot) -> None:
        self.state.note_setback("beach", beach, self.rules.near / 3, self.view.now, times=2)


class ChoosePickup(_OfCrossing):
    """Chooses a safe beach that is near the passengers, and on the side of their goal."""

    def act(self) -> bool:
        crossing, waiting = self.crossing, self._waiting()
        if crossing.pickup is None:
            middle = centre(waiting or self.members)
            goal = self.fleet.goal_of(waiting[0]) if waiting else middle
            beach = min(
                self._beaches(crossing.start, middle),
                key=lambda b: (self._defenders(b), distance(middle, b) + distance(b, goal) / 2),
                default=None,
            )
            if beach is None:
                self.squads.end(self.squad)
                return self.fail("its transports can reach no shore there")
            crossing.pickup, crossing.mooring = point(beach), beach.mooring
            self.squad.goal = Goal(*beach.mooring, self.view.now)
        return self.succeed("at {:.0f}, {:.0f}", *crossing.pickup)


class Board(_OfCrossing):
    """Calls transports and passengers to the beach, and fills each transport that is there."""

    def act(self) -> bool:
        crossing, members, waiting = self.crossing, self.members, self._waiting()
        if not (crossing.pickup and crossing.mooring):
            return self.fail("no beach has been chosen")
        called_by = self.state.record(Travellers).called_by
        if uncalled := [unit.id for unit in waiting if called_by.get(unit.id) != self.squad.id]:
            self.orders.tell("move", uncalled, *crossing.pickup)
            called_by |= dict.fromkeys(uncalled, self.squad.id)
        aboard = self.fleet.aboard(members)
        seats = Counter([unit.aboard for unit in aboard])
        seats.update(unit.target for unit in waiting if unit.order == "board")
        free = [unit for unit in waiting if unit.order != "board"]
        for transport in members:
            at_rest = transport.order == "idle"
            if transport.id not in crossing.called or (
                at_rest and distance(transport, crossing.mooring) > self.rules.near
            ):
                self.orders.move([transport], crossing.mooring)
                crossing.called = sorted({*crossing.called, transport.id})
            elif at_rest and free:
                room = max(self.rules.types[transport.type].carries - seats[transport.id], 0)
                free = nearest_first(free, transport)
                if room:
                    self.orders.tell("board_transport", ids(free[:room]), transport.id)
                free = free[room:]
        if len(aboard) > crossing.aboard:
            crossing.progress_at = self.view.now
        crossing.aboard = len(aboard)
        return self.succeed("{} aboard, {} waiting", len(aboard), len(waiting))


class CastOff(_OfCrossing):
    """Leaves when all are aboard, when there is no more room, or when nobody else is coming."""

    def act(self) -> bool | None:
        crossing, members, waiting = self.crossing, self.members, self._waiting()
        room = sum(self.rules.types[unit.type].carries for unit in members) - crossing.aboard
        coming = any(unit.order != "idle" for unit in (*members, *waiting))
        patience = STRAGGLER_SECONDS if crossing.aboard else APPROACH_SECONDS
        late = self.view.now - crossing.progress_at >= (patience if coming else STILL_SECONDS)
        if waiting and room > 0 and not late:
            return self.wait("there is room for {} more", room)
        if crossing.aboard:
            self.squads.set_phase(self.squad, "active")
            return self.wait("it leaves with {}; {} stay behind", crossing.aboard, len(waiting))
        self.squads.end(self.squad)
        if waiting and crossing.pickup:
            self._give_up(crossing.pickup)
        return self.fail("nobody could board here" if waiting else "nobody is waiting any more")


class SendEmptyBack(_OfCrossing):
    """Frees each transport that is empty, and sends it back for the rest."""

    def act(self) -> bool:
        laden = {unit.aboard for unit in self.fleet.aboard(self.members)}
        if not (empty := [unit for unit in self.members if unit.id not in laden]):
            return self.fail("none is empty")
        self.orders.move(empty, self.crossing.mooring or self.view.base, standby=True)
        self.squads.release(ids(empty))
        return self.succeed("{} go back", len(empty))


class ChooseLanding(_OfCrossing):
    """Chooses the beach that is nearest to the goal, going round to avoid its defenders."""

    def act(self) -> bool | None:
        crossing, now, near = self.crossing, self.view.now, self.rules.near
        if not (aboard := self.fleet.aboard(self.members)):
            return self.fail("nobody is aboard")
        goal, island = self.fleet.goal_of(aboard[0]), self.fleet.bound_for(aboard[0])
        before = crossing.landing if island == crossing.goal else None
        if before and now < crossing.review_at:
            return self.succeed("at {:.0f}, {:.0f}", *before)
        crossing.goal, crossing.review_at = island, now + REVIEW_SECONDS
        start, strength = self.members[0], self.rules.strength(aboard) or 1

        def cost(beach: Beach) -> float:
            risk = (self._defenders(beach) + self._guns_on_the_way(start, beach) / 2) / strength
            kept = near * (point(beach) == before)  # So that it does not waver between two.
            return DETOUR * near * risk + distance(beach, goal) + distance(start, beach) / 2 - kept

        beaches = self._beaches(island, goal) or self._beaches(crossing.start, start)
        if not beaches:
            return self.wait("its transports can reach no shore")
        beach = min(beaches, key=cost)
        if point(beach) != before:
            crossing.landing, crossing.tries = point(beach), 0
            self.squad.goal = Goal(beach.x, beach.z, now)
        how = "the least defended beach" if self._defenders(beach) else "a quiet beach"
        return self.succeed("{}, at {:.0f}, {:.0f}", how, beach.x, beach.z)

    def _guns_on_the_way(self, transport: Entity, beach: Spot) -> float:
        rules, threats = self.rules, self.danger.along(transport, beach)
        foes = (enemy for threat in threats for enemy in threat.enemies)
        return rules.strength(foe for foe in foes if rules.can_hit(foe.type, transport.type))


class Unload(_OfCrossing):
    """Gives the order to land. A beach at which that comes to nothing is given up."""

    def act(self) -> bool | None:
        crossing, members = self.crossing, self.members
        if not crossing.landing:
            return self.fail("no beach has been chosen")
        stopped = [unit for unit in members if unit.order != "unload" or not crossing.tries]
        if stopped and crossing.tries >= MOST_TRIES:
            self._give_up(crossing.landing)
            crossing.landing = None
            return self.wait("nobody can get off here")
        for transport in stopped:
            self.orders.book([transport.id], "unload")
            self.orders.tell("unload_transport", transport.id, *crossing.landing)
        crossing.tries += bool(stopped)
        return self.wait("{:.0f} to go", min(distance(u, crossing.landing) for u in members))
