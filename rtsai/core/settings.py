"""How a document's fields are described, once, for the reader, the schema and the reference.

A document is an attrs class whose fields are made with `setting`. It may also have:

- `shorthand`, a class variable: a regular expression whose named groups fill fields, so that
  the document can be written as one piece of text;
- `in_order`, a class variable: the keys that a list fills, so that it can be written as `[3, 4]`;
- `entries_in(text, names)`, a static method: the entries of a list that one text stands for;
- `problems(self)`, which yields a field path and a message for each fault that spans fields;
- a field made with `origin`, which receives the `Located` value that it was read from.
"""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from typing import Annotated, Any, get_args

import attrs

from rtsai.core.located import Located

Seconds = Annotated[float, "seconds"]
"""A time, written as `210` or `3:30`."""
Share = Annotated[float, "share"]
"""A fraction, written as `0.65` or `65%`."""
Scalar = Annotated[bool | float | str, "scalar"]
"""A boolean, a number or a time if it reads as one, and otherwise text."""


class Off(tuple[()]):
    """A list that is written `false`. It has no entries, but it is not equal to an empty list."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Off)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__


OFF = Off()


@attrs.frozen
class Setting:
    description: str = ""
    minimum: float | None = None
    maximum: float | None = None
    most: int | None = None
    names: str | None = None
    one_or_more: bool = False
    convert: Callable[[Any], Any] | None = None
    key: str | None = None
    or_all: bool = False
    or_false: bool = False


def setting(
    description: str,
    *,
    default: Any = attrs.NOTHING,
    factory: Callable[[], Any] | None = None,
    minimum: float | None = None,
    maximum: float | None = None,
    most: int | None = None,
    names: str | None = None,
    one_or_more: bool = False,
    convert: Callable[[Any], Any] | None = None,
    key: str | None = None,
    or_all: bool = False,
    or_false: bool = False,
) -> Any:
    """Describe a field, which is required unless it has a default or a factory.

    `minimum` and `maximum` bound a number, or each number of a list or mapping, and `most` bounds
    the count of entries. `names` says what the text, or each entry or key, names ("building"):
    a reader that knows such names checks and respells it. `one_or_more` lets a list's only entry
    stand alone. `convert` normalises the value, or raises ValueError with the cause. `key` is the
    spelling in documents, where that is not the field's name in camelCase. `or_all` lets
    `true` stand for every entry that a list of choices may have, and `false` for none. `or_false`
    lets a list be written `false`, which is read as `OFF`.
    """
    spec = Setting(
        description, minimum, maximum, most, names, one_or_more, convert, key, or_all, or_false
    )
    return attrs.field(default=default, factory=factory, kw_only=True, metadata={Setting: spec})


def like(cls: type, name: str) -> Any:
    """A field that is described as one of another record is."""
    field = attrs.fields_dict(cls)[name]
    return attrs.field(default=field.default, kw_only=True, metadata=field.metadata)


def origin() -> Any:
    """The field in which a document keeps the places of its values."""
    return attrs.field(
        factory=lambda: Located(None), eq=False, repr=False, kw_only=True, metadata={Located: True}
    )


@attrs.frozen
class Field:
    """A field as documents and saves see it."""

    name: str
    key: str
    type: Any
    default: Any
    setting: Setting
    required: bool


@cache
def fields_of(cls: type) -> tuple[Field, ...]:
    def describe(field: "attrs.Attribute[Any]") -> Field:
        spec = field.metadata.get(Setting, Setting())
        key = spec.key or re.sub(r"_(.)", lambda match: match[1].upper(), field.name)
        factory = getattr(field.default, "factory", None)
        default = factory() if factory else field.default
        return Field(field.name, key, field.type, default, spec, default is attrs.NOTHING)

    every = attrs.fields(attrs.resolve_types(cls))
    return tuple(describe(field) for field in every if field.init and Located not in field.metadata)


def plain(value: Any) -> Any:
    """A document or a state record as JSON data, which the reader turns back into an equal one.

    A setting at its default is left out, so a document's digest outlives additions to its language.
    """
    # From Python 3.14 on, `str | int` takes many times as long as the test that it is built for.
    if value is None or isinstance(value, (str, int, float, Enum)):
        return value.value if isinstance(value, Enum) else value
    if isinstance(value, (list, tuple)):
        return False if isinstance(value, Off) else [plain(item) for item in value]
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    data = {
        field.key: plain(getattr(value, field.name))
        for field in fields_of(value.__class__)
        if not field.setting.description or getattr(value, field.name) != field.default
    }
    if len(data) == 1 and list(re.compile(getattr(value, "shorthand", "")).groupindex) == [*data]:
        return data.popitem()[1]
    return data


def summary_of(cls: type) -> str:
    """A record's docstring on one line."""
    return " ".join((cls.__doc__ or "").split())


def records_in(kind: Any, found: list[type] | None = None) -> list[type]:
    """The attrs classes that a type is made of, each once."""
    found = [] if found is None else found
    if not attrs.has(kind):
        for arg in get_args(kind):
            records_in(arg, found)
    elif kind not in found:
        found.append(kind)
        for field in fields_of(kind):
            records_in(field.type, found)
    return found
