"""From located values to attrs classes, strictly, with every problem found in one pass."""

import re
from collections.abc import Callable, Collection, Mapping
from enum import Enum, IntEnum, StrEnum
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

import attrs
from cattrs import BaseConverter

from rtsai.core import scalars
from rtsai.core.errors import unknown
from rtsai.core.formulas import respelled
from rtsai.core.located import (
    DocumentError,
    FieldPath,
    Located,
    Problem,
    SourceLocation,
    Unreadable,
    fold,
    locate,
)
from rtsai.core.scalars import shown
from rtsai.core.settings import OFF, Field, Scalar, Seconds, Setting, Share, fields_of
from rtsai.core.yamlfiles import TextFile, read_yaml

T = TypeVar("T")
Names = Mapping[str, Collection[str]]
"""For each thing that a setting `names`, such as "building", the names that exist."""

_SCALARS: dict[Any, Callable[[object], object]] = {
    bool: scalars.boolean,
    int: scalars.whole,
    float: scalars.number,
    str: scalars.text,
    Seconds: scalars.seconds,
    Share: scalars.share,
    Scalar: scalars.scalar,
}


def read(cls: type[T], value: Located, names: Names | None = None, path: FieldPath = ()) -> T:
    """Structure `value` as `cls`, or raise a `DocumentError` that lists all that is wrong."""
    return cast(T, _Spot(value, path, Setting(), names or {}).structure(cls))


def load(cls: type[T], path: Path | TextFile, names: Names | None = None) -> T:
    """Read a file that holds one document."""
    documents = read_yaml(path)
    if len(documents) != 1:
        cause = f"must hold one document, not {len(documents)}" if documents else "is empty"
        raise DocumentError.at(SourceLocation(str(path)), cause)
    return read(cls, documents[0], names)


def respell(what: str, name: str, known: Collection[str]) -> str:
    """The one known name that differs from `name` in spelling at most, or a ValueError."""
    if name in known:
        return name
    alike = [other for other in known if fold(other) == fold(name)]
    if len(alike) == 1:
        return alike[0]
    raise ValueError(unknown(what, name, known))


@cache
def optional_of(kind: Any) -> Any:
    """X for the type `X | None`, and None for any other."""
    if get_origin(kind) in (Union, UnionType) and NoneType in get_args(kind):
        return next(arg for arg in get_args(kind) if arg is not NoneType)
    return None


def choices_of(kind: Any) -> dict[str, Any]:
    """The spellings and values of a Literal or an Enum; empty for any other type."""
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {str(member.value): member for member in kind}
    return {str(arg): arg for arg in get_args(kind)} if get_origin(kind) is Literal else {}


@attrs.define
class _Spot:
    """A value on its way through cattrs, with what its hook needs to check it and to say where."""

    located: Located
    path: FieldPath
    setting: Setting
    names: Names

    @property
    def value(self) -> Any:
        return self.located.value

    def inside(self, step: str | int, child: Located, setting: Setting | None = None) -> "_Spot":
        return _Spot(child, (*self.path, step), setting or self.setting, self.names)

    def problem(self, message: str) -> Problem:
        blank = self.value is None or isinstance(self.value, (list, dict))
        return Problem(self.located.place_of() if blank else self.located.place, self.path, message)

    def structure(self, kind: Any, convert: Callable[[Any], Any] | None = None) -> Any:
        try:
            if isinstance(self.value, Unreadable):
                raise ValueError(self.value.cause)
            result = _converter.structure(self, kind)
            return convert(result) if convert else result
        except ValueError as error:
            raise DocumentError([self.problem(str(error))]) from error

    def attempt(self, kind: Any, problems: list[Problem], convert: Any = None) -> Any:
        try:
            return self.structure(kind, convert)
        except DocumentError as error:
            problems.extend(error.problems)
            return None

    def entries(self, container: type, wanted: str) -> Any:
        if not isinstance(self.value, container):
            raise ValueError(f"must be {wanted}, not {shown(self.value)}")
        if self.setting.most is not None and len(self.value) > self.setting.most:  # type: ignore[arg-type]
            raise ValueError(f"past the limit of {self.setting.most} entries")
        return self.value


