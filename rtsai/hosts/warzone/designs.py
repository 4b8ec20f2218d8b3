"""The game's units. A player designs them from parts, and there are thousands of ways to.

The catalogue lists every turret. Of each size of body, it takes the last that research brings
before the turret, or else the first; and it takes each propulsion, but wheels on the first body
alone. It leaves out what its engine can hardly move, and what has a part that is obsolete before
the others have come.
"""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from rtsai.hosts.warzone.install import Row, Stats
from rtsai.hosts.warzone.research import Research
from rtsai.hosts.warzone.weapons import ITEM, TILE, armament, family, sight, slug
from rtsai.skirmish.host.catalogue import EntityType

BODIES = {"LIGHT": 1, "MEDIUM": 2, "HEAVY": 2}
"""How many are listed of each size. Each size takes one more module on the factory."""
LEAST_SPEED = 0.4
"""Of its propulsion's top speed."""
ENGINE_BONUS = 1.5
"""The game speeds up a unit whose engine has more power than the unit has weight."""
AIRCRAFT_SPEEDS = {"MEDIUM": 0.75, "HEAVY": 0.25}
MOST_BUILDERS = 15
TABLES = ("weapons", "construction", "repair", "sensor")


class Design(NamedTuple):
    body: str
    propulsion: str
    turret: str


TRUCK = Design("Body1REC", "wheeled01", "Spade1Mk1")


