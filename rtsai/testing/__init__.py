"""The conformance suite, which an engine's author runs with pytest on their own host."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any, ClassVar

from rtsai.hosts.engines import call_factory
from rtsai.hosts.game import Game, Seat, Setup
from rtsai.testing.verdicts import PATIENCE_SECONDS, PROMISES, Verdicts, examine

__all__ = ["HostConformance"]


class HostConformance:
    """Subclass it under a name that begins with `Test`, and pytest runs a test for each promise.

    The suite plays both seats of a match by hand. What a game lacks is skipped, with the reason.
    """

    start: ClassVar[Callable[..., Game]]
    """Starts a game. It is called as `--host` calls a factory."""
    map: ClassVar[str | None] = None
    fog: ClassVar[bool | None] = None
    rules: ClassVar[Mapping[str, Any] | None] = None
    seed: ClassVar[int] = 0
    patience: ClassVar[float] = PATIENCE_SECONDS
    """The match seconds that any one thing may take, such as a walk across the map."""

    def pytest_generate_tests(self, metafunc: Any) -> None:
        if "promise" in metafunc.fixturenames:
            metafunc.parametrize("promise", PROMISES)

    def test_promise(self, promise: str) -> None:
        import pytest  # The bridge runs the same promises where pytest is not installed.

        verdict = self.verdicts()[promise]
        if verdict.outcome == "broken":
            pytest.fail(str(verdict), pytrace=False)
        if verdict.outcome == "untried":
            pytest.skip(verdict.cause)

    @classmethod
    @cache
    def verdicts(cls) -> Verdicts:
        """The verdict on each promise, from one examination for all of the class's tests."""
        seats = (Seat("p1", 1), Seat("p2", 2))
        setup = Setup(seats, cls.seed, cls.map, cls.fog, cls.rules)
        return examine(partial(call_factory, cls.start), setup, cls.patience)