def _scalar(spot: _Spot, kind: Any) -> Any:
    value = _SCALARS[kind](spot.value)
    low, high, names = spot.setting.minimum, spot.setting.maximum, spot.setting.names
    if isinstance(value, str):
        if names is None or names not in spot.names:
            return value
        spelled = partial(respell, names, known=spot.names[names])
        return respelled(value, spelled) if names == "variable" else spelled(value)
    amount = cast(float, value)
    if (low is not None and amount < low) or (high is not None and amount > high):
        raise ValueError(f"must be {allowed_range(spot.setting)}, not {spot.value}")
    return value


def allowed_range(setting: Setting) -> str:
    low, high = setting.minimum, setting.maximum
    if low is not None and high is not None:
        return f"from {low:g} to {high:g}"
    if low is not None:
        return f"at least {low:g}"
    return "" if high is None else f"at most {high:g}"


def _choice(spot: _Spot, kind: Any) -> Any:
    choices = choices_of(kind)
    try:
        return choices[respell("choice", scalars.text(spot.value), choices)]
    except ValueError:
        raise ValueError(f"must be one of {', '.join(choices)}, not {shown(spot.value)}") from None


def _optional(spot: _Spot, kind: Any) -> Any:
    return None if spot.value is None else spot.structure(optional_of(kind))


def _sequence(spot: _Spot, kind: Any) -> Any:
    if spot.setting.or_all and str(spot.value).strip().casefold() in scalars.BOOLEANS:
        entry = get_args(kind)[0]
        return (tuple(choices_of(entry).values()) or (entry(),)) * scalars.boolean(spot.value)
    if spot.setting.or_false and scalars.BOOLEANS.get(str(spot.value).strip().casefold()) is False:
        return OFF
    if spot.setting.one_or_more and not isinstance(spot.value, list):
        items = [spot.located]
    else:
        items = spot.entries(list, "a list, such as [a, b]")
    container = get_origin(kind)
    kinds = list(get_args(kind) if container else get_type_hints(kind).values())
    if container in (list, set) or ... in kinds:
        kinds = kinds[:1] * len(items)
    elif len(items) != len(kinds):
        raise ValueError(f"must be a list of {len(kinds)} values, not {len(items)}")
    problems: list[Problem] = []
    result = [
        entry
        for index, item in enumerate(items)
        for entry in _entries(spot.inside(index, item), kinds[index], problems)
    ]
    if problems:
        raise DocumentError(problems)
    if spot.setting.most is not None and len(result) > spot.setting.most:
        raise ValueError(f"past the limit of {spot.setting.most} entries")
    return container(result) if container else kind(*result)


def _entries(spot: _Spot, kind: Any, problems: list[Problem]) -> list[Any]:
    """What one item of a list stands for. Text that fails as several entries may still be one."""
    if not (isinstance(spot.value, str) and hasattr(kind, "entries_in")):
        return [spot.attempt(kind, problems)]
    faults: list[Problem] = []
    parts = (locate(part, spot.located) for part in kind.entries_in(spot.value, spot.names))
    several = [attrs.evolve(spot, located=part).attempt(kind, faults) for part in parts]
    if faults and (whole := spot.attempt(kind, [])):
        return [whole]
    problems += faults
    return several


def _mapping(spot: _Spot, kind: Any) -> Any:
    key_kind, value_kind = get_args(kind)
    for_keys = Setting(names=spot.setting.names)
    for_values = attrs.evolve(spot.setting, names=None)
    problems: list[Problem] = []
    result = {}
    for spelled, child in spot.entries(dict, "a mapping, such as {a: 1}").items():
        key_spot = spot.inside(spelled, Located(spelled, child.place_of()), for_keys)
        key = key_spot.attempt(key_kind, problems)
        if key is not None and key in result:
            problems.append(key_spot.problem(f"duplicate key: another spelling of {key!r}"))
        result[key] = spot.inside(spelled, child, for_values).attempt(value_kind, problems)
    if problems:
        raise DocumentError(problems)
    return result


