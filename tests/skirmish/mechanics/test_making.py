"""Any maker, capacities and income: a plan that names none of them gets by."""

import time

import pytest

from rtsai import Catalogue, EntityType
from rtsai.skirmish.host.rules import Rules
from rtsai.skirmish.plan.checking import check_plan

OIL = {(14, 4): "o", (26, 20): "o", (50, 4): "o"}
GUNS = [{"unit": "gun", "weight": 1}]
TRUCK = {"id": "truck", "seconds": 1, "hp": 50, "speed": 4}


def names(game):
    return {trace.name.split()[0] for trace in game.ai.explain("p1")}


def test_a_plant_is_built_ahead_of_each_shortage_and_again_when_it_is_lost(odd, rifles):
    game = odd(build=["camp"] * 3, army=rifles, armyCap=2).play(80)
    assert game.built() == ["plant", "camp", "camp", "plant", "camp"]
    game.remove(game.find("p1", "plant")[0].id)
    assert game.play(140).count("plant") == 2
    assert game.count("rifle") == 2


def test_a_building_is_held_back_if_nothing_more_can_give_what_it_needs(odd):
    game = odd(rules={"plant": {"limit": 1}}, build=["camp"] * 3 + ["bunker"]).play(80)
    assert game.built() == ["plant", "camp", "camp", "bunker"]


def test_a_tree_of_one_want_gets_its_camp_its_plant_and_its_derrick(odd):
    game = odd(OIL, tree={"want": {"gun": 1}}).play(110)
    assert game.count("gun") == 1
    assert game.built()[:3] == ["plant", "camp", "derrick"]


def test_a_derrick_is_built_only_for_a_want_and_only_on_its_own_side(odd, rifles):
    assert "derrick" not in odd(OIL, build=["camp"], army=rifles).play(70).built()
    game = odd(OIL, rules={"gun": {"cost": {"oil": 400}}}, build=["camp"], army=GUNS).play(120)
    assert [derrick.x for derrick in game.find("p1", "derrick")] == [14.5, 26.5]


def test_what_pays_for_itself_is_built_unasked_and_not_where_it_was_just_lost(odd):
    game = odd(OIL, rules={"derrick": {"income": {"cash": 3}}}).play(40)
    assert game.count("derrick") == 2
    game.strike(far := game.find("p1", "derrick")[1].id)
    game.remove(far)
    assert game.play(100).count("derrick") == 1


def test_an_item_that_never_comes_holds_up_no_other_unit(odd, rifles):
    assert odd(build=["camp"], army=GUNS + rifles).play(70).count("rifle") >= 5


def test_derricks_get_a_generator_for_each_four_and_trucks_build_at_once(odd):
    rules = {
        "derrick": {"income": {"cash": 3}, "needs": {"power": 25}},
        "yard": {"makes": []},
        "units": [TRUCK | {"makes": ["plant", "derrick"]}],
        "start": {"truck": 4},
    }
    game = odd({(14 + 3 * n, 4): "o" for n in range(5)}, rules).play(80)
    assert (game.count("derrick"), game.count("plant")) == (5, 2)


def test_a_module_is_built_on_its_building_which_is_made_first(odd):
    annex = {"id": "annex", "upgradeOf": "bunker", "seconds": 4, "hp": 500}
    rules = {"buildings": [annex], "units": [TRUCK | {"makes": ["annex"]}], "start": {"truck": 1}}
    game = odd(rules=rules, tree={"want": {"annex": 2}}).play(70)
    assert (game.count("annex"), game.count("bunker"), game.refused) == (2, 0, {})


@pytest.mark.parametrize("consumed", [True, False])
def test_the_unit_that_makes_a_soldier_is_trained_and_stays_at_home(odd, rifles, consumed):
    larva = {"id": "larva", "seconds": 2, "hp": 9, "consumed": consumed, "makes": ["rifle"]}
    rules = {"units": [larva], "yard": {"makes": ["larva"]}, "camp": {"makes": []}}
    game = odd(rules=rules, army=rifles, waves=[{"at": 30, "size": 3}]).play(50)
    assert game.count("rifle") >= 6
    assert all(larva.x < 15 for larva in game.find("p1", "larva"))
    assert consumed or game.count("larva") == 1


