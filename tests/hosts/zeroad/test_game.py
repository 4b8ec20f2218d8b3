"""The services against the real engine, with orders given by hand."""

import json
import os
import shutil
import signal
from contextlib import closing
from math import dist

import pytest
from attrs import evolve

from rtsai.core.errors import HostError
from rtsai.hosts.processes import Process
from rtsai.hosts.zeroad import ENGINE
from rtsai.hosts.zeroad.server import PROGRAM, furnish
from rtsai.skirmish.host.services import Point

pytestmark = pytest.mark.slow


def own(game, *types, faction="p1"):
    return [entity for entity in game.entities(faction) if entity.type in types]


def ids(entities):
    return [entity.id for entity in entities]


def wait(game, seconds, until=lambda: False):
    """Play on, looking once a second. The answer is whether `until` came true in time."""
    for _ in range(seconds):
        for _ in range(5):
            game.step()
        if until():
            return True
    return False


def site_for(game, type):
    x, z = game.factions()[0].start
    offsets = range(-48, 49, 4)
    spots = [Point(x + across, z + along) for across in offsets for along in offsets]
    return game.find_site("p1", type, sorted(spots, key=lambda spot: dist(spot, (x, z))))


def test_a_village_farms_trains_and_researches_at_the_games_own_prices(start):
    game = start()
    recorded = {kind.id: kind for kind in ENGINE.catalogue(None).types}
    assert set(game.catalogue().ids()) <= recorded.keys(), "run tools/record_0ad_rules.py"
    if "ship_bireme" in game.catalogue().ids():  # The recorded figures are those of 0.0.26.
        for kind in game.catalogue().types:
            assert kind == evolve(recorded[kind.id], makes=kind.makes, bonus=kind.bonus)
    assert {kind.id: kind for kind in game.catalogue().types}["forge"].requires == ("town",)
    (centre,), women = own(game, "centre"), ids(own(game, "woman"))
    spearmen = ids(own(game, "spearman"))

    game.train("p1", centre.id, "woman", 2)
    game.place("p1", women[0], "field", *site_for(game, "field"))
    game.step()
    assert game.stock("p1") == {"food": 200, "wood": 200, "stone": 300, "metal": 300}
    assert own(game, "centre")[0].queue == ("woman", "woman")
    assert game.supply("p1").used == 11

    (field,) = own(game, "field")
    game.assist("p1", women[1:], field.id)
    game.place("p1", spearmen[0], "house", *site_for(game, "house"))
    assert wait(game, 60, lambda: field.id in ids(game.nodes("p1")))
    game.gather("p1", women, field.id)
    assert wait(game, 60, lambda: game.stock("p1")["food"] > 200)
    assert {(w.order, w.target, w.item) for w in own(game, "woman")[:4]} == {
        ("gather", field.id, "food")
    }

    assert wait(game, 60, lambda: game.supply("p1").capacity == 30)
    game.research("p1", own(game, "house")[0].id, "loom")
    assert wait(game, 45, lambda: "loom" in game.researched("p1"))


def test_what_a_player_could_not_order_costs_nothing(start):
    game = start()
    (centre,), woman = own(game, "centre"), own(game, "woman")[0]
    their_centre = own(game, "centre", faction="p2")[0]
    game.place("p1", woman.id, "forge", *site_for(game, "house"))
    game.place("p1", woman.id, "house", centre.x, centre.z)
    game.train("p1", centre.id, "ram", 1)
    game.train("p1", centre.id, "woman", 7)
    game.train("p1", their_centre.id, "woman", 1)
    game.research("p1", centre.id, "loom")
    game.attack("p1", [woman.id], their_centre.id)
    game.step()
    assert set(game.stock("p1").values()) == set(game.stock("p2").values()) == {300}
    assert {entity.order for entity in game.entities("p1")} == {"idle"}


def test_a_rider_sees_the_enemy_only_while_he_is_there_and_remembers_their_trees(start):
    game = start()
    home, abroad = (faction.start for faction in game.factions())
    rider = ids(own(game, "javelin_cavalry"))
    hits = []
    game.on("combat.damaged", hits.append)

    def nodes_abroad():
        return [node for node in game.nodes("p1") if dist((node.x, node.z), abroad) < 60]

    assert (game.enemies("p1"), nodes_abroad()) == ([], [])
    assert game.in_sight("p1", [home, abroad, Point(-5, 0)]) == [True, False, False]

    game.move("p1", rider, *abroad)
    assert wait(game, 60, lambda: hits)
    assert (hits[0].faction, hits[0].target) == ("p1", rider[0])
    assert "centre" in {enemy.type for enemy in game.enemies("p1")}
    seen = ids(nodes_abroad())
    assert seen

    game.move("p1", rider, *home)
    assert wait(game, 30, lambda: not game.enemies("p1"))
    assert set(seen) <= set(ids(nodes_abroad()))


