"""`py-trees-render rtsai.trees.roles.create_root -k '{"file": "town.yaml", "npc": "bus"}'`"""

from pathlib import Path

from py_trees.behaviour import Behaviour

from rtsai.core.drawing import publish
from rtsai.core.errors import RtsaiError, unknown
from rtsai.lab.demos.roles import cast_in
from rtsai.roles.compiler import compile_npc


def create_root(file: str | None = None, npc: str | None = None) -> Behaviour:
    """One NPC's tree; by default, that of the first in the demo's town."""
    npcs = {each.id: each for each in cast_in(Path(file) if file else None).npcs}
    wanted = next(iter(npcs), "") if npc is None else str(npc)
    if wanted not in npcs:
        raise RtsaiError(unknown("NPC", wanted, npcs))
    return publish(compile_npc(npcs[wanted]))
