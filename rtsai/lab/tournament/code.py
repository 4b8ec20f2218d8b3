"""Which code played a game, so that its outcome is never taken for that of other code.

A worker notes what the user's game really loads. Each part gets a name that means the same on
another machine: `./` and a path for a file in the host's folder, and else a module's name.
"""

import hashlib
import os
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.metadata import distribution, packages_distributions
from importlib.util import find_spec
from inspect import getattr_static
from pathlib import Path
from typing import Any

import rtsai
from rtsai.hosts.engines import find_engine, package_of

OURS, SOURCES = "rtsai", "the engine's sources"
DECIDING_CODE = (
    *("core", "hosts", "missions", "skirmish"),
    *("lab/match", "lab/plan_tests", "lab/report", "lab/tournament"),
)
OUR_SUFFIXES = (".py", ".js", ".json", ".yaml")
INSTALLED = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))


class Code:
    """A host's code as this machine has it. A part is read once, as it is imported once."""

    def __init__(self, host: str) -> None:
        self._engine, self.package = find_engine(host), package_of(host)
        self._mark = cache(self._read)
        self.folder = _place(self.package).parent if self.package else Path()
        """Where the user's own host is imported from."""

    def marks(self, names: Iterable[str]) -> dict[str, str]:
        """A digest or a version for each of these parts that is here."""
        return {name: mark for name in names if (mark := self._mark(name))}

    def differences(self, marks: Mapping[str, str]) -> list[str]:
        """The parts that are here too, and are not the same."""
        return [name for name, mark in self.marks(marks).items() if mark != marks[name]]

    def version(self, package: str) -> str | None:
        """A library from an index is one part, since its files differ from system to system."""
        return None if package == self.package else _version_from_an_index(package)

    def _read(self, name: str) -> str | None:
        with suppress(OSError, ImportError, ValueError):
            if name == OURS:
                return _digest(_our_files())
            if name == SOURCES:
                return _digest(filter(Path.is_file, map(Path, self._engine.sources())))
            if name.startswith("./"):
                return _digest([self.folder / name]) if (self.folder / name).is_file() else None
            return self.version(name) or _digest([Path(_spec(name).origin or "")])
        return None


class Loads:
    """Notes the modules that this process imports from now on, and the files that it opens."""

    def __init__(self) -> None:
        self._seen, self._names = set(sys.modules), {OURS, SOURCES}
        self._read: set[str] = set()
        self._written: set[str] = set()
        sys.addaudithook(self._note)

    def marks(self, code: Code) -> dict[str, str]:
        if not code.package:
            return code.marks(sorted(self._names))
        self._names.update(self._new_modules(code))
        # A file that the game writes too is its log or its cache.
        data = (_in_folder(code, file) for file in self._read - self._written)
        return code.marks(sorted(self._names.union(filter(None, data))))

    def _new_modules(self, code: Code) -> Iterator[str]:
        for name in set(sys.modules) - self._seen:
            self._seen.add(name)
            spec = getattr_static(sys.modules.get(name), "__spec__", None)
            if isinstance(spec, ModuleSpec) and spec.has_location and spec.origin:
                package = spec.name.partition(".")[0]
                if package == OURS:
                    continue
                if own := _in_folder(code, spec.origin):
                    yield own
                elif package not in sys.stdlib_module_names:
                    yield package if code.version(package) else spec.name

    def _note(self, event: str, details: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(details[0], int):
            file = os.path.abspath(os.fsdecode(details[0]))  # noqa: PTH100 (drops each "..")
            (self._written if details[2] & (os.O_WRONLY | os.O_RDWR) else self._read).add(file)


def _in_folder(code: Code, file: str) -> str | None:
    path = Path(file)
    if not path.is_relative_to(code.folder) or "__pycache__" in path.parts or _is_installed(path):
        return None
    return f"./{path.relative_to(code.folder).as_posix()}"


def _is_installed(path: Path) -> bool:
    return any(path.is_relative_to(folder) for folder in (*INSTALLED, *rtsai.__path__))


@cache
def _version_from_an_index(package: str) -> str | None:
    if "." in package or not _is_installed(_place(package)):
        return None
    found = [distribution(name) for name in _distributions().get(package, ())]
    # pip notes where a package came from, unless that was an index.
    if any(each.read_text("direct_url.json") for each in found):
        return None
    return " ".join(sorted({each.version for each in found})) or None


_distributions = cache(packages_distributions)


def _place(package: str) -> Path:
    """A top-level package's folder, or a module's file."""
    with suppress(ImportError, ValueError):
        spec = _spec(package)
        return Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
    return Path()


def _spec(name: str) -> ModuleSpec:
    """Where a module would be imported from. Nothing is imported to find that out."""
    parent, _, last = name.rpartition(".")
    if not parent:
        spec = find_spec(name)
    else:
        spec = PathFinder.find_spec(last, list(_spec(parent).submodule_search_locations or ()))
    if spec is None:
        raise ModuleNotFoundError(name)
    return spec


def _our_files() -> list[Path]:
    package = Path(rtsai.__file__).parent
    files = (file for folder in DECIDING_CODE for file in (package / folder).rglob("*"))
    return sorted((file for file in files if file.suffix in OUR_SUFFIXES), key=Path.as_posix)


def _digest(files: Iterable[Path]) -> str:
    """The same after Git has changed the ends of lines for Windows."""
    content = hashlib.sha256()
    for file in files:
        content.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return content.hexdigest()[:16]
