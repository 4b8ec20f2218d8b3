"""What the commands print: answers on standard output, and all else on standard error."""

import json
import logging
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from functools import wraps
from typing import Annotated, Any, TextIO

import typer

from rtsai.core.errors import RtsaiError

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]

INTERRUPTED = 130


def say(text: object = "") -> None:
    print(printable(text, sys.stdout))


def note(text: object) -> None:
    """Say something that is not part of the answer."""
    print(printable(text, sys.stderr), file=sys.stderr)


def answer(data: object) -> None:
    print(json.dumps(data, indent=2))


def printable(text: object, stream: TextIO) -> str:
    """Text that cannot steer the terminal, with escapes for whatever its encoding lacks."""
    visible = "".join(
        letter if letter == "\n" or unicodedata.category(letter) != "Cc" else repr(letter)[1:-1]
        for letter in str(text)
    )
    encoding = getattr(stream, "encoding", None) or "utf-8"
    return visible.encode(encoding, "backslashreplace").decode(encoding)


@contextmanager
def hushed() -> Iterator[None]:
    """Send whatever a host prints, from Python, C or Java, to standard error."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(kept, 1)
        os.close(kept)


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    """The command, ending with a message and an exit status where it would raise."""

    @wraps(command)
    def run(**options: Any) -> None:
        log, handler = logging.getLogger("rtsai"), _Notes()
        log.addHandler(handler)
        try:
            command(**options)
        except (RtsaiError, KeyboardInterrupt) as error:
            interrupted = isinstance(error, KeyboardInterrupt)
            cause = "interrupted" if interrupted else str(error)
            note("\n".join([cause, *getattr(error, "__notes__", ())]))
            if options.get("as_json"):
                answer({"error": cause})
            raise typer.Exit(INTERRUPTED if interrupted else 1) from None
        finally:
            log.removeHandler(handler)

    return run


class _Notes(logging.Handler):
    """Says each warning once, however many of a command's matches give it."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        cause = f": {record.exc_info[1]}" if record.exc_info else ""
        if (warning := f"warning: {record.getMessage()}{cause}") not in self._said:
            self._said.add(warning)
            note(warning)
