"""The Java machine: started once in a process, kept off standard output, and watched for hangs."""

import os
import sys
import threading
import time
from functools import cache
from types import TracebackType
from typing import Any, NoReturn

from rtsai.core.errors import HostError
from rtsai.hosts.microrts.install import JAR, engine_folder, own_bot_paths

PATIENCE_SECONDS = 30.0
"""How long one cycle may take. The competition gives a bot a tenth of a second."""
GRACE_SECONDS = 5.0
"""How long a hung call gets to handle an interrupt before the process ends."""

# Tournaments run a process for each core, so the collector keeps to one thread.
# `java.util` is opened so that its shuffle can be seeded.
_OPTIONS = (
    "-XX:+UseSerialGC",
    "-Djava.awt.headless=true",
    "--add-opens=java.base/java.util=ALL-UNNAMED",
)


@cache
def java_class(name: str) -> Any:
    try:
        return _jpype().JClass(name)
    except TypeError:
        raise HostError(f"the microRTS in {engine_folder()} has no class {name}") from None


@cache
def _jpype() -> Any:
    try:
        import jpype
    except ImportError:
        raise HostError('microRTS needs JPype: pip install "rtsai[microrts]"') from None
    folder = engine_folder()
    # Some bots carry their own copies of the engine's classes, so the engine comes first.
    jars = [folder / JAR, *own_bot_paths(), *sorted(folder.glob("lib/**/*.jar"))]
    try:
        jpype.startJVM(*_OPTIONS, classpath=list(map(str, jars)), interrupt=False)
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError) as error:
        cause = " ".join(str(error).split())
        raise HostError(f"microRTS needs Java 17; install it or set JAVA_HOME ({cause})") from None
    nowhere = jpype.java.io.PrintStream(jpype.java.io.OutputStream.nullOutputStream())
    jpype.java.lang.System.setOut(nowhere)
    jpype.java.lang.System.setErr(nowhere)
    return jpype


class Watchdog:
    """A `with` block in which Java's exceptions and hangs become a `HostError`."""

    def __init__(self) -> None:
        self._throwable = java_class("java.lang.Throwable")
        self._thread = java_class("java.lang.Thread").currentThread()
        self._since: float | None = None
        self._hung = False
        threading.Thread(target=self._watch, daemon=True).start()
        hook = _jpype().JProxy("java.lang.Runnable", dict={"run": self._java_exits})
        runtime = java_class("java.lang.Runtime").getRuntime()
        runtime.addShutdownHook(java_class("java.lang.Thread")(hook))

    def __enter__(self) -> None:
        self._since = time.monotonic()

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._since = None
        if self._hung:
            self._hung = False
            self._thread.interrupted()  # Clears the flag.
            raise HostError(self._silence()) from None
        if isinstance(error, self._throwable):
            raise HostError(f"microRTS failed: {' '.join(str(error).split())}") from None

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            since = self._since
            late = time.monotonic() - since - PATIENCE_SECONDS if since else 0.0
            if late > GRACE_SECONDS:
                _abandon(self._silence())
            if late > 0 and not self._hung:
                # This ends a wait but not a loop. `Thread.stop` would, and crashes JPype.
                self._hung = True
                self._thread.interrupt()
                java_class("java.lang.Thread").detach()

    def _silence(self) -> str:
        return f"microRTS stopped answering: one cycle took over {PATIENCE_SECONDS:g} s"

    def _java_exits(self) -> None:
        if self._since:
            _abandon("microRTS shut Java down in the middle of a match")


@cache
def watchdog(_thread: int) -> Watchdog:
    """The watchdog of the calling thread, given its `threading.get_ident()`."""
    return Watchdog()


def _abandon(cause: str) -> NoReturn:
    """The caller is stuck inside Java, so no exception can reach it."""
    print(cause, file=sys.stderr, flush=True)
    os._exit(1)
