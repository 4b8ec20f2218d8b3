import gc
import logging
import weakref
from collections import Counter

import pytest
from py_trees.behaviour import Behaviour

from rtsai import DocumentError, HostError, RtsAi, RtsaiError
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.skirmish.plan.mods import mod_from

OTHER = {"id": "other", "build": ["range", "barracks", "forge"], "every": 100}


def thinks(game):
    return [event["at"] for event in game.events["think"]]


def test_it_thinks_at_the_plans_interval(match):
    assert thinks(match(think=1.5).play(5)) == [0, 1.5, 3, 4.5]


def test_nothing_happens_before_the_match_starts_or_after_it_ends(match):
    game = match()
    game.started = lambda: False
    game.play(3).started = lambda: True
    game.play(5).over = lambda: True
    game.ai.update()
    assert thinks(game) == [3, 4]


def test_a_long_pause_gives_one_think(match):
    game = match().play(1)
    game.skip_to(50.5)
    game.ai.update()
    assert thinks(game.play(52)) == [0, 50.5, 51]


def test_eight_factions_think_on_different_frames(plan):
    game = Scenario(seats=[Seat(f"p{n}", n, "quiet") for n in range(1, 9)])
    ai, frames = RtsAi(game, [plan(think=2)]), Counter()
    ai.on("rts.ai.think", lambda event: frames.update([event["at"]]))
    game.run_until(10, ai.update)
    assert (frames.total(), max(frames.values())) == (40, 1)


def test_which_seat_thinks_first_depends_on_the_seed(stage, plan):
    def first(seed):
        game = stage(seats=(Seat("p1", 1, "quiet"), Seat("p2", 2, "quiet")))
        game.attach(RtsAi(game, [plan()], seed=seed)).update()
        return game.events["think"][0]["faction"]

    assert {first(seed) for seed in range(8)} == {"p1", "p2"}


def test_a_defeated_faction_thinks_no_more(match):
    game = match().play(2)
    game.remove(*(entity.id for entity in game.entities("p1")))
    assert thinks(game.play(5)) == [0, 1]


def test_only_computer_factions_are_listed_and_given_orders(match):
    game = match(waves=[{"at": 70, "size": 1}]).play(3)
    assert game.ai.factions() == [
        {"faction": "p1", "plan": "quiet", "step": 0, "wave": 0, "nextWave": 70}
    ]
    assert game.ai.plan("p1").id == "quiet"
    assert game.ai.plan("p2") is game.ai.plan("nobody") is None
    assert {order.faction for order in game.log} == {"p1"}


def test_set_plan_beats_the_difficulty_which_beats_the_factions_own_plan(match):
    others = [OTHER, {"id": "third"}]
    assert match(others=others, difficulty="").ai.plan("p1").id == "quiet"
    ai = match(others=others, difficulty="other").ai
    assert ai.plan("p1").id == "other"
    assert ai.setPlan("p1", "third") is True
    assert ai.plan("p1").id == "third"


def test_an_unknown_difficulty_is_an_error(match):
    with pytest.raises(RtsaiError, match="unknown difficulty 'quite'; did you mean 'quiet'"):
        match(difficulty="quite")


def test_a_faction_that_names_no_plan_does_nothing_and_is_warned_of_once(match, caplog):
    game = match(seats=(Seat("p1", 1, "brutal"), Seat("p2", 2))).play(3)
    game.set_ai("p2", "quiet")
    assert game.play(6).orders("gather") == []
    (warning,) = (r.getMessage() for r in caplog.records if r.levelno == logging.WARNING)
    assert "faction 'p1' does nothing: unknown plan 'brutal'" in warning
    assert game.ai.set_plan("p1", "quiet")
    assert game.play(8).orders("gather")


def test_the_computer_takes_over_from_a_player_who_has_left(match):
    seats = Seat("p1", 1), Seat("p2", 2)
    game = match(seats=seats, build=["barracks", "forge"], waves=[{"at": 5, "size": 1}], stock=900)
    game.spawn("p1", "barracks", 20.5, 4.5)
    game.squad(2)
    game.play(20).set_ai("p1", "quiet")
    assert (game.play(30).built(), game.events["wave"]) == (["forge"], [])
    game.set_ai("p1", None)
    assert thinks(game.play(40))[-1] < 30


