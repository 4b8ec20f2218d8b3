"""The services against the real game, with orders given by hand."""

import json
import os
import signal
from math import dist

import pytest

from rtsai.core.errors import HostError
from rtsai.hosts.warzone import settings
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.host.services import Point

pytestmark = pytest.mark.slow


def own(game, *types, faction="p1"):
    return [entity for entity in game.entities(faction) if entity.type in types]


def wait(game, seconds, until=lambda: False):
    """Play on. The answer is whether `until` came true in time."""
    for _ in range(2 * seconds):
        game.step()
        if until():
            return True
    return False


def site_for(game, type):
    x, z = game.factions()[0].start
    spots = [Point(x + across, z + along) for across in range(-9, 10) for along in range(-9, 10)]
    return game.find_site("p1", type, sorted(spots, key=lambda spot: dist(spot, (x, z))))


def nearest_oil(game):
    start = game.factions()[0].start
    return min((Point(n.x, n.z) for n in game.nodes("p1")), key=lambda oil: dist(oil, start))


def build(game, type, spot=None):
    spot = spot or site_for(game, type)
    game.place("p1", own(game, "truck")[0].id, type, *spot)
    assert wait(game, 120, lambda: any(b.progress == 1 for b in own(game, type)))
    return own(game, type)[0]


def income(game):
    before = game.stock("p1")["power"]
    wait(game, 100)
    return (game.stock("p1")["power"] - before) / 100


def seconds_until(game, done):
    began = game.clock()
    assert wait(game, 200, done)
    return game.clock() - began


def on_start(script):
    return f"function eventStartLevel() {{ {script} }}"


def test_a_base_earns_trains_and_researches_as_the_catalogue_says(start, rules):
    game = start()
    types, known, oil = rules.types, Rules(rules.catalogue), nearest_oil(game)
    build(game, "derrick", game.find_site("p1", "derrick", [Point(30, 30), oil]))
    assert nearest_oil(game) != oil
    assert income(game) == 0
    generator = build(game, "generator")
    assert income(game) == pytest.approx(types["derrick"].income["power"], abs=0.02)

    lab = build(game, "lab")
    for topic in known.missing("factory2", {"truck", "lab", "factory"}):
        game.research("p1", lab.id, topic)
        took = seconds_until(game, lambda topic=topic: topic in game.researched("p1"))
        assert took == pytest.approx(types[topic].seconds, abs=2)
    build(game, "generator2", Point(generator.x, generator.z))
    figures = known.figures(frozenset(game.researched("p1")))
    told = known.income({"derrick": 1, "generator2": 1 / 4}, "power", figures)
    assert income(game) == pytest.approx(told, abs=0.02)

    factory = build(game, "factory")
    game.train("p1", factory.id, "truck", 1)
    took = seconds_until(game, lambda: len(own(game, "truck")) == 3)
    assert took == pytest.approx(types["truck"].seconds, abs=2)

    assert build(game, "factory2", Point(factory.x, factory.z)).id == factory.id
    game.train("p1", factory.id, "truck", 1)
    took = seconds_until(game, lambda: len(own(game, "truck")) == 4)
    assert took == pytest.approx(types["truck"].seconds / types["factory2"].pace, abs=2)


def test_the_game_accepts_every_design_at_its_price_and_knows_every_building(start, rules):
    designs = [(*parts, rules.types[id].cost["power"]) for id, parts in rules.designs.items()]
    firsts = [id for id in rules.structures if not rules.types[id].upgrade_of]
    structures = [rules.structures[id].id for id in firsts]
    game = start(
        stage=on_start(f"""
            completeAllResearch(me);
            for (const [body, propulsion, turret, price] of {json.dumps(designs)}) {{
              const cost = makeTemplate(me, "x", body, propulsion, "", turret)?.power;
              if (cost !== price) throw new Error(`${{body}} ${{turret}} costs ${{cost}}`);
            }}
            {json.dumps(structures)}.forEach((id, n) =>
              addStructure(id, me, (6 + 4 * (n % 13)) * 128, (45 + 4 * Math.floor(n / 13)) * 128));
        """)
    )
    assert {entity.type for entity in game.entities("p2")} == {"truck", *firsts}


