"""The one form of condition, for hooks, plans and every other document. It is never run as code."""

import operator
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from typing import Any, ClassVar, Literal

from attrs import frozen

from rtsai.core.formulas import NAME, Term, formula, marked, value_of, variables_in
from rtsai.core.located import MAX_DEPTH, Faults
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
_OF_FORMULAS = re.compile(r"(?P<var>[^=!<>]++)(?P<op>[=!<>]++)\s*+(?P<value>.+)")
_JOINT = re.compile(r"(?<!\s)(\s++(?:and|or|&&|\|\|)\s++)", re.IGNORECASE)
_MOST_JOINTS = 1000
"""More than any list of conditions may hold, and few enough to be read at once."""


@frozen
class Condition:
    """A comparison, written `time >= 3:00` or `{var: time, op: ">=", value: 180}`.

    It is false when the variable is missing. Text is compared without regard to case.
    """

    shorthand: ClassVar[str] = _COMPARISON

    var: str = setting("The variable to read, or arithmetic.", default="", names="variable")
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
    def entries_in(text: str, names: Mapping[str, Container[str]], depth: int = 0) -> list[Any]:
        """The conditions, as plain data, that a line joins with `and`, which binds before `or`."""
        options: list[list[Any]] = [[]]
        for joint, part in _parts(text.strip(), names.get("variable")):
            if joint in ("or", "||"):
                options.append([])
            if _is_bracketed(part) and depth < MAX_DEPTH:
                options[-1] += Condition.entries_in(part[1:-1], names, depth + 1)
            else:
                lone = {"var": part, "value": True} if NAME.fullmatch(part) else None
                options[-1].append(lone or _of_formulas(part) or part)
        return options[0] if len(options) == 1 else [{"any": [{"all": o} for o in options]}]

    def problems(self) -> Faults:
        if self.options:
            if self.var or self.value is not None:
                yield ("any",), "a condition has `any` or a comparison, not both"
        elif not self.var or self.value is None:
            yield ("value" if self.var else "var",), "is missing"
        elif self.op not in ("==", "!=") and self.constant and not isinstance(self.value, float):
            yield ("value",), f"{self.op} needs a number or a time, not {self.value!r}"

    @property
    def constant(self) -> bool:
        """Whether the right-hand side is a plain value, with no variable or arithmetic in it."""
        return self._right is None

    @property
    def variables(self) -> list[str]:
        """Those that a comparison reads."""
        return [*variables_in(formula(self.var) or self.var), *variables_in(self._right)]

    @property
    def _right(self) -> Term | None:
        """Without a `$`, what is compared for equality is text, unless the other side is a sum."""
        counts = self.op not in ("==", "!=") or formula(self.var) is not None
        if counts and isinstance(self.value, str) and "$" not in self.value:
            return formula(self.value)
        return marked(self.value)

    def holds(self, variables: Variables) -> bool:
        if self.options:
            return any(not unmet(option.conditions, variables) for option in self.options)
        left, wanted = formula(self.var), self.value
        found = variables(self.var) if left is None else value_of(left, variables)
        if found is None:
            return False
        try:
            actual = scalar(found)
            if isinstance(wanted, str) and (right := self._right) is not None:
                value = variables(right) if isinstance(right, str) else value_of(right, variables)
                if value is not None:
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
            return " or ".join(text_of(option.conditions) for option in self.options)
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
    first, *rest = _outside_brackets(_JOINT.split(text, maxsplit=_MOST_JOINTS))
    joint, part = "", first.translate(_SIGNS)
    for between, following in zip(rest[::2], rest[1::2], strict=True):
        signed = following.translate(_SIGNS)
        bare = signed.strip("() ") if _is_bracketed(signed) else signed
        likely = "." in bare or not _ends_in_text(part) if known is None else bare in known
        grouped = _is_bracketed(signed) and (_JOINT.search(bare) or _OF_FORMULAS.fullmatch(bare))
        compares = re.fullmatch(_COMPARISON, signed) or _of_formulas(signed)
        if (likely and NAME.fullmatch(bare)) or grouped or compares:
            yield joint, part
            joint, part = between.strip().lower(), signed
        else:
            part += between + following
    yield joint, part


def _outside_brackets(pieces: list[str]) -> list[str]:
    """Parts and joints in turn, with those put together again that brackets hold."""
    whole: list[str] = []
    depth = 0
    for piece in pieces:
        if depth > 0:
            whole[-1] += piece
        else:
            whole.append(piece)
        if depth > 0 or piece.startswith("("):
            depth = max(depth + piece.count("(") - piece.count(")"), 0)
    return whole


def _is_bracketed(part: str) -> bool:
    """Whether its first bracket is closed at its very end."""
    depths = accumulate((letter == "(") - (letter == ")") for letter in part)
    closed = (index for index, depth in enumerate(depths) if depth == 0)
    return part.startswith("(") and next(closed, None) == len(part) - 1


def _of_formulas(part: str) -> dict[str, str] | None:
    """A comparison that has arithmetic on its left, as plain data."""
    found = _OF_FORMULAS.fullmatch(part)
    if found is None or formula(left := found["var"].strip()) is None:
        return None
    return found.groupdict() | {"var": left}


def _ends_in_text(part: str) -> bool:
    comparison = None if _is_bracketed(part) else re.fullmatch(_COMPARISON, part)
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


def text_of(conditions: Sequence[Condition]) -> str:
    """Some conditions as one line."""
    return " and ".join(f"({c})" if c.options and conditions[1:] else str(c) for c in conditions)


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
