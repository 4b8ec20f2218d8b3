"""The game's buildings. One with a module is a type of its own, such as `factory2`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import evolve

from rtsai.hosts.warzone.install import Row, Stats
from rtsai.hosts.warzone.research import Research
from rtsai.hosts.warzone.weapons import ITEM, armament, family, sight, slug, strength_tag
from rtsai.skirmish.host.catalogue import EntityType
from rtsai.skirmish.host.tags import WALL

FIRST = {
    "A0CommandCentre": "hq",
    "A0LightFactory": "factory",
    "A0ResearchFacility": "lab",
    "A0PowerGenerator": "generator",
    "A0ResourceExtractor": "derrick",
}
"""Those that need no research, with their short names."""
MODULES = {
    "FACTORY": ("A0FacMod1", 2),
    "VTOL FACTORY": ("A0FacMod1", 2),
    "RESEARCH": ("A0ResearchModule1", 1),
    "POWER GENERATOR": ("A0PowMod1", 1),
}
"""What each kind of building takes, and how many."""
WALLS = ("WALL", "CORNER WALL", "GATE")
FORTIFICATIONS = (*WALLS, "DEFENSE", "GENERIC", "FORTRESS")
OIL = "pumping"
DERRICKS_A_GENERATOR = 4
POINTS_A_POWER = 100


class Structure(NamedTuple):
    """What a builder is told to put up, for a type."""

    id: str
    width: int
    breadth: int


class Buildings:
    def __init__(self, stats: Stats, research: Research, rate: float) -> None:
        """`rate` is the points that a truck builds in a second."""
        self._stats, self._research, self._rate = stats, research, rate
        self.types: dict[str, EntityType] = {}
        self.structures: dict[str, Structure] = {}
        self.stages: dict[str, set[str]] = {}
        """For each that takes modules, its types with them and without."""
        self._named: dict[tuple[str, int], str] = {}
        for id, row in stats["structure"].items():
            if (id in FIRST or research.unlocks(id)) and "MODULE" not in row["type"]:
                stages = list(self._stages(row))
                if stages[1:]:
                    self.stages[stages[0][0].id] = {kind.id for kind, _ in stages}
                for modules, (kind, built) in enumerate(stages):
                    self.types[kind.id] = kind
                    self.structures[kind.id] = Structure(built, row["width"], row["breadth"])
                    self._named[row["name"], modules] = kind.id

    def name(self, shown: str, modules: int) -> str | None:
        """The type of a building, by the name that the game shows."""
        return self._named.get((shown, modules))

    def _stages(self, row: Row) -> Iterator[tuple[EntityType, str]]:
        first = kind = self._type(row)
        yield first, row["id"]
        id, most = MODULES.get(row["type"], ("", 0))
        for modules in range(1, most + 1):
            module = self._stats["structure"][id]
            kind = evolve(
                kind,
                id=f"{first.id}{modules + 1}",
                upgrade_of=kind.id,
                hp=first.hp + modules * module["hitpoints"],
                **self._price(module),
                **_gain(row, modules),
            )
            yield kind, id

    def _type(self, row: Row) -> EntityType:
        kind, stats = row["type"], self._stats
        tags = [strength_tag(row["strength"])]
        tags.append("fortification" if kind in FORTIFICATIONS else "facility")
        fields: dict[str, Any] = {"sight": sight(stats, row.get("sensorID", "ZNULLSENSOR"))}
        if kind in WALLS:
            tags.append(WALL)
        elif kind == "RESOURCE EXTRACTOR":
            points = stats["structure"]["A0PowerGenerator"]["powerPoints"]
            fields |= {"income": {ITEM: points / POINTS_A_POWER}, "needs": {OIL: 1}}
            fields["stands_on"] = ITEM
        elif kind == "POWER GENERATOR":
            fields["gives"] = {OIL: DERRICKS_A_GENERATOR}
        elif kind == "RESEARCH" or "FACTORY" in kind:
            tags.append("laboratory" if kind == "RESEARCH" else "producer")
        elif row.get("weapons") and kind in FORTIFICATIONS:
            weapon = stats["weapons"][row["weapons"][0]]
            fields |= armament(stats, weapon)
            tags += ["defence", family(weapon), family(weapon).replace("weapon", "defence")]
        limit = row["userLimits"][1] if "userLimits" in row else None
        return EntityType(
            FIRST.get(row["id"]) or slug(row["name"]),
            "building",
            limit=1 if kind in ("HQ", "COMMAND RELAY") else limit,
            queue=1,
            size=max(row["width"], row["breadth"]),
            tags=tuple(tags),
            hp=row["hitpoints"],
            armour=row.get("armour", 0),
            **self._price(row),
            **fields,
        )

    def _price(self, row: Row) -> dict[str, Any]:
        return {
            "cost": {ITEM: row["buildPower"]} if row.get("buildPower") else {},
            "seconds": row["buildPoints"] / self._rate,
            "requires": self._research.needed_for(row["id"]),
        }


def _gain(row: Row, modules: int) -> dict[str, Any]:
    """What modules add. A generator is taken to have all of its derricks."""
    if more := row.get("modulePowerPoints"):
        return {"income": {ITEM: DERRICKS_A_GENERATOR * modules * more / POINTS_A_POWER}}
    work = "Research" if "researchPoints" in row else "Production"
    return {"pace": 1 + modules * row[f"module{work}Points"] / row[f"{work.lower()}Points"]}
