"""The gates that form waves: on the schedule, or whenever a strike's chance comes."""

from collections.abc import Iterator

from attrs import frozen
from py_trees.behaviour import Behaviour

from rtsai.core.geometry import centre, distance, nearest_first
from rtsai.core.nodes import Sequence
from rtsai.core.scalars import clock
from rtsai.skirmish.army.schedule import GRACE_SECONDS, Schedule
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.army.targets import Target
from rtsai.skirmish.keys import (
    DEPARTURE,
    EVENTS,
    ORDERS,
    ROSTER,
    RULES,
    SQUADS,
    STATE,
    TARGETS,
    VARIABLES,
    VIEW,
    Departure,
)
from rtsai.skirmish.leaves import Clock, PlanLeaf, guarded
from rtsai.skirmish.plan.parts import Strike
from rtsai.skirmish.squad_state import Goal, Priority
from rtsai.skirmish.triggers import After

ASSEMBLED = 0.8
"""The share of a wave that must have come together."""
STRIKE_PAUSE_SECONDS = 3
"""The pause after a strike has been cancelled, or has found no target."""
MOST_LAPSES_TOLD = 100
"""In one think, so that a clock that leaps by years does not hold up the game."""


@frozen
class Assembly:
    """How a wave comes together before it leaves."""

    seconds: float
    rally: float | None
    """Where, as a share of the way to the enemy; None for the middle of its soldiers."""


class WaveGate(Sequence):
    """Its line in the plan is the next wave's entry, or `every` and `growth` after the last."""

    state = STATE.read()

    def __init__(self, schedule: Schedule, assembly: Assembly | None) -> None:
        self._ready = WaveReady(schedule)
        steps = [WaveDue(schedule), self._ready, *_assembling(assembly)]
        super().__init__(
            "WaveGate", [*_after(schedule.after), *steps, AimWave(schedule), SendWave()]
        )
        place_of = schedule.origin.place_of
        entries = (place_of("waves", index) for index in range(len(schedule.listed)))
        self._places = [*((at, at) for at in entries), (place_of("every"), place_of("growth"))]

    def tick(self) -> Iterator[Behaviour]:
        self.place, self._ready.place = self._places[min(self.state.wave, len(self._places) - 1)]
        yield from super().tick()


class StrikeGate(Sequence):
    def __init__(self, strike: Strike, schedule: Schedule, assembly: Assembly | None) -> None:
        steps = [
            *guarded(strike.when),
            StrikeReady(strike.size, schedule.cap),
            *_assembling(assembly),
        ]
        super().__init__("StrikeGate", [*_after(schedule.after), *steps, AimStrike(), SendWave()])


def _after(trigger: str | None) -> Iterator[PlanLeaf]:
    if trigger is not None:
        yield After(trigger)


def _assembling(assembly: Assembly | None) -> Iterator[PlanLeaf]:
    if assembly:
        yield Assemble(assembly)


class _Scheduled(PlanLeaf):
    view = VIEW.read()
    state = STATE.write()
    events = EVENTS.write()

    def __init__(self, schedule: Schedule, detail: str = "") -> None:
        super().__init__(detail)
        self._planned = schedule

    @property
    def schedule(self) -> Schedule:
        """In match time. The gate lets no node get this far before the schedule is running."""
        return self._planned.running(self.state.fired) or self._planned

    def _hold(self, reason: str, *values: object) -> bool:
        """The due wave cannot leave. If its time is up, it lapses."""
        if self.view.now >= self.schedule.wave_after(self.state.wave).at + GRACE_SECONDS:
            self._lapse(reason.format(*values))
            return self.fail("lapsed: " + reason, *values)
        return self.fail(reason, *values)

    def _lapse(self, reason: str) -> None:
        state = self.state
        planned = self.schedule.wave_after(state.wave).size
        state.wave += 1
        self.events.tell("rts.ai.lapse", wave=state.wave, planned=planned, reason=reason)


class WaveDue(_Scheduled):
    """Passes when a wave's time has come. One that a later wave has overtaken lapses."""

    def __init__(self, schedule: Schedule) -> None:
        first, others = schedule.wave_after(0), len(schedule.listed) - 1
        listed = f"{first.size} at {clock(first.at)}" + bool(others) * f", {others} more listed"
        super().__init__(schedule, f"{listed}, then every {schedule.every:g} s")

    def act(self) -> bool:
        schedule, state, now = self.schedule, self.state, self.view.now
        overtaken = schedule.due_by(now - GRACE_SECONDS) - 1
        state.wave = max(state.wave, overtaken - MOST_LAPSES_TOLD)
        while state.wave < overtaken:
            self._lapse("a later wave is overdue too")
        wave = schedule.wave_after(state.wave)
        report = self.succeed if now >= wave.at else self.fail
        return report("wave {} ({} units) is due at {}", state.wave + 1, wave.size, Clock(wave.at))


class WaveReady(_Scheduled):
    """Passes when enough soldiers are free, or when the wave has waited long enough."""

    roster = ROSTER.read()
    variables = VARIABLES.read()
    departure = DEPARTURE.write()

    def act(self) -> bool:
        wave = self.schedule.wave_after(self.state.wave)
        if unmet := self.variables.unmet(wave.when):
            return self._hold("waiting for {}", unmet)
        free = self.roster.free_soldiers()
        late = self.view.now >= wave.at + GRACE_SECONDS
        if not free or (len(free) < wave.size and not late):
            return self._hold("{} of {} soldiers are free", len(free), wave.size)
        number = self.state.wave + 1
        self.departure = Departure(number, wave.size, wave.at, free[: self.schedule.cap])
        if len(free) < wave.size:
            reason = "it has waited {} s, and leaves with the {} of {} that it has"
            return self.succeed(reason, GRACE_SECONDS, len(free), wave.size)
        return self.succeed("{} of {} soldiers are free", len(free), wave.size)


