from math import nan
from types import SimpleNamespace

import pytest


@pytest.fixture
def town(field):
    """Two towns under fog, and the id of each thing in them."""
    game = field(wall=3, fog=True)
    ours = {"hq": (2.5, 2.5), "barracks": (2.5, 7.5), "forge": (2, 12), "worker": (6, 6)}
    ours |= {"soldier": (7, 7)}
    ids = {type: game.spawn("p1", type, *at) for type, at in ours.items()}
    ids["their_hq"] = game.spawn("p2", "hq", 35.5, 5.5)
    ids["their_worker"] = game.spawn("p2", "worker", 30, 5)
    ids["balloon"] = game.spawn("p2", "balloon", 12, 7)
    ids["node"] = game.add_node("ore", 8.5, 2.5)
    game.place("p1", ids["worker"], "range", 2.5, 16.5)
    return game, SimpleNamespace(**ids, site=game.find("p1", "range")[0].id)


ILLEGAL = [
    ("train", lambda i: (i.their_hq, "worker", 1), "not its building"),
    ("train", lambda i: (i.hq, "soldier", 1), "cannot make that"),
    ("train", lambda i: (i.hq, "carts", 1), "not a unit"),
    ("train", lambda i: (i.site, "archer", 1), "not finished"),
    ("train", lambda i: (i.barracks, "champion", 1), "prerequisite missing"),
    ("research", lambda i: (i.forge, "mail"), "prerequisite missing"),
    ("research", lambda i: (i.hq, "worker"), "not a technology"),
    ("place", lambda i: (i.their_worker, "house", 10, 15), "not its unit"),
    ("place", lambda i: (i.soldier, "house", 10, 15), "cannot make that"),
    ("place", lambda i: (i.worker, "soldier", 10, 15), "not a building"),
    ("place", lambda i: (i.worker, "house", 40, 15), "off the map"),
    ("place", lambda i: (i.worker, "house", nan, 15), "off the map"),
    ("place", lambda i: (i.worker, "house", 20, 1), "ground taken"),
    ("place", lambda i: (i.worker, "house", 4, 4), "ground taken"),
    ("place", lambda i: (i.worker, "house", 8, 2), "ground taken"),
    ("place", lambda i: (i.worker, "house", 12, 7), "ground taken"),
    ("assist", lambda i: ([i.worker], i.hq), "already finished"),
    ("assist", lambda i: ([i.soldier], i.site), "cannot make that"),
    ("repair", lambda i: ([i.soldier], i.hq), "cannot repair"),
    ("repair", lambda i: ([i.worker], i.site), "not finished"),
    ("repair", lambda i: ([i.worker], i.their_hq), "not its building"),
    ("gather", lambda i: ([i.soldier], i.node), "cannot gather"),
    ("gather", lambda i: ([i.worker], i.hq), "no such node"),
    ("move", lambda i: ([i.hq], 9, 9), "not its unit"),
    ("move", lambda i: ([i.their_worker], 9, 9), "not its unit"),
    ("attack_move", lambda i: ([i.soldier], nan, 9), "off the map"),
    ("attack", lambda i: ([i.soldier], i.worker), "not an enemy"),
    ("attack", lambda i: ([i.soldier], i.their_hq), "hidden target"),
    ("attack", lambda i: ([i.soldier], i.balloon), "cannot hit that"),
    ("attack", lambda i: ([i.soldier], 999), "no such target"),
]


@pytest.mark.parametrize(("order", "arguments", "cause"), ILLEGAL)
def test_an_illegal_order_is_counted_and_changes_nothing(town, order, arguments, cause):
    game, ids = town
    before = game.save()
    getattr(game, order)("p1", *arguments(ids))
    assert game.refused == {f"{order}: {cause}": 1}
    assert game.save() == before


def test_a_batch_is_taken_as_far_as_stock_queue_and_supply_go(town):
    game, ids = town
    game.set_stock("p1", ore=149)
    game.train("p1", ids.hq, "worker", 3)
    assert game.stock("p1")["ore"] == 49
    game.set_stock("p1", ore=1000)
    game.train("p1", ids.hq, "worker", 4)
    game.train("p1", ids.barracks, "soldier", 4)
    assert [len(game.entity(id).queue) for id in (ids.hq, ids.barracks)] == [5, 3]
    assert list(game.refused) == ["train: cannot afford", "train: queue full", "train: no supply"]


def test_a_limit_counts_what_is_under_way_in_any_building(town):
    game, ids = town
    for forge in (ids.forge, game.spawn("p1", "forge", 8, 18)):
        game.research("p1", forge, "blades")
    game.remove(ids.balloon)
    game.run_until(40)
    game.research("p1", ids.forge, "blades")
    for barracks in (ids.barracks, game.spawn("p1", "barracks", 12.5, 17.5)):
        game.train("p1", barracks, "champion", 1)
    assert game.refused == {"research: limit reached": 2, "train: limit reached": 1}


def test_a_site_is_found_where_it_fits_can_be_reached_and_plugs_no_pass(field):
    game = field(wall=20)
    game.spawn("p1", "worker", 2, 2)
    game.spawn("p1", "house", 10, 10)
    game.spawn("p2", "worker", 15, 15)
    off_map, taken, by_rock, beyond, guarded = (-5, 5), (11, 10), (19, 5), (30, 5), (15, 15)
    bad = [off_map, taken, by_rock, beyond, guarded, (nan, 5)]
    assert game.find_site("p1", "house", bad) is None
    assert game.find_site("p1", "house", [*bad, (5, 5), (6, 6)]) == (5, 5)


def test_path_length_is_the_walk_round_a_wall(field):
    ends = (10.5, 2.5), (30.5, 2.5)
    assert field().path_length("p1", *ends) == 20
    assert field(wall=19).path_length("p1", *ends) == pytest.approx(41, rel=0.1)
    assert field(wall=20).path_length("p1", *ends) is None
