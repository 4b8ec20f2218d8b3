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

    def areas(self) -> set[Area]:
        """Every area that it names."""
        known, board = self.knowledge, self.board
        return {
            *known.scouting.seen,
            *known.scouting.claims,
            *known.scouting.barred,
            *known.costs,
            *known.sites,
            *(site.area for site in known.sites.values()),
            *(contact.unit.at for contact in known.contacts.values()),
            *(mission.goal for mission in board.missions.values() if mission.goal is not None),
            *board.posts,
            *((board.offensive.target, board.offensive.rally) if board.offensive else ()),
            *(area for site, route in self.routes.items() for area in (site, *route)),
        }
