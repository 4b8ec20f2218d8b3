"""A game's own nodes, which a plan places by name."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar, cast

from py_trees.behaviour import Behaviour

from rtsai.core.located import DocumentError, locate
from rtsai.core.nodes import Leaf
from rtsai.core.reader import read
from rtsai.core.scalars import scalar
from rtsai.core.settings import plain
from rtsai.skirmish.command.orders import ORDERS
from rtsai.skirmish.command.squads import SQUADS
from rtsai.skirmish.host.services import Host
from rtsai.skirmish.nodes import HOST, RULES, SQUAD, STATE, VARIABLES, VIEW, Blueprint, PlanLeaf
from rtsai.skirmish.state import Priority, Squad
from rtsai.skirmish.tree.signals import Stored
from rtsai.skirmish.tree.watched import WatchedHost

GAMES_SLOT = "game's "
"""It begins their slots, since a game's node may be named as a built-in one is."""


class Unregistered(PlanLeaf):
    """Stands for a game's node in a tree that is only drawn."""

    def act(self) -> bool:
        return self.fail("no node is registered under this name")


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
    __blueprint: Blueprint | None = None

    # Mangled, so that no name in a game's subclass can collide with them.
    __host = HOST.write()
    __orders = ORDERS.write()
    __squads = SQUADS.write()
    __rules = RULES.read()
    __view = VIEW.read()
    __state = STATE.write()

    @staticmethod
    def built(make: Callable[[str], Behaviour], blueprint: Blueprint) -> Behaviour:
        """A game's node of any kind, for its place in a tree."""
        node = make(blueprint.name)
        if isinstance(node, GameNode):
            node.settings, node.place = blueprint.settings, blueprint.place
            node.__blueprint = blueprint
        return node

    @property
    def slot(self) -> str:
        """Tells this use of the node from its others, and one squad from another."""
        led, own = self.__led(), self.__blueprint.slot if self.__blueprint else self.name
        return f"#{led.id} {own}" if led else own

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

    def variable(self, name: str) -> object:
        """What a condition would read under that name."""
        return VARIABLES(self.tree_values)(name)

    def set_variable(self, name: str, value: bool | float | str) -> None:
        """Store a value that conditions read as `var.NAME`."""
        self.__state.record(Stored).values[name] = scalar(value)

    def squad_units(self) -> list[int]:
        """As a task of a squad, the units to give orders to. Anywhere else, none."""
        return led.units.copy() if (led := self.__led()) else []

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
            name = self.slot.removeprefix(GAMES_SLOT)
            self.__squads.form(self.slot, "claim", name, Priority.CLAIM, won)
        held = set(GameNode.claimed(self))
        return [id for id in holders if id in held]

    def release(self, ids: Iterable[int]) -> None:
        """Give units back to the opponent. Those that this node does not hold are ignored."""
        held = set(GameNode.claimed(self))
        self.__squads.release(id for id in dict.fromkeys(ids) if id in held)

    def __squad(self) -> Squad | None:
        return self.__squads.first(self.slot)

    def __led(self) -> Squad | None:
        return self.tree_values.get(SQUAD.name)

    def tick(self) -> Iterator[Behaviour]:
        # The memory is kept as a save holds it, so that a loaded game cannot differ.
        memories, slot = (self.__led() or self.__state).memories, self.slot
        if self.Memory:
            try:
                self.memory = read(self.Memory, locate(memories.get(slot, {})))
            except DocumentError:  # The game has changed the class since the save was made.
                self.memory = self.Memory()
        ticked = list(Behaviour.tick(self))
        if self.Memory:
            memories[slot] = plain(self.memory)
        yield from ticked
