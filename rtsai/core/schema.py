"""A document's JSON Schema and its reference page, both from the descriptions of its fields."""

import inspect
import json
from collections.abc import Mapping
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from rtsai.core.reader import allowed_range, choices_of, optional_of
from rtsai.core.settings import Field, Scalar, Seconds, Setting, Share, fields_of, plain

_SCALARS: dict[Any, tuple[str, dict[str, Any]]] = {
    bool: ("true or false", {"type": "boolean"}),
    int: ("whole number", {"type": "integer"}),
    float: ("number", {"type": "number"}),
    str: ("text", {"type": "string"}),
    Seconds: ("time", {"type": ["number", "string"], "pattern": r"^\d+(:[0-5]\d){1,2}(\.\d+)?$"}),
    Share: ("share", {"type": ["number", "string"], "pattern": r"^-?[\d.]+ ?%$"}),
    Scalar: ("number, time, text, true or false", {"type": ["number", "string", "boolean"]}),
}


def json_schema(kind: Any) -> dict[str, Any]:
    """The schema of the canonical spelling, with every record under `$defs` by its class name."""
    root = _schema(kind, Setting())
    records = {cls.__name__: _record_schema(cls) for cls in _records(kind)}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": records}


def reference(kind: Any) -> str:
    """Markdown: a section with a table of fields for the document and for each record in it."""
    sections = []
    for cls in _records(kind):
        rows = [_row(field) for field in fields_of(cls)]
        table = ["| Field | Value | Default | Meaning |", "|---|---|---|---|", *rows]
        sections.append("\n".join([f"## {cls.__name__}", "", _summary(cls), "", *table]))
    return "\n\n".join(sections) + "\n"


def _summary(cls: type) -> str:
    return " ".join(inspect.cleandoc(cls.__doc__ or "").split())


def _records(kind: Any, found: list[type] | None = None) -> list[type]:
    found = [] if found is None else found
    if not attrs.has(kind):
        for arg in get_args(kind):
            _records(arg, found)
    elif kind not in found:
        found.append(kind)
        for field in fields_of(kind):
            _records(field.type, found)
    return found


def _record_schema(cls: type) -> dict[str, Any]:
    def described(field: Field) -> dict[str, Any]:
        schema = _schema(field.type, field.setting)
        if optional_of(field.type) and not field.setting.description:
            return {"anyOf": [schema, {"type": "null"}]}
        default = {} if field.required or field.default is None else {"default": field.default}
        return {"description": field.setting.description, **schema, **plain(default)}

    return {
        "description": _summary(cls),
        "type": ["object", "string"] if hasattr(cls, "shorthand") else "object",
        "properties": {field.key: described(field) for field in fields_of(cls)},
        "required": [field.key for field in fields_of(cls) if field.required],
        "additionalProperties": False,
    }


def _schema(kind: Any, setting: Setting) -> dict[str, Any]:
    kind = optional_of(kind) or kind
    container, args = get_origin(kind), get_args(kind)
    if kind in _SCALARS:
        return _SCALARS[kind][1] | _given(minimum=setting.minimum, maximum=setting.maximum)
    if choices := choices_of(kind):
        return {"enum": plain(list(choices.values()))}
    if attrs.has(kind):
        return {"$ref": f"#/$defs/{kind.__name__}"}
    if container in (dict, Mapping):
        values = _schema(args[1], setting)
        return _given(type="object", additionalProperties=values, maxProperties=setting.most)
    if container is list or ... in args:
        item = _schema(args[0], setting)
        array = _given(type="array", items=item, maxItems=setting.most)
        return {"anyOf": [array, item]} if setting.one_or_more else array
    if container is tuple or hasattr(kind, "_fields"):
        items = [_schema(arg, setting) for arg in args or get_type_hints(kind).values()]
        return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}
    return {}


def _given(**keywords: Any) -> dict[str, Any]:
    return {key: value for key, value in keywords.items() if value is not None}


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
        return setting.names if kind is str and setting.names else _SCALARS[kind][0]
    if choices := choices_of(kind):
        return "one of " + " ".join(f"`{choice}`" for choice in choices)
    if attrs.has(kind):
        return f"[{kind.__name__}](#{kind.__name__.lower()})"
    if container in (dict, Mapping):
        return f"mapping of {setting.names or 'name'} to {_in_words(args[1], Setting())}"
    if container is list or ... in args:
        return f"{'one or a ' * setting.one_or_more}list of {_in_words(args[0], setting)}"
    if container is tuple or hasattr(kind, "_fields"):
        parts = getattr(kind, "_fields", None) or [_in_words(arg, setting) for arg in args]
        return f"[{', '.join(parts)}]"
    return "any value"
