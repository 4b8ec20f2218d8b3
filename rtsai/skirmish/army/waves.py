"""Sending waves: on the schedule, or whenever a strike's chance comes."""

from rtsai.core.geometry import centre, distance, nearest_first
from rtsai.core.nodes import Sequence
from rtsai.core.scalars import clock
from rtsai.skirmish.army.schedule import GRACE_SECONDS, wave_after, waves_due_by
from rtsai.skirmish.army.targets import Target, choose_target
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import (
    EVENTS,
    ORDERS,
    ROSTER,
    RULES,
    SORTIE,
    STATE,
    VARIABLES,
    VIEW,
    Sortie,
)
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.parts import Strike
from rtsai.skirmish.state import Assembly, Squad
from rtsai.skirmish.view.memory import PlanLeaf, guarded

ASSEMBLED = 0.8
"""The share of a wave that must have come together."""
STRIKE_PAUSE_SECONDS = 3
"""The pause after a strike has been cancelled, or has found no target."""
MOST_LAPSES_TOLD = 100
"""In one think, so that a clock that leaps by years does not hold up the game."""
_NO_TARGET = "no enemy is left that can be reached"


class Clock(float):
    """Match seconds that a reason shows as `3:30`."""

    def __format__(self, spec: str) -> str:
        return clock(self)


def _departure(plan: Plan) -> list[PlanLeaf]:
    assemble = [Assemble(plan, f"(up to {plan.assemble:g} s)")] if plan.assemble else []
    return [*assemble, SendWave(plan)]


class WaveGate(Sequence):
    def __init__(self, plan: Plan) -> None:
        first = wave_after(plan, 0)
        due = WaveDue(plan, f"({first.size} at {clock(first.at)}, then every {plan.every:g} s)")
        super().__init__("WaveGate", [due, WaveReady(plan), *_departure(plan)])


class StrikeGate(Sequence):
    def __init__(self, plan: Plan, strike: Strike) -> None:
        ready = StrikeReady(plan, strike)
        super().__init__("StrikeGate", [*guarded(strike.when), ready, *_departure(plan)])


class _WaveLeaf(PlanLeaf):
    view = VIEW.read()
    state = STATE.write()
    events = EVENTS.write()

    def _hold(self, reason: str, *values: object) -> bool:
        """The due wave cannot leave. If its time is up, it lapses."""
        wave = wave_after(self.plan, self.state.wave)
        if self.view.now >= wave.at + GRACE_SECONDS:
            self._lapse(reason.format(*values))
            return self.fail("lapsed: " + reason, *values)
        return self.fail(reason, *values)

    def _lapse(self, reason: str) -> None:
        state = self.state
        planned = wave_after(self.plan, state.wave).size
        state.wave += 1
        self.events.tell("rts.ai.lapse", wave=state.wave, planned=planned, reason=reason)


class WaveDue(_WaveLeaf):
    """Passes when a wave's time has come. One that a later wave has overtaken lapses."""

    def act(self) -> bool:
        plan, state, now = self.plan, self.state, self.view.now
        overtaken = waves_due_by(plan, now - GRACE_SECONDS) - 1
        state.wave = max(state.wave, overtaken - MOST_LAPSES_TOLD)
        while state.wave < overtaken:
            self._lapse("a later wave is overdue too")
        wave = wave_after(plan, state.wave)
        report = self.succeed if now >= wave.at else self.fail
        return report("wave {} ({} units) is due at {}", state.wave + 1, wave.size, Clock(wave.at))


class WaveReady(_WaveLeaf):
    """Passes when enough soldiers are free, or when the wave has waited long enough."""

    roster = ROSTER.read()
    variables = VARIABLES.read()
    sortie = SORTIE.write()

    def act(self) -> bool:
        wave = wave_after(self.plan, self.state.wave)
        if unmet := self.variables.unmet(wave.when):
            return self._hold("waiting for {}", unmet)
        free = self.roster.free_soldiers()
        late = self.view.now >= wave.at + GRACE_SECONDS
        if not free or (len(free) < wave.size and not late):
            return self._hold("{} of {} soldiers are free", len(free), wave.size)
        self.sortie = Sortie(self.state.wave + 1, wave.size, wave.at, free[: self.plan.wave_cap])
        return self.succeed("{} of {} soldiers are free", len(free), wave.size)


