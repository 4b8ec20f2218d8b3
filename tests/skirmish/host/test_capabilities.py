"""The table of capabilities, and what the opponent makes of a host that lacks one."""

import pytest

from rtsai import HostError, RtsAi
from rtsai.core.settings import fields_of
from rtsai.hosts.bridge.messages import Observation, Update
from rtsai.hosts.game import Seat, Setup
from rtsai.hosts.sandbox import EXTENDED_RULES, Sandbox, read_rules
from rtsai.skirmish.host import services
from rtsai.skirmish.host.capabilities import CAPABILITIES, RESEARCH, UPGRADES, capabilities_of
from rtsai.skirmish.host.catalogue import Catalogue, EntityType
from rtsai.skirmish.plan.fields import Plan
from rtsai.skirmish.plan.mods import mod_from
from rtsai.skirmish.tree.variables import FAMILIES, PLAIN
from rtsai.testing.verdicts import PROMISES


def sandbox(*lacking, rules=None):
    game = Sandbox(Setup((Seat("p1", 1, ai="easy"), Seat("p2", 2)), rules=rules))
    for method in lacking:
        setattr(game, method, None)
    return game


def warnings_of(game, **changes):
    mod = mod_from({"rts_ai_plans": {"patch": [{"id": "easy", **changes}]}})
    return RtsAi(game, mods=[mod]).warnings


def names_of(record):
    return {field.name for field in fields_of(record)}


@pytest.mark.parametrize("row", CAPABILITIES, ids=lambda row: row.name)
def test_a_row_names_only_what_exists_and_carries_each_method_over_the_bridge(row):
    assert sorted(row.orders + row.questions + row.observed + row.updated) == sorted(row.methods)
    assert set(row.shown_by) <= set(row.methods)
    assert set(row.observed) <= names_of(Observation)
    assert set(row.updated) <= names_of(Update)
    assert set(row.plan_fields) <= names_of(Plan)
    assert set(row.variables) <= {*PLAIN, *(family.rstrip(".") for family in FAMILIES)}
    assert set(row.promises) <= set(PROMISES)
    assert all(method.__doc__ for method in row.methods.values())


def test_every_optional_service_has_one_row():
    optional = [name for name in vars(services) if name.endswith("Service")]
    assert sorted(row.service.__name__ for row in CAPABILITIES) == sorted(optional)


def test_a_host_offers_the_capabilities_whose_methods_it_has():
    game = sandbox("in_sight", "story", "path_length", "named_places", "allied_entities")
    game.allows = lambda faction, type: True
    assert capabilities_of(game)[:4] == ["supply", "research", "repair", "permits"]


@pytest.mark.parametrize("method", ["supply", "research", "researched", "repair"])
def test_a_host_is_refused_without_a_method_that_its_catalogue_requires(method):
    with pytest.raises(HostError, match=rf"lacks {method}\(\), which a game .* needs"):
        RtsAi(sandbox(method, rules=read_rules(EXTENDED_RULES)))


@pytest.mark.parametrize(("lacking", "offered"), [("research", True), ("researched", False)])
def test_a_game_without_technologies_plays_with_half_of_research(lacking, offered):
    game = sandbox(lacking)
    RtsAi(game).update()
    game.step()
    assert any(entity.order == "gather" for entity in game.entities("p1"))
    assert RESEARCH.offered_by(game) is offered


def test_a_plan_that_scouts_is_warned_on_a_host_without_fog():
    assert warnings_of(sandbox(), scout={"unit": "worker"}) == []
    [warning] = warnings_of(sandbox("in_sight"), scout={"unit": "worker"})
    assert "scout: has no effect: the host lacks the capability `fog`" in warning


@pytest.mark.parametrize("when", ["story.night == true", "time > 60 or story.night == true"])
def test_a_plan_that_reads_the_story_is_warned_on_a_host_without_one(when):
    scout = {"unit": "worker", "when": when}
    assert warnings_of(sandbox(), scout=scout) == []
    [warning] = warnings_of(sandbox("story"), scout=scout)
    assert "story.night never has a value: the host lacks the capability `story`" in warning


def test_a_module_that_a_unit_places_needs_no_service_for_upgrades():
    hall, wing = EntityType("hall", "building"), EntityType("wing", "building", upgrade_of="hall")

    def requiring(*made):
        mason = EntityType("mason", "worker", makes=made)
        return UPGRADES.requiring(Catalogue((), (hall, wing, mason), near=8))

    assert (requiring("hall"), requiring("hall", "wing")) == ([wing], [])
