"""The protocol's JSON Schema, from the classes of the messages and the methods of the services."""

from typing import Any

import attrs

from rtsai.core.schema import json_schema
from rtsai.hosts.bridge.calls import ORDERS, QUESTIONS, Method, arguments, returned
from rtsai.hosts.bridge.messages import KINDS, PROTOCOL, Observation, Ruling
from rtsai.skirmish.hooks import HookName
from rtsai.skirmish.host import services

Schema = dict[str, Any]


def protocol_schema() -> Schema:
    """Any line of the protocol. `FromEngine` and `FromBridge` in `$defs` are its two directions."""
    answers = {"findSite": int | None} | {name: returned(m) for name, m in QUESTIONS.items()}
    records = (*KINDS.values(), Observation, Ruling, *answers.values())
    defs: Schema = json_schema(tuple[*records])["$defs"]  # type: ignore[valid-type]
    for kind, cls in KINDS.items():
        defs[cls.__name__]["properties"]["kind"] = {"const": kind}
        defs[cls.__name__]["required"].insert(0, "kind")
    defs["Hello"]["properties"]["protocol"]["const"] = PROTOCOL
    values = [_ref("Observation"), _ref("Ruling"), *_fields(answers).values()]
    defs["Answer"]["properties"]["value"] = {"anyOf": values}
    defs["FromEngine"] = {"oneOf": [_ref(cls.__name__) for cls in KINDS.values()]}

    orders = {"orders": _list(_ref("Order"))}
    questions = {
        "observe": _fields({"faction": str}),
        "findSite": _call(services.Production.find_site),
        **{name: _call(method) for name, method in QUESTIONS.items()},
        "hook": _fields({"hook": HookName, "payload": dict[str, Any]}),
    }
    defs["Order"] = {"oneOf": [_tagged("order", name, _call(ORDERS[name])) for name in ORDERS]}
    defs["Question"] = _tagged("kind", "question", orders) | {
        "oneOf": [_tagged("question", name, fields) for name, fields in questions.items()]
    }
    event = _object(_fields({"event": str, "faction": str, "at": float}))
    done = _fields({"warnings": list[str], "nextThink": float | None})
    defs["Done"] = _tagged("kind", "done", orders | {"events": _list(event)} | done)
    defs["Error"] = _tagged("kind", "error", _fields({"error": str}))
    defs["FromBridge"] = {"oneOf": [_ref("Done"), _ref("Question"), _ref("Error")]}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of the rtsai bridge, protocol {PROTOCOL}",
        "anyOf": [_ref("FromEngine"), _ref("FromBridge")],
        "$defs": defs,
    }


def _call(method: Method) -> Schema:
    return _fields(arguments(method))


def _fields(types: dict[str, Any]) -> Schema:
    fields = {name: attrs.field(type=kind) for name, kind in types.items()}
    schemas = json_schema(attrs.make_class("Call", fields))["$defs"]["Call"]["properties"]
    return {name: {k: v for k, v in s.items() if k != "description"} for name, s in schemas.items()}


def _object(fields: Schema) -> Schema:
    """It is left open, since a later bridge may add keys within the same protocol."""
    return {"type": "object", "properties": fields, "required": list(fields)}


def _tagged(key: str, name: str, fields: Schema) -> Schema:
    return _object({key: {"const": name}} | fields)


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
