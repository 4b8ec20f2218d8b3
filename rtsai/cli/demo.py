"""`rtsai demo`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, say
from rtsai.cli.overwriting import check_outputs
from rtsai.grid.library import files_read_for
from rtsai.lab import demos


def demo(
    brain: Annotated[demos.Name, typer.Argument(help="Which of the smaller brains.")],
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="Your document in place of the shipped one."),
    ] = None,
    seed: options.Seed = 0,
    report: options.Report = None,
    as_json: AsJson = False,
) -> None:
    """Run one of the smaller brains in a little world of its own."""
    check_outputs({"--report": report}, files_read_for(file) if file else ())
    world = demos.demo(brain)
    result = world.run(file, seed, report)
    if as_json:
        answer(result)
    else:
        say(world.account(result))
