"""`rtsai serve`: the bridge, on standard input and output."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import answer, note
from rtsai.core.errors import RtsaiError
from rtsai.hosts.bridge.wire import over_streams
from rtsai.lab import serving
from rtsai.lab.extras import require_extra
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
    wasm: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Run the module that `rtsai freeze --wasm` built."),
    ] = None,
    force: options.Force = False,
) -> None:
    """Play for an engine in another language, in JSON lines on standard input and output."""
    if schema:
        from rtsai.hosts.bridge.schema import protocol_schema

        answer(protocol_schema())
    elif wasm is None:
        serving.serve(conformance, report, catalogue, force, note)
    elif conformance or report or catalogue:
        raise RtsaiError("a module only plays; leave --wasm out to check an engine or write a file")
    else:
        require_extra("wasm", "wasmtime", "rtsai serve --wasm")
        from rtsai.lab.freezing.running import Module

        Module(wasm).converse(*over_streams(sys.stdin.buffer, sys.stdout.buffer))
