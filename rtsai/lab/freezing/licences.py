"""One file with the licences of all that a build holds."""

import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from rtsai.core.errors import RtsaiError
from rtsai.lab.freezing import LICENCES_HEADING

_LICENCE = re.compile(r"([^/]*-info/)?(LICEN[CS]E|COPYING|NOTICE)", re.IGNORECASE)


def licences(packages: Iterable[str], others: Iterable[tuple[str, str]]) -> str:
    """Python's, those of these installed packages, and `others`, each a title and a text."""
    parts = [("Python", _pythons()), *(part for name in packages for part in _of(name)), *others]
    return "\n\n".join([LICENCES_HEADING, *(f"=== {title} ===\n\n{text}" for title, text in parts)])


def _pythons() -> str:
    on_windows = (Path(sys.base_prefix, name) for name in ("LICENSE_PYTHON.txt", "LICENSE.txt"))
    for file in (Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), *on_windows):
        if file.is_file():
            return file.read_text("utf-8")
    raise RtsaiError(f"this Python has no LICENSE.txt to ship with the build: {sys.base_prefix}")


def _of(name: str) -> Iterator[tuple[str, str]]:
    package = distribution(name)
    own = [file for file in package.files or () if _LICENCE.match(file.as_posix())]
    if not own:
        raise RtsaiError(f"{name} was installed without its licence; install it again with pip")
    for file in own:
        yield f"{package.name} {package.version}", file.read_text("utf-8")
