"""JSON Schemas, from the descriptions of a document's fields."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args, get_origin, get_type_hints

import attrs

from rtsai.core.located import fold
from rtsai.core.reader import choices_of, optional_of
from rtsai.core.scalars import BOOLEANS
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

Schema = dict[str, Any]

_SCALARS: dict[Any, Schema] = {
    bool: {"type": "boolean"},
    int: {"type": "integer"},
    float: {"type": "number"},
    str: {"type": "string"},
    Seconds: {"type": ["number", "string"], "pattern": r"^\d+(:[0-5]\d){1,2}(\.\d+)?$"},
    Share: {"type": ["number", "string"], "pattern": r"^-?[\d.]+ ?%$"},
    Scalar: {"type": ["number", "string", "boolean"]},
}
_SEPARATORS = "[-_ ]*"
_EXPONENT = r"[\d.]+[eE][-+]?\d+"


def json_schema(kind: Any) -> Schema:
    """The schema of the canonical spelling, with every record under `$defs` by its class name."""
    return _Canonical().of_document(kind)


def editor_schema(kind: Any, names: Mapping[str, str] | None = None, *more: type) -> Schema:
    """As `json_schema`, for every spelling that the reader takes, so an editor underlines none.

    `names` has a regular expression for each thing that a setting `names`, where one is known.
    `more` are records to define beside the document's own.
    """
    return _Lenient(names or {}).of_document(kind, *more)


def spellings(*words: str) -> str:
    """A regular expression for some keys or names, in any letter case and with any separators."""

    def either_case(letter: str) -> str:
        return f"[{letter}{letter.upper()}]" if letter.isalpha() else re.escape(letter)

    each = (_SEPARATORS.join(["", *map(either_case, fold(word)), ""]) for word in words)
    return f"({'|'.join(each)})"


def has_key(key: str) -> Schema:
    """`required`, for a key in any spelling."""
    respelled = {"not": {"propertyNames": {"not": {"pattern": f"^{spellings(key)}$"}}}}
    return {"anyOf": [{"required": [key]}, {"type": "object"} | respelled]}


def keyed(name: str, keys: Iterable[str]) -> Schema:
    """An object with only these keys of the record called `name`, in any spelling."""
    fields = {key: {"$ref": f"#/$defs/{name}/properties/{key}"} for key in keys}
    return {
        "properties": fields,
        "patternProperties": {f"^{spellings(key)}$": field for key, field in fields.items()}
        | {r"^\$schema$": {}},
        "additionalProperties": False,
    }


class _Canonical:
    def of_document(self, kind: Any, *more: type) -> Schema:
        classes = dict.fromkeys(cls for each in (kind, *more) for cls in records_in(each))
        records = {cls.__qualname__: self.of_record(cls) for cls in classes}
        root = self.of(kind, Setting())
        return {"$schema": "https://json-schema.org/draft/2020-12/schema", **root, "$defs": records}

    def of_record(self, cls: type) -> Schema:
        return {
            "description": summary_of(cls),
            "type": _json_types(cls, "string"),
            "properties": {field.key: self.of_field(field) for field in fields_of(cls)},
            "required": [field.key for field in fields_of(cls) if field.required],
            "additionalProperties": False,
        }

    def of_field(self, field: Field) -> Schema:
        schema = self.of(field.type, field.setting)
        if optional_of(field.type) and not field.setting.description:
            return {"anyOf": [schema, {"type": "null"}]}
        default = {} if field.required or field.default is None else {"default": field.default}
        return {"description": field.setting.description, **schema, **plain(default)}

    def of(self, kind: Any, setting: Setting) -> Schema:
        kind = optional_of(kind) or kind
        container, args = get_origin(kind), get_args(kind)
        if kind in _SCALARS:
            limits = _given(minimum=setting.minimum, maximum=setting.maximum)
            return self.of_scalar(kind, setting) | limits
        if choices := choices_of(kind):
            return self.of_choices(choices)
        if attrs.has(kind):
            return {"$ref": f"#/$defs/{kind.__qualname__}"}
        if container in (dict, Mapping):
            values = self.of(args[1], setting)
            return _given(type="object", additionalProperties=values, maxProperties=setting.most)
        if container is list or ... in args:
            item = self.of(args[0], setting)
            array = _given(type="array", items=item, maxItems=setting.most)
            others = [item] * setting.one_or_more + [self.of(bool, Setting())] * setting.or_all
            others += [self.of_false()] * setting.or_false
            return {"anyOf": [array, *others]} if others else array
        if container is tuple or hasattr(kind, "_fields"):
            items = [self.of(arg, setting) for arg in args or get_type_hints(kind).values()]
            return {"type": "array", "prefixItems": items, "minItems": len(items), "items": False}
        return {}

    def of_scalar(self, kind: Any, setting: Setting) -> Schema:
        return _SCALARS[kind]

    def of_false(self) -> Schema:
        return {"const": False}

    def of_choices(self, choices: dict[str, Any]) -> Schema:
        return {"enum": plain(list(choices.values()))}


class _Lenient(_Canonical):
    def __init__(self, names: Mapping[str, str]) -> None:
        self.names = names

    def of_record(self, cls: type) -> Schema:
        schema = super().of_record(cls)
        required = [{"anyOf": [{"type": "string"}, has_key(key)]} for key in schema.pop("required")]
        schema = (
            keyed(cls.__qualname__, schema["properties"]) | schema | _given(allOf=required or None)
        )
        if hasattr(cls, "shorthand"):
            schema["type"] = _json_types(cls, "string", "number", "boolean")
            # The text begins with the record's first field.
            if name := self.names.get(fields_of(cls)[0].setting.names or ""):
                schema["pattern"] = rf"^\s*{name}(\s*$|\s*[=!<>≥≤≠]|\s+[aAoO&|])"
        return schema

    def of_field(self, field: Field) -> Schema:
        schema = super().of_field(field)
        if field.required:
            return schema
        notes = {key: schema.pop(key) for key in ("description", "default") if key in schema}
        return notes | {"anyOf": [schema, {"type": "null"}]}

    def of_scalar(self, kind: Any, setting: Setting) -> Schema:
        if kind in (str, Scalar):
            name = self.names.get(setting.names or "")
            return _SCALARS[Scalar] | _given(pattern=name and f"^{name}$")
        sign = r"\+?" if (setting.minimum or 0) > 0 else r"[-+\u2212]?"
        number = rf"{sign}(\d+\.?\d*|\.\d+|{_EXPONENT})"
        up_to_100 = rf"{sign}(0*100(\.0*)?|0*\d?\d(\.\d*)?|\.\d+|{_EXPONENT})"
        text = {
            bool: spellings(*BOOLEANS),
            int: rf"{sign}(\d+(\.0*)?|\.0+|{_EXPONENT})",
            float: number,
            Seconds: rf"{number}|\d+(:[0-5]\d){{1,2}}(\.\d+)?",
            Share: rf"{number}|{up_to_100 if setting.maximum == 1 else number}\s*%",
        }[kind]
        json_type = {bool: "boolean", int: "integer"}.get(kind, "number")
        return {"type": [json_type, "string"], "pattern": rf"^\s*({text})\s*$"}

    def of_false(self) -> Schema:
        words = spellings(*(word for word, truth in BOOLEANS.items() if not truth))
        return {"anyOf": [super().of_false(), {"type": "string", "pattern": f"^{words}$"}]}

    def of_choices(self, choices: dict[str, Any]) -> Schema:
        respelled = {"type": "string", "pattern": f"^{spellings(*choices)}$"}
        return {"anyOf": [super().of_choices(choices), respelled]}


def _json_types(cls: type, *of_shorthand: str) -> str | list[str]:
    others = [*of_shorthand * hasattr(cls, "shorthand"), *["array"] * hasattr(cls, "in_order")]
    return ["object", *others] if others else "object"


def _given(**keywords: Any) -> Schema:
    return {key: value for key, value in keywords.items() if value is not None}
