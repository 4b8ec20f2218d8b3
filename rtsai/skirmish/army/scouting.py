"""The one way to scout: each unit is led round danger to a spot that is worth a look."""

from math import ceil, inf

from attrs import Factory, define, frozen

from rtsai.core.blackboard import Blackboard
from rtsai.core.geometry import Point, Spot, distance, nearest, point, within
from rtsai.core.located import Faults
from rtsai.core.settings import Scalar, Seconds, setting
from rtsai.skirmish.army.marching import MOST_TRIES, TaskLeaf, may_send_again
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import DANGER, GROUND, RULES, STATE, VARIABLES, VIEW, Subtree, Variable
from rtsai.skirmish.settings import Conditions, conditions, counted
from rtsai.skirmish.state import FactionState, Goal, Priority
from rtsai.skirmish.view.danger import SIDES
from rtsai.skirmish.view.memory import Intel
from rtsai.skirmish.view.places import Place
from rtsai.skirmish.view.sight import View

LOOK_SECONDS = 2
STALE_SECONDS = 60
"""How long ago a square must have been seen to be worth another look."""
BARRED_SECONDS = 180
"""How long a square is left alone after a scout has failed to get there."""
LOST_SECONDS, MOST_LOST = 45, 4
"""The pause before the next scout, for each of those that have died in a row."""
MOST_SQUARES = 24
"""The most squares along one side of the map."""
MOST_SWEEPERS = 8
FEW_HANDS = 4
"""With fewer gatherers than this, none leaves its work to scout."""
PATIENCE = 3
"""A scout gives up after a walk this many times as long as the straight line."""
_LOOKED, _LOST = "looked", "scout lost"


@define
class Survey:
    """By the number of each square of the map, when it was last in sight."""

    seen: dict[int, float] = Factory(dict)
    at: float | None = None


class Squares:
    """The map in squares, each about as wide as a unit sees, and what is known of them."""

    def __init__(self, rules: Rules, view: View, state: FactionState) -> None:
        size, self._rules, self._view, self._state = view.map_size, rules, view, state
        self._columns, self._rows = (min(ceil(side / rules.near), MOST_SQUARES) for side in size)
        self._width, self._depth = size.x / self._columns, size.z / self._rows
        self.survey = survey = state.record(Survey)
        if survey.at is None or not 0 <= view.now - survey.at < LOOK_SECONDS:
            visible = view.in_sight(list(map(self.centre, self.all)))
            survey.seen |= {square: view.now for square in self.all if visible[square]}
            survey.at = view.now

    @property
    def all(self) -> range:
        return range(self._columns * self._rows)

    def at(self, spot: Spot) -> int:
        column = min(int(spot.x / self._width), self._columns - 1)
        return min(int(spot.z / self._depth), self._rows - 1) * self._columns + column

    def centre(self, square: int) -> Point:
        row, column = divmod(square, self._columns)
        return Point((column + 0.5) * self._width, (row + 0.5) * self._depth)

    def unseen_since(self, time: float) -> list[int]:
        return [square for square in self.all if self.survey.seen.get(square, -inf) < time]

    def has_seen_the_starts(self) -> bool:
        return all(self.has_seen(Point(*rival.start)) for rival in self._view.rivals)

    def has_seen(self, spot: Spot) -> bool:
        """A place that it has given up counts as seen."""
        return self.at(spot) in self.survey.seen or self._state.avoids("target", spot)

    def has_lost_the_enemy(self) -> bool:
        view, buildings = self._view, self._rules.buildings
        known = not buildings.isdisjoint(view.enemy_types)
        return bool(view.rivals) and not known and self.has_seen_the_starts()


def _is_searching(board: Blackboard) -> bool:
    return Squares(RULES(board), VIEW(board), STATE(board)).has_lost_the_enemy()


@frozen
class Scouting:
    """Scouting under fog. Once no enemy building is known, free soldiers sweep the map too."""

    unit: str | None = setting(
        "The unit to send. By default, the quickest for its price.", default=None, names="unit"
    )
    count: int = counted("How many scouts to keep on the map.", default=1)
    when: Conditions = conditions("They scout only while these hold.")
    every: Seconds | None = setting(
        "They look only at the enemy's base, and go again this long after each look.",
        default=None,
        minimum=1,
        maximum=3600,
    )


class Explore(Subtree):
    """Leads the scouts: to the enemy's base, or over the whole map."""

    @frozen
    class Settings:
        base_only: bool = setting("Whether they look only at the enemy's base.", default=False)


