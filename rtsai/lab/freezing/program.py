"""The bridge as a program, in a folder that PyInstaller makes."""

import ast
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib.metadata import packages_distributions
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen

from rtsai.core.errors import RtsaiError
from rtsai.lab.freezing import CONTENTS, LICENCES, NAME, PROGRAM, hook_folders, trial
from rtsai.lab.freezing.licences import licences
from rtsai.lab.freezing.tools import run

LEFT_OUT = (
    *("pytest", "setuptools", "typer", "rich", "tkinter", "readline"),
    *("_ssl", "_hashlib", "_bz2", "_lzma", "_ctypes", "_uuid"),
)
"""What is imported only on paths that the bridge never takes. `hashlib` has SHA-256 built in."""


def build_program(flags: Mapping[str, object], scratch: Path, built: Path) -> None:
    """Put the program and its files in `built`. The `flags` that have a value go to PyInstaller."""
    script = scratch / "bridge.py"
    script.write_text("from rtsai.lab.serving import main\n\nmain()\n", "utf-8")
    run(
        *(sys.executable, "-m", "PyInstaller", script.name),
        *("--name", NAME, "--contents-directory", CONTENTS, "--noupx"),
        *("--additional-hooks-dir", *hook_folders()),
        *(f"--exclude-module={module}" for module in LEFT_OUT),
        *(f"{flag}={value}" for flag, value in flags.items() if value),
        *["--strip"] * (sys.platform == "linux" and bool(shutil.which("strip"))),
        name="PyInstaller",
        cwd=scratch,
    )
    for name in (CONTENTS, PROGRAM):
        (scratch / "dist" / NAME / name).rename(built / name)
    for record in list((built / CONTENTS).rglob("direct_url.json")):  # It has the builder's path.
        record.unlink()
    notices = licences(_packages(scratch), _system_libraries(built / CONTENTS))
    (built / CONTENTS / LICENCES).write_text(notices, "utf-8")
    try_program(built / PROGRAM)


def try_program(program: Path) -> None:
    def tell(line: str) -> str:
        assert bridge.stdin and bridge.stdout
        with suppress(OSError):  # It has ended, and what it wrote says why.
            bridge.stdin.write(line.encode() + b"\n")
        if not (reply := bridge.stdout.readline()).startswith(b"{"):
            reply += bridge.communicate()[0]
        return reply.decode(errors="replace")

    try:
        bridge = Popen([program], bufsize=0, stdin=PIPE, stdout=PIPE, stderr=STDOUT)
    except OSError as error:
        raise RtsaiError(f"what was built does not start here: {error.strerror}") from error
    with bridge:
        trial.try_out(tell)


def _packages(scratch: Path) -> list[str]:
    """The installed packages of which PyInstaller has taken a module, and PyInstaller itself."""
    _, modules = ast.literal_eval((scratch / "build" / NAME / "PYZ-00.toc").read_text("utf-8"))
    owners = packages_distributions()
    taken = {owner for name, *_ in modules for owner in owners.get(name.partition(".")[0], ())}
    return sorted(taken | {"rtsai", "pyinstaller"}, key=str.casefold)


def _system_libraries(contents: Path) -> Iterator[tuple[str, str]]:
    """On Windows, Python's own licence has those of the libraries that come with it."""
    for file in sorted([*contents.glob("lib*.so*"), *contents.glob("lib*.dylib")]):
        if not file.name.startswith("libpython"):
            yield file.name, _debians_notice(file.name) or "Add this system library's licence.\n"


def _debians_notice(library: str) -> str | None:
    with suppress(OSError, RtsaiError):
        package = run("dpkg", "--search", f"*/{library}").partition(":")[0]
        return Path("/usr/share/doc", package, "copyright").read_text("utf-8")
    return None
