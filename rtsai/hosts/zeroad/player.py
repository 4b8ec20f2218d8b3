"""One seat's side of the match: what it has been told this turn, and the commands it has given."""

from collections.abc import Iterable, Sequence

from rtsai.hosts.zeroad.attack_moves import AttackMoves
from rtsai.hosts.zeroad.ground import Ground
from rtsai.hosts.zeroad.landings import Landings
from rtsai.hosts.zeroad.link import Command, Link
from rtsai.hosts.zeroad.rules import Rules
from rtsai.hosts.zeroad.view import View, read_view
from rtsai.skirmish.host.services import Faction, ResourceNode


class Player:
    """Asks the engine each question once a turn at most, and only if somebody wants to know."""

    def __init__(
        self,
        faction: Faction,
        factions: Sequence[Faction],
        link: Link,
        rules: Rules,
        ground: Ground,
    ) -> None:
        self.number = factions.index(faction) + 1
        self.attack_moves = AttackMoves(rules)
        self.landings = Landings()
        self.node_handles: dict[int, int] = {}
        self._faction, self._factions = faction, factions
        self._link, self._rules, self._ground = link, rules, ground
        self._commands: list[Command] = []
        self._view: View | None = None
        self._allowed: frozenset[str] | None = None
        self._nodes: dict[int, ResourceNode] = {}
        self._node_list: list[ResourceNode] | None = None

    def view(self) -> View:
        if self._view is None:
            self._view = self._with_our_orders(self._look())
        return self._view

    def steer(self) -> None:
        """Keep its long orders going. It comes first in a turn, so that a later order prevails."""
        if self.attack_moves or self.landings:
            view = self._look()
            self.send(self.attack_moves.steer(view))
            self.send(self.landings.steer(view))
            self._view = self._with_our_orders(view)

    def allowed(self) -> frozenset[str]:
        if self._allowed is None:
            templates = self._link.ask("allowed", self.number)
            self._allowed = frozenset(self._rules.name(t, self._faction.race) for t in templates)
        return self._allowed

    def nodes(self) -> list[ResourceNode]:
        if self._node_list is None:
            news = self._link.ask("nodeChanges", self.number)
            for id in news["gone"]:
                self._nodes.pop(id, None)
                self.node_handles.pop(id, None)
            for id, handle, x, z, amount, item, slots, size in news["changed"]:
                if self._ground.reachable(x, z):
                    self._nodes[id] = ResourceNode(id, item, x, z, amount, slots, size)
                    self.node_handles[id] = handle
            self._node_list = [self._nodes[id] for id in sorted(self._nodes)]
        return self._node_list

    def units(self, ids: Iterable[int]) -> list[int]:
        """Those of the ids that are its own living units, and not aboard a ship."""
        own, types = self.view().own, self._rules.types
        found = (own[id] for id in ids if id in own)
        return [e.id for e in found if types[e.type].role != "building" and e.aboard is None]

    def order(self, units: Sequence[int], command: Command) -> None:
        """Give units an order in place of the one that they have."""
        if units:
            handles = self.view().handles
            self.release(units)
            self.send([command | {"entities": [handles[unit] for unit in units]}])

    def release(self, units: Sequence[int]) -> None:
        """Stop steering these units."""
        self.attack_moves.release(units)
        self.landings.release(units)

    def send(self, commands: Iterable[Command]) -> None:
        self._commands += commands

    def end_turn(self) -> list[tuple[int, Command]]:
        """The commands to play, after which all that it was told is out of date."""
        commands, self._commands = self._commands, []
        self._view = self._allowed = self._node_list = None
        return [(self.number, command) for command in commands]

    def _look(self) -> View:
        seen = self._link.ask("look", self.number)
        return read_view(seen, self._faction, self._factions, self._rules)

    def _with_our_orders(self, view: View) -> View:
        """An order that we steer shows as one, whichever of the game's commands carries it out."""
        for unit in view.own.values():
            if unit.id in self.attack_moves:
                unit.order, unit.target = "attackMove", None
            elif unit.id in self.landings:
                unit.order, unit.target = "unload", None
        return view
