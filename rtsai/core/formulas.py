"""Arithmetic in a document, such as `own.soldiers * 2 + 1`. It is never run as code."""

import operator
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import isfinite

from rtsai.core.scalars import scalar

MOST_TOKENS = 200
NAME = re.compile(r"[^\W\d][\w.-]*")

Term = float | str | tuple[str, "Term", "Term"]
"""A number, the name of a variable, or a sign with the terms on its two sides."""

_FREELY_NAMED = ("story.", "since.", "chance.")
"""Their members' names may hold any sign, so arithmetic on them needs spaces."""
_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
# A type's id may hold a dash or a slash, so `own.light-tank` is one name.
_VARIABLE = re.compile(r"(?<![\w.:])(\$?)([^\W\d](?:[\w.-]|/(?=[^\W\d][\w-]*+(?!\.)))*)")
_TOKEN = re.compile(rf"{_VARIABLE.pattern}|[\d.][\d.:]*+%?|\S")


@lru_cache(4096)
def formula(text: str) -> Term | None:
    """The term that some text stands for. None unless it is arithmetic, with a sign or brackets."""
    tokens = [token[0] for token in _TOKEN.finditer(text)][::-1]
    one_name = text.startswith(_FREELY_NAMED) and " " not in text
    if one_name or not 1 < len(tokens) <= MOST_TOKENS:
        return None
    try:
        term = _sum(tokens)
    except (ValueError, IndexError):
        return None
    return None if tokens else term


def marked(value: object) -> Term | None:
    """The variable or the arithmetic that a value stands for, if a `$` marks it as one."""
    if not (isinstance(value, str) and "$" in value):
        return None
    return value[1:] if value[0] == "$" and NAME.fullmatch(value[1:]) else formula(value)


def _sum(tokens: list[str]) -> Term:
    term = _product(tokens)
    while tokens and tokens[-1] in "+-":
        term = tokens.pop(), term, _product(tokens)
    return term


def _product(tokens: list[str]) -> Term:
    term = _factor(tokens)
    while tokens and tokens[-1] in "*/":
        term = tokens.pop(), term, _factor(tokens)
    return term


def _factor(tokens: list[str]) -> Term:
    token = tokens.pop()
    if token == "-":
        return token, 0.0, _factor(tokens)
    if token == "(":
        term = _sum(tokens)
        if tokens.pop() != ")":
            raise ValueError("a bracket is not closed")
        return term
    if variable := _VARIABLE.fullmatch(token):
        return variable[2]
    if not isinstance(number := scalar(token), float):
        raise ValueError(f"{token} is not a number")
    return number


def value_of(term: Term, variables: Callable[[str], object]) -> float | None:
    """None if a variable is missing or is text, and for a division by zero."""
    try:
        if isinstance(term, tuple):
            left, right = (value_of(side, variables) for side in term[1:])
            result = None if left is None or right is None else _SIGNS[term[0]](left, right)
        else:
            result = term if isinstance(term, float) else float(scalar(variables(term)))
    except (ValueError, ZeroDivisionError):
        return None
    return result if result is not None and isfinite(result) else None


def variables_in(term: Term | None) -> Iterator[str]:
    if isinstance(term, str):
        yield term
    elif isinstance(term, tuple):
        yield from (name for side in term[1:] for name in variables_in(side))


def respelled(text: str, respell: Callable[[str], str]) -> str:
    """A variable or a formula, with each name as `respell` gives it."""
    if formula(text) is None:
        return respell(text)
    return _VARIABLE.sub(lambda found: found[1] + respell(found[2]), text)
