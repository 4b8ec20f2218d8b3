"""Refusing, before any work, an output that cannot be written or would replace a file in use.

Every command that writes where the user says calls `check_outputs` once it has read its inputs.
"""

import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from inspect import getattr_static
from pathlib import Path

from attrs import frozen

import rtsai
from rtsai.core.errors import RtsaiError
from rtsai.core.files import shipped

NAMES_IGNORE_CASE = sys.platform in ("win32", "darwin")


@frozen
class Folder:
    """An output that is a folder, made if need be, with the files that are written in it."""

    path: Path
    names: Sequence[str]


def check_outputs(outputs: Mapping[str, Path | Folder | None], inputs: Iterable[Path]) -> None:
    """`outputs` are by their flags. The shipped documents and all loaded code are inputs too."""
    written = [(flag, path) for flag, out in outputs.items() if out for path in _writable(out)]
    if not written:
        return
    uses = {_identity(path): f"{path}, which is part of the program" for path in _program_files()}
    for path in filter(os.path.exists, inputs):
        uses[_identity(path)] = f"{path}, which this command reads"
    for flag, path in written:
        if use := uses.get(identity := _identity(path)):
            raise RtsaiError(f"{flag} would overwrite {use}; give {flag} another name")
        uses[identity] = f"{path}, which {flag} writes"


def same_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to one file, which need not exist yet."""
    return _identity(one) == _identity(other)


def _identity(path: Path) -> Hashable:
    """A file's number on its disk, which all its links share, or else its folder's and its name."""
    real = Path(os.path.realpath(path))
    try:
        status = real.stat()
    except OSError:
        name = real.name.casefold() if NAMES_IGNORE_CASE else real.name
        return (_identity(real.parent), name) if real.name else real
    # Some network drives number every file 0.
    return (status.st_dev, status.st_ino) if status.st_ino else real


def _writable(output: Path | Folder) -> list[Path]:
    """The paths that an output takes, unless it is plain that it cannot be written."""
    path = output.path if isinstance(output, Folder) else output
    real = Path(os.path.realpath(path))
    try:
        if real.is_symlink():
            cause = "its links lead in a circle"
        elif isinstance(output, Folder):
            if real.is_dir() or not real.exists():
                return [path, *(path / name for name in output.names)]
            cause = "it is a file, not a folder"
        elif real.is_dir():
            cause = "it is a folder"
        elif missing := [folder for folder in (path.parent, real.parent) if not folder.is_dir()]:
            cause = f"there is no folder {missing[0]}"
        else:
            return [path]
    except OSError as error:
        cause = str(error.strerror)
    raise RtsaiError(f"{path}: cannot write it: {cause}")


def _program_files() -> Iterator[Path]:
    for folder in (Path(rtsai.__file__).parent, shipped()):
        yield from (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    for module in list(sys.modules.values()):
        if isinstance(file := getattr_static(module, "__file__", None), str):
            yield Path(file)
