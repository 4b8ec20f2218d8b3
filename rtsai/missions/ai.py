"""The missions brain as a game embeds it."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import evolve, frozen
from py_trees.behaviour import Behaviour

from rtsai.core.errors import HostError, RtsaiError, SaveError, unknown
from rtsai.core.events import Events, Listener, Payload
from rtsai.core.saves import seal, unseal
from rtsai.core.tree import NodeTrace, explain
from rtsai.missions.areas import Area, Ground, turns_to_reach
from rtsai.missions.board import Mission
from rtsai.missions.faction import Faction, Memory
from rtsai.missions.keys import EVENTS
from rtsai.missions.priorities import Priorities
from rtsai.missions.services import Host

SAVE_KIND, SAVE_FORMAT = "missions", 1


@frozen
class _Save:
    factions: dict[str, Memory]


class MissionsAi:
    """Plays the given factions, each by its own priorities or by the usual ones."""

    def __init__(self, host: Host, factions: Mapping[str, Priorities] | Iterable[str]) -> None:
        required = (name for name in dir(Host) if not name.startswith("_"))
        if missing := [name for name in required if not callable(getattr(host, name, None))]:
            raise HostError(f"the host lacks these methods: {', '.join(missing)}")
        if isinstance(factions, str):
            factions = [factions]
        if not isinstance(factions, Mapping):
            factions = dict.fromkeys(factions, Priorities())
        self._host = host
        self._events = Events(EVENTS)
        self._factions = {name: self._seat(name, factions[name], Memory()) for name in factions}

    def play_turn(self, faction: str) -> None:
        """Give all of a faction's orders for this turn."""
        self._faction(faction).play_turn()

    def on(self, event: str, listener: Listener) -> Callable[[], None]:
        """Call `listener` with each such event's payload, until the returned function is called."""
        return self._events.on(event, listener)

    def missions(self, faction: str) -> dict[int, Mission]:
        """A copy of each unit's mission, as of the faction's last turn."""
        missions = self.memory(faction).board.missions
        return {unit: evolve(missions[unit]) for unit in sorted(missions)}

    def memory(self, faction: str) -> Memory:
        """The faction's live knowledge, board and routes, for a display to read."""
        return self._faction(faction).memory

    def turns_to_reach(self, faction: str, unit: int) -> dict[Area, int]:
        """The turns that a unit needs to reach each explored area, with nobody in its way."""
        explored = Ground(self._host.neighbours, self.memory(faction).knowledge.explored_cost)
        found = self._host.unit(faction, unit)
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
        memories = {name: faction.memory for name, faction in self._factions.items()}
        return seal(SAVE_KIND, SAVE_FORMAT, _Save(memories))

    def load(self, data: object) -> None:
        """Take up a save of the same factions. A `SaveError` leaves everything as it was."""
        saved = unseal(SAVE_KIND, SAVE_FORMAT, _Save, data).factions
        if saved.keys() != self._factions.keys():
            theirs, ours = ", ".join(sorted(saved)), ", ".join(sorted(self._factions))
            raise SaveError(f"the save is of the factions {theirs}, not {ours}")
        for name, faction in self._factions.items():
            self._factions[name] = self._seat(name, faction.priorities, saved[name])

    def _seat(self, name: str, priorities: Priorities, memory: Memory) -> Faction:
        def tell(event: str, payload: Payload) -> None:
            self._events.emit(event, {"faction": name, "turn": self._host.turn(), **payload})

        return Faction(self._host, name, priorities, memory, tell)

    def _faction(self, name: str) -> Faction:
        if name not in self._factions:
            raise RtsaiError(unknown("faction", name, self._factions))
        return self._factions[name]
