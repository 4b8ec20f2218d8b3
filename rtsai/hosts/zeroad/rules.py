"""The game's rules as `rules.js` reads them, and the catalogue that follows from them."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from rtsai.hosts.zeroad.names import type_name
from rtsai.skirmish.host.catalogue import Catalogue, EntityType

Facts = Mapping[str, Any]

NEAR_METRES = 60.0
CELL_METRES = 2.0
LANE_METRES = 2.0
QUEUE_LENGTH = 16
ARMOUR_FACTOR = 0.9
"""What each level of armour lets through."""

AS_READ = ("limit", "size", "seconds", "supply", "provides", "yields", "repairs", "hp", "range")


class Rules:
    """One civilisation's types, by their short names."""

    def __init__(self, data: Facts) -> None:
        self._facts: dict[str, Facts] = {}
        for facts in data["types"]:
            self._facts.setdefault(type_name(facts["template"]), facts)
        self.types = {name: self._entity_type(name, facts) for name, facts in self._facts.items()}
        self.catalogue = Catalogue(
            tuple(data["items"]),
            tuple(self.types.values()),
            near=NEAR_METRES,
            cell=CELL_METRES,
            lane=LANE_METRES,
        )

    def template(self, type: str) -> str:
        return str(self._facts[type]["template"])

    def has_class(self, type: str, name: str) -> bool:
        return name in self._facts[type].get("classes", ())

    def _entity_type(self, name: str, facts: Facts) -> EntityType:
        # A second template of a type, such as a woman born in a house, has terms of its own.
        makes = [t for t in facts.get("makes", ()) if self.template(type_name(t)) == t]
        dps = round(sum(facts.get("damage", {}).values()), 2)
        return EntityType(
            name,
            facts["role"],
            cost=facts["cost"],
            makes=tuple(map(type_name, makes)),
            requires=tuple(dict.fromkeys(map(type_name, facts.get("requires", ())))),
            queue=QUEUE_LENGTH,
            gathers=tuple(facts.get("gathers", ())),
            accepts=tuple(facts.get("accepts", ())),
            speed=facts.get("speed", 0.0),
            dps=dps,
            bonus={
                other: round(_damage(facts, victim) / dps, 3)
                for other, victim in self._facts.items()
                if dps and "armour" in victim
            },
            **{key: facts[key] for key in AS_READ if key in facts},
        )


def _damage(attacker: Facts, victim: Facts) -> float:
    """Damage a second, after the victim's armour and the attacker's bonuses."""
    total = 0.0
    for kind, points in attacker["damage"].items():
        total += points * ARMOUR_FACTOR ** victim["armour"].get(kind, 0)
    for name, multiplier in attacker["bonuses"].items():
        if name in victim["classes"]:
            total *= multiplier
    return total


@cache
def recorded_rules() -> Rules:
    """The rules as `tools/record_0ad_rules.py` found them, for checking plans with no engine."""
    return Rules(json.loads(files(__package__).joinpath("rules.json").read_bytes()))
