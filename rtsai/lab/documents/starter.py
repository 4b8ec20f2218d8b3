"""A folder of files for a designer to start from."""

import json
from importlib.resources import files
from pathlib import Path

from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole
from rtsai.hosts.engines import DEFAULT_HOST, find_engine
from rtsai.hosts.sandbox import DEFAULT_RULES
from rtsai.skirmish.plan.schema import plan_schema

SCHEMA = "plan.schema.json"
SCHEMA_POINTER = f"# yaml-language-server: $schema=../{SCHEMA}\n"
DIFFICULTIES = ("easy", "normal", "hard")


def write_starter(folder: Path, host: str, force: bool) -> tuple[list[Path], list[Path]]:
    """Write the missing files, or with `force` all. Give those, and those that are kept."""
    shipped = files("rtsai.plans") / find_engine(host).plans
    contents = {
        folder / "plans" / f"{id}.yaml": SCHEMA_POINTER
        + (shipped / f"{id}.yaml").read_text(encoding="utf-8")
        for id in DIFFICULTIES
    }
    if host == DEFAULT_HOST:
        contents[folder / "rules.yaml"] = DEFAULT_RULES.read_text(encoding="utf-8")
    contents[folder / SCHEMA] = json.dumps(plan_schema(), indent=2) + "\n"
    try:
        (folder / "plans").mkdir(parents=True, exist_ok=True)
        kept = [path for path in contents if not force and (path.exists() or path.is_symlink())]
    except OSError as error:
        raise RtsaiError(f"{error.filename}: cannot make this folder: {error.strerror}") from error
    written = [path for path in contents if path not in kept]
    for path in written:
        write_whole(path, contents[path])
    return written, kept
