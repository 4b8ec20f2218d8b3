"""What holds for every valid plan, tried on random ones in real fights."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtsai import RtsAi, plan_from
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.lab.documents.ejecting import ejected, read_back
from rtsai.lab.match.playing import Player
from rtsai.skirmish.tree.registry import BUILT_IN

RULES = read_rules(EXTENDED_RULES)
RULES["items"] = [item | {"stock": 600} for item in RULES["items"]]
RULES["start"] = {"worker": 4, "soldier": 3}
BUILDABLE = [kind["id"] for kind in RULES["buildings"] + RULES["research"]]
UNITS = st.sampled_from([kind["id"] for kind in RULES["units"]])

record = st.fixed_dictionaries
counts = st.integers(0, 12)
when = st.sampled_from(
    [
        [],
        "time > 40",
        "lead >= 1",
        "stock.ore < 300",
        "enemy.soldiers > 0",
        "alarm == no",
        "map.distance > 20",
        "nodes.wood > 10",
        "enemy.closest < 15",
        "attacking > 0",
        "story.x == 1",
        "odds > 1 or chance < 0.3",
    ]
)
step = record(
    {"type": st.sampled_from(BUILDABLE)},
    optional={
        "keep": st.just(2),
        "spread": st.just(True),
        "when": when,
    },
)
BASIC = {
    "think": st.sampled_from([0.2, 0.75, 3, 30]),
    "workers": counts,
    "supplyMargin": counts,
    "build": st.lists(st.sampled_from(BUILDABLE) | step, max_size=6),
    "army": st.lists(
        record({"unit": UNITS, "weight": counts}, optional={"when": when, "max": counts}),
        max_size=3,
    ),
    "waves": st.sets(st.integers(0, 60), max_size=3).map(
        lambda times: [{"at": at, "size": 1 + at % 5} for at in sorted(times)]
    ),
    "every": st.integers(10, 60),
    "growth": counts,
    "defend": st.booleans(),
}
OPTIONAL = {
    "gather": st.sampled_from([{"wood": 1}, {"ore": 0.5, "wood": 0.3, "food": 0.2}, {"food": 0}]),
    "house": st.just("hq"),
    "waveCap": st.integers(1, 4),
    "armyCap": counts,
    "saveUp": st.booleans(),
    "workerMix": st.just({"worker": 3, "soldier": 1}),
    "batch": st.integers(1, 6),
    "builders": st.just({"barracks": 3, "house": 2}),
    "breach": st.booleans(),
    "perNode": st.integers(1, 3),
    "rebalance": st.integers(1, 500),
    "dropSites": st.just({"types": ["depot", "hq"], "beyond": 3, "worth": 500}),
    "farms": st.just({"type": "farm", "within": 2}),
    "rebuild": st.booleans(),
    "repair": st.just(1),
    "counter": st.integers(0, 4),
    "rally": st.sampled_from([-1, 0, 0.5, 1]),
    "assemble": st.integers(1, 20),
    "strikes": st.lists(record({"size": st.integers(1, 4), "when": when}), max_size=2),
    "targets": st.just(["worker", "hq"]),
    "retarget": st.integers(1, 20),
    "retreat": st.sampled_from([0.5, 2, 10]),
    "guard": record(
        {"militia": counts, "recall": st.booleans(), "linger": counts},
        optional={"odds": st.sampled_from([0.5, 1.1, 20])},
    ),
    "holdMix": st.booleans(),
    "tactics": st.sampled_from([True, ["focus"], ["kite", "pullBack", "together"]]),
    "reflex": st.just(0.25),
    "ordersAMinute": st.sampled_from([10, 200]),
    "soldiersFirst": when,
    "surplus": st.integers(1, 300),
    "armySupply": st.sampled_from([0.1, 0.9]),
    "scout": record({"unit": st.sampled_from(["worker", "soldier"]), "when": when}),
    "adapt": record({"lead": st.sampled_from([0.1, 1, 10])}),
}
CHANGEABLE = {key: values for key, values in (BASIC | OPTIONAL).items() if key != "think"}
changes = record({}, optional=CHANGEABLE)
VARIANTS = {
    "stances": st.tuples(record({"name": st.just("s"), "when": when, "set": changes})),
    "openings": st.tuples(record({"name": st.just("o"), "until": when, "set": changes})),
}
plans = record(BASIC, optional=OPTIONAL | VARIANTS)

# These depend on what a player cannot know or is not told, so the brain may run into them.
FORGIVEN = {"place: ground taken", "gather: node full", "attack: cannot hit that"}


def started(first, second, seed, fog):
    seats = Seat("p1", 1, "a"), Seat("p2", 2, "b")
    game = Sandbox(Setup(seats, seed, "arena", fog, RULES))
    both = [plan_from(data | {"id": id, "name": id}) for id, data in (("a", first), ("b", second))]
    return game, both


def play(game, ai, until):
    while game.clock() < until and not game.over():
        ai.update()
        game.step()


@pytest.mark.slow
@given(plans, plans, st.integers(0, 99), st.booleans())
def test_no_plan_raises_overspends_or_gives_an_illegal_order(first, second, seed, fog):
    game, both = started(first, second, seed, fog)
    ai = RtsAi(game, both, seed=seed)
    for until in range(15, 121, 15):
        play(game, ai, until)
        assert all(str(trace) for trace in ai.explain("p1"))
    assert set(game.refused) <= FORGIVEN


@pytest.mark.slow
@settings(max_examples=25)
@given(plans, plans, st.integers(0, 99), st.booleans())
def test_each_unit_has_one_owner_at_most_and_no_squad_holds_a_dead_one(first, second, seed, fog):
    game, both = started(first, second, seed, fog)
    ai, thinks = RtsAi(game, both, seed=seed), []
    ai.on("rts.ai.think", thinks.append)
    while game.clock() < 120 and not game.over():
        ai.update()
        while thinks:
            faction = thinks.pop()["faction"]
            held = [id for squad in ai._states[faction].squads for id in squad.units]
            alive = {entity.id for entity in game.entities(faction)}
            assert len(held) == len(set(held))
            assert set(held) <= alive
        game.step()


@pytest.mark.slow
@settings(max_examples=12)
@given(plans, plans, st.integers(0, 99), st.booleans(), st.integers(0, 360))
def test_any_plan_saved_at_any_moment_plays_on_the_same(first, second, seed, fog, frame):
    game, both = started(first, second, seed, fog)
    ai = RtsAi(game, both, seed=seed)
    play(game, ai, frame / 4)
    world, mind = json.loads(json.dumps([game.save(), ai.save()], sort_keys=True))
    resumed, _ = started(first, second, seed, fog)
    resumed.load(world)
    resumed_ai = RtsAi(resumed, both)
    resumed_ai.load(mind)
    play(game, ai, 100)
    play(resumed, resumed_ai, 100)
    assert (resumed.save(), resumed_ai.save()) == (game.save(), ai.save())


SQUADS = st.lists(
    record(
        {
            "units": st.sampled_from([{"soldier": 2}, {"any": 1, "worker": 1}]),
            "do": st.sampled_from(
                [
                    [{"move": [20, 20.5]}, {"attack": "enemy", "targets": "worker"}],
                    {"random": [{"hold": "post", "for": 12.5}, {"patrol": ["base", "post"]}]},
                    {"selector": [{"when": "since.go > 0:10", "scout": True}, {"wait": 61}]},
                ]
            ),
        },
        optional={"when": when, "refill": st.booleans(), "lend": st.booleans()},
    ),
    max_size=2,
).map(lambda squads: [squad | {"name": f"squad: #{n}"} for n, squad in enumerate(squads)])
CAMPAIGN = {
    "squads": SQUADS,
    "places": st.just({"post": {"forward": 0.333, "radius": 4}}),
    "triggers": st.just({"go": "time > 20 and (alarm or own.soldiers * 2 > $own.workers)"}),
}


@pytest.mark.slow
@settings(max_examples=6)
@given(plans, record(CAMPAIGN), plans, st.integers(0, 99), st.booleans())
def test_any_plan_gives_the_same_orders_once_it_is_ejected(first, more, second, seed, fog):
    def outcome(change):
        game, both = started(first | more, second, seed, fog)
        play(game, RtsAi(game, list(map(change, both)), seed=seed), 75)
        return game.save()

    def as_a_tree(plan):
        text = ejected(Player(plan.id, plan.id, plan), BUILT_IN, ["all"] * fog)
        return read_back(text, Path("ejected.yaml"))[0]

    assert outcome(as_a_tree) == outcome(lambda plan: plan)
