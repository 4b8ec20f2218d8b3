import json
import re
from copy import deepcopy
from operator import attrgetter
from pathlib import Path

import pytest
from attrs import evolve
from rtsai.trees.roles import create_root

from rtsai.core.errors import HostError, RtsaiError, SaveError
from rtsai.core.files import shipped
from rtsai.core.located import DocumentError
from rtsai.core.saves import digest
from rtsai.core.settings import fields_of, plain
from rtsai.hosts.demos.roles.document import TownPlan, load_town
from rtsai.hosts.demos.roles.story import Story
from rtsai.hosts.demos.roles.world import Town
from rtsai.roles import Cast, RolesAi, Stimulus, load_cast

SAMPLES = Path(__file__).parents[1] / "samples"
CAST = SAMPLES / "cast-1.yaml"


@pytest.fixture
def ai():
    return RolesAi(Town(load_town(CAST)), load_cast(CAST))


def test_no_role_moves_a_body_except_through_its_input():
    story, thinks = Story(load_town()), []
    update, whereabouts = story.ai.update, attrgetter("x", "z", "heading", "speed")

    def bodies():
        street = story.town.street
        return [*map(whereabouts, street.people + street.cars), *(p.car for p in street.people)]

    def watched():
        before = bodies()
        update()
        thinks.append(bodies() == before)

    story.ai.update = watched
    while story.town.time() < 80:
        story.step()
    assert len(thinks) == 1600 and all(thinks)
    assert sum(bool(row.riding) for row in story.ai.readout()) == 2


def test_with_its_input_cut_nobody_moves(ai):
    town = ai.host
    town.control = lambda npc, input: None
    before = deepcopy((town.street.people, town.street.cars))
    ai.notice(Stimulus("blast", 30, 20))
    for _ in range(100):
        ai.update()
        town.step(0.05)
    assert (town.street.people, town.street.cars) == before


def test_a_spawned_npc_acts_is_saved_and_can_be_removed(scene):
    game, resumed = scene("vip"), scene("vip")
    game.ai.remove("ann")
    assert game.ai.readout() == []
    game.ai.spawn({"id": "ann", "role": "target", "at": "Shop"})
    resumed.load(game.run(3).save())
    assert resumed.run(15).metres("ann", "shop") <= 1


def test_a_listener_may_change_the_cast(scene):
    game = scene("witness", {"id": "bob", "role": "target", "at": "bench"})
    game.ai.on("npc.threatened", lambda payload: game.ai.remove(payload["npc"]))
    game.ai.notice(Stimulus("shot", 40, 20))
    assert game.run(1).ai.readout() == []


def test_a_host_that_raises_loses_no_event_and_gives_none_to_another_npc(scene):
    game = scene("target", {"id": "bob", "role": "target", "at": "bench"})
    game.ai.notice(Stimulus("shot", 40, 20))
    game.town.control = lambda npc, input: npc == "ann" or 1 / 0
    with pytest.raises(ZeroDivisionError):
        game.step()
    del game.town.control
    assert game.run(1).told("threatened", "npc") == ["ann", "bob"]


def test_an_npc_without_a_person_is_left_alone(ai):
    ai.spawn({"id": "ghost", "role": "witness", "at": "inn"})
    ai.notice(Stimulus("shot", 30, 20))
    ai.update()
    assert "ghost" not in ai.host.street.inputs


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda ai: ai.explain("millr"), "unknown NPC 'millr'; did you mean 'miller'"),
        (lambda ai: ai.start_race("derbi", []), "unknown race 'derbi'"),
        (lambda ai: ai.standings("derbi"), "unknown race 'derbi'"),
        (lambda ai: ai.start_race("derby", ["carter", "cook"]), "is a witness, not a driver"),
        (lambda ai: ai.order_flight("carter", "inn"), "unknown place on a road 'inn'"),
        (lambda ai: ai.take_hostage("cook", "nobody"), "there is no player 'nobody'"),
        (lambda ai: ai.tie("bishop"), "is a vip, not a witness or a hostage"),
        (lambda ai: ai.set_pace("cook", -1), "a pace is a number of seconds"),
        (lambda ai: ai.spawn({"id": "cook", "role": "vip", "at": "inn"}), "has a role already"),
        (lambda ai: ai.spawn({"id": "x", "role": "vip", "at": "moon"}), "unknown place 'moon'"),
        (
            lambda ai: ai.spawn({"id": "x", "role": "driver", "at": "inn", "route": "inn"}),
            "no road",
        ),
    ],
)
def test_a_missions_mistake_is_named_and_changes_nothing(ai, call, message):
    before = ai.hash()
    with pytest.raises(RtsaiError, match=message):
        call(ai)
    assert ai.hash() == before


def test_a_host_without_the_services_is_told_which(ai):
    with pytest.raises(HostError, match="fallen"):
        RolesAi(object(), ai.cast)


