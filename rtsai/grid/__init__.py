"""Rated action and target choice for turn-based battles on a grid."""

from rtsai.grid.bestiary import Bestiary
from rtsai.grid.brain import Decision, GridAi
from rtsai.grid.library import load_bestiary
from rtsai.grid.services import Battler, Cell, Host

__all__ = ["Battler", "Bestiary", "Cell", "Decision", "GridAi", "Host", "load_bestiary"]
