"""Air, sea, transports, abilities, upgrades and races."""

import copy
import json

import pytest

from rtsai import DocumentError, RtsaiError
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.hosts.sandbox.rules import rules_from

EAST = range(25, 40)
STRAIT = [".12" + "." * 12 + "~" * 10 + "." * 15, *["." * 15 + "~" * 10 + "." * 15] * 11]


@pytest.fixture
def game(arms):
    return Scenario(STRAIT, rules=arms, bare=True, endless=True)


def hp(game, id):
    entity = game.entity(id)
    kind = next(kind for kind in game.catalogue().types if kind.id == entity.type)
    return round(entity.health * kind.hp)


def laden(game, *types, transport="ferry"):
    ferry = game.spawn("p1", transport, 15, 5)
    units = [game.spawn("p1", type, 10, 5) for type in types]
    game.board_transport("p1", units, ferry)
    game.run_until(game.clock() + 5)
    return ferry, units


def test_walkers_stop_at_the_shore_ships_keep_to_the_water_and_fliers_cross(game):
    units = [game.spawn("p1", type, 14, 5) for type in ("soldier", "galley", "hawk")]
    game.move("p1", units, 35, 5)
    game.run_until(20)
    assert [int(game.entity(id).x) for id in units] == [14, 24, 35]


@pytest.mark.parametrize(
    ("type", "hits"), [("soldier", False), ("mortar", False), ("archer", True)]
)
def test_only_some_weapons_hit_a_flier(game, type, hits):
    shooter, balloon = game.spawn("p1", type, 5, 5), game.spawn("p2", "balloon", 6, 5)
    game.attack("p1", [shooter], balloon)
    game.run_until(3)
    assert (hp(game, balloon) < 150, not game.refused) == (hits, hits)


def test_splash_hurts_friends_near_the_target_and_spares_fliers(game):
    heard = []
    game.on("combat.damaged", heard.append)
    mortar = game.spawn("p1", "mortar", 2, 5)
    target, far = game.spawn("p2", "worker", 8, 5), game.spawn("p2", "worker", 10, 5)
    friend, flier = game.spawn("p1", "worker", 9, 6), game.spawn("p2", "balloon", 8, 5)
    game.attack("p1", [mortar], target)
    game.run_until(1)
    assert [hp(game, id) for id in (target, friend, far, flier)] == [20, 20, 40, 150]
    assert [hit.target for hit in heard] == [target]


@pytest.mark.parametrize(("transport", "room"), [("ferry", 4), ("balloon", 2)])
def test_a_transport_carries_as_many_as_it_has_room_for(game, transport, room):
    ferry, units = laden(game, *["soldier"] * 5, transport=transport)
    assert [game.entity(id).aboard for id in units].count(ferry) == room
    game.unload_transport("p1", ferry, 30, 5)
    game.run_until(20)
    assert sum(int(game.entity(id).x) in EAST for id in units) == room
    assert {(game.entity(id).aboard, game.entity(id).order) for id in units} == {(None, "idle")}


def test_those_aboard_are_hidden_do_not_fight_and_drown(game):
    ferry, [archer] = laden(game, "archer")
    galley = game.spawn("p2", "galley", 18, 5)
    game.move("p1", [archer], 1, 1)
    assert game.refused == {"move: aboard a transport": 1}
    assert [enemy.id for enemy in game.enemies("p2")] == [ferry]
    game.run_until(30)
    assert (game.entity(ferry), game.entity(archer), hp(game, galley)) == (None, None, 300)


def test_a_dock_stands_on_the_shore_and_launches_ships(game):
    worker = game.spawn("p1", "worker", 10, 5)
    assert game.find_site("p1", "dock", [(10, 8), (13, 8), (15, 8), (14, 8)]) == (14, 8)
    game.place("p1", worker, "dock", 10, 8)
    assert game.refused == {"place: not on the shore": 1}
    game.train("p1", game.spawn("p1", "dock", 14, 8), "ferry", 1)
    game.run_until(6)
    assert int(game.find("p1", "ferry")[0].x) == 15


def test_a_caster_walks_into_range_casts_once_and_must_wait(game):
    monk, hurt = game.spawn("p1", "monk", 1, 5), game.spawn("p1", "soldier", 12, 5)
    game.set_health(hurt, 0.5)
    game.use_ability("p1", monk, "bless", hurt, 0, 0)
    assert game.entity(monk).order == "cast"
    game.run_until(4.5)
    assert (hp(game, hurt), game.entity(monk).ready) == (70, ("convert",))
    game.use_ability("p1", monk, "bless", hurt, 0, 0)
    assert game.refused == {"cast: not ready": 1}
    game.run_until(8)
    assert "bless" in game.entity(monk).ready


def test_a_superweapon_strikes_anywhere_and_spares_nobody(game):
    silo = game.spawn("p1", "silo", 3, 3)
    struck = [game.spawn("p2", "worker", 35, 5), game.spawn("p1", "worker", 37, 5)]
    spared = game.spawn("p2", "worker", 39, 5)
    game.use_ability("p1", silo, "rocket", None, 35, 5)
    game.step()
    assert [game.entity(id) for id in struck] == [None, None]
    assert hp(game, spared) == 40


