"""One player's view of one cycle: what its units need to know, and the cells they have claimed."""

from functools import cached_property

from rtsai.hosts.microrts.grid import each
from rtsai.hosts.microrts.rules import BLOW_CYCLES
from rtsai.hosts.microrts.world import Action, Unit, Verb, World

DETOUR_STEPS = 8
"""How much further a unit walks to get around others, rather than wait for them."""
NOTICE_CYCLES = 20
"""An enemy in training counts as a threat this long before it appears."""
HOME_STEPS = 2
"""An enemy this close to a building is at it."""
SHOVE_CYCLES = 12
"""How long a unit remembers that a friend wants its cell."""


class Turn:
    def __init__(self, world: World, player: int) -> None:
        self.world, self.grid, self.now = world, world.grid, world.time
        self.own, self.enemies = world.units[player], world.units[1 - player]
        self.chosen: list[tuple[Unit, Action]] = []
        self.booked = world.booked
        self.vacant = world.grid.open & ~(world.bodies | world.booked)
        """The cells that can be moved or produced into."""

    def commit(self, unit: Unit, action: Action) -> None:
        self.chosen.append((unit, action))
        if action.verb in (Verb.MOVE, Verb.PRODUCE):
            self.booked |= 1 << action.cell
            self.vacant &= ~(1 << action.cell)
        elif action.verb is Verb.ATTACK:
            self.hp_left[self.world.at[action.cell]] -= unit.kind.damage

    @cached_property
    def hp_left(self) -> dict[Unit, int]:
        """Each enemy's hit points once our blows under way have landed."""
        left = {enemy: enemy.hp for enemy in self.enemies.values()}
        for unit in self.own.values():
            if unit.action and unit.action.verb is Verb.ATTACK:
                victim = self.world.at.get(unit.action.cell)
                if victim in left and (victim.dest == victim.cell or victim.free_at > unit.free_at):
                    left[victim] -= unit.kind.damage
        return left

    @cached_property
    def threats(self) -> list[Unit]:
        """The enemies that can strike, with those about to leave a building."""
        found = []
        for enemy in self.enemies.values():
            if enemy.kind.damage:
                found.append(enemy)
            elif enemy.product and 0 < enemy.product.free_at - self.now <= NOTICE_CYCLES:
                found.append(enemy.product)
        return found

    @cached_property
    def armed(self) -> int:
        """Where the threats are, or are going."""
        cells = 0
        for enemy in self.threats:
            cells |= 1 << enemy.dest
        return cells

    @cached_property
    def enemy_buildings(self) -> int:
        return sum(1 << enemy.cell for enemy in self.enemies.values() if not enemy.kind.step)

    @cached_property
    def bases(self) -> int:
        return sum(1 << unit.cell for unit in self.own.values() if unit.kind.stockpile)

    @cached_property
    def nodes(self) -> int:
        return sum(1 << cell for cell in self.world.nodes)

    @cached_property
    def gaps(self) -> int:
        """The holes that mining has made in a row of nodes, which may be the only way through."""
        nodes, stride = self.nodes, self.grid.stride
        between = nodes << 1 & nodes >> 1 | nodes << stride & nodes >> stride
        ground = self.grid.open
        return between & (ground << 1 & ground >> 1 | ground << stride & ground >> stride)

    @cached_property
    def keep_clear(self) -> int:
        """Exits, the sides of nodes and promised sites: no place to stand about."""
        busy, sites = self.nodes, 0
        for unit in self.own.values():
            if not unit.kind.step:
                busy |= 1 << unit.cell
            elif unit.owes:
                sites |= 1 << unit.goal
        return self.grid.spread(busy | sites)

    @cached_property
    def home(self) -> int:
        """The cells close to what cannot run: our buildings, and our workers at a site."""
        cells = 0
        for unit in self.own.values():
            if not unit.kind.step or (unit.action and unit.action.kind):
                cells |= self.grid.zone(unit.cell, HOME_STEPS)
        return cells

    def stays_put(self, enemy: Unit) -> bool:
        """Whether a blow begun now would still find it on its cell."""
        return enemy.dest == enemy.cell or enemy.free_at > self.now + BLOW_CYCLES

    def way(self, unit: Unit, goals: int, limit: int = -1) -> int | None:
        """The best first steps toward the nearest goal: 0 to wait, None if there is no way."""
        grid = self.grid
        here = 1 << unit.cell
        if goals & here:
            return 0
        beside = grid.spread(here) ^ here
        first, steps = grid.flood(goals, grid.open, beside, limit)
        if not first:
            return None
        # Those on the move will be gone by the time that it gets there, unless they are close.
        standing = self.world.bodies & ~self.world.leaving
        crowd = standing | self.booked & grid.zone(unit.cell, 2)
        round_them, _ = grid.flood(goals, grid.open & ~crowd, beside, steps + DETOUR_STEPS)
        if round_them and not round_them & self.vacant:
            crowd |= beside & ~self.vacant
            round_them, _ = grid.flood(goals, grid.open & ~crowd, beside, steps + 2)
            return round_them
        pressing = unit.order in ("gather", "build") or unit.stalled > SHOVE_CYCLES
        if pressing and not round_them and not first & self.vacant:
            self.shove(unit, first)
        return (round_them or first) & self.vacant

    def shove(self, unit: Unit, cells: int) -> None:
        """Ask the friends who stand on these cells to step aside."""
        for cell in each(cells & self.world.bodies & ~self.world.leaving):
            friend = self.world.at[cell]
            if friend.id in self.own and friend.shoved <= self.now:
                friend.shoved, friend.shoved_from = self.now + SHOVE_CYCLES, unit.cell

    def step(self, unit: Unit, cells: int, toward: int) -> Action | None:
        """A move to one of `cells`, keeping to the straight line to `toward`."""
        if not cells:
            return None
        x, y = self.grid.xy(toward)

        def off_line(cell: int) -> float:
            cx, cy = self.grid.xy(cell)
            return (cx - x) ** 2 + (cy - y) ** 2 + self.world.dice.random()

        single = not cells & (cells - 1)
        return Action(
            Verb.MOVE, cells.bit_length() - 1 if single else min(each(cells), key=off_line)
        )
