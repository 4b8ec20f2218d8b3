"""The state record of one faction."""

from attrs import Factory, define

from rtsai.missions.areas import Area
from rtsai.missions.board import Board
from rtsai.missions.knowledge import Knowledge


@define
class FactionState:
    """All that a faction keeps from one turn to the next."""

    knowledge: Knowledge = Factory(Knowledge)
    board: Board = Factory(Board)
    routes: dict[Area, list[Area]] = Factory(dict)
    """From each linked site to the capital."""
