"""The one form of condition, for hooks, plans and every other document. It is never run as code."""

import operator
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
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
_SIGNS = str.maketrans({"≥": ">=", "≤": "<=", "≠": "!="})
_COMPARISON = r"(?P<var>[^\s=!<>]+)\s*+(?P<op>[=!<>]++)\s*+(?P<value>.+)"
_JOINT = re.compile(r"(?<!\s)(\s++(?:and|or|&&|\|\|)\s++)", re.IGNORECASE)
_MOST_JOINTS = 1000
"""More than any list of conditions may hold, and few enough to be read at once."""
_NAME = re.compile(r"[^\W\d][\w.-]*")


@frozen
class Condition:
    """A comparison, written `time >= 3:00` or `{var: time, op: ">=", value: 180}`.

    It is false when the variable is missing. Text is compared without regard to case.
    """

    shorthand: ClassVar[str] = _COMPARISON

    var: str = setting("The variable to read.", default="", names="variable")
    op: Literal["==", "!=", "<", "<=", ">", ">="] = setting("How to compare it.", default="==")
    value: Scalar | None = setting(
        "What to compare it with. `$NAME` is the value of another variable.", default=None
    )
    options: "tuple[Option, ...]" = setting(
        "In place of a comparison, what `or` joins: one of these must hold.",
        default=(),
        most=32,
        key="any",
    )

    @staticmethod
    def entries_in(text: str, names: Mapping[str, Container[str]]) -> list[Any]:
        """The conditions, as plain data, that a line joins with `and`, which binds before `or`."""
        options: list[list[Any]] = [[]]
        for joint, part in _parts(text.strip(), names.get("variable")):
            if joint in ("or", "||"):
                options.append([])
            options[-1].append({"var": part, "value": True} if _NAME.fullmatch(part) else part)
        return options[0] if len(options) == 1 else [{"any": [{"all": o} for o in options]}]

    def problems(self) -> Faults:
        if self.options:
            if self.var or self.value is not None:
                yield ("any",), "a condition has `any` or a comparison, not both"
        elif not self.var or self.value is None:
            yield ("value" if self.var else "var",), "is missing"
        elif self.op not in ("==", "!=") and isinstance(self.value, str | bool) and not self.other:
            yield ("value",), f"{self.op} needs a number or a time, not {self.value!r}"

    @property
    def other(self) -> str | None:
        """The variable on the right-hand side, if there is one."""
        value = self.value
        marked = isinstance(value, str) and value.startswith("$") and _NAME.fullmatch(value[1:])
        return marked[0] if marked else None

    def holds(self, variables: Variables) -> bool:
        if self.options:
            return any(not unmet(option.conditions, variables) for option in self.options)
        found, wanted = variables(self.var), self.value
        if found is None:
            return False
        try:
            actual = scalar(found)
            if isinstance(wanted, str) and (other := self.other):
                if (value := variables(other)) is not None:
                    wanted = scalar(value)
                elif not isinstance(actual, str):  # Text may begin with a dollar sign.
                    return False
        except ValueError:
            return self.op == "!="
        if isinstance(actual, str) and isinstance(wanted, str):
            return _OPERATORS[self.op](actual.casefold(), wanted.casefold())
        if isinstance(actual, str) or isinstance(wanted, str):
            return self.op == "!="
        return _OPERATORS[self.op](actual, wanted)

    def __str__(self) -> str:
        if self.options:
            return " or ".join(" and ".join(map(str, o.conditions)) for o in self.options)
        value = f"{self.value:g}" if isinstance(self.value, float) else self.value
        return f"{self.var} {self.op} {str(value).lower() if isinstance(value, bool) else value}"


@frozen
class Option:
    """One side of an `or`."""

    conditions: tuple[Condition, ...] = setting(
        "It holds when all of these do.", one_or_more=True, most=200, key="all"
    )


def _parts(text: str, known: Container[str] | None) -> Iterator[tuple[str, str]]:
    """Each comparison or lone variable, after the word that joins it to the one before.

    A word that is no variable belongs to the value before it: `story.map == Romeo and Juliet`.
    """
    first, *rest = _JOINT.split(text, maxsplit=_MOST_JOINTS)
    joint, part = "", first.translate(_SIGNS)
    for between, following in zip(rest[::2], rest[1::2], strict=True):
        signed = following.translate(_SIGNS)
        likely = "." in signed or not _ends_in_text(part) if known is None else signed in known
        if (likely and _NAME.fullmatch(signed)) or re.fullmatch(_COMPARISON, signed):
            yield joint, part
            joint, part = between.strip().lower(), signed
        else:
            part += between + following
    yield joint, part


def _ends_in_text(part: str) -> bool:
    comparison = re.fullmatch(_COMPARISON, part)
    try:
        value = scalar(comparison["value"]) if comparison else None
    except ValueError:
        return False
    return isinstance(value, str) and not value.startswith("$")


def comparisons(conditions: Iterable[Condition]) -> Iterator[Condition]:
    """Every comparison among some conditions, those within an `or` too."""
    for condition in conditions:
        for option in condition.options:
            yield from comparisons(option.conditions)
        if not condition.options:
            yield condition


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