class StrikeReady(PlanLeaf):
    """Passes when enough soldiers are free."""

    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.read()
    sortie = SORTIE.write()

    def __init__(self, plan: Plan, strike: Strike) -> None:
        super().__init__(plan, f"({strike.size} soldiers)")
        self.size = strike.size

    def act(self) -> bool:
        free = self.roster.free_soldiers()
        if len(free) < self.size:
            return self.fail("{} of {} soldiers are free", len(free), self.size)
        if "strike" in self.state.pauses:
            return self.fail("the last strike was cancelled or had no target")
        self.sortie = Sortie(0, self.size, self.view.now, free[: self.plan.wave_cap])
        return self.succeed("{} soldiers are free", len(free))


class Assemble(PlanLeaf):
    """Passes once the wave has come together, at the rally point if there is one."""

    rules = RULES.read()
    view = VIEW.read()
    sortie = SORTIE.read()
    state = STATE.write()
    orders = ORDERS.write()

    def act(self) -> bool | None:
        view, state, units = self.view, self.state, self.sortie.units
        if state.assembly is None:
            rally = self.plan.rally
            place = centre(units) if rally is None else view.forward(rally)
            state.assembly = Assembly(*place, view.now)
        assembly = state.assembly
        assembly.wanted = True
        there = sum(distance(unit, assembly) <= self.rules.crowd(len(units)) for unit in units)
        if there >= ASSEMBLED * len(units):
            return self.succeed("{} of {} are together", there, len(units))
        if view.now - assembly.since >= (self.plan.assemble or 0):
            return self.succeed("time is up, with {} of {} together", there, len(units))
        if uncalled := [unit for unit in units if state.duties.get(unit.id) != "assemble"]:
            self.orders.attack_move(uncalled, assembly, "assemble")
        self.orders.taken.update(unit.id for unit in units)
        return self.wait("{} of {} are together", there, len(units))


class SendWave(_WaveLeaf):
    """Picks the target, asks the hooks and gives the order."""

    rules = RULES.read()
    sortie = SORTIE.read()
    orders = ORDERS.write()

    def act(self) -> bool:
        sortie, view, state = self.sortie, self.view, self.state
        units, target = self._aim(sortie)
        if target is None:
            if sortie.number:
                return self._hold(_NO_TARGET)
            state.pauses["strike"] = view.now + STRIKE_PAUSE_SECONDS
            return self.fail(_NO_TARGET)
        details = {"wave": sortie.number, "size": len(units), "planned": sortie.planned}
        answer = self.events.ask("ai.attack", **details, at=view.now, x=target.x, z=target.z)
        if answer is None:
            self._put_behind(sortie, STRIKE_PAUSE_SECONDS)
            return self.fail("a hook has cancelled it")
        if (answer["x"], answer["z"]) != (target.x, target.z):
            target = Target(*view.on_map(answer["x"], answer["z"]), "a hook's target")
        self.orders.attack_move(units, target, "wave")
        self._enrol(units, target)
        self._put_behind(sortie, 0)
        event = "rts.ai.wave" if sortie.number else "rts.ai.strike"
        self.events.tell(event, **details, due=sortie.due, target={"x": target.x, "z": target.z})
        return self.succeed("{} sent at {}", len(units), target.what)

    def _aim(self, sortie: Sortie) -> tuple[list[Entity], Target | None]:
        """A strike starts from where its soldiers are, and leaves out those who are cut off."""
        view, units = self.view, sortie.units
        situation = self.plan, self.rules, view, self.state
        if sortie.number:
            return units, choose_target(units, view.base, *situation)
        units = nearest_first(units, centre(units))
        while units:
            if target := choose_target(units, units[0], *situation):
                return [unit for unit in units if view.walk(unit, target) is not None], target
            units = [unit for unit in units[1:] if view.walk(units[0], unit) is None]
        return units, None

    def _enrol(self, units: list[Entity], target: Target) -> None:
        squads, ids = self.state.squads, [unit.id for unit in units]
        same = (squad for squad in squads if Point(squad.x, squad.z) == (target.x, target.z))
        if squad := next(same, None):
            squad.units += ids
        else:
            squads.append(Squad(ids, target.id, target.x, target.z, self.view.now))

    def _put_behind(self, sortie: Sortie, pause: float) -> None:
        self.state.assembly = None
        if sortie.number:
            self.state.wave = sortie.number
        elif pause:
            self.state.pauses["strike"] = self.view.now + pause
