"""The base of the opponent's leaves, and the guard that a plan's `when` becomes."""

from rtsai.core.conditions import Condition
from rtsai.core.nodes import Leaf
from rtsai.core.scalars import clock
from rtsai.skirmish.keys import VARIABLES


class PlanLeaf(Leaf):
    """A leaf that is named after its class, with a `detail` that shows its settings."""

    def __init__(self, detail: str = "") -> None:
        super().__init__(type(self).__name__ + (detail and f" ({detail})"))


class Clock(float):
    """Match seconds that a reason shows as `3:30`."""

    def __format__(self, spec: str) -> str:
        return clock(self)


class When(Leaf):
    """Passes while all of some conditions hold."""

    variables = VARIABLES.read()

    def __init__(self, conditions: tuple[Condition, ...]) -> None:
        super().__init__(f"When {' and '.join(map(str, conditions))}")
        self.conditions = conditions

    def act(self) -> bool:
        if unmet := self.variables.unmet(self.conditions):
            return self.fail("waiting for {}", unmet)
        return self.succeed("it holds")


def guarded(conditions: tuple[Condition, ...]) -> list[Leaf]:
    """The guard for a sequence, if it needs one."""
    return [When(conditions)] if conditions else []
