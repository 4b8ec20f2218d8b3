"""Lets pytest collect the files named `NAME.test.yaml`, with an item for each test in them.

pytest loads this for every project on the machine, so the lab is imported only when it is needed.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.lab.plan_tests.files import is_named_as_test, load_tests

if TYPE_CHECKING:
    from rtsai.lab.plan_tests.fields import PlanTest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rtsai_host", "The game on which tests of plans are played.", default="sandbox")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if is_named_as_test(file_path) and _is_ours(file_path):
        return PlanTestFile.from_parent(parent, path=file_path)
    return None


def _is_ours(path: Path) -> bool:
    """Other tools name their files so too. One that cannot be read is ours, and fails."""
    from rtsai.lab.documents.kinds import kind_of

    try:
        return kind_of(path) == "test"
    except RtsaiError:
        return True


class PlanTestFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            tests = load_tests(self.path)
        except RtsaiError as error:
            raise self.CollectError(str(error)) from None
        for test in tests:
            yield PlanTestItem.from_parent(self, name=test.title, test=test)


class PlanTestItem(pytest.Item):
    def __init__(self, *, test: "PlanTest", **given: Any) -> None:
        super().__init__(**given)
        self.test = test

    def runtest(self) -> None:
        from rtsai.lab.match.players import Sources
        from rtsai.lab.plan_tests.running import run_test

        verdict = run_test(self.test, Sources(self.config.getini("rtsai_host")))
        if verdict.failures:
            pytest.fail("\n".join(map(str, verdict.failures)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.origin.place.line - 1, self.name
