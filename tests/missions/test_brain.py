import json

import pytest

from rtsai.core.errors import HostError, RtsaiError, SaveError
from rtsai.core.located import DocumentError
from rtsai.hosts.demos.missions import HexGame
from rtsai.missions import MissionsAi, load_priorities
from rtsai.missions.areas import Distances, Ground, within_steps


def test_being_in_sight_is_apart_from_having_intel(field):
    game = field("B b . . . . . . . . . . . . . . . . . . R", explored=False).play(6)
    seen = game.memory.knowledge.scouting.seen
    assert game.area(5, 0) not in game.world.visible("blue")
    assert seen[game.area(5, 0)] == 4
    assert game.area(19, 0) not in seen


def test_the_state_that_it_hands_out_is_a_copy(field):
    game = field("B b . . . . . . . P . . r . . . . R", explored=False).play()
    state, before = game.ai.state("blue"), game.ai.save()
    assert state == game.memory
    state.knowledge.scouting.seen.clear()
    state.board.missions[1].since = 99
    assert game.ai.save() == before
    game.play()
    assert state.knowledge.scouting.seen == {}


def test_an_enemy_out_of_sight_is_remembered_until_the_intel_is_stale(field):
    game = field("B . . . . . . . . P . . r . . . . R", stale_after=4).play()
    game.world.state.sites[game.area(9, 0)].owner = None
    assert list(game.play(3).memory.knowledge.contacts) == [1]
    assert game.play().memory.knowledge.contacts == {}


def test_the_brain_asks_the_cost_only_of_ground_that_it_sees():
    game = HexGame(seed=3)
    world, asked = game.world, set()

    class Spied:
        def __getattr__(self, name):
            return getattr(world, name)

        def cost(self, area):
            asked.add(area)
            return world.cost(area)

    ai = MissionsAi(Spied(), ["p1"])
    for _ in range(5):
        world.begin_turn("p1")
        visible = world.visible("p1")
        asked.clear()
        ai.play_turn("p1")
        assert asked == visible


def test_every_node_that_ran_gives_a_reason():
    game = HexGame(seed=1)
    for _ in range(15):
        game.play_turn()
        for unit in (None, *game.ai.missions("p1")):
            leaves = [t for t in game.ai.explain("p1", unit) if t.kind == "leaf"]
            assert all(t.reason and "{" not in t.reason for t in leaves if t.status != "skipped")


def test_a_unit_that_dies_of_its_own_order_is_struck_off(field, monkeypatch):
    game = field("B . . . . . . b . b r . . . . . R")
    monkeypatch.setattr(game.world, "step", lambda unit, to: game.remove(unit))
    monkeypatch.setattr(game.world, "strike", lambda unit, enemy: game.remove(unit))
    for _ in range(2):
        game.world.begin_turn("blue")
        game.ai.play_turn("blue")
    assert list(game.world.state.units) == [3]
    assert game.ai.missions("blue") == {}


def test_a_host_that_lacks_methods_is_told_which():
    with pytest.raises(HostError, match=r"lacks capital\(\), cost\(\), funds"):
        MissionsAi(object(), ["p1"])


def test_an_unknown_faction_or_unit_is_an_error_that_says_so(field):
    ai = field("B b . . . . R").play().ai
    with pytest.raises(RtsaiError, match="did you mean 'blue'"):
        ai.play_turn("bleu")
    with pytest.raises(RtsaiError, match="no unit 9"):
        ai.explain("blue", 9)
    with pytest.raises(RtsaiError, match="no unit 9"):
        ai.turns_to_reach("blue", 9)


def test_a_save_of_other_factions_or_a_damaged_one_changes_nothing(field):
    ai = field("B b . . . . R").play().ai
    before = ai.save()
    with pytest.raises(SaveError, match="factions p1, p2, p3, p4, not blue, red"):
        ai.load(HexGame().ai.save())
    with pytest.raises(SaveError, match="damaged"):
        ai.load(json.loads(json.dumps(before).replace('"since": 1', '"since": 2')))
    assert ai.save() == before


def test_a_listener_cannot_save_or_load_half_a_turn(field, caplog):
    game = field("B b . . . . R", explored=False)
    before = game.ai.save()
    game.ai.on("missions.state", lambda event: game.ai.save())
    game.ai.on("missions.state", lambda event: game.ai.load(before))
    assert game.play().ai.save() != before
    assert [record.exc_info[0] for record in caplog.records] == [SaveError, SaveError]


def test_priorities_are_read_from_a_file_however_they_are_spelled(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("priorities: {order: attack unit, capital_defence: no, BreakOff: 50%}")
    read = load_priorities(file)
    assert (read.ranking()[0], read.capital_defence, read.break_off) == ("ATTACK_UNIT", False, 0.5)


def test_a_mission_listed_twice_is_a_located_error(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text("priorities:\n  order: [ATTACK_UNIT, ATTACK_UNIT]")
    with pytest.raises(DocumentError, match=r"mine.yaml:2:24: priorities.order\[1\]: .* twice"):
        load_priorities(file)


def test_distances_count_the_areas_entered_on_the_way_to_the_goal():
    costs = {0: 1, 1: 3, 2: 1, 3: 2, 5: 1}
    road = Ground(lambda area: [area - 1, area + 1], costs.get)
    to_the_end = Distances(road, 3)
    assert [to_the_end.of(area) for area in range(6)] == [6, 3, 2, 0, float("inf"), float("inf")]
    assert (to_the_end.way_from(0), to_the_end.way_from(5)) == ([0, 1, 2, 3], [])
    assert within_steps(road, 2, 2) == {2: 0, 1: 1, 3: 1, 0: 2}
