import pytest
from attrs import evolve

from rtsai.lab.match.players import Players, Sources
from rtsai.lab.tournament.schedule import Terms, schedule
from rtsai.lab.tournament.standings import standings
from rtsai.lab.tournament.tables import tables, write_html
from rtsai.lab.tournament.verdict import verdict
from rtsai.lab.tournament.worker import Outcome

SCRIPT = "</script><b>x"


@pytest.fixture(scope="module")
def table():
    """Of each pair's four games, the player wins three."""
    terms = Terms(Players(Sources()))
    first, *others = terms.loaded.players(["hard", "normal", "easy"])
    games = schedule(terms, [evolve(first, label=SCRIPT), *others], [], games=4, seed=0)
    outcomes = [Outcome(g.seat if g.job.fixture.seed else 1, n, "") for n, g in enumerate(games)]
    return standings(terms, games, outcomes)


def test_the_cross_table_shows_each_pair_from_both_sides(table):
    cross = tables(table)[0]
    assert cross.figures == [SCRIPT, "normal", "easy"]
    assert cross.rows[1] == ["normal", "0.25 (0.01-0.81)", "", "0.75 (0.19-0.99)"]


def test_the_first_seat_s_score_is_over_all_games(table):
    assert (table["firstSeat"]["wins"], table["firstSeat"]["losses"]) == (3, 9)


@pytest.mark.slow
def test_the_page_shows_every_pair_and_game_and_names_stay_text(table, tmp_path, open_page):
    write_html(tmp_path / "table.html", table)
    page = open_page(tmp_path / "table.html")
    assert page.get_by_role("cell", name=SCRIPT).first.is_visible()
    assert page.locator(".scale").count() == 3
    assert page.get_by_role("cell", name="rtsai play").count() == 12


@pytest.mark.slow
def test_the_keyboard_alone_copies_a_games_command(table, tmp_path, open_page):
    write_html(tmp_path / "table.html", table)
    page = open_page(tmp_path / "table.html")
    for key in ("Tab", "Tab", "Tab", "Enter"):  # The theme's button comes first.
        page.keyboard.press(key)
    page.get_by_role("button", name="Copied").wait_for()
    page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    page.keyboard.press("ControlOrMeta+v")
    assert page.input_value("textarea") == table["games"][1]["replay"]


def played(names, winner_of, games=20, against=(), maps=(None,), varied=True):
    """`winner_of(game)` gives the label of its winner, or None for a draw."""
    terms = Terms(Players(Sources()), maps)
    [plan] = terms.loaded.players(["hard"])
    players, opponents = ([evolve(plan, label=n, source=n) for n in s] for s in (names, against))
    listed = schedule(terms, players, opponents, games=games, seed=0)

    def outcome(game):
        seats = {game.player.label: game.seat, game.opponent.label: 1 - game.seat}
        return Outcome(seats.get(winner_of(game)), 60 + varied * game.job.fixture.seed, "")

    return standings(terms, listed, list(map(outcome, listed)))


def first_by_name(game):
    return min(game.player.label, game.opponent.label)


@pytest.mark.parametrize(
    ("table", "sentence"),
    [
        (
            (["c", "a", "b"], first_by_name),
            "a leads, and the 60 games prove it: it beats b and c with 95% confidence.",
        ),
        (
            (["a", "b"], first_by_name, 2),
            "a leads, but that is not proved by 2 games: it may be no better than b.",
        ),
        (
            (["a", "c"], first_by_name, 20, ["b"]),
            "a leads, but that is not proved by 40 games: it has not played c.",
        ),
        (
            (["a", "b"], first_by_name, 4),
            "a leads, but that is not proved by 4 games: it may be no better than b.",
        ),
        (
            (["a", "b"], first_by_name, 20, (), (None,), False),
            "a leads, but that is not proved by 2 distinct games of 20:"
            " it may be no better than b.",
        ),
        ((["a", "b"], lambda game: None), "Nobody leads after 20 games: a and b are level."),
        (
            (["a", "b"], first_by_name, 20, ["c"]),
            "Nobody leads after 40 games: a and b have the same rating, but they never met.",
        ),
        (
            (["a", "b"], lambda game: None, 20, ["c"]),
            "Nobody leads after 40 games: a, c and b have the same rating, but a and b never met.",
        ),
    ],
)
def test_the_verdict_says_who_leads_and_whether_that_is_proved(table, sentence):
    assert verdict(played(*table)) == sentence


@pytest.mark.slow
def test_a_page_with_maps_draws_and_long_names_fits_and_marks_the_losses(tmp_path, open_page):
    names = [f"{letter}_plan_with_a_name_of_just_forty_letters" for letter in "cab"]
    table = played(
        names, lambda g: g.job.fixture.seed and first_by_name(g), 8, maps=("plains", "arena")
    )
    write_html(tmp_path / "table.html", table)
    page = open_page(tmp_path / "table.html")
    assert page.inner_text("#verdict").startswith(f"{names[1]} leads, and the 48 games prove it")
    losses = sum(game["score"] == 0 for game in table["games"])
    assert 0 < losses == page.locator(".games .loss").count()
    assert page.locator(".scale.behind").count() == 2
    assert page.get_by_role("cell", name="draw").count() > 0
    assert page.get_by_role("heading", name="By map").is_visible()
    too_wide = "cards => cards.filter((card) => card.scrollWidth > card.clientWidth).length"
    assert page.locator(".card, body").evaluate_all(too_wide) == 0