def _record(spot: _Spot, cls: Any) -> Any:
    if type(spot.value) is cls:  # It has been read already.
        return spot.value
    problems: list[Problem] = []
    given = _match_keys(spot, cls, problems)
    values = {}
    for field in (field for field in fields_of(cls) if field.name in given or field.required):
        child = given.get(field.name)
        # In a state record None is a value, where in a document it is a blank.
        if child is not None and (child.value is not None or _takes_none(field)):
            inner = spot.inside(field.key, child, field.setting)
            values[field.name] = inner.attempt(field.type, problems, field.setting.convert)
        elif field.required:
            cause = f"{'has no value' if child else 'is missing'}. {field.setting.description}"
            place = (child or spot.located).place_of()
            problems.append(Problem(place, (*spot.path, field.key), cause.rstrip(". ")))
    if problems:
        raise DocumentError(sorted(problems, key=lambda p: (p.place.line, p.place.column)))
    record = cls(**values, **dict.fromkeys(_origins(cls), spot.located))
    for path, message in record.problems() if hasattr(record, "problems") else ():
        problems.append(Problem(spot.located.place_of(*path), (*spot.path, *path), message))
    if problems:
        raise DocumentError(problems)
    return record


def _takes_none(field: Field) -> bool:
    return not field.setting.description and bool(field.type is Any or optional_of(field.type))


@cache
def _origins(cls: type) -> list[str]:
    return [field.name for field in attrs.fields(cls) if Located in field.metadata]


def _match_keys(spot: _Spot, cls: Any, problems: list[Problem]) -> dict[str, Located]:
    """A record's entries under the names of its fields, however their keys were spelled."""
    fields, entries = _by_folded_key(cls), spot.value
    has_shorthand = isinstance(entries, str) and hasattr(cls, "shorthand")
    if has_shorthand and (short := re.fullmatch(cls.shorthand, entries.strip())):
        entries = {k: Located(v, spot.located.place) for k, v in short.groupdict().items()}
    if isinstance(entries, list) and (order := getattr(cls, "in_order", ())):
        if len(entries) != len(order):
            raise ValueError(f"must be [{', '.join(order)}], not a list of {len(entries)}")
        entries = dict(zip(order, entries, strict=True))
    if not isinstance(entries, dict):
        short_keys = re.compile(getattr(cls, "shorthand", "")).groupindex
        keys = ", ".join(f.key for f in fields.values() if f.required or f.key in short_keys)
        raise ValueError(f"must be a mapping{keys and ' with ' + keys}, not {shown(entries)}")
    given: dict[str, Located] = {}
    for key, child in entries.items():
        field = fields.get(fold(key))
        if field and field.name not in given:
            given[field.name] = child
            continue
        if key == "$schema":  # A JSON file's pointer for its editor.
            continue
        if field:
            cause = f"duplicate key: another spelling of {field.key!r}"
        elif isinstance(child.value, Unreadable):
            cause = child.value.cause
        else:
            cause = unknown("key", key, (known.key for known in fields.values()))
        problems.append(Problem(child.place_of(), (*spot.path, key), cause))
    return given


@cache
def _by_folded_key(cls: type) -> dict[str, Field]:
    return {fold(field.key): field for field in fields_of(cls)}


def _is_sequence(kind: Any) -> bool:
    return get_origin(kind) in (list, set, tuple) or hasattr(kind, "_fields")


def _is_mapping(kind: Any) -> bool:
    container: object = get_origin(kind)
    return container in (dict, Mapping)


_converter = BaseConverter()
for _kind in (bool, int, float, str):
    _converter.register_structure_hook(_kind, _scalar)
for _enum in (Enum, IntEnum, StrEnum):
    _converter.register_structure_hook(_enum, _choice)
_converter.register_structure_hook_func(lambda kind: kind in _SCALARS, _scalar)
_converter.register_structure_hook_func(lambda kind: bool(choices_of(kind)), _choice)
_converter.register_structure_hook_func(lambda kind: bool(optional_of(kind)), _optional)
_converter.register_structure_hook_func(_is_sequence, _sequence)
_converter.register_structure_hook_func(_is_mapping, _mapping)
_converter.register_structure_hook_func(attrs.has, _record)
_converter.register_structure_hook_func(lambda kind: kind is Any, lambda at, _: at.located.data())
_converter.register_structure_hook(Located, lambda at, _: at.located)
