"""Building the WebAssembly module and its C library, for the tools and the tests.

It needs the extra `wasm`, binaryen, wabt, CMake and a C compiler. A folder that has been built in
before is built again quickly, since an edit to rtsai changes only the module's data, not its code.
CMAKE_BUILD_PARALLEL_LEVEL says how many files are compiled at once.
"""

import ctypes
import filecmp
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from weakref import finalize

from rtsai.core.files import cache_folder
from rtsai.hosts.bridge.wire import Exchange, Line
from rtsai.lab.freezing import C_SOURCES

CACHE = cache_folder() / "native"
LIBRARY = "librtsai_native.so"
ARM = ["-DCMAKE_SYSTEM_NAME=Linux", "-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc"]
"""For 64-bit ARM, with Debian's gcc-aarch64-linux-gnu."""


def run(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stdout[-2000:] + done.stderr[-2000:])
    return done.stdout


def freeze(folder: Path = CACHE) -> Path:
    """Returns the folder that `rtsai freeze` wrote."""
    run(sys.executable, "-m", "rtsai", "freeze", "--c", "-o", folder / "frozen")
    return folder / "frozen"


def compile_library(frozen: Path, name: str, *flags: str) -> Path:
    """Returns the folder of that name beside `frozen`, which has the library."""
    sources, built = frozen.with_name("sources"), frozen.with_name(name)
    new = {f.relative_to(frozen / C_SOURCES) for f in (frozen / C_SOURCES).rglob("*.*")}
    for file in sources.rglob("*.*"):
        if file.relative_to(sources) not in new:
            file.unlink()
    for path in new:  # One that is the same keeps its date, and is not compiled again.
        copy, original = sources / path, frozen / C_SOURCES / path
        if not (copy.exists() and filecmp.cmp(original, copy, shallow=False)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(original, copy)
    run("cmake", "-S", sources, "-B", built, *flags)
    run("cmake", "--build", built)
    return built


class Library:
    """The C library in this process."""

    ASK = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)

    def __init__(self, folder: Path) -> None:
        self.c = c = ctypes.CDLL(str(folder / LIBRARY))
        handle, text = ctypes.c_void_p, ctypes.c_char_p
        c.rtsai_open.argtypes, c.rtsai_open.restype = [self.ASK, handle], handle
        c.rtsai_tell.argtypes, c.rtsai_tell.restype = [handle, text], text
        c.rtsai_fault.argtypes, c.rtsai_fault.restype = [handle], text
        c.rtsai_close.argtypes = [handle]

    def bridge(self, ask: Exchange) -> Callable[[Line], str]:
        """A new bridge, as its `tell`. That raises a `RuntimeError` after a fault."""
        kept = [ctypes.c_char_p()]

        def asked(_game: int, question: bytes) -> int | None:
            kept[0] = ctypes.c_char_p(_raw(ask(question.decode())))
            return ctypes.cast(kept[0], ctypes.c_void_p).value

        def tell(line: Line) -> str:
            if (reply := self.c.rtsai_tell(bridge, _raw(line))) is None:
                raise RuntimeError(self.c.rtsai_fault(bridge).decode())
            return str(reply.decode())

        callback = self.ASK(asked)
        bridge = self.c.rtsai_open(callback, None)
        finalize(tell, lambda _kept_alive: self.c.rtsai_close(bridge), callback)
        return tell


def _raw(line: Line | None) -> bytes | None:
    return line.encode() if isinstance(line, str) else line
