"""A game's own nodes, which a plan places by name."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from py_trees.behaviour import Behaviour

from rtsai.core.located import DocumentError, locate
from rtsai.core.nodes import Leaf
from rtsai.core.reader import read
from rtsai.core.settings import plain
from rtsai.skirmish.keys import HOST, STATE, VIEW
from rtsai.skirmish.plan.fields import Plan

NodeTypes = Mapping[str, type[Behaviour]]
"""Behaviours by the names that plans use. Each is built with its name alone."""


class GameNode(Leaf):
    """The base of a node that has settings or state, or that gives orders through `self.host`.

    `Settings` and `Memory` are attrs classes. The first is read from the plan's `with`, and its
    fields are made with `setting`. The second is saved with the match, and needs defaults.
    """

    stateless = False
    Settings: ClassVar[type | None] = None
    Memory: ClassVar[type | None] = None
    settings: Any = None
    memory: Any = None
    slot = ""
    """Where in the faction's state its memory is kept."""

    host = HOST.write()
    _view = VIEW.read()
    _state = STATE.write()

    @property
    def faction(self) -> str:
        return self._view.faction.id

    def tick(self) -> Iterator[Behaviour]:
        # The memory is kept as a save holds it, so that a loaded game cannot differ.
        if self.Memory:
            try:
                self.memory = read(self.Memory, locate(self._state.memories.get(self.slot, {})))
            except DocumentError:  # The game has changed the class since the save was made.
                self.memory = self.Memory()
        ticked = list(Behaviour.tick(self))
        if self.Memory:
            self._state.memories[self.slot] = plain(self.memory)
        yield from ticked


class Unregistered(Leaf):
    """Stands for a node in a tree that is only drawn."""

    def act(self) -> bool:
        return self.fail("no node is registered under this name")


def settings_of(plan: Plan, index: int, nodes: NodeTypes) -> Any:
    """The checked settings of one entry of the plan's `nodes`."""
    use, path = plan.nodes[index], ("nodes", index, "with")
    kind = getattr(nodes[use.use], "Settings", None)
    if kind is None:
        if use.settings:
            raise DocumentError([plan.origin.problem(path, f"{use.use} has no settings")])
        return None
    return read(kind, locate(use.settings, plan.origin.at(*path)), path=path)


def game_node(plan: Plan, index: int, nodes: NodeTypes) -> Behaviour:
    use = plan.nodes[index]
    node = nodes.get(use.use, Unregistered)(use.use)
    if isinstance(node, GameNode):
        node.settings = settings_of(plan, index, nodes)
        node.slot = f"{use.use} {[other.use for other in plan.nodes[:index]].count(use.use)}"
    return node
