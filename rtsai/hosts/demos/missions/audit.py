"""Watching a game for jams and doubled scouts, from where the units really stand."""

from collections import Counter

from rtsai.core.events import Payload
from rtsai.hosts.demos.missions.game import HexGame
from rtsai.missions.areas import Distances, Ground
from rtsai.missions.board import State


class Audit:
    """Give `observe` to `play_turn`. It takes goals from the brain, and nothing else on trust."""

    def __init__(self, game: HexGame) -> None:
        self.longest_wait = 0
        """Turns in a row for which a unit short of its goal has neither moved nor fought."""
        self.shared_areas = 0
        self._game = game
        self._places = {unit.id: unit.at for unit in game.world.state.units.values()}
        self._waits: Counter[int] = Counter()
        self._strikers: set[int] = set()
        game.on("hex.strike", self._note_strike)

    def observe(self, faction: str) -> None:
        world, state = self._game.world, self._game.ai.state(faction)
        known = Ground(world.neighbours, state.knowledge.costs.get)
        missions = state.board.missions
        scouted = [m.goal for m in missions.values() if m.state in (State.EXPLORE, State.PATROL)]
        self.shared_areas += len(scouted) - len(set(scouted))
        for id, mission in missions.items():
            at, goal = world.state.units[id].at, mission.goal
            still = self._places.get(id) == at and id not in self._strikers
            waits = still and goal is not None and Distances(known, goal).of(at) > mission.near
            self._waits[id] = self._waits[id] + 1 if waits else 0
            self._places[id] = at
            self.longest_wait = max(self.longest_wait, self._waits[id])
        self._strikers.clear()

    def _note_strike(self, strike: Payload) -> None:
        self._strikers.add(strike["unit"])
