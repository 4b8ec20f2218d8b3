"""The engine's half of the protocol, for a host in Python: the model for one in any language."""

import json
from collections.abc import Callable, Collection, Mapping
from math import inf
from typing import Any

from rtsai.core.errors import HostError
from rtsai.core.events import Payload
from rtsai.core.settings import plain
from rtsai.hosts.bridge.calls import ORDERS, QUESTIONS, Method, arguments, wire_name
from rtsai.hosts.bridge.messages import PROTOCOL
from rtsai.hosts.bridge.wire import encode
from rtsai.skirmish.agent import ROUNDING
from rtsai.skirmish.host.capabilities import CAPABILITIES, PLACES, Capability, capabilities_of
from rtsai.skirmish.host.services import Entity, Hit, Point


class EngineSide:
    """Plays `host` through a bridge. `tell` sends a line and returns the reply."""

    def __init__(self, host: Any, tell: Callable[[str], str]) -> None:
        self.events: list[Payload] = []
        self.hooks: dict[str, Callable[[Payload], object]] = {}
        self._host, self._tell = host, tell
        self._shared: list[Capability[Any]] = []
        """The capabilities that both sides know."""
        self._next_think = 0.0
        self._seats = list(host.factions())
        self._hits: list[Hit] = []
        host.on("combat.damaged", self._hits.append)

    def hello(self, **options: Any) -> None:
        host = self._host
        if PLACES.offered_by(host):
            options["namedPlaces"] = dict(host.named_places())
        reply = self.send(
            "hello",
            protocol=PROTOCOL,
            catalogue=plain(host.catalogue()),
            mapSize=host.map_size(),
            factions=plain(self._seats),
            capabilities=capabilities_of(host),
            hooks=list(self.hooks),
            **options,
        )
        self._shared = [c for c in CAPABILITIES if c.name in reply["capabilities"]]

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
                return None if site is None else spots.index(site)
            case "hook":
                return self.hooks[asked["hook"]](asked["payload"])
        return plain(self._call(QUESTIONS[asked["question"]], asked))

    def _observation(self, faction: str) -> dict[str, Any]:
        host = self._host
        return {
            "stock": dict(host.stock(faction)),
            "entities": [_seen(entity) | _secrets(entity) for entity in host.entities(faction)],
            "enemies": [_seen(entity) for entity in host.enemies(faction)],
            "nodes": plain(host.nodes(faction)),
            **{
                wire_name(name): _observed(getattr(host, name)(faction))
                for capability in self._shared
                for name in capability.observed
            },
        }


def _argument(kind: Any, value: Any) -> Any:
    if kind == list[Point]:
        return [Point(*point) for point in value]
    return Point(*value) if kind is Point else value


def _observed(answer: Any) -> Any:
    """A host may answer with any collection, and JSON has only lists."""
    listed = isinstance(answer, Collection) and not isinstance(answer, Mapping)
    return plain(list(answer) if listed else answer)


def _seen(e: Entity) -> dict[str, Any]:
    place = {"x": e.x, "z": e.z, "health": e.health, "progress": e.progress}
    return {"id": e.id, "type": e.type, "faction": e.faction, **place}


def _secrets(e: Entity) -> dict[str, Any]:
    usual = {"order": e.order, "target": e.target, "item": e.item, "queue": e.queue}
    return (
        usual
        if e.aboard is None and not e.ready
        else usual | {"aboard": e.aboard, "ready": e.ready}
    )
