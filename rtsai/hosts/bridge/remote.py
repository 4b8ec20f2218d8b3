"""The services of a host, for an engine at the other end of the wire."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from attrs import asdict

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.events import Payload
from rtsai.hosts.bridge.messages import Answer, Hello, Observation, Ruling, Update
from rtsai.hosts.bridge.wire import Exchange, encode, insist, structure
from rtsai.hosts.checked import wrong_name
from rtsai.skirmish.host import services
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity, Faction, Hit, Point, ResourceNode

ORDERS: dict[str, Callable[..., None]] = {
    "train": services.Production.train,
    "place": services.Production.place,
    "assist": services.Production.assist,
    "gather": services.Command.gather,
    "move": services.Command.move,
    "attack": services.Command.attack,
    "attackMove": services.Command.attack_move,
    "research": services.ResearchService.research,
    "repair": services.RepairService.repair,
}
"""An order on the wire is a method of the services, with its arguments by name."""


def arguments(method: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(method).parameters)[1:]


class Remote:
    """Holds orders back until the next line goes out, and asks the engine what it must know."""

    def __init__(self, hello: Hello, exchange: Exchange) -> None:
        self._now, self._seats = 0.0, hello.factions
        self._hello, self._exchange = hello, exchange
        self._over = False
        self._story: Mapping[str, object] = {}
        self._listeners: list[Callable[[Hit], None]] = []
        self._seen: dict[str, Observation] = {}
        self._orders: list[dict[str, Any]] = []

        for name, method in ORDERS.items():
            setattr(self, method.__name__, self._order(name, arguments(method)))
        # An optional service is there if its method is.
        self.researched = lambda faction: self._observe(faction).researched
        self._has_supply = any(kind.provides for kind in hello.catalogue.types)
        if self._has_supply:
            self.supply = lambda faction: self._observe(faction).supply
        if "inSight" in hello.questions:
            self.in_sight = self._in_sight
        if "pathLength" in hello.questions:
            self.path_length = self._path_length
        if "allows" in hello.questions:
            self.allows = self._allows

    def take_up(self, update: Update) -> None:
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
        self._now, self._seats, self._over = update.clock, seats, update.over
        self._story = self._story if update.story is None else update.story
        for hit in update.hits:
            for listener in self._listeners:
                listener(hit)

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

    def _order(self, name: str, keys: list[str]) -> Callable[..., None]:
        def give(*args: Any) -> None:
            self._orders.append({"order": name, **dict(zip(keys, args, strict=True))})

        return give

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
        for part in ("stock", "entities", "enemies", "nodes"):
            if fault := wrong_name(getattr(seen, part), self.catalogue(), f"observe.{part}"):
                return fault
        if self._has_supply and seen.supply is None:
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

    def story(self) -> Mapping[str, object]:
        return self._story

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

    def _in_sight(self, faction: str, points: Sequence[Point]) -> Any:
        def fault(seen: list[bool]) -> str | None:
            whole = len(seen) == len(points)
            return None if whole else f"inSight: {len(seen)} answers for {len(points)} points"

        return self._ask("inSight", list[bool], fault, faction=faction, points=points)

    def _path_length(self, faction: str, start: Point, goal: Point) -> Any:
        return self._ask("pathLength", float | None, faction=faction, start=start, goal=goal)

    def _allows(self, faction: str, type: str) -> Any:
        return self._ask("allows", bool, faction=faction, type=type)

    def hook(self, name: str, payload: Payload) -> Payload:
        ruling = self._ask("hook", Ruling | None, hook=name, payload=payload) or Ruling()
        return {key: value for key, value in asdict(ruling).items() if value is not None}
