"""Playing in a team: relieving an ally's base, and joining its attacks."""

from typing import Literal

from attrs import define

from rtsai.core.blackboard import Key
from rtsai.core.geometry import Point, Spot, centre, distance, nearest, point, within
from rtsai.skirmish.army.marching import SquadLeaf
from rtsai.skirmish.command.orders import ids
from rtsai.skirmish.command.roster import Commander
from rtsai.skirmish.command.squads import MUSTER
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import EVENTS, Clock, Subtree
from rtsai.skirmish.state import Priority, recall
from rtsai.skirmish.view.places import Circle

CALL_SECONDS = 10
"""How long help stays after the need for it was last seen."""
ASK_SECONDS = 3
"""The pause after a hook has cancelled it."""
FEWEST = 3
"""Fewer soldiers than this are no attack."""
HEADING = 0.8
"""An army marches on a base when this share of each step brings it closer."""


@define
class Call:
    """Where an ally needs help."""

    help: Literal["relief", "support"] = "relief"
    x: float = 0.0
    z: float = 0.0
    until: float = 0.0


CALL = Key[Call]("call")


class ReliefGate(Subtree):
    """In a `muster`: sends the free soldiers to an ally's base that is attacked."""


class SupportGate(Subtree):
    """In a `muster`: sends the free soldiers along with an ally's attack."""


class HelpAlly(Subtree):
    """Leads the help for an ally."""


class _Watch(Commander):
    call = CALL.give()
    muster = MUSTER.read()

    def _allied(self, role: str) -> list[Entity]:
        return [thing for thing in self.view.allied if self.rules.types[thing.type].role == role]

    def _call(self, help: Literal["relief", "support"], to: Spot) -> None:
        self.call = Call(help, to.x, to.z, self.view.now + CALL_SECONDS)
        if squad := self.squads.first(self.muster):
            squad.memories[CALL.name] = self.call


class AllyAttacked(_Watch):
    """Passes while an ally's base is being hit, or has enemy soldiers in it."""

    def act(self) -> bool:
        view, rules, buildings = self.view, self.rules, self._allied("building")
        trouble: list[Spot] = [
            hit
            for hit in self.state.hits
            if hit.faction != view.faction.id
            if hit.type in rules.buildings or view.at_home(hit, rules.near, buildings)
        ]
        soldiers = (e for e in view.enemies if e.type in rules.soldiers) if buildings else ()
        trouble += (enemy for enemy in soldiers if view.at_home(enemy, rules.near, buildings))
        squad = self.squads.first(self.muster)
        if not (place := nearest(trouble, (squad and squad.goal) or view.base)):
            return self.fail("no ally's base is under attack")
        self._call("relief", place)
        return self.succeed("at {:.0f}, {:.0f}", place.x, place.z)


class AllyAttacks(_Watch):
    """Passes when an ally's soldiers have marched on an enemy since the last look, or fight one."""

    @define
    class Memory:
        army: Point | None = None
        """Where an ally's soldiers were at the last look, if they were out."""

    def act(self) -> bool:
        army, memory = self._army(), self.memory
        before, memory.army = memory.army, centre(army) if army else None
        if not (middle := memory.army):
            return self.fail("no ally has an army out")
        foe = nearest(self.view.enemy_grid.within(1.5 * self.rules.near, middle), middle)
        if not (place := foe or (before and self._ahead(before, middle))):
            return self.fail("{} allied soldiers are out, and are not attacking", len(army))
        self._call("support", place)
        return self.succeed("{} allied soldiers make for {:.0f}, {:.0f}", len(army), *point(place))

    def _army(self) -> list[Entity]:
        """The allied soldiers who are together, away from the team's bases."""
        homes = self._allied("building") + self.view.buildings
        out = [
            unit
            for unit in self._allied("soldier")
            if not self.view.at_home(unit, self.rules.near, homes)
        ]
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


class SendHelp(Commander):
    """Asks the hooks, and calls up the free soldiers."""

    call = CALL.read()
    muster = MUSTER.read()
    events = EVENTS.write()

    def act(self) -> bool:
        pauses, squads, help = self.state.pauses, self.squads, self.call.help
        units = [unit for unit in self.roster.free_soldiers() if self.rules.types[unit.type].dps]
        if not units:
            return self.fail("no soldier is free")
        if help in pauses or not self._allowed(len(units)):
            pauses.setdefault(help, self.view.now + ASK_SECONDS)
            return self.fail("a hook has cancelled it")
        name, squad = f"{help.capitalize()} for an ally", squads.first(self.muster)
        squad = squad or squads.form(self.muster, help, name, Priority.LENDING, ids(units))
        squads.claim(squad, ids(units))
        squad.memories[CALL.name], squad.task.heading = self.call, None
        return self.succeed("{} sent", len(units))

    def _allowed(self, size: int) -> bool:
        events, details = self.events, {"size": size, "x": self.call.x, "z": self.call.z}
        if self.call.help == "support":
            return bool(events.ask("ai.attack", wave=0, planned=size, at=self.view.now, **details))
        if allowed := bool(events.ask("ai.defend", target=None, attacker=None, **details)):
            events.tell("rts.ai.defend", attacker=None, ally=True, **details)
        return allowed


class AnswerCall(SquadLeaf):
    """Fights where the ally needs it, for as long as it does."""

    def act(self) -> bool | None:
        call = recall(self.squad.memories, CALL.name, Call)
        if self.view.now >= call.until:
            return self.fail("it is needed no more")
        doing = self.guard(Circle(call.x, call.z, self.rules.near))
        return self.wait("{}, until {} at least", doing, Clock(call.until))
