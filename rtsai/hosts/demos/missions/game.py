"""A hex game between computer factions: taking turns, saving and resuming."""

from collections.abc import Callable
from typing import Any, Self

from attrs import frozen

from rtsai.core.events import Listener, Listeners, Payload
from rtsai.core.located import DocumentError
from rtsai.core.saves import damaged, digest, seal, unseal
from rtsai.hosts.demos.missions.checking import check_scenario
from rtsai.hosts.demos.missions.maps import drawn
from rtsai.hosts.demos.missions.scenario import Scenario
from rtsai.hosts.demos.missions.state import WorldState, fits
from rtsai.hosts.demos.missions.world import EVENTS as WORLD_EVENTS
from rtsai.hosts.demos.missions.world import World
from rtsai.missions import MissionsAi
from rtsai.missions.keys import EVENTS as BRAIN_EVENTS

EVENTS = (*WORLD_EVENTS, *BRAIN_EVENTS)
SAVE_KIND, SAVE_FORMAT = "hex game", 1


@frozen
class _Saved:
    scenario: Scenario
    world: WorldState
    brains: Any


class HexGame:
    def __init__(self, scenario: Scenario | None = None, seed: int = 0) -> None:
        self._start(drawn(check_scenario(scenario or Scenario()), seed), seed, None)

    @classmethod
    def resume(cls, data: object) -> Self:
        """The game in a save, or a `SaveError` with the cause."""
        saved, game = unseal(SAVE_KIND, SAVE_FORMAT, _Saved, data), cls.__new__(cls)
        try:
            scenario = check_scenario(saved.scenario)
        except DocumentError as error:
            raise damaged(error.problems[0]) from error
        if not scenario.hexes or not fits(saved.world, scenario, scenario.hex_map()):
            raise damaged("its world does not fit its map")
        game._start(scenario, 0, saved.world)
        game.ai.load(saved.brains)
        known = (area for faction in game.factions for area in game.ai.state(faction).areas())
        if not all(0 <= area < len(game.world.hexes) for area in known):
            raise damaged("a faction knows of hexes that are off its map")
        return game

    def _start(self, scenario: Scenario, seed: int, state: WorldState | None) -> None:
        self.scenario = scenario
        self.factions = [side.id for side in scenario.factions]
        self._events = Listeners(WORLD_EVENTS)
        self.world = World(scenario, seed, self._tell, state)
        sides = scenario.factions
        self.ai = MissionsAi(self.world, {s.id: scenario.priorities_of(s) for s in sides})

    def _tell(self, event: str, payload: Payload) -> None:
        self._events.emit(event, {"turn": self.world.turn(), **payload})

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Listen to one of the world's events or of the brain's."""
        return (self._events if event in WORLD_EVENTS else self.ai).on(event, listener)

    @property
    def turns_played(self) -> int:
        return self.world.turn() - 1

    @property
    def winner(self) -> str | None:
        return self.world.winner()

    @property
    def finished(self) -> bool:
        return self.winner is not None or self.turns_played >= self.scenario.turns

    def play_turn(self, after_each: Callable[[str], object] | None = None) -> None:
        """Each faction moves once, in seat order, until one has won."""
        for faction in self.factions:
            if self.winner is None:
                self.world.begin_turn(faction)
                self.ai.play_turn(faction)
                if after_each:
                    after_each(faction)
        self.world.state.turn += 1

    def run(self) -> str | None:
        """Play to the end, and name the winner."""
        while not self.finished:
            self.play_turn()
        return self.winner

    def save(self) -> dict[str, Any]:
        """The whole game as plain JSON data, its scenario included."""
        return seal(SAVE_KIND, SAVE_FORMAT, _Saved(self.scenario, self.world.state, self.ai.save()))

    def hash(self) -> str:
        """Of the world and of what each faction remembers."""
        return digest([self.world.state, self.ai.save()["checksum"]])
