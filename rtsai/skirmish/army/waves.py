"""The gates that form waves: on a schedule, or whenever a strike's chance comes."""

from math import floor

from attrs import define, frozen

from rtsai.core.blackboard import Blackboard, Key
from rtsai.core.geometry import centre, distance, point
from rtsai.core.located import Faults
from rtsai.core.saves import digest
from rtsai.core.scalars import clock
from rtsai.core.settings import Seconds, setting
from rtsai.skirmish.army.alarms import Alert
from rtsai.skirmish.army.attack import SENT
from rtsai.skirmish.army.targets import PARTY, Aim, AttackStyle, Party
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.economy.wants import WANTS
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import (
    EVENTS,
    GROUND,
    ODDS,
    PLACES,
    STATE,
    VARIABLES,
    Blueprint,
    Clock,
    Scheduled,
    Subtree,
    Variable,
)
from rtsai.skirmish.settings import LONGEST_SECONDS, Conditions, conditions, counted, listed
from rtsai.skirmish.state import Goal, Priority, Task, Triggers, recall
from rtsai.skirmish.view.memory import Intel

GRACE_SECONDS = 30
"""How long a due wave waits to reach its size."""
ASSEMBLED = 0.8
"""The share of a wave that must have come together."""
STRIKE_PAUSE_SECONDS = 3
"""The pause after a strike has been cancelled, or has found no target."""
WARY_SECONDS = 60
STARVED_SECONDS = 120
"""An army that has gained nothing for this long is taken to be as large as it will get."""
MOST_LAPSES_TOLD = 100
"""In one think, so that a clock that leaps by years does not hold up the game."""
FIRST_GATE = "WaveGate 0"


@frozen
class ListedWave:
    """An entry of `waves`."""

    at: Seconds = setting("The match time when it is due.", minimum=0, maximum=LONGEST_SECONDS)
    size: int = counted("The soldiers that it waits for, for up to 30 seconds.", 1)
    when: Conditions = conditions("It waits for these too, and is dropped if they never hold.")


def out_of_order(waves: tuple[ListedWave, ...]) -> Faults:
    for index, wave in enumerate(waves[1:]):
        if wave.at <= waves[index].at:
            cause = f"times must increase, and the wave before is at {waves[index].at:g}"
            yield ("waves", index + 1, "at"), cause


@frozen
class Schedule:
    waves: tuple[ListedWave, ...] = listed(
        "The opening waves, in order of time. By default, 3 at 5:00.", default=()
    )
    every: Seconds = setting("The time between the waves that follow.", minimum=10, maximum=3600)
    growth: int = counted("How many units larger each of those is than the one before.", default=0)
    cap: int | None = counted("The most units that one wave takes.", 1, default=None)
    after: str | None = setting(
        "The trigger from which times count.", default=None, names="trigger"
    )

    def problems(self) -> Faults:
        return out_of_order(self.waves)

    @property
    def listed(self) -> tuple[ListedWave, ...]:
        return self.waves or (ListedWave(at=300.0, size=3),)

    def wave_after(self, count: int, start: float = 0) -> ListedWave:
        """The wave that follows that many others, no larger than the cap."""
        last = self.listed[min(count, len(self.listed) - 1)]
        repeats = max(count - len(self.listed) + 1, 0)
        size, at = (
            last.size + repeats * self.growth,
            round(start + last.at + repeats * self.every, 6),
        )
        return ListedWave(
            at=at, size=min(size, self.cap or size), when=() if repeats else last.when
        )

    def due_by(self, time: float) -> int:
        repeats = max(floor((time - self.listed[-1].at) / self.every), 0)
        return sum(wave.at <= time for wave in self.listed) + repeats


@define
class WaveCount:
    mark: str | None = None
    """Which schedule it counts."""
    behind: int = setting("", default=0, minimum=0)
    """How many waves have left or lapsed."""
    ticked_at: float | None = None


@define
class Departure:
    """The wave that is about to leave. A strike has no `count`."""

    size: int
    due: float
    count: WaveCount | None = None
    number: int = 0


DEPARTURE = Key[Departure]("departure")


def _waves_behind(board: Blackboard) -> int:
    return recall({"": STATE(board).memories.get(FIRST_GATE)}, "", WaveCount).behind


def _attacking(board: Blackboard) -> int:
    squads = STATE(board).squads
    return sum(len(s.units) for s in squads if (s.kind, s.phase) == ("wave", "active"))


class Depart(Subtree):
    """After a gate in a `muster`: gathers its soldiers, aims them, and sends them."""

    Settings = AttackStyle


