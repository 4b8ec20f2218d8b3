"""Lets pytest collect the files named `NAME.test.yaml`, with an item for each test in them.

pytest loads this for every project on the machine, and other tools name their files so too. It
therefore takes only what is plainly ours or is asked for, and imports nothing of ours until then.
"""

import re
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from rtsai.lab.plan_tests.fields import PlanTest

_NAME = re.compile(r"\.test\.(ya?ml|json)$", re.IGNORECASE)
_KEYS = (rb"players", rb"expect", rb"by|at|until|not.?before")
"""Every test of ours has each of these."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rtsai_host", "The game on which tests of plans are played.", default="sandbox")
    parser.addini("rtsai_tests", "Folders in which every NAME.test.yaml tests plans.", type="paths")


@pytest.hookimpl(hookwrapper=True)
def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> Generator[None, Any, None]:
    others = yield
    if not _NAME.search(file_path.name) or others.excinfo:
        return
    collectors = others.get_result()
    folders = parent.config.getini("rtsai_tests")
    listed = any(file_path.resolve().is_relative_to(folder.resolve()) for folder in folders)
    named = parent.session.isinitpath(file_path) and not collectors
    if listed or named or _is_ours(file_path):
        collectors.append(PlanTestFile.from_parent(parent, path=file_path))


def _is_ours(path: Path) -> bool:
    try:
        text = path.read_bytes().replace(b"\0", b"")  # Without its zeros, UTF-16 reads as ASCII.
    except OSError:
        return False
    if not all(re.search(rb"(?i)\b(%b)['\"]? *:" % key, text) for key in _KEYS):
        return False
    from rtsai.lab.plan_tests.files import may_hold_tests

    return may_hold_tests(path)


class PlanTestFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from rtsai.core.errors import RtsaiError
        from rtsai.lab.plan_tests.files import load_tests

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