def test_what_a_player_could_not_order_costs_nothing(start):
    game = start()
    factory, truck = build(game, "factory"), own(game, "truck")[0]
    stock = game.stock("p1")
    game.place("p1", truck.id, "cyborg_factory", *site_for(game, "lab"))
    game.place("p1", truck.id, "factory2", factory.x, factory.z)
    game.train("p1", factory.id, "light_cannon_viper_wheels", 1)
    game.research("p1", factory.id, "r_wpn_mg1mk1")
    game.attack("p1", [truck.id], own(game, "truck", faction="p2")[0].id)
    game.step()
    assert game.stock("p1") == stock
    assert {(entity.order, entity.queue) for entity in game.entities("p1")} == {("idle", ())}


def test_labs_with_a_module_count_towards_the_limit_of_labs(start):
    script = """for (const x of [38, 41, 44, 47, 50]) {
        addStructure("A0ResearchFacility", 0, x * 128, 118 * 128);
        addStructure("A0ResearchModule1", 0, x * 128, 118 * 128);
    }"""
    game = start(stage=on_start(script))
    assert len(own(game, "lab2")) == 5
    assert (game.allows("p1", "lab"), game.allows("p1", "factory")) == (False, True)


def test_a_truck_goes_to_repair_a_building(start):
    script = 'setHealth(addStructure("A0ResearchFacility", 0, 48 * 128, 118 * 128), 50)'
    game = start(stage=on_start(script))
    wait(game, 20)
    (lab,), truck = own(game, "lab"), own(game, "truck")[0]
    assert lab.health == 0.5
    game.repair("p1", [truck.id], lab.id)
    game.step()
    assert (own(game, "truck")[0].order, own(game, "truck")[0].target) == ("repair", lab.id)
    assert wait(game, 120, lambda: own(game, "lab")[0].health == 1)


def test_fog_hides_what_becomes_of_a_building_that_was_once_seen(start):
    game = start(
        stage="""
        function eventStartLevel() { queue("build", 2000); queue("raze", 200000); }
        function build() { addStructure("A0ResourceExtractor", me, 10 * 128, 50 * 128); }
        function raze() { removeObject(enumStruct(me)[0], true); }
        """
    )
    oil = Point(10.5, 50.5)
    scouts = [truck.id for truck in own(game, "truck")]
    home = game.factions()[0].start

    def oil_is_listed():
        return oil in [(node.x, node.z) for node in game.nodes("p1")]

    wait(game, 5)
    assert own(game, "derrick", faction="p2")
    assert (game.enemies("p1"), oil_is_listed()) == ([], True)

    game.move("p1", scouts, *oil)
    assert wait(game, 100, lambda: game.enemies("p1"))
    assert (game.in_sight("p1", [oil]), oil_is_listed()) == ([True], False)

    game.move("p1", scouts, *home)
    wait(game, 60)
    assert game._link.ask("enemies", 0)["buildings"], "the game itself still tells of it"
    assert (game.enemies("p1"), game.in_sight("p1", [oil])) == ([], [False])

    assert wait(game, 200, lambda: not own(game, "derrick", faction="p2"))
    wait(game, 5)
    assert not oil_is_listed()
    game.move("p1", scouts, *oil)
    assert wait(game, 100, oil_is_listed)


@pytest.mark.parametrize(("loser", "winner"), [(0, "p2"), (1, "p1")])
def test_whoever_has_nothing_left_has_lost(start, loser, winner):
    script = f"function end() {{ enumDroid({loser}).forEach(unit => removeObject(unit)); }}"
    game = start(stage=script + on_start('queue("end", 2000)'))
    assert wait(game, 10, game.over)
    assert game.winner() == winner


def test_a_bot_that_cannot_be_loaded_is_an_error(start, monkeypatch):
    monkeypatch.setitem(settings.BOTS, "nexus", "gone.js")
    with pytest.raises(HostError, match=r"could not load a script: .*gone\.js"):
        start(bot="nexus")


def test_a_bot_that_does_nothing_is_an_error(start):
    game = start(bot="nexus", stage="// It has loaded, and has no mind.")
    with pytest.raises(HostError, match="nexus is not playing: it has built nothing in 60 s"):
        wait(game, 61)


@pytest.mark.parametrize(("bot", "map"), [*zip(settings.BOTS, settings.MAPS, strict=True)])
def test_each_bot_wakes_and_each_map_has_a_way_across(start, bot, map):
    game = start(bot=bot, map=map)
    wait(game, 90)
    assert len(game.entities("p2")) > 3
    assert game.path_length("p1", *(faction.start for faction in game.factions()))


def test_a_game_that_dies_in_mid_match_gives_one_line(start):
    game = start()
    os.kill(game._link.process.running.pid, signal.SIGKILL)
    with pytest.raises(HostError, match=r"^Warzone 2100 died: Killed \(signal 9\)$"):
        game.step()
