"""The JSON Schema of a plan file, with which an editor completes and checks it."""

from rtsai.core.schema import Schema, editor_schema, has_key, keyed, spellings
from rtsai.core.settings import fields_of
from rtsai.skirmish.plan.fields import COLLECTION, FIXED, Plan
from rtsai.skirmish.tree.variables import FAMILIES, PLAIN


def plan_schema() -> Schema:
    variable = (
        rf"({spellings(*PLAIN)}|{spellings(*(family[:-1] for family in FAMILIES))}\.[^=!<>]*)"
    )
    schema = editor_schema(Plan, {"variable": variable})
    plan, one = schema["$defs"]["Plan"], {"$ref": schema.pop("$ref")}
    changeable = keyed("Plan", (f.key for f in fields_of(Plan) if f.key not in FIXED))
    for variant in ("Opening", "Stance"):
        schema["$defs"][variant]["properties"]["set"] |= changeable
    partial = {"anyOf": [has_key("extends"), has_key("layer")]}
    required = plan.pop("allOf")
    scheduling = [r for r in required if r["anyOf"][-1] in map(has_key, ("every", "growth"))]
    waves = {f"^{spellings('waves')}$": {"type": ["array", "null"]}}
    whole = {
        "allOf": [rule for rule in required if rule not in scheduling],
        "if": {"patternProperties": waves},
        "then": {"allOf": scheduling},
    }
    plan |= {"if": partial, "then": has_key("id"), "else": whole}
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
