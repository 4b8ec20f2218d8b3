"""The installed game: its program and its tables."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from rtsai.core.errors import HostError
from rtsai.hosts.processes import Program

PROGRAM = Program(
    game="Warzone 2100",
    # Since 4.4, Debian's `warzone2100` is a launcher that drops its arguments.
    commands=("warzone2100.real", "warzone2100"),
    package="warzone2100",
    setting="RTSAI_WARZONE",
    versions=("4.3", "4.5"),
)
DATA_FOLDERS = ("share/games/warzone2100", "share/warzone2100", "data")
"""Beside the program's folder: in Debian, in the game's own packages, and in a build."""

Row = Mapping[str, Any]
Stats = Mapping[str, Mapping[str, Row]]
"""Each table's rows, by their ids."""


def archive() -> Path:
    """The file with the rules of a skirmish."""
    program = Path(PROGRAM.installed()).resolve()
    places = [program.parent.parent / folder / "mp.wz" for folder in DATA_FOLDERS]
    if found := next(filter(Path.is_file, places), None):
        return found
    raise HostError(f"{program} has no data: there is no {places[0]}")


def read_stats(path: Path) -> Stats:
    try:
        with ZipFile(path) as data:
            tables = (Path(name) for name in data.namelist() if name.startswith("stats/"))
            return {t.stem: json.loads(data.read(str(t))) for t in tables if t.suffix == ".json"}
    except (OSError, ValueError, BadZipFile) as error:
        raise HostError(f"{path}: cannot read the rules of Warzone 2100: {error}") from error
