import os
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from rtsai.hosts.sandbox import read_rules

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip a test whose program or package is missing, except in CI, where that is a failure."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
        return found

    return check


@pytest.fixture(scope="session")
def arms():
    """Rules with fliers, ships, transports, abilities, an upgrade and two races."""
    return read_rules(Path(__file__).with_name("arms.yaml"))


@pytest.fixture(scope="session")
def shapes():
    """The game in shapes.yaml, in which each keyword changes a type, adds one, or sets a field."""
    whole = read_rules(Path(__file__).with_name("shapes.yaml"))

    def changed(buildings=(), units=(), **changes):
        rules = deepcopy(whole)
        rules["buildings"] += buildings
        rules["units"] += units
        for kind in rules["buildings"] + rules["units"] + rules["items"]:
            kind.update(changes.pop(kind["id"], {}))
        return rules | changes

    return changed
