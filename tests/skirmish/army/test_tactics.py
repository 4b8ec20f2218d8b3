"""What single units do in a fight."""

import json
import runpy
from pathlib import Path

import pytest

from rtsai import GameNode, RtsAi

TOOL = runpy.run_path(Path(__file__).parents[3] / "tools/fights.py")
CHARGE = {"strikes": [{"size": 1}], "retarget": 30, "think": 0.5}


def charge(game, units):
    game.attack_move("p2", units, 16, 12)
    return game


def test_an_army_with_tactics_beats_the_same_army_without():
    assert sum(TOOL["score"](TOOL["sandbox"], seed, {"tactics": True}) for seed in range(12)) >= 10


def test_focus_sends_no_more_at_a_dying_enemy_than_it_takes(match):
    game = match(tactics="focus")
    game.squad(8, 30, 12, "archer")
    dying, *_ = game.squad(3, 34, 12, "worker", "p2")
    game.set_health(dying, 0.2)
    aimed = {order.args[1]: len(order.args[0]) for order in game.play(0.25).orders("attack")}
    assert aimed[dying] == 3  # It has 8 hit points, and an archer takes 6 in a second.
    assert sum(aimed.values()) == 8


@pytest.mark.parametrize(("speed", "unhurt"), [(4, True), (2, False)])
def test_an_archer_kites_only_what_it_outruns(match, speed, unhurt):
    game = match(tactics="kite", reflex=0.25, tweak={"archer": {"speed": speed}})
    [archer], foes = game.squad(1, 40, 12, "archer"), game.squad(1, 47, 12, faction="p2")
    game.attack("p2", foes, archer)
    game.play(9)
    assert (game.entity(archer).health > 0.8) == unhurt
    assert bool(game.orders("move")) == unhurt


def test_quick_units_wait_for_the_slow(match):
    def gap(**fields):
        game = match(**CHARGE | fields)
        [slow], [quick] = game.squad(1), game.squad(1, type="knight")
        game.play(10)
        return game.entity(quick).x - game.entity(slow).x

    assert gap(tactics="together") < 5 < gap()


def battle(match, **fields):
    game = match(**CHARGE | {"tactics": True} | fields)
    for type in ("soldier", "archer"):
        game.squad(8, 26, 12, type)
        charge(game, game.squad(8, 38, 12, type, "p2"))
    return game


def test_reflexes_act_between_thinks_and_a_cap_holds_their_orders_back(match):
    def orders(**fields):
        game = battle(match, think=2, **fields).play(20)
        return game.orders("attack", "move", "attack_move")

    assert all(order.at % 2 == 0 for order in orders())
    quick = orders(reflex=0.25)
    assert any(order.at % 2 for order in quick)
    assert len(orders(reflex=0.25, ordersAMinute=30)) <= 30 * (20 + 7) / 60 < len(quick) / 2


def test_units_that_a_games_node_has_claimed_are_left_alone(match):
    class Keep(GameNode):
        def act(self):
            self.claim([e.id for e in self.host.entities("p1") if e.type == "archer"])
            return self.succeed("kept")

    game = battle(match, nodes=[{"use": "keep", "before": "defence"}], registry={"keep": Keep})
    archers = {unit.id for unit in game.find("p1", "archer")}
    ordered = {id for order in game.play(20).orders("attack", "move") for id in order.args[0]}
    assert ordered
    assert ordered.isdisjoint(archers)


def test_a_save_in_mid_fight_plays_on_the_same(match):
    game, loaded = battle(match, reflex=0.25).play(5.25), battle(match, reflex=0.25)
    assert game.orders("attack")
    world, mind = json.loads(json.dumps([game.save(), game.ai.save()]))
    loaded.load(world)
    loaded.attach(RtsAi(loaded, [game.ai.plan("p1")])).load(mind)
    assert loaded.play(25).save() == game.play(25).save()
