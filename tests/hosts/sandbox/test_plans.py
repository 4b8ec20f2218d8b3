"""The shipped plans, in whole matches. docs/sandbox.md has their scores over many more."""

import pytest

from rtsai import RtsAi
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.skirmish.plan.library import plan_from, shipped_plans


def play(first, second, *, seconds=1800, plans=None, **options):
    game = Scenario(seats=[Seat("p1", 1, ai=first), Seat("p2", 2, ai=second)], **options)
    ai, game.waves, game.strikes = RtsAi(game, plans, seed=options.get("seed", 0)), [], []
    ai.on("rts.ai.strike", game.strikes.append)
    ai.on("rts.ai.wave", game.waves.append)
    game.run_until(seconds, ai.update)
    assert not ai.warnings or plans
    return game


@pytest.mark.parametrize(
    ("plan", "think", "at", "size"),
    [
        ("easy", 3, 300, 3),
        ("normal", 1.5, 210, 4),
        ("hard", 0.75, 160, 5),
        ("adaptive", 0.5, 240, 5),
    ],
)
@pytest.mark.parametrize(("seed", "fog"), [(0, False), (1, True)])
def test_against_nobody_the_first_wave_is_on_time_at_full_size_and_it_wins(
    plan, think, at, size, seed, fog
):
    game = play(*((None, plan) if seed % 2 else (plan, None)), seed=seed, fog=fog)
    first = game.waves[0]
    assert (first["wave"], first["planned"]) == (1, size)
    assert at <= first["at"] <= at + think
    assert first["size"] >= size
    assert game.winner() == first["faction"]
    assert not game.refused


@pytest.mark.parametrize("fog", [False, True])
def test_expert_strikes_an_idle_enemy_with_its_first_six_archers(fog):
    game = play("expert", None, fog=fog)
    assert (game.strikes[0]["size"], game.winner(), game.refused) == (6, "p1", {})
    assert game.strikes[0]["at"] < 150


def test_eight_workers_and_a_barracks_give_a_handful_of_soldiers_in_four_minutes():
    plan = {"id": "plain", "name": "Plain", "think": 2, "workers": 8, "supplyMargin": 2}
    plan |= {"build": ["barracks"], "army": [{"unit": "soldier", "weight": 1}]}
    plan |= {"every": 100, "growth": 1, "defend": False}
    game = play("plain", None, seconds=240, plans=[plan_from(plan)])
    assert len(game.find("p1", "soldier")) >= 5


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stronger", "weaker"), [("normal", "easy"), ("hard", "normal"), ("expert", "hard")]
)
def test_each_plan_beats_the_one_below_it_from_either_seat(stronger, weaker):
    assert play(stronger, weaker, seed=0).winner() == "p1"
    assert play(weaker, stronger, seed=1, fog=True).winner() == "p2"


def test_adaptive_keeps_to_the_size_of_easy_where_expert_outgrows_it():
    def lead(plan):
        game = play(plan, "easy", seconds=280)
        ours, theirs = (game.find(f, "worker", "soldier", "archer", "knight") for f in ("p1", "p2"))
        return len(ours) / max(len(theirs), 1)

    assert 0.7 < lead("adaptive") < 1.4 < 2 < lead("expert")


def test_expert_opts_into_the_cure_for_each_common_fault():
    [expert] = (plan for plan in shipped_plans() if plan.id == "expert")
    cures = ["rebuild", "rebalance", "assemble", "guard", "retreat", "retarget", "scout"]
    assert [cure for cure in cures if not getattr(expert, cure)] == []
