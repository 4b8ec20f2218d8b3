"""How a faction's turn begins: it looks, and brings its board up to date."""

from rtsai.core.nodes import Leaf
from rtsai.missions.board import Mission
from rtsai.missions.keys import BOARD, HOST, KNOWLEDGE, PRIORITIES, VIEW
from rtsai.missions.nodes.bases import FactionLeaf
from rtsai.missions.view import View


class Look(Leaf):
    host = HOST.read()
    priorities = PRIORITIES.read()
    knowledge = KNOWLEDGE.write()
    view = VIEW.write()

    def __init__(self, name: str, faction: str) -> None:
        super().__init__(name)
        self.faction = faction

    def act(self) -> bool:
        self.view = view = View(self.host, self.faction, self.knowledge, self.priorities)
        counts = len(view.visible), len(self.knowledge.scouting.seen), len(view.enemies)
        return self.succeed("areas in sight: {}; explored: {}; enemies about: {}", *counts)


class CallTheRoll(FactionLeaf):
    """Enrols new units, ends the claims of the dead, and closes calls whose fight is over."""

    board = BOARD.write()
    knowledge = KNOWLEDGE.write()

    def act(self) -> bool:
        board, view = self.board, self.view
        dead = board.missions.keys() - view.own.keys()
        for unit in dead:
            self.knowledge.scouting.release(unit)
            board.release(unit)
            del board.missions[unit]
        board.withdraw(dead)
        for unit in view.own.keys() - board.missions.keys():
            board.missions[unit] = Mission(since=view.turn)
        board.calls = {
            enemy: call
            for enemy, call in board.calls.items()
            if enemy in view.enemies and call.caller in view.own
        }
        counts = len(view.own), len(dead), len(board.calls)
        return self.succeed("units: {}; lost: {}; open calls: {}", *counts)
