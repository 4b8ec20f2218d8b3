"""A game's own nodes, which a plan places by name."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar, cast

from py_trees.behaviour import Behaviour

from rtsai.core.located import DocumentError, locate
from rtsai.core.nodes import Leaf
from rtsai.core.reader import read
from rtsai.core.settings import plain
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.host.watched import WatchedHost
from rtsai.skirmish.keys import HOST, ORDERS, RULES, SQUAD, SQUADS, STATE, VIEW
from rtsai.skirmish.squad_state import SQUADS_OWN, Priority, Squad


class GameNode(Leaf):
    """The base of a node that has settings or state, or that gives orders through `self.host`.

    `Settings` and `Memory` are attrs classes. The first is read from the plan's `with`, and its
    fields are made with `setting`. The second is saved with the match, and needs defaults.
    """

    stateless = False
    Settings: ClassVar[type | None] = None
    Memory: ClassVar[type | None] = None
    settings: Any = None
    memory: Any = None
    slot = ""
    """The name under which its memory and its claim are kept."""

    # Mangled, so that no name in a game's subclass can collide with them.
    __host = HOST.write()
    __orders = ORDERS.write()
    __squads = SQUADS.write()
    __led = SQUAD.read()
    __rules = RULES.read()
    __view = VIEW.read()
    __state = STATE.write()

    @property
    def faction(self) -> str:
        return self.__view.faction.id

    @property
    def host(self) -> Host:
        """The game. The later nodes of this think know of the orders that are given through it."""
        return cast(Host, WatchedHost(self.__host, self.faction, self.__orders, self.__rules))

    @host.setter
    def host(self, host: Host) -> None:
        self.__host = host

    def squad_units(self) -> list[int]:
        """As a task of a squad, the units to give orders to. Anywhere else, none."""
        return self.__led.units.copy() if self.slot.startswith(SQUADS_OWN) else []

    def claimed(self) -> list[int]:
        """The living units that this node holds."""
        return squad.units.copy() if (squad := self.__squad()) else []

    def claim(self, ids: Iterable[int]) -> list[int]:
        """Take units away from the opponent until they are released, through a save too.

        Returns those that it now holds: the faction's own, unless another node holds them.
        """
        wanted, units = list(ids), set(self.__view.by_id)
        if not units.issuperset(wanted):  # The node may just have created them.
            everything = self.__host.entities(self.faction)
            units = {
                entity.id for entity in everything if entity.type not in self.__rules.buildings
            }
        holders = {id: self.__squads.owner(id) for id in wanted if id in units}
        won = [id for id, holder in holders.items() if not holder or holder.kind != "claim"]
        if squad := self.__squad():
            self.__squads.claim(squad, won)
        elif won:
            self.__squads.form("claim", self.slot, Priority.CLAIM, won)
        held = set(GameNode.claimed(self))
        return [id for id in holders if id in held]

    def release(self, ids: Iterable[int]) -> None:
        """Give units back to the opponent. Those that this node does not hold are ignored."""
        held = set(GameNode.claimed(self))
        self.__squads.release(id for id in dict.fromkeys(ids) if id in held)

    def __squad(self) -> Squad | None:
        return next((s for s in self.__squads.of_kind("claim") if s.name == self.slot), None)

    def tick(self) -> Iterator[Behaviour]:
        # The memory is kept as a save holds it, so that a loaded game cannot differ.
        if self.Memory:
            try:
                self.memory = read(self.Memory, locate(self.__state.memories.get(self.slot, {})))
            except DocumentError:  # The game has changed the class since the save was made.
                self.memory = self.Memory()
        ticked = list(Behaviour.tick(self))
        if self.Memory:
            self.__state.memories[self.slot] = plain(self.memory)
        yield from ticked
