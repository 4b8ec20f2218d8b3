import json

import pytest
from attrs import define, frozen
from py_trees.behaviour import Behaviour
from py_trees.behaviours import Success, TickCounter
from py_trees.common import Access, Status
from py_trees.composites import Selector, Sequence
from py_trees.decorators import Repeat

from rtsai import DocumentError, GameNode, setting
from rtsai.hosts.sandbox import Sandbox


class Patrol(GameNode):
    @frozen
    class Settings:
        x: float = setting("Where to.", minimum=0)

    @define
    class Memory:
        rounds: int = 0

    def act(self):
        self.memory.rounds += 1
        units = [e.id for e in self.host.entities(self.faction) if e.type == "soldier"]
        self.host.move(self.faction, units, self.settings.x, self.memory.rounds)
        return self.succeed("round {}", self.memory.rounds)


REGISTRY = {"patrol": Patrol, "stock": Success}
PATROL = {"use": "patrol", "before": "waves", "with": {"x": "20"}}


def test_a_registered_node_runs_where_the_plan_puts_it_with_its_settings(match):
    game = match(registry=REGISTRY, nodes=[PATROL | {"when": "time >= 1"}], soldiers=1).play(3)
    assert [order.args[1:] for order in game.orders("move")] == [(20, 1), (20, 2)]
    names = [node.name for node in game.ai.tree("p1").children]
    assert names.index("ArmyWeights") < names.index("When time >= 1") < names.index("Squad Wave")


def test_its_memory_is_saved_with_the_match(match):
    first, second = (match(registry=REGISTRY, nodes=[PATROL, PATROL]) for _ in range(2))
    second.skip_to(3)
    second.ai.load(json.loads(json.dumps(first.play(3).ai.save())))
    assert [order.args[2] for order in second.play(4).orders("move")] == [4, 4]


def test_a_stock_py_trees_behaviour_will_do(match):
    game = match(registry=REGISTRY, nodes=[{"use": "stock"}]).play(1)
    assert guest(game, "stock").status is Status.SUCCESS


@pytest.mark.parametrize(
    ("use", "message"),
    [
        ({"use": "os.system"}, "nodes[0].use: unknown node 'os.system'"),
        ({"use": "patrol", "with": {"x": -1}}, "nodes[0].with.x: must be at least 0"),
        ({"use": "patrol"}, "nodes[0].with.x: is missing"),
        ({"use": "stock", "with": {"x": 1}}, "stock has no settings"),
    ],
)
def test_a_plan_cannot_use_a_node_wrongly(match, use, message):
    with pytest.raises(DocumentError) as error:
        match(registry=REGISTRY, nodes=[use])
    assert message in str(error.value)


class Logged(Behaviour):
    """Runs for three ticks, and notes each call that py_trees makes."""

    def setup(self):
        self.calls = ["setup"]

    def initialise(self):
        self.calls.append("initialise")
        self.left = 3

    def update(self):
        self.left -= 1
        return Status.RUNNING if self.left else Status.SUCCESS

    def terminate(self, new_status):
        self.calls.append(new_status.name)

    def shutdown(self):
        self.calls.append("shutdown")


def guest(game, name):
    return next(node for node in game.ai.tree("p1").iterate() if node.name == name)


@pytest.mark.parametrize(
    "make",
    [
        lambda name: TickCounter(name, 3, Status.SUCCESS),
        lambda name: Repeat(name, Success("once"), 4),
        lambda name: Sequence(name, True, [Logged("a"), Logged("b")]),
        lambda name: Selector(name, True, [TickCounter("a", 2, Status.FAILURE), Logged("b")]),
    ],
)
def test_a_stock_subtree_runs_as_in_a_stock_tree(match, make):
    game, stock = match(registry={"own": make}, nodes=[{"use": "own"}]), make("own")
    stock.setup_with_descendants()
    ours, theirs = [], []
    for second in range(12):
        ours.append(guest(game.play(second + 1), "own").status)
        stock.tick_once()
        theirs.append(stock.status)
    assert ours == theirs
    assert {Status.RUNNING, Status.SUCCESS} <= set(ours)


def test_a_running_node_is_told_when_it_is_passed_over_and_when_its_plan_ends(match):
    nodes = [{"use": "own", "when": "time < 5"}]
    game = match(registry={"own": Logged}, nodes=nodes, others=[{"id": "next"}]).play(8)
    node = guest(game, "own")
    game.ai.set_plan("p1", "next")
    assert node.calls == ["setup", "initialise", "SUCCESS", "initialise", "INVALID", "shutdown"]


