"""The services of a host, for an engine at the other end of the wire."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, TypeVar

from attrs import asdict

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.events import Payload
from rtsai.hosts.bridge.calls import (
    ORDERS,
    QUESTIONS,
    REQUIRED_ORDERS,
    arguments,
    returned,
    wire_name,
)
from rtsai.hosts.bridge.messages import Answer, Hello, Observation, Ruling, Update
from rtsai.hosts.bridge.observations import Observer
from rtsai.hosts.bridge.wire import Exchange, encode, insist, structure
from rtsai.hosts.checked import unplayed, wrong_name
from rtsai.skirmish.host.capabilities import CAPABILITIES, Capability
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode

T = TypeVar("T")


class Remote:
    """Holds orders back until the next line goes out, and asks the engine what it must know."""

    def __init__(self, hello: Hello, exchange: Exchange) -> None:
        self._now, self._seats = 0.0, hello.factions
        self._hello, self._exchange = hello, exchange
        self._over = False
        self._updated: dict[str, Mapping[str, object]] = {}
        """What updates have said for the capabilities, by the method that gives it."""
        self._listeners: list[Callable[[Hit], None]] = []
        self._seen: dict[str, Observation] = {}
        self._observers: dict[str, Observer] = defaultdict(partial(Observer, hello.catalogue))
        self._orders: list[dict[str, Any]] = []

        for name in REQUIRED_ORDERS:
            setattr(self, name, partial(self._order, wire_name(name)))
        for capability in hello.offered():
            self._offer(capability)

    def _offer(self, capability: Capability[Any]) -> None:
        """Gain its methods, which is how the opponent knows that the engine has it."""
        for name in capability.orders:
            setattr(self, name, partial(self._order, wire_name(name)))
        for name in capability.questions:
            setattr(self, name, partial(self._question, wire_name(name)))
        for name in capability.observed:
            setattr(self, name, partial(self._observed, name))
        for name in capability.updated:
            self._updated[name] = getattr(self._hello, name, {})
            setattr(self, name, partial(self._updated.get, name))

    def apply(self, update: Update) -> None:
        """Move on to the update's time, or refuse it and change nothing."""
        if update.clock < self._now:
            raise RtsaiError(
                f"out of order: the clock went back from {self._now} to {update.clock}"
            )
        seats = self._seats if update.factions is None else update.factions
        ids = [seat.id for seat in seats]
        if strangers := {hit.faction for hit in update.hits}.difference(ids):
            raise RtsaiError(f"update.hits: {unknown('faction', min(strangers), ids)}")
        watched = unplayed(seats)
        ours = [hit for hit in update.hits if hit.faction not in watched]
        if fault := wrong_name(ours, self.catalogue(), "update.hits"):
            raise RtsaiError(fault)
        self._updated |= self._news(update)
        self._now, self._seats, self._over = update.clock, seats, update.over
        for hit in update.hits:
            for listener in self._listeners:
                listener(hit)

    def _news(self, update: Update) -> dict[str, Mapping[str, object]]:
        news = {}
        for capability in CAPABILITIES:
            for name in capability.updated:
                value = getattr(update, name)
                if name in self._updated and value is not None:
                    news[name] = value
                elif value:
                    cause = f"the capabilities in 'hello' do not list {capability.name!r}"
                    raise RtsaiError(f"update.{wire_name(name)}: {cause}")
        return news

    def rewind(self, clock: float, seats: tuple[Faction, ...] | None) -> None:
        """Follow the engine to a game that it has restored."""
        self._now, self._seats, self._over = clock, seats or self._seats, False

    def forget(self) -> None:
        """Drop what was observed, since the engine's world has moved on."""
        self._seen.clear()

    def done(self, **fields: Any) -> str:
        """The line that ends our turn."""
        return self._line("done", fields)

    def _line(self, kind: str, fields: dict[str, Any]) -> str:
        orders, self._orders = self._orders, []
        return encode({"kind": kind, "orders": orders, **fields})

    def _order(self, name: str, *args: Any) -> None:
        details = dict(zip(arguments(ORDERS[name]), args, strict=True))
        self._orders.append({"order": name, **details})

    def _question(self, name: str, *args: Any) -> Any:
        details = dict(zip(arguments(QUESTIONS[name]), args, strict=True))

        def accept(value: Any) -> Any:
            kind, points = returned(QUESTIONS[name]), details.get("points")
            exact = kind == list[bool] and type(value) is list and set(map(type, value)) == {bool}
            answers = value if exact else structure(kind, value, name)
            if points is not None and len(answers) != len(points):
                raise RtsaiError(f"{name}: {len(answers)} answers for {len(points)} points")
            return answers

        return self.ask(name, accept, **details)

    def _observed(self, name: str, faction: str) -> Any:
        return getattr(self._observe(faction), name)

    def ask(self, question: str, accept: Callable[[Any], T], /, **details: Any) -> T:
        """What `accept` makes of the answer's value. If it raises, the engine must answer again."""
        line = self._exchange(self._line("question", {"question": question, **details}))
        return insist(self._exchange, line, Answer, lambda answer: accept(answer.value))

    def _observe(self, faction: str) -> Observation:
        if faction not in self._seen:
            played = faction not in unplayed(self._seats)
            accept = partial(self._observers[faction].read, played=played)
            self._seen[faction] = self.ask("observe", accept, faction=faction)
        return self._seen[faction]

    def clock(self) -> float:
        return self._now

    def started(self) -> bool:
        return True

    def over(self) -> bool:
        return self._over

    def map_size(self) -> Point:
        return self._hello.map_size

    def on(self, event: Literal["combat.damaged"], listener: Callable[[Hit], None]) -> None:
        self._listeners.append(listener)

    def factions(self) -> Sequence[Faction]:
        return self._seats

    def catalogue(self) -> Catalogue:
        return self._hello.catalogue

    def stock(self, faction: str) -> Mapping[str, float]:
        return self._observe(faction).stock

    def entities(self, faction: str) -> Sequence[Entity]:
        return self._observe(faction).entities

    def enemies(self, faction: str) -> Sequence[Entity]:
        return self._observe(faction).enemies

    def nodes(self, faction: str) -> Sequence[ResourceNode]:
        return self._observe(faction).nodes

    def terrain(self) -> Sequence[str]:
        return self._hello.terrain

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        def accept(value: Any) -> Point | None:
            if isinstance(value, list):
                site: Point = structure(Point, value, "findSite")
                if not all(0 <= v <= side for v, side in zip(site, self.map_size(), strict=True)):
                    raise RtsaiError(f"findSite: {list(site)} is off the map")
                return site
            index: int | None = structure(int | None, value, "findSite")
            if index is not None and not 0 <= index < len(spots):
                raise RtsaiError(f"findSite: {index} is not an index of the {len(spots)} spots")
            return None if index is None else spots[index]

        return self.ask("findSite", accept, faction=faction, type=type, spots=spots)

    def hook(self, name: str, payload: Payload) -> Payload:
        accept = partial(structure, Ruling | None, name="hook")
        ruling = self.ask("hook", accept, hook=name, payload=payload) or Ruling()
        return {key: value for key, value in asdict(ruling).items() if value is not None}
