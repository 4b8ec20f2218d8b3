"""The py_trees behaviours that our trees are made of.

None keeps anything from one tick to the next, so their ticks leave out py_trees' bookkeeping for
running children, which is most of the cost of a stock node.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from py_trees import composites
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core.blackboard import Blackboard
from rtsai.core.located import SourceLocation

SUCCESS, FAILURE = Status.SUCCESS, Status.FAILURE
_STATUSES = {True: SUCCESS, False: FAILURE, None: Status.RUNNING}


class Node(Behaviour):
    """A behaviour that has a blackboard, a reason and a place in its document."""

    tree_values: Blackboard
    """Its tree's blackboard. The name `blackboard` is left for a client of py_trees' own."""
    stateless: ClassVar[bool] = True
    """False for a node that needs py_trees' calls of `setup`, `initialise` and `terminate`."""
    place: SourceLocation | None = None
    reason: tuple[str, tuple[object, ...]]

    @property
    def feedback_message(self) -> str:
        template, values = self.reason
        return template.format(*values) if values else template

    @feedback_message.setter
    def feedback_message(self, message: str) -> None:
        self.reason = message, ()

    def written_at(self, place: SourceLocation) -> Self:
        """Say which part of the document this node comes from. Its children inherit that."""
        self.place = place
        return self


class Leaf(Node):
    """A guard or an action. `act` returns what `succeed`, `fail` or `wait` does.

    A reason is a `str.format` template and its values, which must not change afterwards: it is put
    together only when somebody asks for it.
    """

    @abstractmethod
    def act(self) -> bool | None: ...

    def succeed(self, reason: str, *values: object) -> bool:
        self.reason = reason, values
        return True

    def fail(self, reason: str, *values: object) -> bool:
        self.reason = reason, values
        return False

    def wait(self, reason: str, *values: object) -> bool | None:
        """Report `RUNNING`, which stops a selector as well as a sequence, for this tick only."""
        self.reason = reason, values
        return None

    def update(self) -> Status:
        return _STATUSES[self.act()]

    def tick(self) -> Iterator[Behaviour]:
        self.status = _STATUSES[self.act()]
        yield self


class Sequence(Node, composites.Sequence):
    """Ticks its children in order until one does not succeed."""

    def __init__(self, name: str, children: Iterable[Behaviour]) -> None:
        super().__init__(name, memory=False, children=list(children))

    def tick(self) -> Iterator[Behaviour]:
        self.status = SUCCESS
        for child in self.children:
            yield from child.tick()
            self.current_child = child
            if child.status is not SUCCESS:
                self.status = child.status
                break
        yield self


class Selector(Node, composites.Selector):
    """Ticks its children in order until one does not fail."""

    def __init__(self, name: str, children: Iterable[Behaviour]) -> None:
        super().__init__(name, memory=False, children=list(children))

    def tick(self) -> Iterator[Behaviour]:
        self.status = FAILURE
        for child in self.children:
            yield from child.tick()
            self.current_child = child
            if child.status is not FAILURE:
                self.status = child.status
                break
        yield self


class Each(Sequence):
    """A sequence of steps, in which one that can do nothing never stops the next."""

    def tick(self) -> Iterator[Behaviour]:
        for child in self.children:
            yield from child.tick()
        self.status = SUCCESS
        yield self

    def set_children(self, children: Iterable[Behaviour]) -> None:
        """Change the children between two ticks. See `Tree.add` for those that are new."""
        self.children = list(children)
        for child in self.children:
            child.parent = self