def test_only_a_driver_needs_the_cars_and_the_lights(ai):
    with_a_driver = ai.save()
    town = ai.host
    town.car = town.cars_near = town.red_light = None
    on_foot = RolesAi(town, evolve(ai.cast, npcs=[n for n in ai.cast.npcs if n.role != "driver"]))
    before = on_foot.hash()
    driver = next(npc for npc in ai.cast.npcs if npc.role == "driver")
    for add_a_driver in (
        lambda: RolesAi(town, ai.cast),
        lambda: on_foot.spawn(plain(driver)),
        lambda: on_foot.load(with_a_driver),
    ):
        with pytest.raises(
            HostError, match=r"car\(\), cars_near\(\), red_light\(\), which the driver"
        ):
            add_a_driver()
    assert on_foot.hash() == before


def test_the_hash_follows_each_npcs_record(ai):
    before = ai.hash()
    ai.tie("cook")
    assert ai.hash() != before


def test_the_stored_save_opens_in_the_middle_of_a_call(ai):
    ai.load(json.loads((SAMPLES / "roles-save-1.json").read_text()))
    reports = []
    ai.on("npc.report", reports.append)
    ai.host.street.time = 4
    ai.update()
    assert reports == [{"npc": "cook", "at": 4, "player": None}]
    assert ai.standings("derby") == ["carter"]
    assert ai.explain("cook")[0].line == 19


@pytest.mark.parametrize(
    "change",
    [
        {"spec": {"id": "carter", "role": "vip", "at": "moon"}},
        {"spec": {"id": "carter", "role": "driver", "at": "mill", "getaway": "inn"}},
        {"stop": 2},
        {"getaway": "inn"},
        {"trip": {"way": ["mill"]}},
        {"trip": {"way": ["mill", "inn"]}},
        {"entry": {"race": "oaks"}},
        {"entry": {"race": "derby", "gates": 7}},
    ],
)
def test_a_record_that_does_not_fit_the_map_is_refused_whatever_its_checksum(ai, change):
    before, data = ai.save(), ai.save()
    data["state"]["npcs"][0].update(change)
    with pytest.raises(SaveError, match=r"damaged: .*('moon'|on no road|does not fit)"):
        ai.load(data | {"checksum": digest(data["state"])})
    assert ai.save() == before


def test_npcs_that_the_cast_does_not_list_come_back_from_a_save(ai):
    ai.spawn({"id": "cabby", "role": "driver", "at": "mill", "route": ["ford"]})
    ai.take_hostage("miller", "cook")
    resumed = RolesAi(ai.host, ai.cast)
    resumed.load(ai.save())
    assert resumed.hash() == ai.hash()


def test_a_save_from_another_map_is_refused(ai):
    with pytest.raises(SaveError, match="other places, roads or races"):
        ai.load(Story(load_town()).ai.save())


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("home: barn", "home: bran", "15:47: npcs[1].home: unknown place 'bran'; did you mean"),
        ("gates: [bridge, ford, mill]", "gates: []", "12:11: races.derby.gates: a race needs a"),
        ("gates: [bridge, ford, mill], ", "", "12:3: races.derby.gates: is missing"),
        ("gates: [bridge, ford, mill]", "gates: [inn, mill]", "gates[0]: 'inn' is on no road"),
        ("gates: [bridge, ford, mill]", "gates: mill", "needs two different gates"),
        ("[mill, bridge, ford, mill]", "[mill, bridge]\n  - [ford, inn]", "no road leads from"),
        ("[mill, bridge, ford, mill]", "[mill, mill, bridge, ford]", "too close to have a road"),
        ("role: vip", "role: vip, home: inn", "home: means nothing to a vip; it is for: target"),
        ("21:30 barn", "24:30 barn", "must be a time of day from 0:00 to 23:59"),
        ("21:30 barn", "6 barn", "duplicate time 6:00"),
        (", work: inn", "", "npcs[2].work: is missing"),
        ("id: maid", "id: cook", "npcs[5].id: duplicate id 'cook'"),
        ("hideSeconds: 10", "hideSeconds: -1", "rules.hideSeconds: must be from 0 to 86400"),
        ("inn: [30, 20]", "inn: [30]", "places.inn: must be a list of 2 values"),
    ],
)
def test_a_bad_cast_gets_a_located_error(tmp_path, right, wrong, message):
    path = tmp_path / "bad.yaml"
    path.write_text(CAST.read_text().replace(right, wrong))
    with pytest.raises(DocumentError, match=re.escape(message)):
        load_cast(path)


def test_a_file_written_for_the_demo_is_a_cast_too():
    assert load_cast(shipped("roles", "town.yaml")).npcs == load_town().npcs


def test_a_cast_passes_over_each_key_of_the_demos(tmp_path):
    path = tmp_path / "town.yaml"
    keys = [field.key for field in fields_of(TownPlan)[len(fields_of(Cast)) :]]
    path.write_text(CAST.read_text() + "".join(f"{key}: any\n" for key in keys))
    assert load_cast(path) == load_cast(CAST)


def test_a_document_of_another_kind_is_refused():
    with pytest.raises(DocumentError, match="is not a cast of NPCs"):
        load_cast(SAMPLES / "bestiary-1.yaml")


def test_the_factory_gives_the_tree_of_the_npc_named():
    rows = [child.name for child in create_root(npc="bus").children]
    assert rows == ["down", "dragged out", "drive", "stay parked"]
