"""The bridge as a folder that needs no Python. PyInstaller finds its hooks for rtsai here too."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from rtsai.core.errors import RtsaiError
from rtsai.lab.extras import require_extra

NAME = "rtsai-bridge"
PROGRAM = NAME + ".exe" * (os.name == "nt")
CONTENTS = f"{NAME}-files"
"""The folder beside the program, with all that it needs."""
LEFT_OUT = ("pytest", "setuptools", "typer", "rich", "tkinter", "readline", "_ssl", "_hashlib")
"""What is imported only on paths that the bridge never takes. `hashlib` has SHA-256 built in."""
LAST_LINES = 10


def hook_folders() -> list[str]:
    """What PyInstaller asks of each installed package, through its entry point."""
    return [str(Path(__file__).parent)]


def freeze(folder: Path) -> Path:
    """Put the program and its files in a folder, and leave all else there. Returns the program."""
    require_extra("freeze", "PyInstaller", "rtsai freeze")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # On the same disk, so that an earlier build is replaced only by one that is whole.
        with TemporaryDirectory(prefix=".freezing-", dir=folder) as scratch:
            built = _build(Path(scratch).resolve())
            if os.path.lexists(folder / CONTENTS):
                (folder / CONTENTS).rename(Path(scratch, "earlier"))
            for name in (CONTENTS, PROGRAM):
                (built / name).replace(folder / name)
    except OSError as error:
        raise RtsaiError(f"{folder}: cannot write it: {error.strerror}") from error
    return folder / PROGRAM


def _build(scratch: Path) -> Path:
    script = scratch / "bridge.py"
    script.write_text("from rtsai.lab.serving import main\n\nmain()\n", "utf-8")
    flags = [
        *("--name", NAME, "--contents-directory", CONTENTS, "--noupx"),
        *("--additional-hooks-dir", *hook_folders()),
        *("--recursive-copy-metadata", "rtsai"),  # For the licences.
        *(f"--exclude-module={module}" for module in LEFT_OUT),
        *["--strip"] * (sys.platform == "linux" and bool(shutil.which("strip"))),
    ]
    run = subprocess.run(
        [sys.executable, "-m", "PyInstaller", *flags, script.name],
        cwd=scratch,
        input="",
        capture_output=True,
        text=True,
        errors="replace",
    )
    if run.returncode:
        raise RtsaiError("\n".join(["PyInstaller failed:", *run.stderr.splitlines()[-LAST_LINES:]]))
    return scratch / "dist" / NAME