@pytest.mark.parametrize(
    ("faction", "id"),
    [("p1", "nope"), ("p1", 3), ("p1", ["other"]), ("p2", "other"), ([], "other")],
)
def test_a_plan_that_cannot_be_set_changes_nothing(match, faction, id):
    ai = match(others=[OTHER]).play(2).ai
    before = ai.save()
    assert ai.set_plan(faction, id) is False
    assert ai.save() == before


def test_choosing_the_plan_that_it_plays_changes_nothing(match):
    game = match(build=["house"], waves=[{"at": 1, "size": 1}], stock=0, supplyMargin=0)
    game.spawn("p1", "house", 20, 4)
    before = game.play(5).ai.factions()
    assert game.ai.set_plan("p1", "quiet")
    assert game.ai.factions() == before


def test_on_a_change_of_plan_what_stands_counts_and_missed_waves_are_not_made_up(match):
    other = OTHER | {"waves": [{"at": 5, "size": 1}, {"at": 60, "size": 2}]}
    game = match(build=["barracks"], others=[other], soldiers=2, stock=1000).play(10)
    game.ai.set_plan("p1", "other")
    assert game.ai.factions() == [
        {"faction": "p1", "plan": "other", "step": 1, "wave": 1, "nextWave": 60}
    ]
    assert game.play(61).built() == ["barracks", "range", "forge"]
    assert [(wave["wave"], wave["at"]) for wave in game.events["wave"]] == [(2, 60)]


@pytest.mark.parametrize("dropped", [0, 1])
def test_an_order_to_build_counts_once_toward_a_new_plan_and_only_if_it_was_taken(match, dropped):
    game = match(build=["barracks"], others=[{"id": "two", "build": ["barracks"] * 2}], stock=1000)
    game.drops["place"] = dropped
    game.play(1.5).ai.set_plan("p1", "two")
    assert game.ai.factions()[0]["step"] == 1 - dropped
    assert game.play(10).count("barracks") == 2


def test_an_opponent_made_in_mid_match_does_not_make_up_the_past(stage, plan):
    game = stage(stock=1000)
    game.spawn("p1", "barracks", 20.5, 4.5)
    game.squad(2)
    game.skip_to(100)
    game.attach(RtsAi(game, [plan(build=["barracks"], waves=[{"at": 10, "size": 1}])]))
    assert game.play(110).orders("place", "attack_move") == []


@pytest.mark.parametrize(
    ("misuse", "advice"),
    [
        (lambda game, plan: RtsAi(game, plan), "load_plans"),
        (lambda game, plan: RtsAi(game, "plans/"), "load_plans"),
        (lambda game, plan: RtsAi(game).reload([{"id": "x"}]), "load_plans"),
        (lambda game, plan: RtsAi(game, mods=["winter.yaml"]), "load_mod"),
        (lambda game, plan: RtsAi(game, difficulty=plan), "must be a plan's id"),
        (lambda game, plan: RtsAi(game).hook("ai.attack", False), "must be a function"),
        (lambda game, plan: RtsAi(game).on("rts.ai.wave", None), "must be a function"),
    ],
)
def test_a_mistaken_argument_is_named(stage, plan, misuse, advice):
    with pytest.raises(RtsaiError, match=advice):
        misuse(stage(), plan())


def test_a_plan_set_before_the_match_begins_at_its_beginning(match):
    game = match(others=[{"id": "other", "build": ["hq"], "waves": [{"at": 0, "size": 1}]}])
    game.ai.set_plan("p1", "other")
    assert [(f["step"], f["wave"]) for f in game.ai.factions()] == [(0, 0)]


def test_a_hook_may_change_the_plan_in_mid_think(match):
    game = match(build=["barracks", "house"], others=[{"id": "other"}], stock=1000)
    game.ai.hook("ai.build", lambda event: game.ai.set_plan("p1", "other") and game.ai.update())
    assert game.play(10).ai.plan("p1").id == "other"
    assert len(thinks(game)) == 10


def test_edited_plans_are_taken_up_in_a_running_match(match, plan):
    game = match(build=["barracks"], stock=1000).play(5)
    game.ai.reload([plan(build=["barracks", "forge"])])
    assert game.play(10).built() == ["barracks", "forge"]


