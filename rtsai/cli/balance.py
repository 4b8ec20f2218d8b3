"""`rtsai balance`."""

from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rtsai.cli import options
from rtsai.cli.games import Running, say_table
from rtsai.cli.output import AsJson, answer, hushed, say
from rtsai.core.errors import RtsaiError
from rtsai.hosts.engines import DEFAULT_HOST, find_engine
from rtsai.lab.balance.matches import FEWEST_GAMES, SEEDS, Series, play
from rtsai.lab.balance.study import Study, study
from rtsai.lab.balance.tables import patch_tables, sides_table, units_table, write_csv, write_html
from rtsai.lab.match.players import Sources
from rtsai.lab.outputs import BALANCE_REPORT, BALANCE_SHEET
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import MAX_GAMES, Terms


def balance(
    plan: Annotated[str, typer.Argument(metavar="[PLAN]", help=options.PLAYER_HELP)] = "auto",
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=2,
            max=MAX_GAMES,
            help="The most matches; else as many as make about four hours of play.",
        ),
    ] = None,
    compare: Annotated[
        Path | None,
        typer.Option(metavar="RULES", help="The rules before a patch, to play on the same seeds."),
    ] = None,
    fail_if_worse: Annotated[
        bool,
        typer.Option("--fail-if-worse", help="Exit with 1 if a verdict is worse than --compare's."),
    ] = False,
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    maps: options.Maps = None,
    races: options.Races = None,
    seed: options.Seed = 0,
    fog: options.Fog = None,
    minutes: options.Minutes = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    results: options.Stored = None,
    patience: options.Patience = PATIENCE_SECONDS,
    report: options.Report = None,
    csv: options.Csv = None,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Find the units, races and seats that are too strong or too weak, and what a patch did."""
    if fail_if_worse and not compare:
        raise typer.BadParameter("--fail-if-worse needs the earlier rules, as --compare")
    if seed + SEEDS > options.MAX_SEED:
        raise typer.BadParameter(f"the last match's seed would be past {options.MAX_SEED}")
    with hushed():
        if compare and not find_engine(host).read_rules:
            raise RtsaiError(f"--compare: {host} has its own rules, and reads no others")
        sources, every = Sources(host, plans or (), rules, mods or (), races), []
        for each in [sources, *([evolve(sources, rules=compare)] if compare else [])]:
            terms = Terms.for_comparing(each, maps, minutes, fog)
            [player] = terms.loaded.players([plan])
            every.append(Series(terms, player, seed))
    running = Running(jobs, scheduler, patience, results)
    outputs = [
        running.output,
        Output("--csv", csv, BALANCE_SHEET),
        Output("--report", report, BALANCE_REPORT),
    ]
    inputs = [file for series in every for file in series.terms.loaded.inputs(*maps or ())]
    check_outputs(outputs, inputs, force)
    run, total = [host, "balance", plan, maps, seed], (games or FEWEST_GAMES) * len(every)
    with running.referee(every[0].terms, run, total) as referee:
        play(every, referee, games)
        found = study(every)
        if csv:
            write_csv(csv, found)
        if report:
            write_html(report, found)
    if as_json:
        answer(found)
    else:
        _show(found)
    if fail_if_worse and found["compare"]["worse"]:
        raise typer.Exit(1)


def _show(found: Study) -> None:
    for part in filter(None, [found, found["compare"]]):
        say("\n".join([*part["summary"], ""]))
    for table in (*patch_tables(found), sides_table(found), units_table(found)):
        say_table(table)
    say("--report, --csv and --json have each duel too.")
