"""The figures of microRTS's first unit table, so that plans can be checked without Java."""

from attrs import frozen

from rtsai.skirmish.host.catalogue import Catalogue, EntityType, Role

CYCLES_A_SECOND = 10
ITEM = "minerals"

BLOW_CYCLES = 5
"""An attack lands this long after it starts, on whatever then stands on the cell."""
HARVEST_CYCLES = 20
RETURN_CYCLES = 10


@frozen(eq=False)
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


BASE = Kind("Base", "building", cost=10, hp=10, making=250, makes=("Worker",))
BARRACKS = Kind("Barracks", "building", 5, 4, 200, makes=("Light", "Heavy", "Ranged"))
WORKER = Kind("Worker", "worker", 1, 1, 50, ("Base", "Barracks"), damage=1, range=1, step=10)
LIGHT = Kind("Light", "soldier", cost=2, hp=4, making=80, damage=2, range=1, step=8)
HEAVY = Kind("Heavy", "soldier", cost=2, hp=4, making=120, damage=4, range=1, step=12)
RANGED = Kind("Ranged", "soldier", cost=2, hp=1, making=100, damage=1, range=3, step=10)
KINDS = {kind.name: kind for kind in (BASE, BARRACKS, WORKER, LIGHT, HEAVY, RANGED)}


def _entity_type(kind: Kind) -> EntityType:
    return EntityType(
        kind.name,
        kind.role,
        cost={ITEM: kind.cost},
        makes=kind.makes,
        queue=1,
        seconds=kind.making / CYCLES_A_SECOND,
        gathers=(ITEM,) if kind is WORKER else (),
        accepts=(ITEM,) if kind is BASE else (),
        hp=kind.hp,
        dps=kind.damage * CYCLES_A_SECOND / BLOW_CYCLES,
        range=kind.range,
        speed=CYCLES_A_SECOND / kind.step if kind.step else 0.0,
    )


# Units walk around a corner, so buildings may touch there. `first_site` keeps their sides open.
CATALOGUE = Catalogue((ITEM,), tuple(map(_entity_type, KINDS.values())), near=5.0, lane=0.0)
