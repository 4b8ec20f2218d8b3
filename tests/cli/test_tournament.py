import csv
import json
import shlex
import signal
import subprocess
import sys

import pytest

BRIEF = ("--minutes", 0.2, "--jobs", 1)
# It ends a game at once, as a win for the plan with the longer id, and notes that it was played.
QUICK = """
    class make(Sandbox):
        def __init__(self, setup):
            super().__init__(setup)
            self.setup = setup
        def over(self): return self.clock() > 0
        def step(self):
            if self.setup.seed == 2 and os.path.exists("fault"):
                {fault}
            with open("played", "a") as log: print(self.setup.seed, file=log)
            super().step()
        def winner(self):
            first, second = (len(seat.ai) for seat in self.setup.seats)
            return None if first == second else "p1" if first > second else "p2"
"""


def played(folder):
    seeds = (folder / "played").read_text().split()
    (folder / "played").write_text("")
    return list(map(int, seeds))


def test_all_play_all_on_each_map_with_seats_alternating(ask, own_host):
    host = own_host(QUICK.format(fault="pass"))
    maps = ("--map", "arena", "--map", "plains")
    table = ask("tournament", "easy", "normal", "hard", "--host", host, *maps, "--games", 2, *BRIEF)
    keys = ("player", "opponent", "wins", "draws", "losses", "score")
    assert [[pair[key] for key in keys] for pair in table["pairs"]] == [
        ["easy", "normal", 0, 0, 4, 0],
        ["easy", "hard", 0, 4, 0, 0.5],
        ["normal", "hard", 4, 0, 0, 1],
    ]
    last = table["pairs"][-1]
    assert [(part["map"], part["wins"]) for part in last["maps"]] == [("arena", 2), ("plains", 2)]
    assert [(part["seat"], part["wins"]) for part in last["seats"]] == [("p1", 2), ("p2", 2)]
    assert table["ratings"][0]["player"] == "normal"
    assert table["firstSeat"]["score"] == 0.5


@pytest.mark.slow
def test_each_game_s_command_replays_it(ask, plan_file, folder):
    (folder / "mod.yaml").write_text("rts_ai_plans: {patch: [{id: easy, workers: 4}]}")
    game = ("--map", "arena", "--seed", 7, "--fog", "--mod", "mod.yaml", "--games", 2, *BRIEF)
    table = ask("tournament", plan_file("my plan.yaml"), "hard", "--against", "easy", *game)
    assert [(p["player"], p["opponent"]) for p in table["pairs"]] == [
        ("mine", "easy"),
        ("hard", "easy"),
    ]
    for game in table["games"]:
        assert ask(*shlex.split(game["replay"])[1:])["hash"] == game["hash"]


@pytest.mark.slow
def test_stored_games_are_not_played_again_but_a_changed_plan_s_are(
    ask, own_host, plan_file, folder
):
    host = own_host(QUICK.format(fault="pass"))
    words = ("tournament", plan_file(), "easy", "hard", "--host", host, "--results", "r.jsonl")
    first = ask(*words, "--games", 1, *BRIEF)
    assert len(played(folder)) == 3
    assert ask(*words, "--games", 1, *BRIEF) == first
    assert played(folder) == []
    plan_file(workers=9)
    ask(*words, "--games", 1, *BRIEF)
    assert len(played(folder)) == 2


