"""Playing in a team: relieving an ally's base, joining its attacks, and keeping off its ground.

A guard that sees an ally in need leaves a `Call` in the state. Free soldiers answer it as a squad,
which fights there until the call runs out.
"""

from typing import Literal

from rtsai.core.geometry import Spot, centre, distance, nearest, point, within
from rtsai.core.nodes import Selector, Sequence
from rtsai.skirmish.army.marching import Marching
from rtsai.skirmish.army.squads import ids
from rtsai.skirmish.host.services import Entity, Point
from rtsai.skirmish.keys import EVENTS, ROSTER, RULES, SQUADS, STATE, VIEW
from rtsai.skirmish.leaves import Clock, PlanLeaf
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.squad_state import Priority
from rtsai.skirmish.state import Call
from rtsai.skirmish.view.places import Circle

Help = Literal["relief", "support"]
"""The squad that defends an ally's base, and the one that goes along with its attack."""

CALL_SECONDS = 10
"""How long help stays after the need for it was last seen."""
ASK_SECONDS = 3
"""The pause after a hook has cancelled it."""
LOOK_SECONDS = 2
"""The time between two looks at where an ally's soldiers are going."""
FEWEST = 3
"""Fewer soldiers than this are no attack."""
HEADING = 0.8
"""An army marches on a base when this share of each step brings it closer."""
_LOOKED = "allied army"


class _Allied(PlanLeaf):
    rules = RULES.read()
    view = VIEW.read()
    state = STATE.write()

    def _at_home(self, spot: Spot, buildings: list[Entity]) -> bool:
        types, near = self.rules.types, self.rules.near
        return any(distance(spot, b) <= near + types[b.type].size / 2 for b in buildings)

    def _allied(self, role: str) -> list[Entity]:
        return [thing for thing in self.view.allied if self.rules.types[thing.type].role == role]

    def _call(self, help: Help, to: Spot) -> None:
        self.state.calls[help] = Call(to.x, to.z, self.view.now + CALL_SECONDS)


class RespectAllies(_Allied):
    """Keeps gatherers and builders away from the allies' bases and drop sites."""

    view = VIEW.write()

    def act(self) -> bool:
        view, types = self.view, self.rules.types
        if not view.allies:
            return self.fail("it has no ally")
        depots = [point(b) for b in self._allied("building") if types[b.type].accepts]
        view.allied_homes = list(dict.fromkeys([*(Point(*a.start) for a in view.allies), *depots]))
        return self.succeed("{} places are left to them", len(view.allied_homes))


class HelpGate(Sequence):
    def __init__(self, help: Help) -> None:
        need = AllyAttacked() if help == "relief" else AllyAttacks()
        super().__init__(f"{help.capitalize()}Gate", [need, OwnBaseSafe(), SendHelp(help)])


def help_tree(help: Help) -> list[Selector]:
    return [Selector("Lead", [AnswerCall(help), GoHome()])]


class AllyAttacked(_Allied):
    """Passes while an ally's base is being hit, or has enemy soldiers in it."""

    def act(self) -> bool:
        state, view, types = self.state, self.view, self.rules.types
        hits, state.ally_hits = state.ally_hits, []
        buildings = self._allied("building")
        trouble: list[Spot] = [
            hit for hit in hits if hit.type in self.rules.buildings or self._at_home(hit, buildings)
        ]
        soldiers = (e for e in view.enemies if types[e.type].role == "soldier") if buildings else ()
        trouble += (enemy for enemy in soldiers if self._at_home(enemy, buildings))
        if not (place := nearest(trouble, state.calls.get("relief") or view.base)):
            return self.fail("no ally's base is under attack")
        self._call("relief", place)
        return self.succeed("at {:.0f}, {:.0f}", place.x, place.z)


