import json

import pytest

BRIEF = ("--minutes", 0.3)
FROM_SEED = """
    from rtsai.hosts.game import Seat, Setup
    def make({}):
        return Sandbox(Setup((Seat("red", 1), Seat("blue", 2)), {}))
"""


def test_a_factory_is_given_the_setup(ask, own_host):
    match = ("play", "hard", "easy", "--seed", 3, "--map", "arena", *BRIEF)
    for source in (
        "make = Sandbox",
        "def make(anything): return Sandbox(anything)",
        "def make(setup, /): return Sandbox(setup)",
    ):
        assert ask(*match, "--host", own_host(source))["hash"] == ask(*match)["hash"]


@pytest.mark.parametrize(("parameters", "seed"), [("", "0"), ("size=3, seed=9", "seed")])
def test_a_game_may_keep_its_own_factions(ask, own_host, parameters, seed):
    host = own_host(FROM_SEED.format(parameters, seed))
    ours, theirs = (ask("play", "bot:idle", "hard", *BRIEF, "--host", h) for h in ("sandbox", host))
    assert [player["faction"] for player in theirs["players"]] == ["red", "blue"]
    assert theirs["hash"] == ours["hash"]


def test_without_a_winner_method_the_last_team_standing_wins(ask, own_host):
    host = own_host("""
        from attrs import evolve
        class make:
            def __init__(self, setup): self.game = Sandbox(setup)
            def __getattr__(self, name):
                if name in ("winner", "save", "load"): raise AttributeError(name)
                return getattr(self.game, name)
            def over(self): return self.clock() >= 3
            def factions(self):
                first, second = self.game.factions()
                return [evolve(first, defeated=self.over()), second]
    """)
    assert ask("play", "easy", "easy", "--host", host)["winner"] == "p2"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("maker = Sandbox", "unknown factory 'make'; did you mean 'maker'?"),
        ("make = 3", "must be a function or a class"),
        ("import lost_package", "No module named 'lost_package'"),
        ("def make(:", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("def make(setup): 1 / 0", "ZeroDivisionError"),
        ("def make(setup): pass", "lacks the method"),
        ("class make(Sandbox): step = None", "lacks the method step()"),
        ("class make(Sandbox):\n def stock(self, faction): return 5", "stock() must be a dict"),
        ("class make(Sandbox):\n def step(self): [][0]", "step() raised IndexError"),
        ("class make(Sandbox):\n def close(self): [][0]", "close() raised IndexError"),
    ],
)
def test_a_faulty_host_is_told_what_is_wrong(rtsai, own_host, source, cause):
    assert cause in rtsai("play", "easy", "easy", "--host", own_host(source), status=1).stderr


@pytest.mark.parametrize("field", ["catalogue", "minutes", "read_rules"])
def test_an_engine_whose_function_raises_is_named(rtsai, own_host, field):
    host = own_host(f"""
        from attrs import evolve
        from rtsai.hosts.sandbox import ENGINE
        make = evolve(ENGINE, {field}=lambda _: [][0])
    """)
    rtsai("init", ".")
    refusal = rtsai("play", "easy", "easy", "--host", host, "--rules", "rules.yaml", status=1)
    assert f"{host} raised IndexError" in refusal.stderr


def test_a_game_whose_clock_stands_still_is_stopped(rtsai, own_host, monkeypatch):
    monkeypatch.setattr("rtsai.lab.match.playing.STALLED_FRAMES", 50)
    host = own_host("class make(Sandbox):\n def step(self): pass")
    assert (
        "step() must advance it" in rtsai("play", "easy", "easy", "--host", host, status=1).stderr
    )


def test_a_save_that_is_not_json_is_named(rtsai, own_host):
    host = own_host("class make(Sandbox):\n def save(self): return {'seen': {1, 2}}")
    refusal = rtsai("play", "easy", "easy", "--host", host, "--minutes", 0, status=1).stderr
    assert "save() must give plain JSON data" in refusal