def test_a_games_node_keeps_a_blackboard_client_of_its_own(match):
    class Writer(GameNode):
        def __init__(self, name):
            super().__init__(name)
            self.blackboard = self.attach_blackboard_client()
            self.blackboard.register_key("writer", Access.WRITE)

        def act(self):
            self.blackboard.writer = self.faction
            return self.succeed("written")

    client = guest(
        match(registry={"own": Writer}, nodes=[{"use": "own"}]).play(1), "own"
    ).blackboard
    assert client.writer == "p1"
    client.unregister()


class Sentries(GameNode):
    """Posts the first two soldiers until 1:00."""

    def act(self):
        if self.host.clock() >= 60:
            self.release(self.claimed())
        elif self.host.clock() < 1:
            soldiers = [e.id for e in self.host.entities(self.faction) if e.type == "soldier"]
            self.host.move(self.faction, self.claim(soldiers[:2]), 14, 20)
        return self.succeed("{} posted", len(self.claimed()))


POSTED = {
    "registry": {"sentries": Sentries},
    "nodes": [{"use": "sentries"}],
    "soldiers": 5,
    "waves": [{"at": 10, "size": 3}, {"at": 70, "size": 2}],
    "defend": True,
    "rally": 0.2,
}


def test_sentries_stay_through_a_wave_an_alarm_a_save_and_a_load_until_they_are_released(match):
    first, game = match(**POSTED).play(5), match(**POSTED)
    sentries = first.soldiers[:2]
    game.load(first.save())
    game.ai.load(json.loads(json.dumps(first.ai.save())))
    game.play(20).strike(game.hq.id)
    game.play(59)
    assert [wave["size"] for wave in game.events["wave"]] == [3]
    assert all(abs(game.entity(id).x - 14) + abs(game.entity(id).z - 20) < 3 for id in sentries)
    assert set(sentries) <= set(game.play(71).orders("attack_move")[-1].args[0])


def test_a_claim_takes_a_unit_from_a_wave_but_not_from_another_node(match):
    class Grab(GameNode):
        def act(self):
            everything = [entity.id for entity in self.host.entities(self.faction)]
            return self.succeed("{}", self.claim([*everything, 9999]))

    nodes = [{"use": "grab", "when": "time >= 3"}] * 2
    game = match(registry={"grab": Grab}, nodes=nodes, soldiers=2, waves=[{"at": 1, "size": 2}])
    reasons = [t.reason for t in game.play(5).ai.explain("p1") if t.name == "grab"]
    assert reasons == [str([e.id for e in game.entities("p1") if e.type != "hq"]), "[]"]
    assert [e["phase"] for e in game.events["squad"] if e["name"] == "Wave 1"] == [
        "active",
        "ended",
    ]


def test_a_claim_ends_when_its_node_has_gone_from_the_plan(match):
    game = match(**POSTED, others=[{"id": "next", "waves": [{"at": 30, "size": 2}]}]).play(20)
    game.ai.set_plan("p1", "next")
    assert set(game.soldiers[:2]) <= set(game.play(31).orders("attack_move")[-1].args[0])


def test_later_nodes_know_of_the_orders_that_a_games_node_has_given(match):
    class Spender(GameNode):
        def act(self):
            host, faction = self.host, self.faction
            host.train(faction, host.find(faction, "hq")[0].id, "worker", 1)
            host.move(faction, [unit.id for unit in host.find(faction, "soldier")], 20, 20)
            return self.succeed("{}", isinstance(host, Sandbox))

    nodes, waves = [{"use": "own", "before": "economy"}], [{"at": 0, "size": 1}]
    game = match(registry={"own": Spender}, nodes=nodes, workers=9, soldiers=1, waves=waves)
    game.set_stock("p1", ore=60)
    game.play(0.25)
    assert (game.trained(), game.orders("attack_move"), game.why("own")) == (["worker"], [], "True")


def test_a_built_in_node_is_placed_by_name_as_a_games_own_is(match):
    game = match(extended=True, nodes=[{"use": "repair", "with": {"below": "90%"}}]).play(1)
    assert game.why("Repair (90%)") == "nothing needs a repair"
