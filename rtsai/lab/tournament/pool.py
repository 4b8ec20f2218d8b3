"""Worker processes, and telling when one has died or hangs.

The pools that are built on `multiprocessing` cannot start within a Dask worker, which is a daemon.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from threading import Lock, Timer
from typing import Protocol

from rtsai.core.errors import HostError, RtsaiError
from rtsai.core.events import log
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import plain
from rtsai.lab.tournament.worker import Job, Outcome

PATIENCE_SECONDS = 300.0
"""How long a game may go without a frame. An engine may take minutes to start."""
LAST_WORDS_BYTES = 300
WAKE_SECONDS = 0.5
"""A wait with no time limit can sleep through Ctrl-C."""


class GameFailed(RtsaiError):
    """A game that gave no outcome. `number` is its place among the jobs."""

    def __init__(self, number: int, cause: BaseException) -> None:
        super().__init__(str(cause))
        self.number = number


class Runner(Protocol):
    def __call__(self, jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome]]:
        """Play the games, and give each one's number and outcome as it ends."""


class WorkerPool:
    """Processes that play a game at a time, as many as there are threads asking for one."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._lock = Lock()
        self._hired: list[_Worker] = []
        self._idle: list[_Worker] = []
        self._closed = False
        self._warned: set[str] = set()

    def play(self, job: Job) -> Outcome:
        with self._lock:
            if self._closed:
                raise HostError("the run has been stopped")
            if not self._idle:
                self._hired.append(_Worker(self._patience))
                self._idle.append(self._hired[-1])
            worker = self._idle.pop()
        outcome = worker.play(job, self._warn_once)
        with self._lock:
            self._idle.append(worker)
        return outcome

    def _warn_once(self, warning: str) -> None:
        with self._lock:
            if warning not in self._warned:
                self._warned.add(warning)
                log.warning("%s", warning)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._hired:
            worker.end()


@contextmanager
def local_runner(processes: int | None, patience: float = PATIENCE_SECONDS) -> Iterator[Runner]:
    """Play on this machine, by default in a process for each core."""
    pool = WorkerPool(patience)
    threads = ThreadPoolExecutor(processes or os.cpu_count())

    def run(jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome]]:
        futures = {threads.submit(pool.play, job): number for number, job in enumerate(jobs)}
        while futures:
            done, _ = wait(futures, WAKE_SECONDS, FIRST_COMPLETED)
            for future in sorted(done, key=futures.__getitem__):
                number = futures.pop(future)
                try:
                    yield number, future.result()
                except RtsaiError as error:
                    raise GameFailed(number, error) from error

    try:
        yield run
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.close()


class _Worker:
    """A new interpreter, never a fork, which a JVM would not survive."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._hung = False
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `end`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "rtsai.lab.tournament.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._output,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            encoding="ascii",
        )
        assert self._process.stdin and self._process.stdout
        self._jobs, self._answers = self._process.stdin, self._process.stdout

    def play(self, job: Job, warn: Callable[[str], None]) -> Outcome:
        with self._in_time(), suppress(OSError):  # A dead worker shows when we read from it.
            print(json.dumps(plain(job)), file=self._jobs, flush=True)
        while True:
            with self._in_time():
                line = self._answers.readline()
            if not line.endswith("\n"):
                raise self._death()
            answer = json.loads(line)
            if "warning" in answer:
                warn(answer["warning"])
            if "error" in answer:
                raise HostError(answer["error"])
            if "outcome" in answer:
                return read(Outcome, locate(answer["outcome"]))

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        for stream in (self._jobs, self._answers, self._output):
            with suppress(OSError):
                stream.close()

    @contextmanager
    def _in_time(self) -> Iterator[None]:
        alarm = Timer(self._patience, self._give_up)
        alarm.start()
        try:
            yield
        finally:
            alarm.cancel()

    def _give_up(self) -> None:
        self._hung = True
        self._process.kill()

    def _death(self) -> HostError:
        if self._hung:
            return HostError(f"the game stopped answering: no frame in {self._patience:g} s")
        status = self._process.wait()
        self._output.seek(max(0, self._output.seek(0, os.SEEK_END) - LAST_WORDS_BYTES))
        last_words = self._output.read().decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"signal {-status}" if status < 0 else f"exit status {status}"
        return HostError(f"a worker process died ({cause}){last_words and ': ' + last_words}")
