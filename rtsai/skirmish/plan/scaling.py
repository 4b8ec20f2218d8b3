"""Multiplying the numbers of a plan that a path such as `waves.at` names."""

import re
from contextlib import suppress
from math import floor, inf
from typing import Any, get_args, get_origin

import attrs

from rtsai.core.located import DocumentError, Located, SourceLocation, fold, locate
from rtsai.core.reader import optional_of, read, respell
from rtsai.core.settings import Field, Seconds, Setting, Share, fields_of
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.tree.document import SquadPlan

LARGEST_BARE_FACTOR = 10
_NUMBERS = (int, float, Seconds, Share)
_DECIMALS = 6


def check_path(kind: Any, path: list[str]) -> None:
    """Raise a ValueError unless the path leads to numbers."""
    kind = _entry_of(kind)
    path = path[_names_a_squad(kind, path) :]
    if attrs.has(kind) and path:
        check_path(_field(kind, path[0]).type, path[1:])
    elif get_origin(kind) is dict:
        check_path(get_args(kind)[1], path[1:])
    elif attrs.has(kind) and (keys := [f.key for f in fields_of(kind) if _is_number(f.type)]):
        raise ValueError(f"is not a number; after a dot, name one of {', '.join(keys)}")
    elif path or kind not in _NUMBERS:
        raise ValueError("is not a number, so it cannot be scaled")


def check_factor(written: object) -> None:
    """Raise a ValueError for a whole number that may be meant as a percentage, as in `gather`."""
    if (text := str(written).strip()).isdecimal() and int(text) > LARGEST_BARE_FACTOR:
        raise ValueError(f"is ambiguous; write {text}% for a share, or {text}.0 for {text} times")


def scaled(plan: Located, path: list[str], factor: float, place: SourceLocation) -> Located | None:
    """The plan with the numbers at a checked path multiplied; None if it has none there.

    Each product counts as written at `place`, so that an error in it blames the `scale`.
    """
    scale = _Scale(factor, place)
    new = scale.of(plan, Plan, path, Setting())
    for key in ("tree", "trees") if fold(path[0]) == "squads" else ():
        if tree := scale.squads_in(plan.at(key), path[1:]):
            new = (new or plan).with_key(key, tree)
    return new


@attrs.frozen
class _Scale:
    factor: float
    place: SourceLocation

    def of(self, value: Located, kind: Any, path: list[str], setting: Setting) -> Located | None:
        kind = _entry_of(kind)
        if isinstance(value.value, list):
            entries = [self.of(entry, kind, path, setting) for entry in value.value]
            merged = [new or old for new, old in zip(entries, value.value, strict=True)]
            return attrs.evolve(value, value=merged) if any(entries) else None
        if _names_a_squad(kind, path):
            named = fold(str(value.at("name").value)) == fold(path[0])
            return self._record(value, kind, path[1:]) if named else None
        if attrs.has(kind):
            return self._record(_spelled_out(value, kind), kind, path)
        if get_origin(kind) is dict:
            return self._mapping(value, get_args(kind)[1], path, setting)
        return self._number(value, kind, setting)

    def squads_in(self, tree: Located, path: list[str]) -> Located | None:
        """A tree's squads are scaled as the entries of `squads` are."""
        if not isinstance(tree.value, dict | list):
            return None
        entries = tree.value.items() if isinstance(tree.value, dict) else enumerate(tree.value)
        value, changed = tree.value.copy(), False
        for key, inner in entries:
            is_squad = fold(str(key)) == "squad" and inner.get("name")
            if (
                new := self.of(inner, SquadPlan, path, Setting())
                if is_squad
                else self.squads_in(inner, path)
            ):
                value[key], changed = new, True
        return attrs.evolve(tree, value=value) if changed else None

    def _record(self, record: Located, kind: Any, path: list[str]) -> Located | None:
        if not isinstance(record.value, dict):
            return None
        inner = record.at((field := _field(kind, path[0])).key)
        if by_default := inner.value is None and isinstance(field.default, int | float):
            inner = attrs.evolve(inner, value=field.default)
        if not (new := self.of(inner, field.type, path[1:], field.setting)):
            return None
        if kind is Plan:  # The field as a whole still comes from where it was written.
            new = attrs.evolve(new, key_place=inner.place_of())
        record = record.with_key(field.key, new)
        try:
            # A default may be all that its record allows, as `count` is beside `keep`.
            return record if not by_default or (field.default and read(kind, record)) else None
        except DocumentError:
            return None

    def _mapping(
        self, mapping: Located, kind: Any, path: list[str], setting: Setting
    ) -> Located | None:
        if not isinstance(mapping.value, dict):
            return None
        changed = {
            key: new
            for key, inner in mapping.value.items()
            if not path or inner is mapping.get(path[0])
            if (new := self.of(inner, kind, path[1:], setting))
        }
        return attrs.evolve(mapping, value=mapping.value | changed) if changed else None

    def _number(self, value: Located, kind: Any, setting: Setting) -> Located | None:
        """The product is rounded, and kept within the field's range."""
        low = -inf if setting.minimum is None else setting.minimum
        high = inf if setting.maximum is None else setting.maximum
        if value.value is None:
            return None
        # A value that is at fault is left as it is, for the reader to report.
        with suppress(DocumentError):
            if low <= (number := read(kind, value)) <= high:
                product = round(min(max(number * self.factor, low), high), _DECIMALS)
                product = floor(product + 0.5) if kind is int else product
                return Located(product, self.place)
        return value


def _entry_of(kind: Any) -> Any:
    """A path names no index: it goes through every entry of a list."""
    kind = optional_of(kind) or kind
    return get_args(kind)[0] if get_origin(kind) is tuple else kind


def _names_a_squad(kind: Any, path: list[str]) -> bool:
    """As the first step of `raiders.units` does. A field of that name comes first."""
    is_squad = kind is SquadPlan and len(path) > 1
    return is_squad and all(fold(field.key) != fold(path[0]) for field in fields_of(kind))


def _is_number(kind: Any) -> bool:
    return _entry_of(kind) in _NUMBERS


def _field(record: type, key: str) -> Field:
    fields = {field.key: field for field in fields_of(record)}
    return fields[respell("field", key, fields)]


def _spelled_out(value: Located, record: Any) -> Located:
    """A record that is written in its shorthand, as a mapping."""
    short = isinstance(value.value, str) and hasattr(record, "shorthand")
    parts = short and re.fullmatch(record.shorthand, value.value.strip())
    return locate(parts.groupdict(), value) if parts else value
