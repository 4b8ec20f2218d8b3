import json

import pytest

from rtsai import DocumentError, RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario, read_map

ROWS = [
    "oo......................................",
    "........................................",
    "....1..............#...............2....",
    "...................#....................",
    "ww.................~....................",
    *["." * 40] * 7,
    "...................................3....",
    "." * 40,
]


def valley(**fields):
    return {"rows": "\n".join(ROWS), "places": {"ford": [19, 6]}, **fields}


def test_things_stand_at_their_places_and_those_of_an_empty_seat_are_left_out():
    things = [
        {"seat": 2, "type": "soldier", "count": 3, "at": "ford"},
        {"seat": 1, "type": "barracks", "at": [10, 8]},
        {"seat": 3, "type": "knight", "at": "ford"},
    ]
    game = Scenario(map=valley(things=things))
    assert [(int(e.x), int(e.z)) for e in game.find("p2", "soldier")] == [(19, 6)] * 3
    assert [(e.x, e.z, e.progress) for e in game.find("p1", "barracks")] == [(10.5, 8.5, 1)]
    assert "knight" not in {enemy.type for enemy in game.enemies("p1")}
    assert game.named_places() == {"ford": (19, 6)}


def test_a_bare_seat_has_its_things_alone():
    game = Scenario(map=valley(bare=2, things=[{"seat": 2, "type": "knight", "at": "ford"}]))
    assert [entity.type for entity in game.entities("p2")] == ["knight"]
    assert game.find("p1", "hq")


def test_a_creep_fights_everybody_and_keeps_nobody_from_winning():
    game = Scenario(map=valley(things=[{"type": "knight", "at": "ford"}]))
    passers = [game.spawn("p1", "worker", 17, 6), game.spawn("p2", "worker", 22, 6)]
    game.run_until(20)
    assert [game.entity(id) for id in passers] == [None, None]
    assert [(e.faction, int(e.x)) for e in game.enemies("p1") if e.type == "knight"] == [
        ("creeps", 19)
    ]
    game.remove(*(entity.id for entity in game.entities("p2")))
    assert game.winner() == "p1"


def test_a_plan_builds_on_the_slots_and_nowhere_else():
    slots = [[10, 2], [11, 8], [5, 9]]
    game = Scenario(seats=[Seat("p1", 1, "hard"), Seat("p2", 2)], map=valley(slots=slots))
    game.place("p1", game.find("p1", "worker")[0].id, "house", 15, 5)
    assert game.refused == {"place: not on a slot": 1}
    game.run_until(240, RtsAi(game).update)
    built = game.find("p1", "house", "barracks", "range", "forge")
    assert len(built) == 3
    assert all(any(abs(b.x - x) <= 1 >= abs(b.z - z) for x, z in slots) for b in built)


def test_a_save_keeps_the_places_the_slots_and_the_creeps():
    drawn = valley(slots=[[10, 2]], things=[{"type": "knight", "at": "ford"}])
    game, other = Scenario(map=drawn), Scenario(map=drawn | {"slots": []})
    game.places["camp"] = (3, 4)
    other.load(json.loads(json.dumps(game.save())))
    assert other.named_places() == {"ford": (19, 6), "camp": (3, 4)}
    assert other.find_site("p1", "barracks", [(8.5, 9.5)]) == (10.5, 2.5)
    assert other.enemies("p1") == game.enemies("p1")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"rows": "1..\n.2"}, "row 1 has 2 cells"),
        ({"rows": "..1.. .....\n..... ..2.."}, "row 0 has a space in it"),
        ({"rows": ["..1....2..", ".... ....."]}, "row 1 has a space in it"),
        ({"places": {"base": [4, 1]}}, "places.base: is built in"),
        ({"rows": "1.1"}, "needs the starts 1, 2"),
        ({"rows": "1.x.2"}, "row 0 has the mark 'x'"),
        ({"rows": "1...2"}, "seat 1's base needs 3 by 3"),
        ({"rows": "12" + "." * 300}, "past the limit of 256"),
        ({"places": {"far": [40, 1]}}, "off the map, which is 40 by 14"),
        ({"things": [{"type": "solider", "at": [1, 1]}]}, "soldier"),
        ({"things": [{"type": "soldier", "at": "fjord"}]}, "unknown place 'fjord'.*ford"),
        ({"things": [{"type": "soldier", "at": [1, 2, 3]}]}, r"name, or \[x, z\]"),
        ({"things": [{"type": "soldier", "at": "ford", "seat": 4}]}, "no start for seat 4"),
        ({"things": [{"type": "house", "at": [19, 3]}]}, "no room for a house"),
        ({"things": [{"type": "house", "at": "ford", "count": 2}]}, "only one building"),
        ({"bare": [2]}, "seat 2 would begin with nothing"),
    ],
)
def test_a_fault_is_named(tmp_path, fields, cause):
    drawn = fields if "rows" in fields else valley(**fields)
    (tmp_path / "map.json").write_text(json.dumps(drawn), encoding="utf-8")
    with pytest.raises(DocumentError, match=cause):
        read_map(tmp_path / "map.json")


@pytest.mark.parametrize("head", ["rows:", "rows: >"])
def test_rows_without_the_bar_are_never_read_as_a_smaller_map(tmp_path, head):
    rows = ["#######", ".......", ".1...2.", ".......", "#######"]
    (tmp_path / "map.yaml").write_text("\n  ".join([head, *rows]), encoding="utf-8")
    with pytest.raises(DocumentError, match=r"under `rows: \|`"):
        read_map(tmp_path / "map.yaml")


def test_a_game_is_warned_of_places_that_cannot_mean_what_they_say():
    plan = plan_from({"id": "far", "extends": "easy", "places": {"pass": [41, 3]}})
    game = Scenario(
        seats=[Seat("p1", 1, "far"), Seat("p2", 2)], map=valley(places={"ally": [1, 1]})
    )
    far, hidden = RtsAi(game, [plan]).warnings
    assert "places.pass: [41, 3] is off the map, which is 40 by 14" in far
    assert "ally: is never used, since this name is built in" in hidden
