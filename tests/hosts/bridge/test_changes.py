"""Observations that give only what has changed."""

import json
import struct
from base64 import b64encode
from itertools import count
from math import inf, nan

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from rtsai import Catalogue, Entity, EntityType, ResourceNode, RtsaiError
from rtsai.hosts.bridge.engine_side import EngineSide
from rtsai.hosts.bridge.observations import Observer
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import Sandbox

CATALOGUE = Catalogue(("gold",), (EntityType("elf", "soldier"),), near=8)


def elf(id, **fields):
    return {"id": id, "type": "elf", "faction": "red", "x": id, "z": 0} | fields


def packed(*move):
    return {"packed": b64encode(struct.pack("<qddd", *move)).decode()}


FIRST = {
    "stock": {"gold": 5},
    "entities": [elf(1), elf(2), elf(3)],
    "enemies": [elf(9, faction="blue")],
    "nodes": [{"id": 5, "item": "gold", "x": 1, "z": 1, "amount": 50}],
}
SAME = {"stock": {"gold": 5}, "entities": {}, "enemies": {}, "nodes": {}}


@pytest.fixture
def see():
    observer = Observer(CATALOGUE)
    observer.read(FIRST, played=True)
    return lambda played=True, **lists: observer.read(SAME | lists, played=played)


def test_a_unit_moves_another_takes_an_order_one_dies_and_one_is_born(see):
    changes = {"moved": [[1, 4.5, 6, 0.5]], "changed": [elf(4), elf(2, order="move")]}
    seen = see(entities=changes | {"ids": [1, 2, 4]})
    assert seen.entities == (
        Entity(1, "elf", "red", 4.5, 6, 0.5),
        Entity(2, "elf", "red", 2, 0, order="move"),
        Entity(4, "elf", "red", 4, 0),
    )
    assert ([e.id for e in seen.enemies], seen.nodes[0].amount) == ([9], 50)


def test_a_packed_move_arrives_to_the_last_bit_beside_a_written_one(see):
    seen = see(entities=packed(3, 0.1 + 0.2, 1 / 3, 0.5) | {"moved": [[1, 4, 6, 1]]})
    assert seen.entities[::2] == (
        Entity(1, "elf", "red", 4, 6),
        Entity(3, "elf", "red", 0.1 + 0.2, 1 / 3, 0.5),
    )


def test_without_ids_nobody_has_gone_and_a_new_one_comes_last(see):
    assert [e.id for e in see(entities={"changed": [elf(0), elf(2)]}).entities] == [1, 2, 3, 0]


def test_other_spellings_give_the_same(see):
    assert see(entities={"Moved": [[1.0, "4", 6, 1]], "IDs": [1.0]}).entities == (
        Entity(1, "elf", "red", 4, 6),
    )


@pytest.mark.parametrize(
    ("lists", "cause"),
    [
        ({"enemies": {"ids": [9, 8]}}, "enemies.ids: 8 is neither in the last observation"),
        ({"enemies": {"ids": [9, 9]}}, "enemies.ids: the id 9 is listed twice"),
        ({"enemies": {"ids": [], "moved": [[9, 1, 1, 1]]}}, "9 is not in the list"),
        ({"enemies": {"moved": [[9, 1, 1]]}}, "moved[0]: must be a list of 4 values"),
        ({"enemies": {"moved": [[9, 1, None, 1]]}}, "moved[0][2]: must be a number"),
        ({"enemies": {"moved": [[9, 1e300, 1, 1]]}}, "too large"),
        ({"enemies": packed(8, 1, 1, 1)}, "8 is not in the list"),
        ({"enemies": packed(9, nan, 1, 1)}, "packed: 9 has a number that is NaN or too large"),
        ({"enemies": packed(9, 1, 1, -inf)}, "NaN or too large"),
        ({"enemies": {"packed": "AAAA"}}, "must be base64 of 32 bytes a row"),
        ({"enemies": {"packed": "å"}}, "must be base64"),
        ({"enemies": {"packed": []}}, "packed: must be text"),
        ({"enemies": {"gone": [9]}}, "unknown key 'gone'"),
        ({"enemies": {"changed": [elf(2)]}}, "the id 2 is in both entities and enemies"),
        ({"enemies": [elf(7), elf(7)]}, "observe.enemies: the id 7 is listed twice"),
        ({"enemies": {"changed": [{"id": 9}]}}, "enemies.changed[0].type: is missing"),
        ({"nodes": {"moved": [[5, 1, 1, 1]]}}, "only entities move"),
        ({"nodes": {"changed": [FIRST["nodes"][0] | {"item": "tin"}]}}, "unknown item 'tin'"),
    ],
)
def test_changes_that_do_not_fit_are_refused_whole(see, lists, cause):
    before = json.dumps(str(see()))
    with pytest.raises(RtsaiError) as error:
        see(entities={"moved": [[1, 7, 7, 1]], "ids": [1, 2]}, **lists)
    assert cause in str(error.value)
    assert json.dumps(str(see())) == before


def test_what_no_plan_commands_may_have_other_types_and_orders(see):
    assert see(enemies=[elf(9, type="troll")]).enemies[0].type == "troll"
    troll = elf(1, type="troll", order="patrol")
    assert see(played=False, entities=[troll]).entities[0].order == "patrol"
    with pytest.raises(RtsaiError, match="order: must be one of"):
        see(entities=[troll])


FIGURES = st.sampled_from([0, 1, 0.25])
ENTITIES = st.builds(
    Entity,
    id=st.integers(0, 4),
    type=st.just("elf"),
    faction=st.just("red"),
    x=FIGURES,
    z=st.just(1),
    health=FIGURES,
    progress=st.just(1) | FIGURES,
    order=st.sampled_from(["idle", "cast"]),
    queue=st.sampled_from([(), ("elf",)]),
    aboard=st.sampled_from([None, 2]),
    ready=st.sampled_from([(), ("bless",)]),
)
NODES = st.builds(ResourceNode, st.integers(0, 2), st.just("gold"), FIGURES, FIGURES, FIGURES)
LISTS = [st.lists(records, unique_by=lambda r: r.id) for records in (*[ENTITIES] * 3, NODES)]


@settings(max_examples=20)
@given(st.lists(st.tuples(*LISTS), min_size=2, max_size=5))
def test_whatever_happens_the_changes_add_up_to_the_whole(worlds):
    game, observer = Sandbox(Setup((Seat("p1", 1), Seat("p2", 2)))), Observer(CATALOGUE)
    welcome = {"value": {"capabilities": ["allies", "changes"]}, "nextThink": 0}
    reply = json.dumps({"kind": "done", "orders": [], "events": []} | welcome)
    side = EngineSide(game, lambda _: reply)
    side.hello()
    game.stock = lambda _: {"gold": 1}
    names = ("entities", "enemies", "allied_entities", "nodes")
    for number, world in enumerate(worlds):
        lists = [[evolve(r, id=r.id + n) for r in rows] for rows, n in zip(world, count(0, 10))]
        for name, rows in zip(names, lists, strict=True):
            setattr(game, name, lambda _, rows=rows: rows)
        asked = json.dumps({"question": "observe", "faction": "p1", "orders": []})
        value = json.loads(side.answer(asked))["value"]
        assert isinstance(value["entities"], dict) == (number > 0)
        seen = observer.read(value, played=True)
        assert [list(getattr(seen, name)) for name in names] == lists
