"""`play --story`."""

import pytest

from rtsai.lab.match.story import Cue, cue_from


@pytest.fixture
def game(plan_file):
    sleeper = plan_file(build=[{"type": "barracks", "when": "story.phase == alarm"}])
    return "play", sleeper, "bot:idle"


def barracks_at(result):
    return [round(e["at"], -1) for e in result["events"] if e.get("type") == "barracks"]


def test_a_variable_is_set_from_its_time_on_and_a_later_one_replaces_it(ask, game):
    story = "--story", "phase=alarm@0:30", "--story", "phase=calm"
    assert barracks_at(ask(*game, "--minutes", 1, *story)) == [30]


def test_a_saved_match_keeps_what_is_still_to_come_and_takes_more(ask, game):
    story = "--story", "phase=alarm@30"
    whole = ask(*game, *story, "--minutes", 1)
    for before, after in ((story, ()), ((), story)):
        ask(*game, *before, "--minutes", 0.25, "--save", "m.json")
        assert ask("play", "--resume", "m.json", *after, "--minutes", 1) == whole


def test_a_host_without_a_story_gets_one(rtsai, game, own_host):
    host = own_host("class make(Sandbox):\n    story = None\n")
    told = rtsai(*game, "--host", host, "--story", "phase=alarm", "--minutes", 0.2)
    assert ("builds barracks" in told.stdout, "lacks" in told.stderr) == (True, False)


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("story.open = Yes @ 2:00", Cue("open", True, 120)),
        ("limit=3:30", Cue("limit", 210)),
        ("who=a@b", Cue("who", "a@b")),
    ],
)
def test_its_spellings(text, cue):
    assert cue_from(text) == cue


@pytest.mark.parametrize("text", ["open", "=1", "a=", "a==1", "a=1@", "a=1@2:7", "a=1@-5", "a=0,5"])
def test_a_bad_one_is_refused(rtsai, text):
    assert "--story" in rtsai("play", "hard", "easy", "--story", text, status=2).stderr


def test_two_values_for_one_time_are_refused(rtsai, game):
    twice = "--story", "phase=alarm@1:00", "--story", "story.phase=calm@60"
    assert "twice" in rtsai(*game, *twice, status=2).stderr


def test_a_variable_that_nothing_reads_is_refused(rtsai, game):
    told = rtsai(*game, "--story", "phse=alarm", status=1).stderr
    assert "no plan or hook of this match reads it" in told
    assert "did you mean 'phase'" in told
    rtsai(*game, "--minutes", 0, "--save", "m.json")
    rtsai("play", "--resume", "m.json", "--story", "phas=alarm", status=1)


def test_a_stance_a_comparison_or_a_hook_may_be_what_reads_it(rtsai, plan_file, folder):
    house = {"type": "house", "when": "story.horn"}
    wary = {"name": "wary", "when": "time > $story.dusk", "set": {"build": [house]}}
    (folder / "truce.yaml").write_text("{hook: ai.attack, if: chapter < 3, cancel: true}")
    story = (word for name in ("dusk", "horn", "chapter") for word in ("--story", f"{name}=1"))
    rtsai("play", plan_file(stances=[wary]), "easy", "--mod", "truce.yaml", "--minutes", 0, *story)


def test_a_games_own_node_may_read_any(rtsai, plan_file, own_host):
    host = own_host("""
        from rtsai import GameNode
        class Bard(GameNode):
            def act(self):
                return self.succeed("sings")
        NODE_TYPES, make = {"Bard": Bard}, Sandbox
    """)
    rest = "bot:idle", "--host", host, "--story", "song=1", "--minutes", 0
    rtsai("play", plan_file(nodes=[{"use": "Bard"}]), *rest)
    rtsai("play", "easy", *rest, status=1)
