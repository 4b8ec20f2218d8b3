"""The engine's unit tables: choosing one, and the catalogue that follows from its figures."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rtsai.core.errors import RtsaiError
from rtsai.skirmish.host.catalogue import Catalogue, EntityType, Role

CYCLES_A_SECOND = 10
ITEM = "minerals"

BLOW_CYCLES = 5
"""An attack lands this long after it starts, on whatever then stands on the cell."""
HARVEST_CYCLES = 20
RETURN_CYCLES = 10

DEFAULT_TABLE = 2
"""The one that the competition uses."""


@frozen(cache_hash=True)
class Kind:
    """A type of unit. Times are in cycles and lengths in cells."""

    name: str
    role: Role
    cost: int
    hp: int
    making: int
    makes: tuple[str, ...] = ()
    damage: int = 0
    range: int = 0
    step: int = 0
    """The time of one move. The unit stays on its old cell until that has passed."""
    stockpile: bool = False
    """Whether workers bring their loads here."""


Table = Mapping[str, Kind]
"""The kinds, by name."""

_FIRST = {
    kind.name: kind
    for kind in (
        Kind("Base", "building", cost=10, hp=10, making=250, makes=("Worker",), stockpile=True),
        Kind("Barracks", "building", cost=5, hp=4, making=200, makes=("Light", "Heavy", "Ranged")),
        Kind("Worker", "worker", 1, 1, 50, ("Base", "Barracks"), damage=1, range=1, step=10),
        Kind("Light", "soldier", cost=2, hp=4, making=80, damage=2, range=1, step=8),
        Kind("Heavy", "soldier", cost=2, hp=4, making=120, damage=4, range=1, step=12),
        Kind("Ranged", "soldier", cost=2, hp=1, making=100, damage=1, range=3, step=10),
    )
}
_SECOND = _FIRST | {
    "Base": evolve(_FIRST["Base"], making=200),
    "Barracks": evolve(_FIRST["Barracks"], making=100),
    "Heavy": evolve(_FIRST["Heavy"], cost=3, hp=8, step=10),
}
RECORDED_TABLES: Mapping[int, Table] = {1: _FIRST, 2: _SECOND}
"""For checking plans without Java. A match reads its table from the engine."""


def read_rules(typed: Path) -> dict[str, Any]:
    """`--rules` names a unit table, and no file."""
    names = {f"table{number}": number for number in RECORDED_TABLES}
    if (name := str(typed).casefold()) not in names:
        raise RtsaiError(f"--rules: microRTS takes {' or '.join(names)}, not {str(typed)!r}")
    return {"unitTable": names[name]}


def table_number(rules: Mapping[str, Any] | None) -> int:
    for number in RECORDED_TABLES:
        if (rules or {"unitTable": DEFAULT_TABLE}) == {"unitTable": number}:
            return number
    raise RtsaiError(f"microRTS's rules are {{'unitTable': 1}} or {{'unitTable': 2}}, not {rules}")


def catalogue_of(table: Table) -> Catalogue:
    # Units walk around a corner, so buildings may touch there. `first_site` keeps their sides open.
    return Catalogue((ITEM,), tuple(map(_entity_type, table.values())), near=5.0, lane=0.0)


def _entity_type(kind: Kind) -> EntityType:
    return EntityType(
        kind.name,
        kind.role,
        cost={ITEM: kind.cost},
        makes=kind.makes,
        queue=1,
        seconds=kind.making / CYCLES_A_SECOND,
        gathers=(ITEM,) if kind.role == "worker" else (),
        accepts=(ITEM,) if kind.stockpile else (),
        hp=kind.hp,
        dps=kind.damage * CYCLES_A_SECOND / BLOW_CYCLES,
        range=kind.range,
        speed=CYCLES_A_SECOND / kind.step if kind.step else 0.0,
    )
