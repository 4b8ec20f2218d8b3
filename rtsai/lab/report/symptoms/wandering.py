"""The signs of walking that gains nothing: `dithering` and `lured`."""

from attrs import Factory, define

from rtsai.core.geometry import Point, centre, distance, nearest, point, within
from rtsai.core.scalars import clock
from rtsai.lab.match.account import counted
from rtsai.lab.report.symptoms.scene import Outlook
from rtsai.lab.report.symptoms.signs import Sign
from rtsai.skirmish.host.services import Entity

LEAST_TURNS = 4
LEG_SECONDS = 45
"""Turns that lie further apart than this belong to different errands."""
LEAST_SHARE = 0.3
"""The share of its soldiers, or of its workers, that must be taken in."""
LURE = 2
"""How far they must have followed, in the catalogue's `near`."""
MOST_BAIT = 2
"""More enemies together than this are an army that is being pursued."""


@define
class _Walk:
    start: Point
    farthest: Point
    farthest_at: float = 0.0
    turns: list[tuple[float, Point]] = Factory(list)


def _are_many(units: list[Entity], of: list[Entity]) -> bool:
    return len(units) >= max(2, LEAST_SHARE * len(of))


class ToAndFro(Sign):
    """Units turn back at the same places again and again, and no enemy dies near them."""

    kind = "dithering"

    def __init__(self) -> None:
        super().__init__()
        self._walks: dict[int, _Walk] = {}

    def look(self, side: Outlook) -> None:
        killed = [each for each in side.scene.dead if each.faction not in side.team]
        earlier, self._walks = self._walks, {}
        for units in (side.fighters, side.workers):
            turned = False
            for unit in units:
                walk = earlier.get(unit.id)
                if not walk or (killed and within(killed, 1.5 * side.near, unit)):
                    walk = _Walk(point(unit), point(unit))
                self._walks[unit.id] = walk
                turned |= self._turns(side, unit, walk)
            if turned:
                self._judge(side, units)

    def _turns(self, side: Outlook, unit: Entity, walk: _Walk) -> bool:
        """Whether it has now come back some way towards the place of its last turn."""
        away, reached = distance(walk.start, unit), distance(walk.start, walk.farthest)
        if away >= reached:
            walk.farthest, walk.farthest_at = point(unit), side.at
        if reached - away < side.near / 2:
            return False
        at, place, turns = walk.farthest_at, walk.farthest, walk.turns
        if unit.aboard is not None or self._is_at_work(side, unit, place):
            turns.clear()
        else:
            elsewhere = turns[1:] and distance(turns[-2][1], place) > side.near
            if turns and (elsewhere or at - turns[-1][0] > LEG_SECONDS):
                turns.clear()
            turns.append((at, place))
        walk.start, walk.farthest, walk.farthest_at = place, point(unit), side.at
        return len(turns) >= LEAST_TURNS

    def _is_at_work(self, side: Outlook, unit: Entity, place: Point) -> bool:
        """A gatherer turns at its node, and a builder at its site."""
        if not side.rules.types[unit.type].gathers and unit.type not in side.rules.workers:
            return False
        if unit.order in ("build", "repair"):
            return True
        node = unit.order == "gather" and nearest(side.view.nodes, place)
        return bool(node and distance(node, place) <= side.near / 2 + node.size)

    def _judge(self, side: Outlook, units: list[Entity]) -> None:
        walks = self._walks
        pacing = [
            unit
            for unit in units
            if len(turns := walks[unit.id].turns) >= LEAST_TURNS
            and side.at - turns[-1][0] <= LEG_SECONDS
        ]
        if _are_many(pacing, units):
            turns = max((walks[unit.id].turns for unit in pacing), key=len)
            who = counted(len(pacing), side.rules.types[pacing[0].type].role)
            lasted = clock(turns[-1][0] - turns[0][0])
            title = f"{who} went to and fro: {len(turns)} turns in {lasted}"
            self.tell(title, turns[0][0], side.at, pacing)


@define
class _Chase:
    since: float
    start: Point
    health: float
    followers: set[int]


class Lured(Sign):
    """Soldiers follow one enemy a long way from home, and do it no harm."""

    kind, every = "lured", 2

    def __init__(self) -> None:
        super().__init__()
        self._chases: dict[int, _Chase] = {}

    def look(self, side: Outlook) -> None:
        earlier, self._chases, rules = self._chases, {}, side.rules
        moving = [unit for unit in side.fighters if unit.order in ("attack", "attackMove")]
        bases = [foe for foe in side.foes if foe.type in rules.buildings] if moving[1:] else []
        for foe in (foe for foe in side.foes if bases and foe.type not in rules.buildings):
            if len(side.foe_grid.within(side.near, foe)) > MOST_BAIT:
                continue
            close = within(moving, 1.25 * side.near, foe)
            chase = earlier.get(foe.id)
            followers = [unit for unit in close if chase and unit.id in chase.followers]
            if chase and followers[1:] and foe.health > chase.health - 1 / 3:
                self._chases[foe.id] = chase
                self._judge(side, chase, foe, followers, bases)
            elif close[1:]:
                ids = {unit.id for unit in close}
                self._chases[foe.id] = _Chase(side.at, centre(close), foe.health, ids)

    def _judge(
        self, side: Outlook, chase: _Chase, foe: Entity, units: list[Entity], bases: list[Entity]
    ) -> None:
        """Those who come nearer to an enemy's building may only be going the same way."""
        here = centre(units)
        way = distance(chase.start, here)
        if way < LURE * side.near or side.is_at_home(here) or not _are_many(units, side.fighters):
            return
        if distance(chase.start, foe) < way:  # It is they who are being followed.
            return
        gained = max(distance(chase.start, base) - distance(here, base) for base in bases)
        if gained < way / 3 or all(unit.target == foe.id for unit in units):
            title = f"{counted(len(units), 'soldier')} followed one {foe.type} for {way:.0f}"
            self.tell(f"{title}, and never caught it", chase.since, side.at, units, place=here)
