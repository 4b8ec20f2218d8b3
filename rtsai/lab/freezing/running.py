"""Running the WebAssembly module with wasmtime. It needs the extra `wasm`."""

import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import wasmtime

from rtsai.core.errors import HostError, RtsaiError
from rtsai.hosts.bridge.wire import MAX_LINE_BYTES, EngineGone, Exchange, Line
from rtsai.lab.freezing.binary import CORE_HEADER
from rtsai.lab.freezing.linking import ASK, EXPORTED

_SPAN = struct.Struct("<II")
"""Where a line is in the module's memory, and its length."""


class Module:
    """A file that `rtsai freeze --wasm` wrote, compiled for this machine."""

    def __init__(self, path: Path) -> None:
        config = wasmtime.Config()
        config.cache = True  # Compiling takes many seconds.
        self._engine = wasmtime.Engine(config)
        foreign = f"{path}: it is not a module that rtsai freeze --wasm wrote, or it is damaged"
        try:
            if not (content := path.read_bytes()).startswith(CORE_HEADER):
                raise RtsaiError(foreign)
            self._module = wasmtime.Module(self._engine, content)
        except OSError as error:
            raise RtsaiError(f"{path}: cannot read it: {error.strerror}") from error
        except wasmtime.WasmtimeError as error:
            raise RtsaiError(foreign) from error
        imports = [(item.module, item.name) for item in self._module.imports]
        if imports != [ASK] or {item.name for item in self._module.exports} != {*EXPORTED.values()}:
            raise RtsaiError(foreign)

    def bridge(self, ask: Exchange) -> Callable[[Line], str]:
        """A new bridge, as the function that takes a message and returns the reply."""
        store = wasmtime.Store(self._engine)

        def write(line: Line) -> tuple[int, int]:
            raw = (line.encode() if isinstance(line, str) else line)[: MAX_LINE_BYTES + 1]
            address = exports["realloc"](store, 0, 0, 1, len(raw))
            exports["memory"].write(store, raw, address)
            return address, len(raw)

        def read(address: int, length: int) -> bytes:
            return bytes(exports["memory"].read(store, address, address + length))

        def asked(address: int, length: int, result: int) -> None:
            if (line := ask(read(address, length).decode())) is None:
                raise EngineGone
            exports["memory"].write(store, _SPAN.pack(*write(line)), result)

        def tell(line: Line) -> str:
            try:
                span = exports["tell"](store, *write(line))
                reply = read(*_SPAN.unpack(read(span, _SPAN.size)))
                exports["release"](store, span)
            except wasmtime.Trap as trap:
                raise HostError(f"the module has failed: {trap}") from trap
            return reply.decode()

        host = wasmtime.Func(store, wasmtime.FuncType([wasmtime.ValType.i32()] * 3, []), asked)
        exports: Any = wasmtime.Instance(store, self._module, [host]).exports(store)
        return tell

    def converse(self, line: Line | None, exchange: Exchange) -> None:
        """Reply to an engine's lines, from its first until it has gone."""
        tell = self.bridge(exchange)
        with suppress(EngineGone):
            while line is not None:
                line = exchange(tell(line))