class _OfDeparture(Commander):
    departure = DEPARTURE.write()
    party = PARTY.write()
    muster = MUSTER.read()
    events = EVENTS.write()

    def _hold(self, why: str) -> bool:
        """The due wave cannot leave. If its time is up, it lapses."""
        departure, count = self.departure, self.departure.count
        late = self.view.now >= departure.due + GRACE_SECONDS
        if not (count and count.behind < departure.number and late):
            return self.fail("{}", why)
        count.behind += 1
        self.events.tell("rts.ai.lapse", wave=count.behind, planned=departure.size, reason=why)
        return self.fail("lapsed: {}", why)


class Gate(_OfDeparture):
    """The base of the nodes that say when a wave leaves, and with whom."""

    departure = DEPARTURE.give()
    party = PARTY.give()
    ground = GROUND.read()


class WaveGate(Gate, Scheduled):
    """Passes when a scheduled wave is due and has its size, or has waited 30 s for that."""

    headed = True
    variables = VARIABLES.read()
    offers = (Variable("wave", "The waves that have left or lapsed.", _waves_behind),)
    Settings = Schedule
    settings: Schedule
    Memory = WaveCount
    memory: WaveCount

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint)
        self.mark = digest([self.settings.waves, self.settings.every, self.settings.after])

    def label(self) -> str:
        first, others = self.settings.wave_after(0), len(self.settings.listed) - 1
        listed = f"{first.size} at {clock(first.at)}" + bool(others) * f", {others} more listed"
        return f"WaveDue ({listed}, then every {self.settings.every:g} s)"

    def act(self) -> bool:
        schedule, count, now = self.settings, self.memory, self.view.now
        if (count.ticked_at or 0) < (self.state.last_think or 0):  # It has been away.
            count.mark = None
        self.follow()
        count.ticked_at = now
        if (start := self._start()) is None:
            return self.fail("waiting for the trigger {}", schedule.after)
        overtaken = schedule.due_by(now - start - GRACE_SECONDS) - 1
        count.behind = max(count.behind, overtaken - MOST_LAPSES_TOLD)
        while count.behind < overtaken:
            planned, reason = schedule.wave_after(count.behind).size, "a later wave is overdue too"
            count.behind += 1
            self.events.tell("rts.ai.lapse", wave=count.behind, planned=planned, reason=reason)
        wave, number = schedule.wave_after(count.behind, start), count.behind + 1
        entry = ("waves", count.behind) if count.behind < len(schedule.waves) else ("every",)
        self.place = self.blueprint.origin.place_of(*entry)
        if now < wave.at:
            return self.fail("wave {} ({} units) is due at {}", number, wave.size, Clock(wave.at))
        self.departure = Departure(wave.size, wave.at, count, number)
        return self._is_ready(wave)

    def _is_ready(self, wave: ListedWave) -> bool:
        if unmet := self.variables.unmet(wave.when):
            return self._hold(f"waiting for {unmet}")
        free, late = self.roster.free_soldiers(), self.view.now >= wave.at + GRACE_SECONDS
        if not free or (len(free) < wave.size and not late):
            return self._hold(f"{len(free)} of {wave.size} soldiers are free")
        self.party = Party(self.ground, free[: self.settings.cap], self.view.base)
        if len(free) < wave.size:
            reason = "it has waited {} s, and leaves with the {} of {} that it has"
            return self.succeed(reason, GRACE_SECONDS, len(free), wave.size)
        return self.succeed("{} of {} soldiers are free", len(free), wave.size)

    def _start(self) -> float | None:
        after = self.settings.after
        return 0 if after is None else self.state.record(Triggers).fired.get(after)

    def change_plan(self) -> None:
        self.memory.mark = None

    def join(self) -> None:
        """The waves whose time has passed are not made up."""
        start = self._start()
        self.memory.behind = 0 if start is None else self.settings.due_by(self.view.now - start)

    def summary(self) -> dict[str, object]:
        behind, start = self.peek().behind, self._start()
        due = None if start is None else self.settings.wave_after(behind, start).at
        return {"wave": behind, "nextWave": due}


