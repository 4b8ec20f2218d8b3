"""Squads in a tree, and what a plan, a stance or a layer says of them."""

import pytest

from rtsai import RtsAi, layer_from
from rtsai.core.geometry import distance
from rtsai.hosts.game import Seat
from rtsai.skirmish.plan.mods import mod_from

GUARD = "{name: guard, units: {soldier: 2}, do: {hold: [30, 12]}%s}"
OFF = "stances: [{name: s, when: story.off, set: {%s}}]"


def sizes(game):
    return [len(each["units"]) for each in game.events["squad"] if each["phase"] == "active"]


def test_a_guard_with_refill_falls_back_when_hurt_and_returns_when_healed(playing):
    do = "{selector: [{when: squad.health < 40%, move: base}, hold: [40, 12]]}"
    game = playing(f"tree: {{squad: {{name: g, units: {{soldier: 1}}, refill: on, do: {do}}}}}", 1)
    [guard] = game.play(20).soldiers
    game.set_health(guard, 0.3)
    assert distance(game.play(60).entity(guard), game.hq) < 6
    game.set_health(guard, 1)
    assert (game.play(90).entity(guard).x > 36, game.phases("ended")) == (True, [])


@pytest.mark.parametrize(
    "text",
    [
        f"tree: {{squad: {GUARD % ', until: story.off'}}}",
        f"tree: {{squad: {GUARD % ''}, until: story.off}}",
        f"tree: {{selector: [when: story.off, squad: {GUARD % ''}]}}",
        f"tree: {{squad: {GUARD % ''}}}\n{OFF % 'tree: {each: []}'}",
        f"extends: easy\nsquads: [{GUARD % ''}]\n{OFF % 'squads: []'}",
    ],
    ids=["its until", "its node's until", "a selector", "a stance's tree", "a stance's squads"],
)
def test_a_dismissed_squad_is_formed_again_when_that_passes(playing, text):
    game = playing(text, 2)
    for time, off in ((2.5, True), (5.5, False), (8.5, True), (11.5, False)):
        game.play(time).variables["off"] = off
    assert (game.play(15).phases("active"), game.phases("ended")) == ([0, 6, 12], [3, 9])


def test_a_squad_that_has_done_its_tree_has_used_up_one_of_its_times(playing):
    squad = "{name: s, times: 2, againAfter: 5, until: time == 1, do: {wait: 2}}"
    assert playing(f"tree: {{squad: {squad}}}", 1).play(30).phases("active") == [0, 2, 7]


def first_target(game):
    """With a worker that is further off than the enemy's base."""
    game.remove(*(worker.id for worker in game.find("p2", "worker")))
    game.spawn("p2", "worker", 62, 2)
    return "worker" if game.play(1).orders("attack_move")[0].args[1] > 60 else "hq"


RAID = "{name: s, do: {attack: enemy%s}}"


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (f"tree: {{squad: {RAID % ''}}}", "hq"),
        (f"targets: worker\ntree: {{squad: {RAID % ''}}}", "worker"),
        (f"extends: easy\ntargets: worker\nsquads: [{RAID % ''}]", "worker"),
        (f"tree: {{targets: worker, each: {{squad: {RAID % ''}}}}}", "worker"),
        (f"targets: worker\ntree: {{squad: {RAID % ', targets: hq'}}}", "hq"),
        (f"targets: worker\ntree: {{squad: {RAID % ', targets: []'}}}", "hq"),
        (
            f"tree: {{squad: {RAID % ''}}}\nstances: [{{name: s, set: {{targets: worker}}}}]",
            "worker",
        ),
    ],
)
def test_what_the_plan_says_of_attacks_holds_unless_the_task_says_otherwise(playing, text, target):
    assert first_target(playing(text, 3)) == target


@pytest.mark.parametrize(
    "text",
    [
        "extends: easy\ntargets: worker",
        "targets: worker\ntree: {use: Gather}",
        "tree: {targets: worker, each: {use: Gather}}",
        "retreat: 0.1\ntree: {targets: worker, each: {use: Gather}}",
    ],
)
def test_it_holds_for_a_squad_that_the_game_forms_too(playing, text):
    game = playing(text, 3)
    game.ai.form_squad("p1", {"name": "raid", "do": {"attack": "enemy"}})
    assert first_target(game) == "worker"


@pytest.mark.parametrize(("style", "retreats"), [("", 0), ("retreat: 1\n", 1)])
def test_a_squad_retreats_as_the_plan_says(playing, style, retreats):
    game = playing(f"{style}tree: {{squad: {{name: s, do: {{attack: [40, 12]}}}}}}", 2)
    game.squad(8, x=42, faction="p2")
    assert len(game.play(20).events["retreat"]) == retreats


def test_a_squad_assembles_as_the_plan_says(playing):
    game = playing(f"assemble: 30\ntree: {{squad: {RAID % ''}}}", 1)
    game.spawn("p1", "soldier", 16, 24)
    game.spawn("p1", "soldier", 30, 1)
    assert [order.args[1] > 50 for order in game.play(15).orders("attack_move")] == [False, True]


