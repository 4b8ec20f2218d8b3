"""What a squad does: each task, and the branches round them."""

from itertools import groupby

import pytest
from attrs import define

from rtsai import GameNode
from rtsai.core.geometry import Point, centre, distance

PLACES = {"ford": [30, 4], "ridge": [30, 20], "camp": [44, 20]}


@pytest.fixture
def sent(match):
    def sent(do, squad=(), others=(), **fields):
        ours = {"name": "ours", "units": {"soldier": 3}, "do": do, **dict(squad)}
        return match(soldiers=3, places=PLACES, squads=[ours, *others], **fields)

    return sent


def where(game):
    middle = centre([game.entity(id) for id in game.soldiers])
    return next((name for name, at in PLACES.items() if distance(middle, Point(*at)) < 4), None)


def visits(game, until):
    seen = [where(game.play(second)) for second in range(int(game.clock()) + 1, until)]
    return [name for name, _ in groupby(filter(None, seen))]


def ended(game):
    return [e["at"] for e in game.events["squad"] if (e["name"], e["phase"]) == ("ours", "ended")]


def test_a_list_is_done_in_order_with_one_order_each_and_then_the_units_are_free(sent):
    game = sent([{"move": "ford"}, {"wait": 10}, {"move": "ridge"}], strikes=[{"size": 3}])
    assert visits(game, 29) == ["ford", "ridge"]
    first, second = game.orders("move")
    assert 16 <= second.at - first.at <= 22
    assert [strike["at"] for strike in game.events["strike"]] == ended(game)


def test_a_patrol_goes_round_and_passes_over_a_place_that_is_walled_off(sent, land):
    wall = [(x, z) for x in range(36, 64) for z in (0, 8)] + [(36, z) for z in range(8)]
    game = sent({"patrol": ["ford", "ridge", [55, 1], "camp"]}, rows=land(rock=wall))
    assert visits(game, 130)[:5] == ["ford", "ridge", "camp", "ford", "ridge"]


def test_a_guard_fights_what_comes_near_and_goes_back(sent):
    game = sent({"hold": "ford"}).play(15)
    near, far = (game.spawn("p2", "worker", 30, z) for z in (11, 22))
    game.play(45)
    assert [game.entity(id) is None for id in (near, far)] == [True, False]
    assert where(game) == "ford"


def test_an_attack_on_a_place_ends_when_the_place_is_clear(sent):
    game = sent({"attack": "camp"})
    game.spawn("p2", "house", 46, 21)
    game.play(60)
    assert (game.count("house", "p2"), game.count("hq", "p2"), len(ended(game))) == (0, 1, 1)


@pytest.mark.parametrize("fog", [False, True])
def test_raiders_go_for_the_workers_first_and_then_for_the_rest(sent, fog):
    game = sent({"attack": "enemy", "targets": "worker"}, fog=fog)
    hq = game.find("p2", "hq")[0].id
    while game.count("worker", "p2") and game.clock() < 90:
        game.play(game.clock() + 1)
    assert game.entity(hq).health > 0.9
    assert game.play(150).count("hq", "p2") == 0
    assert len(ended(game)) == 1


def test_the_hooks_may_hold_an_attack_back_and_send_it_elsewhere(sent):
    game, asked = sent({"attack": "enemy"}), []

    def hook(payload):
        asked.append((payload["squad"], payload["size"]))
        return payload["at"] >= 5 and {"x": 30, "z": 20}

    game.ai.hook("ai.attack", hook)
    assert game.play(5).orders("attack_move") == []
    assert game.why("Attack") == "a hook has cancelled it"
    assert visits(game, 30) == ["ridge"]
    assert asked == [("ours", 3)] * 3


def test_an_escort_stays_with_a_squad_until_that_is_gone(sent):
    cart = {"name": "cart", "units": {"worker": 1}, "do": [{"move": "ford"}, {"hold": "camp"}]}
    game = sent({"escort": "cart"}, others=[cart])
    assert visits(game, 40)[-1] == "camp"
    game.remove(
        next(e for e in game.events["squad"] if e["name"] == "cart" and e["units"])["units"][0]
    )
    assert len(ended(game.play(43))) == 1


def test_an_escort_waits_for_a_thing_of_its_type_and_follows_it(sent):
    game = sent({"escort": "knight"}).play(3)
    assert game.why("Escort") == "there is no knight to escort"
    game.move("p1", game.squad(1, type="knight"), 30, 20)
    assert visits(game, 25) == ["ridge"]


@pytest.mark.parametrize(("scout", "found"), [("ford", False), (True, True)])
def test_a_scout_looks_round_a_place_or_the_whole_map(sent, scout, found):
    game, seen = sent({"scout": scout}, fog=True), set()
    while not ended(game) and game.clock() < 200:
        seen.update(enemy.type for enemy in game.play(game.clock() + 1).enemies("p1"))
    assert ("hq" in seen, len(ended(game))) == (found, 1)
    assert len(game.orders("move")) >= 5


def test_a_selector_follows_its_conditions_and_a_branch_starts_afresh(sent):
    sally = {"when": "story.alarm", "sequence": [{"move": "ridge"}, {"hold": "camp"}]}
    game = sent({"selector": [sally, {"hold": "ford"}]})
    for alarm, places in ((False, ["ford"]), (True, ["ford", "ridge", "camp"])) * 2:
        game.variables["alarm"] = alarm
        assert visits(game, int(game.clock()) + 25)[-len(places) :] == places


def test_a_task_in_a_list_waits_for_its_when_and_ends_on_until_or_for(sent):
    tasks = [
        {"hold": "ford", "until": "time >= 20"},
        {"when": "time >= 30 and time < 50", "do": {"hold": "ridge", "for": 15}},
        {"hold": "camp"},
    ]
    game = sent(tasks)
    assert visits(game, 70) == ["ford", "ridge", "camp"]
    assert [order.at for order in game.orders("attack_move")] == [0, 30, 45]


def test_a_selector_goes_on_when_a_place_cannot_be_reached(sent, land):
    wall = [(36, z) for z in range(25)]
    game = sent({"selector": [{"move": [60, 20]}, {"move": "ford"}]}, rows=land(rock=wall))
    assert visits(game, 70)[-1] == "ford"


def test_with_repeat_the_tasks_begin_again(sent):
    game = sent([{"move": "ford"}, {"move": "ridge"}], {"repeat": True})
    assert visits(game, 42)[:4] == ["ford", "ridge"] * 2


class March(GameNode):
    @define
    class Memory:
        thinks: int = 0

    def act(self):
        self.memory.thinks += 1
        if self.memory.thinks == 1:
            self.host.move(self.faction, self.claim(self.squad_units()), 30, 20)
        return self.wait("marching") if self.memory.thinks < 15 else self.succeed("there")


def test_a_games_node_leads_each_squad_with_a_memory_of_its_own(sent):
    squad = {"units": {"soldier": 1}, "times": 3}
    game = sent({"use": "march"}, squad, registry={"march": March}).play(20)
    assert (where(game), ended(game)) == ("ridge", [14, 15, 16])
    state = game.ai.save()["state"]["factions"]["p1"]
    assert (state["squads"], [slot for slot in state["memories"] if "#" in slot]) == ([], [])
