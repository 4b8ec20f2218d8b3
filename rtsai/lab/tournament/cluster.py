"""Playing games on the workers of a Dask scheduler, each of which has rtsai installed."""

import json
import logging
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any
from uuid import uuid4

from rtsai.core.errors import HostError, RtsaiError
from rtsai.core.located import locate
from rtsai.core.reader import read
from rtsai.core.settings import plain
from rtsai.hosts.checked import raised
from rtsai.lab.extras import require_extra
from rtsai.lab.tournament.code import OURS, Code
from rtsai.lab.tournament.pool import PATIENCE_SECONDS, GameFailed, Runner, WorkerPool
from rtsai.lab.tournament.worker import Job, Outcome

CONNECT_SECONDS = 10.0
ROLL_CALL_SECONDS = 2.0

_pools: dict[str, WorkerPool] = {}
"""On a Dask worker, each run's processes. They outlast a task, as an engine is slow to start."""


@contextmanager
def cluster_runner(address: str, patience: float = PATIENCE_SECONDS) -> Iterator[Runner]:
    """Dask plays a lost worker's games again elsewhere. With no worker left, we give up in time."""
    require_extra("cluster", "distributed", "--scheduler")
    from distributed import Client
    from distributed.comm.addressing import get_address_host_port

    # Dask logs each broken connection with a traceback. We say what it means for the run.
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        get_address_host_port(address, strict=False)
    except (ValueError, NotImplementedError) as error:
        raise RtsaiError(f"--scheduler must be like tcp://HOST:PORT, not {address!r}") from error
    try:
        client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except Exception as error:
        raise HostError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    name, code_of = uuid4().hex, cache(Code)
    executor = client.get_executor(pure=False)

    def staffed() -> bool:
        try:
            return bool(client.nthreads(callback_timeout=CONNECT_SECONDS))
        except Exception as error:
            raise HostError(f"lost the Dask scheduler at {address}") from error

    def run(jobs: Sequence[Job]) -> Iterator[tuple[int, Outcome]]:
        waiting = {
            executor.submit(_play, name, patience, json.dumps(plain(job))): number
            for number, job in enumerate(jobs)
        }
        last_staffed = time.monotonic()
        while waiting:
            done, _ = wait(waiting, ROLL_CALL_SECONDS, FIRST_COMPLETED)
            if done or staffed():
                last_staffed = time.monotonic()
            elif time.monotonic() - last_staffed > patience:
                raise HostError(f"the Dask scheduler has had no worker for {patience:g} s")
            for future in done:
                number = waiting.pop(future)
                try:
                    outcome = future.result()
                except RtsaiError as error:
                    raise GameFailed(number, error) from error
                except Exception as error:
                    staffed()
                    raise GameFailed(number, HostError(f"Dask {raised(error)}")) from error
                marks = getattr(outcome, "code", {OURS: "a release that gives no marks"})
                if other := ", ".join(code_of(jobs[number].fixture.host).differences(marks)):
                    raise HostError(f"a Dask worker has other code than this machine: {other}")
                yield number, outcome

    try:
        yield run
    finally:
        with suppress(Exception):  # The scheduler may be gone, which has been reported by now.
            executor.shutdown(wait=False)
            client.run(_close_pool, name, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        with suppress(OSError):
            client.close(timeout=CONNECT_SECONDS)


def _play(run: str, patience: float, job: str) -> Outcome:
    """Keep this name: a worker with another release shuts down if it cannot find the function."""
    return _pools.setdefault(run, WorkerPool(patience)).play(read(Job, locate(json.loads(job))))


def _close_pool(run: str) -> None:
    if pool := _pools.pop(run, None):
        pool.close()
