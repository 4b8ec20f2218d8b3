"""The rules document: the game that the sandbox plays. Lengths are in cells."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Literal

from attrs import evolve, frozen

from rtsai.core.located import Faults, Located, fold, locate
from rtsai.core.reader import Names, load, read
from rtsai.core.settings import Seconds, plain, setting
from rtsai.skirmish.host.catalogue import Moves
from rtsai.skirmish.host.tags import BUILT_IN

DEFAULT_RULES = Path(__file__).with_name("rules.yaml")
EXTENDED_RULES = Path(__file__).with_name("extended.yaml")

MELEE = 1.5
"""The range that reaches the eight neighbouring cells."""
MOST_NODES = 18
"""How many nodes, of all items together, fit around a base."""
MOST_SUMMONED = 20
POINT_RADIUS = 3
"""How close to a point soldiers must stand."""


def _amounts(description: str, names: str) -> Any:
    return setting(description, factory=dict, minimum=0, names=names)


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
    cost: dict[str, float] = _amounts("Each item's price, paid with the order.", "item")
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
class Ability:
    """Something that a unit or a building does on command. It is ready at the start."""

    id: str = setting("Its name in plans.")
    effect: Literal["heal", "damage", "boost", "stun", "summon", "capture"] = setting(
        "What it does. `heal` and `boost` are for units of one's own team."
    )
    amount: float = setting(
        "Hit points healed or taken, what a boost multiplies damage by, or the units summoned.",
        default=1,
        minimum=0,
    )
    range: float = setting(
        "How far it reaches.", default=MELEE, minimum=0, convert=lambda cells: max(cells, MELEE)
    )
    radius: float = setting(
        "0 for one target. Damage and stuns in a radius hit friends too.",
        default=0,
        minimum=0,
        maximum=30,
    )
    cooldown: Seconds = setting("The time until it is ready again.", minimum=0)
    seconds: Seconds = setting("How long a boost or a stun lasts.", default=5, minimum=0)
    summons: str | None = setting("The unit that it summons.", default=None, names="unit")

    def problems(self) -> Faults:
        if (self.effect == "summon") != bool(self.summons):
            yield ("summons",), "goes with `effect: summon`, which needs it"
        if self.effect == "summon" and self.amount > MOST_SUMMONED:
            yield ("amount",), f"past the limit of {MOST_SUMMONED} units"


@frozen
class Body(Product):
    hp: float = setting("Hit points.", minimum=1)
    armour: float = setting("Comes off each hit, down to a tenth.", default=0, minimum=0)
    makes: tuple[str, ...] = setting("What it can make.", default=(), names="product")
    queue: int = setting("How many orders its queue holds.", default=5, minimum=1, maximum=100)
    provides: int = setting("The supply that it adds.", default=0, minimum=0)
    gives: dict[str, float] = _amounts("Capacities that it adds, such as power.", "capacity")
    needs: dict[str, float] = _amounts("While one is short, a building stops work.", "capacity")
    income: dict[str, float] = _amounts("What it earns in a second.", "item")
    carries: int = setting("How many ground units it has room for.", default=0, minimum=0)
    detects: float = setting("How far it sees hidden units.", default=0, minimum=0, maximum=30)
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
    min_range: float = setting("It cannot strike closer.", default=0, minimum=0)
    bonus: dict[str, float] = _amounts(
        "Its damage multiplier against types and tags; 0 for what it cannot hit.", "type"
    )
    can_hit: tuple[Moves, ...] | None = setting(
        f"By default ground and water, and air too if its range is over {MELEE}.",
        default=None,
        one_or_more=True,
    )
    splash: float = setting(
        "The radius around its target in which an attack also hurts, friends too.",
        default=0,
        minimum=0,
        maximum=10,
    )
    abilities: tuple[Ability, ...] = setting("What it can do on command.", default=(), most=10)

    def ability(self, id: str | None) -> Ability | None:
        return next((ability for ability in self.abilities if ability.id == id), None)

    def problems(self) -> Faults:
        if self.min_range > self.range:
            yield ("minRange",), f"is beyond its range of {self.range:g}"
        for index, ability in enumerate(self.abilities):
            if self.ability(ability.id) is not ability:
                yield ("abilities", index, "id"), f"duplicate id {ability.id!r}"


@frozen
class Building(Body):
    """A building. One with `damage` is a tower."""

    moves: ClassVar[Moves] = "ground"
    hidden: ClassVar[bool] = False
    consumed: ClassVar[bool] = False
    size: int = setting("The side of its square footprint.", default=2, minimum=1, maximum=5)
    accepts: tuple[str, ...] = setting("What gatherers can drop here.", default=(), names="item")
    yields: str | None = setting("The item that it grows, as a farm.", default=None, names="item")
    slots: int = setting("How many gatherers a farm has room for.", default=2, minimum=1)
    shore: bool = setting("Whether it must stand beside water.", default=False)
    stands_on: str | None = setting("The item whose node it covers.", default=None, names="item")
    upgrade_of: str | None = setting(
        "The building that turns into this one, keeping its size and its id.",
        default=None,
        names="building",
    )


@frozen
class Unit(Body):
    """A unit. One that gathers or builds is a worker, and any other is a soldier."""

    speed: float = setting("Cells a second.", default=2, minimum=0.1, maximum=20)
    supply: int = setting("The supply that it uses.", default=1, minimum=0)
    gathers: tuple[str, ...] = setting("What it can gather.", default=(), names="item")
    repairs: bool = setting("Whether it can repair buildings.", default=False)
    moves: Moves = setting("Where it can go.", default="ground")
    hidden: bool = setting("Whether only detectors show it.", default=False)
    consumed: bool = setting("Whether what it makes uses it up.", default=False)
    upgrade_of: str | None = setting("The unit that turns into it.", default=None, names="unit")


@frozen
class Technology(Product):
    """Something to research, once."""

    improves: tuple[str, ...] = setting("The types and tags that gain.", default=(), names="type")
    damage: float = setting("Multiplies the damage that they deal.", default=1, minimum=0.1)
    armour: float = setting("Divides the damage that they take.", default=1, minimum=0.1)
    load: float = setting("Multiplies their loads and income.", default=1, minimum=0.1)


@frozen
class Points:
    """Soldiers of one team take a point by standing alone within 3 cells."""

    seconds: Seconds = setting("How long that takes.", default=8, minimum=0)
    income: dict[str, float] = _amounts("What it earns in a second.", "item")
    victory: float | None = setting(
        "The score that wins. A point scores one a second.", default=None, minimum=1
    )


@frozen
class Race:
    """A side. It has all that its first building and units lead to."""

    id: str = setting("Its name in `--races`.")
    base: str = setting("The building that it begins with.", names="building")
    start: dict[str, int] = setting(
        "The units that it begins with.", minimum=0, maximum=100, names="unit"
    )


@frozen
class Rules:
    """A game for the sandbox."""

    base: str | None = setting(
        "The building that each faction begins with. Required without `races`.",
        default=None,
        names="building",
    )
    start: dict[str, int] | None = setting(
        "The units that each faction begins with. Required without `races`.",
        default=None,
        minimum=0,
        maximum=100,
        names="unit",
    )
    races: tuple[Race, ...] = setting(
        "The sides. Seats take them in turn, unless `--races` says.", default=(), most=100
    )
    map: str = setting("The seeded map to play on, unless `--map` says.", default="plains")
    defeat: Literal["nothingLeft", "noBuildings"] = setting(
        "When a faction has lost.", default="nothingLeft"
    )
    supply_cap: int = setting("The most supply that buildings can give.", default=100, minimum=1)
    fog: bool = setting("Whether a team sees only what is in its sight.", default=False)
    points: Points | None = setting("Points to hold.", default=None)
    items: tuple[Item, ...] = setting("What there is to gather.", most=MOST_NODES)
    buildings: tuple[Building, ...] = setting("What there is to build.", most=100)
    units: tuple[Unit, ...] = setting("What there is to train.", most=100)
    research: tuple[Technology, ...] = setting("What there is to research.", default=(), most=100)

    def kind(self, id: str) -> Building | Unit:
        return next(kind for kind in self.bodies() if kind.id == id)

    def bodies(self) -> tuple[Building | Unit, ...]:
        return (*self.buildings, *self.units)

    def building(self, id: str) -> Building:
        return next(kind for kind in self.buildings if kind.id == id)

    def is_worker(self, kind: Building | Unit) -> bool:
        builds = any(building.id in kind.makes for building in self.buildings)
        return isinstance(kind, Unit) and bool(kind.gathers or builds)

    def sides(self) -> tuple[Race, ...]:
        """The races, or one without a name for a game that has none."""
        return self.races or (Race(id="", base=self.base or "", start=self.start or {}),)

    def lineage(self, id: str) -> list[str]:
        """A type, and then each that it was before."""
        before = {kind.id: kind.upgrade_of for kind in self.bodies()}
        line = [id]
        while (earlier := before.get(line[-1])) and earlier not in line:
            line.append(earlier)
        return line

    def problems(self) -> Faults:
        for field in ("base", "start"):
            if getattr(self, field) is None and not self.races:
                yield (field,), "is missing. A game without `races` needs it"
        for what in ("building", "unit"):
            for index, kind in enumerate(getattr(self, f"{what}s")):
                if kind.upgrade_of and kind.id in self.lineage(kind.upgrade_of):
                    yield (f"{what}s", index, "upgradeOf"), f"leads back to this {what}"
        for sections in (["items"], ["races"], ["buildings", "units", "research"]):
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
    sizes = {kind.id: kind.size for kind in rules.buildings}
    sized = (evolve(kind, size=sizes[rules.lineage(kind.id)[-1]]) for kind in rules.buildings)
    rules = evolve(rules, buildings=tuple(sized))
    if any(kind.provides for kind in rules.bodies()):
        return rules
    # Where nothing gives supply, nothing needs it.
    return evolve(rules, units=tuple(evolve(unit, supply=0) for unit in rules.units))


def _names(document: Located) -> Names:
    """The ids that a document defines, taken first so that one pass finds all its faults."""

    def values(key: str, *sections: str) -> list[Located]:
        lists = [found.value for found in map(document.get, sections) if found]
        entries = [entry for each in lists if isinstance(each, list) for entry in each]
        return [found for entry in entries if (found := entry.get(key))]

    def ids(*sections: str) -> list[str]:
        return [str(id.value) for id in values("id", *sections)]

    def words(key: str) -> list[str]:
        """The entries of a list, the keys of a mapping, or a word that stands alone."""
        found = [each.data() for each in values(key, "buildings", "units")]
        listed = (each if isinstance(each, list | dict) else [each] for each in found)
        return list(dict.fromkeys(str(word) for each in listed for word in each))

    return {
        "item": ids("items"),
        "building": ids("buildings"),
        "unit": ids("units"),
        "type": list(dict.fromkeys([*ids("buildings", "units"), *words("tags"), *BUILT_IN])),
        "capacity": words("gives"),
        "prerequisite": ids("buildings", "research"),
        "product": ids("buildings", "units", "research"),
    }
