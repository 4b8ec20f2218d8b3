"""`rtsai init`, `check` and `render`."""

from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli import options
from rtsai.cli.output import AsJson, answer, hushed, note, say
from rtsai.core.drawing import text_tree
from rtsai.grid.library import files_read_for
from rtsai.hosts.engines import DEFAULT_HOST
from rtsai.lab.documents import checking
from rtsai.lab.documents.pictures import write_picture
from rtsai.lab.documents.sources import annotated, sources_of
from rtsai.lab.documents.starter import write_starter
from rtsai.lab.match.account import counted
from rtsai.lab.match.players import Players, Sources
from rtsai.lab.outputs import TREE_PICTURE
from rtsai.lab.overwriting import Output, check_outputs


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="It is made if need be.")],
    host: options.Host = DEFAULT_HOST,
    force: Annotated[bool, typer.Option("--force", help="Replace the files that exist.")] = False,
    as_json: AsJson = False,
) -> None:
    """Copy the shipped plans, the rules and the JSON Schema. A file that exists is kept."""
    with hushed():
        written, kept = write_starter(folder, host, force)
    if as_json:
        answer({"written": list(map(str, written)), "kept": list(map(str, kept))})
        return
    for path in written:
        say(f"wrote {path}")
    for path in kept:
        say(f"kept {path}, which exists already")


def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...",
            help="Files or folders of any documents, or plans such as hard+hasty.",
        ),
    ],
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    map: options.Map = None,
    show: Annotated[
        bool, typer.Option("--show", help="Print each plan whole, and which file gave each field.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Report all that is wrong with some documents, and warn of plans that cannot work."""
    with hushed():
        loaded = Players(Sources(host, plans or (), rules, mods or ()))
        checked = checking.check(paths, loaded, map)
    warnings = [str(warning) for warning in checked.warnings]
    for warning in warnings:
        note(f"warning: {warning}")
    if as_json:
        answer(
            {
                "plans": [plan.document() for plan in checked.plans],
                "layers": [layer.id for layer in checked.layers],
                "sources": {plan.id: sources_of(plan) for plan in checked.plans},
                "documents": checked.documents,
                "warnings": warnings,
            }
        )
        return
    for plan in checked.plans:
        say(annotated(plan) if show else f"{plan.origin.place.file}: plan {plan.id} is valid")
    for layer in checked.layers:
        say(f"{'# ' * show}{layer.origin.place.file}: layer {layer.id} is valid")
    for document in checked.documents:
        say(f"{document['file']}: {document['kind']} document is valid")
    if warnings:
        say(counted(len(warnings), "warning"))


def render(
    plan: Annotated[
        str, typer.Argument(metavar="PLAN", help="A plan's id, a file, or grid, roles or hex.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .svg, .png or .dot file; else text."
        ),
    ] = None,
    host: options.Host = DEFAULT_HOST,
    plans: options.Plans = None,
    rules: options.Rules = None,
    mods: options.Mods = None,
    variant: Annotated[
        str, typer.Option(metavar="NAME", help="Draw the plan as this stance or opening plays it.")
    ] = "",
    force: options.Force = False,
    as_json: AsJson = False,
) -> None:
    """Draw the tree that a plan compiles into."""
    with hushed():
        loaded = Players(Sources(host, plans or (), rules, mods or ()))
        root = checking.tree_of(plan, loaded, variant)
    if output:
        inputs = [*loaded.inputs(), *files_read_for(Path(plan))]
        check_outputs([Output("--output", output, TREE_PICTURE)], inputs, force)
        write_picture(root, output)
    if as_json:
        answer({"tree": text_tree(root), "file": output and str(output)})
    else:
        say(f"wrote {output}" if output else text_tree(root))
