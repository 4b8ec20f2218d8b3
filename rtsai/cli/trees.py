"""`rtsai nodes` and `eject`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.errors import RtsaiError
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.documents.ejecting import ejected, read_back
from rtsai.lab.documents.nodes import as_data, description, listing, node_named, nodes_of
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.outputs import EJECTED_PLAN, is_json, write_plan
from rtsai.lab.overwriting import Output, check_outputs


def nodes(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="One node, to see its settings.")
    ] = None,
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    as_json: AsJson = False,
) -> None:
    """List the nodes that a tree can use, with those of the host's game."""
    with hushed():
        Players(Sources(host, plans or (), rules, mods or ()))  # They must load, as ever.
        kinds = nodes_of(host)
    if as_json:
        answer({"nodes": list(map(as_data, [node_named(name, kinds)] if name else kinds.values()))})
    else:
        say("\n".join(description(node_named(name, kinds)) if name else listing(kinds)))


def eject(
    plan: Annotated[str, typer.Argument(metavar="PLAN", help="A plan's id, or a plan file.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Else it is printed.")
    ] = None,
    copy: Annotated[
        list[str] | None,
        typer.Option(metavar="SUBTREE", help="Copy a stock subtree into `trees`, or `all` in use."),
    ] = None,
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    races: Annotated[
        str | None, typer.Option(metavar="A,B", help="Write it for these races; else for all.")
    ] = None,
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Write a plan's shorthand out as a tree that you can edit. It plays the same match."""
    with hushed():
        loaded = Players(Sources(host, plans or (), rules, mods or (), races))
        [player] = loaded.players([plan])
        text = ejected(player, nodes_of(host), copy or ())
    for warning in loaded.warnings:
        note(f"warning: {warning}")
    written = read_back(text, output or Path(plan))
    if output:
        check_outputs([Output("--output", output, EJECTED_PLAN)], loaded.inputs(), force)
        if is_json(output) and written[1:]:
            raise RtsaiError(f"{output}: each race needs a plan of its own; write a .yaml file")
        write_plan(output, written[0], text)
    if as_json:
        answer({"plans": [each.document() for each in written], "file": output and str(output)})
    else:
        say(f"wrote {output}" if output else text.rstrip("\n"))
