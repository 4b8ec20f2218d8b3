"""A tournament's standings as tables: for people, for a spreadsheet, and as a page."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from attrs import frozen

from rtsai.core.files import write_whole
from rtsai.core.scalars import clock
from rtsai.lab.report.page import write_page
from rtsai.lab.tournament.scores import Tally
from rtsai.lab.tournament.verdict import verdict

Standings = dict[str, Any]

CSV_COLUMNS = (
    *("kind", "player", "opponent", "map", "seat", "seed"),
    *("games", "wins", "draws", "losses", "score", "low", "high", "rating", "seconds", "replay"),
    *("distinct", "race", "opponentRace"),
)
STYLE = Path(__file__).with_name("tournament.css")
FORMULA_MARKS = ("=", "+", "-", "@")
RESULTS = {1: "win", 0.5: "draw", 0: "loss"}


@frozen
class Table:
    title: str
    names: list[str]
    """The headings of the columns that say what a row is about."""
    figures: list[str]
    """The headings of the columns after those."""
    rows: list[list[str]]

    def is_loss(self, column: int, cell: str) -> bool:
        """Whether a cell tells of a lost game, or of a score under one half."""
        if column < len(self.names):
            return self.names[column] == "Result" and cell == RESULTS[0]
        return bool(re.match(r"0\.[0-4]\d( |$)", cell))


def tables(standings: Standings) -> list[Table]:
    """Those worth showing: one pair needs no cross-table, and one map no breakdown."""
    pairs = standings["pairs"]
    repeats = any(pair["distinct"] < pair["games"] for pair in pairs)
    heads = ["W-D-L", *["Distinct"] * repeats, "Score", f"{standings['confidence']:.0%} interval"]

    def figures(tally: Tally) -> list[str]:
        record = f"{tally['wins']}-{tally['draws']}-{tally['losses']}"
        return [record, *[str(tally["distinct"])] * repeats, *_score_and_interval(tally)]

    def breakdown(key: str) -> Table:
        rows = [
            [pair["player"], pair["opponent"], part[key] or "", *figures(part)]
            for pair in pairs
            for part in pair[f"{key}s"]
        ]
        return Table(f"By {key}", ["Player", "Opponent", key.title()], heads, rows)

    rated = [[r["player"], str(r["rating"]), *figures(r)] for r in standings["ratings"]]
    paired = [[pair["player"], pair["opponent"], *figures(pair)] for pair in pairs]
    races = [[row["race"], row["opponentRace"], *figures(row)] for row in standings["races"]]
    return [
        *([_cross_table(standings)] if pairs[1:] else []),
        Table("Pairs", ["Player", "Opponent"], heads, paired),
        *([Table("Ratings", ["Player"], ["Rating", *heads], rated)] if rated[1:] else []),
        *([Table("Races", ["Race", "Against"], heads, races), breakdown("race")] if races else []),
        *([breakdown("map")] if pairs[0]["maps"][1:] else []),
        breakdown("seat"),
    ]


def games_table(standings: Standings) -> Table:
    rows = [
        [g["player"], g["opponent"], RESULTS[g["score"]], clock(g["seconds"]), g["replay"]]
        for g in standings["games"]
    ]
    return Table("Games", ["Player", "Opponent", "Result", "Length", "Replay with"], [], rows)


def in_words(tally: Tally) -> str:
    """`0.62 (0.52-0.71)`, with the number of distinct games if some were repeats."""
    score, interval = _score_and_interval(tally)
    repeats = f", {tally['distinct']} distinct" * (tally["distinct"] < tally["games"])
    return f"{score} ({interval}{repeats})"


def write_csv(path: Path, standings: Standings) -> None:
    write_sheet(path, CSV_COLUMNS, _records(standings))


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> None:
    """One sheet, in which the column `kind` says what a row is."""
    text = io.StringIO()
    sheet = csv.DictWriter(text, columns, extrasaction="ignore")
    sheet.writeheader()
    for row in rows:
        cells = row | dict(zip(("low", "high"), row.get("interval", ()), strict=False))
        sheet.writerow({column: _as_text(value) for column, value in cells.items()})
    # Excel reads a CSV file as UTF-8 only if it has the mark.
    write_whole(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def write_html(path: Path, standings: Standings) -> None:
    write_page(
        path,
        Path(__file__).with_name("tournament.html.jinja"),
        {},
        standings=standings,
        verdict=verdict(standings),
        first_seat=in_words(standings["firstSeat"]),
        tables=tables(standings),
        games=games_table(standings),
    )


def _cross_table(standings: Standings) -> Table:
    cells: dict[tuple[str, str], str] = {}
    for pair in standings["pairs"]:
        low, high = pair["interval"]
        mirrored = pair | {"score": 1 - pair["score"], "interval": [1 - high, 1 - low]}
        cells.setdefault((pair["opponent"], pair["player"]), in_words(mirrored))
        cells[pair["player"], pair["opponent"]] = in_words(pair)
    order = [row["player"] for row in standings["ratings"]]
    players, opponents = ({p[side] for p in standings["pairs"]} for side in ("player", "opponent"))
    if players & opponents:
        players = opponents = set(order)
    columns = [name for name in order if name in opponents]
    rows = [
        [name, *(cells.get((name, other), "") for other in columns)]
        for name in order
        if name in players
    ]
    return Table("Each row's score against each column", ["Player"], columns, rows)


def _score_and_interval(tally: Tally) -> tuple[str, str]:
    low, high = tally["interval"]
    return f"{tally['score']:.2f}", f"{low:.2f}-{high:.2f}"


def _records(standings: Standings) -> Iterator[dict[str, Any]]:
    for pair in standings["pairs"]:
        yield pair | {"kind": "pair"}
    for key in ("map", "seat", *["race"] * bool(standings["races"])):
        for pair in standings["pairs"]:
            yield from (pair | part | {"kind": key} for part in pair[f"{key}s"])
    yield from (row | {"kind": "races"} for row in standings["races"])
    yield from (row | {"kind": "rating"} for row in standings["ratings"])
    yield from (game | {"kind": "game"} for game in standings["games"])


def _as_text(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe leads it."""
    formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_MARKS)
    return f"'{value}" if formula else value
