import json
from pathlib import Path

import pytest
from attrs import evolve

from rtsai.core.errors import SaveError
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.tournament.results import Results, key_of
from rtsai.lab.tournament.worker import Job, Outcome

SAMPLE = Path(__file__).parents[2] / "samples" / "results.jsonl"


@pytest.fixture(scope="module")
def job():
    loaded = Players(Sources())
    return Job(loaded.fixture(loaded.players(["hard", "easy"])))


def stored(tmp_path, content):
    (tmp_path / "results.jsonl").write_bytes(content)
    return tmp_path / "results.jsonl"


def test_the_stored_results_of_format_1_still_open(tmp_path):
    results = Results(stored(tmp_path, SAMPLE.read_bytes()))
    assert [(e.players, e.seed, e.outcome.winner) for e in results.entries] == [
        (("hard", "bot:idle"), 0, 0),
        (("bot:idle", "hard"), 1, 1),
    ]


def test_results_saved_by_a_windows_editor_read_the_same(tmp_path):
    clean = Results(stored(tmp_path, SAMPLE.read_bytes())).entries
    edited = b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n\r\n")
    assert Results(stored(tmp_path, edited)).entries == clean


def test_a_line_cut_short_costs_only_its_own_game(tmp_path, job):
    path = stored(tmp_path, SAMPLE.read_bytes()[:-40])
    opened = Results(path)
    opened.add(job, Outcome(1, 300, "abc"))
    reopened = Results(path)
    assert (opened.damaged, reopened.damaged, len(reopened.entries)) == (1, 0, 2)
    assert reopened.get(job) == Outcome(1, 300, "abc")


def test_a_file_cut_at_any_byte_keeps_its_whole_games_and_is_reported_once_at_most(tmp_path):
    content = SAMPLE.read_bytes()
    for size in range(len(content)):
        path = stored(tmp_path, content[:size])
        whole_games = max(0, content[: size + 1].count(b"\n") - 1)
        assert len(Results(path).entries) == whole_games
        reopened = Results(path)
        assert (len(reopened.entries), reopened.damaged) == (whole_games, 0)


@pytest.mark.parametrize("line", [b"my note", b'{"kind": "game", "for', b"\0\0", b"caf\xe9"])
def test_a_damaged_line_keeps_its_text_in_a_line_of_json(tmp_path, line):
    heading, first, second = SAMPLE.read_bytes().splitlines()
    path = stored(tmp_path, b"\n".join([heading, first, line, second]))
    assert [Results(path).damaged, Results(path).damaged, len(Results(path).entries)] == [1, 0, 2]
    lines = list(map(json.loads, path.read_bytes().splitlines()))
    assert lines[2]["text"] == line.decode(errors="backslashreplace")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"id: hard\n", "not tournament results"),
        (b'{\n  "id": "hard"\n}', "not tournament results"),
        (b'{"kind": "match", "for', "not tournament results"),
        (b'{"kind": "tournament results", "format": 2}', "newer format 2"),
    ],
)
def test_another_kind_of_file_is_refused_and_left_alone(tmp_path, content, cause):
    path = stored(tmp_path, content)
    with pytest.raises(SaveError, match=cause):
        Results(path)
    assert path.read_bytes() == content


def test_whatever_decides_a_game_is_in_its_key(job):
    fixture = job.fixture
    changes = {"seed": 1, "map": "arena", "fog": True, "players": fixture.players[::-1]}
    changes |= {"rules": fixture.rules | {"supplyCap": 5}}
    hard, easy = fixture.players
    reordered = evolve(hard.plan, gather=dict(reversed(hard.plan.gather.items())))
    edited = Job(evolve(fixture, players=(evolve(hard, plan=reordered), easy)))
    others = [Job(evolve(fixture, **{name: value})) for name, value in changes.items()]
    assert len({key_of(each) for each in [job, evolve(job, minutes=1), edited, *others]}) == 8
