"""Where everything stood in each frame of a recording."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from math import isfinite
from typing import Any, get_args

from attrs import define, field

from rtsai.skirmish.host.services import Entity, Order, Point, ResourceNode

_PLACES_ACROSS = 2000
"""Positions are rounded to this fraction of the map's longer side: finer than a screen shows."""
_COLUMNS = ("x", "z", "health", "progress", "order", "seenBy", "load")


@define
class _Track:
    first: int
    rows: list[tuple[int, ...]] = field(factory=list)


@define
class _Deposit:
    node: ResourceNode
    first: int
    last: int


class Replay:
    def __init__(self, size: Point) -> None:
        self.times: list[float] = []
        self.size = size
        self._orders = {order: number for number, order in enumerate(get_args(Order))}
        """Ours, and the names that the engine gives to the orders of its own bots."""
        self._grain = max(size) / _PLACES_ACROSS
        self._tracks: list[tuple[Entity, _Track]] = []
        self._present: dict[tuple[int, str, str], _Track] = {}
        self._deposits: dict[int, _Deposit] = {}

    def add(
        self,
        at: float,
        entities: Collection[Entity],
        nodes: Iterable[ResourceNode],
        seen_by: Mapping[int, int],
    ) -> None:
        """Add a frame. `seen_by` gives for an entity's id a bit for each seat that sees it."""
        frame = len(self.times)
        self.times.append(round(at, 2))
        before, self._present = self._present, {}
        loads = Counter(entity.aboard for entity in entities)
        for entity in (entity for entity in entities if entity.aboard is None):
            if not isfinite(entity.x + entity.z + entity.health + entity.progress):
                continue
            # One that is promoted, captured or back from a garrison starts a new track.
            key = entity.id, entity.type, entity.faction
            if (track := before.get(key)) is None:
                track = _Track(frame)
                self._tracks.append((entity, track))
            self._present[key] = track
            track.rows.append(
                (
                    round(entity.x / self._grain),
                    round(entity.z / self._grain),
                    round(entity.health * 100),
                    int(entity.progress * 100),
                    self._orders.setdefault(entity.order, len(self._orders)),
                    seen_by.get(entity.id, 0),
                    loads[entity.id],
                )
            )
        for node in (node for node in nodes if isfinite(node.x + node.z)):
            self._deposits.setdefault(node.id, _Deposit(node, frame, frame)).last = frame

    def data(self) -> dict[str, Any]:
        return {
            "grain": self._grain,
            "times": self.times,
            "orders": list(self._orders),
            "entities": [
                {"id": entity.id, "type": entity.type, "faction": entity.faction}
                | {"first": track.first, "changes": _changes(track)}
                for entity, track in self._tracks
            ],
            "nodes": [
                {"item": d.node.item, "x": round(d.node.x, 1), "z": round(d.node.z, 1)}
                | {"size": d.node.size, "first": d.first, "last": d.last}
                for d in self._deposits.values()
            ],
        }


def _changes(track: _Track) -> dict[str, list[int]]:
    """Each column as the differences between its frames, which are small and compress well."""
    return {
        name: [after - before for before, after in pairwise((0, *column))]
        for name, column in zip(_COLUMNS, zip(*track.rows, strict=True), strict=True)
    }