class SendScouts(Commander):
    """In a `muster`: keeps as many free units in the scouts' squad as are wanted."""

    variables = VARIABLES.read()
    muster = MUSTER.read()
    Settings = Scouting
    settings: Scouting

    @define
    class Memory:
        out: list[int] = Factory(list)
        lost: int = 0
        """How many have died since one came back."""

    memory: Memory
    offers = (
        Variable(
            "searching",
            "Whether it has seen every enemy's start, and knows of no enemy building.",
            _is_searching,
            bool,
        ),
    )

    def label(self) -> str:
        return f"SendScouts ({self.settings.count} {self.settings.unit or 'unit'})"

    def act(self) -> bool:
        squads, now, squad = self.squads, self.view.now, self.squads.first(self.muster)
        scouts, squares = (
            squads.members(squad) if squad else [],
            Squares(self.rules, self.view, self.state),
        )
        if scouts and self.settings.every:
            self.state.pauses[_LOOKED] = now + self.settings.every
        self._note_losses(scouts)
        if squares.survey.at != now:
            return self.succeed("{} out", len(scouts))
        hidden, sweeping = squares.unseen_since(now), squares.has_lost_the_enemy()
        wanted = ids(self._pick(scouts, sweeping, squares)) if hidden else []
        if squad:
            squads.claim(squad, wanted)
            squads.release(id for id in ids(scouts) if id not in wanted)
        elif wanted:
            squads.form(self.muster, "scout", "Scouts", Priority.ERRAND, wanted)
        if not wanted:
            return self.fail("no scout is out" if hidden else "nothing is hidden")
        return self.succeed("{} sweep for the enemy" if sweeping else "{} out", len(wanted))

    def _note_losses(self, scouts: list[Entity]) -> None:
        memory, view = self.memory, self.view
        alive = (view.by_id[id] for id in memory.out if id in view.by_id)
        away = [unit for unit in alive if not view.at_home(unit, self.rules.near)]
        out = sorted({*ids(scouts), *ids(away)})  # The way home is part of the trip.
        if gone := set(memory.out).difference(out):
            memory.lost = 0 if gone <= view.by_id.keys() else min(memory.lost + 1, MOST_LOST)
            self.state.pauses[_LOST] = view.now + LOST_SECONDS * memory.lost
        memory.out = out

    def _pick(self, scouts: list[Entity], sweeping: bool, squares: Squares) -> list[Entity]:
        settings, resting = self.settings, not scouts and "explored" in self.state.pauses
        if sweeping:
            free = (u for u in self.roster.free_soldiers() if not self._is_needed(u))
            return [] if resting else [*scouts, *free][:MOST_SWEEPERS]
        if settings.every and not scouts:
            resting = _LOOKED in self.state.pauses or not self.state.record(Intel).unseen
        if _LOST in self.state.pauses and self.memory.lost:
            return scouts
        if resting or self.variables.unmet(settings.when):
            return []
        rules, able = self.rules, self.squads.free(self.view.units, Priority.GATHERING)
        spare = [unit for unit in able if not self._is_needed(unit)]
        types = rules.named(settings.unit) if settings.unit else self._quickest(scouts or spare)
        spare.sort(key=lambda unit: rules.price(unit.type) * bool(unit.item))
        return [unit for unit in scouts + spare if unit.type in types][: settings.count]

    def _quickest(self, units: list[Entity]) -> list[str]:
        """The one type that is quickest for its price."""
        rules, kinds = self.rules, (self.rules.types[unit.type] for unit in units)
        walkers = [kind for kind in kinds if kind.moves != "water" and not kind.carries]
        best = max(walkers, key=lambda k: k.speed**2 / (rules.price(k.id) or inf), default=None)
        return [best.id] if best else []

    def _is_needed(self, unit: Entity) -> bool:
        """Whether it brings in too large a share of the income to be spared."""
        types, done = self.rules.types, self.view.done
        return bool(unit.item) and sum(n for id, n in done.items() if types[id].gathers) < FEW_HANDS


@define
class Trip:
    x: float
    z: float
    since: float
    length: float
    orders: int = 0
    """How often its scout has been set going since it last got nearer."""
    gained: float = 0.0
    """How much of the length it had behind it then."""


