"""The one form of condition, for hooks, plans and every other document. It is never run as code."""

import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, Literal

from attrs import frozen

from rtsai.core.located import Faults
from rtsai.core.scalars import scalar
from rtsai.core.settings import Scalar, setting

Variables = Callable[[str], object]
"""Gives a variable's value by name, or None for one that is missing."""

_OPERATORS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@frozen
class Condition:
    """A comparison, written `time >= 3:00` or `{var: time, op: ">=", value: 180}`.

    It is false when the variable is missing. Text is compared without regard to case.
    """

    shorthand: ClassVar[str] = r"(?P<var>[^\s=!<>]+)\s*+(?P<op>[=!<>]++)\s*+(?P<value>.+)"

    var: str = setting("The variable to read.", names="variable")
    op: Literal["==", "!=", "<", "<=", ">", ">="] = setting("How to compare it.", default="==")
    value: Scalar = setting("What to compare it with.")

    def problems(self) -> Faults:
        if self.op not in ("==", "!=") and isinstance(self.value, str | bool):
            yield ("value",), f"{self.op} needs a number or a time, not {self.value!r}"

    def holds(self, variables: Variables) -> bool:
        found = variables(self.var)
        if found is None:
            return False
        try:
            actual, wanted = scalar(found), self.value
        except ValueError:
            return self.op == "!="
        if isinstance(actual, str) and isinstance(wanted, str):
            return _OPERATORS[self.op](actual.casefold(), wanted.casefold())
        if isinstance(actual, str) or isinstance(wanted, str):
            return self.op == "!="
        return _OPERATORS[self.op](actual, wanted)

    def __str__(self) -> str:
        value = f"{self.value:g}" if isinstance(self.value, float) else self.value
        return f"{self.var} {self.op} {str(value).lower() if isinstance(value, bool) else value}"


def unmet(conditions: Iterable[Condition], variables: Variables) -> Condition | None:
    """The first condition that does not hold; None when all do."""
    for condition in conditions:
        if not condition.holds(variables):
            return condition
    return None


def look_up(data: object, name: str) -> object:
    """A dotted name in nested mappings, whose own keys may hold dots too."""
    if not isinstance(data, Mapping):
        return None
    if name in data:
        return data[name]
    head, _, rest = name.partition(".")
    return look_up(data.get(head), rest) if rest else None
