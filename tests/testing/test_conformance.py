import itertools
from pathlib import Path

import pytest
from attrs import asdict, evolve

from rtsai import Point
from rtsai.hosts.game import Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.hosts.sandbox.dustbowl import Dustbowl
from rtsai.hosts.sandbox.frontline import Frontline
from rtsai.hosts.sandbox.isles import Isles
from rtsai.testing import HostConformance
from rtsai.testing.verdicts import PROMISES

RULES = read_rules(EXTENDED_RULES)
RICH = Dustbowl.own_rules()
RICH["items"][0]["stock"] = 9000  # Or it would wait minutes for each building.


class TestSandbox(HostConformance):
    start = Sandbox
    rules = RULES
    fog = True


class TestArms(HostConformance):
    start = Sandbox
    rules = read_rules(Path(__file__).parents[1] / "arms.yaml")
    map = "islands"
    fog = True


class TestDustbowl(HostConformance):
    start = Dustbowl
    rules = RICH


class TestFrontline(HostConformance):
    start = Frontline
    rules = Frontline.own_rules()


def kept(verdicts):
    return {promise for promise, verdict in verdicts.items() if verdict.outcome == "kept"}


def test_the_sandbox_is_put_to_every_promise():
    suites = TestSandbox, TestArms, TestDustbowl, TestFrontline
    assert set().union(*(kept(suite.verdicts()) for suite in suites)) == set(PROMISES)


def test_a_game_without_workers_or_nodes_skips_what_does_not_apply_with_the_reason():
    verdicts = TestFrontline.verdicts()
    assert kept(verdicts) >= {"refusals", "move", "train", "place", "attack", "hits", "saves"}
    assert str(verdicts["gather"]) == "untried: gather (nobody gathers in this game)"


def test_a_host_that_says_that_it_is_not_repeatable_is_not_held_to_it():
    verdicts = verdicts_with(TestFrontline, __init__=lucky_init, repeatable=False)
    assert {verdicts[name].cause for name in ("repeatable", "saves")} == {
        "the host says that it is not `repeatable`"
    }


@pytest.mark.slow
def test_the_game_of_isles_keeps_the_promises_about_water():
    verdicts = type("Suite", (HostConformance,), {"start": Isles}).verdicts()
    assert kept(verdicts) >= {"water", "transports", "upgrades"}
    assert [str(verdict) for verdict in verdicts.values() if verdict.outcome == "broken"] == []


def verdicts_with(game=TestSandbox, **methods):
    host = type("Faulty", (Sandbox,), methods)
    return type("Suite", (game,), {"start": host, "patience": 150}).verdicts()


def each(query, change):
    """The sandbox's query with every entry changed."""
    return lambda self, *args: [change(entry) for entry in getattr(Sandbox, query)(self, *args)]


def ignored(*_):
    return None


def busy_step(self):
    if self.clock() == 1:
        self.train("p2", self.entities("p2")[0].id, "worker", 1)
    Sandbox.step(self)


def anybodys_move(self, faction, units, x, z):
    for owner in ("p1", "p2"):
        Sandbox.move(self, owner, units, x, z)


def rivals(self, faction):
    return self.entities("p2" if faction == "p1" else "p1")


def one_listener(self, event, listener):
    self._listeners[:] = [listener]


def forgetful_load(self, data):
    Sandbox.load(self, data)
    self.move("p1", [entity.id for entity in self.entities("p1")], 1, 1)


def every_node(self, faction):
    return self.__dict__.setdefault("first_nodes", Sandbox.nodes(self, faction))


COUNTER = itertools.count()


def lucky_init(self, setup):
    Sandbox.__init__(self, evolve(setup, seed=next(COUNTER)))


FAULTS = [
    ("interface", {"attack_move": None}, "lacks the method attack_move(faction, units, x, z)"),
    ("interface", {"stock": lambda *_: [200, 100]}, "stock() must be a dict, not [200, 100]"),
    ("interface", {"map_size": lambda _: (64, 64)}, "must be an instance of Point, not (64, 64)"),
    ("seats", {"factions": each("factions", lambda f: evolve(f, ai="hard"))}, "'hard'"),
    ("services", {"supply": None}, "hq needs supply()"),
    ("start", {"step": ignored}, "the clock stands at 0"),
    ("asking", {"nodes": each("nodes", lambda n: evolve(n, x=next(COUNTER)))}, "asked again"),
    ("no_strategy", {"step": busy_step}, "began to train ('worker',)"),
    ("entities", {"entities": each("entities", lambda e: evolve(e, health=40))}, "health 40"),
    ("ids", {"entities": each("entities", lambda e: evolve(e, id=1))}, "have the id 1"),
    ("nodes", {"nodes": each("nodes", lambda n: evolve(n, amount=0))}, "the amount 0"),
    ("secrets", {"enemies": rivals}, "gives away"),
    ("sight", {"enemies": rivals}, "is listed but not in sight"),
    ("sites", {"find_site": lambda s, f, t, spots: next(iter(spots), None)}, "off the map"),
    ("paths", {"path_length": lambda *_: 1}, "it gives 1 for two points"),
    ("places", {"named_places": lambda _: {"ford": Point(-1, 5)}}, "'ford' is at -1, 5, off"),
    ("allies", {"allied_entities": rivals}, "allied_entities('p1') lists p2's"),
    ("refusals", {"move": anybodys_move, "attack_move": ignored, "gather": ignored}, "obeyed p1"),
    ("refusals", {"assist": lambda s, f, w, site: {}[site]}, "assist() raised KeyError"),
    ("gather", {"gather": ignored}, "has the order 'idle', not 'gather'"),
    ("move", {"move": Sandbox.attack_move}, "has the order 'attackMove', not 'move'"),
    ("train", {"stock": lambda s, f: dict.fromkeys(Sandbox.stock(s, f), 999)}, "999 to 999"),
    ("place", {"place": ignored}, "has the order 'idle', not 'build'"),
    ("assist", {"assist": ignored}, "is not finished"),
    ("research", {"researched": lambda *_: ()}, "is not listed"),
    ("attack", {"attack": ignored}, "the order 'idle' and the target None"),
    ("attack_move", {"attack_move": Sandbox.move}, "has the order 'move', not 'attackMove'"),
    ("hits", {"on": ignored}, "no hit has it as its target"),
    ("hits", {"on": one_listener}, "two listeners"),
    ("repair", {"repair": ignored}, "no worker has the order 'repair'"),
    ("saves", {"load": forgetful_load}, "after loading"),
    ("repeatable", {"__init__": lucky_init}, "in a second game"),
]
ARMS_FAULTS = [
    ("water", {"water_map": lambda *_: ["~"]}, "it has no ground at"),
    ("transports", {"board_transport": ignored}, "not 'board'"),
    ("transports", {"unload_transport": ignored}, "does not have the order 'unload'"),
    ("abilities", {"use_ability": ignored}, "does not have the order 'cast'"),
    ("upgrades", {"upgrade_building": ignored}, "without castle"),
]
FAULTS += [(name, {**methods, "game": TestArms}, cause) for name, methods, cause in ARMS_FAULTS]
FAULTS += [
    ("income", {"game": TestDustbowl, "nodes": every_node}, "on which p1's derrick"),
    ("stealth", {"game": TestDustbowl, "enemies": rivals}, "p2 sees p1's shade"),
    ("cancel", {"game": TestFrontline, "cancel_production": ignored}, "still stands"),
    ("garrisons", {"game": TestFrontline, "unload_transport": ignored}, "is still aboard"),
    ("points", {"game": TestFrontline, "scores": lambda *_: {}}, "p1 has not scored"),
]


