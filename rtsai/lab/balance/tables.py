"""A study of balance as tables: for people, for a spreadsheet, and as a page."""

from collections.abc import Iterator
from math import log
from pathlib import Path
from typing import Any

from rtsai.core.files import write_whole
from rtsai.core.scalars import clock
from rtsai.lab.balance.duels import MOST_WORTH
from rtsai.lab.balance.patch import shown
from rtsai.lab.balance.sides import FIRST_SEAT, leaning
from rtsai.lab.balance.study import Study
from rtsai.lab.balance.units import Row
from rtsai.lab.report.page import render_page
from rtsai.lab.tournament.tables import STYLE, Table, in_words, write_sheet

CSV_COLUMNS = (
    *("kind", "subject", "against", "map", "is", "games", "score", "low", "high"),
    *("price", "sides", "madeBy", "made", "first", "share", "destroyed", "lost", "trade"),
    *("worth", "predicted", "seed", "seconds", "from", "to", "text"),
)
MOST_DUELLISTS = 20
"""The page's table of duels has this many types at most: those that were bought most."""


def units_table(study: Study) -> Table:
    figures = ["Price", "Made by", "Each made", "First at", "Spending", "Destroys/loses", "Worth"]
    rows = [
        [
            row["id"],
            f"{row['price']:g}",
            f"{row['madeBy']} of {row['sides']}" if row["sides"] else "",
            f"{row['made'] / row['madeBy']:.1f}" if row["madeBy"] else "",
            "" if row["first"] is None else clock(row["first"]),
            "" if row["share"] is None else f"{row['share']:.0%}",
            _times(row["trade"]),
            _times(row["worth"]),
            f"{in_words(row['banned'])} in {row['banned']['games']}" if row["banned"] else "",
        ]
        for row in study["units"]
    ]
    return Table("Units and technologies", ["Type"], [*figures, "Score without it"], rows)


def sides_table(study: Study) -> Table:
    rows = [
        [_side(row), f"{row['wins']}-{row['draws']}-{row['losses']}", in_words(row)]
        for row in _sides(study)
    ]
    return Table("Races and seats", ["Side"], ["W-D-L", "Score"], rows)


def patch_tables(study: Study) -> list[Table]:
    if not (patch := study["compare"]):
        return []
    changes = [[row["field"], shown(row["from"]), shown(row["to"])] for row in patch["changes"]]
    figures = [[row["subject"], row["figure"], _change(row)] for row in patch["figures"]]
    return [
        *[Table("Changes to the rules", ["Field", "Before", "After"], [], changes)] * bool(changes),
        Table("Results on the same seeds", ["Of", "Figure", "Before and after"], [], figures),
    ]


def write_csv(path: Path, study: Study) -> None:
    write_sheet(path, CSV_COLUMNS, _records(study))


def write_html(path: Path, study: Study) -> None:
    units = study["units"]
    armed = sorted((row for row in units if row["worth"]), key=lambda row: -(row["share"] or 0))
    armed = sorted(armed[:MOST_DUELLISTS], key=lambda row: -row["worth"])
    duels = {(duel["unit"], duel["against"]): duel for duel in study["duels"]}
    duels |= {(b, a): duel | {"worth": 1 / duel["worth"]} for (a, b), duel in duels.items()}
    maps = [
        [row["map"] or "The usual one", str(row["games"]), str(row["draws"]), clock(row["seconds"])]
        for row in study["maps"]
    ]
    page = render_page(
        Path(__file__).with_name("balance.html.jinja"),
        {},
        [STYLE],
        study=study,
        sides=[(_side(row), row) for row in _sides(study)],
        bans=[(row["id"], row["banned"]) for row in units if row["banned"]],
        armed=armed,
        duels=duels,
        accused={row["id"]: _accusation(row, study) for row in armed},
        leaning=leaning,
        place=lambda worth: round(0.5 + log(worth) / log(MOST_WORTH) / 2, 3),
        units=units_table(study),
        maps=Table("Maps", ["Map"], ["Open matches", "Draws", "Decided at"], maps),
        patch=patch_tables(study),
    )
    write_whole(path, page)


def _change(figure: Row) -> str:
    doubt = ", which may be chance" * (not figure["sure"] and figure["from"] != figure["to"])
    return f"{figure['from']:.2f} to {figure['to']:.2f}{doubt}"


def _accusation(row: Row, study: Study) -> str:
    """What stands beside a unit's worth, which may not be the reason for its verdict."""
    if row["obstacle"]:
        return "cannot be made"
    for verdict in study["verdicts"]:
        if (verdict["kind"], verdict["subject"]) == ("unit", row["id"]):
            by_ban = row["banned"] and leaning(row["banned"])
            return f"too {verdict['is']}{' in the matches' if by_ban else ''}"
    return ""


def _times(factor: float | None) -> str:
    return "" if factor is None else f"x{factor:.2f}"


def _sides(study: Study) -> list[Row]:
    return [*study["races"], *(row for row in study["seats"] if row["subject"] == FIRST_SEAT)]


def _side(row: Row) -> str:
    return str(row["subject"]) + (f" on {row['map']}" if row["map"] else "")


def _records(study: Study) -> Iterator[dict[str, Any]]:
    yield from (row | {"kind": "verdict", "interval": ()} for row in study["verdicts"])
    for kind in ("race", "seat", "map"):
        yield from (row | {"kind": kind} for row in study[f"{kind}s"])
    for row in study["units"]:
        yield row | {"kind": "unit", "subject": row["id"], "text": row["obstacle"]}
    for row in study["units"]:
        if row["banned"]:
            yield row["banned"] | {"kind": "ban", "subject": row["id"]}
    yield from (row | {"kind": "duel", "subject": row["unit"]} for row in study["duels"])
    for row in study["games"]:
        text = f"without {row['banned']}" if row["banned"] else row["replay"]
        yield row | {"kind": "game", "subject": row["seat"], "text": text}
    if patch := study["compare"]:
        for row in patch["changes"]:
            values = {key: shown(row[key]) for key in ("from", "to")}
            yield values | {"kind": "change", "subject": row["field"]}
        yield from (row | {"kind": "figure", "text": row["figure"]} for row in patch["figures"])
        yield from (row | {"kind": "worse", "interval": ()} for row in patch["worse"])
