from pathlib import Path

import pytest

from rtsai.core.errors import RtsaiError
from rtsai.hosts.microrts import ENGINE
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.tournament.results import Results
from rtsai.lab.tournament.worker import Job, Outcome


def on(table):
    return Players(Sources("microrts", rules=table and Path(table)))


@pytest.mark.parametrize(("table", "hp"), [(None, 8), ("table2", 8), ("table1", 4), ("Table1", 4)])
def test_the_competitions_table_is_the_default(table, hp):
    assert [kind.hp for kind in on(table).catalogue.types if kind.id == "Heavy"] == [hp]


def test_a_wrong_table_lists_the_right_ones():
    with pytest.raises(RtsaiError, match="takes table1 or table2, not 'table3'"):
        on("table3")
    with pytest.raises(RtsaiError, match="rules are"):
        ENGINE.catalogue({"table": 1})


def test_a_stored_game_on_one_table_does_not_count_for_the_other(tmp_path):
    def job(table):
        loaded = on(table)
        return Job(loaded.fixture(loaded.players(["hard", "bot:Mayari"])), None)

    Results(tmp_path / "games.jsonl").add(job("table1"), Outcome(0, 70.0, "hash"))
    stored = Results(tmp_path / "games.jsonl")
    assert stored.get(job("table1"))
    assert stored.get(job(None)) is None
