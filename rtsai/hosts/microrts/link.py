"""One match in the Java engine, mirrored in a `World`.

A call into Java costs as much as ten lines of Python, so only what an action touched is read back.
"""

import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from rtsai.core.errors import HostError
from rtsai.hosts.microrts.bots import start_bot
from rtsai.hosts.microrts.grid import Grid
from rtsai.hosts.microrts.jvm import java_class, watchdog
from rtsai.hosts.microrts.rules import Kind
from rtsai.hosts.microrts.world import Action, Unit, Verb, World
from rtsai.skirmish.host.catalogue import Role

Move = tuple[Unit, Action]
Blow = tuple[Unit, Unit]
"""An attacker and its victim."""

FIRST_ID = 1_000_000
"""Above the ids in any map file."""
_VERBS = tuple(Verb)


class Link:
    def __init__(self, map_file: Path, table: int, bots: Sequence[str | None], seed: int) -> None:
        self._watchdog = watchdog(threading.get_ident())
        self._player_action = java_class("rts.PlayerAction")
        self._unit_action = java_class("rts.UnitAction")
        self._unit_class = java_class("rts.units.Unit")
        self._handles: dict[int, Any] = {}
        self._by_java_id: dict[int, Unit] = {}
        self._due: defaultdict[int, list[Unit]] = defaultdict(list)
        self._playing = False
        # Bots keep units in hash tables, so the ids shape their play.
        self._next_java_id = FIRST_ID + seed % FIRST_ID
        with self._watchdog:
            self._table = java_class("rts.units.UnitTypeTable")(table)
            rows = [row for row in self._table.getUnitTypes() if not row.isResource]
            self.kinds = {str(row.name): _kind(row, rows) for row in rows}
            self._board = java_class("rts.PhysicalGameState").load(str(map_file), self._table)
            self.state = java_class("rts.GameState")(self._board, self._table)
            self._players = list(self._board.getPlayers())
            if len(self._players) != 2:
                raise HostError(f"{map_file} is not a map for two players")
            self.world = World(Grid(self._board.getWidth(), self._board.getHeight()), Random(seed))
            self._read_map()
            self.bots: list[Any] = [name and start_bot(name, self.state, seed) for name in bots]

    def cycle(self, moves: Sequence[Sequence[Move]]) -> list[Blow]:
        """Play one cycle. Neither player sees the other's choice before making its own."""
        world = self.world
        world.stirred = [0, 0]
        self._playing = False  # A game that fails in this cycle has no result to tell.
        with self._watchdog:
            self._unit_class.next_ID = self._next_java_id
            chosen = [
                self.ask(player) if bot else self._encode(moves[player])
                for player, bot in enumerate(self.bots)
            ]
            for actions in chosen:
                if actions is not None:
                    self.state.issueSafe(actions)
            for bot, actions, own in zip(self.bots, chosen, moves, strict=True):
                for unit in self._actors(actions) if bot else (unit for unit, _ in own):
                    self._read_action(unit)
            self.state.cycle()
            world.time += 1
            blows = self._read_outcome(self._due.pop(world.time, []))
            self._next_java_id = self._unit_class.next_ID
        self._playing = True
        if not all(world.units):
            self.end()
        return blows

    def end(self) -> None:
        """Tell the bots who has won, once. The engine's winner is -1 while both sides stand."""
        if self._playing:
            self._playing = False
            with self._watchdog:
                for bot in filter(None, self.bots):
                    bot.gameOver(self.state.winner())

    def ask(self, player: int) -> Any:
        """A bot's actions for this cycle."""
        return self.bots[player].getAction(player, self.state)

    def _read_map(self) -> None:
        world, grid = self.world, self.world.grid
        for y in range(grid.height):
            for x in range(grid.width):
                if self._board.getTerrain(x, y):
                    grid.block(grid.cell(x, y))
        self.ground = grid.open
        for handle in self._board.getUnits():
            if handle.getType().isResource:
                world.add_node(grid.cell(handle.getX(), handle.getY()), handle.getResources())
            else:
                self._adopt(handle, world.new_id())
        world.stock = [player.getResources() for player in self._players]

    def _adopt(self, handle: Any, id: int) -> None:
        cell = self.world.grid.cell(handle.getX(), handle.getY())
        kind = self.kinds[str(handle.getType().name)]
        unit = self.world.add(id, kind, int(handle.getPlayer()), cell, int(handle.getHitPoints()))
        unit.carrying = handle.getResources() > 0
        self._handles[id] = handle
        self._by_java_id[handle.getID()] = unit

    def _encode(self, moves: Sequence[Move]) -> Any:
        if not moves:
            return None
        grid, actions = self.world.grid, self._player_action()
        for unit, (verb, cell, kind) in moves:
            if verb is Verb.ATTACK:
                details: tuple[Any, ...] = grid.xy(cell)
            else:
                details = (grid.sides.index(cell - unit.cell),)
            if kind:
                details += (self._table.getUnitType(kind.name),)
            actions.addUnitAction(self._handles[unit.id], self._unit_action(verb.value, *details))
        return actions

    def _actors(self, actions: Any) -> list[Unit]:
        if actions.isEmpty():
            return []
        ids = [pair.m_a.getID() for pair in actions.getActions().toArray()]
        return [self._by_java_id[id] for id in ids if id in self._by_java_id]

    def _read_action(self, unit: Unit) -> None:
        """The engine turns an illegal or clashing action into a wait, so ours are read too."""
        world, handle = self.world, self._handles[unit.id]
        action = self.state.getUnitAction(handle)
        if action is None:
            return
        verb, cell, kind = _VERBS[action.getType()], unit.cell, None
        if verb is Verb.ATTACK:
            cell = world.grid.cell(action.getLocationX(), action.getLocationY())
        elif verb is not Verb.WAIT:
            cell += world.grid.sides[action.getDirection()]
        if verb is Verb.PRODUCE:
            kind = self.kinds[str(action.getUnitType().name)]
        cycles = int(action.ETA(handle))
        if cycles > 1:  # A shorter wait is over before anyone can see it.
            world.begin(unit, Action(verb, cell, kind), cycles)
            self._due[unit.free_at].append(unit)

    def _read_outcome(self, due: list[Unit]) -> list[Blow]:
        """Actions end in the order of issue, even that of a unit killed in the same cycle."""
        world = self.world
        ended = [(u, u.action) for u in due if u.action and u.free_at == world.time]
        blows = []
        for unit, (verb, cell, kind) in ended:
            if not unit.action:
                continue
            world.end(unit)
            # Mining a node that has gone takes from, and may destroy, whoever now stands there.
            if verb in (Verb.ATTACK, Verb.HARVEST) and cell in world.at:
                blows.append((unit, world.at[cell]))
            if verb in (Verb.HARVEST, Verb.RETURN):
                unit.carrying = self._handles[unit.id].getResources() > 0
            if verb is Verb.HARVEST and cell in world.nodes:
                self._read_node(cell)
            if (
                kind
                and unit.product
                and (handle := self._board.getUnitAt(*world.grid.xy(cell))) is not None
            ):
                self._adopt(handle, unit.product.id)
            if verb in (Verb.RETURN, Verb.PRODUCE):
                world.stock[unit.player] = int(self._players[unit.player].getResources())
        for victim in dict.fromkeys(victim for _, victim in blows):
            handle = self._handles[victim.id]
            victim.hp = int(handle.getHitPoints())
            if victim.hp <= 0 or not self._board.getUnits().contains(handle):
                world.remove(victim)
                del self._by_java_id[self._handles.pop(victim.id).getID()]
        return blows

    def _read_node(self, cell: int) -> None:
        handle = self._board.getUnitAt(*self.world.grid.xy(cell))
        if handle is None:
            self.world.remove_node(cell)
        else:
            self.world.nodes[cell].amount = int(handle.getResources())


def _kind(unit_type: Any, table: Sequence[Any]) -> Kind:
    """One row of the engine's unit table."""
    moves = unit_type.canMove
    role: Role = "worker" if unit_type.canHarvest else "soldier" if moves else "building"
    return Kind(
        str(unit_type.name),
        role,
        cost=int(unit_type.cost),
        hp=int(unit_type.hp),
        making=int(unit_type.produceTime),
        makes=tuple(str(made.name) for made in table if unit_type in made.producedBy),
        damage=int(unit_type.maxDamage) if unit_type.canAttack else 0,
        range=int(unit_type.attackRange) if unit_type.canAttack else 0,
        step=int(unit_type.moveTime) if moves else 0,
        stockpile=bool(unit_type.isStockpile),
    )
