"""`py-trees-render rtsai.trees.missions.create_root -k '{"file": "my.yaml", "part": "faction"}'`"""

from pathlib import Path

from py_trees.behaviour import Behaviour

from rtsai.core.drawing import publish
from rtsai.core.errors import RtsaiError, unknown
from rtsai.lab.demos.hex import priorities_in
from rtsai.missions.compiler import faction_tree, unit_tree


def create_root(file: str | None = None, part: str = "unit") -> Behaviour:
    """The tree of a unit or of a faction, under a file's priorities or the usual ones."""
    priorities = priorities_in(Path(file) if file else None)
    if part == "unit":
        return publish(unit_tree(priorities))
    if part == "faction":
        return publish(faction_tree(priorities))
    raise RtsaiError(unknown("part", part, ("unit", "faction")))
