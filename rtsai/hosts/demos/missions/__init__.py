"""The missions brain's demo world: a small turn-based game of territory on hexes."""

from rtsai.hosts.demos.missions.checking import load_scenario as load_scenario
from rtsai.hosts.demos.missions.game import HexGame as HexGame
from rtsai.hosts.demos.missions.scenario import Scenario as Scenario
