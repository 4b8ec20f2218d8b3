"""The plans of one match, by any name that can be given for one, such as `hard+hasty`."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import Problem
from rtsai.skirmish.plan.extending import JOINT
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.layers import Layer
from rtsai.skirmish.plan.library import combine


class Playbook:
    def __init__(
        self,
        plans: Iterable[Plan],
        parts: Iterable[Plan | Layer],
        check: Callable[[Plan], tuple[Plan, list[Problem]]],
        warnings: list[Problem],
    ) -> None:
        """`plans` are checked already. What is combined from `parts` is given to `check`."""
        self._plans, self._check = {plan.id: plan for plan in plans}, check
        self._parts = {part.id: part for part in parts}
        self.warnings = warnings
        """Those of the plans, and of each combination that has been asked for."""

    def has_layer(self, id: str) -> bool:
        return isinstance(self._parts.get(id), Layer)

    def get(self, name: str) -> Plan | None:
        with suppress(RtsaiError):
            return self.find(name)
        return None

    def find(self, name: str, what: str = "plan") -> Plan:
        """The plan of that name, or an `RtsaiError` that says why there is none."""
        if name not in self._plans:
            if JOINT not in name and not self.has_layer(name):
                raise RtsaiError(unknown(what, name, self._plans))
            self._plans[name], warnings = self._check(combine(name, self._parts))
            self.warnings += warnings
        return self._plans[name]
