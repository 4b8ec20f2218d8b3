import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtsai.core.errors import SaveError
from rtsai.core.saves import digest
from rtsai.hosts.demos.missions import HexGame, Scenario, load_scenario
from rtsai.hosts.demos.missions.audit import Audit
from rtsai.hosts.demos.missions.checking import check_scenario
from rtsai.hosts.demos.missions.hexes import Hex
from rtsai.hosts.demos.missions.maps import drawn
from rtsai.hosts.demos.missions.rules import Rules
from rtsai.hosts.demos.missions.scenario import Placement, Side, Size
from rtsai.missions.priorities import USUAL_ORDER, Priorities

SAMPLES = Path(__file__).parents[3] / "samples"


def test_the_demo_starts_with_four_factions_of_six_infantry():
    units = HexGame().world.state.units.values()
    assert Counter((u.faction, u.kind) for u in units) == {(f"p{n}", "infantry"): 6 for n in "1234"}


@pytest.mark.parametrize("seed", [0, 1])
def test_a_seeded_game_is_won_with_no_jam_and_no_area_scouted_twice(seed):
    game = HexGame(seed=seed)
    audit = Audit(game)
    while not game.finished:
        game.play_turn(audit.observe)
    capitals = [site for site in game.world.state.sites.values() if site.kind == "capital"]
    assert [site.owner for site in capitals] == [game.winner] * 4
    assert audit.shared_areas == 0
    assert audit.longest_wait <= 3


def test_a_game_saved_and_resumed_ends_with_the_same_hash():
    whole, broken = HexGame(seed=2), HexGame(seed=2)
    whole.run()
    while not broken.finished:
        broken.play_turn()
        if broken.turns_played % 12 == 0:
            broken = HexGame.resume(json.loads(json.dumps(broken.save(), sort_keys=True)))
    assert broken.turns_played > 12
    assert (broken.winner, broken.hash()) == (whole.winner, whole.hash())
    assert whole.hash() != HexGame(seed=2).hash()


def test_a_damaged_save_or_another_kind_is_refused():
    game = HexGame()
    save = game.save()
    save["state"]["world"]["funds"]["p1"] = 999
    with pytest.raises(SaveError, match="checksum"):
        HexGame.resume(save)
    save["state"]["world"]["units"]["1"][3] = 9999
    with pytest.raises(SaveError, match="does not fit its map"):
        HexGame.resume(save | {"checksum": digest(save["state"])})
    with pytest.raises(SaveError, match="not a hex game save"):
        HexGame.resume(game.ai.save())


def test_a_save_in_which_a_faction_knows_of_hexes_off_the_map_is_refused():
    game = HexGame()
    game.ai._faction("p1").state.routes[0] = [0, 9999]
    with pytest.raises(SaveError, match="off its map"):
        HexGame.resume(game.save())


def test_the_stored_scenario_still_opens_and_is_played_to_a_win():
    game = HexGame(load_scenario(SAMPLES / "hex-scenario-1.yaml"))
    assert game.run() in ("west", "east")


def test_the_stored_save_still_opens_and_plays_on():
    game = HexGame.resume(json.loads((SAMPLES / "hex-save-1.json").read_text(encoding="utf-8")))
    assert game.turns_played == 5
    assert game.ai.state("west").routes
    assert game.run() in ("west", "east")


@settings(max_examples=12)
@given(st.integers(), st.integers(10, 25), st.integers(10, 20), st.integers(2, 4))
def test_every_seeded_map_passes_the_checks_of_a_drawn_one(seed, columns, rows, seats):
    sides = tuple(Side(id=str(seat)) for seat in range(seats))
    scenario = drawn(Scenario(size=Size(columns, rows), factions=sides), seed)
    assert check_scenario(scenario).hex_map().width == columns


@settings(max_examples=8)
@given(
    st.integers(0, 999),
    st.builds(
        Priorities,
        order=st.permutations(USUAL_ORDER).map(tuple),
        support=st.booleans(),
        capital_defence=st.booleans(),
        garrison=st.integers(0, 4),
        scouts=st.integers(0, 3),
        assault_size=st.integers(1, 4),
        notice_range=st.integers(1, 6),
        rally_range=st.integers(1, 9),
        stale_after=st.integers(1, 9),
        lost_after=st.integers(1, 9),
        mass_for=st.integers(0, 4),
    ),
    st.integers(1, 4),
)
def test_any_priorities_play_the_same_after_a_save(seed, priorities, sight):
    small = {"size": Size(10, 10), "starting_units": 4, "turns": 12, "rules": Rules(sight=sight)}
    game = HexGame(Scenario(priorities=priorities, **small), seed)
    for _ in range(6):
        game.play_turn()
    resumed = HexGame.resume(json.loads(json.dumps(game.save(), sort_keys=True)))
    assert (resumed.run(), resumed.hash()) == (game.run(), game.hash())


@pytest.fixture
def world():
    """Blue's 1 and 2 and red's 3 touch each other; red's 4 is out of blue's sight."""

    def side(id, capital, *places):
        return Side(id=id, capital=capital, units=tuple(Placement(at=Hex(*at)) for at in places))

    sides = side("blue", Hex(0, 0), (1, 0), (1, 1)), side("red", Hex(9, 0), (2, 0), (9, 1))
    world = HexGame(Scenario(hexes=("..........", "~........."), factions=sides)).world
    world.begin_turn("blue")
    return world


@pytest.mark.parametrize(
    "order",
    [
        ("step", 1, 10),
        ("step", 1, 2),
        ("step", 1, 5),
        ("step", 3, 3),
        ("step", 9, 0),
        ("swap", 1, 3),
        ("strike", 1, 2),
        ("strike", 1, 4),
        ("strike", 3, 1),
        ("recruit", "blue", "infantry"),
        ("set_route", "blue", 9, [9, 0]),
    ],
    ids=str,
)
def test_an_order_that_breaks_a_rule_does_nothing(world, order):
    before = repr(world.state)
    getattr(world, order[0])(*order[1:])
    assert repr(world.state) == before


def test_a_unit_strikes_once_a_turn_and_harder_with_a_friend_beside_its_enemy(world):
    world.strike(1, 3)
    world.strike(1, 3)
    assert 20 - world.state.units[3].strength in (3, 4, 5, 6)
    assert world.state.dice.rolls == 1


def test_fog_hides_far_units_and_sites(world):
    assert [unit.id for unit in world.units("blue")] == [1, 2, 3]
    assert world.unit("blue", 4) is None
    assert [site.owner for site in world.sites("blue")] == ["blue"]