class AllyAttacks(_Allied):
    """Passes when an ally's soldiers are marching on an enemy, or are fighting one."""

    def act(self) -> bool:
        state, view = self.state, self.view
        if _LOOKED in state.pauses:
            return self.fail("it looks every {} s", LOOK_SECONDS)
        state.pauses[_LOOKED] = view.now + LOOK_SECONDS
        army = self._army()
        before, state.allied_army = state.allied_army, centre(army) if army else None
        if not (middle := state.allied_army):
            return self.fail("no ally has an army out")
        foe = nearest(within(view.enemies, 1.5 * self.rules.near, middle), middle)
        if not (place := foe or (before and self._ahead(before, middle))):
            return self.fail("{} allied soldiers are out, and are not attacking", len(army))
        self._call("support", place)
        return self.succeed("{} allied soldiers make for {:.0f}, {:.0f}", len(army), *point(place))

    def _army(self) -> list[Entity]:
        """The allied soldiers who are together, away from the team's bases."""
        homes = self._allied("building") + self.view.buildings
        out = [unit for unit in self._allied("soldier") if not self._at_home(unit, homes)]
        middle = nearest(out, centre(out)) if out else None
        army = within(out, 2 * self.rules.near, middle) if middle else []
        return army if len(army) >= FEWEST else []

    def _ahead(self, before: Point, now: Point) -> Point | None:
        """Where to meet the army, if its last step was towards an enemy's base."""
        near, step = self.rules.near, distance(before, now)
        starts = [Point(*rival.start) for rival in self.view.rivals]
        goal = max(starts, key=lambda s: distance(before, s) - distance(now, s), default=now)
        left = distance(now, goal)
        if step < near / 8 or distance(before, goal) - left < HEADING * step:
            return None
        share = near / max(left, near)
        return Point(now.x + (goal.x - now.x) * share, now.z + (goal.z - now.z) * share)


class OwnBaseSafe(_Allied):
    def act(self) -> bool:
        if self.view.now < self.state.alarm_until:
            return self.fail("its own base comes first")
        return self.succeed("its own base is quiet")


class SendHelp(_Allied):
    """Asks the hooks, and calls up the free soldiers."""

    roster = ROSTER.read()
    squads = SQUADS.write()
    events = EVENTS.write()

    def __init__(self, help: Help) -> None:
        super().__init__()
        self.help = help

    def act(self) -> bool:
        state, squads, help = self.state, self.squads, self.help
        units = [unit for unit in self.roster.free_soldiers() if self.rules.types[unit.type].dps]
        if not units:
            return self.fail("no soldier is free")
        if help in state.pauses or not self._allowed(len(units), state.calls[help]):
            state.pauses.setdefault(help, self.view.now + ASK_SECONDS)
            return self.fail("a hook has cancelled it")
        if squad := squads.first(help):
            squads.claim(squad, ids(units))
            squad.errand.heading = None
        else:
            squads.form(help, f"{help.capitalize()} for an ally", Priority.LENDING, ids(units))
        return self.succeed("{} sent", len(units))

    def _allowed(self, size: int, call: Call) -> bool:
        events, details = self.events, {"size": size, "x": call.x, "z": call.z}
        if self.help == "support":
            return bool(events.ask("ai.attack", wave=0, planned=size, at=self.view.now, **details))
        if allowed := bool(events.ask("ai.defend", target=None, attacker=None, **details)):
            events.tell("rts.ai.defend", attacker=None, ally=True, **details)
        return allowed


class AnswerCall(Marching):
    """Fights where the ally needs it, for as long as it does."""

    def __init__(self, help: Help) -> None:
        super().__init__()
        self.help = help

    def act(self) -> bool:
        call = self.state.calls.get(self.help)
        if not call or self.view.now >= call.until:
            return self.fail("it is needed no more")
        doing = self.guard(Circle(call.x, call.z, self.rules.near))
        return self.succeed("{}, until {} at least", doing, Clock(call.until))


class GoHome(Marching):
    """Frees a squad's units, on their way to the rally point."""

    def act(self) -> bool:
        units = self.members
        self.orders.attack_move(units, self.places.find(Place(name="rally")) or self.view.base)
        self.squads.end(self.squad)
        self.state.standby.update(ids(units))
        return self.succeed("{} are free", len(units))
