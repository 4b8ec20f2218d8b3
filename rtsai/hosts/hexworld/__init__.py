"""The missions brain's demo world: a small turn-based game of territory on hexes."""

from rtsai.hosts.hexworld.checking import load_scenario as load_scenario
from rtsai.hosts.hexworld.game import HexGame as HexGame
from rtsai.hosts.hexworld.scenario import Scenario as Scenario
