import json

import pytest

from rtsai.core.saves import seal, unseal
from rtsai.missions.areas import spread
from rtsai.missions.scouting import Errand, Scouting, next_errand


class Road:
    """Areas in a row, each drawn as its cost or as `#`."""

    def __init__(self, picture):
        self.picture = picture

    def neighbours(self, area):
        return [a for a in (area - 1, area + 1) if 0 <= a < len(self.picture)]

    def cost(self, area):
        return None if self.picture[area] == "#" else int(self.picture[area])


def test_areas_come_nearest_first_by_cost():
    assert list(spread(Road("13111#1"), 2)) == [(2, 0), (3, 1), (4, 2), (1, 3), (0, 4)]
    assert list(spread(Road("13111#1"), 2, within=2)) == [(2, 0), (3, 1), (4, 2)]


def test_two_scouts_take_different_areas_nearest_first():
    road, scouting = Road("12111"), Scouting(seen={2: 0})
    assert next_errand(scouting, road, 7, 2, now=0, stale_after=9) == Errand(3, unexplored=True)
    assert next_errand(scouting, road, 8, 2, now=0, stale_after=9) == Errand(1, unexplored=True)
    with pytest.raises(ValueError, match="claimed by unit 7"):
        scouting.claim(8, 3)


def test_with_all_in_reach_explored_a_scout_patrols_the_stalest_area():
    road, scouting = Road("1111#1"), Scouting(seen={0: 30, 1: 8, 2: 5, 3: 5})
    assert next_errand(scouting, road, 7, 0, now=30, stale_after=20) == Errand(2, unexplored=False)
    assert next_errand(scouting, road, 7, 0, now=30, stale_after=26) is None
    assert scouting.claims == {}


def test_an_area_that_a_scout_gave_up_on_is_left_alone_for_a_while():
    road, scouting = Road("11"), Scouting(seen={0: 0})
    next_errand(scouting, road, 7, 0, now=0, stale_after=99)
    scouting.give_up(7, until=10)
    assert next_errand(scouting, road, 8, 0, now=9, stale_after=99) is None
    assert next_errand(scouting, road, 8, 0, now=10, stale_after=99) == Errand(1, unexplored=True)


def test_scouting_survives_a_save():
    scouting = Scouting(seen={4: 1.5}, claims={5: 7}, barred={6: 9})
    data = json.loads(json.dumps(seal("scouting", 1, scouting)))
    assert unseal("scouting", 1, Scouting, data) == scouting