def test_a_soldier_is_trained_to_be_turned_into_the_one_that_is_wanted(odd):
    sergeant = {"id": "sergeant", "upgradeOf": "rifle", "seconds": 3, "hp": 90, "damage": 9}
    game = odd(rules={"units": [sergeant]}, tree={"want": {"sergeant": 3}}).play(70)
    assert (game.count("sergeant"), game.count("rifle")) == (3, 0)


def test_supply_from_a_unit_does_not_stall(odd, rifles):
    blimp = {"id": "blimp", "seconds": 5, "hp": 90, "provides": 4}
    rules = {"units": [blimp], "yard": {"provides": 4, "makes": ["blimp", "rifle"]}}
    assert odd(rules=rules, army=rifles, supplyMargin=1).play(100).count("rifle") > 8


def test_a_mechanic_is_in_the_tree_only_if_the_game_has_it_and_the_plan_wants_it(odd, match):
    ours = {"KeepCapacities", "ClaimIncome", "Detect", "ManGarrisons", "Infiltrate", "Raid"}
    assert ours <= names(odd().play(1))
    assert not (ours | {"TakePoints"}) & names(match().play(1))
    assert ours - names(odd(ignore=["income", "raids"]).play(1)) == {"ClaimIncome", "Raid"}
    assert not ours & names(odd(ignore=True).play(1))
    assert "Raid" not in names(odd(tree={"each": [{"use": "Raid", "enabled": False}]}).play(1))
    assert odd(build=["camp"], ignore="capacities").play(40).built() == ["camp"]


def test_a_doomed_site_is_cancelled_for_its_price(odd):
    def cash(**fields):
        game = odd(build=["bunker"], **fields).play(2)
        site = game.find("p1", "bunker")[0]
        game.attack("p2", game.squad(12, site.x + 3, site.z, "rifle", "p2"), site.id)
        assert game.play(12).count("bunker") == 0
        return game.stock("p1")["cash"]

    assert cash() == cash(ignore="cancelling") + 300


def test_it_researches_what_pays_once_its_army_is_worth_it(odd):
    game = odd(tree={"use": "ResearchWhatPays"})
    game.squad(5, type="rifle")
    assert game.play(30).built() == []
    game.squad(50, type="rifle")
    assert game.play(100).built() == ["plant", "camp", "rounds"]


@pytest.mark.parametrize(
    ("fields", "warned"),
    [
        ({}, True),
        ({"build": ["yard"], "army": [{"unit": "rifle", "weight": 1}]}, True),
        ({"tree": {"want": {"yard": 2}}}, True),
        ({"build": ["camp"]}, False),
        ({"tree": {"want": {"gun": 2}}}, False),
    ],
)
def test_a_plan_that_can_make_nothing_is_warned_of(odd, plan, fields, warned):
    checked = check_plan(plan(**{"workers": 4, "waves": False} | fields), odd().catalogue())
    assert any("can build and train nothing" in str(w) for w in checked.warnings) == warned


def test_a_catalogue_of_a_thousand_types_is_quick_to_read_and_to_search():
    topics = [
        EntityType(f"t{n}", "research", requires=(f"t{n - 20}", f"t{n - 19}") * (n >= 20))
        for n in range(400)
    ]
    units = [EntityType(f"u{n}", "soldier", dps=n, requires=(f"t{n % 400}",)) for n in range(600)]
    lab = EntityType("lab", "building", makes=tuple(kind.id for kind in topics + units))
    began, rules = time.process_time(), Rules(Catalogue(("ore",), (lab, *topics, *units), near=9))
    ways = [rules.missing(unit.id, frozenset(["lab"])) for unit in units]
    assert (ways[0], ways[20]) == (["t0"], ["t0", "t1", "t20"])
    assert time.process_time() - began < 1
