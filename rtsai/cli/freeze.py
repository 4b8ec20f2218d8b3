"""`rtsai freeze`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, say
from rtsai.lab import freezing
from rtsai.lab.outputs import FROZEN_BRIDGE
from rtsai.lab.overwriting import Output, check_outputs


def freeze(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="It is made if need be.")
    ],
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Build the bridge as a program that needs no Python, for this operating system."""
    names = [freezing.PROGRAM, freezing.CONTENTS]
    check_outputs([Output("--output", output, FROZEN_BRIDGE, names)], (), force)
    program = freezing.freeze(output)
    if as_json:
        answer({"program": str(program)})
    else:
        say(f"wrote {program}; ship it with the folder {freezing.CONTENTS} beside it")
