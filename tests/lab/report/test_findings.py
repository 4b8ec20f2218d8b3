import pytest

from rtsai import RtsAi, load_plans
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import DEFAULT_RULES, Scenario, read_rules
from rtsai.lab import Recorder
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.match.playing import Fixture, Match
from rtsai.lab.report.causes import place_of

NO_WAVES = {"waves": False}
TWO_NODES = ["." * 40] * 9 + ["...ow....1" + "." * 24 + "2....."] + ["." * 40] * 10

FLAWS = {
    "no margin": ({"supplyMargin": 0}, 200, "supplyMargin", "Blocked on supply"),
    "too much wood": ({"gather": {"ore": 0.15, "wood": 0.85}}, 240, "gather", "wood lay unspent"),
    "one barracks": ({"build": ["barracks"]}, 300, "surplus", "lay unspent"),
    "a slow mind": ({"think": 30}, 200, "think", "Producers stood idle"),
    "a range without archers": (
        {"build": ["range", "barracks"], "army": [{"unit": "soldier", "weight": 1}]},
        120,
        "army",
        "The range stood idle",
    ),
    "a stable before its forge": ({"build": ["stable", "forge"]}, 10, "build[0]", "was skipped"),
    "too few workers": ({"workers": 4, **NO_WAVES}, 370, "build[3]", "The step range waited"),
    "a huge wave": ({"waves": [{"at": 60, "size": 30}]}, 95, "waves[0].size", "of 30 units"),
    "an early wave": ({"waves": [{"at": 2, "size": 3}]}, 35, "waves[0]", "never left"),
    "steep growth": (
        {"waves": [{"at": 60, "size": 1}], "every": 30, "growth": 30},
        125,
        "waves",
        "outran the army",
    ),
}


@pytest.mark.parametrize(("changes", "seconds", "field", "words"), FLAWS.values(), ids=FLAWS)
def test_a_planted_flaw_is_the_first_finding(record, changes, seconds, field, words):
    first, *_ = record(seconds, changes, endless=True).recorder.findings("p1")
    assert first.field == field
    assert words in str(first)


@pytest.mark.parametrize(
    ("flaw", "node"),
    [
        ("no margin", "SupplyGuard"),
        ("too much wood", "Gather"),
        ("a stable before its forge", "BuildOrder"),
    ],
)
def test_in_a_tree_the_same_flaw_is_blamed_on_a_node(record, flaw, node):
    changes, seconds, _, words = FLAWS[flaw]
    match = record(seconds, changes, as_a_tree=True, endless=True)
    first, *_ = match.recorder.findings("p1")
    assert words in str(first)
    above = [trace for trace in match.ai.explain("p1") if trace.line <= first.place.line]
    assert max(above, key=lambda trace: trace.line).name.startswith(node)
    assert list(first.edit) == ["tree"]


def test_a_tree_that_builds_no_houses_is_told_of_the_node_that_does(record):
    tree = {"each": [{"use": "Gather"}, {"want": {"worker": 30}, "prerequisites": False}]}
    (finding,) = record(150, {"tree": tree}, endless=True).recorder.findings("p1")
    assert (finding.field, finding.advice) == ("tree", "")
    assert finding.cause.startswith("Its tree has no `SupplyGuard`")


def test_a_tree_that_has_all_it_wants_is_not_blamed_for_its_stock(record):
    tree = {"each": [{"use": "Gather"}, {"want": {"worker": 8, "soldier": 1}}]}
    assert record(300, {"tree": tree}, endless=True).recorder.findings("p1") == []


@pytest.mark.parametrize("named", [{}, {"house": "house"}])
def test_a_house_whose_prerequisite_is_never_built_is_blamed_on_the_build_order(record, named):
    rules = read_rules(DEFAULT_RULES)
    for kind in rules["buildings"]:
        if kind.get("provides"):
            kind["requires"] = ["forge"]
    match = record(200, {"build": ["barracks"], **named}, rules=rules, endless=True)
    first, *_ = match.recorder.findings("p1")
    assert first.title.startswith("Blocked on supply")
    assert (first.cause, first.edit) == ("A house needs a forge.", {"build": ["forge", "barracks"]})


def test_workers_with_no_room_at_a_node_are_found_idle(record):
    (first, *_) = record(100, {"perNode": 1}, rows=TWO_NODES).recorder.findings("p1")
    assert first.field == "perNode"
    assert "workers stood idle" in first.title


def test_a_wave_that_waits_to_fill_up_is_found_late(stage):
    game, ai = stage({"waves": [{"at": 5, "size": 1}], "build": []})
    with Recorder(ai) as recorder:
        game.run_until(30, ai.update)
        game.spawn("p1", "soldier", *game.factions()[0].start)
        game.run_until(33, ai.update)
    (finding,) = recorder.findings("p1")
    assert (finding.title, finding.field) == ("Wave 1 left 25 s late", "waves[0].at")
    assert finding.cause == "It was held up: 0 of 1 soldiers are free."
    assert finding.advice == "Set `waves[0].at` to `0:30`."


