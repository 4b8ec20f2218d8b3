"""Scouting under fog, on the claims and the intel of `rtsai.missions`."""

from collections.abc import Iterator
from math import ceil

from rtsai.core.geometry import Spot, distance, nearest
from rtsai.missions.areas import Area
from rtsai.missions.scouting import next_errand
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import DANGER, ROSTER, RULES, SQUADS, STATE, SURVEY, VARIABLES, VIEW
from rtsai.skirmish.leaves import PlanLeaf
from rtsai.skirmish.plan.parts import Scout
from rtsai.skirmish.squad_state import Goal, Priority
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import View

LOOK_SECONDS = 2
STALE_SECONDS = 60
"""How old the intel on an area is when it is worth another look."""
MOST_SQUARES = 24
"""The most squares along one side of the map."""
MOST_SWEEPERS = 8
PATIENCE = 3
"""A scout gives up after a walk this many times as long as the straight line."""
_LOOKED = "looked"


class Squares:
    """The map as areas, each about as wide as a unit sees."""

    def __init__(self, size: Point, near: float) -> None:
        self.columns, self.rows = (min(ceil(side / near), MOST_SQUARES) for side in size)
        self.width, self.depth = size.x / self.columns, size.z / self.rows

    def __iter__(self) -> Iterator[Area]:
        return iter(range(self.columns * self.rows))

    def at(self, spot: Spot) -> Area:
        column = min(int(spot.x / self.width), self.columns - 1)
        return min(int(spot.z / self.depth), self.rows - 1) * self.columns + column

    def centre(self, area: Area) -> Point:
        row, column = divmod(area, self.columns)
        return Point((column + 0.5) * self.width, (row + 0.5) * self.depth)

    def neighbours(self, area: Area) -> Iterator[Area]:
        row, column = divmod(area, self.columns)
        for r, c in ((row, column - 1), (row, column + 1), (row - 1, column), (row + 1, column)):
            if 0 <= r < self.rows and 0 <= c < self.columns:
                yield r * self.columns + c

    def cost(self, area: Area) -> int:
        return 1


def _has_lost_the_enemy(rules: Rules, view: View, state: FactionState) -> bool:
    if not view.rivals or any(enemy.type in rules.buildings for enemy in view.known):
        return False
    squares = Squares(view.map_size, rules.near)
    return all(
        squares.at(start) in state.scouting.seen or state.avoids("target", start)
        for start in (Point(*rival.start) for rival in view.rivals)
    )


