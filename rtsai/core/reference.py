"""A document's reference page, from the descriptions of its fields."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, get_args, get_origin

import attrs

from rtsai.core.reader import allowed_range, choices_of, optional_of
from rtsai.core.settings import (
    Field,
    Scalar,
    Seconds,
    Setting,
    Share,
    fields_of,
    plain,
    records_in,
    summary_of,
)

VAST = 100_000
"""A maximum as large as this only stops nonsense, and is not worth a mention."""
_SCALARS: dict[Any, str] = {
    bool: "boolean",
    int: "integer",
    float: "number",
    str: "text",
    Seconds: "time",
    Share: "share",
    Scalar: "scalar",
}


class Reference:
    """Writes Markdown. A field that has been described is only named where it comes again."""

    def __init__(self) -> None:
        self._homes: dict[tuple[str, str], str] = {}

    def of(self, kind: Any) -> str:
        """A section for the document, and for each record in it."""
        return "\n".join(map(self.section, records_in(kind)))

    def section(self, cls: type) -> str:
        new, known = self.sort_out(cls.__name__, fields_of(cls))
        rows = (row(f"`{f.key}`", in_words(f, linked=True), f.setting.description) for f in new)
        table = ["| Field | Value | Meaning |", "|---|---|---|", *rows, ""] * bool(new)
        heading = f"## {cls.__name__}\n\n{summary_of(cls)}\n"
        return "\n".join([heading, *table, *[f"It has {known}.\n"] * bool(known)])

    def sort_out(self, title: str, fields: Iterable[Field]) -> tuple[list[Field], str]:
        """The fields that have no description yet, and words that say where the others' are."""
        new, known = [], dict[str, list[str]]()
        for field in fields:
            home = self._homes.setdefault((field.key, field.setting.description), title)
            if home == title:
                new.append(field)
            else:
                known.setdefault(home, []).append(f"`{field.key}`")
        return new, "; ".join(f"{', '.join(keys)} as in {home}" for home, keys in known.items())


def row(*cells: str) -> str:
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


def in_words(field: Field, linked: bool = False) -> str:
    """What a field takes, and its default unless that is empty, 0 or false."""
    spec = field.setting
    if (spec.maximum or 0) >= VAST:
        spec = attrs.evolve(spec, maximum=None)
    bounds = allowed_range(spec).removeprefix("from ") if spec.minimum or spec.maximum else ""
    usual = "required" * field.required
    if not (field.required or attrs.has(field.type)) and field.default:
        usual = f"default {json.dumps(plain(field.default)).removesuffix('.0')}"
    return ", ".join(filter(None, [_kind(field.type, spec, linked), bounds, usual]))


def _kind(kind: Any, spec: Setting, linked: bool) -> str:
    kind = optional_of(kind) or kind
    container, args = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return spec.names if kind is str and spec.names else _SCALARS[kind]
    if choices := choices_of(kind):
        return ", ".join(f"`{choice}`" for choice in choices)
    if attrs.has(kind):
        return f"[{kind.__name__}](#{kind.__name__.lower()})" if linked else str(kind.__name__)
    if container in (dict, Mapping):
        return f"{{{spec.names or 'name'}: {_kind(args[1], Setting(), linked)}}}"
    if container is list or ... in args:
        entry = _kind(args[0], spec, linked)
        listed = f"{entry}, or a list" if spec.one_or_more else f"list of {entry}"
        return listed + ", or false" * spec.or_false
    if container is tuple or hasattr(kind, "_fields"):
        parts = getattr(kind, "_fields", None) or [_kind(arg, spec, linked) for arg in args]
        return f"[{', '.join(parts)}]"
    return "anything"
