"""State records as plain JSON data that says what it is and shows when it has been damaged.

Other programs may reorder a mapping's keys, so nothing saved may depend on their order.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from math import isclose
from typing import Any, TypeVar

from rtsai.core.errors import SaveError
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.scalars import shown
from rtsai.core.settings import plain

T = TypeVar("T")
Migrations = Mapping[int, Callable[[Any], Any]]
"""For each older format, what turns its state, as plain data, into that of the next.

A migration raises a `DocumentError` for a state that makes no sense.
"""

EXACT = "exact"
"""The key under which a save repeats, as text, the values that a JSON library may alter."""
KEPT_DIGITS = 14
"""The fewest digits of a number that a JSON library keeps. This is Lua's figure."""


def digest(value: object) -> str:
    """A short hash of a record or of plain data, the same in every process and after any JSON."""
    canonical = json.dumps(_whole_numbers(plain(value)), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def seal(kind: str, format: int, record: object) -> dict[str, Any]:
    """A save of `record`. `kind` says whose it is, and `format` which layout it has."""
    state = plain(record)
    save = {"kind": kind, "format": format, "checksum": digest(state), "state": state}
    values = (holder[key] for holder, key in _leaves(state))
    if fragile := {index: value for index, value in enumerate(values) if _is_fragile(value)}:
        save[EXACT] = json.dumps(fragile, separators=(",", ":"))
    return save


def unseal(
    kind: str, format: int, cls: type[T], data: object, migrations: Migrations | None = None
) -> T:
    """The record in a save, brought up to `format`, or a `SaveError` with the cause."""
    if not isinstance(data, Mapping) or not isinstance(data.get("kind"), str):
        raise SaveError(f"this is not a {kind} save, or it is damaged: it names no kind")
    if data["kind"] != kind:
        raise SaveError(f"this is a {shown(data['kind'])} save, not a {kind} save")
    found, steps = data.get("format"), migrations or {}
    # Some engines' JSON turns every number into a float.
    if isinstance(found, bool) or not isinstance(found, int | float) or not found >= 1:
        raise damaged("it has no format number")
    if found > format:
        raise SaveError(f"the save has the newer format {found}; this rtsai reads up to {format}")
    if found != format and found not in steps:
        raise damaged(f"there is no format {found}")
    try:
        state = _restored(locate(data.get("state")).data(), data.get(EXACT))
        if not _has_digest(state, data.get("checksum")):
            if found == format:
                read(cls, locate(state))  # A field that is at fault is the more useful cause.
            raise damaged("its contents do not match its checksum")
        for version in range(int(found), format):
            state = steps[version](state)
        return read(cls, locate(state))
    except DocumentError as error:
        raise damaged(error.problems[0]) from error


def _has_digest(state: object, checksum: object) -> bool:
    with suppress(TypeError, ValueError):  # It holds something that is not JSON data.
        return digest(state) == checksum
    return False


def _leaves(data: Any) -> Iterator[tuple[Any, Any]]:
    """The holder and the key of each scalar and each empty container, in a fixed order."""
    for key in sorted(data) if isinstance(data, dict) else range(len(data)):
        if isinstance(data[key], (dict, list)) and data[key]:
            yield from _leaves(data[key])
        else:
            yield data, key


def _is_fragile(value: object) -> bool:
    """Lua cannot tell an empty list from an empty mapping, and it rounds long numbers."""
    if isinstance(value, (int, float)):
        return abs(value) >= 10**KEPT_DIGITS or float(f"{value:.{KEPT_DIGITS}g}") != value
    return value in ([], {})


def _restored(state: Any, exact: Any) -> Any:
    """The state with its exact values put back. One that has really changed stays changed."""
    with suppress(TypeError, ValueError, AttributeError, OverflowError, RecursionError):
        originals = json.loads(exact)
        for index, (holder, key) in enumerate(_leaves(state)):
            found, original = holder[key], originals.get(str(index))
            if original is not None and _is_alike(found, original):
                holder[key] = original
    return state


def _is_alike(found: Any, original: Any) -> bool:
    if original in ([], {}):
        return found in ([], {})
    return isclose(found, original, rel_tol=10 ** (1 - KEPT_DIGITS))


def damaged(cause: object) -> SaveError:
    return SaveError(f"the save is damaged: {cause}")


def _whole_numbers(data: Any) -> Any:
    """JavaScript writes 1.0 back as 1, which must not change a digest."""
    if isinstance(data, dict):
        return {key: _whole_numbers(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_whole_numbers(value) for value in data]
    return int(data) if isinstance(data, float) and data.is_integer() else data
