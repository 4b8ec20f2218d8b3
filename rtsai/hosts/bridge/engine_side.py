"""The engine's half of the protocol, for a host in Python: the model for one in any language."""

import json
from collections.abc import Callable
from math import inf
from typing import Any

from rtsai.core.errors import HostError
from rtsai.core.events import Payload
from rtsai.core.settings import plain
from rtsai.hosts.bridge.messages import PROTOCOL
from rtsai.hosts.bridge.remote import ORDERS
from rtsai.hosts.bridge.wire import encode
from rtsai.skirmish.agent import ROUNDING
from rtsai.skirmish.host.services import Entity, Hit, Point

QUESTIONS = {"inSight": "in_sight", "pathLength": "path_length", "allows": "allows"}


class EngineSide:
    """Plays `host` through a bridge. `tell` sends a line and returns the reply."""

    def __init__(self, host: Any, tell: Callable[[str], str]) -> None:
        self.events: list[Payload] = []
        self.hooks: dict[str, Callable[[Payload], object]] = {}
        self._host, self._tell = host, tell
        self._next_think = 0.0
        self._seats = list(host.factions())
        self._hits: list[Hit] = []
        host.on("combat.damaged", self._hits.append)

    def hello(self, **options: Any) -> None:
        host = self._host
        self.send(
            "hello",
            protocol=PROTOCOL,
            catalogue=plain(host.catalogue()),
            mapSize=host.map_size(),
            factions=plain(self._seats),
            questions=[name for name, method in QUESTIONS.items() if hasattr(host, method)],
            hooks=list(self.hooks),
            **options,
        )

    def update(self, *, due: bool = False) -> None:
        """Call it on every frame. Most need no message."""
        host, news = self._host, {}
        if (seats := list(host.factions())) != self._seats:
            self._seats, news["factions"] = seats, plain(seats)
        if due or news or host.clock() + ROUNDING >= self._next_think:
            if hasattr(host, "story") and (story := host.story()):
                news["story"] = story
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
            getattr(self._host, ORDERS[order.pop("order")].__name__)(*order.values())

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
            case "inSight":
                return host.in_sight(faction, [Point(*point) for point in asked["points"]])
            case "pathLength":
                return host.path_length(faction, Point(*asked["start"]), Point(*asked["goal"]))
            case "allows":
                return host.allows(faction, asked["type"])
        return self.hooks[asked["hook"]](asked["payload"])

    def _observation(self, faction: str) -> dict[str, Any]:
        host = self._host
        return {
            "stock": dict(host.stock(faction)),
            "entities": [_seen(entity) | _secrets(entity) for entity in host.entities(faction)],
            "enemies": [_seen(entity) for entity in host.enemies(faction)],
            "nodes": plain(host.nodes(faction)),
            "supply": plain(host.supply(faction)) if hasattr(host, "supply") else None,
            "researched": list(host.researched(faction)) if hasattr(host, "researched") else [],
        }


def _seen(e: Entity) -> dict[str, Any]:
    place = {"x": e.x, "z": e.z, "health": e.health, "progress": e.progress}
    return {"id": e.id, "type": e.type, "faction": e.faction, **place}


def _secrets(e: Entity) -> dict[str, Any]:
    return {"order": e.order, "target": e.target, "item": e.item, "queue": e.queue}
