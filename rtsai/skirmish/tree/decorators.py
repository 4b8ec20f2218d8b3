"""What may be written on any node: `when`, `start`, `until`, `for`, `cooldown` and `once`."""

from collections.abc import Generator, Iterator

from attrs import define
from py_trees import decorators
from py_trees.behaviour import Behaviour
from py_trees.common import Status

from rtsai.core.conditions import text_of
from rtsai.core.nodes import FAILURE, SUCCESS
from rtsai.core.scalars import clock
from rtsai.skirmish.nodes import VARIABLES, Blueprint, Clock, PlanNode
from rtsai.skirmish.tree.branches import RUNNING, forget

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
