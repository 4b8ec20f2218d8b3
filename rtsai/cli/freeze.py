"""`rtsai freeze`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli.output import AsJson, answer, say
from rtsai.lab import freezing
from rtsai.lab.overwriting import Folder, check_outputs


def freeze(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="It is made if need be.")
    ],
    as_json: AsJson = False,
) -> None:
    """Build the bridge as a program that needs no Python, for this operating system."""
    check_outputs({"--output": Folder(output, [freezing.PROGRAM])}, ())
    program = freezing.freeze(output)
    if as_json:
        answer({"program": str(program)})
    else:
        say(f"wrote {program}; ship it with the folder {freezing.CONTENTS} beside it")
