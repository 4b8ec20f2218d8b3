import pytest
from attrs import evolve
from pytest import approx

from rtsai.grid import GridAi, load_bestiary
from rtsai.hosts.demos.grid import SIDES, GridWorld, starting_battlers


def first(ai):
    return ai.play_turn("orc")[0]


def test_a_skill_is_aimed_only_within_its_range(bestiary, fight):
    ai = fight(bestiary("arrow"), foes=[(2, 3), (3, 3), (5, 3), (6, 3)])
    assert first(ai).aims == {(3, 3): 0.5, (5, 3): 0.5}


def test_a_target_draws_fire_at_its_own_rate(bestiary, fight):
    foes = [(3, 3, {"target_rate": 3}), (4, 3), (5, 3, {"target_rate": 0})]
    assert first(fight(bestiary("arrow"), foes)).aims == {(3, 3): 0.75, (4, 3): 0.25}


def test_cells_are_drawn_in_proportion_to_their_weight(bestiary, fight):
    foes = [(3, 3, {"target_rate": 3, "hp": 1e9}), (4, 3, {"hp": 1e9})]
    ai = fight(bestiary("arrow"), foes)
    taunted = sum(first(ai).cell == (3, 3) for _ in range(400))
    assert (taunted - 300) ** 2 / 300 + (taunted - 300) ** 2 / 100 < 6.63  # Chi-squared, at 99%.


def test_an_area_adds_up_the_foes_that_it_covers_less_the_allies(bestiary, fight):
    aims = first(fight(bestiary("blast"), foes=[(4, 2), (4, 4)], allies=[(2, 2)])).aims
    assert aims == approx({(4, 3): 2 / 5, (4, 2): 1 / 5, (4, 4): 1 / 5, (3, 4): 1 / 5})


def test_it_counts_itself_among_the_allies_in_the_blast(bestiary, fight):
    assert set(first(fight(bestiary("blast"))).aims) == {(2, 2), (3, 3), (2, 4)}


def test_uniform_targeting_takes_any_cell_that_covers_a_foe(bestiary, fight):
    aims = first(fight(bestiary("blast", targeting="uniform"))).aims
    assert aims == dict.fromkeys([(2, 2), (1, 3), (2, 3), (3, 3), (2, 4)], 0.2)


def test_it_can_prefer_the_wounded(bestiary, fight):
    ai = fight(bestiary("arrow", prefer="wounded"), foes=[(3, 3), (5, 3, {"hp": 50})])
    assert first(ai).aims == {(3, 3): 0.2, (5, 3): 0.8}


def test_it_can_prefer_the_near(bestiary, fight):
    ai = fight(bestiary("arrow", prefer="near"), foes=[(3, 3), (5, 3)])
    assert first(ai).aims == approx({(3, 3): 2 / 3, (5, 3): 1 / 3})


def test_a_heal_goes_to_allies_by_what_they_lack(bestiary, fight):
    allies = [(0, 3, {"hp": 25}), (1, 2), (1, 4, {"hp": 75})]
    ai = fight(bestiary("mend"), foes=[(2, 3, {"hp": 1})], allies=allies)
    assert first(ai).aims == {(0, 3): 0.75, (1, 4): 0.25}


def test_a_heal_is_not_valid_while_nobody_is_hurt(bestiary, fight):
    decision = first(fight(bestiary({"skill": "mend", "rating": 9}, "bite")))
    assert (decision.action, decision.odds[0].reason) == (1, "no hurt ally in range")


def test_a_trap_is_laid_on_an_empty_cell_when_no_foe_is_near(bestiary, fight):
    ai = fight(bestiary("trap"), foes=[(9, 3)], allies=[(0, 3)])
    assert set(first(ai).aims) == {(1, 2), (1, 4), (2, 3)}


def test_with_no_target_in_reach_it_walks_as_far_as_it_may(bestiary, fight):
    decision = first(fight(bestiary("bite", move=3), foes=[(9, 3)]))
    assert (decision.kind, decision.path) == ("move", ((2, 3), (3, 3), (4, 3)))


def test_it_walks_no_nearer_than_it_needs_to(bestiary, fight):
    assert first(fight(bestiary("arrow", move=9), foes=[(7, 3)])).path == ((2, 3), (3, 3))


def test_an_archer_steps_back_from_a_foe_that_is_too_close(bestiary, fight):
    ai = fight(bestiary("arrow", actionsPerTurn=2))
    assert [each.kind for each in ai.play_turn("orc")] == ["move", "skill"]


def test_it_walks_round_walls_and_allies(bestiary, fight):
    ai = fight(bestiary("bite", move=9), at=(4, 1), foes=[(8, 1)], allies=[(5, 0)])
    assert first(ai).path == ((4, 2), (5, 2), (6, 2), (7, 2), (7, 1))


def test_it_queues_behind_allies_who_block_the_way(bestiary, fight):
    wall = [(3, z) for z in range(7)]
    ai = fight(bestiary("bite", actionsPerTurn=2), foes=[(9, 3)], allies=wall)
    assert [(each.kind, each.path) for each in ai.play_turn("orc")] == [
        ("move", ((2, 3),)),
        ("wait", ()),
    ]


def test_it_does_not_walk_toward_a_skill_that_it_cannot_pay_for(bestiary, fight):
    assert first(fight(bestiary("bolt"), foes=[(9, 3)], mp=0)).kind == "wait"


@pytest.mark.slow
def test_weighted_targeting_beats_uniform_over_200_mirrored_battles():
    weighted = load_bestiary()
    blind = tuple(evolve(enemy, targeting="uniform") for enemy in weighted.enemies)
    uniform = evolve(weighted, enemies=blind)
    points = []
    for seed in range(100):
        for side in SIDES:
            world = GridWorld(weighted, starting_battlers(weighted, seed))
            ours, theirs = GridAi(world, weighted, seed), GridAi(world, uniform, seed)
            for battler in world.turns():
                (ours if battler.startswith(side) else theirs).play_turn(battler)
            points.append(0.5 if world.winner() is None else world.winner() == side)
    print(f"weighted targeting scores {sum(points) / len(points)}")
    assert sum(points) / len(points) >= 0.65


def test_a_foe_above_its_full_hp_draws_no_heal(bestiary, fight):
    assert first(fight(bestiary("mend"), foes=[(2, 3, {"hp": 150})])).kind == "wait"
