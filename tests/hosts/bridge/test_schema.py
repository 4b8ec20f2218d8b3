"""The published schema, and a stored exchange of protocol 1 that must stay readable."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from rtsai.hosts.bridge import Bridge
from rtsai.hosts.bridge.schema import protocol_schema

ROOT = Path(__file__).parents[3]
SCHEMA = json.loads((ROOT / "docs/bridge.schema.json").read_bytes())
LINES = list(map(json.loads, (ROOT / "tests/samples/bridge-1.jsonl").read_bytes().splitlines()))
SENT, RECEIVED = LINES[::2], LINES[1::2]
FROM_ENGINE, FROM_BRIDGE = (
    Draft202012Validator({"$ref": f"#/$defs/{name}", "$defs": SCHEMA["$defs"]})
    for name in ("FromEngine", "FromBridge")
)


def test_the_published_schema_is_what_serve_prints():
    Draft202012Validator.check_schema(SCHEMA)
    assert protocol_schema() == SCHEMA, "run: python tools/protocol.py"


def test_the_stored_exchange_fits_the_schema():
    for message, reply in zip(SENT, RECEIVED, strict=True):
        FROM_ENGINE.validate(message)
        FROM_BRIDGE.validate(reply)


@pytest.mark.parametrize(
    ("direction", "line"),
    [
        (FROM_ENGINE, {"kind": "update"}),
        (FROM_ENGINE, SENT[0] | {"protocol": 2}),
        (FROM_ENGINE, {"kind": "answer", "value": {"stock": {}}}),
        (FROM_BRIDGE, RECEIVED[0] | {"orders": [{"order": "move", "faction": "p1", "units": [1]}]}),
        (FROM_BRIDGE, {"kind": "question", "orders": [], "question": "findSite", "faction": "p1"}),
    ],
)
def test_the_schema_refuses_a_line_that_lacks_something(direction, line):
    assert not direction.is_valid(line)


def test_the_stored_engine_is_still_understood():
    """Answers are matched by question, so that the opponent is free to ask in another order."""
    answers, turns = {}, []
    for asked, message, reply in zip([{}, *RECEIVED], SENT, RECEIVED, strict=False):
        if message["kind"] == "answer":
            answers[asked["question"]] = json.dumps(message)
        else:
            told = message
        if reply["kind"] != "question":
            turns.append((told, dict(answers), reply))

    def ask(line):
        FROM_BRIDGE.validate(asked := json.loads(line))
        if asked["question"] == "inSight":
            return json.dumps({"kind": "answer", "value": [False] * len(asked["points"])})
        return known[asked["question"]]

    bridge, events = Bridge(ask), []
    for message, so_far, stored in turns:
        known = answers | so_far
        FROM_BRIDGE.validate(reply := json.loads(bridge.tell(json.dumps(message))))
        assert (reply["kind"], reply.keys() >= stored.keys()) == (stored["kind"], True), reply
        events += reply.get("events", ())
    waves = [event["target"] for event in events if event["event"] == "rts.ai.wave"]
    assert waves == [{"x": 20, "z": 21}]
