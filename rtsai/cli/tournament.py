"""`rtsai tournament`."""

from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.games import Running, say_table
from rtsai.cli.output import AsJson, answer, hushed, say
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.match.players import Sources
from rtsai.lab.outputs import TOURNAMENT_REPORT, TOURNAMENT_SHEET
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import Terms, schedule
from rtsai.lab.tournament.standings import standings
from rtsai.lab.tournament.tables import (
    Standings,
    games_table,
    in_words,
    tables,
    write_csv,
    write_html,
)
from rtsai.lab.tournament.verdict import verdict


def tournament(
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help=options.PLAYER_HELP)],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="Each player meets these, not the other players."),
    ] = None,
    games: Annotated[
        int, typer.Option(metavar="N", min=1, help="For each pair and map, seats alternating.")
    ] = 20,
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
    listed: Annotated[
        bool, typer.Option("--list", help="Print each game with the command that replays it.")
    ] = False,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Play many matches, and compare the players."""
    if len(players) < 2 and not against:
        raise typer.BadParameter("give two players or more, or an opponent with --against")
    with hushed():
        sources = Sources(host, plans or (), rules, mods or (), races)
        terms = Terms.for_comparing(sources, maps, minutes, fog)
        loaded = terms.loaded
        everyone = loaded.players([*players, *(against or ())])
    running = Running(jobs, scheduler, patience, results)
    outputs = [
        running.output,
        Output("--csv", csv, TOURNAMENT_SHEET),
        Output("--report", report, TOURNAMENT_REPORT),
    ]
    check_outputs(outputs, loaded.inputs(*maps or ()), force)
    planned = schedule(terms, everyone[: len(players)], everyone[len(players) :], games, seed)
    run = [host, players, against, maps, seed]
    with running.referee(terms, run, len(planned)) as referee:
        table = standings(terms, planned, referee.outcomes(planned))
        if csv:
            write_csv(csv, table)
        if report:
            write_html(report, table)
    if as_json:
        answer(table)
    else:
        _show(table, listed)


def _show(standings: Standings, listed: bool) -> None:
    for table in tables(standings):
        say_table(table)
    say(verdict(standings))
    say(f"The first seat scores {in_words(standings['firstSeat'])}.")
    if listed:
        say()
        say_table(games_table(standings))
    else:
        say(f"To replay the first game (--list gives them all): {standings['games'][0]['replay']}")
