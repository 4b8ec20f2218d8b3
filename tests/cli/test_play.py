import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[1] / "samples" / "match.json"
BRIEF = ("--minutes", 0.5)
TRUCE = """
hooks:
  - {id: no-barracks, hook: ai.build, if: [{var: type, op: "==", value: barracks}], cancel: true}
rts_ai_plans:
  patch: [{id: mine, workers: 5}]
"""


def test_the_account_tells_who_won_and_how(rtsai):
    account = rtsai("play", "hard", "bot:idle", "--map", "arena").stdout
    assert account.startswith("hard (p1) against bot:idle (p2) on sandbox, arena, seed 0")
    assert "builds barracks" in account
    assert "sends wave 1" in account
    assert "bot:idle (p2)  is defeated" in account
    assert account.splitlines()[-1].startswith("hard (p1) wins at ")


def test_a_match_stops_at_the_minute_asked_for_with_no_winner(ask):
    result = ask("play", "hard", "easy", "--minutes", 1)
    assert (result["winner"], result["seconds"]) == (None, 60)
    assert {(e["event"], e["faction"]) for e in result["events"]} >= {("rts.ai.build", "p1")}


def test_triggers_and_squads_are_told(rtsai, ask, plan_file):
    scouts = {"name": "Scouts", "units": {"worker": 2}, "when": "since.dawn > 0", "do": {"wait": 3}}
    plan = plan_file(triggers={"dawn": "time >= 2"}, squads=[scouts])
    play = "play", plan, "bot:idle", "--minutes", 0.25
    deeds = [line.partition("(p1)")[2].strip() for line in rtsai(*play).stdout.splitlines()]
    assert [deed for deed in deeds if "dawn" in deed or "Scouts" in deed] == [
        "fires the trigger dawn",
        "begins to form Scouts",
        "sends out Scouts: 2 units",
        "disbands Scouts, which frees 2 units",
    ]
    assert {event["event"] for event in ask(*play)["events"]} >= {"rts.ai.trigger", "rts.ai.squad"}


def test_the_seed_decides_the_match(ask):
    hashes = [ask("play", "hard", "easy", "--seed", seed, *BRIEF)["hash"] for seed in (1, 1, 2)]
    assert hashes[0] == hashes[1] != hashes[2]


def test_two_files_with_one_id_each_play_their_own_plan(ask, plan_file):
    few, many = plan_file("few.yaml", workers=4), plan_file("many.yaml", workers=6)
    players = ask("play", few, many, "--minutes", 1)["players"]
    assert [(p["player"], p["workers"]) for p in players] == [("few.yaml", 4), ("many.yaml", 6)]


def test_a_file_may_extend_a_shipped_plan(ask, folder):
    (folder / "lazy.yaml").write_text("{id: lazy, name: Lazy, extends: hard, workers: 4}")
    assert ask("play", "lazy.yaml", "hard", *BRIEF)["players"][0]["workers"] == 4


def test_a_mod_patches_a_plan_and_its_hooks_run(ask, plan_file, folder):
    (folder / "truce.yaml").write_text(TRUCE)
    result = ask("play", plan_file(), "easy", "--mod", "truce.yaml", "--minutes", 1.5)
    assert result["players"][0]["workers"] == 5
    assert ("rts.ai.veto", "p1") in [(e["event"], e["faction"]) for e in result["events"]]


def test_a_mod_that_sets_the_difficulty_decides_who_plays(ask, folder):
    (folder / "calm.yaml").write_text("difficulty: easy")
    result = ask("play", "hard", "bot:idle", "--mod", "calm.yaml", "--minutes", 0)
    assert [player["player"] for player in result["players"]] == ["easy", "bot:idle"]


def test_a_plan_with_a_warning_still_plays(rtsai, plan_file):
    untrained = plan_file(army=[{"unit": "archer", "weight": 1}])
    result = rtsai("play", untrained, "easy", *BRIEF, "--json")
    assert json.loads(result.stdout)["seconds"] == 30
    assert result.stderr.count("warning: mine.yaml") == 1


def test_teams_are_given_seat_by_seat(ask):
    result = ask("play", *["easy"] * 4, "--teams", "a,b,a,b", "--minutes", 0)
    assert [player["team"] for player in result["players"]] == [1, 2, 1, 2]


def test_fog_is_the_game_s_to_decide_unless_asked_for(ask):
    def hash_with(*flags):
        return ask("play", "easy", "easy", "--minutes", 0.1, *flags)["hash"]

    assert hash_with() == hash_with("--no-fog") != hash_with("--fog")


def test_a_host_without_replays_says_so(rtsai):
    assert (
        "keeps no replay" in rtsai("play", "easy", "easy", "--minutes", 0, "--replay", "r").stderr
    )


def test_watching_leaves_the_match_as_it_was(ask):
    match = ("play", "hard", "easy", "--minutes", 0.1)
    assert ask(*match, "--watch", "--speed", 1000) == ask(*match)


def test_a_report_leaves_the_match_as_it_was(ask, folder):
    recorded = ask("play", "hard", "easy", *BRIEF, "--report", "match.html")
    assert recorded == ask("play", "hard", "easy", *BRIEF)
    assert "Hard" in (folder / "match.html").read_text(encoding="utf-8")