class SendScouts(PlanLeaf):
    """Notes what is in sight, and keeps as many units in the scouts' squad as are wanted."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    variables = VARIABLES.read()
    state = STATE.write()
    squads = SQUADS.write()
    survey = SURVEY.write()

    def __init__(self, settings: Scout) -> None:
        super().__init__(f"{settings.count} {settings.unit}")
        self.settings = settings

    def act(self) -> bool:
        view, state, squads = self.view, self.state, self.squads
        scouts = squads.held_by(self.roster.soldiers + self.roster.workers, squads.of_kind("scout"))
        self.survey = "scout" not in state.pauses
        if not self.survey:
            return self.succeed("{} out", len(scouts))
        squares = Squares(view.map_size, self.rules.near)
        visible = view.in_sight([squares.centre(area) for area in squares])
        state.scouting.see((area for area in squares if visible[area]), view.now)
        state.pauses["scout"] = view.now + LOOK_SECONDS
        sweeping = _has_lost_the_enemy(self.rules, view, state)
        wanted = [] if all(visible) else ids(self._pick(scouts, sweeping))
        self._keep(ids(scouts), wanted)
        if not wanted:
            return self.fail("nothing is hidden" if all(visible) else "no scout is out")
        return self.succeed("{} sweep for the enemy" if sweeping else "{} out", len(wanted))

    def _keep(self, scouts: list[int], wanted: list[int]) -> None:
        squads, scouting, squad = self.squads, self.state.scouting, self.squads.first("scout")
        scouting.claims = {area: id for area, id in scouting.claims.items() if id in scouts}
        if squad and wanted:
            squads.claim(squad, wanted)
            squads.release(id for id in scouts if id not in wanted)
        elif squad:
            squads.end(squad)
        elif wanted:
            squads.form("scout", "Scouts", Priority.ERRAND, wanted, "recruiting")

    def _pick(self, scouts: list[Entity], sweeping: bool) -> list[Entity]:
        roster, settings, pauses = self.roster, self.settings, self.state.pauses
        if sweeping:
            return (scouts + roster.free_soldiers())[:MOST_SWEEPERS]
        resting = settings.every and not scouts and (_LOOKED in pauses or not self.state.unseen)
        if resting or self.variables.unmet(settings.when):
            return []
        able = scouts + self.squads.free(self.view.units, Priority.GATHERING)
        types = self.rules.named(settings.unit)
        return [unit for unit in able if unit.type in types][: settings.count]


class LookAtBase(SquadLeaf):
    """Leads scouts round danger to the enemy's base that may hide the most, and then home."""

    danger = DANGER.read()

    def __init__(self, every: float) -> None:
        super().__init__(f"every {every:g} s")
        self.every = every

    def act(self) -> bool:
        view, state, squad = self.view, self.state, self.squad
        if not view.rivals or _has_lost_the_enemy(self.rules, view, state):
            return self.fail("no enemy base is known")
        state.pauses[_LOOKED] = view.now + self.every
        squad.goal = goal = squad.goal or self._most_hidden()
        if goal and not view.in_sight([goal])[0] and all(self._lead(u, goal) for u in self.members):
            self.squads.set_phase(squad, "active")
            return self.succeed("on the way to {:.0f}, {:.0f}", goal.x, goal.z)
        self.orders.move(self.members, view.base, standby=True)
        self.squads.end(squad)
        return self.succeed("it has seen what it can")

    def _most_hidden(self) -> Goal | None:
        view, unseen, buildings = self.view, self.state.unseen, self.rules.buildings
        if not (hidden := [rival for rival in view.rivals if rival.id in unseen]):
            return None
        rival = max(hidden, key=lambda rival: sum(unseen[rival.id].values()))
        theirs = (e for e in view.known if e.faction == rival.id and e.type in buildings)
        place = nearest(theirs, Point(*rival.start)) or Point(*rival.start)
        return Goal(place.x, place.z, view.now)

    def _lead(self, unit: Entity, goal: Goal) -> bool:
        """Keep it going, and say whether it can. It braves the guards of the base itself."""
        near, speed = self.rules.near, self.rules.types[unit.type].speed
        ahead = (t for t in self.danger.along(unit, goal) if distance(t, goal) > 1.5 * near)
        threat = nearest((t for t in ahead if distance(t, unit) < t.radius + near / 4), unit)
        if threat and (place := self.danger.way_round(unit, goal, threat, unit.type)):
            self.orders.move([unit], place)
        elif threat:
            return False
        elif unit.order == "idle" or self.squad.phase == "recruiting":
            self.orders.move([unit], goal)
        return (self.view.now - goal.progress_at) * speed < PATIENCE * distance(
            self.view.base, goal
        )


class Explore(SquadLeaf):
    """Leads scouts to the enemy's start, then to unseen ground, then to the oldest intel.

    They keep to their own island, unless the enemy has been lost.
    """

    survey = SURVEY.read()

    def act(self) -> bool:
        if self.survey:
            squares = Squares(self.view.map_size, self.rules.near)
            self.squads.release([u.id for u in self.members if not self._lead(u, squares)])
        if not self.squad.units:
            return self.fail("no place needs a look")
        self.squads.set_phase(self.squad, "active")
        return self.succeed("{} on the way to look", len(self.squad.units))

    def _lead(self, unit: Entity, squares: Squares) -> bool:
        """Keep the unit on an errand, and say whether there is one."""
        view, scouting, now = self.view, self.state.scouting, self.view.now
        area = scouting.claim_of(unit.id)
        if area is not None and scouting.seen.get(area) != now:
            if unit.order != "idle":
                return True
            scouting.give_up(unit.id, now + 3 * STALE_SECONDS)
        if view.chart and not _has_lost_the_enemy(self.rules, view, self.state):
            overseas = (a for a in squares if not view.can_reach(unit, squares.centre(a)))
            scouting.barred |= dict.fromkeys(overseas, now + LOOK_SECONDS)
        start = view.enemy_start and squares.at(view.enemy_start)
        if (
            start is not None
            and start not in scouting.seen
            and scouting.is_open(start, unit.id, now)
        ):
            scouting.claim(unit.id, start)
        else:
            next_errand(scouting, squares, unit.id, squares.at(unit), now, STALE_SECONDS)
        if (area := scouting.claim_of(unit.id)) is None:
            return False
        self.orders.move([unit], squares.centre(area))
        return True
