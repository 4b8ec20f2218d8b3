"""Warnings about values that are valid, and that hardly mean what their writer meant."""

import re
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, get_args

import attrs

from rtsai.core.conditions import Condition
from rtsai.core.located import Faults, FieldPath, Located
from rtsai.core.reader import optional_of
from rtsai.core.scalars import BOOLEANS, clock, scalar
from rtsai.core.settings import Seconds, fields_of

KindOf = Callable[[str], Any]
"""A variable's kind: `bool`, `float` or `Seconds`; `object` for any, and None for no variable."""

_DOTTED_TIME = re.compile(r"(?<![\w.:])(\d{1,3})\.([0-5]\d)(?![\w.%])")
_QUOTES = "\"'\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb"
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_MEASURE = re.compile(r"(\d+(?:\.\d+)?) ?(s|secs?|seconds?|m|mins?|minutes?)", re.IGNORECASE)


def doubts(document: Any, origin: Located, kind_of: KindOf) -> Faults:
    """Times written with a dot, and comparisons whose outcome is fixed by their kind of value."""
    for path, kind, value in parts_of(document, type(document), ()):
        if kind is Seconds:
            yield from _dotted_time(path, value, origin)
        elif kind is Condition and not value.options:
            if kind_of(value.var) is Seconds:
                yield from _dotted_time(path, value.value, origin)
            if cause := _mismatch(value, kind_of):
                yield path, cause


def parts_of(value: Any, kind: Any, path: FieldPath) -> Iterator[tuple[FieldPath, Any, Any]]:
    """Each part of a document, with its path and its declared type."""
    kind = optional_of(kind) or kind
    if value is None or isinstance(value, Located):
        return
    yield path, kind, value
    if attrs.has(type(value)):
        for field in fields_of(value.__class__):
            yield from parts_of(getattr(value, field.name), field.type, (*path, field.key))
    elif isinstance(value, tuple) and (args := get_args(kind)):
        for index, item in enumerate(value):
            yield from parts_of(item, args[0], (*path, index))
    elif isinstance(value, Mapping) and (args := get_args(kind)):
        for key, item in value.items():
            yield from parts_of(item, args[-1], (*path, key))


def _dotted_time(path: FieldPath, seconds: object, origin: Located) -> Faults:
    for typed in _DOTTED_TIME.finditer(_typed_near(origin, path)):
        if float(typed[0]) == seconds:
            advice = f"for minutes and seconds write {int(typed[1])}:{typed[2]}"
            yield path, f"{typed[0]} is read as {seconds:g} seconds; {advice}"


def _typed_near(origin: Located, path: FieldPath) -> str:
    """A line with `and` moves the conditions after it along their list, so all of it counts."""
    around = origin.at(*path[:-1]).value if isinstance(path[-1], int) else None
    return " ".join(e.text for e in (around if isinstance(around, list) else [origin.at(*path)]))


def _mismatch(condition: Condition, kind_of: KindOf) -> str | None:
    var, value, kind = condition.var, condition.value, kind_of(condition.var)
    outcome = f"`{condition}` " + ("always holds" if condition.op == "!=" else "can never hold")
    if not condition.constant:
        unknown = (name for name in condition.variables[1:] if not kind_of(name))
        return next((f"`{condition}`: there is no variable {name!r}" for name in unknown), None)
    if isinstance(value, str):
        meant = _meant(value, kind)
        advice = "" if meant is None else f"; write `{var} {condition.op} {meant}`"
        if re.search(r"[<>≥≤≠]|[=!]=", value):
            return f"{outcome}: {value!r} is read as text; join comparisons with `and` or `or`"
        if kind in (bool, float, Seconds):
            return f"{outcome}: {var} is {'true or false' if kind is bool else 'a number'}{advice}"
        return advice and f"`{condition}` compares with the very text {value!r}{advice}"
    if kind is bool and value not in (0, 1) and condition.op in ("==", "!="):
        return f"{outcome}: {var} is true or false"
    if kind in (float, Seconds) and value is True and condition.op == "==":
        return f"`{condition}` holds only when {var} is exactly 1; write `{var} > 0`"
    return None


def _meant(text: str, kind: Any) -> str | None:
    """The likely spelling of a value that was read as text."""
    bare = text.strip(_QUOTES)
    word = bare.casefold()
    if kind in (float, Seconds):
        if word in _NUMBERS:
            return str(_NUMBERS.index(word))
        if measure := _MEASURE.fullmatch(word):
            return clock(60 * float(measure[1])) if measure[2].startswith("m") else measure[1]
    if kind is bool and (close := get_close_matches(word, BOOLEANS, n=1)):
        return close[0]
    if swapped := [truth for truth in ("true", "false") if sorted(truth) == sorted(word)]:
        return swapped[0]
    fits = kind not in (bool, float, Seconds) or "," in bare or not isinstance(scalar(bare), str)
    return bare if bare != text and fits else None
