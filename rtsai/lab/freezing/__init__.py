"""The bridge in the forms that need no Python. PyInstaller finds its hooks for rtsai here too."""

import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from rtsai.core.errors import RtsaiError

NAME = "rtsai-bridge"
PROGRAM = NAME + ".exe" * (os.name == "nt")
CONTENTS = f"{NAME}-files"
"""The folder beside the program, with all that it needs."""
MODULE, LOADER, LICENCES, C_SOURCES = "rtsai.wasm", "rtsai.js", "rtsai-licences.txt", "rtsai-c"
LICENCES_HEADING = "The licences of the software in this build of rtsai"


def hook_folders() -> list[str]:
    """What PyInstaller asks of each installed package, through its entry point."""
    return [str(Path(__file__).parent)]


def build_into(folder: Path, *steps: Callable[[Path, Path], None]) -> None:
    """Put what the steps build in a folder, and leave all else there.

    Each step is given a folder to work in, and the one for its results.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # On the same disk, so that an earlier build is replaced only by one that is whole.
        with TemporaryDirectory(prefix=".freezing-", dir=folder) as name:
            scratch = Path(name).resolve()
            (built := scratch / "built").mkdir()
            for step in steps:
                step(scratch, built)
            for new in sorted(built.iterdir()):
                if os.path.lexists(folder / new.name):
                    (folder / new.name).rename(scratch / f"earlier-{new.name}")
                new.rename(folder / new.name)
    except OSError as error:
        raise RtsaiError(f"{folder}: cannot write it: {error.strerror}") from error
