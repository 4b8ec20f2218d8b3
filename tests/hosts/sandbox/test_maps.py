from itertools import combinations
from math import dist

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox, Scenario
from rtsai.hosts.sandbox.maps import MAPS

LANDS = [name for name, kind in MAPS.items() if not kind.islands]


def start(seats=2, **setup):
    return Sandbox(Setup(tuple(Seat(f"p{n + 1}", n) for n in range(seats)), **setup))


@pytest.mark.parametrize("name", LANDS)
@pytest.mark.parametrize("seed", range(3))
def test_two_seats_get_the_same_ground_turned_half_round(name, seed):
    game = start(map=name, seed=seed)
    rows, (width, height) = list(game.terrain()), game.map_size()
    assert (len(rows[0]), len(rows)) == (width, height)
    assert set("".join(rows)) == {".", "#"}
    assert rows == [row[::-1] for row in reversed(rows)]
    for things in (
        {(node.item, node.x, node.z) for node in game.nodes("p1")},
        {("start", *faction.start) for faction in game.factions()},
    ):
        assert things == {(what, width - x, height - z) for what, x, z in things}


@pytest.mark.parametrize("name", LANDS)
@pytest.mark.parametrize("seats", [3, 5, 8])
def test_every_seat_reaches_the_others_and_has_as_much_at_home(name, seats):
    game = start(seats, map=name, seed=seats)
    starts = [faction.start for faction in game.factions()]
    assert min(dist(*pair) for pair in combinations(starts, 2)) > 27
    assert all(game.path_length("p1", starts[0], other) for other in starts[1:])
    for home in starts:
        close = [node.item for node in game.nodes("p1") if dist(home, (node.x, node.z)) < 8]
        assert sorted(close) == ["ore"] * 3 + ["wood"] * 3


def test_the_seed_decides_the_map():
    assert start(seed=1).terrain() == start(seed=1).terrain() != start(seed=2).terrain()


def test_the_largest_base_fits_among_the_most_nodes(rules_with):
    rules = rules_with(hq={"size": 5})
    for item in rules["items"]:
        item["nodes"] = 6
    for seed in range(10):
        assert len(start(3, rules=rules, seed=seed).entities("p3")) == 5


@pytest.mark.parametrize(
    ("begin", "message"),
    [
        (lambda: start(1), "seats 2 to 8 factions, not 1"),
        (lambda: start(9), "seats 2 to 8 factions, not 9"),
        (lambda: start(map="moon"), "unknown map 'moon'; the sandbox has plains"),
        (lambda: Scenario(seats=[Seat("p1", 1), Seat("p2", 2, bot="rush")]), "unknown bot 'rush'"),
        (lambda: Scenario(seats=[Seat("p1", 1), Seat("p1", 2)]), "a faction of its own"),
        (lambda: Scenario(["1.2", ".."]), "rows of equal length"),
        (lambda: Scenario(["1?2"]), "unknown map mark '?'"),
        (lambda: Scenario(["1.."]), "a digit for each"),
        (lambda: Scenario(["1.2"]), "no room for p1's hq"),
    ],
)
def test_a_match_that_cannot_be_set_up_says_why(begin, message):
    with pytest.raises(RtsaiError, match=message):
        begin()


@pytest.mark.parametrize(("seats", "seed"), [(2, 0), (2, 1), (2, 2), (3, 0), (4, 0)])
def test_each_seat_has_an_island_of_its_own_with_its_nodes_on_dry_land(seats, seed):
    game = start(seats, map="islands", seed=seed)
    rows, starts = game.terrain(), [faction.start for faction in game.factions()]
    assert not any(game.path_length("p1", *pair) for pair in combinations(starts, 2))
    assert {rows[int(node.z)][int(node.x)] for node in game.nodes("p1")} == {"."}
    assert seats > 2 or list(rows) == [row[::-1] for row in reversed(rows)]
