"""`rtsai probe`."""

from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rtsai.cli import options
from rtsai.cli.games import Running
from rtsai.cli.output import AsJson, answer, hushed, say
from rtsai.core.errors import RtsaiError
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.extras import require_extra
from rtsai.lab.match.players import Sources
from rtsai.lab.outputs import PROBED_PLAN, write_plan
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.search.contest import Contest
from rtsai.lab.search.gaps import check_gaps
from rtsai.lab.search.ploys import Arsenal
from rtsai.lab.search.probe import Ploys, how_it_wins, typical_win
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import MAX_GAMES, Terms, tally_of
from rtsai.lab.tournament.tables import in_words
from rtsai.skirmish.host.rules import Rules


def probe(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help=options.PLAYER_HELP)],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="The plan found; its name is its id."),
    ],
    games: options.SearchGames = 200,
    proof: Annotated[
        int,
        typer.Option(metavar="N", min=2, max=MAX_GAMES, help="Unseen games that give the score."),
    ] = 40,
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
    """Find the simple plan that best beats a given one: a rush, a massing, a turtle or a raid."""
    require_extra("tune", "optuna", "rtsai probe")
    running = Running(jobs, scheduler, patience, results)
    plan_file = Output("--output", output, PROBED_PLAN)
    with hushed():
        sources = Sources(host, plans or (), rules, mods or (), races)
        terms = Terms.for_comparing(sources, maps, minutes, fog)
        loaded = terms.loaded
        [target] = loaded.players([plan])
        check_outputs([running.output, plan_file], loaded.inputs(*maps or ()), force)
        if not (id := output.stem.strip()):
            raise RtsaiError(f"{str(output)!r} needs a name, which becomes the plan's id")
        check_gaps(game := Rules(loaded.catalogue))
    run = [host, "probe", plan, seed]
    with running.referee(terms, run, games + proof) as referee:
        contest = Contest(referee, seed)
        contest.races = contest.pairings[0][::-1]
        best = Ploys(Arsenal.of(game, contest.races[0]), id).best(contest, target, games)
        numbers = contest.fresh(proof)
        found = contest.measured(evolve(best, source=str(output)), [target], numbers)
        result, win = tally_of(found.played), typical_win(found)
        verdict = (
            f"scores {in_words(result)} against {plan},"
            f" over {proof} games that the search never saw"
        )
        sheet = found.design.sheet(id)
        check_outputs([plan_file], (), force)  # A search takes minutes.
        write_plan(output, sheet.plan, sheet.text(f"It {verdict}."))
    how = how_it_wins(found.design, win)
    report = win and terms.replay(win[0], "--report", "match.html")
    if as_json:
        seeds = {
            "searchSeeds": [seed, seed + numbers[0] - 1],
            "scoreSeeds": [seed + numbers[0], seed + numbers[-1]],
        }
        answer(result | seeds | {"file": str(output), "how": how, "report": report})
        return
    say(f"{output} {verdict}.")
    say(how)
    if report:
        say(f"To see a typical win: {report}")
