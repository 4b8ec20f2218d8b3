"""`rtsai stress`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from attrs import evolve

from rtsai.cli import options
from rtsai.cli.games import Running
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.scalars import clock
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.match.account import counted
from rtsai.lab.match.players import Sources
from rtsai.lab.overwriting import check_outputs
from rtsai.lab.plan_tests.fields import LONGEST_SECONDS
from rtsai.lab.stress.cases import outputs_for, write_case
from rtsai.lab.stress.hunt import MOST_MISHAPS, Catch, catches, cut_down, draw, usual_rivals
from rtsai.lab.tournament.pool import PATIENCE_SECONDS
from rtsai.lab.tournament.schedule import Terms

MOST_GAMES = 10_000


def stress(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help=options.PLAYER_HELP)],
    games: Annotated[
        int, typer.Option(metavar="N", min=1, max=MOST_GAMES, help="How many matches to play.")
    ] = 20,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="DIR", help="Where tests and reports are written."),
    ] = Path("stress"),
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PLAYER", help="A rival; else itself, the game's levels and an idle seat."
        ),
    ] = None,
    mishaps: Annotated[
        int, typer.Option(metavar="N", min=0, max=10, help="The most mishaps in one match.")
    ] = MOST_MISHAPS,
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
    """Do to a plan what players do, and write a test for each way in which it looks stupid."""
    if seed + games - 1 > options.MAX_SEED:
        raise typer.BadParameter(f"the last match's seed would be past {options.MAX_SEED}")
    if minutes is not None and not 1 <= minutes <= LONGEST_SECONDS / 60:
        raise typer.BadParameter(f"--minutes must be from 1 to {LONGEST_SECONDS // 60}")
    running = Running(jobs, scheduler, patience, results)
    with hushed():
        sources = Sources(host, plans or (), rules, mods or (), races)
        terms = Terms.for_comparing(sources, maps, minutes, fog)
        loaded = terms.loaded
        player, *rivals = loaded.players([plan, *(against or ())])
        rivals = rivals or usual_rivals(loaded, player)
        trials = [draw(terms, player, rivals, seed + number, mishaps) for number in range(games)]
        outputs = [running.output, *outputs_for(output, trials)]
        check_outputs(outputs, loaded.inputs(*maps or ()), force)
    with running.referee(terms, [host, "stress", plan, seed], games) as referee:
        if found := catches(trials, referee.play):
            note(f"Cutting down {counted(len(found), 'symptom')}")
        found = cut_down(found, evolve(referee, advance=lambda _: None).play)
    check_outputs(
        outputs_for(output, [catch.trial for catch in found]), (), force
    )  # Time has passed.
    with hushed():
        rows = [_row(catch, *write_case(output, catch, loaded)) for catch in found]
    shown = len({row["seed"] for row in rows})
    if as_json:
        answer({"matches": games, "withSymptoms": shown, "symptoms": rows})
        return
    for row in rows:
        say(f"{row['kind']} at {clock(row['at'])}: {row['title']}")
        for line in filter(None, [*row["mishaps"], row["test"], row["report"]]):
            say(f"  {line}")
    kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(row["kind"] for row in rows).items())
    say(f"{plan} showed a symptom in {shown} of {counted(games, 'match')}{kinds and ': ' + kinds}.")


def _row(catch: Catch, test: Path, report: Path | None) -> dict[str, Any]:
    if report is None:
        note(f"warning: {test} does not fail, so the game played its seed differently this time")
    return {
        "kind": catch.symptom.kind,
        "title": catch.symptom.title,
        "at": catch.symptom.since,
        "seed": catch.trial.fixture.seed,
        "mishaps": [mishap.name for mishap in catch.trial.mishaps],
        "test": str(test),
        "report": report and str(report),
    }
