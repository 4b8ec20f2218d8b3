"""Each symptom is found in a faction that nobody plays but the test, and not in its sound twin."""

from importlib.resources import files
from itertools import cycle

import pytest
from attrs import evolve

from rtsai import RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import EXTENDED_RULES, Scenario, read_rules
from rtsai.lab import Recorder
from rtsai.lab.report.symptoms.scene import Outlook, Scene
from rtsai.lab.report.symptoms.waste import RefusedOrders
from rtsai.lab.report.symptoms.watch import Watch
from rtsai.skirmish.host.rules import Rules

FIELD = ["." * 70] * 9 + ["...ow....1" + "." * 54 + "2....."] + ["." * 70] * 20
RULES = read_rules(EXTENDED_RULES)


class Watched(Scenario):
    def __init__(self, rules=RULES, plan=None, fog=False):
        seats = Seat("p1", 1, plan and plan.id), Seat("p2", 2)
        super().__init__(FIELD, seats, rules=rules, fog=fog)
        self.ai = RtsAi(self, plan and [plan])
        self.recorder = Recorder(self.ai, findings_of=["p1"]).__enter__()
        self.workers = [e.id for e in self.entities("p1") if self.is_a_worker(e)]
        self.gather("p1", self.workers, self.nodes("p1")[0].id)

    def is_a_worker(self, entity):
        return entity.type in self.catalogue().ids("worker")

    def troop(self, faction, type, count, x, z=9):
        return [self.spawn(faction, type, x, z) for _ in range(count)]

    def play(self, until, each_second=lambda: None):
        while self.clock() < until and not self.over():
            each_second()
            self.run_until(self.clock() + 1, self.ai.update)
        return self

    def shown(self):
        return {finding.kind: finding.title for finding in self.recorder.findings("p1")}


@pytest.fixture
def game():
    return Watched()


@pytest.mark.parametrize("means", [True, False])
def test_a_faction_that_replaces_no_worker_is_stuck_if_it_has_the_means(game, means):
    game.play(10).remove(*game.workers[1:])
    if not means:
        game.set_stock("p1", ore=0)
        game.drain(game.nodes("p1")[0].id)
        game.gather("p1", game.workers[:1], game.nodes("p1")[0].id)
    stuck = "Stuck for 2:05 with 1 of its 4 workers, though it had the means to recover"
    assert game.play(141).shown() == ({"stuck": stuck} if means else {})


def test_a_faction_that_is_saving_up_for_its_loss_is_not_stuck():
    game = Watched(RULES | {"units": [u | {"cost": {"ore": 900}} for u in RULES["units"]]})
    game.play(10).remove(*game.workers[2:])
    assert game.play(200).shown() == {}


def test_a_site_that_nobody_finishes_is_stuck(game):
    game.place("p1", game.workers[0], "house", 14, 15)
    game.play(8).gather("p1", game.workers, game.nodes("p1")[0].id)
    assert game.play(140).shown()["stuck"].startswith("Its house stood unfinished")


@pytest.mark.parametrize(("guards", "kinds"), [(2, ["stuck"]), (9, [])])
def test_an_army_that_stands_for_ever_is_stuck_if_it_would_win(game, guards, kinds):
    game.troop("p1", "soldier", 9, 14), game.troop("p2", "soldier", guards, 60)
    assert list(game.play(260).shown()) == kinds


@pytest.mark.parametrize("guarded", [False, True])
def test_workers_are_idle_only_if_they_could_gather_in_safety(game, guarded):
    game.move("p1", game.workers, 12, 25)
    game.play(15).troop("p2", "tower", guarded, 1.5, 2.5)
    assert game.play(90).shown().get("idle", "")[:20] == ("" if guarded else "4 workers stood idle")


def test_a_builder_who_cannot_gather_is_not_idle():
    mason = {"id": "mason", "cost": {"ore": 50}, "seconds": 9, "hp": 40, "makes": ["house"]}
    game = Watched(RULES | {"units": [*RULES["units"], mason]})
    game.troop("p1", "mason", 4, 12)
    assert "mason" in game.catalogue().ids("worker")
    assert game.play(80).shown() == {}


