"""The missions brain as a game embeds it."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from typing import Any

from attrs import evolve, frozen
from py_trees.behaviour import Behaviour

from rtsai.core.errors import RtsaiError, SaveError, require_methods, unknown
from rtsai.core.events import Listener, Listeners, Payload
from rtsai.core.saves import seal, unseal
from rtsai.core.tree import NodeTrace, explain
from rtsai.missions.areas import Area, Ground, turns_to_reach
from rtsai.missions.board import Mission
from rtsai.missions.faction import Faction
from rtsai.missions.keys import EVENTS
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Host
from rtsai.missions.state import FactionState

SAVE_KIND, SAVE_FORMAT = "missions", 1


@frozen
class _Saved:
    factions: dict[str, FactionState]


class MissionsAi:
    """Plays the given factions, each by its own priorities or by the usual ones."""

    def __init__(self, host: Host, factions: Mapping[str, Priorities] | Iterable[str]) -> None:
        require_methods(host, Host, "the missions brain")
        if isinstance(factions, str):
            factions = [factions]
        if not isinstance(factions, Mapping):
            factions = dict.fromkeys(factions, Priorities())
        self.host = host
        self._events = Listeners(EVENTS)
        self._playing = False
        self._factions = {
            name: self._seat(name, factions[name], FactionState()) for name in factions
        }

    def play_turn(self, faction: str) -> None:
        """Give all of a faction's orders for this turn."""
        self._playing = True
        try:
            self._faction(faction).play_turn()
        finally:
            self._playing = False

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's payload, until the returned function is called."""
        return self._events.on(event, listener)

    def missions(self, faction: str) -> dict[int, Mission]:
        """A copy of each unit's mission, as of the faction's last turn."""
        missions = self._faction(faction).state.board.missions
        return {unit: evolve(missions[unit]) for unit in sorted(missions)}

    def state(self, faction: str) -> FactionState:
        """A copy of the faction's knowledge, board and routes, as of its last turn."""
        return deepcopy(self._faction(faction).state)

    def turns_to_reach(self, faction: str, unit: int) -> dict[Area, int]:
        """The turns that a unit needs to reach each explored area, with nobody in its way."""
        knowledge = self._faction(faction).state.knowledge
        explored = Ground(self.host.neighbours, knowledge.explored_cost)
        found = self.host.unit(faction, unit)
        if found is None:
            raise RtsaiError(f"{faction} sees no unit {unit!r}")
        return turns_to_reach(explored, found.at, max(found.moves, 1))

    def tree(self, faction: str, unit: int | None = None) -> Behaviour:
        """The root of a unit's tree, or of the faction's own."""
        brain = self._faction(faction)
        if unit is None:
            return brain.tree.root
        if unit not in brain.unit_trees:
            raise RtsaiError(f"{faction} had no unit {unit!r} on its last turn")
        return brain.unit_trees[unit].root

    def explain(self, faction: str, unit: int | None = None) -> list[NodeTrace]:
        """Each node's status and reason on the last turn."""
        return explain(self.tree(faction, unit))

    def save(self) -> dict[str, Any]:
        """Plain JSON data. It holds no priorities, so they can be edited between sittings."""
        self._refuse_in_mid_turn()
        states = {name: faction.state for name, faction in self._factions.items()}
        return seal(SAVE_KIND, SAVE_FORMAT, _Saved(states))

    def load(self, data: object) -> None:
        """Load a save of the same factions. A `SaveError` leaves everything as it was."""
        self._refuse_in_mid_turn()
        saved = unseal(SAVE_KIND, SAVE_FORMAT, _Saved, data).factions
        if saved.keys() != self._factions.keys():
            theirs, ours = ", ".join(sorted(saved)), ", ".join(sorted(self._factions))
            raise SaveError(f"the save is of the factions {theirs}, not {ours}")
        for name, faction in self._factions.items():
            self._factions[name] = self._seat(name, faction.priorities, saved[name])

    def _refuse_in_mid_turn(self) -> None:
        if self._playing:
            raise SaveError("a faction is in mid-turn; save or load once `play_turn` has returned")

    def _seat(self, name: str, priorities: Priorities, state: FactionState) -> Faction:
        def tell(event: str, payload: Payload) -> None:
            self._events.emit(event, {"faction": name, "turn": self.host.turn(), **payload})

        return Faction(self.host, name, priorities, state, tell)

    def _faction(self, name: str) -> Faction:
        if name not in self._factions:
            raise RtsaiError(unknown("faction", name, self._factions))
        return self._factions[name]
