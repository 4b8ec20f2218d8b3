"""One faction's brain: its state, its trees, and the order in which its units take their turns."""

from collections.abc import Callable

from rtsai.core.events import Payload
from rtsai.core.tree import Tree
from rtsai.missions import keys
from rtsai.missions.board import PATIENCE
from rtsai.missions.compiler import faction_tree, unit_tree
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Host
from rtsai.missions.state import FactionState


class Faction:
    def __init__(
        self,
        host: Host,
        name: str,
        priorities: Priorities,
        state: FactionState,
        tell: Callable[[str, Payload], None],
    ) -> None:
        self._host = host
        self._tell = tell
        self.priorities = priorities
        self.state = state
        self.tree = self._furnish(Tree(faction_tree(priorities, name)))
        self.unit_trees: dict[int, Tree] = {}
        self._match_trees_to_units()

    def play_turn(self) -> None:
        self.tree.tick()
        self._match_trees_to_units()
        view, missions = self.tree[keys.VIEW], self.state.board.missions

        def precedence(unit: int) -> tuple[int, float, int]:
            """Those out of patience, and then the head of each column."""
            waited = missions[unit].waited(view.turn)
            return -waited if waited >= PATIENCE else 0, missions[unit].to_go, unit

        def tick(unit: int) -> None:
            if unit in view.own:
                self.unit_trees[unit][keys.VIEW] = view
                self.unit_trees[unit].tick()
                view.decided.add(unit)

        for unit in sorted(view.own, key=precedence):
            tick(unit)
        for area, unit in sorted(view.reserved.items(), key=lambda step: precedence(step[1])):
            tick(unit)
            del view.reserved[area]
        for unit in view.own:
            if unit in view.content or view.started_at.get(unit) != view.own[unit].at:
                missions[unit].stuck_since = None
            elif missions[unit].stuck_since is None:
                missions[unit].stuck_since = view.turn

    def _match_trees_to_units(self) -> None:
        missions = self.state.board.missions
        for unit in self.unit_trees.keys() - missions.keys():
            del self.unit_trees[unit]
        for unit in missions.keys() - self.unit_trees.keys():
            tree = self._furnish(Tree(unit_tree(self.priorities, f"unit {unit}")))
            tree[keys.UNIT], tree[keys.MISSION] = unit, missions[unit]
            self.unit_trees[unit] = tree

    def _furnish(self, tree: Tree) -> Tree:
        tree[keys.HOST] = self._host
        tree[keys.TELL] = self._tell
        tree[keys.PRIORITIES] = self.priorities
        tree[keys.KNOWLEDGE] = self.state.knowledge
        tree[keys.BOARD] = self.state.board
        tree[keys.ROUTES] = self.state.routes
        return tree