def test_a_boost_doubles_damage_for_a_while(game):
    witch, soldier = game.spawn("p1", "witch", 3, 5), game.spawn("p1", "soldier", 5, 5)
    game.use_ability("p1", witch, "rage", soldier, 0, 0)
    game.step()
    hq = game.spawn("p2", "hq", 7.5, 5.5)
    game.attack("p1", [soldier], hq)
    game.run_until(10)
    assert hp(game, hq) == 600 - 5 * 20 - 5 * 10


def test_a_stunned_unit_obeys_only_when_it_wakes(game):
    witch, victim = game.spawn("p1", "witch", 3, 5), game.spawn("p2", "worker", 8, 5)
    game.use_ability("p1", witch, "sleep", victim, 0, 0)
    game.step()
    game.move("p2", [victim], 12, 5)
    game.run_until(6)
    assert int(game.entity(victim).x) == 8
    game.run_until(9)
    assert int(game.entity(victim).x) == 12


def test_summoning_and_capture_add_to_the_casters_side(game):
    witch, monk = game.spawn("p1", "witch", 3, 9), game.spawn("p1", "monk", 3, 5)
    victim = game.spawn("p2", "worker", 7, 5)
    game.set_health(victim, 0.5)
    game.use_ability("p1", monk, "convert", victim, 0, 0)
    game.use_ability("p1", witch, "call", None, 5, 9)
    game.step()
    assert len(game.find("p1", "soldier")) == 2
    assert [(e.health, e.id == victim) for e in game.find("p1", "worker")] == [(0.5, False)]
    assert game.factions()[1].defeated


def test_an_upgraded_building_keeps_its_id_and_counts_as_what_it_was(game):
    hq, worker = game.spawn("p1", "hq", 5.5, 5.5), game.spawn("p1", "worker", 9, 9)
    game.set_health(hq, 0.5)
    game.upgrade_building("p1", hq, "castle")
    game.upgrade_building("p1", hq, "castle")
    game.train("p1", hq, "worker", 1)
    game.run_until(16)
    assert (game.entity(hq).type, game.entity(hq).x, hp(game, hq)) == ("castle", 5.5, 600)
    assert len(game.find("p1", "worker")) == 2
    game.place("p1", worker, "house", 10, 3)
    assert game.refused == {"upgrade: already upgrading": 1}


def test_seats_take_the_races_in_turn_or_as_asked(arms):
    game = Scenario(seats=[Seat("p1", 1), Seat("p2", 2), Seat("p3", 3, race="south")], rules=arms)
    assert [faction.race for faction in game.factions()] == ["north", "south", "south"]
    assert [e.type for e in game.entities("p2")] == ["nest", "worker", "worker", "hawk"]
    assert "hawk" not in game.catalogue().of_race("north") > {"castle", "mortar"}
    with pytest.raises(RtsaiError, match=r"unknown race 'nort'.*north"):
        Scenario(seats=[Seat("p1", 1, race="nort"), Seat("p2", 2)], rules=arms)


def test_a_game_can_end_with_the_last_building(arms):
    game = Scenario(rules=arms | {"defeat": "noBuildings"})
    game.remove(game.find("p2", "nest")[0].id)
    assert (game.winner(), game.entities("p2")) == ("p1", [])


def test_a_save_keeps_passengers_cooldowns_and_boosts(game, arms):
    ferry, _ = laden(game, "soldier", "archer")
    witch = game.spawn("p1", "witch", 3, 5)
    game.use_ability("p1", witch, "rage", witch, 0, 0)
    game.unload_transport("p1", ferry, 30, 5)
    game.run_until(6)
    other = Scenario(STRAIT, rules=arms, bare=True, endless=True)
    other.load(json.loads(json.dumps(game.save())))
    for each in (game, other):
        each.run_until(20)
    assert other.save() == game.save()
    assert int(other.find("p1", "archer")[0].x) in EAST


@pytest.mark.parametrize(
    ("section", "id", "change", "cause"),
    [
        ("buildings", "hq", {"upgradeOf": "castle"}, "leads back to this building"),
        ("units", "worker", {"upgradeOf": "worker"}, "leads back to this unit"),
        ("units", "hawk", {"moves": "flies"}, "one of ground, water, air"),
        (
            "units",
            "hawk",
            {"abilities": [{"id": "a", "effect": "summon", "cooldown": 1}]},
            "summons",
        ),
        ("races", "south", {"id": "north"}, "duplicate id"),
    ],
)
def test_a_fault_in_the_rules_is_named(arms, section, id, change, cause):
    rules = copy.deepcopy(arms)
    next(entry for entry in rules[section] if entry["id"] == id).update(change)
    with pytest.raises(DocumentError, match=cause):
        rules_from(rules)
