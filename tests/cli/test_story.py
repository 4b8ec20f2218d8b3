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
