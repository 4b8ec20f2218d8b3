"""A root with its blackboard: ticking it, and telling what the last tick did."""

from collections.abc import Iterable, Iterator
from typing import Literal, TypeVar

from attrs import frozen
from py_trees import composites, decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core.blackboard import Blackboard, Key
from rtsai.core.nodes import Each, Node

T = TypeVar("T")

NodeKind = Literal["each", "sequence", "selector", "decorator", "leaf"]
Outcome = Literal["success", "failure", "running", "skipped"]

_OUTCOMES: dict[Status, Outcome] = {
    Status.SUCCESS: "success",
    Status.FAILURE: "failure",
    Status.RUNNING: "running",
    Status.INVALID: "skipped",
}


@frozen
class NodeTrace:
    """One node at the last tick. A tree is a list of these, each parent ahead of its children."""

    depth: int
    name: str
    kind: NodeKind
    status: Outcome
    reason: str
    file: str
    line: int
    """Where in its document the node comes from; 0 if that is unknown."""

    def __str__(self) -> str:
        reason = self.reason and f": {self.reason}"
        return f"{'  ' * self.depth}{self.name} [{self.status}]{reason}"


class Tree:
    """Our own nodes begin each tick afresh. A game's subtree, a guest, runs as in a stock tree."""

    def __init__(self, root: Behaviour) -> None:
        self.root = root
        self.blackboard = Blackboard()
        self._visited: list[Behaviour] = []
        self._guests: list[Behaviour] = []
        self._within_guests: set[Behaviour] = set()
        self[TREE] = self
        self.add(root)

    def add(self, branch: Behaviour) -> None:
        """Make a branch ready to be ticked. A node calls this for a child that it makes later."""
        for node in branch.iterate():
            if isinstance(node, Node):
                node.tree_values = self.blackboard
        for guest in _guests(branch):
            self._guests.append(guest)
            self._within_guests.update(guest.iterate())
            guest.setup_with_descendants()

    def remove(self, branch: Behaviour) -> None:
        """Tell the guests in a branch that they will not be ticked again."""
        self._shut_down(list(_guests(branch)))

    def __getitem__(self, key: Key[T]) -> T:
        value: T = self.blackboard[key.name]
        return value

    def __setitem__(self, key: Key[T], value: T) -> None:
        self.blackboard[key.name] = value

    def tick(self) -> bool:
        """Tick once, and say whether the root succeeded. Nodes not reached are left `INVALID`."""
        visited, invalid = self._visited, Status.INVALID
        for node in visited:
            node.status = invalid
        visited.clear()
        try:
            visited.extend(self.root.tick())
        finally:
            if self._guests:
                self._interrupt(guest for guest in self._guests if guest not in visited)
                visited[:] = (node for node in visited if node not in self._within_guests)
        return self.root.status is Status.SUCCESS

    def close(self) -> None:
        """Tell the guests that they will not be ticked again."""
        self._shut_down(self._guests.copy())

    def _shut_down(self, guests: list[Behaviour]) -> None:
        self._interrupt(guests)
        for guest in guests:
            self._guests.remove(guest)
            for node in guest.iterate():
                self._within_guests.discard(node)
                node.shutdown()

    def _interrupt(self, guests: Iterable[Behaviour]) -> None:
        for guest in guests:
            if guest.status is not Status.INVALID:
                guest.stop(Status.INVALID)

    def explain(self) -> list[NodeTrace]:
        return explain(self.root)


TREE = Key[Tree]("tree")
"""The tree itself, for a node that changes its children."""


def _guests(node: Behaviour) -> Iterator[Behaviour]:
    if isinstance(node, Node) and node.stateless:
        for child in node.children:
            yield from _guests(child)
    else:
        yield node


def explain(root: Behaviour) -> list[NodeTrace]:
    """Each node's status and reason at the last tick."""

    def walk(node: Behaviour, depth: int, file: str, line: int) -> Iterator[NodeTrace]:
        if isinstance(node, Node) and node.place:
            file, line = node.place.file, node.place.line
        status = _OUTCOMES[node.status]
        yield NodeTrace(depth, node.name, kind_of(node), status, _reason(node), file, line)
        for child in node.children:
            yield from walk(child, depth + 1, file, line)

    return list(walk(root, 0, "", 0))


def kind_of(node: Behaviour) -> NodeKind:
    if isinstance(node, composites.Sequence):
        return "each" if isinstance(node, Each) else "sequence"
    if isinstance(node, decorators.Decorator):
        return "decorator"
    return "selector" if isinstance(node, composites.Selector) else "leaf"


def _reason(node: Behaviour) -> str:
    """A composite's reason is that of the child that decided it."""
    if node.status is Status.INVALID:
        return ""
    if isinstance(node, decorators.Decorator) and not node.feedback_message:
        return _reason(node.decorated)
    if isinstance(node, composites.Composite) and node.current_child:
        return _reason(node.current_child)
    return str(node.feedback_message)
