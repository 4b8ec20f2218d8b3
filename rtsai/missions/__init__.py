"""Unit missions and supply for territory games."""

from rtsai.missions.brain import MissionsAi
from rtsai.missions.priorities import Priorities, load_priorities
from rtsai.missions.services import Host, Site, Unit

__all__ = ["Host", "MissionsAi", "Priorities", "Site", "Unit", "load_priorities"]
