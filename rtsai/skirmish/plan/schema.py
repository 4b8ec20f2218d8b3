"""The JSON Schema of a plan file, with which an editor completes and checks it."""

from rtsai.core.schema import Schema, editor_schema, has_key, keyed, spellings
from rtsai.core.settings import fields_of
from rtsai.skirmish.plan.fields import COLLECTION, FIXED, Plan
from rtsai.skirmish.tree.document import TreeNode
from rtsai.skirmish.tree.registry import BUILT_IN
from rtsai.skirmish.tree.variables import FAMILIES, PLAIN

_ARITHMETIC = r"[^=!<>]*[-+*/()][^=!<>]*"


def plan_schema() -> Schema:
    families = spellings(*(family[:-1] for family in FAMILIES))
    variable = rf"({spellings(*PLAIN)}|{families}\.[^=!<>]*|{_ARITHMETIC})"
    settings = (kind.settings for kind in BUILT_IN.values() if kind.settings)
    schema = editor_schema(Plan, {"variable": variable}, *settings)
    records, one = schema["$defs"], {"$ref": schema.pop("$ref")}
    changeable = keyed("Plan", (f.key for f in fields_of(Plan) if f.key not in FIXED))
    for variant in ("Opening", "Stance"):
        records[variant]["properties"]["set"] |= changeable
    _add_nodes(records)
    _add_subtrees(records)
    records["Plan"] |= _required(records["Plan"].pop("allOf"))
    several = {"type": "array", "items": one}
    return schema | {
        "if": {"type": "array"},
        "then": several,
        "else": {
            "if": has_key(COLLECTION),
            "then": {"patternProperties": {f"^{spellings(COLLECTION)}$": several}},
            "else": one,
        },
    }


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _required(of_shorthand: list[Schema]) -> Schema:
    """The keys that each kind of plan must have."""
    schedule = [has_key("every"), has_key("growth")]
    shorthand = {
        "allOf": [rule for rule in of_shorthand if rule["anyOf"][-1] not in schedule],
        "if": {"patternProperties": {f"^{spellings('waves')}$": {"type": ["array", "null"]}}},
        "then": {"allOf": schedule},
    }
    only_subtrees = {
        "propertyNames": {"pattern": rf"^({spellings('id', 'name', 'trees')}|\$schema)$"}
    }
    cases = [
        (has_key("trees") | only_subtrees, {}),
        ({"anyOf": [has_key("extends"), has_key("layer")]}, has_key("id")),
        (has_key("tree"), {"allOf": [has_key(key) for key in ("id", "name", "think")]}),
    ]
    rules = shorthand
    for case, then in reversed(cases):
        rules = {"if": case, "then": then, "else": rules}
    return rules


def _add_nodes(records: Schema) -> None:
    """`use` offers the registered names, and each has its own `with`. A game may add others."""
    node = records["TreeNode"]
    names = [{"const": kind.name, "description": kind.about} for kind in BUILT_IN.values()]
    node["properties"]["use"]["anyOf"][:0] = names
    node["allOf"] = [
        {
            "if": {"properties": {"use": {"const": kind.name}}, "required": ["use"]},
            "then": {"properties": {"with": _settings(kind.settings)}},
        }
        for kind in BUILT_IN.values()
    ]


def _settings(record: type | None) -> Schema:
    return (
        {"anyOf": [_ref(record.__qualname__), {"type": "null"}]} if record else {"maxProperties": 0}
    )


def _add_subtrees(records: Schema) -> None:
    """A subtree with a parameter cannot be judged until it is used, so it is only completed."""
    subtree = keyed("TreeNode", (field.key for field in fields_of(TreeNode)))
    subtree["properties"] |= {
        "takes": {"description": "Its parameters, with their defaults.", "type": "object"},
        "about": {"description": "What it is for."},
    }
    subtree["patternProperties"][f"^{spellings('takes', 'about')}$"] = {}
    records["Subtree"] = {"type": "object", **subtree, "allOf": records["TreeNode"]["allOf"]}
    records["WithoutParameters"] = {
        "pattern": r"^[^$]*$",
        "propertyNames": _ref("WithoutParameters"),
        "additionalProperties": _ref("WithoutParameters"),
        "items": _ref("WithoutParameters"),
    }
    steps = {"type": "array", "items": _ref("TreeNode")}
    bodies = {"anyOf": [_ref("Subtree"), steps, {"not": _ref("WithoutParameters")}]}
    records["Plan"]["properties"]["trees"]["anyOf"][0]["additionalProperties"] = bodies
