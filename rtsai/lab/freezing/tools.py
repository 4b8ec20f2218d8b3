"""The other programs that a build runs."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from rtsai.core.errors import RtsaiError

VERSIONS = {"binaryen": "121", "wabt": "1.0.39"}
"""We edit what these write, so another version may not do."""
PROGRAMS = {"binaryen": ("wasm-as", "wasm-merge", "wasm-opt"), "wabt": ("wasm2c",)}
LAST_LINES = 10


def require_tools(*packages: str) -> None:
    """Name each package whose programs are not on the PATH in the right version."""
    faults = {package: fault for package in packages if (fault := _fault_of(package))}
    if faults:
        pinned = " ".join(f"{package}={VERSIONS[package]}" for package in faults)
        advice = f"install from the project's releases, or: conda install -c conda-forge {pinned}"
        raise RtsaiError("\n".join([*faults.values(), advice]))


def _fault_of(package: str) -> str | None:
    needs = f"this build needs {package} {VERSIONS[package]}"
    for program in PROGRAMS[package]:
        if not shutil.which(program):
            return f"{needs}, and its program {program} is not on the PATH"
        said = run(program, "--version").strip()
        if VERSIONS[package] not in re.findall(r"\d[\d.]*", said):
            return f"{needs}, and the {program} on the PATH says: {said}"
    return None


def run(
    *command: str | Path,
    name: str = "",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> str:
    """What a program prints, or an `RtsaiError` with its last words."""
    done = subprocess.run(
        [shutil.which(command[0]) or command[0], *command[1:]],
        cwd=cwd,
        env=env,
        input="",
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        last = done.stderr.splitlines()[-LAST_LINES:]
        raise RtsaiError("\n".join([f"{name or command[0]} failed:", *last]))
    return done.stdout