class StrikeGate(Gate):
    """Passes whenever enough soldiers are free, or fewer once the army can grow no more."""

    wants = WANTS.read()
    odds = ODDS.read()
    offers = (Variable("attacking", "Its units that are out in waves and strikes.", _attacking),)

    @frozen
    class Settings:
        size: int = counted("How many free soldiers it needs. It takes all of them.", 1)
        cap: int | None = counted("The most units that it takes.", 1, default=None)

    settings: Settings

    def act(self) -> bool:
        free, size = self.roster.free_soldiers(), self.settings.size
        if len(free) < size and not (free and self._has_stopped_growing()):
            return self.fail("{} of {} soldiers are free", len(free), size)
        if raider := self._raider_at_large(free):
            return self.fail("a {} is waiting near the base for them to leave", raider.type)
        if "strike" in self.state.pauses:
            return self.fail("the last strike was cancelled or had no target")
        self.departure = Departure(size, self.view.now)
        self.party = Party(self.ground, free[: self.settings.cap])
        return self.succeed("{} soldiers are free", len(free))

    def _raider_at_large(self, army: list[Entity]) -> Entity | None:
        """One that is too quick to be caught. It holds the army at home only for a while."""
        view, types, raiders = self.view, self.rules.types, self.state.record(Alert).raiders
        recent = (
            view.known_by_id.get(id) for id, at in raiders.items() if view.now < at + WARY_SECONDS
        )
        for raider in (each for each in recent if isinstance(each, Entity)):
            quick = all(types[raider.type].speed > types[unit.type].speed for unit in army)
            if quick and view.at_home(raider, 2 * self.rules.near):
                return raider
        return None

    def _has_stopped_growing(self) -> bool:
        """Whether it has long wanted soldiers and got none, and would win with those it has."""
        waited = self.view.now - self.state.record(Intel).grown_at >= STARVED_SECONDS
        wanted = waited and any(want.kind.role == "soldier" for want in self.wants)
        return wanted and not _attacking(self.tree_values) and self.odds.in_attack > 1


class Assemble(_OfDeparture):
    """Forms the wave as a gathering squad, and passes once that has come together."""

    places = PLACES.read()
    Settings = AttackStyle
    settings: AttackStyle

    def label(self) -> str:
        return f"Assemble (up to {self.settings.assemble or 0:g} s)"

    def act(self) -> bool | None:
        squads, units, now = self.squads, self.party.units, self.view.now
        squad = squads.first(self.muster, "gathering")
        squad = squad or squads.form(
            self.muster, "wave", "Next wave", Priority.GATHERING, (), "gathering"
        )
        squads.tended.add(squad)
        meeting = self.places.rally if self.places.has_rally else centre(units)
        place = squad.goal = squad.goal or Goal(*meeting, now)
        crowd = self.rules.crowd(len(units))
        there = sum(distance(unit, place) <= crowd for unit in units)
        if there >= ASSEMBLED * len(units):
            return self.succeed("{} of {} are together", there, len(units))
        if now - place.progress_at >= (self.settings.assemble or 0):
            return self.succeed("time is up, with {} of {} together", there, len(units))
        uncalled = [unit for unit in units if squads.owner(unit.id) is not squad]
        self.orders.attack_move(uncalled, place, standby=True)
        squads.claim(squad, ids(uncalled))
        self.orders.taken.update(ids(units))
        return self.wait("{} of {} are together", there, len(units))


class SendWave(_OfDeparture):
    """Asks the hooks, gives the order, and hands the wave over to its own tree."""

    def act(self) -> bool:
        departure, view, units, target = (
            self.departure,
            self.view,
            self.party.units,
            self.party.target,
        )
        if target is None:
            return self.fail("it has no target")
        if departure.count:
            departure.count.behind = departure.number
        details = {"wave": departure.number, "size": len(units), "planned": departure.size}
        answer = self.events.ask("ai.attack", **details, at=view.now, x=target.x, z=target.z)
        if answer is None:
            if squad := self.squads.first(self.muster, "gathering"):
                self.squads.end(squad)
            self.party.why = "a hook has cancelled it"
            return self.fail(self.party.why)
        if (answer["x"], answer["z"]) != (target.x, target.z):
            target = Aim(*view.on_map(answer["x"], answer["z"]), "a hook's target")
        self.orders.attack_move(units, target)
        self._set_out(Goal(target.x, target.z, view.now, target.id))
        event = "rts.ai.wave" if departure.count else "rts.ai.strike"
        self.events.tell(event, **details, due=departure.due, target={"x": target.x, "z": target.z})
        if departure.count and len(units) < departure.size:
            reason = "it waited {:.0f} s, and left with what it had: {} sent at {}"
            return self.succeed(reason, view.now - departure.due, len(units), target.what)
        return self.succeed("{} sent at {}", len(units), target.what)

    def _set_out(self, goal: Goal) -> None:
        squads, units, number = self.squads, ids(self.party.units), self.departure.number
        name = f"Wave {number}" if number else f"Strike at {clock(self.view.now)}"
        if squad := squads.first(self.muster, "gathering"):
            squads.release(sorted(set(squad.units).difference(units)))
            squads.claim(squad, units)
            squad.name = name
            squads.set_phase(squad, "active", Priority.WAVE)
        else:
            squad = squads.form(self.muster, "wave", name, Priority.WAVE, units)
        squad.goal, squad.task = goal, Task(SENT, self.view.now, assembled=True)
        squad.sent_to = point(goal)


class HoldBack(_OfDeparture):
    """Deals with a wave that cannot leave. Once its time is up, it lapses."""

    def act(self) -> bool:
        if not self.departure.count:
            self.state.pauses["strike"] = self.view.now + STRIKE_PAUSE_SECONDS
        return self._hold(self.party.why)
