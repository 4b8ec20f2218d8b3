"""`py-trees-render rtsai.trees.grid.create_root -k '{"file": "bestiary.yaml", "enemy": "mage"}'`"""

from py_trees.behaviour import Behaviour

from rtsai.core.drawing import publish
from rtsai.core.errors import RtsaiError, unknown
from rtsai.grid import load_bestiary
from rtsai.grid.compiler import compile_enemy


def create_root(file: str | None = None, enemy: str | None = None) -> Behaviour:
    """One enemy's tree; by default, that of the first in the demo's bestiary."""
    bestiary = load_bestiary(file)
    enemies = {each.id: each for each in bestiary.enemies}
    wanted = bestiary.enemies[0].id if enemy is None else str(enemy)
    if wanted not in enemies:
        raise RtsaiError(unknown("enemy", wanted, enemies))
    return publish(compile_enemy(bestiary, enemies[wanted]))
