"""`rtsai serve`: the bridge, on standard input and output."""

import sys
from typing import Annotated

import typer

from rtsai.cli.output import answer, note
from rtsai.core.errors import HostError


def serve(
    conformance: Annotated[
        bool,
        typer.Option(
            "--conformance", help="Try the engine on the promises of the services, not the plans."
        ),
    ] = False,
    schema: Annotated[
        bool, typer.Option("--schema", help="Print the protocol's JSON Schema and stop.")
    ] = False,
) -> None:
    """Play for an engine in another language, in JSON lines on standard input and output."""
    from rtsai.hosts.bridge.schema import protocol_schema
    from rtsai.hosts.bridge.session import converse
    from rtsai.hosts.bridge.wire import over_streams
    from rtsai.testing.bridged import examine_engine

    if schema:
        return answer(protocol_schema())
    first, exchange = over_streams(sys.stdin.buffer, sys.stdout.buffer)
    if not conformance:
        return converse(first, exchange)
    verdicts = examine_engine(first, exchange).values()
    note("\n".join(map(str, verdicts)))
    if broken := [verdict.promise for verdict in verdicts if verdict.outcome == "broken"]:
        raise HostError(f"the engine breaks these promises: {', '.join(broken)}")
    return None
