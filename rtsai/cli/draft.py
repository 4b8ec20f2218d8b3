"""`rtsai draft`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from rtsai.cli import options
from rtsai.cli.games import Running
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.errors import RtsaiError
from rtsai.core.files import write_whole
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.extras import require_extra
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.search.contest import Contest
from rtsai.lab.search.draft import IDS, Draft, improved
from rtsai.lab.search.gaps import check_gaps
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import Terms
from rtsai.lab.tournament.tables import in_words
from rtsai.skirmish.host.rules import Rules


def draft(
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Where the four plans are written."),
    ],
    quick: Annotated[
        bool, typer.Option("--quick", help="Write the usual skills, and play no match.")
    ] = False,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="PLAYER", help="A rival to improve against, beside those it finds."),
    ] = None,
    games: options.SearchGames = 400,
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
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Write easy, normal, hard and expert plans for a game."""
    if quick and against:
        raise typer.BadParameter("--quick plays no match, so it has no use for --against")
    if not quick:
        require_extra("tune", "optuna", "rtsai draft without --quick")
    files = {id: output / f"{id}.yaml" for id in IDS}
    running = Running(jobs, scheduler, patience, results)
    # A draft is written to be edited, so not even an earlier one is replaced unasked.
    folder = Output("--output", output, names=[file.name for file in files.values()])
    with hushed():
        sources = Sources(host, plans or (), rules, mods or (), races)
        if quick:
            terms = Terms(Players(sources), maps or [None], minutes, fog)
        else:
            terms = Terms.for_comparing(sources, maps, minutes, fog)
        loaded = terms.loaded
        given = loaded.players(against or ())
        check_outputs([running.output, folder], loaded.inputs(*maps or ()), force)
        check_gaps(Rules(loaded.catalogue))
    scores: list[dict[str, Any]] = []
    if quick:
        _write(Draft(), files, scores, loaded)
    else:
        run = [host, "draft", rules and str(rules), against, seed]
        with running.referee(terms, run, games) as referee:
            found, scores = improved(Contest(referee, seed), given, games)
            check_outputs([folder], (), force)  # A search takes minutes.
            _write(found, files, scores, loaded)
    if as_json:
        answer({"written": list(map(str, files.values())), "scores": scores})
        return
    for file in files.values():
        say(f"wrote {file}")
    for score in scores:
        say(f"{score['player']} {_verdict(score)}")


def _write(
    found: Draft, files: dict[str, Path], scores: list[dict[str, Any]], loaded: Players
) -> None:
    sheets, known = found.sheets(), len(loaded.warnings)
    loaded.checked(sheet.plan for sheet in sheets)
    for warning in loaded.warnings[known:]:
        note(f"warning: {warning}")
    try:
        files["expert"].parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RtsaiError(f"{error.filename}: cannot make this folder: {error.strerror}") from error
    for sheet in sheets:
        notes = [f"It {_verdict(score)}" for score in scores if score["player"] == sheet.id]
        write_whole(files[sheet.id], sheet.text(*notes))


def _verdict(score: dict[str, Any]) -> str:
    race = f" as {score['race']}" if score["race"] else ""
    games = f"over {score['games']} new games"
    return f"scores {in_words(score)}{race} against {score['opponent']}, {games}."
