import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

GAME = Path(__file__).parents[2] / "docs/examples/rust_game"
DEBIAN_CRATES = Path("/usr/share/cargo/registry")


@pytest.fixture(scope="module")
def folder(tmp_path_factory, require):
    require(shutil.which("cargo"), "cargo")
    folder = tmp_path_factory.mktemp("rust") / "game"
    return shutil.copytree(GAME, folder, ignore=shutil.ignore_patterns("target", "Cargo.lock"))


def cargo_run(folder, *arguments, library=None):
    offline = []
    if any(DEBIAN_CRATES.glob("serde_json-*")):
        offline += ["--config", "source.crates-io.replace-with='debian'"]
        offline += ["--config", f"source.debian.directory='{DEBIAN_CRATES}'"]
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    linking = {"LIBRARY_PATH": str(library), "LD_LIBRARY_PATH": str(library)} if library else {}
    return subprocess.run(
        [
            "cargo",
            *offline,
            "run",
            "--quiet",
            *["--features=library"] * bool(library),
            "--",
            *arguments,
        ],
        cwd=folder,
        env=os.environ | {"PATH": path} | linking,
        capture_output=True,
        text=True,
        timeout=300,
    )


@pytest.mark.parametrize("linked", [False, True], ids=["process", "library"])
def test_the_game_is_played_to_a_win(folder, request, linked):
    run = cargo_run(folder, library=linked and request.getfixturevalue("native_library"))
    assert (run.returncode, run.stderr) == (0, "")
    *events, result = run.stdout.splitlines()
    assert result.startswith("west wins")
    assert {"rts.ai.wave", "rts.ai.defend"} <= {json.loads(line)["event"] for line in events}


def test_the_game_keeps_the_promises_through_the_bridge(folder):
    run = cargo_run(folder, "--conformance")
    assert run.returncode == 0, run.stderr
    untried = [line.split()[1] for line in run.stderr.splitlines() if not line.startswith("kept")]
    lacking = "paths water places research repair allies abilities transports upgrades"
    lacking += " income cancel garrisons stealth points saves"
    assert untried == lacking.split()


def test_a_game_that_forgets_to_charge_is_found_out_through_the_bridge(folder):
    world = folder / "src/world.rs"
    sound = world.read_text()
    world.write_text(sound.replace("self.crystal[side] -= kind.price;", ""))
    try:
        run = cargo_run(folder, "--conformance")
    finally:
        world.write_text(sound)
    assert run.returncode == 1
    assert "breaks these promises: train, place" in run.stderr
