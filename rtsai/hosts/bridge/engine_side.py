"""The engine's half of the protocol, for a host in Python: the model for one in any language."""

import json
from collections.abc import Callable, Collection, Mapping
from math import inf
from typing import Any

from rtsai.core.errors import HostError
from rtsai.core.events import Payload
from rtsai.core.located import fold
from rtsai.core.settings import fields_of, plain
from rtsai.hosts.bridge.calls import ORDERS, QUESTIONS, Method, arguments, wire_name
from rtsai.hosts.bridge.messages import CHANGES, PROTOCOL
from rtsai.hosts.bridge.observations import LISTS
from rtsai.hosts.bridge.wire import encode
from rtsai.skirmish.agent import ROUNDING
from rtsai.skirmish.host.capabilities import CAPABILITIES, PLACES, Capability, capabilities_of
from rtsai.skirmish.host.services import Hit, Point

Row = dict[str, Any]
_MOVED = dict.fromkeys(("x", "z", "health"))


class EngineSide:
    """Plays `host` through a bridge. `tell` sends a line and returns the reply."""

    def __init__(self, host: Any, tell: Callable[[str], str]) -> None:
        self.events: list[Payload] = []
        self.hooks: dict[str, Callable[[Payload], object]] = {}
        self.nodes: dict[str, Callable[[Payload], object]] = {}
        """For each of the game's own nodes, what answers the question `node`."""
        self._host, self._tell = host, tell
        self._sends_changes = False
        self._sent: dict[tuple[str, str], dict[int, Row]] = {}
        """Each list as it was last sent, by its faction and its key."""
        self._shared: list[Capability[Any]] = []
        """The capabilities that both sides know."""
        self._next_think = 0.0
        self._seats = list(host.factions())
        self._hits: list[Hit] = []
        host.on("combat.damaged", self._hits.append)

    def hello(self, *, changes: bool = True, **options: Any) -> None:
        host = self._host
        if PLACES.offered_by(host):
            options["namedPlaces"] = dict(host.named_places())
        reply = self.send(
            "hello",
            protocol=PROTOCOL,
            catalogue=plain(host.catalogue()),
            mapSize=host.map_size(),
            factions=plain(self._seats),
            capabilities=capabilities_of(host) + [CHANGES] * changes,
            hooks=list(self.hooks),
            **options,
        )
        self._shared = [c for c in CAPABILITIES if c.name in reply["capabilities"]]
        self._sends_changes = CHANGES in reply["capabilities"]

    def update(self, *, due: bool = False) -> None:
        """Call it on every frame. Most need no message."""
        host, news = self._host, {}
        if (seats := list(host.factions())) != self._seats:
            self._seats, news["factions"] = seats, plain(seats)
        if due or news or host.clock() + ROUNDING >= self._next_think:
            for name in (name for capability in self._shared for name in capability.updated):
                news[wire_name(name)] = dict(getattr(host, name)())
            hits, self._hits[:] = plain(self._hits), []
            self.send("update", clock=host.clock(), hits=hits, over=host.over(), **news)

    def send(self, kind: str, **fields: Any) -> Any:
        """Send a message, answer the questions that it raises, and return the reply's value."""
        reply = json.loads(self._tell(encode({"kind": kind, **fields})))
        while reply["kind"] == "question":
            reply = json.loads(self._tell(self._answer(reply)))
        self._obey(reply)
        self.events += reply["events"]
        self._next_think = inf if reply["nextThink"] is None else reply["nextThink"]
        return reply.get("value")

    def answer(self, line: str) -> str:
        """Answer a question that comes as a call, from a `Bridge` in this process."""
        return self._answer(json.loads(line))

    def _obey(self, reply: dict[str, Any]) -> None:
        if "error" in reply:
            raise HostError(reply["error"])
        for order in reply["orders"]:
            self._call(ORDERS[order["order"]], order)

    def _call(self, method: Method, fields: dict[str, Any]) -> Any:
        args = (_argument(kind, fields[name]) for name, kind in arguments(method).items())
        return getattr(self._host, method.__name__)(*args)

    def _answer(self, asked: dict[str, Any]) -> str:
        self._obey(asked)
        return encode({"kind": "answer", "value": self._value(asked)})

    def _value(self, asked: dict[str, Any]) -> object:
        host, faction = self._host, asked.get("faction", "")
        match asked["question"]:
            case "observe":
                return self._observation(faction)
            case "findSite":
                spots = [Point(*spot) for spot in asked["spots"]]
                site = host.find_site(faction, asked["type"], spots)
                return spots.index(site) if site in spots else site
            case "node":
                return self.nodes[asked["node"]](asked)
            case "hook":
                return self.hooks[asked["hook"]](asked["payload"])
        return plain(self._call(QUESTIONS[asked["question"]], asked))

    def _observation(self, faction: str) -> dict[str, Any]:
        observed = (name for capability in self._shared for name in capability.observed)
        answers = {
            wire_name(name): getattr(self._host, name)(faction)
            for name in ("stock", "entities", "enemies", "nodes", *observed)
        }
        return {key: self._written(faction, key, answer) for key, answer in answers.items()}

    def _written(self, faction: str, key: str, answer: Any) -> Any:
        if fold(key) not in LISTS:
            # A host may answer with any collection, and JSON has only lists.
            listed = isinstance(answer, Collection) and not isinstance(answer, Mapping)
            return plain(list(answer) if listed else answer)
        rows = {record.id: _row(record) for record in answer}
        last, self._sent[faction, key] = self._sent.get((faction, key)), rows
        whole = last is None or not self._sends_changes or len(rows) < len(answer)
        return list(map(_row, answer)) if whole else _changes(last or {}, rows)


def _argument(kind: Any, value: Any) -> Any:
    if kind == list[Point]:
        return [Point(*point) for point in value]
    return Point(*value) if kind is Point else value


def _row(record: Any) -> Row:
    """Without the fields that have their default values."""
    values = ((field, getattr(record, field.name)) for field in fields_of(record.__class__))
    return {field.key: value for field, value in values if value != field.default}


def _changes(last: dict[int, Row], rows: dict[int, Row]) -> dict[str, Any]:
    changes: dict[str, list[Any]] = {"changed": [], "moved": []}
    for id, row in rows.items():
        if row == (before := last.get(id, {})):
            continue
        if "faction" in row and row | _MOVED == before | _MOVED:
            changes["moved"].append([id, row["x"], row["z"], row.get("health", 1)])
        else:
            changes["changed"].append(row)
    if list(rows) != list(last | rows):
        changes["ids"] = list(rows)
    return changes