def test_a_designer_s_names_stay_text_in_every_form(rtsai, plan_file, folder):
    names = ["=1+1", "</script><b>x", "[bold]y"]
    players = [plan_file(f"{number}.yaml", id=id) for number, id in enumerate(names)]
    files = ("--csv", "table.csv", "--report", "table.html")
    printed = rtsai("tournament", *players, "--games", 1, *BRIEF, *files).stdout
    assert all(name in printed for name in names)
    assert "<b>x" not in (folder / "table.html").read_text(encoding="utf-8")
    with (folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[0]["kind"], rows[0]["player"], rows[0]["score"]) == ("pair", "'=1+1", "0.5")
    assert {row["kind"] for row in rows} == {"pair", "map", "seat", "rating", "game"}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("print('out of memory', flush=True); os._exit(3)", "died (exit status 3): out of memory"),
        ("time.sleep(600)", "stopped answering: no frame in 10 s"),
        ("raise OSError('the engine is gone')", "the engine is gone"),
    ],
)
def test_a_game_that_fails_is_named_and_the_finished_ones_are_kept(
    shell, own_host, folder, fault, cause
):
    host = own_host(QUICK.format(fault=fault))
    words = ("tournament", "easy", "normal", "--host", host, "--games", 4, "--patience", 10, *BRIEF)
    (folder / "fault").touch()
    *_, failure, kept = shell(*words, status=1).stderr.decode().splitlines()
    assert cause in failure
    assert "--seed 2" in failure
    assert kept.startswith("Kept 2 finished games")
    (folder / "fault").unlink()
    played(folder)
    assert json.loads(shell(*words, "--json").stdout)["pairs"][0]["losses"] == 4
    assert played(folder) == [2, 3]
    assert list(folder.parent.glob("cache/**/*.jsonl")) == []


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_an_interrupted_tournament_goes_on_where_it_stopped(shell, own_host, folder):
    host = own_host(QUICK.format(fault="time.sleep(600)"))
    words = ["tournament", "easy", "hard", "--host", host, "--games", "4", "--jobs", "1"]
    (folder / "fault").touch()
    with subprocess.Popen(
        [sys.executable, "-m", "rtsai", *words],
        stderr=subprocess.PIPE,
        # A test run in the background would pass on its deafness to Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            assert [run.stderr.readline() for _ in range(2)] == [b"1/4 games\n", b"2/4 games\n"]
            run.send_signal(signal.SIGINT)
            assert run.wait(timeout=20) == 130
        finally:
            run.kill()
    (folder / "fault").unlink()
    shell(*words)
    assert played(folder) == [0, 1, 2, 3]


def test_the_list_of_games_stands_apart_from_the_scores(rtsai):
    shown = rtsai("tournament", "hard", "easy", "--games", 1, "--list", *BRIEF).stdout
    assert "\n\nGames\n" in shown


def test_games_that_the_seed_does_not_change_count_once(ask, own_host):
    # The seed is in this game's save, and so in its hash.
    host = own_host(
        QUICK.format(fault="pass").replace("__(setup)", "__(evolve(setup, seed=0))")
        + """
        def over(self): return True
        def save(self): return {"seed": self.setup.seed}
    from attrs import evolve
    """
    )
    [pair] = ask("tournament", "normal", "easy", "--host", host, "--games", 8, *BRIEF)["pairs"]
    assert (pair["wins"], pair["distinct"]) == (8, 2)
    assert pair["interval"][0] < 0.5


@pytest.mark.slow
@pytest.mark.parametrize("races", [(), ("--races", "north,south")])
def test_races_change_seats_and_have_scores_of_their_own(rtsai, ask, own_host, folder, races):
    host = own_host("""
        from attrs import evolve
        from rtsai.hosts.sandbox.isles import ENGINE
        class SouthWins(ENGINE.start):
            def over(self): return True
            def winner(self): return next(f.id for f in self.factions() if f.race == "south")
        make = evolve(ENGINE, start=SouthWins)
    """)
    words = ("tournament", "easy", "hard", "--host", host, *races, "--results", "r.jsonl", *BRIEF)
    table = ask(*words, "--games", 8, "--csv", "table.csv")
    assert len({(game["seat"], game["race"]) for game in table["games"]}) == 4
    assert {row["race"]: row["score"] for row in table["races"]} == {"north": 0, "south": 1}
    assert {row["race"]: row["wins"] for row in table["pairs"][0]["races"]} == {
        "north": 0,
        "south": 4,
    }
    assert table["firstSeat"]["score"] == 0.5
    assert "--races south,north" in table["games"][2]["replay"]
    assert ",south,north" in (folder / "table.csv").read_text("utf-8").split("\nraces,")[2]
    assert "south scores 1.00 against north, which proves" in rtsai(*words, "--games", 8).stdout
    assert "may be due to its seat" in rtsai(*words, "--games", 2).stdout


@pytest.mark.parametrize(
    "words",
    [
        "tournament hard normal",
        "tune hard --against normal -o out.yaml",
        "probe hard -o out.yaml",
        "draft -o out",
    ],
)
def test_a_mod_that_sets_the_difficulty_is_refused_where_players_are_compared(rtsai, folder, words):
    if not words.startswith("tournament"):
        pytest.importorskip("optuna")
    (folder / "mod.yaml").write_text("difficulty: easy")
    message = rtsai(*words.split(), "--mod", "mod.yaml", status=1).stderr
    assert message.startswith("mod.yaml: its `difficulty` would make every plan play as easy")
