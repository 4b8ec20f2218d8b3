"""`rtsai odds`: each enemy's exact chances in a given situation."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from attrs import evolve
from rich.cells import cell_len, set_cell_size

from rtsai.cli.output import AsJson, answer, note, say
from rtsai.core import scalars
from rtsai.grid import Bestiary, load_bestiary
from rtsai.grid.odds import Chance, odds_of, supposing
from rtsai.grid.review import review
from rtsai.grid.rpgmaker import is_database


class Weighting(StrEnum):
    RATING = "rating"
    RPGMAKER = "rpgmaker"


def _share(text: str) -> float:
    try:
        share = scalars.share(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    if not 0 <= share <= 1:
        raise typer.BadParameter(f"must be a share of the full amount, such as 0.4 or 40%: {text}")
    return share


def _pool(name: str) -> typer.models.OptionInfo:
    wording = f"The share of its {name} that each enemy has, such as 0.4 or 40%."
    option: typer.models.OptionInfo = typer.Option(parser=_share, metavar="SHARE", help=wording)
    return option


def odds(
    file: Annotated[Path, typer.Argument(help="A bestiary, or RPG Maker's data/Enemies.json.")],
    weights: Annotated[
        Weighting | None, typer.Option(help="A weighting other than the file's.")
    ] = None,
    hp: Annotated[float, _pool("HP")] = 1,
    mp: Annotated[float, _pool("MP")] = 1,
    tp: Annotated[float, _pool("TP")] = 1,
    turn: Annotated[
        int,
        typer.Option(min=0, max=10**9, help="The turn's number. RPG Maker MV's first is 0."),
    ] = 1,
    level: Annotated[int, typer.Option(min=0, max=10**9, help="The party's highest level.")] = 1,
    state: Annotated[list[str] | None, typer.Option(help="A state that each enemy has.")] = None,
    switch: Annotated[list[str] | None, typer.Option(help="A switch that is on.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show each grid enemy's exact chances, with a target in reach of every skill."""
    bestiary = load_bestiary(file)
    if weights:
        bestiary = evolve(bestiary, weights=weights.value)
    game = {"partyLevel": level, **{f"switch.{name}": True for name in switch or ()}}
    table = []
    for enemy in bestiary.enemies:
        now = supposing(enemy, hp=hp, mp=mp, tp=tp, turn=turn, states=state or (), game=game.get)
        table.append((enemy, odds_of(bestiary, enemy, now)))
    warnings = [str(warning) for warning in review(bestiary)]
    if as_json:
        as_in_file = int if is_database(file) else str
        enemies = [
            {
                "id": as_in_file(enemy.id),
                "name": enemy.title,
                "actions": [{"skill": as_in_file(each.skill), **each.facts()} for each in chances],
            }
            for enemy, chances in table
        ]
        answer({"weights": bestiary.weights, "enemies": enemies, "warnings": warnings})
    else:
        pools = f"HP {hp * 100:g}%, MP {mp * 100:g}%, TP {tp * 100:g}%"
        say(f"Weighting: {bestiary.weights}. {pools}, turn {turn}.")
        for enemy, chances in table:
            say(f"\n{enemy.id} {enemy.name}".rstrip())
            say("\n".join(_rows(bestiary, chances)) or "  no actions")
    for warning in warnings:
        note(f"warning: {warning}")


def _rows(bestiary: Bestiary, chances: list[Chance]) -> list[str]:
    names = [bestiary.skill_name(each.skill) for each in chances]
    width = max(map(cell_len, names), default=0)
    return [
        f"  {set_cell_size(name, width)}  rated {each.rating}  {float(each.chance):6.1%}  "
        f"{each.reason or each.chance}"
        for name, each in zip(names, chances, strict=True)
    ]
