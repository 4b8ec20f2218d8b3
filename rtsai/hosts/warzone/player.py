"""One seat's side of the match: what it sees, and the orders that it has given.

The game tells neither the target of a unit's order nor what a building is making, so those are
remembered here for as long as the game shows the unit or the building to be busy.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from attrs import Factory, define

from rtsai.hosts.warzone.ground import Ground, Tile, tile_of
from rtsai.hosts.warzone.link import Command, Link
from rtsai.hosts.warzone.rules import Rules
from rtsai.hosts.warzone.weapons import ITEM
from rtsai.skirmish.host.services import Entity, Order, ResourceNode

FIRST_NODE_ID = 1 << 30
"""Above the game's own ids."""
OIL_AMOUNT = 1e6
"""It never runs dry."""
SITE_HEALTH = 0.1
"""A site's health begins at this, and is all that shows its progress."""


class Job(NamedTuple):
    order: Order
    target: int | None = None
    tile: Tile | None = None
    building: str | None = None
    """What it is to put up on that tile."""


@define
class _Turn:
    """What holds until the next step."""

    own: dict[int, Entity] = Factory(dict)
    power: float = 0
    eyes: set[tuple[Tile, float]] | None = None
    enemies: dict[int, Entity] | None = None


class Player:
    def __init__(
        self, number: int, names: Sequence[str], link: Link, rules: Rules, ground: Ground
    ) -> None:
        """`names` are the factions' ids, in the order of the game's players."""
        self.number, self.faction, self._rival = number, names[number], names[1 - number]
        self.researched: dict[str, None] = {}
        self.commands: list[Command] = []
        self._link, self._rules, self._ground = link, rules, ground
        self._jobs: dict[int, Job] = {}
        self._making: dict[int, str] = {}
        self._taken: set[Tile] = set()
        """The oil on which the enemy had a derrick when it was last in sight."""
        self._turn = _Turn()

    @property
    def own(self) -> dict[int, Entity]:
        return self._turn.own

    @property
    def power(self) -> float:
        return self._turn.power

    def begin_turn(self, look: Mapping[str, Any]) -> None:
        own, jobs, making = dict[int, Entity](), self._jobs, self._making
        self._jobs, self._making, self.commands = {}, {}, []
        for *row, idle in look["buildings"]:
            if building := self._building(self.faction, *row):
                own[building.id] = building
                if building.id in making and not idle:
                    self._making[building.id] = making[building.id]
                    building.queue = (making[building.id],)
        sites = {(b.type, tile_of(b.x, b.z)): b.id for b in own.values()}
        unpaid = set()
        for *row, order in look["units"]:
            unit = self._unit(self.faction, *row)
            own[unit.id] = unit
            # An aircraft rearms by itself, and then goes on.
            if (job := jobs.get(unit.id)) and order in (job.order, "rearm"):
                self._jobs[unit.id], unit.order, unit.target = job, job.order, job.target
                if job.building and job.tile:
                    unit.target = sites.get((job.building, job.tile))
                    unpaid |= {(job.building, job.tile)} if unit.target is None else set()
        # The game takes a building's price when its builder arrives.
        owed = sum(self._rules.types[type].cost.get(ITEM, 0) for type, _ in unpaid)
        self._turn = _Turn(dict(sorted(own.items())), max(look["power"] - owed, 0))

    def enemies(self) -> dict[int, Entity]:
        """The game goes on telling of a building that is under fog again. That stops here."""
        if self._turn.enemies is None:
            seen = self._link.ask("enemies", self.number)
            known = filter(None, (self._building(self._rival, *row) for row in seen["buildings"]))
            found = [building for building in known if self._watches(building.x, building.z)]
            built = {tile_of(building.x, building.z) for building in found}
            hidden = {tile for tile in self._taken - built if not self._watches(*tile)}
            self._taken = built.intersection(self._ground.oil) | hidden
            found += (self._unit(self._rival, *row) for row in seen["units"])
            self._turn.enemies = {e.id: e for e in sorted(found, key=lambda enemy: enemy.id)}
        return self._turn.enemies

    def in_sight(self, points: Iterable[tuple[float, float]]) -> list[bool]:
        shown = {tile_of(enemy.x, enemy.z) for enemy in self.enemies().values()}
        return [min(p) >= 0 and (tile_of(*p) in shown or self._watches(*p)) for p in points]

    def nodes(self) -> list[ResourceNode]:
        """The oil that is free, as far as it knows."""
        self.enemies()
        ours = (e for e in self.own.values() if self._rules.types[e.type].stands_on)
        covered = self._taken | {tile_of(derrick.x, derrick.z) for derrick in ours}
        return [
            ResourceNode(id, ITEM, x + 0.5, z + 0.5, OIL_AMOUNT)
            for id, (x, z) in enumerate(self._ground.oil, FIRST_NODE_ID)
            if (x, z) not in covered
        ]

    def has_built(self) -> bool:
        return any(self._rules.types[e.type].role == "building" for e in self.own.values())

    def units(self, ids: Iterable[int], *roles: str) -> Iterator[int]:
        """Those of the ids that are its own units, of one of these roles."""
        types, roles = self._rules.types, roles or ("worker", "soldier")
        return (id for id in ids if id in self.own and types[self.own[id].type].role in roles)

    def order(self, units: Iterable[int], job: Job, name: str, *arguments: object) -> None:
        # Told again what it is doing, a unit would stop to find its way afresh.
        for unit in (unit for unit in units if self._jobs.get(unit) != job):
            self._jobs[unit] = job
            self.commands.append((name, self.number, unit, *arguments))

    def make(self, building: int, type: str, name: str, *arguments: object) -> None:
        """A second order would take the place of the first, so it is refused."""
        researching = self._rules.types[type].role == "research" and type in self._making.values()
        if building not in self._making and not researching:
            self._making[building] = type
            self.commands.append((name, self.number, building, *arguments))

    def _watches(self, x: float, z: float) -> bool:
        if self._turn.eyes is None:
            things = (e for e in self.own.values() if e.progress == 1)
            types = self._rules.types
            self._turn.eyes = {(tile_of(e.x, e.z), types[e.type].sight or 0) for e in things}
        return self._ground.is_seen(tile_of(x, z), self._turn.eyes)

    def _unit(self, owner: str, id: int, design: str, x: int, z: int, percent: float) -> Entity:
        return Entity(id, self._rules.unit_type(design), owner, x + 0.5, z + 0.5, _share(percent))

    def _building(
        self, owner: str, id: int, name: str, x: int, z: int, percent: float, *state: int
    ) -> Entity | None:
        modules, finished = state
        if (type := self._rules.building_type(name, modules)) is None:
            return None
        health, middle = _share(percent), self._rules.types[type].size % 2 / 2
        progress = min(max((health - SITE_HEALTH) / (1 - SITE_HEALTH), 0), 0.99)
        return Entity(id, type, owner, x + middle, z + middle, health, 1 if finished else progress)


def _share(percent: float) -> float:
    return min(max(percent, 1), 100) / 100
