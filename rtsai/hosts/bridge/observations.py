"""Reading what a faction sees. A list may come whole, or as what has changed since the last one."""

import struct
from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations
from typing import Any, get_args

import attrs

from rtsai.core.errors import RtsaiError
from rtsai.core.located import fold, locate
from rtsai.core.reader import read
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge.messages import Changes, Observation
from rtsai.hosts.bridge.wire import read_records
from rtsai.hosts.checked import LARGEST, wrong_name
from rtsai.skirmish.host.capabilities import SUPPLY
from rtsai.skirmish.host.catalogue import Catalogue
from rtsai.skirmish.host.services import Entity

Records = dict[int, Any]
"""A list's records by their ids, in the list's order."""
Move = Sequence[Any]
PACKED_MOVE = struct.Struct("<q3d")

LISTS = {
    fold(field.key): (field, record)
    for field in fields_of(Observation)
    for record in get_args(field.type)[:1]
    if attrs.has(record) and "id" in attrs.fields_dict(record)
}
"""The fields of an observation that list records with ids, and the class of those records."""


@attrs.define
class _Unplayed(Entity):
    """An entity of a person or of the engine's own bot, whose orders may have any names."""

    order: str = "idle"  # type: ignore[assignment]


class Observer:
    """Keeps the lists of one faction's last observation, to which changes apply."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._needs_supply = bool(SUPPLY.requiring(catalogue))
        self._lists: dict[str, Records] = {}

    def read(self, value: Any, *, played: bool) -> Observation:
        """The observation in an answer, or an `RtsaiError` after which all is as it was."""
        given = value.items() if isinstance(value, dict) else ()
        bulky = {key: data for key, data in given if fold(key) in LISTS and data is not None}
        rest = value | {key: [] for key in bulky} if bulky else value
        seen = read(Observation, locate(rest), path=("observe",))
        self._refuse(wrong_name(seen.stock, self._catalogue, "observe.stock"))
        if self._needs_supply and seen.supply is None:
            self._refuse(
                "observe.supply: is missing, and the catalogue has a type that provides it"
            )

        lists: dict[str, Records] = {}
        moves: list[tuple[Records, Sequence[Move]]] = []
        for key, data in bulky.items():
            field, record = LISTS[fold(key)]
            own = field.name == "entities"
            # Only what the opponent commands or gathers has to be in the catalogue.
            catalogued = played if own else record is not Entity
            reading = partial(
                self._records, _Unplayed if own and not played else record, catalogued
            )
            if isinstance(data, dict):
                last = self._lists.get(field.name, {})
                lists[field.name], moved = _changed(last, data, reading, field.key)
                moves.append((lists[field.name], moved))
            else:
                lists[field.name] = reading(data, (field.key,))
        _refuse_shared_ids(lists)

        self._lists = lists
        for records, moved in moves:
            for id, x, z, health in moved:
                entity = records[id]
                entity.x, entity.z, entity.health = x, z, health
        whole: dict[str, Any] = {name: tuple(records.values()) for name, records in lists.items()}
        return attrs.evolve(seen, **whole)

    def _records(self, record: type, catalogued: bool, data: Any, path: tuple[str, ...]) -> Records:
        where = ".".join(("observe", *path))
        rows = read_records(record, data, ("observe", *path))
        if catalogued and rows:
            self._refuse(wrong_name(rows, self._catalogue, where))
        _refuse_twins([row.id for row in rows], where)
        return {row.id: row for row in rows}

    @staticmethod
    def _refuse(fault: str | None) -> None:
        if fault:
            raise RtsaiError(fault)


def _changed(
    last: Records, data: dict[str, Any], reading: Callable[..., Records], key: str
) -> tuple[Records, Sequence[Move]]:
    """The list after the changes, and the moves that are still to be made in it."""
    changes, where = _read_changes(data, key), f"observe.{key}"
    moved = [*changes.moved, *_unpacked(changes.packed, key)]
    records = last | reading(list(changes.changed), (key, "changed")) if changes.changed else last
    if changes.ids is not None:
        _refuse_twins(changes.ids, f"{where}.ids")
        if strangers := set(changes.ids).difference(records):
            cause = "is neither in the last observation nor in `changed`"
            raise RtsaiError(f"{where}.ids: {min(strangers)} {cause}")
        records = {id: records[id] for id in changes.ids}
    if strangers := {move[0] for move in moved}.difference(records):
        raise RtsaiError(f"{where}.moved: {min(strangers)} is not in the list")
    if moved and not isinstance(records[moved[0][0]], Entity):
        raise RtsaiError(f"{where}.moved: only entities move")
    return records, moved


def _read_changes(data: dict[str, Any], key: str) -> Changes:
    """As the reader would, which takes far longer over a few hundred numbers than a think does."""
    with suppress(TypeError, ValueError, OverflowError):
        changes = Changes(**data)
        ids, *figures = zip(*changes.moved, strict=True) if changes.moved else [()] * 4
        x, z, health = figures
        if (
            all(type(part) is (str if name == "packed" else list) for name, part in data.items())
            and set(map(type, (*ids, *(changes.ids or ())))) <= {int}
            and set(map(type, numbers := x + z + health)) <= {int, float}
            and sum(map(abs, numbers)) < LARGEST
        ):
            return changes
    return read(Changes, locate(data), path=("observe", key))


def _unpacked(text: str, key: str) -> list[Move]:
    where = f"observe.{key}.packed"
    try:
        moves: list[Move] = list(PACKED_MOVE.iter_unpack(b64decode(text, validate=True)))
    except (ValueError, struct.error):
        raise RtsaiError(f"{where}: must be base64 of {PACKED_MOVE.size} bytes a row") from None
    for id, x, z, health in moves:
        if not abs(x) + abs(z) + abs(health) < LARGEST:
            raise RtsaiError(f"{where}: {id} has a number that is NaN or too large")
    return moves


def _refuse_twins(ids: Sequence[int], where: str) -> None:
    if len(set(ids)) < len(ids):
        [(twin, _)] = Counter(ids).most_common(1)
        raise RtsaiError(f"{where}: the id {twin} is listed twice")


def _refuse_shared_ids(lists: Mapping[str, Records]) -> None:
    """A farm is a building and a node under one id, so only entities are compared."""
    fields = [field for field, record in LISTS.values() if record is Entity and field.name in lists]
    for one, other in combinations(fields, 2):
        if shared := lists[one.name].keys() & lists[other.name].keys():
            raise RtsaiError(f"observe: the id {min(shared)} is in both {one.key} and {other.key}")
