from collections import deque

from hypothesis import given
from hypothesis import strategies as st

from rtsai.hosts.microrts.grid import Grid, each

SPOTS = st.tuples(st.integers(0, 6), st.integers(0, 4))


@given(walls=st.sets(SPOTS, max_size=14), start=SPOTS, goal=SPOTS)
def test_a_flood_takes_as_many_steps_as_a_walk_cell_by_cell(walls, start, goal):
    grid, walls = Grid(7, 5), walls - {start}
    for wall in walls:
        grid.block(grid.cell(*wall))
    walked, queue = {start: 0}, deque([start])
    while queue:
        x, y = here = queue.popleft()
        for spot in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
            if 0 <= spot[0] < 7 and 0 <= spot[1] < 5 and spot not in walls and spot not in walked:
                walked[spot] = walked[here] + 1
                queue.append(spot)
    source = 1 << grid.cell(*start)
    met, steps = grid.flood(source, grid.open, 1 << grid.cell(*goal))
    assert (steps if met else None) == walked.get(goal)
    assert set(map(grid.xy, each(grid.region(source, grid.open)))) == set(walked)


@given(spot=SPOTS, weapon=st.sampled_from([1, 3]))
def test_range_is_a_straight_line_and_never_wraps_round_the_map(spot, weapon):
    grid = Grid(7, 5)
    covered = grid.in_range(1 << grid.cell(*spot), weapon) & grid.all
    assert set(map(grid.xy, each(covered))) == {
        (x, y)
        for x in range(7)
        for y in range(5)
        if (x - spot[0]) ** 2 + (y - spot[1]) ** 2 <= weapon**2
    }
