from collections import Counter

import pytest


def opening(name, **more):
    return {"name": name, "set": {"build": [name]}} | more


def test_the_first_opening_whose_condition_holds_is_played_to_the_end(match):
    openings = [
        opening("range", when="map.distance < 20"),
        opening("forge", when="time < 1"),
        opening("barracks"),
    ]
    game = match(openings=openings, stock=1000).play(10)
    assert game.built() == ["forge"]
    assert [event["name"] for event in game.events["variant"]] == ["forge"]


def test_with_no_opening_to_choose_it_plays_the_plan_itself(match):
    game = match(openings=[opening("range", when="map.open == no")], build=["forge"], stock=1000)
    assert game.play(5).built() == ["forge"]


def test_weighted_openings_are_drawn_by_seed(match):
    def drawn(seed):
        openings = [opening("range", weight=3), opening("forge", weight=1)]
        return match(openings=openings, seed=seed).play(0.25).events["variant"][0]["name"]

    draws = [drawn(seed) for seed in range(24)]
    assert 14 <= Counter(draws)["range"] <= 22
    assert [drawn(seed) for seed in range(4)] == draws[:4]


def test_when_an_opening_is_over_what_stands_counts_toward_the_next_build_order(match):
    openings = [opening("range", until="time >= 10")]
    game = match(openings=openings, build=["forge", "range", "barracks"], stock=1000).play(60)
    assert game.built() == ["range", "forge", "barracks"]


def test_a_stance_comes_and_goes_without_upsetting_the_waves(match):
    stances = [{"name": "boom", "when": "story.peace == true", "set": {"workers": 9}}]
    game = match(stances=stances, stock=1000, waves=[{"at": 1, "size": 1}]).play(3)
    game.variables["peace"] = True
    game.play(5).variables["peace"] = False
    game.play(10).squad(1)
    assert game.play(40).trained() == ["worker", "worker"]
    assert [event["name"] for event in game.events["variant"]] == ["boom", None]
    assert [wave["at"] for wave in game.events["wave"]] == [10]


def test_a_vetoed_step_stays_dropped_under_another_build_order(match):
    stances = [{"name": "late", "when": "time >= 5", "set": {"build": ["forge", "barracks"]}}]
    game = match(build=["barracks"], stances=stances, stock=1000)
    game.ai.hook("ai.build", lambda payload: game.clock() >= 5)
    assert game.play(20).built() == ["forge"]


@pytest.mark.parametrize(
    "names", ["a A", "1 1.0", "yes on", "$time b", "1,5 b", "a+b {0}", "3:00 no"]
)
def test_stances_may_have_any_names(match, names):
    stances = [
        {"name": name, "when": f"time == {n}", "set": {"waves": [{"at": 50 * n, "size": 1}]}}
        for n, name in enumerate(names.split(), 1)
    ]
    game = match(waves=False, stances=stances)
    due = [game.play(time).ai.factions()[0]["nextWave"] for time in (0.5, 1.5, 2.5, 3.5)]
    assert due == [None, 50, 100, None]


def test_a_plan_with_many_variants_plays_as_it_would_with_few(match):
    squad = {"name": "s", "units": {"soldier": 1}, "do": [{"wait": 9}, {"attack": "enemy"}]}
    fields = {"build": ["house", "barracks"], "waves": [{"at": 12, "size": 2}], "squads": [squad]}
    fields["openings"] = [{"name": "o", "until": "time > 20", "add": {"build": ["range"]}}]
    changes = {"set": {"retreat": 1}, "add": {"squads": [squad | {"name": "t"}]}}
    stance = {"name": "s", "when": "time > 4 and time < 30", "layer": True, **changes}
    idle = [{"name": f"x{n}", "when": "time < 0"} for n in range(15)]
    few, many = (
        match(**fields, stances=[stance, *more], soldiers=5, stock=999).play(60)
        for more in ([], idle)
    )
    assert (few.log, few.events, few.ai.factions()) == (many.log, many.events, many.ai.factions())
    shown = [
        {t.name for t in game.ai.explain("p1")} & {"Play", "ByVariant"} for game in (few, many)
    ]
    assert shown == [{"ByVariant"}, {"Play"}]
