"""The protocol's JSON Schema, from the classes of the messages and the methods of the services."""

from collections.abc import Iterable
from typing import Any, get_args

import attrs

from rtsai.core.schema import json_schema
from rtsai.hosts.bridge import payloads
from rtsai.hosts.bridge.calls import ORDERS, QUESTIONS, Method, arguments, returned
from rtsai.hosts.bridge.messages import KINDS, PROTOCOL, Changes, NodeResult, Observation, Ruling
from rtsai.hosts.bridge.observations import LISTS
from rtsai.skirmish.events import EVENTS
from rtsai.skirmish.hooks import HookName
from rtsai.skirmish.host import services

Schema = dict[str, Any]

_NODE = {
    "node": str,
    "slot": str,
    "faction": str,
    "settings": dict[str, Any],
    "memory": dict[str, Any],
    "claimed": list[int],
}


def protocol_schema() -> Schema:
    """Any line of the protocol. `FromEngine` and `FromBridge` in `$defs` are its two directions."""
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"A line of the rtsai bridge, protocol {PROTOCOL}",
        "anyOf": [_ref("FromEngine"), _ref("FromBridge")],
        "$defs": _from_engine() | _from_bridge(),
    }


def types_schema(types: dict[str, Any]) -> Schema:
    """The schema of each of these types, under the same names."""
    fields = {name: attrs.field(type=kind) for name, kind in types.items()}
    schemas = json_schema(attrs.make_class("Call", fields))["$defs"]["Call"]["properties"]
    return {name: {k: v for k, v in s.items() if k != "description"} for name, s in schemas.items()}


def _from_engine() -> Schema:
    answers: dict[str, Any] = {"findSite": int | None, "movedSite": services.Point}
    answers |= {name: returned(method) for name, method in QUESTIONS.items()}
    answers |= {cls.__name__: cls for cls in (Observation, Ruling, NodeResult)}
    defs = _defs([*KINDS.values(), *answers.values(), Changes])
    for kind, cls in KINDS.items():
        defs[cls.__name__]["properties"]["kind"] = {"const": kind}
        defs[cls.__name__]["required"].insert(0, "kind")
    defs["Hello"]["properties"]["protocol"]["const"] = PROTOCOL
    defs["Answer"]["properties"]["value"] = {"anyOf": list(types_schema(answers).values())}
    defs["NodeResult"]["properties"]["orders"]["items"] = _ref("Order")
    for field, record in LISTS.values():
        whole = defs["Observation"]["properties"][field.key]
        changes = _ref("Changes") | {"properties": {"changed": _list(_ref(record.__name__))}}
        whole["anyOf"] = [{key: whole.pop(key) for key in ("type", "items")}, changes]
    return defs | {"FromEngine": {"oneOf": [_ref(cls.__name__) for cls in KINDS.values()]}}


def _from_bridge() -> Schema:
    events, hooks = _records(EVENTS), _records(get_args(HookName))
    defs = _defs([*events.values(), *hooks.values(), payloads.Explanation])
    for record in defs.values():
        del record["additionalProperties"]
    orders = {"orders": _list(_ref("Order"))}
    questions = {
        "observe": types_schema({"faction": str}),
        "findSite": _call(services.Production.find_site),
        **{name: _call(method) for name, method in QUESTIONS.items()},
        "hook": types_schema({"hook": HookName}) | {"payload": _ref("HookPayload")},
        "node": types_schema(_NODE),
    }
    for name, cls in events.items():
        defs[cls.__name__]["properties"]["event"] = {"const": name}
    for name, cls in hooks.items():
        defs[cls.__name__]["title"] = name
    done = types_schema({"warnings": list[str], "nextThink": float | None})
    return defs | {
        "Order": {"oneOf": [_tagged("order", name, _call(ORDERS[name])) for name in ORDERS]},
        "Event": _object(types_schema({"event": str}))
        | {"oneOf": [_ref(cls.__name__) for cls in events.values()]},
        "HookPayload": {"anyOf": [_ref(cls.__name__) for cls in hooks.values()]},
        "Question": _tagged("kind", "question", orders)
        | {"oneOf": [_tagged("question", name, fields) for name, fields in questions.items()]},
        "Done": _tagged("kind", "done", orders | {"events": _list(_ref("Event"))} | done),
        "Error": _tagged("kind", "error", types_schema({"error": str})),
        "FromBridge": {"oneOf": [_ref("Done"), _ref("Question"), _ref("Error")]},
    }


def _records(names: Iterable[str]) -> dict[str, type]:
    return {name: record for name in names if (record := payloads.record_of(name))}


def _defs(types: list[Any]) -> Schema:
    defs: Schema = json_schema(tuple[*types])["$defs"]  # type: ignore[valid-type]
    return defs


def _call(method: Method) -> Schema:
    return types_schema(arguments(method))


def _object(fields: Schema) -> Schema:
    """It is left open, since a later bridge may add keys within the same protocol."""
    return {"type": "object", "properties": fields, "required": list(fields)}


def _tagged(key: str, name: str, fields: Schema) -> Schema:
    return _object({key: {"const": name}} | fields)


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
