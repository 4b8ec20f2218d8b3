"""One faction's brain: its memory, its trees, and the order in which its units take their turns."""

from collections.abc import Callable

from attrs import Factory, define

from rtsai.core.events import Payload
from rtsai.core.tree import Tree
from rtsai.missions import keys
from rtsai.missions.areas import Area
from rtsai.missions.board import PATIENCE, Board
from rtsai.missions.compiler import faction_tree, unit_tree
from rtsai.missions.knowledge import Knowledge
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Host


@define
class Memory:
    """All that a faction keeps from one turn to the next."""

    knowledge: Knowledge = Factory(Knowledge)
    board: Board = Factory(Board)
    routes: dict[Area, list[Area]] = Factory(dict)
    """From each linked site to the capital."""


class Faction:
    def __init__(
        self,
        host: Host,
        name: str,
        priorities: Priorities,
        memory: Memory,
        tell: Callable[[str, Payload], None],
    ) -> None:
        self._host = host
        self._tell = tell
        self.priorities = priorities
        self.memory = memory
        self.tree = self._furnish(Tree(faction_tree(priorities, name)))
        self.unit_trees: dict[int, Tree] = {}
        self._match_trees_to_units()

    def play_turn(self) -> None:
        self.tree.tick()
        self._match_trees_to_units()
        view, missions = self.tree[keys.VIEW], self.memory.board.missions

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
        missions = self.memory.board.missions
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
        tree[keys.KNOWLEDGE] = self.memory.knowledge
        tree[keys.BOARD] = self.memory.board
        tree[keys.ROUTES] = self.memory.routes
        return tree
