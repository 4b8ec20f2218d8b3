"""Telling a host's code what a brain has done."""

import logging
from collections.abc import Callable, Iterable
from copy import deepcopy
from typing import Any

from rtsai.core.errors import RtsaiError, unknown

Payload = dict[str, Any]
Listener = Callable[[Payload], object]

log = logging.getLogger("rtsai")


class Listeners:
    """Listeners for a fixed set of events. If one raises, the others still run."""

    def __init__(self, names: Iterable[str]) -> None:
        self._listeners: dict[str, list[Listener]] = {name: [] for name in names}
        self._logged: set[tuple[str, int, type]] = set()
        """A listener that fails on every frame is logged once for each kind of exception."""

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's payload, until the returned function is called."""
        if event not in self._listeners:
            raise RtsaiError(unknown("event", event, self._listeners))
        if not callable(listener):
            raise RtsaiError(f"a listener for {event} must be a function, not {listener!r}")
        listeners = self._listeners[event]
        listeners.append(listener)
        return lambda: listeners.remove(listener) if listener in listeners else None

    def emit(self, event: str, payload: Payload) -> None:
        for listener in tuple(self._listeners[event]):
            try:
                listener(deepcopy(payload))
            except Exception as error:
                if (failure := (event, id(listener), type(error))) not in self._logged:
                    self._logged.add(failure)
                    log.exception("a listener for %s raised", event)
