"""Leading soldiers once they are trained: where they wait, when they give up, what comes next."""

from rtsai.core.geometry import distance, nearest_first, within
from rtsai.skirmish.army.targets import choose_target
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import EVENTS, ORDERS, ROSTER, RULES, STATE, VIEW
from rtsai.skirmish.state import Squad
from rtsai.skirmish.view.memory import PlanLeaf

RALLY_SECONDS = 10
"""The pause before a soldier who has not got to the rally point is sent there again."""
FRONT, SUPPORT = 1.25, 2.0
"""How far, in the game's `near`, enemies and friends count as part of a wave's battle."""


class Rally(PlanLeaf):
    """Sends idle soldiers to wait at the rally point."""

    rules = RULES.read()
    view = VIEW.read()
    roster = ROSTER.read()
    state = STATE.write()
    orders = ORDERS.write()

    def act(self) -> bool:
        view, pauses = self.view, self.state.pauses
        free = self.roster.free_soldiers()
        place, radius = view.forward(self.plan.rally or 0), self.rules.crowd(len(free))
        strays = [
            unit
            for unit in free
            if unit.order in ("idle", "attack", "gather")
            and not (unit.order == "gather" and self.plan.soldiers_gather)
            and distance(unit, place) > radius
            and f"rally {unit.id}" not in pauses
        ]
        if not strays:
            return self.fail("nobody is astray")
        self.orders.attack_move(strays, place, "standby")
        pauses.update({f"rally {unit.id}": view.now + RALLY_SECONDS for unit in strays})
        return self.succeed("{} sent to {:.0f}, {:.0f}", len(strays), *place)


class _SquadLeaf(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()
    orders = ORDERS.write()

    def _members(self, squad: Squad) -> list[Entity]:
        """Its units, the nearest to its target first."""
        by_id = self.view.by_id
        return nearest_first((by_id[id] for id in squad.units), squad)


class FallBack(_SquadLeaf):
    """Calls home a wave that is outmatched, so that its soldiers join the next."""

    roster = ROSTER.read()
    events = EVENTS.write()

    def act(self) -> bool:
        view, state, size = self.view, self.state, 0
        for squad in tuple(state.squads):
            units = self._members(squad)
            if self._is_losing(units):
                self.orders.move(units, view.forward(self.plan.rally or 0), "retreat")
                state.squads.remove(squad)
                self.events.tell("rts.ai.retreat", size=len(units))
                size += len(units)
        return self.succeed("{} fall back", size) if size else self.fail("no wave is losing")

    def _is_losing(self, units: list[Entity]) -> bool:
        view, rules, front = self.view, self.rules, units[0]
        rally = view.forward(self.plan.rally or 0)
        if distance(front, rally) <= rules.near or view.at_home(front, rules.near):
            return False
        foes = within(view.enemies, FRONT * rules.near, front)
        theirs = rules.strength(foe for foe in foes if rules.types[foe.type].role != "worker")
        ours = rules.strength(within(self.roster.soldiers, SUPPORT * rules.near, front))
        return ours < (self.plan.retreat or 0) * theirs


class Retarget(_SquadLeaf):
    """Keeps each wave on a target that exists and that it is getting somewhere with."""

    def act(self) -> bool:
        squads = tuple(self.state.squads)
        if not squads:
            return self.fail("no wave is out")
        switched = sum(self._steer(squad) for squad in squads)
        return self.succeed("{} out, {} given a new target", len(squads), switched)

    def _steer(self, squad: Squad) -> bool:
        """Whether the wave has been turned on something else."""
        view, near = self.view, self.rules.near
        units = self._members(squad)
        target = next((enemy for enemy in view.known if enemy.id == squad.target), None)
        idle = [unit for unit in units if unit.order == "idle"]
        arrived = squad.target is None and (len(idle) == len(units) or self._found(units[0], squad))
        if self._has_stalled(squad, units[0]) or (arrived and not within(view.known, near, squad)):
            self.state.note_setback("target", squad, near / 4, view.now, times=2)
        elif not arrived and (target or squad.target is None):
            if target and distance(target, squad) > near / 2:
                squad.x, squad.z, idle = target.x, target.z, units
            if stopped := [unit for unit in idle if distance(unit, squad) > near / 4 or target]:
                self.orders.attack_move(stopped, squad, "wave")
            return False
        self._switch(squad, units)
        return True

    def _found(self, front: Entity, squad: Squad) -> bool:
        """Whether a wave that was sent to a place has got there."""
        return distance(front, squad) <= self.rules.near / 2

    def _has_stalled(self, squad: Squad, front: Entity) -> bool:
        """Progress is to come closer, or to wear down the enemies at hand."""
        view, near = self.view, self.rules.near
        distance = view.walk(front, squad) or 0 if self._time_to_look(squad) else None
        opposition = sum(enemy.health for enemy in within(view.enemies, SUPPORT * near, front))
        if opposition < squad.opposition:
            squad.progress_at = view.now
        if distance is not None and (squad.closest is None or distance < squad.closest - near / 8):
            squad.closest, squad.progress_at = distance, view.now
        squad.opposition = opposition
        return view.now - squad.progress_at >= (self.plan.retarget or 0)

    def _time_to_look(self, squad: Squad) -> bool:
        """Measuring a walk is dear, so it waits until the wave seems to be in trouble."""
        return self.view.now - squad.progress_at >= (self.plan.retarget or 0) / 2

    def _switch(self, squad: Squad, units: list[Entity]) -> None:
        state, view = self.state, self.view
        target = choose_target(units, units[0], self.plan, self.rules, view, state)
        if target:
            self.orders.attack_move(units, target, "wave")
            state.squads[state.squads.index(squad)] = Squad(
                squad.units, target.id, target.x, target.z, view.now
            )
        else:
            state.squads.remove(squad)
            state.duties.update(dict.fromkeys(squad.units, "standby"))