def test_a_march_kills_a_builder_takes_his_outpost_and_then_stands_idle(start):
    game = start()
    middle = Point(*(length / 2 for length in game.map_size()))
    (builder, *_), soldiers = ids(own(game, "spearman", faction="p2")), ("spearman", "slinger")
    game.move("p2", [builder], *middle)
    wait(game, 30)
    spots = [Point(middle.x + east, middle.z) for east in range(-60, 60, 4)]
    spot = game.find_site("p2", "outpost", spots)
    game.place("p2", builder, "outpost", *spot)
    assert wait(game, 60, lambda: any(e.progress == 1 for e in own(game, "outpost", faction="p2")))

    game.attack_move("p1", ids(own(game, *soldiers)), *spot)
    wait(game, 1)
    assert {unit.order for unit in own(game, *soldiers)} == {"attackMove"}
    assert wait(game, 180, lambda: {unit.order for unit in own(game, *soldiers)} == {"idle"})
    assert builder not in ids(game.entities("p2"))
    assert own(game, "outpost", faction="p2") == []


def test_two_civilisations_keep_their_own_prices_and_a_tag_names_both(start):
    game = start(races=("gaul", "rome"))
    houses = {k.id: k.cost for k in game.catalogue().types if "house" in k.tags}
    assert houses == {"gaul_house": {"wood": 75}, "rome_house": {"wood": 150}}
    assert [faction.race for faction in game.factions()] == ["gaul", "rome"]
    woman = own(game, "gaul_woman")[0]
    game.place("p1", woman.id, "rome_house", *site_for(game, "rome_house"))
    game.place("p1", woman.id, "gaul_house", *site_for(game, "gaul_house"))
    game.step()
    assert game.stock("p1")["wood"] == 225
    assert game.allows("p1", "gaul_axes1")
    assert not game.allows("p1", "rome_axes1")


def test_a_dock_stands_on_the_shore_and_its_ship_carries_troops_to_the_enemy(start):
    game = start(map="english_channel", fog=False)
    # The test is of the orders, so it skips the minutes that lead up to the town phase.
    technologies = "QueryPlayerIDInterface(1, IID_TechnologyManager)"
    game._link.process.post("/evaluate", f"{technologies}.ResearchTechnology('phase_town_athen')")
    soldiers, builders = ids(own(game, "spearman", "slinger")), ids(own(game, "woman"))
    game.place("p1", soldiers[0], "dock", *site_for(game, "dock"))
    game.step()
    (dock,) = own(game, "dock")
    game.assist("p1", soldiers + builders, dock.id)
    assert wait(game, 120, lambda: own(game, "dock")[0].progress == 1)
    game.train("p1", dock.id, "ship_merchant", 1)
    assert wait(game, 40, lambda: own(game, "ship_merchant"))
    (ship,) = ids(own(game, "ship_merchant"))

    def aboard():
        return [entity.id for entity in game.entities("p1") if entity.aboard == ship]

    game.board_transport("p1", soldiers, ship)
    game.step()
    assert "board" in {unit.order for unit in own(game, "spearman", "slinger")}
    assert wait(game, 40, lambda: aboard() == soldiers)
    home, abroad = (faction.start for faction in game.factions())
    game.unload_transport("p1", ship, *game._ground.beaches(abroad)[0])
    wait(game, 1)
    assert own(game, "ship_merchant")[0].order == "unload"
    assert wait(game, 60, lambda: not aboard())
    landed = own(game, "spearman", "slinger")
    assert ids(landed) == soldiers
    assert all(dist((u.x, u.z), abroad) < dist((u.x, u.z), home) for u in landed)


def test_without_fog_the_enemy_is_in_plain_sight(start):
    game = start(fog=False)
    game.step()
    assert ids(game.enemies("p1")) == ids(game.entities("p2"))


def test_looking_changes_nothing_in_petras_game(start):
    def two_minutes(look):
        game = start(bot="petra-3")
        wait(game, 120, lambda: look(game) and False)
        return game.entities("p2"), game.stock("p2")

    def everything(game):
        game.entities("p1"), game.nodes("p1"), game.allows("p1", "town"), site_for(game, "house")

    watched = two_minutes(everything)
    assert len(watched[0]) > 15
    assert watched == two_minutes(lambda game: None)


def test_the_game_itself_plays_a_kept_replay(start, tmp_path):
    folder = tmp_path / "replay"
    game = start(replay=folder)
    game.train("p1", own(game, "centre")[0].id, "woman", 1)
    wait(game, 4)
    game.close()
    log = (folder / "commands.txt").read_text()
    commands = [line.split(" ", 2) for line in log.splitlines() if line.startswith("cmd ")]
    assert [(player, json.loads(text)["type"]) for _, player, text in commands] == [("1", "train")]

    def replaying(home):
        return furnish([f"--replay={shutil.copy(folder / 'commands.txt', home)}"], home)

    with closing(Process(PROGRAM, replaying)) as replay:
        replay.running.wait(120)
        played = replay.output()
    assert "Turn 19 " in played
    assert "Final state" in played
    assert "JavaScript error" not in played


def test_an_engine_that_dies_in_mid_match_gives_one_line(start):
    game = start()
    os.kill(game._link.process.running.pid, signal.SIGKILL)
    with pytest.raises(HostError, match=r"^0 A\.D\. died: Killed \(signal 9\)$"):
        game.step()
