"""A test's match, as the test sees it."""

from copy import deepcopy

from rtsai.core.blackboard import Blackboard
from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.geometry import nearest_first, within
from rtsai.core.nodes import Node
from rtsai.lab.match.playing import Match
from rtsai.lab.report.recorder import Recorder
from rtsai.skirmish.agent import fresh_state, look
from rtsai.skirmish.events import Events
from rtsai.skirmish.hooks import Hooks
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Entity
from rtsai.skirmish.nodes import PLACES, SQUAD, STATE, VARIABLES, VIEW, Variables
from rtsai.skirmish.state import Squad
from rtsai.skirmish.view.memory import Intel
from rtsai.skirmish.view.places import BUILT_IN_PLACES, Circle, Place
from rtsai.skirmish.view.sight import View


class World:
    """Factions are `p1`, `p2` and so on here, whatever the game calls them."""

    def __init__(self, match: Match, recorder: Recorder | None = None) -> None:
        self.recorder = recorder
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

    def variables(self, faction: str, squad: Squad | None = None) -> Variables:
        board = self.board(faction)
        if squad:
            board[SQUAD.name] = squad
        return VARIABLES(board)

    def squads(self, faction: str, name: str) -> list[Squad]:
        """Those of that name, and those that a `squad` node of that name leads, such as `Wave`."""
        squads = STATE(self.board(faction)).squads
        return [squad for squad in squads if name == squad.name or squad.owner == f"muster {name}"]

    def place(self, faction: str, place: Place) -> Circle | None:
        """As the faction means it, or else as another faction's plan names it."""
        if place.x is not None and place.z is not None:
            return Circle(place.x, place.z, place.radius or self.rules.near)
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
