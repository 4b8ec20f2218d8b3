"""The rules document: the game that the sandbox plays."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import cattrs
from attrs import field, frozen
from ruamel.yaml import YAML

DEFAULT_RULES = Path(__file__).with_name("rules.yaml")
EXTENDED_RULES = Path(__file__).with_name("extended.yaml")


@frozen(kw_only=True)
class Item:
    id: str
    stock: float = 0
    load: float = 10
    seconds: float = 10
    nodes: int = 3
    amount: float = 1000


@frozen(kw_only=True)
class Product:
    id: str
    cost: dict[str, float] = field(factory=dict)
    seconds: float
    requires: tuple[str, ...] = ()


@frozen(kw_only=True)
class Body(Product):
    hp: float
    makes: tuple[str, ...] = ()
    limit: int | None = None
    sight: float = 8
    damage: float = 0
    reload: float = 1
    range: float = 1.5
    bonus: dict[str, float] = field(factory=dict)


@frozen(kw_only=True)
class Building(Body):
    size: int = 2
    queue: int = 5
    provides: int = 0
    accepts: tuple[str, ...] = ()
    yields: str | None = None
    slots: int = 2


@frozen(kw_only=True)
class Unit(Body):
    speed: float = 2
    supply: int = 1
    gathers: tuple[str, ...] = ()
    repairs: bool = False


@frozen(kw_only=True)
class Technology(Product):
    improves: tuple[str, ...] = ()
    damage: float = 1
    armour: float = 1
    load: float = 1


@frozen(kw_only=True)
class Rules:
    items: tuple[Item, ...]
    buildings: tuple[Building, ...]
    units: tuple[Unit, ...]
    research: tuple[Technology, ...] = ()
    base: str
    start: dict[str, int]
    supplyCap: int = 100
    fog: bool = False

    @property
    def supply_cap(self) -> int:
        return self.supplyCap


def read_rules(path: Path) -> dict[str, Any]:
    return dict(YAML(typ="safe").load(path))


@cache
def _default() -> Rules:
    return rules_from(read_rules(DEFAULT_RULES))


def rules_from(data: Mapping[str, Any] | None) -> Rules:
    return _default() if data is None else cattrs.structure(data, Rules)
