"""A game that builds only on fixed slots, and so moves each site or proposes its own."""

from math import dist

import pytest

from rtsai import Point

SLOTS = [Point(15 + 2 * column, 3 + 2 * row) for column in range(4) for row in (0, 1, 8, 9)]


def on_slots(game, choose):
    legal = game.find_site

    def find_site(faction, type, spots):
        free = [slot for slot in SLOTS if legal(faction, type, [slot]) == slot]
        return choose(free, spots) if free and spots else None

    game.find_site = find_site


def nearest_slot(free, spots):
    return min(free, key=lambda slot: dist(slot, spots[0]))


def first_slot(free, spots):
    return free[0]


@pytest.mark.parametrize("choose", [nearest_slot, first_slot])
def test_twelve_houses_on_fixed_slots_are_twelve(match, choose):
    game = match(stock=5000, build=["house"] * 12)
    on_slots(game, choose)
    game.play(240)
    sites = [Point(*order.args[2:]) for order in game.orders("place")]
    assert game.count("house") == len(sites) == 12
    assert set(sites) <= set(SLOTS)


def test_a_slot_where_building_keeps_failing_is_given_up_for_another(match):
    game = match(stock=5000, build=["house"])
    on_slots(game, nearest_slot)
    game.drops["place"] = 2
    game.play(60)
    first, second, third = (order.args[2:] for order in game.orders("place"))
    assert first == second != third
    assert game.count("house") == 1
