import gc
import os
import shutil
from copy import deepcopy
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from rtsai.hosts.sandbox import read_rules
from rtsai.lab.tournament.worker import YOUNG_OBJECTS
from tools import native_build

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Or the garbage collector goes over all the tests and modules again and again."""
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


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


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """A folder with what is slow to build. The first of the test processes to need it builds it."""
    import fcntl

    base = tmp_path_factory.getbasetemp()
    shared = base if worker_id == "master" else base.parent

    def built(name, build):
        with (shared / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (shared / f"{name}.done").exists():
                build(shared)
                (shared / f"{name}.done").touch()
        return shared / name

    return built


@pytest.fixture(scope="session")
def frozen_module(once, require):
    """The folder that `rtsai freeze --c` writes."""
    require(find_spec("componentize_py"), "the extra 'wasm'")
    require(shutil.which("wasm-merge") and shutil.which("wasm2c"), "binaryen and wabt")
    return once("frozen", native_build.freeze)


@pytest.fixture(scope="session")
def native_library(once, frozen_module, require):
    """The folder of the C library. It is slow, since optimising it takes many minutes."""
    require(shutil.which("cmake"), "CMake")
    flag = "-DRTSAI_OPTIMISATION=0"
    return once("library", lambda _: native_build.compile_library(frozen_module, "library", flag))