@pytest.mark.parametrize("edit", [{"build": ["castle"]}, {"id": "renamed"}])
def test_a_broken_edit_leaves_the_running_plan_as_it_was(match, plan, edit):
    ai = match().play(2).ai
    before = ai.plan("p1"), ai.save()
    with pytest.raises(RtsaiError):
        ai.reload([plan(**edit)])
    assert (ai.plan("p1"), ai.save()) == before


def test_a_games_own_plans_replace_the_shipped_ones(match, stage):
    assert RtsAi(stage(), difficulty="hard").set_plan("p1", "easy")
    assert not match().ai.set_plan("p1", "easy")


def test_shipped_plans_that_do_not_fit_a_game_matter_only_if_they_are_asked_for(stage):
    game = stage(tweak={"stable": {"id": "kennel"}, "worker": {"makes": ["house", "barracks"]}})
    assert RtsAi(game, difficulty="easy").plan("p1").id == "easy"
    with pytest.raises(DocumentError, match="unknown building 'stable'"):
        RtsAi(game, difficulty="hard")


def test_plans_are_checked_against_the_host_when_it_is_built(match, stage, plan):
    with pytest.raises(DocumentError, match=r"army\[0\].unit: unknown unit 'dragon'"):
        match(army=[{"unit": "dragon", "weight": 1}])
    with pytest.raises(DocumentError, match="duplicate plan id"):
        RtsAi(stage(), [plan(), plan()])


def test_a_host_that_lacks_a_method_is_told_which(stage):
    game = stage()
    game.attack_move = game.supply = None
    with pytest.raises(HostError, match=r"lacks attack_move\(\), which every host needs"):
        RtsAi(game)


def test_a_mod_sets_the_difficulty_unless_the_game_does(match):
    mods, others = [mod_from({"difficulty": "other"})], [OTHER]
    assert match(mods=mods, others=others).ai.plan("p1").id == "other"
    assert match(mods=mods, others=others, difficulty="quiet").ai.plan("p1").id == "quiet"


def test_the_tree_shows_the_plan_and_each_node_says_why(match):
    game = match(build=["barracks", "forge"], stock=0).play(2)
    root = game.ai.tree("p1")
    kinds = Counter(type(node).__name__ for node in root.iterate())
    assert isinstance(root, Behaviour)
    assert kinds["BuildOrderStep"] == 2
    assert {"EconomyBranch", "SupplyGuard", "ArmyWeights", "WaveGate", "DefendReaction"} <= {*kinds}
    ran = [t for t in game.ai.explain("p1") if t.kind == "leaf" and t.status != "skipped"]
    assert all(trace.reason for trace in ran)


def test_a_listener_that_raises_is_logged_and_the_match_goes_on(match, caplog):
    game, heard = match(waves=[{"at": 1, "size": 1}], soldiers=1), []
    game.ai.on("rts.ai.wave", lambda event: 1 / 0)
    game.ai.on("rts.ai.wave", heard.append)
    game.ai.on("rts.ai.wave", heard.append)()
    game.play(3)
    assert (len(heard), len(thinks(game))) == (1, 3)
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(
    "call",
    [
        "entities",
        "stock",
        "nodes",
        "gather",
        "train",
        "place",
        "find_site",
        "attack_move",
        "enemies",
        "path_length",
    ],
)
def test_a_host_that_raises_in_mid_think_leaves_a_state_fit_to_go_on_and_to_save(match, call):
    game = match(workers=5, build=["barracks"], waves=[{"at": 2, "size": 1}], soldiers=1, stock=500)
    works = getattr(game, call)
    setattr(game, call, lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        game.play(10)
    setattr(game, call, works)
    game.ai.load(game.ai.save())
    game.play(20)
    assert (game.built(), game.trained(), len(game.events["wave"])) == (["barracks"], ["worker"], 1)


def test_a_host_does_not_keep_a_dropped_opponent_alive(stage, plan):
    game = stage()
    ai = RtsAi(game, [plan(defend=True)])
    game.run_until(2, ai.update)
    alive, ai = weakref.ref(ai), None
    gc.collect()
    game.strike(game.hq.id)
    assert alive() is None
