"""A test's match, as the test sees it and acts on it."""

from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from typing import Any

from rtsai.core.blackboard import Blackboard
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.geometry import Point, nearest_first, within
from rtsai.core.nodes import Node
from rtsai.lab.match.playing import Match
from rtsai.lab.plan_tests.fields import Happening
from rtsai.skirmish.agent import fresh_state, look
from rtsai.skirmish.events import Events
from rtsai.skirmish.hooks import Hooks
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PLACES, STATE, VARIABLES, VIEW, Variables
from rtsai.skirmish.view.memory import Intel
from rtsai.skirmish.view.places import BUILT_IN_PLACES, Circle, Place
from rtsai.skirmish.view.sight import View

MOST_CELLS = 12
"""How far from its place a spawned building may go."""


class World:
    """Factions are `p1`, `p2` and so on here, whatever the game calls them."""

    def __init__(self, match: Match, later: Mapping[str, str]) -> None:
        """`later` has the id under which each plan that `happen` names is played."""
        self._later = later
        self.match, self.rules = match, Rules(match.game.catalogue())
        self.ids = {f"p{n}": faction.id for n, faction in enumerate(match.game.factions(), 1)}

    def board(self, faction: str) -> Blackboard:
        """As a plan would find it now. It is on a copy, so asking changes nothing in the match."""
        ai, rules, id = self.match.ai, self.rules, self.ids[faction]
        seat = next(each for each in ai.host.factions() if each.id == id)
        root, board = ai.tree(id), Blackboard()
        last = root.tree_values if isinstance(root, Node) else Blackboard()
        state = deepcopy(last.get(STATE.name)) or fresh_state(
            id, str(self.match.fixture.seed), under_way=False
        )
        view = View(ai.host, rules, seat, ai.host.clock())
        in_sight = {enemy.id for enemy in view.enemies}
        view.remembered = [s for s in state.record(Intel).sightings if s.id not in in_sight]
        look(board, ai.host, rules, view, state, ai.plan(id), Events([], Hooks(), view, ""))
        if (places := last.get(PLACES.name)) and places.has_rally:
            PLACES(board).set_rally(Place(x=places.rally.x, z=places.rally.z))
        return board

    def variables(self, faction: str) -> Variables:
        return VARIABLES(self.board(faction))

    def place(self, faction: str, place: Place) -> Circle | None:
        """As the faction means it, or else as another faction's plan names it."""
        others = () if place.name in BUILT_IN_PLACES else self.ids
        found = (PLACES(self.board(each)).find(place) for each in (faction, *others))
        area = next(filter(None, found), None)
        if area is None and others:
            plans = filter(None, map(self.match.ai.plan, self.ids.values()))
            known = [*BUILT_IN_PLACES, *VIEW(self.board(faction)).named_places]
            known += (name for plan in plans for name in plan.places)
            raise RtsaiError(unknown("place", place.name, known))
        return area

    def things(self, faction: str, name: str | None, near: Place | None) -> list[Entity]:
        """What it has of a type or a tag, or of any. With a place, the nearest come first."""
        types = self.rules.named(name) if name else self.rules.types
        things = [e for e in self.match.game.entities(self.ids[faction]) if e.type in types]
        if near is None:
            return things
        area = self.place(faction, near)
        return nearest_first(within(things, area.radius, area), area) if area else []

    def carry_out(self, happening: Happening) -> None:
        """Raises an `RtsaiError` if it comes to nothing, since the test then shows nothing."""
        seat, faction = happening.faction, self.ids[happening.faction]
        if happening.spawn:
            at = self._somewhere(seat, happening.near or Place(name="base"))
            self._spawn(faction, happening.spawn, happening.count or 1, at)
        elif happening.kill:
            victims = self.things(seat, happening.kill, happening.near)[: happening.count]
            if len(victims) < (happening.count or 1):
                raise RtsaiError(f"{seat} has {len(victims) or 'no'} {happening.kill} to kill")
            self._power("remove")(*(victim.id for victim in victims))
        elif happening.attack:
            at, soldiers = self._somewhere(seat, happening.attack), self.rules.soldiers
            if not (ids := [e.id for e in self.things(seat, None, None) if e.type in soldiers]):
                raise RtsaiError(f"{seat} has no soldier to attack with")
            self.match.game.attack_move(faction, ids, at.x, at.z)
        elif happening.stock:
            self._power("set_stock")(faction, **happening.stock)
        elif happening.plan and not self.match.ai.set_plan(faction, self._later[happening.plan]):
            raise RtsaiError(f"{seat} is not played by a plan, so it cannot change to another")

    def _spawn(self, faction: str, type: str, count: int, at: Circle) -> None:
        """A building goes on the nearest free ground."""
        spawn, cell = self._power("spawn"), self.rules.catalogue.cell
        reach = range(-(cells := min(int(at.radius / cell), MOST_CELLS)), cells + 1)
        spots = nearest_first(
            (Point(at.x + i * cell, at.z + j * cell) for i in reach for j in reach), at
        )
        for _ in range(count):
            for spot in spots if type in self.rules.buildings else spots[:1]:
                with suppress(RtsaiError):
                    spawn(faction, type, *spot)
                    break
            else:
                raise RtsaiError(f"there is no room for a {type} at {at.x:g}, {at.z:g}")

    def _somewhere(self, faction: str, place: Place) -> Circle:
        if (area := self.place(faction, place)) is None:
            raise RtsaiError(f"{faction} has no {place}")
        return area

    def _power(self, method: str) -> Any:
        if not hasattr(self.match.game, method):
            raise RtsaiError(
                f"{self.match.fixture.host} cannot do this: its game has no {method}()"
            )
        return getattr(self.match.game, method)
