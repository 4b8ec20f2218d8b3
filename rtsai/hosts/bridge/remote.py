"""The services of a host, for an engine at the other end of the wire."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal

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
from rtsai.hosts.bridge.wire import Exchange, encode, insist, structure
from rtsai.hosts.checked import wrong_name
from rtsai.skirmish.host.capabilities import CAPABILITIES, SUPPLY, Capability
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode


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
        self._orders: list[dict[str, Any]] = []

        self._needs_supply = bool(SUPPLY.requiring(hello.catalogue))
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
        if fault := wrong_name(update.hits, self.catalogue(), "update.hits"):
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

        def fault(answers: Any) -> str | None:
            """A question about `points` has an answer for each."""
            if "points" in details and len(answers) != len(details["points"]):
                return f"{name}: {len(answers)} answers for {len(details['points'])} points"
            return None

        return self._ask(name, returned(QUESTIONS[name]), fault, **details)

    def _observed(self, name: str, faction: str) -> Any:
        return getattr(self._observe(faction), name)

    def _ask(
        self,
        question: str,
        kind: Any,
        fault: Callable[[Any], str | None] = lambda _: None,
        /,
        **details: Any,
    ) -> Any:
        def accept(answer: Answer) -> Any:
            value = structure(kind, answer.value, question)
            if cause := fault(value):
                raise RtsaiError(cause)
            return value

        line = self._exchange(self._line("question", {"question": question, **details}))
        return insist(self._exchange, line, Answer, accept)

    def _observe(self, faction: str) -> Observation:
        if faction not in self._seen:
            self._seen[faction] = self._ask("observe", Observation, self._fault, faction=faction)
        return self._seen[faction]

    def _fault(self, seen: Observation) -> str | None:
        for part in ("stock", "entities", "enemies", "nodes", "allied_entities"):
            where = f"observe.{wire_name(part)}"
            if fault := wrong_name(getattr(seen, part), self.catalogue(), where):
                return fault
        if self._needs_supply and seen.supply is None:
            return "observe.supply: is missing, and the catalogue has a type that provides it"
        return None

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

    def find_site(self, faction: str, type: str, spots: Sequence[Point]) -> Point | None:
        def fault(index: int | None) -> str | None:
            known = index is None or 0 <= index < len(spots)
            return None if known else f"findSite: {index} is not an index of the {len(spots)} spots"

        index = self._ask("findSite", int | None, fault, faction=faction, type=type, spots=spots)
        return None if index is None else spots[int(index)]

    def hook(self, name: str, payload: Payload) -> Payload:
        ruling = self._ask("hook", Ruling | None, hook=name, payload=payload) or Ruling()
        return {key: value for key, value in asdict(ruling).items() if value is not None}
