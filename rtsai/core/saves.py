"""State records as plain JSON data that says what it is and shows when it has been damaged.

Other programs may reorder a mapping's keys, so nothing saved may depend on their order.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, TypeVar

from rtsai.core.errors import SaveError
from rtsai.core.located import DocumentError, locate
from rtsai.core.reader import read
from rtsai.core.scalars import shown
from rtsai.core.settings import plain

T = TypeVar("T")


def digest(value: object) -> str:
    """A short hash of a record or of plain data, the same in every process and after any JSON."""
    canonical = json.dumps(_whole_numbers(plain(value)), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def seal(kind: str, format: int, record: object) -> dict[str, Any]:
    """A save of `record`. `kind` says whose it is, and `format` which layout it has."""
    state = plain(record)
    return {"kind": kind, "format": format, "checksum": digest(state), "state": state}


def unseal(kind: str, format: int, cls: type[T], data: object) -> T:
    """The record in a save, or a `SaveError` with the cause."""
    if not isinstance(data, Mapping) or not isinstance(data.get("kind"), str):
        raise SaveError(f"this is not a {kind} save, or it is damaged: it names no kind")
    if data["kind"] != kind:
        raise SaveError(f"this is a {shown(data['kind'])} save, not a {kind} save")
    found = data.get("format")
    # Some engines' JSON turns every number into a float.
    if isinstance(found, bool) or not isinstance(found, int | float) or not found >= 1:
        raise damaged("it has no format number")
    if found > format:
        raise SaveError(f"the save has the newer format {found}; this rtsai reads up to {format}")
    try:
        record = read(cls, locate(data.get("state")))
    except DocumentError as error:
        raise damaged(error.problems[0]) from error
    if data.get("checksum") != digest(data["state"]):
        raise damaged("its contents do not match its checksum")
    return record


def damaged(cause: object) -> SaveError:
    return SaveError(f"the save is damaged: {cause}")


def _whole_numbers(data: Any) -> Any:
    """JavaScript writes 1.0 back as 1, which must not change a digest."""
    if isinstance(data, dict):
        return {key: _whole_numbers(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_whole_numbers(value) for value in data]
    return int(data) if isinstance(data, float) and data.is_integer() else data
