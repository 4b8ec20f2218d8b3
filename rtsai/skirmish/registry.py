"""The nodes that a plan can place by name: the built-in ones, and the game's own."""

from collections.abc import Callable, Mapping
from typing import Any

from py_trees.behaviour import Behaviour

from rtsai.core.errors import unknown
from rtsai.core.located import DocumentError, FieldPath, Located, Problem, collecting, locate
from rtsai.core.nodes import Leaf
from rtsai.core.reader import read
from rtsai.skirmish.army import tasks
from rtsai.skirmish.economy.construction import Repair
from rtsai.skirmish.game_nodes import GameNode
from rtsai.skirmish.plan.parts import NodeUse
from rtsai.skirmish.plan.places import Place
from rtsai.skirmish.plan.squads import SquadPlan

NodeTypes = Mapping[str, type[Behaviour]]
"""A game's behaviours by the names that plans use. Each is built with its name alone."""

BUILT_IN: Mapping[str, Any] = {"repair": Repair}
"""Each is built with its `Settings`. A game's node of the same name comes first."""
TASKS: Mapping[str, Callable[[Any], tasks.TaskLeaf]] = {
    "move": lambda task: tasks.Move(task.move),
    "attack": lambda task: tasks.Attack(task.attack, task.targets),
    "hold": lambda task: tasks.Hold(task.hold),
    "patrol": lambda task: tasks.Patrol(task.patrol),
    "escort": lambda task: tasks.Escort(task.escort),
    "wait": lambda task: tasks.Wait(),
    "scout": lambda task: tasks.Scout(None if task.scout is True else Place(name=task.scout)),
}
"""The nodes that a squad's `do` names with a key of their own. With `use` it names any other."""


class Unregistered(Leaf):
    """Stands for a node in a tree that is only drawn."""

    def act(self) -> bool:
        return self.fail("no node is registered under this name")


class Registry:
    def __init__(self, games_own: NodeTypes) -> None:
        self._games_own = games_own
        self._types = {**BUILT_IN, **games_own}

    def settings_of(self, use: NodeUse, document: Located, path: FieldPath) -> Any:
        """The checked settings of the entry at `path`, or a `DocumentError`."""
        if use.use not in self._types:
            cause = unknown("node", use.use, self._types)
            raise DocumentError([document.problem((*path, "use"), cause)])
        kind, path = getattr(self._types[use.use], "Settings", None), (*path, "with")
        if kind is None and use.settings:
            raise DocumentError([document.problem(path, f"{use.use} has no settings")])
        return kind and read(kind, locate(use.settings, document.at(*path)), path=path)

    def check_tasks(self, squad: SquadPlan, document: Located, path: FieldPath) -> None:
        """Raise a `DocumentError` unless each node that the squad uses takes its settings."""
        problems: list[Problem] = []
        for at, task in squad.tasks():
            if task.use:
                with collecting(problems):
                    use = NodeUse(use=task.use, settings=task.settings)
                    self.settings_of(use, document, (*path, *at))
        if problems:
            raise DocumentError(problems)

    def make(self, use: NodeUse, document: Located, path: FieldPath, slot: str) -> Behaviour:
        """`slot` tells this use of a game's node from its other uses."""
        if use.use not in self._types:
            return Unregistered(use.use)
        if use.use not in self._games_own:
            built_in: Behaviour = BUILT_IN[use.use](self.settings_of(use, document, path))
            return built_in
        node = self._games_own[use.use](use.use)
        if isinstance(node, GameNode):
            node.settings, node.slot = self.settings_of(use, document, path), slot
        return node