def test_a_match_file_stands_alone(rtsai, ask, plan_file, folder):
    rtsai("init", ".")
    rules = folder / "rules.yaml"
    rules.write_text(rules.read_text().replace("start: {worker: 4}", "start: {worker: 3}"))
    (folder / "truce.yaml").write_text(TRUCE)
    match = (
        plan_file(),
        "hard",
        "--rules",
        rules,
        "--mod",
        "truce.yaml",
        "--map",
        "arena",
        "--fog",
    )
    whole = ask("play", *match, "--minutes", 2)
    rtsai("play", *match, "--minutes", 0.31, "--save", "match.json")
    for name in ("mine.yaml", "rules.yaml", "truce.yaml"):
        (folder / name).unlink()
    assert ask("play", "--resume", "match.json", "--minutes", 2) == whole


def test_a_match_file_whose_keys_have_been_sorted_plays_the_same(rtsai, ask, plan_file, folder):
    match = ("play", plan_file(gather={"wood": 0.5, "ore": 0.5}), "bot:idle")
    rtsai(*match, "--minutes", 0, "--save", "match.json")
    saved = folder / "match.json"
    saved.write_text(json.dumps(json.loads(saved.read_text()), sort_keys=True, indent=2))
    assert ask("play", "--resume", saved, *BRIEF) == ask(*match, *BRIEF)


@pytest.mark.slow
@pytest.mark.parametrize("minutes", [0.77, 3.4])
def test_a_match_resumed_in_another_process_ends_the_same(shell, minutes):
    match = ("play", "hard", "normal", "--seed", 5, "--fog")
    whole = shell(*match, "--json", PYTHONHASHSEED="1").stdout
    shell(*match, "--minutes", minutes, "--save", "match.json", PYTHONHASHSEED="2")
    resumed = shell("play", "--resume", "match.json", "--json", PYTHONHASHSEED="3").stdout
    assert json.loads(resumed) == json.loads(whole)


def test_the_stored_match_file_of_format_1_still_plays_on(ask):
    stored = json.loads(SAMPLE.read_text(encoding="utf-8"))
    told = stored["state"]["events"]
    result = ask("play", "--resume", SAMPLE, "--minutes", 4.1)
    assert stored["format"] == 1
    assert result["events"][: len(told)] == told
    later = result["events"][len(told) :]
    assert ("p2", 1) in [(e["faction"], e["wave"]) for e in later if e["event"] == "rts.ai.wave"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:500], "damaged"),
        (lambda text: "", "not a match file"),
        (lambda text: "[" * 100_000, "not a match file"),
        (lambda text: text.replace('"format":1', '"format":99', 1), "newer format 99"),
        (lambda text: text.replace('"event":', '"Event":'), "checksum"),
    ],
)
def test_a_damaged_match_file_is_refused_with_the_cause(rtsai, folder, damage, cause):
    (folder / "match.json").write_text(damage(SAMPLE.read_text(encoding="utf-8")))
    message = rtsai("play", "--resume", "match.json", status=1).stderr
    assert message.startswith("match.json: ")
    assert cause in message


def test_a_plan_that_extends_another_and_has_no_name_is_shown_by_its_id(rtsai, folder):
    (folder / "child.yaml").write_text("id: child\nextends: hard\n")
    account = rtsai("play", "child.yaml", "hard", *BRIEF, "--report", "match.html").stdout
    assert account.startswith("child (p1) against hard (p2)")
    assert "<h1>child against Hard</h1>" in (folder / "match.html").read_text(encoding="utf-8")


def test_a_mod_that_overrides_the_difficulty_replaces_each_plan(ask, folder):
    (folder / "calm.yaml").write_text("difficulty: easy\noverrideDifficulty: true\n")
    modded = ask("play", "hard", "normal", "--mod", "calm.yaml", *BRIEF)
    assert modded["hash"] == ask("play", "easy", "easy", *BRIEF)["hash"]
    assert modded["hash"] != ask("play", "hard", "normal", *BRIEF)["hash"]


def test_a_file_of_one_hook_is_a_mod(ask, folder):
    (folder / "ban.json").write_text('{"id": "ban", "hook": "ai.build", "cancel": true}')
    events = ask("play", "hard", "bot:idle", "--mod", "ban.json", *BRIEF)["events"]
    assert {event["event"] for event in events} == {"rts.ai.veto", "rts.ai.skip"}
    assert [document["kind"] for document in ask("check", "ban.json")["documents"]] == ["mod"]


def test_the_findings_are_told_ahead_of_the_result(rtsai, plan_file):
    told = rtsai("play", plan_file(build=["stable", "forge"]), "easy", "--minutes", 0.1).stdout
    assert told.split("\n\n")[-2].splitlines() == [
        "What held mine (p1) back:",
        "  0:00  The step stable was skipped.",
        "        It needs forge.",
        "        Set `build` to `[forge, stable]`.",
    ]


def test_the_findings_are_part_of_the_json(ask, plan_file):
    result = ask("play", plan_file(supplyMargin=0, workers=20), "bot:idle", "--minutes", 3)
    first = result["findings"][0]
    assert (first["faction"], first["kind"], first["field"]) == ("p1", "idle", "supplyMargin")
    assert first["edit"] == {"supplyMargin": 4}
    assert {("p2", "idle", "")} == {
        (f["faction"], f["kind"], f["advice"]) for f in result["findings"] if f["faction"] == "p2"
    }
