"""The plugin runs our tests, and leaves the test runs of other projects alone."""

import subprocess
import sys
from pathlib import Path

import pytest

OURS = """\
players: [easy, bot:idle]
tests:
  - {name: home, expect: [{at: 0, units: hq}]}
  - {name: forge, expect: [{at: 0, units: forge}]}
"""
OTHERS = {
    "tsconfig.test.json": '{\n  // For Jest.\n  "extends": "./tsconfig.json"\n}',
    "alerts.test.yml": "rule_files: [alerts.yml]\ntests:\n  - interval: 1m\n",
    "values.test.yaml": "image: {{ .Values.image }}:{{- end }}\n\tplayers: 4",
    "empty.test.yaml": "",
}
LOBBY = "players: [ann, bo]\nsteps:\n  - {at: 3, expect: joined}\n"
ANOTHER_PLUGIN = """
import pytest

class Check(pytest.Item):
    def runtest(self): ...

class Checks(pytest.File):
    def collect(self):
        yield Check.from_parent(self, name="check")

def pytest_collect_file(file_path, parent):
    return Checks.from_parent(parent, path=file_path)
"""
IMPORTS = """
import sys

def test_nothing_is_imported():
    assert not {"rtsai.core", "py_trees", "cattrs", "ruamel.yaml"} & set(sys.modules)
    assert "rtsai.lab.plan_tests.pytest_plugin" in sys.modules
"""


@pytest.fixture
def run(folder):
    def run(files, *words, encoding="utf-8"):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text, encoding=encoding)
        command = [sys.executable, "-m", "pytest", "-q", *words]
        return subprocess.run(command, capture_output=True, text=True).stdout

    return run


def test_another_projects_files_are_left_alone_and_nothing_is_imported(run):
    assert "\n1 passed in" in run(OTHERS | {"test_theirs.py": IMPORTS})


def test_ours_are_told_from_a_file_that_only_has_the_same_words(run):
    told = run({"a.TEST.yaml": OURS, "lobby.test.yaml": LOBBY}, encoding="utf-16")
    assert "\n1 failed, 1 passed in" in told
    assert "p1 has at least 1 forge" in told


def test_a_damaged_file_is_an_error_if_it_is_plainly_ours_or_asked_for(run):
    misspelt = OURS.replace("players", "palyers")
    files = {"tabs.test.yaml": OURS.replace("  -", "\t-"), "pytest.ini": "[pytest]\nrtsai_tests=ai"}
    files |= dict.fromkeys(["ai/listed.test.yaml", "b/named.test.yaml"], misspelt)
    told = run(files)
    assert "indented with a tab" in told
    assert "listed.test.yaml:1:1: palyers" in told
    assert "named.test.yaml" not in told
    assert "named.test.yaml:1:1: palyers" in run({}, "b/named.test.yaml")


def test_a_named_file_that_another_plugin_collects_is_left_to_it(run):
    assert "\n1 passed in" in run(OTHERS | {"conftest.py": ANOTHER_PLUGIN}, "alerts.test.yml")
