from collections import Counter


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
