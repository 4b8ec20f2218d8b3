import re
from copy import deepcopy

import pytest

from rtsai import RtsAi, layer_from, plan_from
from rtsai.core.files import shipped
from rtsai.hosts.engines import BUILT_IN, find_engine
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import DEFAULT_RULES, EXTENDED_RULES, Scenario, read_rules
from rtsai.skirmish.plan.library import shipped_library


def started(fields=(), rules=DEFAULT_RULES, tweak=None, seed=1, **options):
    """`auto`, or a plan over it, against nobody."""
    rules = deepcopy(read_rules(rules))
    if tweak:
        tweak(
            {kind["id"]: kind for part in ("units", "buildings", "items") for kind in rules[part]}
        )
    plan = plan_from({"id": "mine", "extends": "auto", **dict(fields)})
    game = Scenario(seats=[Seat("p1", 1, "mine"), Seat("p2", 2)], rules=rules, seed=seed, **options)
    return game, RtsAi(game, [plan], seed=seed)


def why(ai, node):
    return next(t.reason for t in ai.explain("p1") if t.name.startswith(node) and t.reason)


def count(game, *types):
    return sum(len(game.find("p1", type)) for type in types)


@pytest.mark.parametrize("host", [name for name in BUILT_IN if name != "warzone"])
def test_it_comes_with_every_host_and_names_none_of_its_types(host):
    engine = find_engine(host)
    assert "auto" in [plan.id for plan in shipped_library(engine.plans)]
    rules = engine.read_rules(engine.rules) if engine.rules else None
    words = set(re.findall(r"\w+", re.sub("#.*", "", shipped("auto.yaml").read_text())))
    assert not words.intersection(engine.catalogue(rules).ids())


def test_what_it_expects_of_its_army_comes_true():
    game, ai = started({"trees": {"Temper": {"use": "LookAhead", "with": {"boldness": 0}}}})
    told = []
    ai.on("rts.ai.forecast", told.append)
    game.run_until(200, ai.update)
    forecast = told[-1]
    game.run_until(forecast["due"], ai.update)
    assert count(game, "soldier", "archer", "knight") == pytest.approx(
        forecast["soldiers"], rel=0.3
    )


def test_it_trains_what_beats_the_army_that_it_sees():
    def trained_against(type):
        game, ai = started(endless=True)
        x, z = game.factions()[0].start
        for index, hall in enumerate(("barracks", "range", "forge", "stable")):
            game.spawn("p1", hall, x - 6 + 4 * index, z + 6)
        for _ in range(10):
            game.spawn("p2", type, *game.factions()[1].start)
        game.run_until(8, ai.update)
        return why(ai, "ChooseArmy").split()[0]

    assert [*map(trained_against, ("soldier", "archer", "knight"))] == [
        "archer",
        "knight",
        "soldier",
    ]


def test_an_enemys_army_makes_it_less_greedy_and_it_says_why():
    def after(enemies):
        game, ai = started(endless=True)
        reasons = set()
        for _ in range(enemies):
            game.spawn("p2", "archer", *game.factions()[1].start)
        while game.clock() < 120:
            game.run_until(game.clock() + 1, ai.update)
            reasons |= {why(ai, "ChooseWorkers"), why(ai, "ChooseProducers")}
        return count(game, "worker"), " ".join(reasons)

    (calm, _), (pressed, reasons) = after(0), after(8)
    assert pressed < calm
    assert re.search(
        r"they can be here with \d+ soldiers at \d:\d\d, and it would have \d", reasons
    )


def test_it_passes_over_a_unit_that_is_too_dear():
    game, ai = started(tweak=lambda kinds: kinds["archer"].update(cost={"ore": 300}), endless=True)
    game.run_until(200, ai.update)
    assert count(game, "range", "archer") == 0 < count(game, "soldier", "knight")


def test_it_researches_what_pays_for_a_large_army_and_not_for_none():
    def researched(knights):
        game, ai = started(rules=EXTENDED_RULES, endless=True)
        x, z = game.factions()[0].start
        game.spawn("p1", "forge", x, z + 6)
        for _ in range(knights):
            game.spawn("p1", "knight", x + 4, z)
            game.spawn("p2", "knight", *game.factions()[1].start)
        game.run_until(60, ai.update)
        return "blades" in game.researched("p1")

    assert (researched(12), researched(0)) == (True, False)


def test_it_attacks_when_it_would_win_and_says_what_it_waits_for():
    def reason(theirs):
        game, ai = started(endless=True)
        for faction, soldiers in zip(game.factions(), (8, theirs), strict=True):
            for _ in range(soldiers):
                game.spawn(faction.id, "soldier", faction.start.x, faction.start.z + 4)
        strikes = []
        ai.on("rts.ai.strike", strikes.append)
        game.run_until(25, ai.update)
        return bool(strikes) or why(ai, "ChanceGate")

    assert reason(2) is True
    assert re.fullmatch(
        r"0\.\d to 1 against what they can have at .*, and it wants 1\.\d", reason(12)
    )


def test_never_bans_a_type_and_what_only_leads_to_it():
    game, ai = started({"never": ["ranged", "knight"]}, endless=True)
    game.run_until(200, ai.update)
    assert count(game, "archer", "range", "knight", "stable", "forge") == 0 < count(game, "soldier")


def test_with_less_skill_it_has_less_but_still_plays():
    def units(skill):
        game, ai = started({"skill": skill}, endless=True)
        game.run_until(240, ai.update)
        return count(game, "worker", "soldier", "archer", "knight")

    assert units("100%") > units("60%") > units("20%") > 6


