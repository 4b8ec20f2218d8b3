from rtsai.core.drawing import text_tree
from rtsai.skirmish.compiler import compile_plan
from rtsai.skirmish.plan.library import shipped_plans


def phases(game, name):
    return [(e["phase"], len(e["units"])) for e in game.events["squad"] if e["name"] == name]


def test_two_waves_with_one_target_stay_two_squads(match):
    waves = [{"at": 1, "size": 2}, {"at": 3, "size": 2}]
    game = match(soldiers=5, waves=waves, waveCap=2, retarget=30).play(5)
    assert game.events["wave"][0]["target"] == game.events["wave"][1]["target"]
    assert [game.why(name) for name in ("Wave 1", "Wave 2", "Reserve")] == [
        "active, 2 units",
        "active, 2 units",
        "active, 1 unit",
    ]
    assert game.why("PressOn").startswith("going for hq")


def test_a_wave_goes_through_its_phases_and_its_tree_goes_when_it_ends(match):
    game = match(waves=[{"at": 1, "size": 2}], assemble=20, rally=0.2, retreat=1)
    game.squad(2, x=6, z=20)
    game.squad(12, x=50, faction="p2")
    assert game.play(3).why("Next wave") == "gathering, 2 units"
    game.play(90)
    assert phases(game, "Next wave") == [("gathering", 0)]
    assert [phase for phase, _ in phases(game, "Wave 1")] == ["active", "returning", "ended"]
    assert "Wave 1" not in [trace.name for trace in game.ai.explain("p1")]


def test_the_picture_of_a_plan_shows_the_tree_of_each_kind_of_squad(plan):
    fields = {"defend": True, "guard": {"militia": 5}, "scout": {"unit": "worker"}, "retreat": 1}
    picture = text_tree(compile_plan(plan(**fields)))
    for kind in ("wave", "defence", "militia", "scout", "reserve"):
        assert f"Each {kind} squad" in picture
    assert "PhaseIs returning" in picture


def test_a_variant_adds_one_node_to_the_tree():
    [expert] = [plan for plan in shipped_plans("microrts") if plan.id == "expert"]
    names = [node.name for node in compile_plan(expert).iterate()]
    assert names.count("EconomyBranch") == 1
    assert sum(name.startswith("Opening") for name in names) == len(expert.openings)
