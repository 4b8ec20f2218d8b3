"""`rtsai demo`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, say
from rtsai.grid.library import files_read_for
from rtsai.lab import demos
from rtsai.lab.outputs import DEMO_REPORT
from rtsai.lab.overwriting import Output, check_outputs


def demo(
    brain: Annotated[demos.Name, typer.Argument(help="Which of the smaller brains.")],
    file: Annotated[
        Path | None,
        typer.Option("--file", metavar="FILE", help="Your document in place of the shipped one."),
    ] = None,
    seed: options.Seed = 0,
    report: options.Report = None,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Run one of the smaller brains in a little world of its own."""
    inputs = files_read_for(file) if file else ()
    check_outputs([Output("--report", report, DEMO_REPORT)], inputs, force)
    world = demos.demo(brain)
    result = world.run(file, seed, report)
    if as_json:
        answer(result)
    else:
        say(world.account(result))
