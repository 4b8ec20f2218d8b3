"""Unit missions and supply for territory games."""

from rtsai.missions.ai import MissionsAi
from rtsai.missions.board import State
from rtsai.missions.priorities import Priorities, load_priorities
from rtsai.missions.services import Host, Site, Unit

__all__ = ["Host", "MissionsAi", "Priorities", "Site", "State", "Unit", "load_priorities"]