TWO = f"[squad: {GUARD % ''}, squad: {{name: other, units: {{soldier: 1}}, do: {{wait: 99}}}}]"
SCALE = {"squads.guard.units": 2}


@pytest.mark.parametrize(
    "text",
    [
        f"tree: {{each: {TWO}}}",
        f"trees: {{both: {{each: {TWO}}}}}\ntree: {{use: both}}",
        f"extends: easy\nsquads: {TWO.replace('squad: ', '')}",
    ],
    ids=["tree", "subtree", "shorthand"],
)
@pytest.mark.parametrize("overlay", ["layer", "mod", "stance", "opening"])
def test_an_overlay_can_scale_one_squad_by_its_name(stage, written, text, overlay):
    game, variants = stage(), f"\n{overlay}s: [{{name: big, scale: {SCALE}}}]"
    game.squad(9)
    plans = written(text + variants * (overlay in ("stance", "opening")))
    plans.append(layer_from({"id": "big", "scale": SCALE}))
    mods = [mod_from({"rts_ai_plans": {"patch": [{"id": "quiet", "scale": SCALE}]}})]
    difficulty = "big" if overlay == "layer" else None
    game.attach(RtsAi(game, plans, mods * (overlay == "mod"), difficulty))
    assert (sizes(game.play(2)), game.ai.warnings) == ([4, 1], [])


def test_a_stance_leaves_alone_what_the_tree_remembers(playing):
    text = f"""
        stances: [{{name: s, when: time >= 3 and time < 6, set: {{retreat: 1}}}}]
        tree:
          each:
            - {{emit: a, once: true}}
            - {{emit: b, for: 8}}
            - squad: {GUARD % ""}
    """
    game = playing(text, 2).play(12)
    assert (game.signals("a"), game.signals("b")) == ([0], [*range(8)])
    assert (len(game.events["variant"]), game.phases("ended")) == (2, [])


def test_a_stance_may_give_shorthand_a_tree_and_a_tree_another(playing):
    stance = (
        "stances: [{name: s, when: time == 2, set: {tree: {each: [emit: x, want: {house: 1}]}}}]"
    )
    for base in (
        "extends: easy\nbuild: []\narmy: []\nsupplyMargin: 0",
        "tree: {each: [use: Produce]}",
    ):
        game = playing(f"{base}\n{stance}", stock=500).play(9)
        assert (game.signals("x"), game.built(), game.ai.warnings) == ([2], ["house"], [])


def test_a_layers_tree_or_subtree_takes_the_place_of_the_plans(stage, written):
    text = """
        trees: {a: {emit: a}, b: {emit: b}}
        tree: {each: [use: a, use: b]}
        ---
        {id: sub, trees: {b: {emit: c}}}
        ---
        {id: whole, layer: true, tree: {emit: d}}
    """
    for name, signals in (("quiet+sub", "ac"), ("quiet+whole", "d"), ("hard+whole", "d")):
        game = stage()
        game.attach(RtsAi(game, written(text), difficulty=name))
        assert [each["name"] for each in game.play(0.5).events["signal"]] == [*signals]
        assert not game.orders("gather")


@pytest.fixture
def casting(playing, arms, land):
    def casting(text):
        rows = [row.replace("w", ".") for row in land()]
        seats = [Seat(f"p{n}", n, ai, race="north") for n, ai in ((1, "quiet"), (2, None))]
        game = playing(text, rows=rows, seats=seats, rules=arms)
        game.mages = [game.spawn("p1", "mage", 30, z) for z in (4, 20)]
        game.casts = lambda: [order.args[:2] for order in game.orders("use_ability")]
        return game

    return casting


def test_cast_uses_one_ability_where_it_is_worth_it(casting):
    game = casting("tree: {sequence: [cast: storm, emit: x]}")
    game.set_health(game.spawn("p1", "soldier", 31, 5), 0.2)
    game.spawn("p1", "monk", 31, 4)
    assert (game.play(2.5).casts(), game.signals()) == ([], [])
    game.squad(8, x=36, z=20, faction="p2")
    assert (game.play(3.5).casts(), game.signals("x")) == ([(game.mages[1], "storm")], [3])


@pytest.mark.parametrize("by_the_game", [False, True])
def test_in_a_squad_only_its_own_units_cast(casting, by_the_game):
    do = [{"move": [30, 20]}, {"cast": "storm", "at": [44, 20]}, {"wait": 30}]
    squad = {"name": "s", "units": {"mage": 1}, "do": do}
    game = casting("tree: {each: []}" if by_the_game else f"tree: {{squad: {squad}}}")
    if by_the_game:
        game.ai.form_squad("p1", squad)
    assert game.play(20).casts() == [(game.mages[1], "storm")]
    assert game.entity(game.mages[1]).ready == ()
