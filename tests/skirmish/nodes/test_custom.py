import json

import pytest
from attrs import define, frozen
from py_trees.behaviours import Success

from rtsai import DocumentError, GameNode, setting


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
    assert names[-3:] == ["ArmyWeights", "Game's patrol", "WaveGate"]


def test_its_memory_is_saved_with_the_match(match):
    first, second = (match(registry=REGISTRY, nodes=[PATROL, PATROL]) for _ in range(2))
    second.skip_to(3)
    second.ai.load(json.loads(json.dumps(first.play(3).ai.save())))
    assert [order.args[2] for order in second.play(4).orders("move")] == [4, 4]


def test_a_stock_py_trees_behaviour_will_do(match):
    game = match(registry=REGISTRY, nodes=[{"use": "stock"}]).play(1)
    assert game.ai.explain("p1")[-1].status == "success"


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
