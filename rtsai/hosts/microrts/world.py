"""The engine's state as Python objects, with the orders that we keep on top of it."""

from enum import IntEnum
from random import Random
from typing import NamedTuple

from attrs import Factory, define

from rtsai.hosts.microrts.grid import Grid
from rtsai.hosts.microrts.rules import Kind
from rtsai.skirmish.host.services import Order


class Verb(IntEnum):
    """The engine's own numbers."""

    WAIT = 0
    MOVE = 1
    HARVEST = 2
    RETURN = 3
    PRODUCE = 4
    ATTACK = 5


class Action(NamedTuple):
    """One thing that a unit does to one cell. It cannot be interrupted, and both players see it."""

    verb: Verb
    cell: int
    kind: Kind | None = None


@define(eq=False)
class Unit:
    id: int
    kind: Kind
    player: int
    cell: int
    hp: int
    dest: int
    """Where it will stand when its action ends."""
    last: int
    """Where it stood before its latest move, if that was its latest action."""
    carrying: bool = False
    action: Action | None = None
    free_at: int = 0
    """The cycle in which its action ends."""
    product: "Unit | None" = None
    """What it is producing or last produced, as it will be when finished."""

    order: Order = "idle"
    target: int | None = None
    goal: int = 0
    """The cell of its order."""
    owes: Kind | None = None
    """What it was told to make and has not begun."""
    wake: int = 0
    """The cycle until which it waits, unless an enemy stirs."""
    shoved: int = 0
    """The cycle until which it is in a friend's way."""
    shoved_from: int = 0
    """The cell of that friend."""
    backing: bool = False
    """Whether it takes a further step aside before it goes back to its order."""
    stalled: int = 0
    """Cycles for which it has got nowhere."""


@define(eq=False)
class Node:
    id: int
    cell: int
    amount: int


@define(eq=False)
class World:
    grid: Grid
    dice: Random
    """Chooses between steps that are equally good."""
    time: int = 0
    stock: list[int] = Factory(lambda: [0, 0])
    """As the engine has it, which charges for a product only when it is finished."""
    units: tuple[dict[int, Unit], dict[int, Unit]] = Factory(lambda: ({}, {}))
    """Each player's, by id."""
    nodes: dict[int, Node] = Factory(dict)
    """By cell."""
    at: dict[int, Unit] = Factory(dict)
    """By cell."""
    bodies: int = 0
    """The cells on which units stand."""
    booked: int = 0
    """The cells into which something is moving or being produced."""
    leaving: int = 0
    """The cells out of which something is moving."""
    stirred: list[int] = Factory(lambda: [0, 0])
    """For each player, the cells where its units began or ended something in the last cycle."""
    ids: int = 0

    def new_id(self) -> int:
        self.ids += 1
        return self.ids

    def add(self, id: int, kind: Kind, player: int, cell: int, hp: int) -> Unit:
        unit = self.units[player][id] = self.at[cell] = Unit(id, kind, player, cell, hp, cell, cell)
        self.bodies |= 1 << cell
        self.stirred[player] |= 1 << cell
        if not kind.step:
            self.grid.block(cell)
        return unit

    def add_node(self, cell: int, amount: int) -> None:
        self.nodes[cell] = Node(self.new_id(), cell, amount)
        self.grid.block(cell)

    def remove(self, unit: Unit) -> None:
        self._release(unit)
        del self.units[unit.player][unit.id], self.at[unit.cell]
        self.bodies &= ~(1 << unit.cell)
        if not unit.kind.step:
            self.grid.unblock(unit.cell)

    def remove_node(self, cell: int) -> None:
        del self.nodes[cell]
        self.grid.unblock(cell)

    def begin(self, unit: Unit, action: Action, cycles: int) -> None:
        if unit.action:
            self._release(unit)
        unit.action, unit.free_at = action, self.time + cycles
        unit.dest = unit.last = unit.cell
        self.stirred[unit.player] |= 1 << unit.cell
        if action.verb is Verb.MOVE:
            unit.dest = action.cell
            self.booked |= 1 << action.cell
            self.leaving |= 1 << unit.cell
        elif kind := action.kind:
            cell = action.cell
            unit.product = Unit(self.new_id(), kind, unit.player, cell, kind.hp, cell, cell)
            unit.product.free_at, unit.owes = unit.free_at, None
            self.booked |= 1 << action.cell

    def end(self, unit: Unit) -> None:
        self._release(unit)
        if unit.dest != unit.cell:
            self.bodies ^= 1 << unit.cell | 1 << unit.dest
            self.at[unit.dest] = self.at.pop(unit.cell)
            unit.cell = unit.dest

    def _release(self, unit: Unit) -> None:
        self.stirred[unit.player] |= 1 << unit.cell
        if unit.action and unit.action.verb in (Verb.MOVE, Verb.PRODUCE):
            self.booked &= ~(1 << unit.action.cell)
            self.leaving &= ~(1 << unit.cell)
        unit.action = None
