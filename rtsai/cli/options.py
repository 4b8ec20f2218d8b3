"""The options that several commands share."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from rtsai.lab.overwriting import FORCE_HELP
from rtsai.lab.tournament.schedule import MAX_GAMES

MAX_MINUTES = 24 * 60
MAX_SEED = 2**53
"""Any JSON reader keeps a whole number up to this one."""
MAX_JOBS = 256


def a_number(value: float | None) -> float | None:
    """`nan` passes every range."""
    if value is not None and math.isnan(value):
        raise typer.BadParameter("nan is not a number")
    return value


def _a_seed(value: int | None) -> int | None:
    if not 0 <= (value or 0) <= MAX_SEED:
        raise typer.BadParameter(f"must be from 0 to {MAX_SEED}")
    return value


def _game(*names: str, **more: Any) -> Any:
    return typer.Option(*names, rich_help_panel="The game", **more)


def _run(*names: str, **more: Any) -> Any:
    return typer.Option(*names, rich_help_panel="Running the games", **more)


PLAYER_HELP = "A plan's id, a plan file, or one of the engine's own opponents as bot:NAME."
HOST_HELP = (
    "sandbox, isles, dustbowl, frontline, microrts, 0ad, warzone, your game as"
    " package.module:factory,"
    " or its catalogue's file."
)

Host = Annotated[str, _game("--host", metavar="HOST", help=HOST_HELP)]
MaybeHost = Annotated[
    str | None, _game("--host", metavar="HOST", help=HOST_HELP, show_default="sandbox")
]
Plans = Annotated[
    list[Path] | None,
    _game(
        "--plans", metavar="PATH", help="A file or folder of plans in place of the shipped ones."
    ),
]
Rules = Annotated[
    Path | None,
    _game("--rules", metavar="FILE", help="Another game for the sandbox; table1 for microRTS."),
]
Mods = Annotated[
    list[Path] | None, _game("--mod", metavar="FILE", help="A mod. Several apply in order.")
]
Map = Annotated[
    str | None, _game("--map", metavar="MAP", help="One of the host's maps, or a map file.")
]
Maps = Annotated[
    list[str] | None,
    _game("--map", metavar="MAP", help="One of the host's maps, or a map file. May be repeated."),
]
Races = Annotated[
    str | None, _game("--races", metavar="A,B", help="Each seat's race, in order, or one for all.")
]
Fog = Annotated[
    bool | None,
    _game("--fog/--no-fog", help="Fog of war; else the game decides.", show_default=False),
]
Minutes = Annotated[
    float | None,
    _game(
        "--minutes",
        metavar="N",
        min=0,
        max=MAX_MINUTES,
        callback=a_number,
        help="The match clock at which to stop; else the host's limit.",
    ),
]
_SEED = _game("--seed", metavar="N", callback=_a_seed, help="The same seed, the same result.")
Seed = Annotated[int, _SEED]
MaybeSeed = Annotated[int | None, _SEED]
Report = Annotated[
    Path | None,
    typer.Option("--report", metavar="FILE.html", help="Write a page that works offline."),
]
Csv = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE.csv", help="Write it for a spreadsheet.")
]
Force = Annotated[bool, typer.Option("--force", help=FORCE_HELP)]

SearchGames = Annotated[
    int,
    typer.Option(
        "--games", metavar="N", min=10, max=MAX_GAMES, help="The most games to search with."
    ),
]
Jobs = Annotated[
    int | None,
    _run(
        "--jobs", "-j", metavar="N", min=1, max=MAX_JOBS, help="Processes; else one for each core."
    ),
]
Scheduler = Annotated[
    str | None,
    _run("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
]
Stored = Annotated[
    Path | None,
    _run("--results", metavar="FILE", help="Keep each game here, and play none that is here."),
]
Patience = Annotated[
    float,
    _run(
        "--patience",
        metavar="SECONDS",
        min=1,
        max=60 * MAX_MINUTES,
        callback=a_number,
        help="How long a game may go without a frame before it counts as hung.",
    ),
]
