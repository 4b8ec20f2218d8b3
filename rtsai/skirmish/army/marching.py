"""Taking a squad to a place, with no more orders than it needs."""

from collections.abc import Collection
from typing import Literal

from rtsai.core.geometry import Spot, centre, distance, nearest, point
from rtsai.skirmish.army.squad_trees import SquadLeaf
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.keys import PLACES
from rtsai.skirmish.squad_state import Goal
from rtsai.skirmish.view.places import Circle

Progress = Literal["on the way", "there", "stuck"]

RETRY_SECONDS = 3
"""The pause before units that have stopped short are sent on. It grows with each try."""
MOST_TRIES = 3
"""A squad that has stopped short this often is stuck."""
STRAGGLERS = 0.2
"""The share of a squad that need not be there yet when it arrives."""


class Marching(SquadLeaf):
    """The base of the leaves that move a squad. They keep its `goal` and its `errand` current."""

    places = PLACES.read()

    def go(self, to: Spot, *, fight: bool = True, radius: float | None = None) -> Progress:
        """Send those who need an order. Idle units within `radius` are left where they stand."""
        squad, members, now, near = self.squad, self.members, self.view.now, self.rules.near
        errand, radius = squad.errand, self.rules.crowd(len(members)) if radius is None else radius
        away = [unit for unit in members if distance(unit, to) > radius]
        send: list[Entity] = []
        if errand.heading is None or distance(errand.heading, to) > near / 4:
            errand.heading, errand.tries = point(to), 0
            squad.goal = Goal(to.x, to.z, now, errand.target)
            send = [u for u in members if u.order != "idle" or distance(u, to) > radius]
        elif away and now >= errand.retry_at:
            standby = self.state.standby
            send = [u for u in away if u.order in ("idle", "gather") or u.id in standby]
            errand.tries = min(errand.tries + 1, MOST_TRIES) if len(send) == len(away) else 0
        elif not away:
            errand.tries = 0
        if send:
            (self.orders.attack_move if fight else self.orders.move)(send, to)
            errand.retry_at = now + RETRY_SECONDS * (1 + errand.tries)
        if len(away) <= STRAGGLERS * len(members):
            stopped = any(u.order == "idle" or distance(u, to) <= radius / 4 for u in members)
            return "there" if stopped else "on the way"
        if errand.tries < MOST_TRIES:
            return "on the way"
        return "there" if any(distance(unit, to) <= near for unit in members) else "stuck"

    def halt(self) -> None:
        members = self.members
        if busy := [unit for unit in members if unit.order != "idle"]:
            self.orders.attack_move(busy, centre(members))

    def foe_within(self, area: Circle, preferred: Collection[str] = ()) -> Entity | None:
        """Of the enemies there that the squad can hit, the nearest to the middle."""
        if not (foes := self.places.enemies_within(area)):
            return None
        rules = self.rules
        armed = {unit.type for unit in self.members if rules.types[unit.type].dps}
        foes = [foe for foe in foes if any(rules.can_hit(type, foe.type) for type in armed)]
        return nearest([foe for foe in foes if foe.type in preferred] or foes, area)

    def guard(self, area: Circle) -> str:
        """Fight the enemies there, or else keep to the middle. It says which it is doing."""
        if foe := self.foe_within(area):
            self.go(foe, radius=0)
            return f"fighting {foe.type}"
        return self.go(area)
