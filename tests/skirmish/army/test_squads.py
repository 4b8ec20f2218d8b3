from rtsai.core.drawing import text_tree
from rtsai.skirmish.plan.checking import compile_plan
from rtsai.skirmish.plan.library import shipped_plans


def phases(game, name):
    return [(e["phase"], len(e["units"])) for e in game.events["squad"] if e["name"] == name]


def test_two_waves_with_one_target_stay_two_squads(match):
    waves = [{"at": 1, "size": 2}, {"at": 3, "size": 2}]
    game = match(soldiers=5, waves=waves, waveCap=2, retarget=30).play(5)
    assert game.events["wave"][0]["target"] == game.events["wave"][1]["target"]
    assert [game.why(name) for name in ("Wave 1", "Wave 2")] == ["active, 2 units"] * 2
    assert game.why("PressOn").startswith("going for hq")


def test_a_wave_goes_through_its_phases_and_its_tree_goes_when_it_ends(match):
    game = match(waves=[{"at": 1, "size": 2}], assemble=20, rally=0.2, retreat=1)
    game.squad(2, x=6, z=20)
    game.squad(12, x=50, faction="p2")
    assert game.play(3).why("Assemble") == "0 of 2 are together"
    game.play(90)
    assert phases(game, "Next wave") == [("gathering", 0)]
    assert [phase for phase, _ in phases(game, "Wave 1")] == ["active", "returning", "ended"]
    assert "Wave 1" not in [trace.name for trace in game.ai.explain("p1")]


def test_the_picture_of_a_plan_shows_the_tree_of_each_kind_of_squad(plan):
    fields = {"defend": True, "guard": {"militia": 5}, "scout": {"unit": "worker"}, "retreat": 1}
    picture = text_tree(compile_plan(plan(**fields)))
    for kind in ("Wave", "Defence", "Scouts"):
        assert f"Each {kind}" in picture
    assert all(name in picture for name in ("FallBack", "ArmWorkers", "FindTarget", "FindSite"))


def test_only_the_parts_that_a_variant_changes_stand_in_the_tree_again():
    [expert] = [plan for plan in shipped_plans("microrts") if plan.id == "expert"]
    names = [node.name for node in compile_plan(expert).iterate()]
    assert names.count("EconomyBranch") == 1
    assert (names.count("FinishGate"), names.count("SupplyGuard")) == (1, 1)
    assert names.count("Produce (spareAllies false)") == 2  # One stands before ChooseProducers.
    assert names.count("BuildOrder") == 1 + len(expert.openings)