def test_a_layer_gives_it_a_temper():
    temper = {"use": "LookAhead", "with": {"boldness": 10}}
    game = Scenario(seats=[Seat("p1", 1, "auto+rash"), Seat("p2", 2, "auto")], seed=1)
    ai, strikes = RtsAi(game, [layer_from({"id": "rash", "trees": {"Temper": temper}})]), []
    ai.on("rts.ai.strike", strikes.append)
    game.run_until(100, ai.update)
    assert {strike["faction"] for strike in strikes} == {"p1"}


def test_it_plays_on_alike_from_a_save(through_lua):
    game, ai = started(fog=True)
    game.run_until(50, ai.update)
    resumed, other = started(fog=True)
    resumed.load(game.save())
    other.load(through_lua(ai.save()))
    for each, its_ai in ((game, ai), (resumed, other)):
        each.run_until(90, its_ai.update)
    assert (resumed.save(), other.save()) == (game.save(), ai.save())


def test_its_barracks_do_not_wait_for_the_one_type_that_lacks_an_item():
    def both_at_the_barracks(kinds):
        kinds["barracks"]["makes"].append(kinds["range"]["makes"].pop())
        kinds["archer"].update(cost={"ore": 20, "wood": 30})
        kinds["wood"].update(stock=0, seconds=60)

    game, ai = started(tweak=both_at_the_barracks, endless=True)
    x, z = game.factions()[0].start
    for index, type in enumerate(("barracks", "barracks", "house", "house")):
        game.spawn("p1", type, x - 6 + 4 * index, z + 6)
    game.set_stock("p1", ore=1000)
    game.run_until(45, ai.update)
    assert count(game, "soldier") >= 4


def test_an_army_is_given_healers_and_only_a_large_one_a_superweapon():
    def bought(pikemen):
        plan = plan_from({"id": "mine", "extends": "auto"})
        seats = [Seat("p1", 1, "mine", race="north"), Seat("p2", 2, race="north")]
        rules = read_rules(find_engine("isles").rules)
        game = Scenario(seats=seats, rules=rules, map="plains", seed=1, endless=True)
        x, z = game.factions()[0].start
        for index, type in enumerate(("barracks", "abbey", "castle")):
            game.spawn("p1", type, x - 6 + 4 * index, z + 6)
        for faction in game.factions() * pikemen:
            game.spawn(faction.id, "pikeman", faction.start.x + 4, faction.start.z)
        game.set_stock("p1", ore=1500, wood=1500)
        game.run_until(70, RtsAi(game, [plan]).update)
        return count(game, "monk") > 0, count(game, "bombard") > 0

    assert (bought(35), bought(0)) == ((True, True), (True, False))


def test_it_plays_on_with_an_army_that_can_hit_none_of_the_enemys():
    plan = plan_from({"id": "mine", "extends": "auto", "never": ["crossbow"]})
    seats = [Seat("p1", 1, "mine", race="north"), Seat("p2", 2, race="south")]
    rules = read_rules(find_engine("isles").rules)
    game = Scenario(seats=seats, rules=rules, map="plains", seed=1, endless=True)
    ours, theirs = (faction.start for faction in game.factions())
    game.spawn("p1", "barracks", ours.x, ours.z + 6)
    for _ in range(4):
        game.spawn("p1", "pikeman", ours.x + 4, ours.z)
        game.spawn("p2", "hawk", theirs.x + 4, theirs.z)
    game.run_until(20, (ai := RtsAi(game, [plan])).update)
    assert why(ai, "ChooseSupport") == "nothing would add more than soldiers"


def test_with_a_full_army_it_grows_bolder_although_it_still_gains_buildings():
    game, ai = started({"never": ["knight", "archer"]}, endless=True)
    for faction in game.factions() * 40:
        game.spawn(faction.id, "knight", faction.start.x, faction.start.z + 4)
    game.drain(*(node.id for node in game.nodes("p1")))
    strikes, (x, z) = [], game.factions()[0].start
    ai.on("rts.ai.strike", strikes.append)
    while not strikes and game.clock() < 300:
        house = game.spawn("p1", "house", x - 6, z - 6)
        game.run_until(game.clock() + 20, ai.update)
        game.remove(house)
    assert strikes


def dear_in_wood_and_far_up_the_tree(kinds):
    kinds["barracks"].update(requires=["stable"], cost={"wood": 100})
    kinds["forge"].update(cost={"wood": 140})
    kinds["stable"].update(cost={"wood": 180}, makes=["knight"])
    kinds["range"].update(requires=["barracks"])
    kinds["soldier"].update(cost={"wood": 130})
    kinds["archer"].update(cost={"wood": 200})
    kinds["knight"].update(cost={"wood": 400})
    kinds["worker"].update(damage=6)


def test_workers_who_count_as_soldiers_gather_until_they_are_needed():
    game, ai = started(tweak=dear_in_wood_and_far_up_the_tree, endless=True)
    for _ in range(12):
        game.spawn("p2", "worker", *game.factions()[1].start)
    enlisted = idle = 0
    for second in range(10, 90):
        game.run_until(second, ai.update)
        have, wanted = map(int, re.findall(r"\d+", why(ai, "ChooseWorkers"))[:2])
        enlisted += have > wanted
        idle += any(worker.order == "idle" for worker in game.find("p1", "worker"))
    assert enlisted > 30 > idle


def test_when_it_is_hopelessly_outmatched_it_still_replaces_its_workers():
    game, ai = started(endless=True)
    x, z = game.factions()[0].start
    game.spawn("p1", "range", x, z + 6)
    game.remove(*(worker.id for worker in game.find("p1", "worker")[2:]))
    game.set_stock("p1", ore=0, wood=0)
    for _ in range(40):
        game.spawn("p2", "knight", *game.factions()[1].start)
    game.run_until(200, ai.update)
    assert count(game, "worker") >= 6