def test_an_army_that_turns_back_again_and_again_dithers(game):
    army = game.troop("p1", "soldier", 4, 14)
    game.play(60, lambda: game.move("p1", army, 14 + 20 * (game.clock() // 8 % 2), 9))
    assert game.shown()["dithering"].startswith("4 soldiers went to and fro")


def test_a_tour_of_the_map_is_no_dithering(game):
    army, stops = (
        game.troop("p1", "soldier", 4, 14),
        [(40, 2), (14, 14), (45, 27), (2, 28), (30, 15)],
    )
    game.play(99, lambda: game.move("p1", army, *stops[int(game.clock() // 20)]))
    assert game.shown() == {}


@pytest.mark.parametrize("mended", [True, False])
def test_hitting_what_is_mended_as_fast_is_futile(game, mended):
    [house] = game.troop("p2", "hq", 1, 30)
    game.attack("p1", game.troop("p1", "soldier", 1, 26), house)
    game.play(90, lambda: mended and game.set_health(house, 1))
    assert list(game.shown()) == ["futile"] * mended


def test_an_order_that_the_host_keeps_dropping_is_futile():
    tree = {"each": [{"use": "Gather"}, {"want": {"worker": 8}}]}
    game = Watched(plan=plan_from({"id": "mine", "name": "Mine", "think": 1, "tree": tree}))
    game.train = lambda *_: None
    assert game.play(40).shown()["futile"].startswith("Its hq was given")


@pytest.mark.parametrize(("harm", "count"), [(0.01, 0), (0, 1)])
def test_a_soldier_is_seen_to_fight_a_bot_on_which_the_host_reports_no_blow(game, harm, count):
    archer, foe = game.spawn("p1", "archer", 30, 9), game.spawn("p2", "soldier", 33, 9)
    rules, watch, things = Rules(game.catalogue()), Watch(["p1"]), {}
    for at in range(40):
        hurt = evolve(game.entity(foe), health=1 - harm * at)
        before, things = things, {archer: game.entity(archer), foe: hurt}
        orders = {"p1": [("attack_move", archer)]}
        watch.look(Scene(game, rules, at, game.factions(), things, before, (), orders))
    assert len(watch.symptoms()["p1"]) == count


def test_orders_that_move_a_gatherer_between_two_nodes_side_by_side_are_not_futile(game):
    nodes, sign, worker = cycle(game.nodes("p1")), RefusedOrders(), game.workers[0]
    rules, things, orders = Rules(game.catalogue()), {}, {"p1": [("gather", worker)]}
    for at in range(0, 60, 3):
        before, things = things, {worker: evolve(game.entity(worker), target=next(nodes).id)}
        scene = Scene(game, rules, at, game.factions(), things, before, (), orders)
        sign.look(Outlook(scene, game.factions()[0], None))
    assert sign.symptoms == {}


@pytest.mark.parametrize(("quarry", "kinds"), [("knight", ["lured"]), ("worker", [])])
def test_soldiers_are_lured_by_what_they_cannot_catch(game, quarry, kinds):
    army, bait = game.troop("p1", "soldier", 4, 14), game.spawn("p2", quarry, 18, 9)
    game.attack("p1", army, bait)
    game.play(
        25, lambda: kinds and game.move("p2", [bait], max(e.x for e in game.entities("p1")) + 6, 20)
    )
    assert list(game.shown()) == kinds


def test_soldiers_who_run_ahead_of_a_pursuer_are_not_lured(game):
    army, pursuer = game.troop("p1", "soldier", 4, 50, 25), game.spawn("p2", "worker", 60, 25)
    game.attack_move("p1", army, 20, 25)
    game.move("p2", [pursuer], 30, 25)
    assert not game.play(18).shown()


@pytest.mark.parametrize(("at_a_time", "kinds"), [(1, ["feeding"]), (12, [])])
def test_soldiers_who_walk_into_a_camp_one_by_one_are_feeding_it(game, at_a_time, kinds):
    game.troop("p2", "archer", 6, 45)
    for second in range(0, 120, 20 * at_a_time):
        game.play(second).attack_move("p1", game.troop("p1", "soldier", at_a_time, 14), 45, 9)
    assert list(game.play(120).shown()) == kinds


def test_soldiers_who_stand_under_fire_from_afar_are_feeding():
    gun = {"range": 14, "sight": 15, "bonus": {}}
    units = [unit | (gun if unit["id"] == "archer" else {}) for unit in RULES["units"]]
    game = Watched(RULES | {"units": units})
    game.troop("p1", "soldier", 4, 30), game.troop("p2", "archer", 1, 43)
    assert game.play(60).shown() == {
        "feeding": "3 soldiers stood under fire and died without a fight"
    }


@pytest.mark.parametrize(("raiders", "kinds"), [(1, ["ignoring"]), (6, [])])
def test_soldiers_ignore_a_raid_only_if_they_could_have_beaten_it(game, raiders, kinds):
    game.troop("p1", "soldier", 5, 14), game.spawn("p1", "house", 16, 25)
    game.attack(
        "p2", game.troop("p2", "soldier", raiders, 20, 27), game.spawn("p1", "forge", 18, 22)
    )
    assert list(game.play(70).shown()) == kinds


@pytest.mark.parametrize(("pikemen", "kinds"), [(10, ["friendlyFire"]), (0, [])])
def test_mortars_that_shell_a_melee_are_friendly_fire(pikemen, kinds):
    game = Watched(read_rules(files("rtsai.hosts.sandbox") / "isles.yaml"))
    game.troop("p1", "pikeman", pikemen, 27), game.troop("p1", "mortar", 3, 24)
    game.attack_move("p2", game.troop("p2", "dervish", 6, 40), 23, 9)
    assert list(game.play(30).shown()) == kinds


def test_a_last_house_that_nobody_goes_for_is_unfinished_and_gets_no_advice_without_a_plan(game):
    game.troop("p1", "soldier", 4, 14), game.spawn("p2", "house", 60, 25)
    game.remove(*(e.id for e in game.entities("p2") if e.type != "house"))
    [finding] = game.play(200).recorder.findings("p1")
    assert (finding.kind, finding.advice, finding.field) == ("unfinished", "", "")


def test_the_time_for_a_search_is_not_taken_back_when_the_last_house_comes_into_sight():
    game = Watched(fog=True)
    game.troop("p1", "soldier", 4, 14), game.spawn("p2", "house", 60, 25)
    game.remove(*(e.id for e in game.entities("p2") if e.type != "house"))
    game.play(200).spawn("p1", "house", 56, 25)
    assert (list(game.play(230).shown()), list(game.play(320).shown())) == ([], ["unfinished"])
