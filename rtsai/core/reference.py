"""A document's reference page, from the descriptions of its fields."""

import json
from collections.abc import Mapping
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

_SCALARS: dict[Any, str] = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    str: "text",
    Seconds: "time",
    Share: "share",
    Scalar: "number, time, text, true or false",
}


def reference(kind: Any) -> str:
    """Markdown: a section with a table of fields for the document and for each record in it."""
    sections = []
    for cls in records_in(kind):
        rows = [_row(field) for field in fields_of(cls)]
        table = ["| Field | Value | Default | Meaning |", "|---|---|---|---|", *rows]
        sections.append("\n".join([f"## {cls.__name__}", "", summary_of(cls), "", *table]))
    return "\n\n".join(sections) + "\n"


def _row(field: Field) -> str:
    if field.required:
        default = "required"
    elif field.default in (None, (), {}, ""):
        default = ""
    else:
        default = "" if attrs.has(field.type) else f"`{json.dumps(plain(field.default))}`"
    most = field.setting.most and f"at most {field.setting.most} entries"
    value = [_in_words(field.type, field.setting), allowed_range(field.setting), most or ""]
    cells = [f"`{field.key}`", ", ".join(filter(None, value)), default, field.setting.description]
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |"


def _in_words(kind: Any, setting: Setting) -> str:
    kind = optional_of(kind) or kind
    container, args = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return setting.names if kind is str and setting.names else _SCALARS[kind]
    if choices := choices_of(kind):
        return "one of " + " ".join(f"`{choice}`" for choice in choices)
    if attrs.has(kind):
        return f"[{kind.__name__}](#{kind.__name__.lower()})"
    if container in (dict, Mapping):
        values = Setting(one_or_more=setting.one_or_more)
        return f"mapping of {setting.names or 'name'} to {_in_words(args[1], values)}"
    if container is list or ... in args:
        either = "one or a " * setting.one_or_more + "false, or a " * setting.or_false
        return f"{either}list of {_in_words(args[0], setting)}"
    if container is tuple or hasattr(kind, "_fields"):
        parts = getattr(kind, "_fields", None) or [_in_words(arg, setting) for arg in args]
        return f"[{', '.join(parts)}]"
    return "any value"
