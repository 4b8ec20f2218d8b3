"""A small turn-based game of territory on hexes, in which the missions brain is shown."""

from rtsai.hosts.hexworld.checking import load_scenario
from rtsai.hosts.hexworld.game import HexGame
from rtsai.hosts.hexworld.scenario import Scenario

__all__ = ["HexGame", "Scenario", "load_scenario"]