class Scout(TaskLeaf):
    """Looks round a place, or with `true` the whole map, without fighting."""

    key = "scout"
    danger = DANGER.read()
    ground = GROUND.read()

    @frozen
    class Settings:
        scout: Scalar = setting("The name of a place, or `true`.", names="place")

        def problems(self) -> Faults:
            if not (self.scout is True or isinstance(self.scout, str)):
                yield ("scout",), "must be the name of a place, or true for the whole map"

    @define
    class Memory:
        goals: dict[int, Trip] = Factory(dict)
        """Where each unit is going."""
        done: list[Point] = Factory(list)

    settings: Settings
    memory: Memory

    def label(self) -> str:
        return f"Scout ({'the whole map' if self.settings.scout is True else self.settings.scout})"

    def begin(self) -> bool:
        self.memory.goals, self.memory.done = {}, []
        return True

    def carry_out(self) -> bool | None:
        memory, members, now = self.memory, self.members, self.view.now
        goals = {u.id: memory.goals[u.id] for u in members if u.id in memory.goals}
        memory.goals = {id: g for id, g in goals.items() if self._lead(self.view.by_id[id], g)}
        for unit in members:
            while unit.id not in memory.goals and (spot := self._next_spot(unit)):
                if self._lead(unit, goal := Trip(*spot, now, distance(unit, spot))):
                    memory.goals[unit.id] = goal
        if first := next((memory.goals[u.id] for u in members if u.id in memory.goals), None):
            self.squad.goal = Goal(first.x, first.z, first.since)
            return self.wait("on the way to {:.0f}, {:.0f}", first.x, first.z)
        self.state.pauses["explored"] = now + STALE_SECONDS / 4
        return self.succeed("it has seen what it can")

    def _next_spot(self, unit: Entity) -> Point | None:
        view, name, done = self.view, self.settings.scout, self.memory.done
        if name is True:
            return self._next_square(unit)
        if name == "enemy":
            return self._next_base()
        if not (area := self.places.find(Place(name=str(name)))):
            return None
        sides = (0, 0), *SIDES
        spots = (view.on_map(area.x + i * area.radius, area.z + j * area.radius) for i, j in sides)
        return next((spot for spot in spots if spot not in done), None)

    def _next_square(self, unit: Entity) -> Point | None:
        """The enemy's start, then the nearest unseen ground, then what was seen longest ago.

        It keeps to its own island, unless the enemy has been lost.
        """
        view, memory, squares = self.view, self.memory, Squares(self.rules, self.view, self.state)
        seen, anywhere = squares.survey.seen, squares.has_lost_the_enemy()
        taken = {*memory.done, *map(point, memory.goals.values())}
        start = view.enemy_start and squares.at(view.enemy_start)
        ranked = [
            (seen.get(square, -inf), square != start, distance(unit, spot), spot)
            for square in squares.unseen_since(self.squad.task.begun_at - STALE_SECONDS)
            if (spot := squares.centre(square)) not in taken
            and f"square {square}" not in self.state.pauses
            and (anywhere or self.ground.can_reach(unit, spot))
        ]
        return min(ranked)[-1] if ranked else None

    def _next_base(self) -> Point | None:
        """The one that was seen longest ago. It goes on to another only from one that is gone."""
        view, done, squares = (
            self.view,
            self.memory.done,
            Squares(self.rules, self.view, self.state),
        )
        buildings = [enemy for enemy in view.known if enemy.type in self.rules.buildings]
        if any(within(buildings, self.rules.near, spot) for spot in done):
            return None
        ranked = []
        for rival in view.rivals:
            theirs = (building for building in buildings if building.faction == rival.id)
            base = point(nearest(theirs, start := Point(*rival.start)) or start)
            if base not in done:
                seen = squares.survey.seen.get(squares.at(base), -inf)
                ranked.append((seen, distance(base, view.base), base))
        return min(ranked)[-1] if ranked else None

    def _lead(self, unit: Entity, goal: Trip) -> bool:
        """Keep it going, and say whether it still is. It braves the guards of the goal itself."""
        view, near, speed = self.view, self.rules.near, self.rules.types[unit.type].speed
        by_sight = self.settings.scout in (True, "enemy")
        if distance(unit, goal) > near / 4 and not (by_sight and view.in_sight([goal])[0]):
            ahead = (t for t in self.danger.along(unit, goal) if distance(t, goal) > 1.5 * near)
            threat = nearest((t for t in ahead if distance(t, unit) < t.radius + near / 4), unit)
            way = self.danger.way_round(unit, goal, threat, unit.type) if threat else goal
            fresh, idle = goal.since == view.now, self.orders.doing[unit.id] == "idle"
            if (gained := goal.length - distance(unit, goal)) > goal.gained + near / 4:
                goal.orders, goal.gained = 0, round(gained, 6)
            goal.orders += fresh or idle
            walked = (view.now - goal.since) * speed
            carried = unit.id in self.orders.held
            if (
                way
                and goal.orders < MOST_TRIES
                and (carried or walked < PATIENCE * (goal.length + near))
            ):
                if fresh or idle or (threat and may_send_again(self, unit, way)):
                    self.orders.move([unit], way)
                return True
            square = Squares(self.rules, view, self.state).at(goal)
            self.state.pauses[f"square {square}"] = view.now + BARRED_SECONDS
        elif by_sight:  # It turns back at once, so the next survey might miss what it has seen.
            squares = Squares(self.rules, view, self.state)
            squares.survey.seen[squares.at(goal)] = view.now
        self.memory.done.append(point(goal))
        return False
