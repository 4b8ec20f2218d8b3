from collections import deque
from random import Random

import pytest

from rtsai.hosts.sandbox.ground import Grid, Ground, Plot, apart, between


def cells_of(square):
    return [(square.x + a, square.z + b) for a in range(square.size) for b in range(square.size)]


def walks_to(goal, free):
    """The oracle: a plain breadth-first search."""
    steps, queue = {goal: 0}, deque([goal])
    while queue:
        x, z = cell = queue.popleft()
        for other in ((x + 1, z), (x - 1, z), (x, z + 1), (x, z - 1)):
            if other in free and other not in steps:
                steps[other] = steps[cell] + 1
                queue.append(other)
    return steps


@pytest.mark.parametrize("seed", range(10))
def test_a_walk_is_a_shortest_one_and_cuts_no_corner(seed):
    dice, grid = Random(seed), Grid(13, 9)
    free = [(x, z) for x in range(13) for z in range(9) if dice.random() > 0.3]
    ground = Ground(grid, sum(grid.cover(Plot(*cell)) for cell in free), seed)
    goal = dice.choice(free)
    shortest = walks_to(goal, free)
    for start in free:
        (x, z), walked = start, 0
        while step := ground.step(x, z, Plot(*goal)):
            assert {(step.x, z), (x, step.z), (step.x, step.z)} <= set(free)
            walked += abs(step.x - x) + abs(step.z - z)
            x, z = step.x, step.z
        assert (walked if (x, z) == goal else None) == shortest.get(start)


def test_distances_are_between_the_nearest_cells():
    dice = Random(0)
    for _ in range(300):
        one, other = (Plot(*dice.choices(range(9), k=2), dice.randint(1, 4)) for _ in range(2))
        pairs = [(a, b) for a in cells_of(one) for b in cells_of(other)]
        assert between(one, other) == min((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 for a, b in pairs)


@pytest.mark.parametrize("square", [Plot(0, 0), Plot(5, 4, 3), Plot(11, 7, 2)])
def test_sight_is_a_disc_that_stops_at_the_edge(square):
    grid = Grid(13, 9)
    seen = {(x, z) for x, z, _ in grid.plots(grid.disc(square, 3.5))}
    assert seen == {(x, z) for x in range(13) for z in range(9) if apart(x, z, square) <= 3.5**2}
