"""Sets of cells as the bits of one integer, so that a flood moves its whole front at once."""

from collections.abc import Iterator

MARGIN = 4
"""Unused columns and rows around the map, which keep a shift from wrapping into it."""
HORIZON = 3
"""How many steps ahead `Grid.reach` looks."""


class Grid:
    """A cell is a bit's number; `cells` are masks."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.stride = width + MARGIN
        self.sides = (-self.stride, 1, self.stride, -1)
        """The offsets of a cell's neighbours, in the engine's order of directions."""
        row = (1 << width) - 1
        self.all = sum(row << self.cell(0, y) for y in range(height))
        self.open = self.all
        """The cells with no wall, building or node."""
        self._reaches: dict[tuple[int, int], tuple[int, ...]] = {}
        self._zones: dict[tuple[int, int], int] = {}

    def cell(self, x: int, y: int) -> int:
        return (y + MARGIN) * self.stride + x

    def cell_at(self, x: float, z: float) -> int:
        """The cell under a point, or the nearest one to a point off the map."""
        return self.cell(int(min(max(x, 0), self.width - 1)), int(min(max(z, 0), self.height - 1)))

    def xy(self, cell: int) -> tuple[int, int]:
        y, x = divmod(cell, self.stride)
        return x, y - MARGIN

    def distance(self, a: int, b: int) -> int:
        """Steps, on open ground."""
        stride = self.stride
        return abs(a % stride - b % stride) + abs(a // stride - b // stride)

    def block(self, cell: int) -> None:
        self.open &= ~(1 << cell)
        self._reaches.clear()

    def unblock(self, cell: int) -> None:
        self.open |= 1 << cell
        self._reaches.clear()

    def spread(self, cells: int) -> int:
        """These cells and their neighbours."""
        return cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def zone(self, cell: int, radius: int) -> int:
        """The cells within so many steps, walls or not."""
        zone = self._zones.get((cell, radius))
        if zone is None:
            zone = 1 << cell
            for _ in range(radius):
                zone = self.spread(zone) & self.all
            self._zones[cell, radius] = zone
        return zone

    def in_range(self, cells: int, weapon_range: int) -> int:
        """The cells within a weapon's range, 1 or 3, of any of these. Range is a straight line."""
        if weapon_range == 1:
            return self.spread(cells)
        across = cells << 2 | cells >> 2
        corners = across << 2 * self.stride | across >> 2 * self.stride
        return self.spread(self.spread(self.spread(cells))) | corners

    def reach(self, cell: int, weapon_range: int) -> tuple[int, ...]:
        """What a unit on `cell` can hit after no step, after one, and so on to `HORIZON`."""
        reach = self._reaches.get((cell, weapon_range))
        if reach is None:
            stands = [1 << cell]
            for _ in range(HORIZON):
                stands.append(self.spread(stands[-1]) & self.open)
            reach = tuple(self.in_range(cells, weapon_range) for cells in stands)
            self._reaches[cell, weapon_range] = reach
        return reach

    def flood(self, source: int, ground: int, until: int, limit: int = -1) -> tuple[int, int]:
        """Spread over `ground` to the first cells of `until`: those, or 0, and the steps taken."""
        stride, steps = self.stride, 0
        front = source & ground
        ground ^= front
        while front and steps != limit:
            if met := front & until:
                return met, steps
            front = (front << 1 | front >> 1 | front << stride | front >> stride) & ground
            ground ^= front
            steps += 1
        return 0, steps

    def region(self, source: int, ground: int) -> int:
        """All of `ground` that can be walked to from `source`."""
        region, grown = 0, source & ground
        while grown != region:
            region, grown = grown, self.spread(grown) & ground
        return region

    def plugs(self, cell: int, ground: int, way_round: int) -> bool:
        """Whether filling a cell would leave no way between its sides, nooks apart, close by."""
        nearby = ground & self.zone(cell, way_round) & ~(1 << cell)
        sides = nearby & self.zone(cell, 1)
        sides &= nearby << 1 | nearby >> 1 | nearby << self.stride | nearby >> self.stride
        return not sides or bool(sides & ~self.region(sides & -sides, nearby))


def each(cells: int) -> Iterator[int]:
    """The cells of a mask, in ascending order."""
    while cells:
        lowest = cells & -cells
        yield lowest.bit_length() - 1
        cells ^= lowest
