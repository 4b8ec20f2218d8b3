"""`rtsai serve`: the bridge, on standard input and output."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import answer, note
from rtsai.lab import serving
from rtsai.lab.serving import HELP


def serve(
    conformance: Annotated[bool, typer.Option("--conformance", help=HELP["conformance"])] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the protocol's JSON Schema and stop.")
    ] = False,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help=HELP["report"])] = None,
    catalogue: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help=HELP["catalogue"])
    ] = None,
    force: options.Force = False,
) -> None:
    """Play for an engine in another language, in JSON lines on standard input and output."""
    if schema:
        from rtsai.hosts.bridge.schema import protocol_schema

        answer(protocol_schema())
    else:
        serving.serve(conformance, report, catalogue, force, note)