# Each fault takes a match, so the plain run has a few and the slow run the rest.
QUICK = ("interface", "start", "sight", "place", "attack_move", "repeatable")
CASES = [
    pytest.param(*fault, id=fault[0], marks=() if fault[0] in QUICK else pytest.mark.slow)
    for fault in FAULTS
]


@pytest.mark.parametrize(("promise", "methods", "cause"), CASES)
def test_a_broken_host_is_told_which_promise_and_how(promise, methods, cause):
    verdict = verdicts_with(**methods)[promise]
    assert verdict.outcome == "broken"
    assert cause in verdict.cause
    assert PROMISES[promise] in str(verdict)


def test_every_promise_has_a_host_that_breaks_it():
    assert {promise for promise, *_ in FAULTS} == set(PROMISES)


def test_a_broken_promise_fails_its_pytest_test_and_an_untried_one_is_skipped():
    host = type("Deaf", (Sandbox,), {"on": ignored})
    suite = type("Suite", (HostConformance,), {"start": host})()
    with pytest.raises(pytest.fail.Exception, match="Every listener hears each hit"):
        suite.test_promise("hits")
    with pytest.raises(pytest.skip.Exception, match="no worker repairs"):
        suite.test_promise("repair")


def test_a_host_may_hand_out_the_same_records_again_and_again():
    def entities(self, faction):
        records = self.__dict__.setdefault("records", {})
        for entity in (now := Sandbox.entities(self, faction)):
            records.setdefault(entity.id, entity).__init__(**asdict(entity, recurse=False))
        return [records[entity.id] for entity in now]

    assert kept(verdicts_with(entities=entities)) == kept(TestSandbox.verdicts())


def test_two_games_are_started_one_after_the_other_and_both_are_closed():
    log = []

    def start(self, setup):
        log.append("start")
        Sandbox.__init__(self, setup)

    verdicts_with(__init__=start, close=lambda _: log.append("close"))
    assert log == ["start", "close", "start", "close"]


def test_the_factory_may_name_the_fields_that_it_wants_as_for_a_command():
    def start(seed, seats):
        return Sandbox(Setup(seats, seed))

    verdicts = type("Suite", (HostConformance,), {"start": start}).verdicts()
    assert {verdicts[promise].outcome for promise in ("interface", "repeatable")} == {"kept"}


def test_the_promises_of_a_capability_that_the_host_lacks_are_not_tried():
    verdict = verdicts_with(path_length=None)["paths"]
    assert str(verdict) == "untried: paths (the host lacks the capability `paths`)"


def snapped(x, z):
    return Point(x // 4 * 4 + 2, z // 4 * 4 + 2)


def test_a_host_may_move_a_site_to_a_slot_if_it_says_so():
    def find_site(self, faction, type, spots):
        return Sandbox.find_site(self, faction, type, [snapped(*spot) for spot in spots])

    verdicts = verdicts_with(find_site=find_site)
    assert {verdicts[promise].outcome for promise in ("sites", "place", "assist")} == {"kept"}


@pytest.mark.slow
def test_a_host_that_moves_a_site_in_secret_is_told_where_it_went():
    def place(self, faction, worker, type, x, z):
        spots = [Point(x + dx, z + dz) for dx in (-4, 4) for dz in (-4, 4)]
        Sandbox.place(self, faction, worker, type, *Sandbox.find_site(self, faction, type, spots))

    assert "find_site() must give the moved place" in verdicts_with(place=place)["place"].cause


@pytest.mark.slow
def test_workers_may_repair_unasked():
    def step(self):
        own = self.entities("p2")
        idle = [e.id for e in own if e.type == "worker" and e.order == "idle"]
        for building in (e for e in own if e.type == "hq" and e.health < 1):
            self.repair("p2", idle, building.id)
        Sandbox.step(self)

    assert verdicts_with(step=step)["repair"].outcome == "kept"
