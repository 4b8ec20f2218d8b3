"""Who owns which unit. Claiming and releasing are the only ways in which a unit changes hands."""

from collections.abc import Collection, Iterable

from rtsai.skirmish.events import Events
from rtsai.skirmish.host.orders import Orders
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.squad_state import Goal, Phase, Priority, Squad, SquadKind
from rtsai.skirmish.state import FactionState
from rtsai.skirmish.view.sight import View

_AT_EASE = ("idle", "gather")
_OUT = ("active", "returning")


class Squads:
    """A faction's squads during one think. Each unit is in one at most, and none is dead."""

    def __init__(self, state: FactionState, view: View, orders: Orders, events: Events) -> None:
        self._state, self._view, self._orders, self._events = state, view, orders, events
        self._owners: dict[int, Squad] = {}
        alive = view.by_id
        state.standby = {id for id in state.standby if id in alive and alive[id].order != "idle"}
        for squad in tuple(state.squads):
            squad.units = [id for id in squad.units if id in alive and id not in self._owners]
            self._owners |= dict.fromkeys(squad.units, squad)
            self._end_if_empty(squad)

    def of_kind(self, kind: SquadKind, *phases: Phase) -> list[Squad]:
        squads = self._state.squads
        return [s for s in squads if s.kind == kind and (not phases or s.phase in phases)]

    def first(self, kind: SquadKind, *phases: Phase) -> Squad | None:
        return next(iter(self.of_kind(kind, *phases)), None)

    def owner(self, unit: int) -> Squad | None:
        return self._owners.get(unit)

    def members(self, squad: Squad) -> list[Entity]:
        """Its units. One that a game has created during this think is not in the view yet."""
        by_id = self._view.by_id
        return [by_id[id] for id in squad.units if id in by_id]

    def held_by(self, units: Iterable[Entity], squads: Collection[Squad]) -> list[Entity]:
        """Those of the units that are in one of these squads."""
        return [unit for unit in units if self._owners.get(unit.id) in squads] if squads else []

    def priority_of(self, unit: Entity) -> int:
        """That of its squad. A unit in none is as free as one in the reserve."""
        return owner.priority if (owner := self._owners.get(unit.id)) else Priority.RESERVE

    def free(self, units: Iterable[Entity], up_to: Priority = Priority.RESERVE) -> list[Entity]:
        """Those that can be given a task: at ease, and in no squad above this priority."""
        taken, standby, owners = self._orders.taken, self._state.standby, self._owners
        return [
            unit
            for unit in units
            if (unit.order in _AT_EASE or unit.id in standby)
            and unit.id not in taken
            and (unit.id not in owners or owners[unit.id].priority <= up_to)
        ]

    def form(
        self,
        kind: SquadKind,
        name: str,
        priority: Priority,
        units: Iterable[int] = (),
        phase: Phase = "active",
        goal: Goal | None = None,
    ) -> Squad:
        formed = self._state.formed
        formed[kind] = formed.get(kind, 0) + 1
        squad = Squad(sum(formed.values()), kind, name, phase, priority, goal=goal)
        self._state.squads.append(squad)
        self.claim(squad, units)
        self._announce(squad)
        return squad

    def claim(self, squad: Squad, units: Iterable[int]) -> None:
        """Add units to a squad, except those that one of equal or higher priority holds."""
        owners = self._owners
        won = [
            id
            for id in dict.fromkeys(units)
            if id not in owners or owners[id].priority < squad.priority
        ]
        self._take_out(won)
        squad.units += won
        owners |= dict.fromkeys(won, squad)

    def release(self, units: Iterable[int]) -> None:
        """Free some units at once, whatever order they are still carrying out."""
        units, by_id = list(units), self._view.by_id
        self._state.standby.update(id for id in units if id in by_id and by_id[id].order != "idle")
        self._take_out(units)

    def set_reserve(self, soldiers: Iterable[Entity]) -> None:
        """The reserve is those of the soldiers that no other squad holds."""
        reserve = self.first("reserve") or self.form("reserve", "Reserve", Priority.RESERVE)
        owners = self._owners
        for id in reserve.units:
            del owners[id]
        reserve.units = [unit.id for unit in soldiers if unit.id not in owners]
        owners |= dict.fromkeys(reserve.units, reserve)

    def set_phase(self, squad: Squad, phase: Phase, priority: Priority | None = None) -> None:
        squad.priority = squad.priority if priority is None else priority
        if phase != squad.phase:
            squad.phase = phase
            self._announce(squad)

    def end(self, squad: Squad) -> None:
        """Release all its units, and remove it."""
        if squad.phase != "ended":
            self.set_phase(squad, "ended")
            self.release(squad.units)
            self._state.squads.remove(squad)
            if squad.kind == "plan":
                self._forget_nodes_of(squad)

    def _forget_nodes_of(self, squad: Squad) -> None:
        """A game's node that was one of its tasks loses its memory and its claim."""
        memories = self._state.memories
        for slot in [slot for slot in memories if slot.startswith(squad.tag)]:
            del memories[slot]
        for claim in self.of_kind("claim"):
            if claim.name.startswith(squad.tag):
                self.end(claim)

    def _take_out(self, units: Collection[int]) -> None:
        owners = self._owners
        for squad in dict.fromkeys([owners.pop(id) for id in units if id in owners]):
            squad.units = [id for id in squad.units if id in owners]
            self._end_if_empty(squad)

    def _end_if_empty(self, squad: Squad) -> None:
        """A plan's squad may only have lent its units, so `Recruit` says when that ends."""
        if not squad.units and squad.phase in _OUT and squad.kind not in ("reserve", "plan"):
            self.end(squad)

    def _announce(self, squad: Squad) -> None:
        if squad.kind != "reserve":
            details = {"id": squad.id, "name": squad.name, "phase": squad.phase}
            self._events.tell("rts.ai.squad", **details, units=squad.units.copy())


def ids(units: Iterable[Entity]) -> list[int]:
    return [unit.id for unit in units]
