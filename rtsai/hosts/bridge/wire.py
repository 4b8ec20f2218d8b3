"""Lines in and lines out. Each line from the engine gets exactly one line back."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO, TypeVar, get_origin

import attrs

from rtsai.core.errors import RtsaiError, unknown
from rtsai.core.located import TOO_DEEP, FieldPath, locate
from rtsai.core.reader import read
from rtsai.core.scalars import shown
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge.messages import KINDS, PROTOCOL, Abort, Answer, Update
from rtsai.hosts.checked import wrong_type
from rtsai.skirmish.host.services import Hit

T = TypeVar("T")
Line = str | bytes
Exchange = Callable[[str], Line | None]
"""Hands the engine a line and returns its next one, or None if it has gone."""

MAX_LINE_BYTES = 2 * 1024 * 1024
MOST_PROBLEMS = 10
MAX_ERROR_LETTERS = 4000


class EngineGone(BaseException):
    """The end of input. It is no `Exception`, since a hook's are logged and played past."""


class Aborted(BaseException):
    """The engine has sent `abort` in place of an answer."""


def over_streams(source: BinaryIO, sink: BinaryIO) -> tuple[Line | None, Exchange]:
    """The engine's first line, and the way to its others."""

    def receive() -> bytes | None:
        line = rest = source.readline(MAX_LINE_BYTES + 1)
        while rest and not rest.endswith(b"\n") and len(rest) > MAX_LINE_BYTES:
            rest = source.readline(MAX_LINE_BYTES + 1)
        return line or None

    def exchange(line: str) -> bytes | None:
        try:
            sink.write(line.encode() + b"\n")
            sink.flush()
        except OSError:  # A closed pipe is a `BrokenPipeError`, but on Windows it is EINVAL.
            with suppress(OSError):
                sink.close()  # Or Python tries the line again as it exits.
            return None
        return receive()

    return receive(), exchange


def encode(message: dict[str, Any]) -> str:
    return json.dumps(message, separators=(",", ":"), allow_nan=False)


def refusal(error: RtsaiError) -> str:
    causes = str(error).splitlines()
    if (more := len(causes) - MOST_PROBLEMS) > 0:
        causes[MOST_PROBLEMS:] = [f"and {more} more"]
    return encode({"kind": "error", "error": "; ".join(causes)[:MAX_ERROR_LETTERS]})


def insist(exchange: Exchange, line: Line | None, kind: type, accept: Callable[[Any], T]) -> T:
    """Refuse lines until one is a message of that kind which `accept` takes."""
    while line is not None:
        try:
            message = decode(line)
            if kind is Answer and isinstance(message, Abort):
                raise Aborted
            if not isinstance(message, kind):
                wanted = next(name for name in KINDS if KINDS[name] is kind)
                raise RtsaiError(f"out of order: the next message must be {wanted!r}")
            return accept(message)
        except RtsaiError as error:
            line = exchange(refusal(error))
    raise EngineGone


def decode(line: Line) -> object:
    """The message in a line, or an `RtsaiError` with the cause."""
    if len(line) > MAX_LINE_BYTES:
        raise RtsaiError(f"the line is past the size limit of {MAX_LINE_BYTES} bytes")
    try:
        data = json.loads(line, parse_constant=_not_json)
    except RecursionError:
        raise RtsaiError(f"the line is {TOO_DEEP}") from None
    except ValueError as error:
        raise RtsaiError(f"the line is not valid JSON in UTF-8: {error}") from None
    if not isinstance(data, dict):
        raise RtsaiError(f"a message must be a JSON object, not {shown(data)}")
    if not isinstance(kind := data.pop("kind", None), str):
        raise RtsaiError(f"a message needs a 'kind': one of {', '.join(KINDS)}")
    if kind not in KINDS:
        raise RtsaiError(unknown("kind", kind[:40], KINDS))
    # Another version's fields would only give misleading errors.
    version = data.get("protocol", PROTOCOL)
    if kind == "hello" and version not in (PROTOCOL, str(PROTOCOL)):
        raise RtsaiError(f"this bridge speaks protocol {PROTOCOL}, not {shown(version)}")
    if kind == "answer" and data.keys() == {"value"}:
        return KINDS[kind](data["value"])  # Only the question knows how to read it.
    return structure(KINDS[kind], data, kind)


def _not_json(word: str) -> None:
    raise ValueError(f"{word} is not a JSON number")


def structure(kind: Any, data: Any, name: str) -> Any:
    """Read data as a document is read."""
    if kind is Update and (hits := data.get("hits")):
        update = read(Update, locate(data | {"hits": []}), path=(name,))
        return attrs.evolve(update, hits=read_records(Hit, hits, (name, "hits")))
    return read(kind, locate(data), path=(name,))


def read_records(cls: Any, data: Any, path: FieldPath) -> tuple[Any, ...]:
    """A list of records, without the reader if it is exactly right already.

    The reader takes far longer over an entity than a think does.
    """
    with suppress(TypeError, OverflowError):
        rows = tuple([cls(**row) for row in data])
        if type(data) is list and not (rows and wrong_type(rows, tuple[cls, ...], "")):
            for name in (f.name for f in fields_of(cls) if get_origin(f.type) is tuple):
                for row in rows:
                    setattr(row, name, tuple(getattr(row, name)))
            return rows
    return read(tuple[cls, ...], locate(data), path=path)
