"""The first messages of a small match. A build must answer them before it is called done."""

import json
from collections.abc import Callable

from rtsai.core.errors import RtsaiError
from rtsai.hosts.bridge.messages import PROTOCOL

PLAN = """
id: trial
name: Trial
think: 1
workers: 2
supplyMargin: 0
build: []
army: [{unit: elf, weight: 1}]
waves: [{at: 1:00, size: 3}]
every: 60
growth: 1
defend: true
"""
TYPES = [
    {"id": "hall", "role": "building", "size": 3, "makes": ["gnome", "elf"]},
    {"id": "gnome", "role": "worker", "cost": {"gold": 50}, "gathers": ["gold"]},
    {"id": "elf", "role": "soldier", "cost": {"gold": 80}, "dps": 5},
]
HELLO = {
    "kind": "hello",
    "protocol": PROTOCOL,
    "capabilities": [],
    "mapSize": [40, 40],
    "catalogue": {"items": ["gold"], "near": 8, "types": TYPES},
    "factions": [
        {"id": "red", "team": 1, "start": [5, 5], "ai": "trial"},
        {"id": "blue", "team": 2, "start": [35, 35]},
    ],
    "plans": [{"file": "trial.yaml", "text": PLAN}],
}
SEEN = {
    "stock": {"gold": 50},
    "entities": [{"id": 1, "type": "hall", "faction": "red", "x": 5, "z": 5}],
    "enemies": [],
    "nodes": [{"id": 2, "item": "gold", "x": 9, "z": 5, "amount": 500}],
}


def answer(line: str) -> str:
    is_observe = json.loads(line).get("question") == "observe"
    return json.dumps({"kind": "answer", "value": SEEN} if is_observe else {"kind": "abort"})


def try_out(tell: Callable[[str], str]) -> None:
    """Raise unless the bridge begins a match, thinks, saves and loads."""

    def send(message: dict[str, object]) -> object:
        line = tell(json.dumps(message))
        while line.startswith('{"kind":"question"'):
            line = tell(answer(line))
        if not line.startswith('{"kind":"done"'):
            raise RtsaiError(f"what was built fails at {message['kind']!r}: {line.strip()}")
        return json.loads(line).get("value")

    send(HELLO)
    send({"kind": "update", "clock": 0})
    send({"kind": "load", "save": send({"kind": "save"}), "clock": 0})