def test_plans_may_use_the_nodes_beside_the_factory(rtsai, own_host, plan_file):
    host = own_host("""
        from rtsai import GameNode
        class Taunt(GameNode):
            def act(self):
                print("You will lose!")
                return self.succeed("said")
        make, NODE_TYPES = Sandbox, {"taunt": Taunt}
    """)
    match = ("play", plan_file(nodes=[{"use": "taunt"}]), "bot:idle", "--minutes", 0.01)
    assert "You will lose!" in rtsai(*match, "--host", host).stderr
    assert "taunt" in rtsai(*match, status=1).stderr


def test_a_module_that_is_not_there_is_named(rtsai):
    assert (
        "no module 'my.game'" in rtsai("check", "hard", "--host", "my.game:make", status=1).stderr
    )


def test_a_game_is_closed_however_the_match_ends(rtsai, own_host, folder):
    host = own_host("""
        class make(Sandbox):
            def step(self): raise KeyboardInterrupt
            def close(self): print(self.clock(), file=open("closed", "a"), flush=True)
    """)
    assert rtsai("play", "easy", "easy", "--host", host, status=130).stderr == "interrupted\n"
    # One game is started for its catalogue, and one for the match.
    assert len((folder / "closed").read_text().splitlines()) == 2


def test_a_match_file_imports_no_code_unless_the_command_names_it(rtsai, ask, own_host):
    host = own_host("make = Sandbox")
    saved = ask("play", "easy", "easy", "--host", host, *BRIEF, "--save", "match.json")
    assert f"--host {host}" in rtsai("play", "--resume", "match.json", status=1).stderr
    assert ask("play", "--resume", "match.json", "--host", host, *BRIEF) == saved


@pytest.mark.slow
@pytest.mark.parametrize("words", ["play easy easy", "tournament easy hard --games 2 --jobs 2"])
def test_what_a_host_prints_stays_out_of_the_json(shell, own_host, words):
    host = own_host("""
        print("a banner")
        def make(setup):
            os.write(1, b"a line from a library in C\\n")
            return Sandbox(setup)
    """)
    assert (
        json.loads(shell(*words.split(), "--host", host, *BRIEF, "--json").stdout)["host"] == host
    )


def test_check_warns_of_a_plan_that_needs_a_capability_which_the_host_lacks(
    ask, own_host, tmp_path
):
    plan = tmp_path / "curious.yaml"
    plan.write_text("id: curious\nextends: easy\nscout: {unit: worker}\n")
    blind = own_host("class make(Sandbox): in_sight = None")
    assert "lacks the capability `fog`" in json.dumps(ask("check", plan, "--host", blind))
    assert "capability" not in json.dumps(ask("check", plan))


STRANGE_BOT = """
    from attrs import evolve
    class make(Sandbox):
        def entities(self, faction):
            own = super().entities(faction)
            strange = [evolve(e, type="dragon", order="patrol") for e in own]
            return strange if faction == self.bot else own
        def enemies(self, faction):
            return [evolve(e, type="dragon") for e in super().enemies(faction)]
        @property
        def bot(self):
            return next(seat.id for seat in self.factions() if not seat.ai)
"""


def test_the_engines_own_bot_may_have_its_own_types_and_orders(rtsai, own_host, folder):
    match = ("play", "expert", "bot:idle", *BRIEF, "--report", "match.html")
    warnings = rtsai(*match, "--host", own_host(STRANGE_BOT)).stderr.splitlines()
    assert ["'dragon' is not in the catalogue" in line for line in warnings] == [True]
    assert (folder / "match.html").exists()


@pytest.mark.slow
def test_a_tournament_warns_once_of_an_enemy_type_that_the_catalogue_lacks(rtsai, own_host):
    games = ("tournament", "expert", "bot:idle", "--games", 2, "--jobs", 1, *BRIEF)
    assert rtsai(*games, "--host", own_host(STRANGE_BOT)).stderr.count("'dragon'") == 1


def test_a_host_error_that_only_the_report_meets_is_one_warning(rtsai, own_host, folder):
    host = own_host("""
        class make(Sandbox):
            def entities(self, faction):
                assert faction == "p1" or not 3 < self.clock() < 9
                return super().entities(faction)
    """)
    run = rtsai("play", "easy", "bot:idle", *BRIEF, "--report", "match.html", "--host", host)
    assert ["AssertionError" in line for line in run.stderr.splitlines()] == [True]
    assert (folder / "match.html").exists()
