"""`rtsai install`: fetch an engine that we may not ship."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rtsai.cli.output import say


class Installable(StrEnum):
    MICRORTS = "microrts"


def install(
    engine: Annotated[Installable, typer.Argument(help="The engine to fetch.")],
    archive: Annotated[
        Path | None, typer.Option(help="Its source archive, if you have it already.")
    ] = None,
) -> None:
    """Fetch an engine into your cache, checking its digest."""
    from rtsai.hosts.microrts.install import install as install_microrts

    say(f"{engine} is in {install_microrts(archive)}")
