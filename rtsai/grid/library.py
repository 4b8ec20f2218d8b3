"""Reading a bestiary from a file of either kind."""

from os import PathLike
from pathlib import Path

from rtsai.core.files import shipped
from rtsai.core.located import DocumentError, Located
from rtsai.core.reader import load, read
from rtsai.grid.bestiary import Bestiary
from rtsai.grid.rpgmaker import is_database, load_enemies, skills_beside


def load_bestiary(path: str | PathLike[str] | None = None) -> Bestiary:
    """A document of ours or an RPG Maker `Enemies.json`; by default, the demo's bestiary."""
    file = shipped("grid", "bestiary.yaml") if path is None else Path(path)
    if is_database(file):
        return load_enemies(file)
    document = load(Located, file)
    skills = document.get("skills")
    if not skills and not document.get("enemies"):
        cause = (
            "is neither a bestiary, with `skills` and `enemies`, "
            "nor RPG Maker's Enemies.json, an array that starts with null"
        )
        raise DocumentError.at(document.place, cause)
    names = {"skill": skills.value} if skills and isinstance(skills.value, dict) else {}
    return read(Bestiary, document, names)


def files_read_for(path: Path) -> list[Path]:
    """A document and, if it is RPG Maker's enemies, the table of skills that is read with it."""
    return [path, skills_beside(path)] if is_database(path) else [path]