@pytest.mark.parametrize(
    ("soldiers", "titles"), [(1, []), (0, ["Wave 1 never left: 0 of 1 soldiers are free"])]
)
def test_a_wave_is_timed_from_its_trigger(stage, soldiers, titles):
    waves = {"waves": [{"at": 2, "size": 1}], "triggers": {"go": "time >= 25"}, "wavesAfter": "go"}
    game, ai = stage(waves | {"build": [], "workers": 4, "think": 1})
    for _ in range(soldiers):
        game.spawn("p1", "soldier", *game.factions()[0].start)
    with Recorder(ai) as recorder:
        game.run_until(60, ai.update)
    assert [(f.title, round(f.at)) for f in recorder.findings("p1")] == [(t, 27) for t in titles]


def test_an_army_that_is_capped_on_purpose_may_leave_its_stock(record):
    match = record(300, {"build": ["barracks"], "armyCap": 2})
    assert max(match.game.stock("p1").values()) > 1000
    assert match.recorder.findings("p1") == []


def test_what_was_gathered_at_the_cap_is_no_pile_once_the_army_has_died(stage):
    game, ai = stage({"build": [], "armyCap": 1, "workers": 4, "think": 3, **NO_WAVES})
    game.spawn("p1", "barracks", *(at + 6 for at in game.factions()[0].start))
    with Recorder(ai) as recorder:
        game.run_until(20, ai.update)
        game.set_stock("p1", ore=3000)
        while game.clock() < 100:
            game.remove(*(soldier.id for soldier in game.find("p1", "soldier")))
            game.run_until(game.clock() + 1, ai.update)
    assert recorder.findings("p1") == []


def test_a_rich_start_is_not_a_pile(stage):
    game, ai = stage()
    game.set_stock("p1", wood=5000)
    with Recorder(ai) as recorder:
        game.run_until(150, ai.update)
    assert recorder.findings("p1") == []


def test_a_wave_that_a_raid_has_thinned_is_not_blamed_on_the_plan(stage):
    game, ai = stage({"waves": [{"at": 60, "size": 30}]})
    with Recorder(ai) as recorder:
        game.run_until(50, ai.update)
        game.remove(game.find("p1", "worker")[0].id)
        game.run_until(95, ai.update)
    assert recorder.findings("p1") == []


def test_a_field_that_the_plan_lacks_has_no_line(tmp_path):
    (file := tmp_path / "mine.yaml").write_text("id: mine\nextends: hard\n")
    [plan] = load_plans(file)
    assert str(place_of(plan, ("retreat",))) == str(file)
    assert place_of(plan, ("waves", 0, "when")) == place_of(plan, ("waves", 0))
    assert place_of(plan, ("waves", 0)).line


def test_a_flaw_in_an_opening_is_found_on_the_openings_line(tmp_path):
    file = tmp_path / "mine.yaml"
    file.write_text(
        "id: mine\nextends: hard\nopenings:\n  - name: cramped\n    set:\n      supplyMargin: 0\n"
    )
    game = Scenario(seats=(Seat("p1", 1, "mine"), Seat("p2", 2)))
    ai = RtsAi(game, load_plans(file))
    with Recorder(ai) as recorder:
        game.run_until(180, ai.update)
    first, *_ = recorder.findings("p1")
    assert str(first).startswith(f"{file}:6:7: Blocked on supply")
    assert first.advice == "Set `openings[0].set.supplyMargin` to `4`."
    assert first.edit == {"openings": [{"name": "cramped", "set": {"supplyMargin": 4}}]}


@pytest.mark.slow
@pytest.mark.parametrize("against", ["bot:idle", "easy", "normal", "hard", "expert"])
@pytest.mark.parametrize("map", ["plains", "arena", "canyons", "steppe"])
def test_hard_gets_no_finding_anywhere_except_on_the_fights_of_a_lost_match(against, map):
    loaded, seed = Players(Sources()), len(against) + len(map)
    names = ["hard", against][:: -1 if seed % 2 else 1]
    fixture = Fixture("sandbox", tuple(loaded.players(names)), map=map, seed=seed)
    with Match(fixture, minutes=20) as match, Recorder(match.ai) as recorder:
        match.run()
        winner, hard = match.result()["winner"], f"p{names.index('hard') + 1}"
    assert [f for f in recorder.findings(hard) if winner == hard or not f.combat] == []


def test_a_wave_that_leaves_late_with_most_of_its_size_is_found(stage):
    game, ai = stage({"waves": [{"at": 5, "size": 12}], "build": []})
    for _ in range(8):
        game.spawn("p1", "soldier", *game.factions()[0].start)
    with Recorder(ai) as recorder:
        game.run_until(37, ai.update)
    (finding,) = recorder.findings("p1")
    assert finding.title == "Wave 1 left 30 s late, with 8 of 12 units"
    assert finding.field == "waves[0].size"


def test_a_plan_is_not_blamed_for_supply_or_a_pile_once_the_wood_has_run_out(stage):
    game, ai = stage({"supplyMargin": 3, "build": ["barracks"], **NO_WAVES}, endless=True)
    with Recorder(ai) as recorder:
        game.run_until(20, ai.update)
        game.drain(*(node.id for node in game.nodes("p1") if node.item == "wood"))
        game.set_stock("p1", wood=0)
        game.run_until(300, ai.update)
    assert [finding.title for finding in recorder.findings("p1") if finding.kind == "idle"] == []
