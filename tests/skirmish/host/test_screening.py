"""A host's slips cost one warning each, and the match goes on."""

import json
from math import inf, nan

import pytest
from attrs import evolve

from rtsai import Hit


def spoil(game, query, **changes):
    """Give the first answer of a query these values, until the returned function is called."""
    sound = getattr(game, query)

    def spoiled(faction):
        first, *rest = sound(faction)
        return [evolve(first, **changes), *rest]

    setattr(game, query, spoiled)
    return lambda: setattr(game, query, sound)


@pytest.mark.parametrize(
    ("query", "changes"),
    [
        ("enemies", {"x": nan}),
        ("enemies", {"health": nan}),
        ("entities", {"z": inf}),
        ("nodes", {"x": nan}),
    ],
    ids=str,
)
def test_a_nan_is_neither_remembered_nor_saved(match, query, changes):
    game = match(fog=True, stock=500, rebuild=True, soldiers=1, waves=[{"at": 8, "size": 1}])
    game.spawn("p2", "house", 13, 17)
    restore = spoil(game, query, **changes)
    game.play(4)
    restore()
    game.play(10)
    assert [wave["size"] for wave in game.events["wave"]] == [1]
    assert [warning.split()[2] for warning in game.ai.warnings] == [f"{query}()"]
    game.ai.load(json.loads(json.dumps(game.ai.save(), allow_nan=False)))


def test_a_hit_at_no_place_calls_no_defenders(match):
    game = match(defend=True, soldiers=2).play(1)
    for listener in game._listeners:
        listener(Hit("p1", game.hq, "hq", None, nan, 3, 1))
    game.play(4)
    assert game.events["defend"] == []
    assert "combat.damaged" in game.ai.warnings[0]


def test_an_enemy_of_an_unknown_type_is_warned_of_once(match):
    game = match(soldiers=1, waves=[{"at": 2, "size": 1}])
    spoil(game, "enemies", type="dragon")
    game.play(5)
    assert game.ai.warnings == [
        "the enemy's type 'dragon' is not in the catalogue; it counts as a harmless unit"
    ]
    assert game.events["wave"]


def test_thinking_goes_on_when_the_clock_jumps_back(match):
    game = match().play(60)
    true_clock, thinks = game.clock, len(game.events["think"])
    for frame in range(50):
        game.clock = lambda frame=frame: 10 + frame / 10
        game.ai.update()
    game.clock = true_clock
    assert [think["at"] for think in game.events["think"][thinks:]] == [10, 11, 12, 13, 14]
    assert ["clock() went back" in warning for warning in game.ai.warnings] == [True]


def test_a_clock_that_goes_back_with_a_loaded_save_is_no_fault(match):
    game = match().play(10)
    world, mind = game.save(), game.ai.save()
    game.play(20)
    game.load(world)
    game.ai.load(mind)
    assert game.play(15).ai.warnings == []


def test_a_frame_whose_clock_is_nan_is_skipped(match):
    game = match().play(2)
    true_clock, game.clock = game.clock, lambda: nan
    game.ai.update()
    game.clock = true_clock
    assert [think["at"] for think in game.play(4).events["think"]] == [0, 1, 2, 3]
    assert "clock() gave NaN" in game.ai.warnings[0]
