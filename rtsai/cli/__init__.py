"""The `rtsai` command. Each subcommand parses, calls the lab and prints."""

from importlib.metadata import version
from typing import Annotated

import typer

from rtsai.cli import (
    balance,
    demo,
    documents,
    draft,
    freeze,
    install,
    odds,
    play,
    probe,
    serve,
    stress,
    test,
    tournament,
    trees,
    tune,
)
from rtsai.cli.output import guarded, say
from rtsai.cli.repeats import NoRepeats

__all__ = ["main"]

app = typer.Typer(
    help="Behaviour-tree AI for games. Try: rtsai play hard normal",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    play.play,
    documents.init,
    documents.check,
    documents.render,
    trees.nodes,
    trees.eject,
    test.test,
    stress.stress,
    tournament.tournament,
    balance.balance,
    tune.tune,
    draft.draft,
    probe.probe,
    odds.odds,
    demo.demo,
    serve.serve,
    freeze.freeze,
    install.install,
):
    app.command(cls=NoRepeats)(guarded(_command))


def _show_version(asked: bool) -> None:
    if asked:
        say(f"rtsai {version('rtsai')}")
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    app(prog_name="rtsai")
