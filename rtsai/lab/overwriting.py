"""Refusing, before any work, an output that cannot be written or would lose a user's file.

Every command that writes where the user says calls `check_outputs` once it has read its inputs.
"""

import os
import sys
from collections.abc import Hashable, Iterable, Iterator, Sequence
from inspect import getattr_static
from pathlib import Path

from attrs import frozen

import rtsai
from rtsai.core.errors import RtsaiError
from rtsai.core.files import shipped
from rtsai.lab.outputs import Kind

FORCE_HELP = "Replace a file even if this kind of command did not write it."
NAMES_IGNORE_CASE = sys.platform in ("win32", "darwin")


@frozen
class Output:
    flag: str
    path: Path | None
    kind: Kind | None = None
    """What it may replace without `--force`."""
    names: Sequence[str] | None = None
    """If it is a folder, which is made if need be, the files that are written in it."""
    appends: bool = False
    """Whether it is read and added to, so that it replaces nothing."""


def check_outputs(outputs: Iterable[Output], inputs: Iterable[Path], force: bool) -> None:
    """The shipped documents and all loaded code are inputs too. Not even `force` replaces those."""
    written = [(output, path) for output in outputs for path in _writable(output)]
    if not written:
        return
    uses = {_identity(path): f"{path}, which is part of the program" for path in _program_files()}
    for path in filter(os.path.exists, inputs):
        uses[_identity(path)] = f"{path}, which this command reads"
    for output, path in written:
        flag = output.flag
        if use := uses.get(identity := _identity(path)):
            raise RtsaiError(f"{flag} would overwrite {use}; give {flag} another name")
        uses[identity] = f"{path}, which {flag} writes"
    for output, path in written:
        is_folder = output.names is not None and path == output.path
        if not (force or output.appends or is_folder or _is_replaceable(path, output.kind)):
            what = f", which is not {output.kind.name} that rtsai wrote" if output.kind else ""
            advice = f"give {output.flag} another name, or add --force"
            raise RtsaiError(f"{output.flag} would overwrite {path}{what}; {advice}")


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


def _is_replaceable(path: Path, kind: Kind | None) -> bool:
    try:
        if not path.exists() or (path.is_file() and not path.stat().st_size):
            return True
        return kind is not None and kind.describes(path)
    except OSError:
        return False


def _writable(output: Output) -> list[Path]:
    """The paths that an output takes, unless it is plain that it cannot be written."""
    if (path := output.path) is None:
        return []
    real = Path(os.path.realpath(path))
    try:
        if real.is_symlink():
            cause = "its links lead in a circle"
        elif output.names is not None:
            if real.is_dir() or not real.exists():
                return [path, *(path / name for name in output.names)]
            cause = "it is a file, not a folder"
        elif path.exists() and not path.is_file():
            cause = "it is a folder" if path.is_dir() else "it is a device or a pipe, not a file"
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