class StrikeReady(PlanLeaf):
    """Passes when enough soldiers are free."""

    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.read()
    departure = DEPARTURE.write()

    def __init__(self, size: int, cap: int | None) -> None:
        super().__init__(f"{size} soldiers")
        self.size, self.cap = size, cap

    def act(self) -> bool:
        free = self.roster.free_soldiers()
        if len(free) < self.size:
            return self.fail("{} of {} soldiers are free", len(free), self.size)
        if "strike" in self.state.pauses:
            return self.fail("the last strike was cancelled or had no target")
        self.departure = Departure(0, self.size, self.view.now, free[: self.cap])
        return self.succeed("{} soldiers are free", len(free))


class Assemble(PlanLeaf):
    """Forms the wave as a gathering squad, and passes once that has come together."""

    rules = RULES.read()
    view = VIEW.read()
    departure = DEPARTURE.read()
    squads = SQUADS.write()
    orders = ORDERS.write()

    def __init__(self, settings: Assembly) -> None:
        super().__init__(f"up to {settings.seconds:g} s")
        self.settings = settings

    def act(self) -> bool | None:
        view, squads, units, rally = (
            self.view,
            self.squads,
            self.departure.units,
            self.settings.rally,
        )
        squad = squads.first("wave", "gathering")
        if squad is None or squad.goal is None:
            place = Goal(*(centre(units) if rally is None else view.forward(rally)), view.now)
            squad = squads.form("wave", "Next wave", Priority.GATHERING, (), "gathering", place)
        else:
            place, squad.wanted = squad.goal, True
        there = sum(distance(unit, place) <= self.rules.crowd(len(units)) for unit in units)
        if there >= ASSEMBLED * len(units):
            return self.succeed("{} of {} are together", there, len(units))
        if view.now - place.progress_at >= self.settings.seconds:
            return self.succeed("time is up, with {} of {} together", there, len(units))
        if uncalled := [unit for unit in units if squads.owner(unit.id) is not squad]:
            self.orders.attack_move(uncalled, place, standby=True)
            squads.claim(squad, ids(uncalled))
        self.orders.taken.update(ids(units))
        return self.wait("{} of {} are together", there, len(units))


class AimWave(_Scheduled):
    """Chooses the target that is nearest to the base."""

    targets = TARGETS.read()
    departure = DEPARTURE.write()

    def act(self) -> bool:
        departure, targets = self.departure, self.targets
        if not (target := targets.choose(departure.units, self.view.base)):
            return self._hold(targets.why_none)
        departure.target, departure.units = target, targets.able(departure.units, target)
        return self.succeed("at {}", target.what)


class AimStrike(PlanLeaf):
    """Chooses the target that is nearest to the soldiers, and leaves out those who are cut off."""

    view = VIEW.read()
    targets = TARGETS.read()
    state = STATE.write()
    departure = DEPARTURE.write()

    def act(self) -> bool:
        departure, walk = self.departure, self.view.walk
        units = nearest_first(departure.units, centre(departure.units))
        while units:
            if target := self.targets.choose(units, units[0]):
                departure.units = [unit for unit in units if self.targets.reaches(unit, target)]
                departure.target = target
                return self.succeed("at {}", target.what)
            units = [unit for unit in units[1:] if walk(units[0], unit) is None]
        self.state.pauses["strike"] = self.view.now + STRIKE_PAUSE_SECONDS
        return self.fail(self.targets.why_none)


class SendWave(PlanLeaf):
    """Asks the hooks, gives the order, and hands the wave over to its own tree."""

    view = VIEW.read()
    departure = DEPARTURE.read()
    state = STATE.write()
    squads = SQUADS.write()
    orders = ORDERS.write()
    events = EVENTS.write()

    def act(self) -> bool:
        departure, view, state = self.departure, self.view, self.state
        units, target, number = departure.units, departure.target, departure.number
        assert target is not None
        details = {"wave": number, "size": len(units), "planned": departure.planned}
        answer = self.events.ask("ai.attack", **details, at=view.now, x=target.x, z=target.z)
        if answer is None:
            self._cancel()
            return self.fail("a hook has cancelled it")
        if (answer["x"], answer["z"]) != (target.x, target.z):
            target = Target(*view.on_map(answer["x"], answer["z"]), "a hook's target")
        self.orders.attack_move(units, target)
        self._set_out(Goal(target.x, target.z, view.now, target.id))
        state.wave = number or state.wave
        event = "rts.ai.wave" if number else "rts.ai.strike"
        self.events.tell(event, **details, due=departure.due, target={"x": target.x, "z": target.z})
        if number and len(units) < departure.planned:
            reason = "it waited {:.0f} s, and left with what it had: {} sent at {}"
            return self.succeed(reason, view.now - departure.due, len(units), target.what)
        return self.succeed("{} sent at {}", len(units), target.what)

    def _set_out(self, goal: Goal) -> None:
        squads, units, number = self.squads, ids(self.departure.units), self.departure.number
        name = f"Wave {number}" if number else f"Strike at {clock(self.view.now)}"
        if squad := squads.first("wave", "gathering"):
            squads.release(sorted(set(squad.units).difference(units)))
            squads.claim(squad, units)
            squad.name, squad.goal = name, goal
            squads.set_phase(squad, "active", Priority.WAVE)
        else:
            squads.form("wave", name, Priority.WAVE, units, goal=goal)

    def _cancel(self) -> None:
        if squad := self.squads.first("wave", "gathering"):
            self.squads.end(squad)
        if self.departure.number:
            self.state.wave = self.departure.number
        else:
            self.state.pauses["strike"] = self.view.now + STRIKE_PAUSE_SECONDS
