"""Standing, posing and going to places on foot."""

from collections.abc import Callable, Sequence

from rtsai.core.geometry import distance
from rtsai.core.nodes import Leaf
from rtsai.roles.cast import Visit, hour_of
from rtsai.roles.keys import CAST, HOST, INPUT, NEWS, SENSES, STATE
from rtsai.roles.services import Pose
from rtsai.roles.state import NpcState

ARRIVAL_METRES = 1.0


class Is(Leaf):
    """A guard on what the NPC remembers."""

    state = STATE.read()

    def __init__(self, name: str, holds: Callable[[NpcState], object]) -> None:
        super().__init__(name)
        self.holds = holds

    def act(self) -> bool:
        return self.succeed("yes") if self.holds(self.state) else self.fail("no")


class Down(Leaf):
    senses = SENSES.read()

    def act(self) -> bool:
        condition = self.senses.me.condition
        return self.fail("on its feet") if condition == "up" else self.succeed("{}", condition)


class LieStill(Leaf):
    """Nobody is safe who cannot move. A threat is not forgotten, so it hides again on waking."""

    state = STATE.write()

    def act(self) -> bool:
        self.state.hiding_since = self.state.untying_since = None
        return self.succeed("gives no input")


class Stand(Leaf):
    input = INPUT.write()

    def __init__(self, name: str, pose: Pose = "stand") -> None:
        super().__init__(name)
        self.pose = pose

    def act(self) -> bool:
        self.input.pose = self.pose
        return self.succeed("stays where it is")


class At(Leaf):
    senses = SENSES.read()
    cast = CAST.read()

    def __init__(self, place: str) -> None:
        super().__init__(f"at {place}")
        self.spot = place

    def act(self) -> bool:
        metres = distance(self.senses.me, self.cast.places[self.spot])
        return self.succeed("yes") if metres <= ARRIVAL_METRES else self.fail("not yet")


class _Goes(Leaf):
    senses = SENSES.read()
    cast = CAST.read()
    state = STATE.write()
    input = INPUT.write()
    news = NEWS.write()

    def go(self, place: str, *, run: bool = False) -> bool:
        there, state = self.cast.places[place], self.state
        metres = distance(self.senses.me, there)
        was_there, state.arrived = state.arrived, metres <= ARRIVAL_METRES
        if not state.arrived:
            self.input.move, self.input.run = there, run
            return self.succeed("{:.0f} m from {}", metres, place)
        if not was_there:
            self.news.append(("npc.arrived", {"place": place}))
        return self.succeed("at {}", place)


class GoTo(_Goes):
    def __init__(self, place: str, *, run: bool) -> None:
        super().__init__(f"run to {place}" if run else f"stay at {place}")
        self.spot, self.run = place, run

    def act(self) -> bool:
        return self.go(self.spot, run=self.run)


class WalkRoute(_Goes):
    def __init__(self, route: Sequence[str]) -> None:
        super().__init__(f"walk round {', '.join(route)}")
        self.route = route

    def act(self) -> bool:
        state = self.state
        if distance(self.senses.me, self.cast.places[self.route[state.stop]]) <= ARRIVAL_METRES:
            state.stop = (state.stop + 1) % len(self.route)
        return self.go(self.route[state.stop])


class KeepSchedule(_Goes):
    host = HOST.read()

    def __init__(self, day: Sequence[Visit]) -> None:
        super().__init__(f"keep to {', '.join(f'{visit.at} {visit.place}' for visit in day)}")
        self.latest_first = sorted(((hour_of(v.at), v.place) for v in day), reverse=True)

    def act(self) -> bool:
        hour = self.host.hour()
        for since, place in self.latest_first:
            if since <= hour:
                return self.go(place)
        return self.go(self.latest_first[0][1])  # The evening's last place lasts past midnight.
