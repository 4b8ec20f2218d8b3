"""Caps on one type, a mix that is held, and training against what it cannot hit."""

import pytest

ROOMY = {"hq": {"provides": 100}}


def two_buildings(match, **fields):
    game = match(stock=100_000, tweak=ROOMY, **fields)
    game.spawn("p1", "barracks", 16.5, 6.5)
    game.spawn("p1", "range", 16.5, 18.5)
    return game


def test_a_type_stops_at_its_max_and_its_losses_are_replaced(match):
    army = [{"unit": "soldier", "weight": 1}, {"unit": "archer", "weight": 9, "max": 3}]
    game = two_buildings(match, army=army, batch=2).play(150)
    assert (game.count("archer"), game.count("soldier")) == (3, 9)
    game.remove(*(archer.id for archer in game.find("p1", "archer")[:2]))
    assert game.play(200).count("archer") == 3


def test_the_max_of_a_tag_counts_every_type_that_has_it(match):
    game = two_buildings(match, army=[{"unit": "melee", "weight": 1, "max": 4}])
    game.squad(3, type="knight")
    assert game.play(90).trained() == ["soldier"]


@pytest.mark.parametrize(("hold", "archers"), [(False, range(17, 20)), (True, range(3, 6))])
def test_a_building_for_support_units_stops_only_if_the_mix_is_held(match, hold, archers):
    army = [{"unit": "soldier", "weight": 6}, {"unit": "archer", "weight": 1}]
    game = two_buildings(match, army=army, holdMix=hold).play(340)
    assert game.count("soldier") == 21
    assert game.count("archer") in archers


def test_a_type_that_cannot_be_trained_holds_up_no_other(match):
    army = [{"unit": "soldier", "weight": 1}, {"unit": "knight", "weight": 5}]
    assert two_buildings(match, army=army, holdMix=True).play(100).count("soldier") == 6


def test_counter_leans_to_what_can_hit_the_enemys_fliers(match):
    def archers(moves):
        tweak = ROOMY | {"barracks": {"makes": ["soldier", "archer"]}}
        tweak |= {"knight": {"moves": moves, "bonus": {}}, "soldier": {"bonus": {}}}
        army = [{"unit": "soldier", "weight": 1}, {"unit": "archer", "weight": 1}]
        game = match(stock=100_000, tweak=tweak, army=army, counter=1)
        game.spawn("p1", "barracks", 16.5, 6.5)
        game.squad(8, 58, 4, "knight", "p2")
        return game.play(160).trained()[:10].count("archer")

    assert (archers("ground"), archers("air")) == (5, 9)
