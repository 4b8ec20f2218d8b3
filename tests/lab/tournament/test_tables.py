import pytest
from attrs import evolve

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.tournament.schedule import Terms, schedule
from rtsai.lab.tournament.standings import standings
from rtsai.lab.tournament.tables import tables, write_html
from rtsai.lab.tournament.worker import Outcome

SCRIPT = "</script><b>x"


@pytest.fixture(scope="module")
def table():
    """Of each pair's four games, the player wins three."""
    terms = Terms(Players(Sources()))
    first, *others = terms.loaded.players(["hard", "normal", "easy"])
    games = schedule(terms, [evolve(first, label=SCRIPT), *others], [], games=4, seed=0)
    outcomes = [Outcome(game.seat if game.job.fixture.seed else 1, 60, "") for game in games]
    return standings(terms, games, outcomes)


def test_the_cross_table_shows_each_pair_from_both_sides(table):
    cross = tables(table)[0]
    assert cross.figures == [SCRIPT, "normal", "easy"]
    assert cross.rows[1] == ["normal", "0.25 (0.05-0.70)", "", "0.75 (0.30-0.95)"]


def test_the_first_seat_s_score_is_over_all_games(table):
    assert (table["firstSeat"]["wins"], table["firstSeat"]["losses"]) == (3, 9)


@pytest.mark.slow
def test_the_page_shows_every_pair_and_game_and_names_stay_text(table, tmp_path, open_page):
    write_html(tmp_path / "table.html", table)
    page = open_page(tmp_path / "table.html")
    assert page.get_by_role("cell", name=SCRIPT).first.is_visible()
    assert page.locator(".scale").count() == 3
    assert page.get_by_role("cell", name="rtsai play").count() == 12
