"""The roles' demo world: a small town with roads, lights, cars and a scripted player."""

from rtsai.hosts.town.document import TownPlan, load_town
from rtsai.hosts.town.story import Story
from rtsai.hosts.town.world import Town

__all__ = ["Story", "Town", "TownPlan", "load_town"]