class Designs:
    def __init__(self, stats: Stats, research: Research, rate: float) -> None:
        """`rate` is the points that a factory makes in a second."""
        self._stats, self._research, self._rate = stats, research, rate
        self._tables = {id: table for table in TABLES for id in stats[table]}
        names = {TRUCK: "truck", **dict(self._cyborgs()), **dict(self._vehicles())}
        self.types = {design: self._type(design, name) for design, name in names.items()}
        self.likest = cache(self._likest)
        """The id of the listed type that stands for any unit, given as `link.js` describes it."""

    def maker(self, design: Design) -> tuple[str, int]:
        """The kind of factory that makes it, and the modules that this needs."""
        if self._is_cyborg(design):
            return "cyborg_factory", 0
        size = self._stats["body"][design.body]["size"]
        modules = list(BODIES).index(size) if size in BODIES else len(BODIES) - 1
        return "vtol_factory" if self._flies(design) else "factory", modules

    def _likest(self, description: str) -> str:
        body, propulsion, turret = description.split()
        design = Design(body, propulsion, turret)

        def unlikeness(other: Design) -> tuple[bool, bool, bool, bool, float]:
            return (
                turret not in (other.turret, self._tables[other.turret]),
                self.maker(other)[0] != self.maker(design)[0],
                self.types[other].dps > 0,
                other.propulsion != propulsion,
                abs(self._hull(other) - self._hull(design)),
            )

        return self.types[min(self.types, key=unlikeness)].id

    def _cyborgs(self) -> Iterator[tuple[Design, str]]:
        for row in self._stats["templates"].values():
            if row.get("available") and row["type"].startswith("CYBORG"):
                turret = row.get("construct") or row.get("repair") or row["weapons"][0]
                yield Design(row["body"], row["propulsion"], turret), slug(row["name"])

    def _vehicles(self) -> Iterator[tuple[Design, str]]:
        turrets = [*self._designable("weapons"), *self._designable("repair"), "SensorTurret1Mk1"]
        for turret in filter(self._research.unlocks, turrets):
            designs = [
                design
                for body in self._bodies_for(turret)
                for propulsion in self._designable("propulsion")
                for design in [Design(body, propulsion, turret)]
                if self._flies(design) == ("numAttackRuns" in self._turret(turret))
                if propulsion != TRUCK.propulsion or body == TRUCK.body
            ]
            for design in [*filter(self._is_sound, designs)] or [max(designs, key=self._speed)]:
                parts = [self._turret(turret), self._stats["body"][design.body]]
                parts += [] if self._flies(design) else [self._stats["propulsion"][design[1]]]
                yield design, slug(" ".join(part["name"] for part in parts))

    def _bodies_for(self, turret: str) -> Iterator[str]:
        lateness, rows = self._research.lateness, self._stats["body"]
        bodies = sorted(self._designable("body"), key=lateness)
        for size, most in BODIES.items():
            first, *later = (id for id in bodies if rows[id]["size"] == size)
            yield from [first, *(id for id in later if lateness(id) <= lateness(turret))][-most:]

    def _is_sound(self, design: Design) -> bool:
        top = self._stats["propulsion"][design.propulsion]["speed"]
        ready = max(map(self._research.lateness, design))
        obsolete = any(self._research.is_replaced_by(part, ready) for part in design)
        return self._speed(design) >= top * LEAST_SPEED and not obsolete

    def _type(self, design: Design, name: str) -> EntityType:
        body, turret = self._stats["body"][design.body], self._turret(design.turret)
        table, flies = self._tables[design.turret], self._flies(design)
        kind = "cyborg" if self._is_cyborg(design) else "vtol" if flies else "tank"
        tags = [slug(self._stats["propulsion"][design.propulsion]["type"])]
        tags += ["cyborg"] if kind == "cyborg" else ["vehicle", f"{slug(body['size'])}_body"]
        requires = self._research.needed_for(*design)
        fields: dict[str, Any] = {"sight": sight(self._stats)}
        if table == "weapons":
            fields |= armament(self._stats, turret, flies=flies)
            tags += [kind, family(turret), family(turret).replace("weapon", kind)]
            tags += [] if kind == "cyborg" else [slug(turret["name"])]
        elif table == "construction":
            fields |= {"repairs": True, "limit": MOST_BUILDERS}
            tags.append("builder")
        else:
            fields |= {"sight": sight(self._stats, design.turret)} if table == "sensor" else {}
            tags.append(f"{table}_unit")
        if design != TRUCK and kind != "cyborg":
            # A script could do without these, but a player designs at the command centre.
            requires += ("hq", "vtol_rearming_pad") if flies else ("hq",)
        return EntityType(
            name,
            "worker" if table == "construction" else "soldier",
            cost={ITEM: self._sum(design, "buildPower")},
            seconds=self._sum(design, "buildPoints") / self._rate,
            requires=requires,
            tags=tuple(dict.fromkeys(tags)),
            supply=1,
            hp=self._hull(design) + turret.get("hitpoints", 0),
            armour=body["armourKinetic"],
            speed=round(self._speed(design) / TILE, 2),
            moves="air" if flies else "ground",
            **fields,
        )

    def _sum(self, design: Design, key: str) -> int:
        """A propulsion's figure is a percentage of the body's."""
        percent = 100 + self._stats["propulsion"][design.propulsion].get(key, 0)
        body, turret = self._stats["body"][design.body], self._turret(design.turret)
        return int(body.get(key, 0) * percent // 100 + turret.get(key, 0))

    def _hull(self, design: Design) -> int:
        percent = 100 + self._stats["propulsion"][design.propulsion].get("hitpointPctOfBody", 0)
        return int(self._stats["body"][design.body]["hitpoints"] * percent // 100)

    def _speed(self, design: Design) -> float:
        body = self._stats["body"][design.body]
        propulsion = self._stats["propulsion"][design.propulsion]
        ratio = body["powerOutput"] / self._sum(design, "weight")
        speed = ratio * self._stats["propulsiontype"][propulsion["type"]]["multiplier"]
        speed *= AIRCRAFT_SPEEDS.get(body["size"], 1) if self._flies(design) else 1
        return float(min(speed * (ENGINE_BONUS if ratio > 1 else 1), propulsion["speed"]))

    def _designable(self, table: str) -> list[str]:
        return [id for id, row in self._stats[table].items() if row.get("designable")]

    def _turret(self, id: str) -> Row:
        return self._stats[self._tables[id]][id]

    def _flies(self, design: Design) -> bool:
        return bool(self._stats["propulsion"][design.propulsion]["type"] == "Lift")

    def _is_cyborg(self, design: Design) -> bool:
        return self._stats["body"][design.body].get("class") == "Cyborgs"
