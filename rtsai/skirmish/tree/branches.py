"""The branches of a document, and what may be written on any node.

A faction's tree is tried afresh at each think. In a squad's, a sequence is done in order: its
finished tasks stay done, until a `when` above or before them fails or the tree starts again.
"""

from collections.abc import Generator, Iterator

from attrs import define
from py_trees import decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core import nodes
from rtsai.core.conditions import text_of
from rtsai.core.nodes import FAILURE, SUCCESS
from rtsai.core.scalars import clock
from rtsai.skirmish.nodes import DONE, VARIABLES, Blueprint, Clock, PlanBranch, PlanLeaf, PlanNode

RUNNING = Status.RUNNING
_KINDS_OF_PROGRESS = ("done", "for", "start", "random")


def forget(node: PlanNode) -> None:
    """Let all that is within a node start afresh."""
    if progress := node.keeper.progress:
        for mark in progress.keys() & _marks(node.blueprint):
            del progress[mark]


def _marks(blueprint: Blueprint) -> frozenset[str]:
    if blueprint.marks is None:
        slots = {each.slot for each in blueprint.walk()} - {""}
        blueprint.marks = frozenset(
            f"{slot} {kind}" for slot in slots for kind in _KINDS_OF_PROGRESS
        )
    return blueprint.marks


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
        progress, mark, weights = (
            self.keeper.progress,
            f"{self.blueprint.slot} random",
            self.settings,
        )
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


Ticks = Generator[Behaviour, None, Status]


class Decorator(PlanNode, decorators.Decorator):
    """Its reason is its child's, unless it has decided by itself."""

    variables = VARIABLES.read()

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(self._take(blueprint), blueprint.children[0].build())

    def tick(self) -> Iterator[Behaviour]:
        self.reason = "", ()
        self.status = yield from self.run()
        yield self

    def update(self) -> Status:
        return self.status

    def run(self) -> Ticks:
        yield from self.decorated.tick()
        return self.decorated.status

    def _decide(self, status: Status, reason: str, *values: object) -> Status:
        self.reason = reason, values
        return status


class Not(Decorator):
    def run(self) -> Ticks:
        status = yield from super().run()
        return {SUCCESS: FAILURE, FAILURE: SUCCESS}.get(status, status)


class When(Decorator):
    def label(self) -> str:
        return f"When {text_of(self.settings)}"

    def run(self) -> Ticks:
        if unmet := self.variables.unmet(self.settings):
            forget(self)
            return self._decide(FAILURE, "waiting for {}", unmet)
        return (yield from super().run())


class Start(Decorator):
    def label(self) -> str:
        return f"Start when {text_of(self.settings)}"

    def run(self) -> Ticks:
        progress, mark = self.keeper.progress, f"{self.blueprint.slot} start"
        if mark not in progress and (unmet := self.variables.unmet(self.settings)):
            return self._decide(FAILURE, "waiting for {}", unmet)
        progress.setdefault(mark, self.view.now)
        if (status := (yield from super().run())) is not RUNNING:
            forget(self)
        return status


class Until(Decorator):
    def label(self) -> str:
        return f"Until {text_of(self.settings)}"

    def run(self) -> Ticks:
        if not self.variables.unmet(self.settings):
            return self._decide(SUCCESS, "it holds")
        return (yield from super().run())


class For(Decorator):
    def label(self) -> str:
        return f"For {clock(self.settings)}"

    def run(self) -> Ticks:
        begun = self.keeper.progress.setdefault(f"{self.blueprint.slot} for", self.view.now)
        if self.view.now >= (end := round(begun + self.settings, 6)):
            return self._decide(SUCCESS, "the time was up at {}", Clock(end))
        return (yield from super().run())


@define
class Succeeded:
    at: float | None = None


class Cooldown(Decorator):
    Memory = Succeeded

    def label(self) -> str:
        return f"Cooldown {self.settings:g} s"

    def run(self) -> Ticks:
        memory, now = self.recalled(), self.view.now
        if memory.at is not None and now < (end := round(memory.at + self.settings, 6)):
            return self._decide(FAILURE, "not again before {}", Clock(end))
        if (status := (yield from super().run())) is SUCCESS:
            memory.at = now
            forget(self)
        return status


class Once(Decorator):
    """Its setting is the status with which its branch passes it over, once it has succeeded."""

    Memory = Succeeded

    def label(self) -> str:
        return "Once"

    def run(self) -> Ticks:
        if (at := self.recalled().at) is not None:
            return self._decide(self.settings, "it was done at {}", Clock(at))
        if (status := (yield from super().run())) is SUCCESS:
            self.recalled().at = self.view.now
        return status
