"""`rtsai tune`."""

from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve

from rtsai.cli import options
from rtsai.cli.games import Running
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.errors import RtsaiError
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.extras import require_extra
from rtsai.lab.match.players import Sources
from rtsai.lab.outputs import TUNED_PLAN
from rtsai.lab.overwriting import Output, check_outputs
from rtsai.lab.search.knobs import knobs_of
from rtsai.lab.search.rewrite import write_tuned
from rtsai.lab.search.tune import LEAST_PROOF_GAMES, Budget, Search
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import MAX_GAMES, Terms
from rtsai.lab.tournament.tables import in_words

_USUAL = Budget()


def tune(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help="A plan's id, or a plan file.")],
    against: Annotated[
        list[str], typer.Option(metavar="PLAYER", help="The opponent. Several take turns.")
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="The tuned plan; its name is its id."),
    ],
    target: Annotated[
        float | None,
        typer.Option(
            metavar="SCORE",
            min=0,
            max=1,
            callback=options.a_number,
            help="The score to aim at; else the highest.",
        ),
    ] = None,
    pin: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="Leave as it is: think, waves, waves.at, gather.ore..."),
    ] = None,
    bound: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=LOW..HIGH", help="Search here; else from half to double."),
    ] = None,
    trials: Annotated[int, typer.Option(metavar="N", min=1, help="Plans to try.")] = _USUAL.trials,
    games: Annotated[int, typer.Option(metavar="N", min=1, help="For each trial.")] = _USUAL.games,
    proof: Annotated[
        int,
        typer.Option(metavar="N", min=LEAST_PROOF_GAMES, help="Unseen games that give the score."),
    ] = _USUAL.proof,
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
    """Search a plan's numbers for the highest score, or for a given one."""
    require_extra("tune", "optuna", "rtsai tune")
    budget = Budget(trials=trials, games=games, proof=proof)
    if (total := budget.total()) > MAX_GAMES:
        raise RtsaiError(f"past the limit of {MAX_GAMES:,} games in one search")
    with hushed():
        sources = Sources(host, plans or (), rules, mods or (), races)
        terms = Terms.for_comparing(sources, maps, minutes, fog)
        loaded = terms.loaded
        player, *opponents = loaded.players([plan, *against])
    running = Running(jobs, scheduler, patience, results)
    plan_file = Output("--output", output, TUNED_PLAN)
    check_outputs([running.output, plan_file], loaded.inputs(*maps or ()), force)
    if not output.stem.strip():
        raise RtsaiError(f"{str(output)!r} needs a name, which becomes the tuned plan's id")
    if (original := player.plan) is None:
        raise RtsaiError(f"{plan} is the engine's own opponent, and has no numbers to tune")
    knobs = knobs_of(original, pin or (), bound or ())
    run = [host, plan, against, target, seed]
    with running.referee(terms, run, total) as referee:
        found, result = Search(
            plan=original,
            knobs=knobs,
            opponents=opponents,
            target=target,
            budget=budget,
            seed=seed,
            referee=referee,
        ).run()
        tuned = evolve(found, id=output.stem)
        verdict = (
            f"scores {in_words(result)} against {', '.join(against)},"
            f" over {result['games']} games that the search never saw"
        )
        heading = f"Tuned from {original.id}: {verdict}."
        check_outputs([plan_file], (), force)  # A search takes minutes.
        if not write_tuned(output, tuned, heading, loaded.files[plan], original.id):
            note(f"warning: {output} is written in a new layout, without the original's comments")
    if target is not None and not result["interval"][0] <= target <= result["interval"][1]:
        note(f"warning: that misses {target:g}; try more --trials or --games, or wider bounds")
    if as_json:
        answer(result | {"file": str(output), "plan": tuned.document()})
        return
    for change in result["changes"]:
        say(f"{change['field']}: {change['from']:g} -> {change['to']:g}")
    say(f"{output} {verdict}.")
