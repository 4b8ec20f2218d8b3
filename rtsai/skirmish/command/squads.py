"""Who owns which unit. Claiming and releasing are the only ways in which a unit changes hands."""

from collections.abc import Collection, Iterable

from rtsai.core.blackboard import Key
from rtsai.skirmish.command.orders import Orders
from rtsai.skirmish.events import Events
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.state import FactionState, Phase, Priority, Squad, SquadKind
from rtsai.skirmish.view.sight import View

_AT_EASE = ("idle", "gather")


class Squads:
    """A faction's squads during one think. Each unit is in one at most, and none is dead."""

    def __init__(self, state: FactionState, view: View, orders: Orders, events: Events) -> None:
        self._state, self._view, self._orders, self._events = state, view, orders, events
        self._owners: dict[int, Squad] = {}
        self._led_by: dict[str, list[Squad]] = {}
        self.tended: set[Squad] = set()
        """Those that a node has led in this think. The others are dismissed at its end."""
        self.posted: dict[int, str] = {}
        """The units that the map has put at the post of a squad, with its name."""
        self.picked: dict[str, list[int]] = {}
        """The units that the game has picked for a squad that is about to be formed."""
        self.in_training = view.queued.copy()
        """The units in queues that no squad has counted on yet."""
        alive = view.by_id
        for squad in tuple(state.squads):
            squad.units = [id for id in squad.units if id in alive and id not in self._owners]
            self._owners |= dict.fromkeys(squad.units, squad)
            self._led_by.setdefault(squad.owner, []).append(squad)
            self._end_if_empty(squad)

    def led_by(self, owner: str, *phases: Phase) -> list[Squad]:
        return [s for s in self._led_by.get(owner, ()) if not phases or s.phase in phases]

    def first(self, owner: str, *phases: Phase) -> Squad | None:
        return next(iter(self.led_by(owner, *phases)), None)

    def of_kind(self, kind: SquadKind, *phases: Phase) -> list[Squad]:
        squads = self._state.squads
        return [s for s in squads if s.kind == kind and (not phases or s.phase in phases)]

    def owner(self, unit: int) -> Squad | None:
        return self._owners.get(unit)

    def members(self, *squads: Squad) -> list[Entity]:
        """Their units. One that a game has created during this think is not in the view yet."""
        by_id = self._view.by_id
        return [by_id[id] for squad in squads for id in squad.units if id in by_id]

    def priority_of(self, unit: Entity) -> int:
        return owner.priority if (owner := self._owners.get(unit.id)) else Priority.FREE

    def free(self, units: Iterable[Entity], up_to: Priority = Priority.FREE) -> list[Entity]:
        """Those that can be given a task: at ease, and in no squad above this priority."""
        orders, owners = self._orders, self._owners
        doing, taken, standby = orders.doing, orders.taken, orders.standing.standby
        return [
            unit
            for unit in units
            if (unit.id not in owners or owners[unit.id].priority <= up_to)
            and (doing[unit.id] in _AT_EASE or unit.id in standby)
            and unit.id not in taken
            and not unit.queue
        ]

    def form(
        self,
        owner: str,
        kind: SquadKind,
        name: str,
        priority: Priority,
        units: Iterable[int] = (),
        phase: Phase = "active",
    ) -> Squad:
        state = self._state
        state.formed += 1
        squad = Squad(state.formed, owner, kind, name, phase, priority, self._view.now)
        state.squads.append(squad)
        self._led_by.setdefault(owner, []).append(squad)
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
        units, orders = list(units), self._orders
        busy = (id for id in units if orders.doing.get(id, "idle") != "idle")
        orders.standing.standby.update(busy)
        self._take_out(units)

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
            self._led_by[squad.owner].remove(squad)

    def _take_out(self, units: Collection[int]) -> None:
        owners = self._owners
        for squad in dict.fromkeys([owners.pop(id) for id in units if id in owners]):
            squad.units = [id for id in squad.units if id in owners]
            self._end_if_empty(squad)

    def _end_if_empty(self, squad: Squad) -> None:
        """A squad that recruits may only have lent its units, so `Recruit` says when that ends."""
        if not squad.units and squad.phase in ("active", "returning") and squad.kind != "plan":
            self.end(squad)

    def _announce(self, squad: Squad) -> None:
        details = {"id": squad.id, "name": squad.name, "phase": squad.phase}
        self._events.tell("rts.ai.squad", **details, units=squad.units.copy())


SQUADS = Key[Squads]("squads")
MUSTER = Key[str]("muster")
"""Within the `muster` of a squad node, the owner of the squads that are formed there."""
