"""The rules document: the game that the sandbox plays. Lengths are in cells."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rtsai.core.located import Faults, Located, fold, locate
from rtsai.core.reader import Names, load, read
from rtsai.core.settings import Seconds, plain, setting

DEFAULT_RULES = Path(__file__).with_name("rules.yaml")
EXTENDED_RULES = Path(__file__).with_name("extended.yaml")

MELEE = 1.5
"""The range that reaches the eight neighbouring cells."""
MOST_NODES = 18
"""How many nodes, of all items together, fit around a base."""


@frozen
class Item:
    """Something to gather and spend."""

    id: str = setting("Its name in costs and plans.")
    stock: float = setting("How much each faction begins with.", default=0, minimum=0)
    load: float = setting("How much a gatherer carries.", default=10, minimum=0.1)
    seconds: Seconds = setting("The time it takes to gather a load.", default=10, minimum=0)
    nodes: int = setting("Its nodes at each base and each outlying field.", default=3, minimum=0)
    amount: float = setting("How much a node holds.", default=1000, minimum=1)


@frozen
class Product:
    id: str = setting("Its name in these rules and in plans.")
    cost: dict[str, float] = setting(
        "Each item's price, paid with the order.", factory=dict, minimum=0, names="item"
    )
    seconds: Seconds = setting("The time it takes to make.", minimum=0)
    requires: tuple[str, ...] = setting(
        "The finished buildings and technologies that it needs.", default=(), names="prerequisite"
    )
    tags: tuple[str, ...] = setting(
        "The classes that it belongs to. A plan may name one in place of a type.",
        default=(),
        one_or_more=True,
        most=32,
    )


@frozen
class Body(Product):
    hp: float = setting("Hit points.", minimum=1)
    limit: int | None = setting("The most that one faction may have.", default=None, minimum=0)
    sight: float = setting("How far it sees.", default=8, minimum=2, maximum=30)
    damage: float = setting("The hit points that an attack takes.", default=0, minimum=0)
    reload: Seconds = setting("The time between two attacks.", default=1, minimum=0.05)
    range: float = setting(
        f"How far it strikes. Up to {MELEE} means the neighbouring cells.",
        default=MELEE,
        minimum=0,
        maximum=30,
        convert=lambda cells: max(cells, MELEE),
    )
    bonus: dict[str, float] = setting(
        "Its damage multiplier against other types; 0 for one that it cannot hit.",
        factory=dict,
        minimum=0,
        names="type",
    )


@frozen
class Building(Body):
    """A building. One with `damage` is a tower."""

    makes: tuple[str, ...] = setting(
        "What it trains and researches.", default=(), names="unit or technology"
    )
    size: int = setting("The side of its square footprint.", default=2, minimum=1, maximum=5)
    queue: int = setting("How many orders its queue holds.", default=5, minimum=1, maximum=100)
    provides: int = setting("The supply that it adds.", default=0, minimum=0)
    accepts: tuple[str, ...] = setting("What gatherers can drop here.", default=(), names="item")
    yields: str | None = setting("The item that it grows, as a farm.", default=None, names="item")
    slots: int = setting("How many gatherers a farm has room for.", default=2, minimum=1)


@frozen
class Unit(Body):
    """A unit. One that `gathers` or `makes` is a worker, and any other is a soldier."""

    makes: tuple[str, ...] = setting("What it can build.", default=(), names="building")
    speed: float = setting("Cells a second.", default=2, minimum=0.1, maximum=20)
    supply: int = setting("The supply that it uses.", default=1, minimum=0)
    gathers: tuple[str, ...] = setting("What it can gather.", default=(), names="item")
    repairs: bool = setting("Whether it can repair buildings.", default=False)


@frozen
class Technology(Product):
    """Something to research, once."""

    improves: tuple[str, ...] = setting("The types that gain by it.", default=(), names="type")
    damage: float = setting("Multiplies the damage that they deal.", default=1, minimum=0.1)
    armour: float = setting("Divides the damage that they take.", default=1, minimum=0.1)
    load: float = setting("Multiplies the load that they carry.", default=1, minimum=0.1)


@frozen
class Rules:
    """A game for the sandbox."""

    base: str = setting("The building that each faction begins with.", names="building")
    start: dict[str, int] = setting(
        "The units that each faction begins with.", minimum=0, maximum=100, names="unit"
    )
    supply_cap: int = setting("The most supply that buildings can give.", default=100, minimum=1)
    fog: bool = setting("Whether a team sees only what is in its sight.", default=False)
    items: tuple[Item, ...] = setting("What there is to gather.", most=MOST_NODES)
    buildings: tuple[Building, ...] = setting("What there is to build.", most=100)
    units: tuple[Unit, ...] = setting("What there is to train.", most=100)
    research: tuple[Technology, ...] = setting("What there is to research.", default=(), most=100)

    def kind(self, id: str) -> Building | Unit:
        kinds: tuple[Building | Unit, ...] = (*self.buildings, *self.units)
        return next(kind for kind in kinds if kind.id == id)

    def problems(self) -> Faults:
        for sections in (["items"], ["buildings", "units", "research"]):
            taken = set()
            for section in sections:
                for index, entry in enumerate(getattr(self, section)):
                    if not fold(entry.id):
                        yield (section, index, "id"), "must not be empty"
                    elif fold(entry.id) in taken:
                        yield (section, index, "id"), f"duplicate id {entry.id!r}"
                    taken.add(fold(entry.id))
        if (nodes := sum(item.nodes for item in self.items)) > MOST_NODES:
            yield ("items",), f"{nodes} nodes at a base is past the limit of {MOST_NODES}"


def read_rules(path: Path) -> dict[str, Any]:
    """Check a rules file, and return it as the plain data that a match's `Setup` holds."""
    data: dict[str, Any] = plain(_read(load(Located, path)))
    return data


def rules_from(data: Mapping[str, Any] | None) -> Rules:
    """The rules in plain data; the sandbox's own for None."""
    return _default() if data is None else _read(locate(data, "rules"))


@cache
def _default() -> Rules:
    return _read(load(Located, DEFAULT_RULES))


def _read(document: Located) -> Rules:
    rules = read(Rules, document, _names(document))
    if any(building.provides for building in rules.buildings):
        return rules
    # Where nothing gives supply, nothing needs it.
    return evolve(rules, units=tuple(evolve(unit, supply=0) for unit in rules.units))


def _names(document: Located) -> Names:
    """The ids that a document defines, taken first so that one pass finds all its faults."""

    def ids(*sections: str) -> list[str]:
        lists = [found.value for found in map(document.get, sections) if found]
        entries = [entry for each in lists if isinstance(each, list) for entry in each]
        return [str(id.value) for entry in entries if (id := entry.get("id"))]

    return {
        "item": ids("items"),
        "building": ids("buildings"),
        "unit": ids("units"),
        "type": ids("buildings", "units"),
        "prerequisite": ids("buildings", "research"),
        "unit or technology": ids("units", "research"),
    }
