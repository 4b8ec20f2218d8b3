"""What the commands that play many games share: processes, stored results, progress and tables."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import frozen
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn
from rich.table import Table as RichTable
from rich.text import Text

from rtsai.cli.output import note, printable, say
from rtsai.lab.match.account import counted
from rtsai.lab.overwriting import Output
from rtsai.lab.tournament.cluster import cluster_runner
from rtsai.lab.tournament.pool import local_runner
from rtsai.lab.tournament.results import results_for
from rtsai.lab.tournament.schedule import Referee, Terms
from rtsai.lab.tournament.tables import Table

LOGGED_STEPS = 10
"""Where there is no terminal for a bar, progress is told in this many lines."""
UNBOUNDED_COLUMNS = 10_000


@frozen
class Running:
    jobs: int | None
    scheduler: str | None
    patience: float
    results: Path | None

    @property
    def output(self) -> Output:
        return Output("--results", self.results, appends=True)

    @contextmanager
    def referee(self, terms: Terms, run: object, total: int) -> Iterator[Referee]:
        """`run` is data that tells this run from others, and `total` its count of games."""
        for warning in terms.loaded.warnings:
            note(f"warning: {warning}")
        runner = (
            cluster_runner(self.scheduler, self.patience)
            if self.scheduler
            else local_runner(self.jobs, self.patience)
        )
        with results_for(run, self.results) as results:
            if results.entries:
                note(f"{results.path} holds {counted(len(results.entries), 'game')} already")
            if results.damaged:
                lines = counted(results.damaged, "damaged line")
                note(f"warning: {results.path}: {lines} set aside")
            try:
                with runner as run_games, _progress(total) as (advance, expect):
                    yield Referee(terms, run_games, results, advance, expect)
            except BaseException as error:
                if results.path and results.entries:
                    kept = counted(len(results.entries), "finished game")
                    error.add_note(f"Kept {kept}; the same command goes on from there.")
                raise


@contextmanager
def _progress(total: int) -> Iterator[tuple[Callable[[int], None], Callable[[int], None]]]:
    """What counts the games that end, and what changes their total."""
    columns = ("Games", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    live = sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not live) as bar:
        task = bar.add_task("", total=total)

        def advance(games: int) -> None:
            before = int(bar.tasks[0].completed)
            bar.advance(task, games)
            done = before + games
            if not live and done * LOGGED_STEPS // total > before * LOGGED_STEPS // total:
                note(f"{done}/{total} games")

        def expect(games: int) -> None:
            nonlocal total
            total = games
            bar.update(task, total=games)

        yield advance, expect


def say_table(table: Table) -> None:
    def text(cell: str) -> Text:
        return Text(printable(cell, sys.stdout))

    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for heading in table.names:
        shown.add_column(text(heading))
    for heading in table.figures:
        shown.add_column(text(heading), justify="right")
    for row in table.rows:
        shown.add_row(*map(text, row))
    say(table.title)
    # A line that wraps can still be read and copied; one that Rich has cut to fit cannot.
    Console(width=UNBOUNDED_COLUMNS).print(shown)
    say()
