"""The program inside the WebAssembly module. Nothing but its build imports this.

The build runs it once, and the module is a picture of Python's memory at that point. From then on
there are no files, so whatever will be needed must be loaded here.
"""

import encodings
import gc
import inspect
import io
import json
import logging
import os
import pkgutil
import re
import sys
from abc import ABCMeta
from contextlib import suppress
from hashlib import shake_128
from importlib import import_module
from itertools import count
from pathlib import Path
from typing import Any

import wit_world

from rtsai.core.errors import RtsaiError
from rtsai.core.events import log
from rtsai.core.located import MAX_DEPTH
from rtsai.core.yamlfiles import TextFile
from rtsai.hosts.bridge.session import Bridge, BridgedMatch
from rtsai.lab.freezing import trial

PACKAGES = ("rtsai.core", "rtsai.missions", "rtsai.skirmish")
LATE_IMPORTS = ("ast", "linecache", "tokenize", "traceback", "unicodedata", "warnings")
ENCODINGS = re.compile(r"utf_(8|16|32)|ascii|latin_1|.*unicode_escape")
MOST_LOG_LINES = 100
WIPED_BYTES = 2**20
"""Of each size of gap."""
_NESTING = bytes.maketrans(b"{}", b"[]"), bytes(set(range(256)) - set(b'{}[]"'))


class Log(logging.Handler):
    """Keeps the log's lines for the `warnings` of the next reply."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        cause = f": {record.exc_info[1]!r}" if record.exc_info else ""
        self.lines[MOST_LOG_LINES - 1 :] = [f"{record.getMessage()}{cause}"]


class EnclosedMatch(BridgedMatch):
    def file_of(self, source: Any, key: str, number: int) -> Path | TextFile | None:
        if isinstance(source, str):
            advice = f'send {{"file": NAME, "text": TEXT}} in place of {source[:80]!r}'
            raise RtsaiError(f"{key}[{number}]: this bridge reads no files; {advice}")
        return super().file_of(source, key, number)

    def done(self, value: object) -> str:
        warnings = self.ai.warnings
        warnings += [line for line in dict.fromkeys(LOG.lines) if line not in warnings]
        LOG.lines.clear()
        return super().done(value)


class Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def is_shallow(text: str) -> bool:
    """True for JSON that has `MAX_DEPTH` levels, and false for any that has thrice as many."""
    unescaped = re.sub(r"\\.", "", text).encode(errors="replace")
    brackets = b"".join(unescaped.translate(*_NESTING).replace(b'""', b"").split(b'"')[::2])
    for _ in range(MAX_DEPTH):
        brackets = brackets.replace(b"[]", b"")
    return brackets.count(b"[") <= 2 * MAX_DEPTH


def limit_json_depth() -> None:
    """The parser would run out of the runtime's stack long before Python saw any danger."""
    parse = json.JSONDecoder.raw_decode

    def raw_decode(decoder: json.JSONDecoder, s: str, idx: int = 0) -> Any:
        if not is_shallow(s):
            raise RecursionError
        return parse(decoder, s, idx)

    json.JSONDecoder.raw_decode = raw_decode  # type: ignore[method-assign, assignment]


def load_everything() -> None:
    """Import each module, and call each function that caches one result, such as a file."""
    codecs = (codec.name for codec in pkgutil.iter_modules(encodings.__path__))
    for name in (*LATE_IMPORTS, *(f"encodings.{c}" for c in codecs if ENCODINGS.match(c))):
        import_module(name)
    for package in map(import_module, PACKAGES):
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            for function in list(vars(import_module(found.name)).values()):
                if hasattr(function, "cache_info") and _needs_no_arguments(function):
                    function()
    trial.try_out(Bridge(trial.answer).tell)


def _needs_no_arguments(function: Any) -> bool:
    with suppress(TypeError):
        return inspect.signature(function).bind() is not None
    return False


def wipe_free_memory() -> None:
    """A run of zeros takes no room in the module, and loading has left much that is freed."""
    for kind in [kind for kind in gc.get_objects() if isinstance(kind, ABCMeta)]:
        kind._abc_caches_clear()  # type: ignore[attr-defined]
    gc.collect()
    _zeros = [bytes(2**power) for power in range(16, 5, -1) for _ in range(WIPED_BYTES >> power)]


class WitWorld(wit_world.WitWorld):  # type: ignore[misc]
    def tell(self, line: bytes) -> bytes:
        reply = BRIDGE.tell(line)
        return reply.encode()


LOG, BRIDGE = Log(), Bridge(lambda line: wit_world.ask(line.encode()), EnclosedMatch)
_draws = count()
os.urandom = lambda size, /: shake_128(b"%d" % next(_draws)).digest(size)  # For py_trees' ids.
load_everything()
limit_json_depth()
log.addHandler(LOG)
sys.stdout = sys.stderr = Nowhere()
wipe_free_memory()
gc.freeze()  # Or a full collection would make one think very slow.
