"""A fight among more than two factions, as each of them had it."""

import pytest

from rtsai import RtsAi, plan_from
from rtsai.hosts.game import Seat
from rtsai.hosts.sandbox import Scenario
from rtsai.lab import Recorder

FIELD = ["1".center(60, ".")] + ["." * 60] * 50 + ["...2" + "." * 52 + "3..."]
FIELD = ["." * 60] * 3 + FIELD + ["." * 60] * 3
STILL = plan_from({"id": "still", "name": "Still", "think": 5, "tree": {"use": "Gather"}})


@pytest.fixture
def fight(tmp_path, page_data):
    """Armies meet in the middle. Each faction's marks of fights, and its findings about them."""

    def play(teams, *armies):
        seats = [Seat(f"p{n}", team, "still") for n, team in enumerate(teams, 1)]
        game = Scenario(FIELD, seats)
        for faction, type, count, x in armies:
            for _ in range(count):
                game.spawn(faction, type, x, 28)
        with Recorder(ai := RtsAi(game, [STILL])) as recorder:
            game.run_until(30, ai.update)
        recorder.write_report(tmp_path / "match.html")
        told = {
            faction["id"]: (
                [mark["text"] for mark in faction["moments"] if mark["lane"] == "Fights"],
                [f for f in recorder.findings(faction["id"]) if f.kind == "lostFights"],
            )
            for faction in page_data(tmp_path / "match.html")["factions"]
        }
        return game, told

    return play


def test_allies_each_have_their_own_losses(fight):
    armies = ("p1", "soldier", 3, 28), ("p2", "archer", 1, 28), ("p3", "knight", 14, 30)
    _, told = fight((1, 1, 2), *armies)
    assert told["p1"][0] == ["fights: loses 3 soldier; kills nothing"]
    assert told["p2"] == (["fights: loses 1 archer; kills nothing"], [])
    assert told["p3"][0] == ["fights: loses nothing; kills 3 soldier, 1 archer"]
    (finding,) = told["p1"][1]
    assert "3 soldier and its allies' 1 archer met 14 knight" in finding.cause


def test_a_faction_that_only_watches_its_allys_fight_has_no_part_in_it(fight):
    armies = ("p1", "soldier", 4, 28), ("p2", "house", 1, 17), ("p3", "knight", 14, 30)
    _, told = fight((1, 1, 2), *armies)
    assert (len(told["p1"][1]), told["p2"]) == (1, ([], []))


def test_a_third_partys_kills_do_not_turn_a_rout_into_a_win(fight):
    armies = ("p1", "soldier", 3, 27), ("p2", "archer", 12, 29), ("p3", "knight", 14, 35)
    game, told = fight((1, 2, 3), *armies)
    assert not game.find("p2", "archer")
    assert told["p1"][0] == ["fights: loses 3 soldier; kills nothing"]
    assert "kills 12 archer" in told["p3"][0][0]
    assert len(told["p1"][1]) == 1
