"""The signs of effort that comes to nothing: `idle` and `futile`."""

from collections import deque
from statistics import fmean

from attrs import define

from rtsai.core.geometry import Point, distance, point
from rtsai.core.scalars import clock
from rtsai.lab.match.account import counted
from rtsai.lab.report.symptoms.scene import Outlook
from rtsai.lab.report.symptoms.signs import Sign
from rtsai.skirmish.host.services import Entity

IDLE_SHARE = 0.25
"""The share of the workers that must be idle at once."""
IDLE_SECONDS, WINDOW_SECONDS = 60, 150
"""They must have been so for the first of these, within the second."""
LULL_SECONDS = 5
"""A shorter pause is only the gap between two orders."""
REPEATS, REPEAT_SECONDS = 10, 30
POUNDING_SECONDS = 75
DENT = 0.1
"""The share of its health that a target must lose in that time."""


class IdleWorkers(Sign):
    """Workers stand still and fight nobody, though they could gather in safety."""

    kind, every, combat = "idle", 2, False

    def __init__(self) -> None:
        super().__init__()
        self._still: dict[int, tuple[Point, float]] = {}
        """Where each worker that has no job stands, and since when."""
        self._looks: deque[tuple[float, int]] = deque()
        self._start: float | None = None

    def look(self, side: Outlook) -> None:
        earlier, self._still, idle = self._still, {}, []
        for unit in side.workers:
            jobless = unit.order not in ("gather", "build", "repair") and unit.aboard is None
            if jobless and side.rules.types[unit.type].gathers and not side.is_fighting(unit):
                place, since = earlier.get(unit.id, (point(unit), side.at))
                if distance(place, unit) > side.near / 4:
                    place, since = point(unit), side.at
                self._still[unit.id] = place, since
                idle += [unit] * (side.at - since >= LULL_SECONDS)
        looks, many = self._looks, max(1, IDLE_SHARE * len(side.workers))
        while looks and looks[0][0] < side.at - WINDOW_SECONDS:
            looks.popleft()
        if len(idle) < many or not side.open_nodes(idle[0]):
            self._start = self._start if looks else None
            return
        looks.append((side.at, len(idle)))
        if len(looks) * self.every >= IDLE_SECONDS:
            self._start = looks[0][0] - LULL_SECONDS if self._start is None else self._start
            about = counted(round(fmean(count for _, count in looks)), "worker")
            title = f"{about} stood idle for {clock(side.at - self._start)}"
            self.tell(title, self._start, side.at, idle)


@define
class _Repeats:
    order: str
    place: Point
    since: float
    times: int = 0


class RefusedOrders(Sign):
    """A unit or a building is given one kind of order again and again, and does nothing."""

    kind, combat = "futile", False

    def __init__(self) -> None:
        super().__init__()
        self._runs: dict[int, _Repeats] = {}

    def look(self, side: Outlook) -> None:
        things, runs = side.scene.things, self._runs
        for id in [id for id in runs if id not in things or self._acts(side, things[id])]:
            del runs[id]
        for order, id in side.scene.orders.get(side.faction.id, ()):
            if not (thing := things.get(id)):
                continue
            if id not in runs or runs[id].order != order:
                runs[id] = _Repeats(order, point(thing), side.at)
            run = runs[id]
            run.times += 1
            if run.times >= REPEATS and side.at - run.since >= REPEAT_SECONDS:
                title = f"Its {thing.type} was given {run.times} orders to {order}, to no effect"
                self.tell(title, run.since, side.at, [thing], place=run.place)

    def _acts(self, side: Outlook, thing: Entity) -> bool:
        moved = distance(thing, self._runs[thing.id].place) > 2 * side.rules.catalogue.cell
        before = side.scene.before.get(thing.id, thing)
        cast = thing.ready != before.ready
        builds = thing.type in side.rules.yards and thing.order == "build"
        gathers = thing.order == before.order == "gather" and thing.target != before.target
        return bool(moved or cast or builds or gathers or thing.queue or side.is_fighting(thing))


@define
class _Pounding:
    since: float
    health: float
    last: float


class Pounding(Sign):
    """It hits one target for a long time, and that loses no health."""

    kind = "futile"

    def __init__(self) -> None:
        super().__init__()
        self._targets: dict[int, _Pounding] = {}

    def look(self, side: Outlook) -> None:
        things, now = side.scene.things, side.at
        for hit in side.blows_dealt:
            attacker, target = things.get(hit.attacker or 0), things.get(hit.target)
            if not (attacker and target and attacker.faction == side.faction.id):
                continue
            run = self._targets.get(target.id)
            if not run or now - run.last > 2 * LULL_SECONDS or target.health < run.health - DENT:
                run = self._targets[target.id] = _Pounding(now, target.health, now)
            run.last = now
            if now - run.since >= POUNDING_SECONDS and self._has_a_choice(side, attacker, target):
                title = f"It hit one {target.type} for {clock(now - run.since)}, to no effect"
                self.tell(title, run.since, now, [attacker], place=point(target))

    def _has_a_choice(self, side: Outlook, attacker: Entity, target: Entity) -> bool:
        others = [foe for foe in side.foes if distance(foe, target) > side.near]
        return attacker.type in side.rules.units and side.can_attack([attacker], others)
