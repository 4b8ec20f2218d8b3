"""The branches of a document.

A faction's tree is tried afresh at each think. In a squad's, a sequence is done in order: its
finished tasks stay done, until a `when` above or before them fails or the tree starts again.
"""

from collections.abc import Iterator

from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core import nodes
from rtsai.core.conditions import text_of
from rtsai.core.nodes import FAILURE, SUCCESS
from rtsai.skirmish.nodes import DONE, VARIABLES, Blueprint, PlanBranch, PlanLeaf, PlanNode

RUNNING = Status.RUNNING


def forget(node: PlanNode) -> None:
    """Let all that is within a node start afresh. A key of `progress` is a slot and a word."""
    progress = node.keeper.progress
    for mark in [mark for mark in progress if mark.rpartition(" ")[0] in node.blueprint.slots]:
        del progress[mark]


class Each(PlanBranch):
    """Runs every child. It is running while any is, and otherwise succeeds."""

    def tick(self) -> Iterator[Behaviour]:
        status = SUCCESS
        for child in self.children:
            yield from child.tick()
            status = RUNNING if child.status is RUNNING else status
        self.status = status
        yield self


class Sequence(PlanNode, nodes.Sequence):
    """Runs its children in order until one does not succeed."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(self._take(blueprint), (child.build() for child in blueprint.children))
        lasting = (c.slot if c.lasts and c.in_squad else None for c in blueprint.children)
        self._marks = [slot and f"{slot} done" for slot in lasting]

    def tick(self) -> Iterator[Behaviour]:
        self.status = SUCCESS
        for child, mark in zip(self.children, self._marks, strict=True):
            if mark and mark in self.keeper.progress and isinstance(child, nodes.Node):
                child.status, child.reason, child.current_child = SUCCESS, (DONE, ()), None  # type: ignore[attr-defined]
                yield child
                continue
            yield from child.tick()
            self.current_child = child
            if child.status is not SUCCESS:
                self.status = child.status
                if isinstance(child, Check):
                    forget(self)
                break
            if mark:
                self.keeper.progress[mark] = self.view.now
        yield self


class Selector(PlanNode, nodes.Selector):
    """Runs its children in order until one does not fail."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(self._take(blueprint), (child.build() for child in blueprint.children))


class EconomyBranch(Each):
    """Programs find this branch and the next by their classes."""


class DefendReaction(Sequence): ...


class Random(Selector):
    """Draws a child by its `weight`, and keeps to it. If that fails, it draws another."""

    def tick(self) -> Iterator[Behaviour]:
        progress, weights = self.keeper.progress, self.settings
        mark = f"{self.blueprint.slot} random"
        untried, self.status = [n for n, weight in enumerate(weights) if weight], FAILURE
        index = int(progress.pop(mark, -1))
        while untried and self.status is FAILURE:
            if index not in untried:
                index = self.state.dice.roulette(untried, [weights[n] for n in untried])
            untried.remove(index)
            self.current_child = child = self.children[index]
            yield from child.tick()
            self.status = child.status
        if self.status is RUNNING:
            progress[mark] = index
        yield self


class Check(PlanLeaf):
    """A `when` that stands alone. It passes while its conditions hold."""

    variables = VARIABLES.read()

    def label(self) -> str:
        return f"When {text_of(self.settings)}"

    def act(self) -> bool:
        unmet = self.variables.unmet(self.settings)
        return self.fail("waiting for {}", unmet) if unmet else self.succeed("it holds")
